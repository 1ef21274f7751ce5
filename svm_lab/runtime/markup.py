"""The live widgets' HTML, from the Jinja templates."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from svm_core.formats.source import MAX_BYTES, excerpt
from svm_lab.runtime.i18n import _

_environment = Environment(
    loader=PackageLoader("svm_lab", "."),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_environment.globals.update(_=_, log10=math.log10, max_bytes=MAX_BYTES)
_environment.filters["position"] = lambda items, item: items.index(item) + 1


def render(template: str, **values: Any) -> str:
    return _environment.get_template(template).render(values)


def options(names: Iterable[str]) -> str:
    """For a <select>. Their values are their positions."""
    return render("runtime/options.html", names=map(excerpt, names))


def flags(conditions: Mapping[str, object]) -> list[str]:
    """The names of the [data-when] parts to show."""
    return [name for name, is_met in conditions.items() if is_met]

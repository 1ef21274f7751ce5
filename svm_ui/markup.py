"""The live widgets' HTML, from the Jinja templates."""

import math
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from svm_core.formats.source import MAX_BYTES
from svm_ui.i18n import _

_environment = Environment(
    loader=PackageLoader("svm_ui"),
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

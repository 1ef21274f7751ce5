"""The widgets' HTML, from the Jinja templates. A template's name is its path in svm_lab."""

import json
import math
from collections.abc import Iterable
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from svm_core.formats.source import MAX_BYTES, excerpt
from svm_lab.runtime.i18n import _


def _sends(action: str, **arguments: object) -> Markup:
    """The attributes that make a button send an action. controls.js reads them."""
    attributes = Markup('data-action="{}" data-arguments="{}"')
    return attributes.format(action, json.dumps(arguments))


_environment = Environment(
    loader=PackageLoader("svm_lab", "."),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_environment.globals.update(_=_, sends=_sends, log10=math.log10, max_bytes=MAX_BYTES)
_environment.filters["position"] = lambda items, item: items.index(item) + 1


def render(template: str, **values: Any) -> str:
    return _environment.get_template(template).render(values)


def options(names: Iterable[str]) -> str:
    """For a <select>. Their values are their positions."""
    return render("runtime/options.html", names=map(excerpt, names))

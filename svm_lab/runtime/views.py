"""The shapes of what widgets show. A view is a dict of parts, and only changed parts are sent."""

from collections.abc import Mapping
from typing import Any, TypedDict


class Section(TypedDict, total=False):
    """Fills the element whose `data-part` has this part's name. See `fill` in dom.js."""

    text: dict[str, str]
    """For each `data-text` element."""
    html: dict[str, str]
    """For each `data-html` element."""
    flags: list[str]
    """The `data-when` elements to show."""
    figures: Mapping[str, dict[str, Any] | None]
    """For each `data-figure` element."""


class ControlState(TypedDict):
    """See controls.js."""

    values: dict[str, Any]
    """By the controls' names."""
    hidden: list[str]
    enabled: dict[str, bool]
    """By the buttons' actions."""


class View(TypedDict, total=False):
    """The parts that the runtime itself handles. Each widget adds its own."""

    controls: ControlState
    saved: str
    """The host keeps this, and gives it to `restore` when the widget is next made."""
    address: str
    """For the end of the page's address. A changed one comes back through `open_address`."""


def flags(conditions: Mapping[str, object]) -> list[str]:
    """The names whose conditions are met."""
    return [name for name, is_met in conditions.items() if is_met]

"""One setting: how its control looks, and which values it takes."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from svm_core.errors import InputError
from svm_core.formats.source import excerpt
from svm_lab.runtime.i18n import _


@dataclass(frozen=True)
class Parameter:
    part: str
    """The group of settings that holds it, such as a part of a Scene."""
    kind: Literal["choice", "flag", "integer", "linear", "log"]
    default: Any
    label: str
    help: str
    limits: tuple[float, float] = (0, 0)
    slider: tuple[float, float] | None = None
    """The slider's ends, if typing can go further."""
    choices: Mapping[str, str] = field(default_factory=dict)
    step: float = 0.05
    applies: Callable[[Any], bool] = lambda scene: True
    """Whether it matters, given the other settings."""

    def parse(self, raw: Any) -> Any:
        """The value that a control sent or someone typed, or an error that gives the range."""
        if self.kind == "flag" and isinstance(raw, bool):
            return raw
        if self.kind == "choice" and isinstance(raw, str) and raw in self.choices:
            return raw
        if self.kind in ("flag", "choice"):
            raise InputError(
                "{name} cannot be {value}.", name=_(self.label), value=excerpt(str(raw))
            )
        return self._parse_number(raw)

    def _parse_number(self, raw: Any) -> float:
        try:
            base, caret, exponent = str(raw).replace("−", "-").partition("^")
            value = math.pow(float(base), float(exponent) if caret else 1)
        except (ValueError, OverflowError):
            value = math.nan
        low, high = self.limits
        shown = {"name": _(self.label), "low": f"{low:.10g}", "high": f"{high:.10g}"}
        if self.kind == "integer":
            if not (low <= value <= high and value.is_integer()):
                raise InputError("{name} must be a whole number from {low} to {high}.", **shown)
            return int(value)
        if not low <= value <= high:
            raise InputError(
                "{name} must be a number from {low} to {high}, such as 0.5 or 2^-1.", **shown
            )
        return value

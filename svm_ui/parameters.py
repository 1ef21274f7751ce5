"""One table of the Playground's settings. It drives the controls and their validation."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from svm_core import InputError
from svm_core.datasets.plane import NAMES
from svm_ui.i18n import N_, _

MAX_POINTS = 2000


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
    applies: Mapping[str, tuple[object, ...]] = field(default_factory=dict)
    """The values that other settings must have for this one to matter."""

    def parse(self, raw: Any) -> Any:
        """The value that a control sent or someone typed, or an error that gives the range."""
        if self.kind == "flag" and isinstance(raw, bool):
            return raw
        if self.kind == "choice" and isinstance(raw, str) and raw in self.choices:
            return raw
        if self.kind in ("flag", "choice"):
            raise InputError("{name} cannot be {value}.", name=_(self.label), value=raw)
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


def _overlay(default: bool, label: str, help: str) -> Parameter:
    return Parameter("view", "flag", default, label, help)


_SYNTHETIC = {"dataset": tuple(name for name in NAMES if name != "iris")}

PARAMETERS = {
    "dataset": Parameter(
        "source", "choice", "moons",
        N_("Data"), N_("Replace the points with an example. You can edit it, or undo."),
        choices={
            "separable": N_("Separable"),
            "overlapping": N_("Overlapping"),
            "outlier": N_("One outlier"),
            "imbalanced": N_("Imbalanced"),
            "moons": N_("Moons"),
            "circles": N_("Circles"),
            "xor": N_("XOR"),
            "spiral": N_("Spiral"),
            "checkerboard": N_("Checkerboard"),
            "iris": N_("Iris petals"),
            "blank": N_("Your own points"),
        },
    ),
    "size": Parameter(
        "source", "integer", 60,
        N_("Points"), N_("How many training points to generate."),
        limits=(4, MAX_POINTS), slider=(10, 400), applies=_SYNTHETIC,
    ),
    "noise": Parameter(
        "source", "linear", 0.35,
        N_("Noise"), N_("How far points stray from their pattern."),
        limits=(0, 1), applies=_SYNTHETIC,
    ),
    "seed": Parameter(
        "source", "integer", 1,
        N_("Seed"), N_("The same seed always gives the same points."),
        limits=(0, 999_999), slider=(0, 50), applies={"dataset": NAMES},
    ),
    "kernel": Parameter(
        "model", "choice", "rbf",
        N_("Kernel"), N_("How alike two points are. It decides what shapes the boundary can take."),
        choices={
            "linear": N_("Linear"),
            "poly": N_("Polynomial"),
            "rbf": N_("RBF"),
            "sigmoid": N_("Sigmoid"),
        },
    ),
    "C": Parameter(
        "model", "log", 2.0,
        N_("C"), N_("The price of slack: higher fits tighter."),
        limits=(0.001, 1e6), slider=(0.01, 1e4), applies={"hard_margin": (False,)},
    ),
    "hard_margin": Parameter(
        "model", "flag", False,
        N_("Hard margin (C = ∞)"), N_("Allow no slack: every point must clear its margin."),
    ),
    "gamma": Parameter(
        "model", "log", 0.3,
        N_("γ"), N_("The kernel's scale: higher bends more."),
        limits=(0.001, 300), slider=(0.01, 100), applies={"kernel": ("poly", "rbf", "sigmoid")},
    ),
    "degree": Parameter(
        "model", "integer", 3,
        N_("Degree"), N_("The polynomial's highest power: 2 gives ellipses and hyperbolas."),
        limits=(1, 8), applies={"kernel": ("poly",)},
    ),
    "coef0": Parameter(
        "model", "linear", 1.0,
        N_("coef0"), N_("The constant added to γ x·z. At 0, a polynomial loses its lower powers."),
        limits=(-10, 10), slider=(-2, 3), applies={"kernel": ("poly", "sigmoid")},
    ),
    "selection": Parameter(
        "run", "choice", "second-order",
        N_("Pair rule"), N_("How SMO picks the two points for each step."),
        choices={
            "second-order": N_("Largest gain (second-order)"),
            "most-violating": N_("Most violating pair"),
            "random": N_("Random pair"),
        },
    ),
    "panel": Parameter(
        "view", "choice", "alphas",
        N_("Side panel"), N_("Look inside the solver, in step with the board."),
        choices={
            "alphas": N_("α bars"),
            "pair": N_("Pair box"),
            "gap": N_("Gap"),
            "kkt": N_("KKT"),
        },
    ),
    "show_shading": _overlay(True, N_("Shading"), N_("Colour the plane by the score f(x).")),
    "show_support": _overlay(True, N_("Support vectors"), N_("Mark the points with α above 0.")),
    "show_slack": _overlay(True, N_("Slack"), N_("Mark how far points fall short of the margin.")),
    "show_test": _overlay(False, N_("Test points"), N_("Show the points that training never saw.")),
}  # fmt: skip


def default(name: str) -> Any:
    return PARAMETERS[name].default

"""One table of the Playground's settings. It drives the controls and their validation."""

import math
from collections.abc import Callable
from itertools import combinations
from typing import Any

from svm_lab.components.board.gallery import GALLERY
from svm_lab.components.board.tasks import CLASSIFY, TASKS
from svm_lab.runtime.i18n import N_
from svm_lab.runtime.parameter import Parameter

MAX_POINTS = 2000
CLASS_NAMES = {1: "+1", -1: "−1", 2: "2", 3: "3", 4: "4"}
WEIGHTS = {1: "weight_plus", -1: "weight_minus", 2: "weight_2", 3: "weight_3", 4: "weight_4"}


def _overlay(default: bool, label: str, help: str) -> Parameter:
    return Parameter("view", "flag", default, label, help)


def _is_synthetic(scene: Any) -> bool:
    return scene.source.dataset not in ("iris", "blank")


def _kind_uses(name: str) -> Callable[[Any], bool]:
    return lambda scene: name in scene.model.kind.settings


def _for_kernels(*names: str) -> Callable[[Any], bool]:
    return lambda scene: any(name in names for name in scene.model.kernel_names)


def _weight(label: int) -> Parameter:
    return Parameter(
        "model", "log", 1.0,
        CLASS_NAMES[label], N_("Multiplies C for this class, so that its mistakes cost more."),
        limits=(0.001, 1000), slider=(0.1, 100),
        applies=lambda scene: (
            _kind_uses("class_weight")(scene) and label in (-1, 1, *scene.points.labels)
        ),
    )  # fmt: skip


_KERNELS = {
    "linear": N_("Linear"),
    "poly": N_("Polynomial"),
    "rbf": N_("RBF"),
    "sigmoid": N_("Sigmoid"),
}

PARAMETERS = {
    "task": Parameter(
        "model", "choice", CLASSIFY.name,
        N_("Task"), N_("Separate classes, fit a curve, or find the edge of one cloud of points."),
        choices={task.name: task.label for task in TASKS},
    ),
    "dataset": Parameter(
        "source", "choice", CLASSIFY.first_dataset,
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
            "three": N_("Three classes"),
            "five": N_("Five classes"),
            "wave": N_("Wave"),
            "line": N_("Line"),
            "line-outliers": N_("Line with outliers"),
            "peak": N_("Peak"),
            "step": N_("Jump"),
            "cloud": N_("Cloud"),
            "islands": N_("Two islands"),
            "ring": N_("Ring"),
            "blank": N_("Your own points"),
        },
    ),
    "size": Parameter(
        "source", "integer", 60,
        N_("Points"), N_("How many training points to generate."),
        limits=(4, MAX_POINTS), slider=(10, 400), applies=_is_synthetic,
    ),
    "noise": Parameter(
        "source", "linear", 0.35,
        N_("Noise"), N_("How far points stray from their pattern."),
        limits=(0, 1), applies=_is_synthetic,
    ),
    "seed": Parameter(
        "source", "integer", 1,
        N_("Seed"), N_("The same seed always gives the same points."),
        limits=(0, 999_999), slider=(0, 50), applies=lambda scene: scene.source.dataset != "blank",
    ),
    "kernel": Parameter(
        "model", "choice", "rbf",
        N_("Kernel"), N_("How alike two points are. It decides what shapes the boundary can take."),
        choices=_KERNELS,
    ),
    "blend": Parameter(
        "model", "choice", "none",
        N_("Combine"), N_("Sums, products and g·K·g are kernels too. Differences need not be."),
        choices={
            "none": N_("K alone"),
            "sum": N_("Sum: K + λ·K₂"),
            "product": N_("Product: K · K₂"),
            "lifted": N_("K + ‖x‖²‖z‖², a third feature"),
            "wrapped": N_("g(x)·K·g(z), g = exp(−‖x‖²/8)"),
        },
    ),
    "second": Parameter(
        "model", "choice", "linear",
        N_("K₂"), N_("The second kernel. It shares γ, the degree and coef0 with the first."),
        choices=_KERNELS, applies=lambda scene: len(scene.model.kernel_names) == 2,
    ),
    "blend_weight": Parameter(
        "model", "linear", 0.5,
        N_("λ"), N_("The second kernel's weight. Below 0, the sum may be no kernel."),
        limits=(-10, 10), slider=(-1, 1), applies=lambda scene: scene.model.blend == "sum",
    ),
    "stretch": Parameter(
        "model", "log", 1.0,
        N_("x₁ ×"), N_("What the kernel would see if x₁ were measured in smaller units."),
        limits=(0.01, 100), slider=(1, 100),
    ),
    "use_nu": Parameter(
        "model", "flag", False,
        N_("Use ν"), N_("Set the share of points with slack, in place of C or ε."),
        applies=lambda scene: "use_nu" in scene.model.kind.chosen_by,
    ),
    "C": Parameter(
        "model", "log", 2.0,
        N_("C"), N_("The price of slack: higher fits tighter."),
        limits=(0.001, 1e6), slider=(0.01, 1e4),
        applies=lambda scene: _kind_uses("C")(scene) and scene.model.bound < math.inf,
    ),
    "nu": Parameter(
        "model", "linear", 0.3,
        N_("ν"), N_("At most this share has slack; at least this share supports."),
        limits=(0.001, 1), slider=(0.01, 1), step=0.01, applies=_kind_uses("nu"),
    ),
    "epsilon": Parameter(
        "model", "linear", 0.4,
        N_("ε"), N_("Errors within ±ε cost nothing."),
        limits=(0, 6), slider=(0, 2), step=0.02, applies=_kind_uses("epsilon"),
    ),
    "hard_margin": Parameter(
        "model", "flag", False,
        N_("Hard margin (C = ∞)"), N_("Allow no slack: every point must clear its margin."),
        applies=_kind_uses("hard_margin"),
    ),
    **{name: _weight(label) for label, name in WEIGHTS.items()},
    "gamma": Parameter(
        "model", "log", 0.3,
        N_("γ"), N_("The kernel's scale: higher bends more."),
        limits=(0.001, 300), slider=(0.01, 100), applies=_for_kernels("poly", "rbf", "sigmoid"),
    ),
    "degree": Parameter(
        "model", "integer", 3,
        N_("Degree"), N_("The polynomial's highest power: 2 gives ellipses and hyperbolas."),
        limits=(1, 8), applies=_for_kernels("poly"),
    ),
    "coef0": Parameter(
        "model", "linear", 1.0,
        N_("coef0"), N_("The constant added to γ x·z. At 0, a polynomial loses its lower powers."),
        limits=(-10, 10), slider=(-2, 3), applies=_for_kernels("poly", "sigmoid"),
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
    "versus": Parameter(
        "run", "choice", "all",
        N_("Pair of classes"), N_("Each pair of classes has its own SVM. Together they vote."),
        choices={"all": N_("All")} | {f"{a},{b}": "" for a, b in combinations(sorted(WEIGHTS), 2)},
        applies=lambda scene: scene.model.kind.task.has_classes and len(scene.points.labels) > 2,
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
    "presenter": _overlay(False, N_("Present"), N_("Fill the screen with the board (P).")),
    "demonstration": Parameter(
        "view", "choice", "", N_("Gallery"), N_("Demonstrations, each one click away."),
        choices={"": ""} | {name: one.title for name, one in GALLERY.items()},
    ),
    "show_shading": _overlay(True, N_("Shading"), N_("Colour the plane by the score f(x).")),
    "show_support": _overlay(True, N_("Support vectors"), N_("Mark the points with α above 0.")),
    "show_slack": _overlay(True, N_("Slack"), N_("Mark how far points fall short of the margin.")),
    "show_test": _overlay(False, N_("Test points"), N_("Show the points that training never saw.")),
    "show_probability": Parameter(
        "view", "flag", False,
        N_("Probabilities"), N_("Turn scores into probabilities, by a fitted sigmoid."),
        applies=_kind_uses("show_probability"),
    ),
}  # fmt: skip


def default(name: str) -> Any:
    return PARAMETERS[name].default

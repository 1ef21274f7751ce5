"""One-click demonstrations, each with a line on what to notice."""

from typing import Any, NamedTuple

from svm_lab.runtime.i18n import N_


class Demonstration(NamedTuple):
    title: str
    notice: str
    settings: dict[str, Any]


GALLERY = {
    "street": Demonstration(
        N_("The widest street"),
        N_("Only the ringed points hold the line. Drag any other, and nothing moves."),
        {"dataset": "separable", "size": 30, "kernel": "linear", "hard_margin": True},
    ),
    "outlier": Demonstration(
        N_("One outlier wrecks a hard margin"),
        N_("One blue point has squeezed the street shut. Untick the hard margin to let it go."),
        {"dataset": "outlier", "size": 40, "seed": 3, "noise": 0.1, "kernel": "linear", "C": 0.5,
         "hard_margin": True},
    ),
    "xor": Demonstration(
        N_("XOR needs a curve"),
        N_("Degree 2 brings the product x₁x₂, which is all that it takes. Try the linear kernel."),
        {"dataset": "xor", "noise": 0.1, "kernel": "poly", "degree": 2, "C": 10},
    ),
    "islands": Demonstration(
        N_("γ too large"),
        N_("Every point has its own island. Training is perfect; now read the test accuracy."),
        {"noise": 0.5, "gamma": 40, "C": 10, "show_support": False},
    ),
    "stiff": Demonstration(
        N_("γ too small"),
        N_("The bumps are so wide that RBF acts like a line. Raise γ until it follows the spiral."),
        {"dataset": "spiral", "size": 140, "noise": 0.15, "gamma": 0.02, "C": 10,
         "show_support": False, "show_slack": False},
    ),
    "imbalance": Demonstration(
        N_("90% by giving up"),
        N_("It calls everything −1, and scores 90%. Raise the weight of +1 under More settings."),
        {"dataset": "imbalanced", "size": 100, "noise": 0.7, "kernel": "linear", "C": 0.02},
    ),
    "false-kernel": Demonstration(
        N_("A kernel that is not one"),
        N_("tanh has negative eigenvalues here, so the optimum is only local, and a poor one."),
        {"dataset": "circles", "kernel": "sigmoid", "gamma": 0.7, "coef0": 0, "C": 5},
    ),
    "units": Demonstration(
        N_("Unequal units"),
        N_("With x₁ stretched 30 times, the kernel ignores x₂. Undo that under More settings."),
        {"dataset": "circles", "gamma": 0.05, "C": 10, "stretch": 30, "show_support": False},
    ),
    "zigzag": Demonstration(
        N_("SMO zigzags"),
        N_("A large C costs plain SMO thousands of steps. Play it fast, and watch the gap."),
        {"dataset": "overlapping", "size": 40, "kernel": "linear", "C": 300, "panel": "gap"},
    ),
    "tie": Demonstration(
        N_("A tied vote"),
        N_("Ten pairs vote. In the grey patch no class wins outright."),
        {"dataset": "five", "size": 30, "noise": 0.6, "seed": 8, "kernel": "linear", "C": 1},
    ),
    "tube": Demonstration(
        N_("A tube shrugs off outliers"),
        N_("Drag an outlier straight further out. The line stays: its pull is capped at C."),
        {"task": "regress", "dataset": "line-outliers", "seed": 3, "kernel": "linear", "C": 1},
    ),
    "ring": Demonstration(
        N_("Novelty inside and out"),
        N_("The ring's empty middle is as novel as the outside. Lower γ, and the hole closes."),
        {"task": "novelty", "dataset": "ring", "size": 120, "noise": 0.25, "nu": 0.1, "gamma": 0.5},
    ),
}  # fmt: skip

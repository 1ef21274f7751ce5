"""The chess page's controls."""

from svm_lab.runtime.i18n import N_
from svm_lab.runtime.parameter import Parameter

SETTINGS = {
    "train_size": Parameter(
        "search", "choice", "5000",
        N_("Training rows"), N_("How many positions to learn from. All the others are the test."),
        choices={
            "500": N_("500"),
            "1000": N_("1,000"),
            "2000": N_("2,000"),
            "5000": N_("5,000"),
            "5611": N_("5,611 (20%)"),
            "10000": N_("10,000"),
            "20000": N_("20,000"),
        },
    ),
    "scoring": Parameter(
        "search", "choice", "accuracy",
        N_("Choose by"), N_("What cross-validation measures in each cell."),
        choices={
            "accuracy": N_("Accuracy"),
            "balanced_accuracy": N_("Balanced accuracy"),
            "roc_auc": N_("AUC"),
        },
    ),
    "rounds": Parameter(
        "search", "integer", 2,
        N_("Rounds"), N_("Each further round lays a finer grid around the best cell so far."),
        limits=(1, 4),
    ),
    "seed": Parameter(
        "search", "integer", 0,
        N_("Seed"), N_("Decides which positions are for training."),
        limits=(0, 999_999), slider=(0, 50),
    ),
    "distances": Parameter(
        "search", "flag", False,
        N_("Add the three distances between the pieces as features"),
        N_("Each distance is counted in king moves. This needs a search of its own."),
    ),
    "C": Parameter(
        "model", "log", 1.0,
        N_("C"), N_("The price of slack: higher fits tighter."),
        limits=(0.001, 1e6), slider=(0.01, 1e5),
    ),
    "gamma": Parameter(
        "model", "log", 0.1667,
        N_("γ"), N_("The kernel's scale: higher bends more."),
        limits=(1e-6, 100), slider=(1e-5, 10),
    ),
}  # fmt: skip

"""One record for each kind of model. Other code asks `scene.model.kind`, and does not test it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from svm_core import models
from svm_core.readings import Readings
from svm_lab.components.board.tasks import CLASSIFY, NOVELTY, REGRESS, Task
from svm_lab.runtime.i18n import N_, _


class Notation(NamedTuple):
    """The symbols in which a kind of model states its margin."""

    position: str
    level: str
    limit: str
    """The most that an α may be."""
    error: str
    conditions: tuple[str, str, str]
    """For a point that is clear of its margin, on it, and short of it."""


@dataclass(frozen=True, eq=False)
class Kind:
    """How one kind of model is chosen, fitted, told and exported. Its task has the rest."""

    name: str
    task: Task
    chosen_by: Mapping[str, Any]
    """The settings that tell it from the other kinds of its task."""
    settings: tuple[str, ...]
    """Those that matter to it, of the settings that depend on the kind."""
    settings_class: type[models.SVMSettings]
    sklearn_name: str
    libsvm_type: int
    """The value of svm-train's -s."""
    notation: Notation
    start: str
    """What SMO's step 0 is."""
    same_side_pairs: bool = False
    """Whether each side's α's keep a sum of their own, so that a pair cannot mix sides."""
    shows_rho: bool = False
    rho: Callable[[Readings], float] = lambda readings: readings.level
    export_note: Callable[[Readings], str] = lambda readings: ""
    """How the results of scikit-learn and LIBSVM differ from the board's."""


_TUBE = Notation("y − f", "ε", "C", "f(x) − (y ∓ ε)", ("|y − f| ≤ ε", "|y − f| = ε", "|y − f| ≥ ε"))

KINDS = (
    Kind(
        name=N_("C-SVC"), task=CLASSIFY, chosen_by={"use_nu": False},
        settings=("C", "hard_margin", "class_weight", "show_probability"),
        settings_class=models.SVCSettings, sklearn_name="SVC", libsvm_type=0,
        notation=Notation("y·f", "1", "C", "f(x) − y", ("y·f ≥ 1", "y·f = 1", "y·f ≤ 1")),
        start=N_("At the start every α is 0, so there is no boundary yet."),
    ),
    Kind(
        name=N_("ν-SVC"), task=CLASSIFY, chosen_by={"use_nu": True},
        settings=("nu", "show_probability"),
        settings_class=models.NuSVCSettings, sklearn_name="NuSVC", libsvm_type=1,
        notation=Notation("y·f", "ρ", "1", "f(x) − ρy", ("y·f ≥ ρ", "y·f = ρ", "y·f ≤ ρ")),
        start=N_("At the start, each class's first points are filled until its α's sum to νn/2."),
        same_side_pairs=True, shows_rho=True,
        export_note=lambda readings: (
            "" if readings.level == 1 else _("Both libraries divide f and α by ρ.")
        ),
    ),
    Kind(
        name=N_("one-class SVM"), task=NOVELTY, chosen_by={},
        settings=("nu",),
        settings_class=models.OneClassSettings, sklearn_name="OneClassSVM", libsvm_type=2,
        notation=Notation("f", "0", "1", "f(x)", ("f ≥ 0", "f = 0", "f ≤ 0")),
        start=N_("At the start, the first points are filled until the α's sum to νn."),
        shows_rho=True, rho=lambda readings: -readings.b,
        export_note=lambda readings: _("They may count points on the boundary as outside."),
    ),
    Kind(
        name=N_("ε-SVR"), task=REGRESS, chosen_by={"use_nu": False},
        settings=("C", "epsilon"),
        settings_class=models.SVRSettings, sklearn_name="SVR", libsvm_type=3,
        notation=_TUBE,
        start=N_("At the start every α and α* is 0, so f is flat."),
    ),
    Kind(
        name=N_("ν-SVR"), task=REGRESS, chosen_by={"use_nu": True},
        settings=("C", "nu"),
        settings_class=models.NuSVRSettings, sklearn_name="NuSVR", libsvm_type=4,
        notation=_TUBE,
        start=N_("At the start the first points' α and α* are filled alike, so f is flat."),
        same_side_pairs=True,
    ),
)  # fmt: skip


def kind_of(settings: Mapping[str, Any]) -> Kind:
    """The kind that these settings of a `Model` choose."""
    for kind in KINDS:
        if kind.task.name == settings["task"] and kind.chosen_by.items() <= settings.items():
            return kind
    raise LookupError(f"No kind of model is chosen by {settings}.")

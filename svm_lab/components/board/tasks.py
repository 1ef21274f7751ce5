"""One record for each task: what its kinds of model share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from svm_core.arrays import Floats
from svm_core.readings import Readings
from svm_lab.components.board import scoring
from svm_lab.components.board.constraints import Constraint, Margin, Tube
from svm_lab.components.board.figures.boundary import ClassBoundary, CloudBoundary
from svm_lab.components.board.figures.drawing import Drawing
from svm_lab.components.board.figures.tube import CurveInTube
from svm_lab.runtime.i18n import N_
from svm_lab.runtime.numerals import number, percent


class Script(NamedTuple):
    """The parts of an exported scikit-learn script."""

    columns: int
    """How many of x₁, x₂ and the class it lists for each point."""
    unpack: str
    fit_arguments: str
    report: str


@dataclass(frozen=True, eq=False)
class Task:
    """How a task reads the points, and how its models are drawn and scored."""

    name: str
    """In a Scene, and as the flag that shows the task's own parts of the page."""
    label: str
    first_dataset: str
    has_classes: bool
    features: int
    data: Callable[[Floats, Floats], tuple[Floats, Any]]
    """From the points' places and classes to the X and y of a fit."""
    constraint: Constraint
    drawing: type[Drawing]
    score: Callable[[Readings, Floats, Any, tuple[int, int]], float | None]
    """Of one fit on X and y, given the classes on its two sides."""
    format_score: Callable[[float | None], str]
    validation: scoring.Validation
    script: Script
    flat_failure: str = ""
    """What to say in place of a score, if a flat f is no answer to this task."""


CLASSIFY = Task(
    name="classify", label=N_("Classify"), first_dataset="moons", has_classes=True,
    features=2, data=lambda places, classes: (places, classes.astype(np.int64)),
    constraint=Margin(), drawing=ClassBoundary,
    score=scoring.accuracy, format_score=percent, validation=scoring.BY_ACCURACY,
    script=Script(
        3, "X, y = points[:, :2], points[:, 2]", "X, y", '"Accuracy:", model.score(X, y)'
    ),
)  # fmt: skip

REGRESS = Task(
    name="regress", label=N_("Regress"), first_dataset="wave", has_classes=False,
    features=1, data=lambda places, classes: (places[:, :1], places[:, 1]),
    constraint=Tube(), drawing=CurveInTube,
    score=scoring.squared_error, format_score=number, validation=scoring.BY_SQUARED_ERROR,
    script=Script(
        2, "X, y = points[:, :1], points[:, 1]", "X, y",
        '"Mean squared error:", np.mean((y - model.predict(X)) ** 2)',
    ),
)  # fmt: skip

NOVELTY = Task(
    name="novelty", label=N_("Novelty"), first_dataset="cloud", has_classes=False,
    features=2, data=lambda places, classes: (places, np.ones(len(places))),
    constraint=Margin(), drawing=CloudBoundary,
    score=scoring.share_outside, format_score=percent, validation=scoring.BY_ACCURACY,
    script=Script(2, "X = points", "X", '"Share outside:", np.mean(model.predict(X) < 0)'),
    flat_failure=N_(
        "There is no boundary: this kernel cannot part the points from its origin. Try RBF."
    ),
)  # fmt: skip

TASKS = (CLASSIFY, REGRESS, NOVELTY)

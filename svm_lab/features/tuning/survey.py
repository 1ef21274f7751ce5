"""Fit and cross-validate a scene's points over a grid of C and γ, and name what each cell does."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from typing import Any

import numpy as np

from svm_core import InputError, grid_search
from svm_core.arrays import Floats, Ints
from svm_core.errors import checkpoint_for
from svm_core.models import FittedSVM
from svm_core.search.grid import Cell, Grid
from svm_core.splits import repeated_k_fold
from svm_lab.components.board import solving
from svm_lab.components.board.parameters import CLASS_NAMES
from svm_lab.components.board.scene import Model, Points

LOG2_C = np.arange(-3.0, 10, 2)
LOG2_GAMMA = np.arange(-7.0, 6, 2)
FOLDS = 5
GOOD_WITHIN = 0.03
"""Of the best cross-validated score. Smaller differences are mostly due to the choice of folds."""


class Verdict(IntEnum):
    UNDER = 0
    GOOD = 1
    OVER = 2


@dataclass(frozen=True, eq=False)
class Survey:
    """Scores are accuracy, or R² for regression. Tables are [C, γ]."""

    cv: Grid
    train: Floats
    support: Ints
    fitted: list[list[FittedSVM]]
    folds: int

    @cached_property
    def verdicts(self) -> Ints:
        """A cell that scores well below the best one either underfits or overfits.

        It overfits if its gap between training and held-out scores explains more of the
        difference than its lower training score does.
        """
        cv, gap = self.cv.scores, self.train - self.cv.scores
        best = self.best_cell
        is_over = gap - gap[best] > self.train[best] - self.train
        poor = np.where(is_over, Verdict.OVER, Verdict.UNDER)
        return np.where(cv >= cv[best] - GOOD_WITHIN, Verdict.GOOD, poor)

    @property
    def best_cell(self) -> tuple[int, int]:
        return self.position_of(self.cv.best)

    def position_of(self, cell: Cell) -> tuple[int, int]:
        cv = self.cv
        return cv.log2_C.tolist().index(cell.log2_C), cv.log2_gamma.tolist().index(cell.log2_gamma)


def plain_model(model: Model, **changes: Any) -> Model:
    """With a C to tune, and one named kernel."""
    plain: dict[str, Any] = {"use_nu": False, "hard_margin": False, "blend": "none", "stretch": 1}
    return replace(model, **plain | changes)


def survey(
    points: Points, model: Model, log2_C: Floats, log2_gamma: Floats, cancel: Callable[[], bool]
) -> Survey:
    X, y = solving.data_of(points, model)
    folds, validation = _fold_count(points, model), model.kind.task.validation
    repeats = 3 if len(points) <= 120 else 1  # With few points, one shuffle is mostly noise.
    splits = repeated_k_fold(y, folds, model.kind.task.has_classes, repeats, seed=0)
    settings = solving.settings_of(points, model, tol=1e-3, max_iter=-1)
    cv = grid_search(settings, X, y, log2_C, log2_gamma, splits, cancel=cancel, memory_mb=100)
    cv = replace(cv, scores=validation.as_share(cv.scores, y))
    fitted = [
        [_fitted(points, replace(model, C=2**C, gamma=2**gamma), cancel) for gamma in log2_gamma]
        for C in log2_C
    ]
    scores = [[validation.score(y, one.predict(X)) for one in row] for row in fitted]
    train = validation.as_share(np.array(scores), y)
    support = np.array([[len(one.support) for one in row] for row in fitted])
    return Survey(cv, train, support, fitted, folds)


def _fitted(points: Points, model: Model, cancel: Callable[[], bool]) -> FittedSVM:
    checkpoint_for(cancel)()
    return solving.required(solving.solve_afresh(points, model))


def _fold_count(points: Points, model: Model) -> int:
    if "C" not in model.kind.settings:
        raise InputError(
            "Novelty has no C, and no labels to score. Choose another task in the Playground."
        )
    if not model.kind.task.has_classes:
        if len(points) < FOLDS or np.ptp(points.X[:, 1]) == 0:
            raise InputError("Draw at least five points of different heights in the Playground.")
        return FOLDS
    labels = points.labels if len(points.labels) > 1 else [-1, 1]
    count, label = min((int((points.y == label).sum()), label) for label in labels)
    if count < 2:
        raise InputError(
            "Cross-validation needs two points of each class. Add some of class {label} in the "
            "Playground.",
            label=CLASS_NAMES[label],
        )
    return min(FOLDS, count)

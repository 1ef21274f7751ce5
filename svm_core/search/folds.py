"""The folds that every cell shares, and how a fold is scored."""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import check_cv

from svm_core.arrays import Floats, Ints
from svm_core.errors import InputError
from svm_core.estimators import checks
from svm_core.estimators.svc import SVC, Posed
from svm_core.roc import roc

Scorer = Callable[[Floats, Floats], float]

SCORERS: dict[str, Scorer] = {
    "accuracy": lambda signs, f: np.count_nonzero((f >= 0) == (signs > 0)) / len(f),
    "balanced_accuracy": lambda signs, f: roc(signs, f).at(0).balanced_accuracy,
    "roc_auc": lambda signs, f: roc(signs, f).auc,
}


@dataclass(frozen=True)
class Fold:
    weights: Floats
    """Each row's multiple of C. A held-out row stays in the problem, with a bound of 0."""
    test: Ints


def make_folds(model: SVC, posed: Posed, cv: Any, scoring: str) -> list[Fold]:
    if scoring not in SCORERS:
        raise InputError(
            "There is no scoring called {name}. Choose from {names}.",
            name=scoring,
            names=list(SCORERS),
        )
    codes = (posed.problem.target > 0).astype(np.int64)
    if isinstance(cv, Integral):
        _require_rows(model.classes_, codes, int(cv))
    folds = []
    for train, test in check_cv(cv, codes, classifier=True).split(posed.X, model.classes_[codes]):
        train, test = (np.arange(len(codes))[rows] for rows in (train, test))
        _require_both(model.classes_, codes[train])
        if scoring != "accuracy" or len(test) == 0:
            _require_both(model.classes_, codes[test])
        totals = np.bincount(codes[train]).astype(np.float64)
        by_class = checks.class_weights(model.class_weight, model.classes_, totals)
        folds.append(Fold(by_class[codes] * np.bincount(train, minlength=len(codes)), test))
    if not folds:
        raise InputError("cv gave no folds.")
    return folds


def _require_rows(classes: NDArray[Any], codes: Ints, folds: int) -> None:
    counts = np.bincount(codes)
    if counts.min() < folds:
        raise InputError(
            "Class {label} has {count} rows, too few for {folds} folds. "
            "Use more rows or fewer folds.",
            label=classes[counts.argmin()],
            count=int(counts.min()),
            folds=folds,
        )


def _require_both(classes: NDArray[Any], codes: Ints) -> None:
    counts = np.bincount(codes, minlength=2)
    if not counts.all():
        raise InputError(
            "A fold has no row of class {label}. Use stratified folds.",
            label=classes[counts.argmin()],
        )

"""The folds that every cell shares, and how a fold is scored."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svm_core.arrays import Floats, Ints
from svm_core.errors import InputError
from svm_core.models.one_vs_one import elect
from svm_core.models.settings import ClassifierSettings
from svm_core.models.training_set import TrainingSet
from svm_core.roc import roc
from svm_core.splits import k_fold

# From the training set, the held-out rows' class positions or targets, and their scores
# [row, subproblem].
Scorer = Callable[[TrainingSet, NDArray[Any], Floats], float]


def _is_right(data: TrainingSet, codes: Ints, scores: Floats) -> NDArray[Any]:
    break_ties = isinstance(data.settings, ClassifierSettings) and data.settings.break_ties
    return np.asarray(elect(scores, np.arange(len(data.classes)), break_ties) == codes)


def _accuracy(data: TrainingSet, codes: Ints, scores: Floats) -> float:
    return int(np.count_nonzero(_is_right(data, codes, scores))) / len(codes)


def _balanced_accuracy(data: TrainingSet, codes: Ints, scores: Floats) -> float:
    return float(np.mean(np.bincount(codes, _is_right(data, codes, scores)) / np.bincount(codes)))


CLASSIFIER_SCORERS: dict[str, Scorer] = {
    "accuracy": _accuracy,
    "balanced_accuracy": _balanced_accuracy,
    "roc_auc": lambda _, codes, scores: roc(codes, scores[:, 0]).auc,
}
REGRESSOR_SCORERS: dict[str, Scorer] = {
    "neg_mean_squared_error": lambda _, y, scores: -float(np.mean((y - scores[:, 0]) ** 2)),
}


@dataclass(frozen=True)
class Fold:
    weights: Floats
    """Each row's multiple of C. A held-out row stays in the problem, with a bound of 0."""
    test: Ints
    score: Callable[[Floats], float]


def make_folds(data: TrainingSet, cv: Any, scoring: str | None) -> list[Fold]:
    scorer, y, folds = _scorer(len(data.classes), scoring), data.y, []
    for split in _splits(data, 5 if cv is None else cv):
        train, test = (np.arange(len(y))[rows] for rows in split)
        if len(train) == 0 or len(test) == 0:
            raise InputError("A fold has no training rows, or no test rows.")
        weights = np.bincount(train, minlength=len(y)).astype(np.float64)
        if isinstance(data.settings, ClassifierSettings):
            for rows in (train,) if scorer is _accuracy else (train, test):
                _require_all(data.classes, y[rows])
            weights *= data.settings.weigh_classes(data.classes, y, weights)[y]
        folds.append(Fold(weights, test, partial(scorer, data, y[test])))
    if not folds:
        raise InputError("cv gave no folds.")
    return folds


def _splits(data: TrainingSet, cv: Any) -> Iterable[Any]:
    """`cv` means what it does in scikit-learn."""
    has_classes = len(data.classes) > 0
    if isinstance(cv, Integral):
        if has_classes:
            _require_rows(data.classes, data.y, int(cv))
        return k_fold(data.y, int(cv), stratify=has_classes)
    if isinstance(cv, str) or not (hasattr(cv, "split") or isinstance(cv, Iterable)):
        raise ValueError(f"cv must be a number, a splitter or (train, test) pairs, not {cv!r}.")
    labels = data.classes[data.y] if has_classes else data.y
    return cv.split(data.X, labels) if hasattr(cv, "split") else cv  # type: ignore[no-any-return]


def _scorer(classes: int, name: str | None) -> Scorer:
    scorers = dict(CLASSIFIER_SCORERS if classes else REGRESSOR_SCORERS)
    if classes > 2:
        del scorers["roc_auc"]
    if name is not None and name not in scorers:
        raise InputError(
            "There is no scoring called {name} for this problem. Choose from {names}.",
            name=name,
            names=list(scorers),
        )
    return scorers[name or next(iter(scorers))]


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


def _require_all(classes: NDArray[Any], codes: Ints) -> None:
    counts = np.bincount(codes, minlength=len(classes))
    if not counts.all():
        raise InputError(
            "A fold has no row of class {label}. Use stratified folds.",
            label=classes[counts.argmin()],
        )

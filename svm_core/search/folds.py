"""The folds that every cell shares, and how a fold is scored."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import check_cv

from svm_core.arrays import Floats, Ints
from svm_core.errors import InputError
from svm_core.estimators.classifier import Classifier
from svm_core.estimators.one_vs_one import one_vs_rest, winners
from svm_core.estimators.svm import Posed, SupportVectorMachine
from svm_core.roc import roc

# From the model, the held-out rows' class positions or targets, and their scores [row, part].
Scorer = Callable[[Any, NDArray[Any], Floats], float]


def _is_right(model: Classifier, codes: Ints, scores: Floats) -> NDArray[Any]:
    count = len(model.classes_)
    if model.break_ties and count > 2:
        return np.asarray(one_vs_rest(scores, count).argmax(axis=1) == codes)
    return np.asarray(winners(scores, np.arange(count)) == codes)


def _accuracy(model: Classifier, codes: Ints, scores: Floats) -> float:
    return int(np.count_nonzero(_is_right(model, codes, scores))) / len(codes)


def _balanced_accuracy(model: Classifier, codes: Ints, scores: Floats) -> float:
    return float(np.mean(np.bincount(codes, _is_right(model, codes, scores)) / np.bincount(codes)))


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


def make_folds(
    model: SupportVectorMachine, posed: Posed, cv: Any, scoring: str | None
) -> list[Fold]:
    scorer, y = _scorer(model, scoring), posed.y
    labels = model.classes_[y] if isinstance(model, Classifier) else y
    if isinstance(model, Classifier) and isinstance(cv, Integral):
        _require_rows(model.classes_, y, int(cv))
    folds = []
    for split in check_cv(cv, y, classifier=isinstance(model, Classifier)).split(posed.X, labels):
        train, test = (np.arange(len(y))[rows] for rows in split)
        if len(train) == 0 or len(test) == 0:
            raise InputError("A fold has no training rows, or no test rows.")
        weights = np.bincount(train, minlength=len(y)).astype(np.float64)
        if isinstance(model, Classifier):
            for rows in (train,) if scorer is _accuracy else (train, test):
                _require_all(model.classes_, y[rows])
            weights *= model.weigh_classes(y, weights)[y]
        folds.append(Fold(weights, test, partial(scorer, model, y[test])))
    if not folds:
        raise InputError("cv gave no folds.")
    return folds


def _scorer(model: SupportVectorMachine, name: str | None) -> Scorer:
    scorers = dict(CLASSIFIER_SCORERS if isinstance(model, Classifier) else REGRESSOR_SCORERS)
    if isinstance(model, Classifier) and len(model.classes_) > 2:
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

"""A prediction for every row, from a model that never saw it."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svm_core.arrays import Floats, Ints
from svm_core.errors import InputError
from svm_core.models import NuSVCSettings, SVMSettings, fit
from svm_core.models.settings import ClassifierSettings
from svm_core.models.training_set import Estimator, prepare
from svm_core.splits import deal_folds, splits_of


def held_out_predictions(
    model: SVMSettings | Estimator, X: Floats, y: NDArray[Any], folds: int
) -> NDArray[Any]:
    """As svm-train's -v: the folds are shuffled, and stratified for a classifier."""
    if len(y) < 2:
        raise InputError("Cross-validation needs at least two rows.")
    whole = prepare(model, X, y)
    whole.formulate_all()  # What is wrong for all rows is not blamed on a fold.
    strata = y if len(whole.classes) else np.zeros(len(y))
    predicted = np.empty_like(y)
    for train, test in splits_of(deal_folds(strata, np.random.RandomState(0), min(folds, len(y)))):
        predicted[test] = _fit_and_predict(whole.settings, X, y, train, test)
    return predicted


def _fit_and_predict(
    settings: SVMSettings, X: Floats, y: NDArray[Any], train: Ints, test: Ints
) -> Any:
    if isinstance(settings, ClassifierSettings) and len(set(y[train])) == 1:
        return y[train[0]]  # The other class's only row is held out.
    if settings.kernel == "precomputed":
        X = X[:, train]
    if isinstance(settings, NuSVCSettings):  # A fold's classes can be less even, and allow less.
        counts = np.unique(y[train], return_counts=True)[1]
        largest_nu = 2 * counts.min() / (counts.min() + counts.max())
        settings = replace(settings, nu=min(settings.nu, largest_nu))
    return fit(settings, X[train], y[train]).predict(X[test])

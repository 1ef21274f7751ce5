"""A prediction for every row, from a model that never saw it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone, is_classifier

from svm_core.arrays import Floats, Ints
from svm_core.errors import InputError
from svm_core.estimators.probability import deal_folds
from svm_core.estimators.svc import NuSVC
from svm_core.estimators.svm import SupportVectorMachine


def held_out_predictions(
    estimator: SupportVectorMachine, X: Floats, y: NDArray[Any], folds: int
) -> NDArray[Any]:
    """As svm-train's -v: the folds are shuffled, and stratified for a classifier."""
    if len(y) < 2:
        raise InputError("Cross-validation needs at least two rows.")
    whole = clone(estimator)
    whole.formulate_all(whole.pose(X, y))  # What is wrong for all rows is not blamed on a fold.
    strata = y if is_classifier(estimator) else np.zeros(len(y))
    fold_of = deal_folds(strata, np.random.RandomState(0), min(folds, len(y)))
    predicted = np.empty_like(y)
    for fold in np.unique(fold_of):
        train, test = np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold)
        predicted[test] = _fit_and_predict(estimator, X, y, train, test)
    return predicted


def _fit_and_predict(
    estimator: SupportVectorMachine, X: Floats, y: NDArray[Any], train: Ints, test: Ints
) -> Any:
    if is_classifier(estimator) and len(set(y[train])) == 1:
        return y[train[0]]  # The other class's only row is held out.
    if estimator.kernel == "precomputed":
        X = X[:, train]
    model = clone(estimator)
    if isinstance(model, NuSVC):  # A fold's classes can be less even, and allow a little less.
        counts = np.unique(y[train], return_counts=True)[1]
        model.nu = min(model.nu, 2 * counts.min() / (counts.min() + counts.max()))
    model.fit_posed(model.pose(X[train], y[train]))
    return model.predict(X[test])

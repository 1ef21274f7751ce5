"""Checked input, divided into the dual problems that fitting, tracing and the search all solve."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from svm_core.arrays import Floats, Ints
from svm_core.errors import InputError
from svm_core.formulations import Formulation
from svm_core.models import checks
from svm_core.models.feature_space import FeatureSpace
from svm_core.models.one_vs_one import pairs_of
from svm_core.models.settings import ClassifierSettings, OneClassSettings, SVMSettings
from svm_core.solver.gram import Gram

_NONE = np.empty(0)


class Subproblem(NamedTuple):
    """The rows of one dual problem. One-vs-one has a subproblem for each pair of classes."""

    rows: Ints
    """Positions among the kept rows."""
    targets: Floats
    """For a classifier, +1 for the later class and −1 for the earlier."""
    labels: tuple[Any, Any] = (-1, 1)
    """The classes on the negative and the positive side."""


class TrainingSet(NamedTuple):
    settings: SVMSettings
    X: Floats
    kept: Ints
    """The rows with a weight above 0. The others might as well have been deleted."""
    space: FeatureSpace
    y: NDArray[Any]
    """Of the kept rows: each one's target, or its position in `classes`."""
    weights: Floats
    """Of the kept rows, class weights included."""
    subproblems: list[Subproblem]
    classes: NDArray[Any] = _NONE
    class_weights: Floats = _NONE

    def formulate(self, subproblem: Subproblem) -> Formulation:
        return self.settings.formulate(subproblem.targets, self.weights[subproblem.rows])

    def formulate_all(self) -> list[Formulation]:
        """All at once, so that an infeasible one is refused before any long work."""
        return [self.formulate(subproblem) for subproblem in self.subproblems]

    def grams(self) -> Iterator[Gram]:
        """Each subproblem's kernel matrix, one after another in the same memory."""
        everything = Gram(self.space.kernel, self.space.points, self.settings.cache_size)
        if len(self.subproblems) == 1:
            yield everything
            return
        for subproblem in self.subproblems:
            yield (gram := everything.among(subproblem.rows))
            everything.inherit_memory(gram)


class Estimator(Protocol):
    """One of our scikit-learn estimators, which checks its input in scikit-learn's way."""

    def prepare(
        self, X: ArrayLike, y: Any, sample_weight: ArrayLike | None, **changes: Any
    ) -> TrainingSet: ...


def prepare(
    model: SVMSettings | Estimator,
    X: ArrayLike,
    y: ArrayLike | None = None,
    sample_weight: ArrayLike | None = None,
    **changes: Any,
) -> TrainingSet:
    """Check the input for this model, with any `changes` to its settings."""
    if not isinstance(model, SVMSettings):
        if not hasattr(model, "prepare"):
            raise TypeError(f"{type(model).__name__} is not one of our SVMs. For LDA, use fit_lda.")
        return model.prepare(X, y, sample_weight, **changes)
    rows = checks.check_rows(X)
    is_unlabelled = isinstance(model, OneClassSettings)
    targets = np.ones(len(rows)) if is_unlabelled else checks.check_targets(y, len(rows))
    weights = checks.check_weights(sample_weight, len(rows))
    return divide(replace(model, **changes) if changes else model, rows, targets, weights)


def divide(settings: SVMSettings, X: Floats, y: NDArray[Any], weights: Floats) -> TrainingSet:
    """From checked arrays: learn the classes if there are any, and resolve the kernel."""
    kept = weights.nonzero()[0]
    if not isinstance(settings, ClassifierSettings):
        targets = _numbers(y)[kept]
        space, whole = FeatureSpace.of(settings, X, kept), Subproblem(np.arange(len(kept)), targets)
        return TrainingSet(settings, X, kept, space, targets, weights[kept], [whole])
    (classes, codes), weights = checks.encode_labels(y[kept]), weights[kept]
    multiples = settings.weigh_classes(classes, codes, weights)
    space, pairs = FeatureSpace.of(settings, X, kept), _one_vs_one(classes.tolist(), codes)
    weights = weights * multiples[codes]
    return TrainingSet(settings, X, kept, space, codes, weights, pairs, classes, multiples)


def _numbers(y: NDArray[Any]) -> Floats:
    if y.dtype.kind not in "biuf" or not np.abs(y, dtype=float).max() < 1e90:
        raise InputError("Regression needs targets that are numbers, below 10⁹⁰ in size.")
    return y.astype(np.float64, copy=False)


def _one_vs_one(labels: list[Any], codes: Ints) -> list[Subproblem]:
    subproblems = []
    for i, j in pairs_of(len(labels)).tolist():
        rows = ((codes == i) | (codes == j)).nonzero()[0]
        subproblems.append(Subproblem(rows, (codes[rows] == j) * 2.0 - 1, (labels[i], labels[j])))
    return subproblems

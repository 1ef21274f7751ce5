"""A model as LIBSVM holds it, and the way between that and our estimators.

LIBSVM lists the classes in any order, and a pair's score favours the one listed earlier.
"""

from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from svm_core.arrays import Floats, Ints
from svm_core.errors import InputError
from svm_core.estimators.classifier import Classifier
from svm_core.estimators.one_vs_one import pairs_of
from svm_core.estimators.svm import SupportVectorMachine
from svm_core.formats.libsvm_data import columns_of, indices_of

_NONE: Any = np.empty(0)


@dataclass(frozen=True, eq=False)
class LibsvmModel:
    machine: type[SupportVectorMachine]
    kernel: dict[str, Any]
    """The estimator's `kernel`, `degree`, `gamma` and `coef0`."""
    coef: Floats
    """[support vector, other class]"""
    vectors: Floats
    """Column i is index i. With a precomputed kernel, column 0 is the row's serial number."""
    rho: Floats
    """−b, for each pair."""
    label: Ints = field(default_factory=_NONE.copy)
    nr_sv: Ints = field(default_factory=_NONE.copy)
    probA: Floats = field(default_factory=_NONE.copy)
    """P(earlier class) = 1 / (1 + exp(A·f + B)). For regression, the errors' Laplace scale."""
    probB: Floats = field(default_factory=_NONE.copy)
    prob_density_marks: Floats = field(default_factory=_NONE.copy)

    @classmethod
    def of(cls, model: SupportVectorMachine, first_index: int = 1) -> "LibsvmModel":
        check_is_fitted(model)
        if not isinstance(model.kernel, str):
            raise InputError("LIBSVM has no name for this kernel. Use kernel='precomputed'.")
        kernel = {name: getattr(model, name) for name in ("kernel", "degree", "coef0")}
        vectors = np.pad(model.support_vectors_, ((0, 0), (first_index, 0)))
        if model.kernel == "precomputed":
            vectors = (model.support_[:, None] + 1).astype(np.float64)
        kernel["gamma"] = model.gamma_
        plain = cls(type(model), kernel, model.dual_coef_.T, vectors, -model.intercept_)
        return plain._with_classes_of(model) if isinstance(model, Classifier) else plain

    def _with_classes_of(self, model: Classifier) -> Self:
        classes, sign = model.classes_, -model.orientation
        if classes.dtype.kind not in "biuf" or (np.abs(classes.astype(float)) >= 2**31).any():
            raise InputError("LIBSVM's classes are whole numbers. Save named classes as a bundle.")
        slope, shift = np.empty((2, 0)) if model.sigmoids_ is None else model.sigmoids_.T
        return replace(
            self,
            coef=sign * self.coef,
            rho=sign * self.rho,
            label=classes.astype(np.int64),
            nr_sv=model.n_support_.astype(np.int64),
            probA=-slope,
            probB=shift,
        ).reordered(model.precedence_)

    def estimator(self, indices: range | None = None) -> Any:
        """The fitted estimator, for rows whose columns are these indices."""
        model = self.machine(**self.kernel)
        if isinstance(model, Classifier):
            ascending = np.argsort(self.label)
            self.reordered(ascending)._fill_classifier(model, indices, np.argsort(ascending))
        else:
            self._fill(model, indices, 1.0)
            model.n_support_ = np.array([len(self.coef)], dtype=np.int32)
        return model

    def _fill_classifier(self, model: Classifier, indices: range | None, precedence: Ints) -> None:
        model.classes_, model.precedence_ = self.label, precedence
        model.n_support_ = self.nr_sv.astype(np.int32)
        model.probability = len(self.probA) > 0
        model.sigmoids_ = np.column_stack((-self.probA, self.probB)) if model.probability else None
        self._fill(model, indices, -model.orientation)

    def _fill(self, model: SupportVectorMachine, indices: range | None, sign: float) -> None:
        support = np.arange(len(self.coef))
        if model.kernel == "precomputed":
            support = self.vectors[:, 0].astype(np.int64) - 1
            width = max(int(support.max(initial=0)) + 1, indices.stop - 1 if indices else 0)
            model.adopt_support(np.empty((0, width)), support)
        else:
            vectors = columns_of(self.vectors, indices or indices_of(self.vectors))
            model.adopt_support(vectors, support)
        model.adopt(sign * self.coef.T, -sign * self.rho)

    def reordered(self, order: Ints) -> Self:
        """The same model with the labels `label[order]`."""
        count = len(order)
        own = np.repeat(np.arange(count), self.nr_sv)
        rows = np.argsort(np.argsort(order)[own], kind="stable")
        # In between, give each vector a column for every class, and make its pull positive.
        pulls = np.zeros((len(own), count))
        pulls[own[:, None] != np.arange(count)] = (self.coef * _signs(own, count)).ravel()
        own = np.argsort(order)[own[rows]]
        kept = pulls[np.ix_(rows, order)][own[:, None] != np.arange(count)]
        return replace(
            self,
            coef=kept.reshape(self.coef.shape) * _signs(own, count),
            vectors=self.vectors[rows],
            label=self.label[order],
            nr_sv=self.nr_sv[order],
            rho=_by_pair(self.rho, order, swapped=-1),
            probA=_by_pair(self.probA, order, swapped=1),
            probB=_by_pair(self.probB, order, swapped=-1),
        )

    def normal_probability(self, scores: Floats) -> Floats:
        """For a one-class model: the tenth of the training scores that each score falls in."""
        marks = self.prob_density_marks
        return np.clip(marks.searchsorted(scores, side="right") / len(marks), 0.001, 0.999)


def _signs(own: Ints, count: int) -> Floats:
    """A coefficient is positive against a later class, and negative against an earlier one."""
    return np.where(np.arange(count - 1) >= own[:, None], 1.0, -1.0)


def _by_pair(values: Floats, order: Ints, swapped: int) -> Floats:
    """A value for each pair, in the new order. Swapping a pair multiplies it by `swapped`."""
    if len(values) == 0:
        return values
    i, j = pairs_of(len(order)).T
    square = np.zeros((len(order), len(order)))
    square[i, j], square[j, i] = values, swapped * values
    return np.asarray(square[order[i], order[j]])

"""A model as LIBSVM holds it, and the way between that and our fitted models.

LIBSVM lists the classes in any order, and a pair's score favours the one listed earlier.
"""

from dataclasses import dataclass, field, replace
from typing import Any, Protocol, Self

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.errors import InputError
from svm_core.formats.libsvm_data import columns_of, indices_of
from svm_core.models import (
    FittedClassifier,
    FittedOneClass,
    FittedRegressor,
    FittedSVM,
    OneClassSettings,
    SVMSettings,
)
from svm_core.models.classifier import orientation
from svm_core.models.feature_space import SupportVectors
from svm_core.models.one_vs_one import pairs_of
from svm_core.models.settings import ClassifierSettings

_NONE: Any = np.empty(0)


class FittedEstimator(Protocol):
    @property
    def model_(self) -> FittedSVM: ...


@dataclass(frozen=True, eq=False)
class LibsvmModel:
    """The numbers of a LIBSVM model file. Make one with `LibsvmModel.of` or `read_model`.

    Examples
    --------
    >>> from svm_core import SVC
    >>> model = LibsvmModel.of(SVC(kernel="linear").fit([[0], [2]], [-1, 1]))
    >>> model.label.tolist(), model.estimator().predict([[3]]).tolist()
    ([-1, 1], [1])
    """

    svm_type: type[SVMSettings]
    kernel: dict[str, Any]
    """The settings' `kernel`, `degree`, `gamma` and `coef0`."""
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
    def of(cls, model: FittedSVM | FittedEstimator, first_index: int = 1) -> "LibsvmModel":
        """From a fitted estimator or plain model, whose first feature gets `first_index`."""
        fitted = model if isinstance(model, FittedSVM) else model.model_
        settings, support = fitted.settings, fitted.support
        if not isinstance(settings.kernel, str):
            raise InputError("LIBSVM has no name for this kernel. Use kernel='precomputed'.")
        kernel = {name: getattr(settings, name) for name in ("kernel", "degree", "coef0")}
        vectors = np.pad(support.vectors, ((0, 0), (first_index, 0)))
        if settings.kernel == "precomputed":
            vectors = (support.indices[:, None] + 1).astype(np.float64)
        kernel["gamma"] = support.gamma
        plain = cls(type(settings), kernel, fitted.dual_coef.T, vectors, -fitted.intercept)
        return plain._with_classes_of(fitted) if isinstance(fitted, FittedClassifier) else plain

    def _with_classes_of(self, model: FittedClassifier) -> Self:
        classes, sign = model.classes, -orientation(len(model.classes))
        if classes.dtype.kind not in "biuf" or (np.abs(classes.astype(float)) >= 2**31).any():
            raise InputError("LIBSVM's classes are whole numbers. Save named classes as a bundle.")
        slope, shift = np.empty((2, 0)) if model.sigmoids is None else model.sigmoids.T
        return replace(
            self,
            coef=sign * self.coef,
            rho=sign * self.rho,
            label=classes.astype(np.int64),
            nr_sv=model.support_counts.astype(np.int64),
            probA=-slope,
            probB=shift,
        ).reordered(model.precedence)

    def estimator(self, indices: range | None = None) -> Any:
        """`fitted`, as a scikit-learn estimator."""
        from svm_core.estimators.conversion import fitted_estimator  # noqa: PLC0415 (scikit-learn)

        return fitted_estimator(self.fitted(indices))

    def fitted(self, indices: range | None = None) -> FittedSVM:
        """The plain model, for rows whose columns are these indices."""
        settings = self.svm_type.pick(self.kernel | {"probability": len(self.probA) > 0})
        if isinstance(settings, ClassifierSettings):
            ascending = np.argsort(self.label)
            return self.reordered(ascending)._classifier(settings, indices, np.argsort(ascending))
        kind = FittedOneClass if isinstance(settings, OneClassSettings) else FittedRegressor
        return kind(settings, self._support(settings, indices), self.coef.T, -self.rho)

    def _classifier(
        self, settings: ClassifierSettings, indices: range | None, precedence: Ints
    ) -> FittedClassifier:
        sign = -orientation(len(self.label))
        return FittedClassifier(
            settings,
            self._support(settings, indices),
            dual_coef=sign * self.coef.T,
            biases=-sign * self.rho,
            classes=self.label,
            support_counts=self.nr_sv,
            precedence=precedence,
            sigmoids=np.column_stack((-self.probA, self.probB)) if settings.probability else None,
        )

    def _support(self, settings: SVMSettings, indices: range | None) -> SupportVectors:
        """A file has no origin but 0."""
        gamma = float(settings.gamma)
        if settings.kernel == "precomputed":
            rows = self.vectors[:, 0].astype(np.int64) - 1
            width = max(int(rows.max(initial=0)) + 1, indices.stop - 1 if indices else 0)
            return SupportVectors(rows, np.empty((0, 0)), None, gamma, np.zeros(1), width)
        vectors = columns_of(self.vectors, indices or indices_of(self.vectors))
        (count, width), kernel = vectors.shape, settings.make_kernel(gamma)
        return SupportVectors(np.arange(count), vectors, kernel, gamma, np.zeros(width), width)

    def reordered(self, order: Ints) -> Self:
        """The same model with the labels `label[order]`."""
        count = len(order)
        own = np.repeat(np.arange(count), self.nr_sv)
        rows = np.argsort(np.argsort(order)[own], kind="stable")
        # In between, give each vector a column for every class, and drop the signs.
        alphas = np.zeros((len(own), count))
        alphas[own[:, None] != np.arange(count)] = (self.coef * _signs(own, count)).ravel()
        own = np.argsort(order)[own[rows]]
        kept = alphas[np.ix_(rows, order)][own[:, None] != np.arange(count)]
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

"""The support vector classifier."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from svm_core.arrays import Floats, Ints
from svm_core.errors import InputError
from svm_core.estimators import checks
from svm_core.estimators.machine import KernelFunction, KernelMachine, Space
from svm_core.formulations import c_svc
from svm_core.kernels import Linear
from svm_core.solver.gram import Gram
from svm_core.solver.problem import DualProblem
from svm_core.solver.solve import solve


@dataclass(frozen=True)
class Posed:
    """A data set turned into a dual problem, ready to be solved or traced."""

    X: Floats
    kept: Ints
    """The rows with a weight above 0. The others might as well have been deleted."""
    space: Space
    problem: DualProblem

    def intercept(self, coef: Floats, bias: float) -> float:
        """b in the caller's coordinates, from the solver's bias about the shifted origin."""
        if isinstance(self.space.kernel, Linear):
            return bias - float(coef @ self.space.points @ self.space.origin)
        return bias


class SVC(ClassifierMixin, KernelMachine):  # type: ignore[misc]
    """A C-support vector classifier, with scikit-learn's parameters and attributes.

    `C=inf` asks for the hard margin. `converged_` says whether the fit reached `tol`, and
    `gamma_` is the γ that "scale" or "auto" came to.
    """

    classes_: NDArray[Any]
    dual_coef_: Floats

    def __init__(
        self,
        *,
        C: float = 1.0,
        kernel: str | KernelFunction = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        shrinking: bool = True,
        tol: float = 1e-3,
        cache_size: float = 200,
        class_weight: Mapping[Any, float] | str | None = None,
        max_iter: int = -1,
    ) -> None:
        self.C = C
        self.kernel = kernel
        self.degree = degree
        self.gamma = gamma
        self.coef0 = coef0
        self.shrinking = shrinking
        self.tol = tol
        self.cache_size = cache_size
        self.class_weight = class_weight
        self.max_iter = max_iter

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "dual_coef_")

    def pose(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Posed:
        """Check the input, learn the classes, and write down the dual problem."""
        checks.check_parameters(self)
        rows, labels = validate_data(self, X, y, dtype=np.float64)
        weights = checks.check_weights(sample_weight, len(rows))
        kept = weights.nonzero()[0]
        self.classes_, codes = checks.encode_labels(labels[kept])
        if len(self.classes_) > 2:
            raise InputError(
                "Only binary classification is supported, but there are {count} classes.",
                count=len(self.classes_),
            )
        totals = np.bincount(codes, weights[kept]).astype(np.float64)
        self.class_weight_ = checks.class_weights(self.class_weight, self.classes_, totals)
        with np.errstate(over="ignore"):
            costs = float(self.C) * self.class_weight_[codes] * weights[kept]
        if math.isfinite(self.C):
            costs = np.minimum(costs, 1e300)  # Overflow must not turn into a hard margin.
        return Posed(rows, kept, self._space(rows, kept), c_svc(2.0 * codes - 1, costs))

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        if self.__sklearn_is_fitted__():
            del self.dual_coef_  # A failed refit must not leave half of the old model.
        return self.fit_posed(self.pose(X, y, sample_weight))

    def fit_posed(self, posed: Posed, checkpoint: Callable[[], None] = lambda: None) -> Self:
        """The rest of `fit`. `checkpoint` is called now and then, and may raise to abandon it."""
        gram = Gram(posed.space.kernel, posed.space.points, self.cache_size)
        tol, max_steps = float(self.tol), int(self.max_iter)
        solution = solve(posed.problem, gram, tol, max_steps, self.shrinking, None, checkpoint)

        coef = solution.state.coef
        by_class = [(coef < 0).nonzero()[0], (coef > 0).nonzero()[0]]
        support = np.concatenate(by_class)
        self._keep_support(posed.space, posed.X, posed.kept, support)
        self._bias = solution.biases[0]
        self.n_support_ = np.array([len(rows) for rows in by_class], dtype=np.int32)
        self.dual_coef_ = coef[None, support]
        self.intercept_ = np.array([posed.intercept(coef, self._bias)])
        self.n_iter_ = np.array([solution.steps])
        self.converged_ = solution.converged
        self._warn_about(solution, gram)
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        """f(x), which is positive on the side of `classes_[1]`."""
        check_is_fitted(self)
        return self._expand(X, self.dual_coef_[0]) + self._bias

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The class of each row. As in LIBSVM, f(x) = 0 goes to the later class."""
        is_later = self.decision_function(X) >= 0
        return np.take(self.classes_, is_later)

    @property
    def coef_(self) -> Floats:
        """w, for the linear kernel."""
        check_is_fitted(self)
        return self._linear_weights(self.dual_coef_)

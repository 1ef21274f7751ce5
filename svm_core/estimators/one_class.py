"""Novelty detection, with scikit-learn's parameters and attributes."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import OutlierMixin
from sklearn.utils.validation import validate_data

from svm_core.arrays import Floats, Ints
from svm_core.estimators.machine import KernelFunction
from svm_core.estimators.svm import SupportVectorMachine
from svm_core.formulations import Formulation, one_class
from svm_core.training import Trained


class OneClassSVM(OutlierMixin, SupportVectorMachine):  # type: ignore[misc]
    """Separates the rows from the origin of feature space, leaving at most a share ν outside."""

    _SHIFTABLE_KERNELS = ("rbf",)  # With the linear kernel, the origin is the other class.

    def __init__(
        self,
        *,
        nu: float = 0.5,
        kernel: str | KernelFunction = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        shrinking: bool = True,
        tol: float = 1e-3,
        cache_size: float = 200,
        max_iter: int = -1,
    ) -> None:
        self._remember(locals())

    def _validate(self, X: ArrayLike, y: Any) -> tuple[Floats, NDArray[Any]]:
        rows = validate_data(self, X, dtype=np.float64)
        return rows, np.ones(len(rows))

    def formulate(self, targets: Floats, weights: Floats) -> Formulation:
        return one_class(weights, float(self.nu))

    def fit(self, X: ArrayLike, y: Any = None, sample_weight: ArrayLike | None = None) -> Self:
        return super().fit(X, y, sample_weight)

    def _bias_of(self, trained: Trained) -> float:
        """Just enough more, within tol, that rounding cannot make outliers of boundary rows."""
        state, b = trained.solution.state, trained.function.b
        inside = state.errors[state.coef < state.upper]
        shortfall = min(-b - float(inside.min(initial=-b)), trained.tol)
        rounding = (
            trained.tol / 4 if trained.solution.is_single else 1e-12 * abs(b) + 1e-6 * trained.tol
        )
        return b + shortfall + rounding

    def adopt(self, dual_coef: Floats, biases: Floats) -> None:
        super().adopt(dual_coef, biases)
        self.offset_ = -self.intercept_

    def decision_function(self, X: ArrayLike) -> Floats:
        """f(x), which is positive for an inlier."""
        return self._scores(X)

    def score_samples(self, X: ArrayLike) -> Floats:
        return self._scores(X) + self.offset_

    def predict(self, X: ArrayLike) -> Ints:
        """+1 where f(x) > 0, and otherwise −1."""
        return np.where(self._scores(X) > 0, 1, -1)

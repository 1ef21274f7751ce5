"""Support vector regression, with scikit-learn's parameters and attributes."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import RegressorMixin

from svm_core.arrays import Floats
from svm_core.errors import InputError
from svm_core.estimators.checks import check_data
from svm_core.estimators.machine import KernelFunction
from svm_core.estimators.svm import Posed, SupportVectorMachine, costs_of
from svm_core.formulations import Formulation, epsilon_svr, nu_svr
from svm_core.training import Effort, Trained


class Regressor(RegressorMixin, SupportVectorMachine):  # type: ignore[misc]
    C: float

    def _validate(self, X: ArrayLike, y: Any) -> tuple[Floats, NDArray[Any]]:
        if math.isinf(self.C):
            raise InputError("Regression needs a finite C.")
        rows, targets = check_data(self, X, y, y_numeric=True)
        if targets.dtype.kind not in "biuf" or not np.abs(targets, dtype=float).max() < 1e90:
            raise InputError("Regression needs targets that are numbers, below 10⁹⁰ in size.")
        return rows, targets

    def _keep(self, posed: Posed, trained: Sequence[Trained], effort: Effort) -> None:
        self.epsilon_ = max(0.0, trained[0].function.level)
        super()._keep(posed, trained, effort)

    def predict(self, X: ArrayLike) -> Floats:
        return self._scores(X)


class SVR(Regressor):
    """Errors within ε cost nothing, and beyond it they cost C a unit."""

    def __init__(
        self,
        *,
        C: float = 1.0,
        epsilon: float = 0.1,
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

    def formulate(self, targets: Floats, weights: Floats) -> Formulation:
        return epsilon_svr(targets, costs_of(float(self.C), weights), float(self.epsilon))


class NuSVR(Regressor):
    """At most a share ν of the rows lie outside the tube. `epsilon_` is the ε that it came to."""

    def __init__(
        self,
        *,
        nu: float = 0.5,
        C: float = 1.0,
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

    def formulate(self, targets: Floats, weights: Floats) -> Formulation:
        return nu_svr(targets, costs_of(float(self.C), weights), float(self.nu))

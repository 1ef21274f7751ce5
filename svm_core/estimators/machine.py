"""What every kernel estimator shares: its kernel, its warnings, and its f(x)."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags
from sklearn.utils.validation import validate_data

from svm_core import kernels
from svm_core.arrays import Floats, Ints
from svm_core.errors import IndefiniteKernelWarning, InputError
from svm_core.solver.gram import Gram
from svm_core.solver.kernel_checks import require_finite, require_symmetric
from svm_core.solver.solve import Solution

KernelFunction = Callable[[Floats, Floats], Floats]


@dataclass(frozen=True)
class Space:
    """The kernel with its parameters resolved, and the training rows as the solver sees them."""

    kernel: kernels.Kernel
    points: Floats
    origin: Floats
    """Subtracted from every row. Linear and RBF models do not care, and rounding is far less."""
    gamma: float


class KernelMachine(BaseEstimator):  # type: ignore[misc]
    kernel: str | KernelFunction
    degree: int
    gamma: float | str
    coef0: float
    tol: float
    support_: Ints

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.kernel == "precomputed"
        return tags

    def _space(self, X: Floats, kept: Ints) -> Space:
        """Resolve the kernel for the rows `kept` of X."""
        if self.kernel == "precomputed":
            if X.shape[0] != X.shape[1]:
                raise InputError(
                    "A precomputed kernel matrix must be square, but its shape is {shape}.",
                    shape=X.shape,
                )
            require_symmetric(X)
            return Space(kernels.Precomputed(X), kept[:, None].astype(float), np.zeros(1), 0.0)
        points = X[kept]
        gamma = self._resolve_gamma(points)
        origin = _middle(points) if self.kernel in ("linear", "rbf") else np.zeros(X.shape[1])
        points -= origin
        return Space(self._make_kernel(gamma), points, origin, gamma)

    def _resolve_gamma(self, X: Floats) -> float:
        if not isinstance(self.gamma, str):
            return float(self.gamma)
        variance = float(X.var()) if self.gamma == "scale" else 1.0
        return 1 / (X.shape[1] * variance) if variance else 1.0

    def _make_kernel(self, gamma: float) -> kernels.Kernel:
        if callable(self.kernel):
            return kernels.Custom(self.kernel)
        return kernels.by_name(self.kernel, gamma, float(self.coef0), int(self.degree))

    def kernel_with(self, space: Space, gamma: float) -> kernels.Kernel:
        """The space's kernel with another γ, if it has one."""
        return space.kernel if self.kernel == "precomputed" else self._make_kernel(gamma)

    def _keep_support(self, space: Space, X: Floats, kept: Ints, support: Ints) -> None:
        """Remember the support vectors, given by their positions among the kept rows."""
        self.support_ = kept[support].astype(np.int32)
        self.gamma_ = space.gamma
        self._origin = space.origin
        if self.kernel == "precomputed":
            self.support_vectors_, self._fitted_kernel = np.empty((0, 0)), None
        else:
            self.support_vectors_, self._fitted_kernel = X[self.support_], space.kernel

    def _expand(self, X: ArrayLike, weights: Floats) -> Floats:
        """Σ weights·K(support vector, x) for every row x."""
        rows: Floats = validate_data(self, X, dtype=np.float64, reset=False)
        if self._fitted_kernel is None:
            return rows[:, self.support_] @ weights
        centres = self.support_vectors_ - self._origin
        return require_finite(self._fitted_kernel.expand(rows - self._origin, centres, weights))

    def _linear_weights(self, weights: Floats) -> Floats:
        if not isinstance(self._fitted_kernel, kernels.Linear):
            raise AttributeError("coef_ is only available when using a linear kernel")
        centres: Floats = self.support_vectors_ - self._origin
        return weights @ centres

    def _warn_about(self, solution: Solution, gram: Gram) -> None:
        if gram.is_indefinite:
            warnings.warn(
                "The kernel matrix is not positive semi-definite (PSD), so the solver's "
                "optimum may be only a local one. Prefer the RBF kernel.",
                IndefiniteKernelWarning,
                stacklevel=4,
            )
        if solution.bound_share < 1:
            reason = (
                "C is too large for floating point at this scale of features, so the model "
                f"was fitted with C multiplied by {solution.bound_share:.3g}. "
                "Standardise the features or lower C."
            )
        else:
            reason = (
                f"The solver stopped after {solution.steps} steps with a KKT violation of "
                f"{solution.violation:.3g}, above tol={self.tol}. "
                "Standardise the features, or raise max_iter or tol."
            )
        if not solution.converged:
            warnings.warn(reason, ConvergenceWarning, stacklevel=4)


def _middle(points: Floats) -> Floats:
    """Roughly the median of each column: unlike the mean, an outlier cannot drag it away."""
    sample = np.sort(points[:: len(points) // 64 + 1], axis=0)
    middle: Floats = sample[len(sample) // 2]
    return middle

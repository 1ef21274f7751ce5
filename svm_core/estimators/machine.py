"""What every kernel estimator shares: its kernel, and the sum Σ weight·K(row, x)."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from svm_core import kernels
from svm_core.arrays import Floats, Ints
from svm_core.errors import InputError
from svm_core.solver.kernel_checks import require_finite, require_symmetric

KernelFunction = Callable[[Floats, Floats], Floats]


@dataclass(frozen=True)
class Space:
    """The kernel with its parameters resolved, and the training rows as the solver sees them."""

    kernel: kernels.Kernel
    points: Floats
    origin: Floats
    """Subtracted from every row where the model does not care, since rounding is then far less."""
    gamma: float

    def intercept(self, rows: Ints, coef: Floats, bias: float) -> float:
        """b in the caller's coordinates, from the bias about the shifted origin."""
        if isinstance(self.kernel, kernels.Linear):
            return bias - float(coef @ self.points[rows] @ self.origin)
        return bias


class KernelMachine(BaseEstimator):  # type: ignore[misc]
    kernel: str | KernelFunction
    degree: int
    gamma: float | str
    coef0: float
    support_: Ints

    _SHIFTABLE_KERNELS: tuple[str, ...] = ("linear", "rbf")

    def _remember(self, arguments: dict[str, Any]) -> None:
        """Keep the constructor's arguments unchecked and unchanged, as scikit-learn asks."""
        self.__dict__.update({name: value for name, value in arguments.items() if name != "self"})

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.kernel == "precomputed"
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "dual_coef_")

    def _forget(self) -> None:
        """A failed refit must not leave half of the old model."""
        self.__dict__.pop("dual_coef_", None)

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
        is_shiftable = self.kernel in self._SHIFTABLE_KERNELS
        origin = _middle(points) if is_shiftable else np.zeros(X.shape[1])
        points -= origin
        return Space(self._make_kernel(gamma), points, origin, gamma)

    def _resolve_gamma(self, X: Floats) -> float:
        if not isinstance(self.gamma, str):
            return float(self.gamma)
        variance = float(X.var()) if self.gamma == "scale" else 1.0
        return 1 / (X.shape[1] * variance) if variance else 1.0

    def _make_kernel(self, gamma: float) -> kernels.Kernel:
        if isinstance(self.kernel, kernels.Kernel):
            return self.kernel
        if callable(self.kernel):
            return kernels.Custom(self.kernel)
        return kernels.by_name(self.kernel, gamma, float(self.coef0), int(self.degree))

    def kernel_with(self, space: Space, gamma: float) -> kernels.Kernel:
        """The space's kernel with another γ, if it has one."""
        return space.kernel if self.kernel == "precomputed" else self._make_kernel(gamma)

    def _keep_support(self, space: Space, X: Floats, support: Ints) -> None:
        """Remember the rows of X that f is built from."""
        self.support_ = support.astype(np.int32)
        self.gamma_ = space.gamma
        self._origin = space.origin
        if self.kernel == "precomputed":
            self.support_vectors_, self._fitted_kernel = np.empty((0, 0)), None
        else:
            self.support_vectors_, self._fitted_kernel = X[support], space.kernel

    def adopt_support(self, vectors: Floats, support: Ints) -> None:
        """Take support vectors from a file, which has no origin but 0."""
        self.n_features_in_ = vectors.shape[1]
        gamma = float(self.gamma)
        kernel = kernels.Linear() if self.kernel == "precomputed" else self._make_kernel(gamma)
        space = Space(kernel, vectors, np.zeros(vectors.shape[1]), gamma)
        self._keep_support(space, vectors, np.arange(len(vectors)))
        self.support_ = support

    @property
    def _is_linear(self) -> bool:
        return isinstance(self._fitted_kernel, kernels.Linear)

    def _rows(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        rows: Floats = validate_data(self, X, dtype=np.float64, reset=False)
        return rows

    def _expand(self, rows: Floats, weights: Floats, among: slice = slice(None)) -> Floats:
        """Σ weights·K(support vector, x) for every row x, over all or some support vectors."""
        if self._fitted_kernel is None:
            return rows[:, self.support_[among]] @ weights
        centres = self.support_vectors_[among] - self._origin
        return require_finite(self._fitted_kernel.expand(rows - self._origin, centres, weights))


def _middle(points: Floats) -> Floats:
    """Roughly the median of each column: unlike the mean, an outlier cannot drag it away."""
    sample = np.sort(points[:: len(points) // 64 + 1], axis=0)
    middle: Floats = sample[len(sample) // 2]
    return middle

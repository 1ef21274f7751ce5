"""A kernel applied to rows: all of them during training, and the support vectors after it."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from svm_core import kernels
from svm_core.arrays import Floats, Ints
from svm_core.errors import InputError
from svm_core.models.settings import KernelSettings
from svm_core.solver.kernel_checks import require_finite, require_symmetric


@dataclass(frozen=True, eq=False)
class SupportVectors:
    """The training rows that f is built from."""

    indices: Ints
    """Their positions in X."""
    vectors: Floats
    """Empty with a precomputed kernel."""
    kernel: kernels.Kernel | None
    """None if it is precomputed: a row to score then holds its kernel values already."""
    gamma: float
    origin: Floats
    width: int
    """How many columns a row to score must have."""

    def __len__(self) -> int:
        return len(self.indices)

    def expand(self, rows: Floats, weights: Floats, among: slice = slice(None)) -> Floats:
        """Σ weights·K(support vector, x) for every row x, over all or some support vectors."""
        if self.kernel is None:
            return rows[:, self.indices[among]] @ weights
        centres = self.vectors[among] - self.origin
        return require_finite(self.kernel.expand(rows - self.origin, centres, weights))


class FeatureSpace(NamedTuple):
    """The kernel with its parameters resolved, and the training rows as the solver sees them."""

    kernel: kernels.Kernel
    points: Floats
    origin: Floats
    """Subtracted from every row where the model does not care, since rounding is then far less."""
    gamma: float

    @classmethod
    def of(cls, settings: KernelSettings, X: Floats, kept: Ints) -> Self:
        """For the rows `kept` of X."""
        if settings.kernel == "precomputed":
            _require_kernel_matrix(X)
            return cls(kernels.Precomputed(X), kept[:, None].astype(float), np.zeros(1), 0.0)
        points = X[kept]
        gamma = _resolve_gamma(settings.gamma, points)
        is_shiftable = settings.kernel in settings.shiftable_kernels
        origin = _middle(points) if is_shiftable else np.zeros(X.shape[1])
        points -= origin
        return cls(settings.make_kernel(gamma), points, origin, gamma)

    @property
    def is_precomputed(self) -> bool:
        return isinstance(self.kernel, kernels.Precomputed)

    def intercept(self, rows: Ints, coef: Floats, bias: float) -> float:
        """b in the caller's coordinates, from the bias about the shifted origin."""
        if isinstance(self.kernel, kernels.Linear):
            return bias - float(coef @ self.points[rows] @ self.origin)
        return bias

    def support(self, X: Floats, indices: Ints) -> SupportVectors:
        """Keep these rows of X, and let the others go."""
        vectors = np.empty((0, 0)) if self.is_precomputed else X[indices]
        kernel = None if self.is_precomputed else self.kernel
        return SupportVectors(indices, vectors, kernel, self.gamma, self.origin, X.shape[1])


def _resolve_gamma(gamma: float | str, X: Floats) -> float:
    if not isinstance(gamma, str):
        return float(gamma)
    variance = _variance(X) if gamma == "scale" else 1.0
    return 1 / (X.shape[1] * variance) if variance else 1.0


def _variance(X: Floats) -> float:
    """`X.var()`, without the overhead that is a tenth of a small fit."""
    deviations = X - X.sum() / X.size
    return float(np.square(deviations, out=deviations).sum()) / X.size


def _require_kernel_matrix(X: Floats) -> None:
    if X.shape[0] != X.shape[1]:
        raise InputError(
            "A precomputed kernel matrix must be square, but its shape is {shape}.", shape=X.shape
        )
    require_symmetric(X)


def _middle(points: Floats) -> Floats:
    """Roughly the median of each column: unlike the mean, an outlier cannot drag it away."""
    sample = np.sort(points[:: len(points) // 64 + 1], axis=0)
    middle: Floats = sample[len(sample) // 2]
    return middle

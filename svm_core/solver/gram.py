"""A kernel matrix that is computed on demand and kept within a memory budget."""

import math
from functools import cached_property

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.kernels import Kernel, Linear, chunks, looks_indefinite
from svm_core.solver.kernel_checks import require_finite, require_symmetric
from svm_core.solver.row_cache import RowCache

MEGABYTE = 2**20
SMALLEST_BLOCK = 128
WHOLE_ROWS = 640
"""Up to here, small problems on one set of rows share its whole matrix."""


class Gram:
    """K between all rows of X.

    A quarter of the budget is for a block and its Cholesky factor. The rest is storage for cached
    rows, or for one block that is too large to factor.
    """

    def __init__(self, kernel: Kernel, X: Floats, megabytes: float) -> None:
        self.kernel = kernel
        self.X = np.asfortranarray(X)
        self.megabytes = megabytes
        self._values = int(megabytes * MEGABYTE) // 8
        self._cache: RowCache | None = None
        self.is_single = False
        self._storage = np.empty(0)

    def __len__(self) -> int:
        return len(self.X)

    @cached_property
    def largest_factored_block(self) -> int:
        """The most rows of a block that, with its Cholesky factor, leaves the row cache alone."""
        return min(max(SMALLEST_BLOCK, math.isqrt(self._values // 8)), 2048)

    @cached_property
    def largest_block(self) -> int:
        return max(SMALLEST_BLOCK, math.isqrt(self._values * 3 // 4))

    @cached_property
    def _sample(self) -> Floats:
        """A small block, by which to judge a kernel that comes with no guarantees."""
        K = require_finite(self.block(np.arange(0, len(self), len(self) // 128 + 1)))
        require_symmetric(K)
        return K

    @cached_property
    def is_indefinite(self) -> bool:
        """Whether a negative eigenvalue was found."""
        return not self.kernel.is_mercer and looks_indefinite(self._sample)

    @cached_property
    def norms(self) -> Floats:
        """Each row's length in feature space, so that |Kᵢⱼ| is at most norms[i]·norms[j]."""
        least = 0.0 if self.kernel.is_mercer else np.abs(self._sample).max()
        with np.errstate(over="ignore"):
            diagonal = require_finite(self.kernel.diagonal(self.X))
        return np.sqrt(np.maximum(diagonal, max(least, 1e-60)))

    @property
    def can_keep_all_rows(self) -> bool:
        """Whether every row would fit in the cache, in single precision."""
        return len(self) <= self.largest_block * math.sqrt(2)

    @property
    def has_whole(self) -> bool:
        """Whether `whole` is cheap, and known to be positive semi-definite."""
        return len(self) <= WHOLE_ROWS and len(self) ** 2 <= self._values and self.kernel.is_mercer

    @cached_property
    def whole(self) -> Floats:
        with np.errstate(over="ignore", invalid="ignore"):  # `norms` reports it.
            return self.kernel(self.X, self.X)

    def among(self, rows: Ints) -> "Gram":
        """The matrix of some of these rows. It takes over this one's memory."""
        other = self.successor(self.kernel, self.X[rows])
        if self.has_whole and len(rows) <= len(self) / 2:
            other.whole = self.whole.take(rows, axis=0).take(rows, axis=1)
        return other

    def block(self, rows: Ints) -> Floats:
        """K[rows][:, rows]"""
        points = self.X.T.take(rows, axis=1).T  # Stays in column order, which kernels read fastest.
        if not self.largest_factored_block < len(rows) <= self.largest_block:
            return self.kernel(points, points)
        self._cache = None  # This block needs the rows' memory, until `times` takes it back.
        out = self._reserve(len(rows) ** 2).reshape(len(rows), -1)
        for part in chunks(len(rows), len(rows)):
            self.kernel.fill(points[part], points, out[part])
        return out

    def _reserve(self, values: int) -> Floats:
        if len(self._storage) < values:
            self._storage = np.empty(0)  # Free the old array first, to keep the peak down.
            self._storage = np.empty(values)
        return self._storage[:values]

    def times(self, rows: Ints, weights: Floats) -> Floats:
        """K[:, rows] @ weights"""
        if isinstance(self.kernel, Linear):
            return self.kernel.expand(self.X, self.X[rows], weights)
        if self._cache is None:
            needed = min(len(self) ** 2, max(len(self), self._values * 3 // 4))
            self._cache = RowCache(
                self.kernel,
                self.X,
                self._reserve(needed).view(np.float32 if self.is_single else np.float64),
            )
        return self._cache.times(rows, weights)

    def successor(self, kernel: Kernel, X: Floats) -> "Gram":
        """Another matrix, which reuses this one's memory to save time. Cached rows are lost."""
        other = Gram(kernel, X, self.megabytes)
        other.inherit_memory(self)
        return other

    def inherit_memory(self, other: "Gram") -> None:
        self._storage, self.is_single = other._storage, other.is_single
        self._cache = other._cache = None

    @property
    def rows_recomputable(self) -> int:
        """How many rows have been computed, if the cache is too small to keep them all."""
        cache = self._cache
        return 0 if cache is None or cache.holds_everything else cache.rows_computed

    def allow_rounding(self, relative_error: float) -> None:
        """Cache rows in single precision if that is allowed, which halves the memory traffic."""
        is_single = relative_error >= 2**-24 and self._suits_single_precision
        if is_single != self.is_single:
            self.is_single, self._cache = is_single, None

    @cached_property
    def _suits_single_precision(self) -> bool:
        return len(self) > 1024 and bool(1e-9 < self.norms.max() < 1e9)

"""A kernel matrix that is computed on demand and kept within a memory budget."""

import math
from functools import cached_property

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.errors import InputError
from svm_core.kernels import CHUNK_VALUES, Kernel, Linear, looks_indefinite
from svm_core.simd import add_rows

MEGABYTE = 2**20


class Gram:
    """K between all rows of X. A quarter of the budget is for blocks, the rest for whole rows."""

    def __init__(self, kernel: Kernel, X: Floats, megabytes: float) -> None:
        self.kernel = kernel
        self.X = np.asfortranarray(X)
        self.megabytes = megabytes
        self._values = int(megabytes * MEGABYTE) // 8
        self._cache: RowCache | None = None

    def __len__(self) -> int:
        return len(self.X)

    @property
    def largest_block(self) -> int:
        """The most rows in a block, leaving as much room again for its Cholesky factor."""
        return max(4, math.isqrt(self._values // 8))

    @cached_property
    def _sample(self) -> Floats:
        """A small block, by which to judge a kernel that comes with no guarantees."""
        K = require_finite(self.block(np.arange(0, len(self), len(self) // 128 + 1)))
        if np.abs(K - K.T).max() > 1e-5 * np.abs(K).max():
            raise InputError("The kernel matrix is not symmetric: K(x, z) must equal K(z, x).")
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

    def block(self, rows: Ints) -> Floats:
        """K[rows][:, rows]"""
        points = self.X[rows]
        return self.kernel(points, points)

    def times(self, rows: Ints, weights: Floats) -> Floats:
        """K[:, rows] @ weights"""
        if isinstance(self.kernel, Linear):
            return self.kernel.expand(self.X, self.X[rows], weights)
        if self._cache is None:
            self._cache = RowCache(self.kernel, self.X, self._values * 3 // 4)
        return self._cache.times(rows, weights)

    def restricted_to(self, rows: Ints) -> "Gram":
        """The matrix of these rows alone. It takes over the budget, so our rows are forgotten."""
        self._cache = None
        return Gram(self.kernel, self.X[rows], self.megabytes)

    @property
    def rows_computed(self) -> int:
        return self._cache.rows_computed if self._cache else 0

    @property
    def fits_in_memory(self) -> bool:
        return len(self) ** 2 <= self._values * 3 // 4


class RowCache:
    """The most recently computed rows, in a ring: the newest overwrites the oldest."""

    def __init__(self, kernel: Kernel, X: Floats, values: int) -> None:
        self._kernel, self._X = kernel, X
        capacity = min(len(X), max(1, values // len(X)))
        self._ring = np.empty((capacity, len(X)))
        self._row_in_slot = np.full(capacity, len(X))  # len(X) stands for "none".
        self._slot_of_row = np.full(len(X) + 1, -1)
        self._next_slot = 0
        self.rows_computed = 0

    def times(self, rows: Ints, weights: Floats) -> Floats:
        total = np.zeros(len(self._X))
        slots = self._slot_of_row[rows]
        held = slots >= 0
        add_rows(total, self._ring, slots[held], weights[held])
        rows, weights = rows[~held], weights[~held]
        while len(rows):
            slots = self._load(rows)
            add_rows(total, self._ring, slots, weights[: len(slots)])
            rows, weights = rows[len(slots) :], weights[len(slots) :]
        return total

    def _load(self, rows: Ints) -> Ints:
        """Compute the first few of these rows, and return their slots."""
        start = self._next_slot
        chunk = max(64, CHUNK_VALUES // len(self._X))
        stop = min(start + len(rows), start + chunk, len(self._ring))
        rows, slots = rows[: stop - start], np.arange(start, stop)
        self._kernel.fill(self._X[rows], self._X, self._ring[start:stop])
        self._slot_of_row[self._row_in_slot[slots]] = -1
        self._row_in_slot[slots], self._slot_of_row[rows] = rows, slots
        self._next_slot = stop % len(self._ring)
        self.rows_computed += len(rows)
        return slots


def require_finite(values: Floats) -> Floats:
    # The solver squares its errors, so values must stay well short of overflow.
    if not np.abs(values).max(initial=0.0) < 1e100:
        raise InputError(
            "The kernel's values overflow or are not numbers. "
            "Scale the features, or lower γ or the degree."
        )
    return values

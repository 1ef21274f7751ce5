"""A kernel matrix that is computed on demand and kept within a memory budget."""

import math
from functools import cached_property

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.errors import InputError
from svm_core.kernels import CHUNK_VALUES, Kernel, Linear, chunks, looks_indefinite
from svm_core.simd import add_rows

MEGABYTE = 2**20
SMALLEST_BLOCK = 128


class Gram:
    """K between all rows of X. A quarter of the budget is for blocks, the rest for whole rows."""

    def __init__(self, kernel: Kernel, X: Floats, megabytes: float) -> None:
        self.kernel = kernel
        self.X = np.asfortranarray(X)
        self.megabytes = megabytes
        self._values = int(megabytes * MEGABYTE) // 8
        self._cache: RowCache | None = None
        self._storage = np.empty(0)

    def __len__(self) -> int:
        return len(self.X)

    @property
    def largest_factored_block(self) -> int:
        """The most rows of a block that, with its Cholesky factor, leaves the row cache alone."""
        return min(max(SMALLEST_BLOCK, math.isqrt(self._values // 8)), 2048)

    @property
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

    def block(self, rows: Ints) -> Floats:
        """K[rows][:, rows]"""
        points = np.asfortranarray(self.X[rows])
        if not self.largest_factored_block < len(rows) <= self.largest_block:
            return self.kernel(points, points)
        self._cache = None  # This block needs the rows' memory, until `times` takes it back.
        out = self._reserve(len(rows) ** 2).reshape(len(rows), -1)
        for part in chunks(len(rows), len(rows)):
            self.kernel.fill(points[part], points, out[part])
        return out

    def _reserve(self, values: int) -> Floats:
        if len(self._storage) < values:
            self._storage = np.empty(0)  # Let go first, so as never to hold both.
            self._storage = np.empty(values)
        return self._storage[:values]

    def times(self, rows: Ints, weights: Floats) -> Floats:
        """K[:, rows] @ weights"""
        if isinstance(self.kernel, Linear):
            return self.kernel.expand(self.X, self.X[rows], weights)
        if self._cache is None:
            needed = min(len(self) ** 2, max(len(self), self._values * 3 // 4))
            self._cache = RowCache(self.kernel, self.X, self._reserve(needed))
        return self._cache.times(rows, weights)

    def successor(self, kernel: Kernel, X: Floats) -> "Gram":
        """Another matrix in our memory, which is quicker than fresh. Our rows are forgotten."""
        other = Gram(kernel, X, self.megabytes)
        other._storage, self._cache = self._storage, None
        return other

    @property
    def rows_computed(self) -> int:
        return self._cache.rows_computed if self._cache else 0

    @property
    def fits_in_memory(self) -> bool:
        return len(self) ** 2 <= self._values * 3 // 4


class RowCache:
    """The most recently computed rows, in a ring: the newest overwrites the oldest."""

    def __init__(self, kernel: Kernel, X: Floats, storage: Floats) -> None:
        self._kernel, self._X = kernel, X
        capacity = len(storage) // len(X)
        self._ring = storage[: capacity * len(X)].reshape(capacity, len(X))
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


def require_symmetric(K: Floats) -> None:
    """Compares Kv with Kᵀv, which reads a large matrix in order and copies none of it."""
    probe = np.cos(np.arange(len(K)) ** 2.0)
    left, right = probe @ K, K @ probe
    if np.abs(left - right).max() > 1e-5 * (np.abs(right).max() + np.abs(K.diagonal()).max()):
        raise InputError("The kernel matrix is not symmetric: K(x, z) must equal K(z, x).")

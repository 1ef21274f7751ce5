"""The most recently computed kernel rows, in a ring: the newest overwrites the oldest."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from svm_core.arrays import Floats, Ints
from svm_core.jit import compiled
from svm_core.kernels import CHUNK_VALUES, Kernel
from svm_core.primitives import add_rows


class RowCache:
    def __init__(self, kernel: Kernel, X: Floats, storage: NDArray[Any]) -> None:
        """`storage` is flat, and of single or double precision."""
        self._kernel, self._X = kernel, X
        capacity = min(len(X), len(storage) // len(X))
        self._ring = storage[: capacity * len(X)].reshape(capacity, len(X))
        self._row_in_slot = np.full(capacity, len(X))  # len(X) stands for "none".
        self._slot_of_row = np.full(len(X) + 1, -1)
        self._next_slot = 0
        self.rows_computed = 0

    @property
    def holds_everything(self) -> bool:
        return len(self._ring) == len(self._X)

    def times(self, rows: Ints, weights: Floats) -> Floats:
        total, rows, weights = _sum_held(self._ring, self._slot_of_row, rows, weights)
        while len(rows):
            slots = self._load(rows)
            add_rows(total, self._ring, slots, weights[: len(slots)])
            rows, weights = rows[len(slots) :], weights[len(slots) :]
        return total

    def _load(self, rows: Ints) -> Ints:
        """Compute the first few of these rows, and return their slots."""
        start = self._next_slot
        chunk = min(max(64, CHUNK_VALUES // len(self._X)), len(self._ring) // 8 + 1)
        stop = min(start + len(rows), start + chunk, len(self._ring))
        rows, slots = rows[: stop - start], np.arange(start, stop)
        if self._ring.dtype == np.float64:
            self._kernel.fill(self._X[rows], self._X, self._ring[start:stop])
        else:
            self._ring[start:stop] = self._kernel(self._X[rows], self._X)
        self._slot_of_row[self._row_in_slot[slots]] = -1
        self._row_in_slot[slots], self._slot_of_row[rows] = rows, slots
        self._next_slot = stop % len(self._ring)
        self.rows_computed += len(rows)
        return slots


@compiled
def _sum_held(
    ring: NDArray[Any], slot_of_row: Ints, rows: Ints, weights: Floats
) -> tuple[Floats, Ints, Floats]:
    """The weighted sum of the rows that are in the ring, then the other rows and their weights."""
    slots = slot_of_row[rows]
    held, missing = np.flatnonzero(slots >= 0), np.flatnonzero(slots < 0)[::-1]
    total = np.zeros(ring.shape[1])
    add_rows(total, ring, slots[held], weights[held])
    return total, rows[missing], weights[missing]

"""The compiled form of each operation in `primitives`, which says what they compute.

These are written so that the compiler handles several numbers per instruction (SIMD).
"""

import math
from typing import Any

import numpy as np

from svm_core.arrays import Bools, Floats, Ints
from svm_core.jit import compiled, compiled_in_caller, compiled_inline, compiled_lean, compiled_sum

LEAST_EXPONENT = -230.0
_NO_KEY = np.iinfo(np.int64).min
_MAGNITUDE_BITS = np.iinfo(np.int64).max


@compiled_inline
def each(count: int) -> range:
    # An unsigned index needs no test for counting from the end, which would prevent SIMD.
    return range(np.uint64(count))


@compiled_inline
def each_between(start: int, stop: int) -> range:
    return range(np.uint64(start), np.uint64(stop))


@compiled_inline
def as_number(t: int) -> np.int64:
    return np.int64(t)


@compiled_inline
def where(condition: bool, if_true: float, if_false: float) -> float:
    return if_true if condition else if_false


@compiled_inline
def minimum(a: float, b: float) -> float:
    return min(a, b)


@compiled_inline
def maximum(a: float, b: float) -> float:
    return max(a, b)


@compiled_inline
def itself(value: float) -> float:
    """The sum of one number, and its maximum."""
    return value


@compiled_inline
def none_yet(count: int) -> tuple[int, int]:
    """The lowest key, and a mask of the low bits in which a key keeps its index."""
    mask = 1
    while mask < count:
        mask = 2 * mask + 1
    return _NO_KEY, mask


@compiled_in_caller
def argmax(score: float, t: int, where: bool, so_far: tuple[int, int]) -> tuple[Any, int]:
    """Compilers vectorise an integer `max`, but not an argmax.

    So the score becomes an integer key that sorts as it does, with the index in its last few bits.
    """
    best_key, mask = so_far
    bits = np.float64(score).view(np.int64)
    ordered = bits ^ ((bits >> 63) & _MAGNITUDE_BITS)
    key: Any = (ordered | mask) - np.int64(t)
    return max(best_key, key if where else _NO_KEY), mask


@compiled_in_caller
def argmin(score: float, t: int, where: bool, so_far: tuple[int, int]) -> tuple[Any, int]:
    return argmax(-score, t, where, so_far)


@compiled_inline
def index_of(best: tuple[int, int]) -> int:
    key, mask = best
    return -1 if key == _NO_KEY else mask - (key & mask)


@compiled_sum
def dot(a: Floats, b: Floats) -> float:
    total = 0.0
    for t in range(len(a)):
        total += a[t] * b[t]
    return total


@compiled_sum
def add_scaled(total: Floats, weight: float, vector: Floats) -> None:
    for t in range(len(total)):
        total[t] += weight * vector[t]


@compiled_sum
def add_rows(total: Floats, matrix: Floats, rows: Ints, weights: Floats) -> None:
    """Four rows to a pass, and with no copy."""
    whole = len(rows) - len(rows) % 4
    for k in range(0, whole, 4):
        a, b = matrix[rows[k]], matrix[rows[k + 1]]
        c, d = matrix[rows[k + 2]], matrix[rows[k + 3]]
        wa, wb, wc, wd = weights[k], weights[k + 1], weights[k + 2], weights[k + 3]
        for t in range(len(total)):
            total[t] += wa * a[t] + wb * b[t] + wc * c[t] + wd * d[t]
    for k in range(whole, len(rows)):
        add_scaled(total, weights[k], matrix[rows[k]])


_TAYLOR = tuple(1 / math.factorial(power) for power in range(12, -1, -1))
_LN2_HEAD, _LN2_TAIL = 0.6931471803691238, 1.9082149292705877e-10
_ROUNDER = 1.5 * 2.0**52  # Adding this leaves the nearest integer in a float's low bits.


@compiled_inline
def _exp_negative(x: float) -> float:
    """exp(x) for x ≤ 0, as 2ᵏ·exp(r) with |r| ≤ ½ ln 2. The C library's does not vectorise."""
    shifted = x * (1 / math.log(2)) + _ROUNDER
    k = shifted - _ROUNDER
    r = x - k * _LN2_HEAD - k * _LN2_TAIL
    series = 0.0
    for term in _TAYLOR:
        series = series * r + term
    two_to_k = np.int64((np.float64(shifted).view(np.int64) + 1023) << 52).view(np.float64)
    return series * two_to_k if x > LEAST_EXPONENT else 0.0


@compiled_sum
def _add_squared_differences(total: Floats, point: Floats, columns: Floats, start: int) -> None:
    # Not `** 2`: Numba compiles that once a process, so its rounding depends on who used it first.
    whole = len(point) - len(point) % 4
    for k in range(0, whole, 4):
        a, b = columns[k, start:], columns[k + 1, start:]
        c, d = columns[k + 2, start:], columns[k + 3, start:]
        pa, pb, pc, pd = point[k], point[k + 1], point[k + 2], point[k + 3]
        for t in range(len(total)):
            da, db, dc, dd = a[t] - pa, b[t] - pb, c[t] - pc, d[t] - pd
            total[t] += da * da + db * db + dc * dc + dd * dd
    for k in range(whole, len(point)):
        a, pa = columns[k, start:], point[k]
        for t in range(len(total)):
            total[t] += (a[t] - pa) * (a[t] - pa)


@compiled_lean
def gaussians(points: Floats, columns: Floats, gamma: float, out: Floats) -> None:
    tile = 512  # A tile of columns stays in the processor's cache while all points pass by.
    for start in range(0, columns.shape[1], tile):
        for i in range(len(points)):
            row = out[i, start : start + tile]
            for t in range(len(row)):
                row[t] = 0.0
            _add_squared_differences(row, points[i], columns, start)
            for t in range(len(row)):
                row[t] = _exp_negative(-gamma * row[t])


@compiled_lean
def gaussians_from_products(out: Floats, norms_a: Floats, norms_b: Floats, gamma: float) -> None:
    for i in range(len(out)):
        row, norm = out[i], norms_a[i]
        for t in range(len(row)):
            row[t] = _exp_negative(min(gamma * (2 * row[t] - norm - norms_b[t]), 0.0))


@compiled
def raise_affine(values: Floats, scale: float, shift: float, degree: int) -> None:
    """By repeated squaring, which is quicker than pow."""
    bases = np.empty(512)
    for start in range(0, len(values), len(bases)):
        tile = values[start : start + len(bases)]
        for t in range(len(tile)):
            bases[t], tile[t] = scale * tile[t] + shift, 1.0
        bits = degree
        while bits:
            for t in range(len(tile)):
                tile[t] *= bases[t] if bits & 1 else 1.0
                bases[t] *= bases[t]
            bits >>= 1


@compiled_lean
def first_minimum(values: Floats) -> int:
    index, least = 0, np.inf
    for t in range(len(values)):
        if values[t] < least:
            index, least = t, values[t]
    return index


@compiled
def diagonal_of(matrix: Floats) -> Floats:
    diagonal = np.empty(len(matrix))
    for t in range(len(matrix)):
        diagonal[t] = matrix[t, t]
    return diagonal


@compiled_lean
def take_block(matrix: Floats, rows: Ints, columns: Ints, out: Floats) -> None:
    for i in range(len(rows)):
        source, target = matrix[rows[i]], out[i]
        for j in range(len(columns)):
            target[j] = source[np.uint64(columns[j])]


@compiled_lean
def assign_pairs(out: Floats, i: Ints, j: Ints, at_i: Floats, at_j: Floats) -> None:
    for k in range(len(i)):
        out[np.uint64(i[k])], out[np.uint64(j[k])] = at_i[k], at_j[k]


@compiled
def mark_largest(values: Floats, count: int, marks: Bools) -> None:
    """With a heap of the largest values so far, whose root is the least of them."""
    kept, places = np.full(count, -np.inf), np.full(count, -1)
    for t in range(len(values)):
        if values[t] > kept[0]:
            hole, child = 0, 1
            while child < count:
                child += child + 1 < count and kept[child + 1] < kept[child]
                if kept[child] >= values[t]:
                    break
                kept[hole], places[hole] = kept[child], places[child]
                hole, child = child, 2 * child + 1
            kept[hole], places[hole] = values[t], t
    for t in places:
        if t >= 0:
            marks[t] = True

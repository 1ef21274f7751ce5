"""Inner loops, written so that the compiler handles several numbers per instruction."""

import math

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.jit import compiled, compiled_inline, compiled_lean, compiled_sum

NO_BID = np.iinfo(np.int64).min
_MAGNITUDE_BITS = np.iinfo(np.int64).max


@compiled_inline
def index_mask(count: int) -> int:
    """The low bits that a `bid` needs to tell `count` bidders apart."""
    mask = 1
    while mask < count:
        mask = 2 * mask + 1
    return mask


@compiled_inline
def bid(score: float, index: int, mask: int) -> int:
    """Pack a score and its index into an integer that sorts as the score does.

    Compilers vectorise an integer `max`, but not an argmax. The index replaces the score's
    last few bits, and ties go to the lower index.
    """
    bits = np.float64(score).view(np.int64)
    ordered = bits ^ ((bits >> 63) & _MAGNITUDE_BITS)
    return (ordered | mask) - np.int64(index)  # type: ignore[return-value]


@compiled_inline
def winner(best_bid: int, mask: int) -> int:
    """The index inside a bid, or −1 if nobody made one."""
    return -1 if best_bid == NO_BID else mask - (best_bid & mask)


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
    """total += weights @ matrix[rows], four rows to a pass and with no copy."""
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
def exp_negative(x: float) -> float:
    """exp(x) for x ≤ 0, as 2ᵏ·exp(r) with |r| ≤ ½ ln 2. The C library's does not vectorise.

    Results under 10⁻¹⁰⁰ become 0: their products would be subnormal, which is slow.
    """
    shifted = x * (1 / math.log(2)) + _ROUNDER
    k = shifted - _ROUNDER
    r = x - k * _LN2_HEAD - k * _LN2_TAIL
    series = 0.0
    for term in _TAYLOR:
        series = series * r + term
    two_to_k = np.int64((np.float64(shifted).view(np.int64) + 1023) << 52).view(np.float64)
    return series * two_to_k if x > -230.0 else 0.0


@compiled_sum
def _add_squared_differences(total: Floats, point: Floats, columns: Floats, start: int) -> None:
    whole = len(point) - len(point) % 4
    for k in range(0, whole, 4):
        a, b = columns[k, start:], columns[k + 1, start:]
        c, d = columns[k + 2, start:], columns[k + 3, start:]
        pa, pb, pc, pd = point[k], point[k + 1], point[k + 2], point[k + 3]
        for t in range(len(total)):
            total[t] += (a[t] - pa) ** 2 + (b[t] - pb) ** 2 + (c[t] - pc) ** 2 + (d[t] - pd) ** 2
    for k in range(whole, len(point)):
        a, pa = columns[k, start:], point[k]
        for t in range(len(total)):
            total[t] += (a[t] - pa) ** 2


@compiled_lean
def gaussians(points: Floats, columns: Floats, gamma: float, out: Floats) -> None:
    """out[i, j] = exp(−γ‖points[i] − columns[:, j]‖²).

    Subtracting first keeps every digit, however far the data lies from the origin; the usual
    ‖a‖² + ‖b‖² − 2a·b does not.
    """
    tile = 512  # A tile of columns stays in the processor's cache while all points pass by.
    for start in range(0, columns.shape[1], tile):
        for i in range(len(points)):
            row = out[i, start : start + tile]
            for t in range(len(row)):
                row[t] = 0.0
            _add_squared_differences(row, points[i], columns, start)
            for t in range(len(row)):
                row[t] = exp_negative(-gamma * row[t])


@compiled_lean
def gaussians_from_products(out: Floats, norms_a: Floats, norms_b: Floats, gamma: float) -> None:
    """Turn out[i, j] = aᵢ·bⱼ into exp(−γ‖aᵢ − bⱼ‖²), given the squared norms."""
    for i in range(len(out)):
        row, norm = out[i], norms_a[i]
        for t in range(len(row)):
            row[t] = exp_negative(min(gamma * (2 * row[t] - norm - norms_b[t]), 0.0))


@compiled
def raise_affine(values: Floats, scale: float, shift: float, degree: int) -> None:
    """values = (scale·values + shift)^degree, by repeated squaring; NumPy would call pow."""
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
def take_block(matrix: Floats, rows: Ints, columns: Ints, out: Floats) -> None:
    """out = matrix[rows][:, columns]"""
    for i in range(len(rows)):
        source, target = matrix[rows[i]], out[i]
        for j in range(len(columns)):
            target[j] = source[np.uint64(columns[j])]

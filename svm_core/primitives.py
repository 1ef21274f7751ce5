"""The small operations that the algorithms are made of, each defined in NumPy.

They are the only code with two forms. If Numba is installed, each is replaced by the loop of the
same name in `simd`, and the tests check that the two agree.

The algorithms write their own loops once, in this way:

    for t in each(len(errors)):
        errors[t] += change * row[t]

With Numba, t is one index after another. Without it, t is one slice of them all, so the body runs
once, on whole arrays. Such a body must suit both: it uses `where`, `minimum` and `maximum` in
place of `if`, `min` and `max`, it adds up with `sum_of`, and no pass depends on an earlier one.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np

from svm_core import simd
from svm_core.arrays import Bools, Floats, Ints
from svm_core.jit import accelerated_by

Index = Any
"""The t of an `each` loop: one index, or a slice."""
Values = Any
"""What the body of an `each` loop computes: one number, or an array."""
Best = tuple[int, int]
"""The running result of `argmax` or `argmin`. Read it with `index_of`."""


# Loops, and what their bodies may use. These belong inside a function that `jit` decorates.


@accelerated_by(simd.each)
def each(count: int) -> Iterable[Index]:
    return (slice(0, count),)


@accelerated_by(simd.each_between)
def each_between(start: int, stop: int) -> Iterable[Index]:
    return (slice(start, stop),)


@accelerated_by(simd.as_number)
def as_number(t: Index) -> Values:
    """The index itself, to compute with."""
    return np.arange(t.start, t.stop)


@accelerated_by(simd.where)
def where(condition: Values, if_true: Values, if_false: Values) -> Values:
    if isinstance(condition, np.ndarray):
        return np.where(condition, if_true, if_false)
    return if_true if condition else if_false  # Several times quicker, for a single number.


@accelerated_by(simd.minimum)
def minimum(a: Values, b: Values) -> Values:
    return np.minimum(a, b)


@accelerated_by(simd.maximum)
def maximum(a: Values, b: Values) -> Values:
    return np.maximum(a, b)


@accelerated_by(simd.itself)
def sum_of(values: Values) -> Any:
    """For `total += sum_of(…)`."""
    return np.add.reduce(values)


@accelerated_by(simd.itself)
def max_of(values: Values) -> Any:
    """For `largest = max(largest, max_of(…))`."""
    return np.maximum.reduce(values, initial=-np.inf)


@accelerated_by(simd.none_yet)
def none_yet(count: int) -> Best:
    """The start of an `argmax` or `argmin` over indices below `count`."""
    return -1, (1 << count.bit_length()) - 1


@accelerated_by(simd.argmax)
def argmax(scores: Values, t: Index, where: Values, so_far: Best) -> Best:
    """The index of the highest score, among those where the condition holds.

    Scores that differ only in their last few bits are tied, and the lowest index wins.
    """
    candidates, last_bits = where.nonzero()[0], so_far[1]
    if len(candidates) == 0:
        return so_far
    rounded = (scores[candidates].view(np.int64) & ~last_bits).view(np.float64)
    return t.start + candidates[rounded.argmax()], last_bits


@accelerated_by(simd.argmin)
def argmin(scores: Values, t: Index, where: Values, so_far: Best) -> Best:
    return argmax(-scores, t, where, so_far)


@accelerated_by(simd.index_of)
def index_of(best: Best) -> int:
    """The index that was found, or −1 if the condition held nowhere."""
    return int(best[0])


# Operations on whole arrays, which any code may call.


@accelerated_by(simd.dot)
def dot(a: Floats, b: Floats) -> float:
    return a @ b  # type: ignore[return-value]


@accelerated_by(simd.add_scaled)
def add_scaled(total: Floats, weight: float, vector: Floats) -> None:
    total += weight * vector


@accelerated_by(simd.add_rows)
def add_rows(total: Floats, matrix: Floats, rows: Ints, weights: Floats) -> None:
    """total += weights @ matrix[rows]"""
    for k in range(0, len(rows), 32):  # Indexing copies the rows, so take a few at a time.
        total += weights[k : k + 32] @ matrix[rows[k : k + 32]]


@accelerated_by(simd.first_minimum)
def first_minimum(values: Floats) -> int:
    """The index of the lowest value. Unlike in `argmin`, only equal values are tied."""
    return int(values.argmin())


@accelerated_by(simd.diagonal_of)
def diagonal_of(matrix: Floats) -> Floats:
    return matrix.diagonal().copy()


@accelerated_by(simd.take_block)
def take_block(matrix: Floats, rows: Ints, columns: Ints, out: Floats) -> None:
    out[:] = matrix[rows[:, None], columns]


@accelerated_by(simd.assign_pairs)
def assign_pairs(out: Floats, i: Ints, j: Ints, at_i: Floats, at_j: Floats) -> None:
    """out[i[k]], out[j[k]] = at_i[k], at_j[k] for each k in turn, so that the last value stays."""
    out[np.column_stack((i, j)).ravel()] = np.column_stack((at_i, at_j)).ravel()


@accelerated_by(simd.mark_largest)
def mark_largest(values: Floats, count: int, marks: Bools) -> None:
    """Set the marks of the `count` largest values, leaving out any that are −∞."""
    largest = np.argpartition(-values, min(count, len(values)) - 1)[:count]
    marks[largest] |= values[largest] > -np.inf


@accelerated_by(simd.gaussians)
@np.errstate(all="ignore")
def gaussians(points: Floats, columns: Floats, gamma: float, out: Floats) -> None:
    """out[i, j] = exp(−γ‖points[i] − columns[:, j]‖²)

    Subtracting first keeps every digit, however far the data lies from the origin; the usual
    ‖a‖² + ‖b‖² − 2a·b does not.
    """
    out[:] = 0.0
    for of_points, of_columns in zip(points.T, columns, strict=True):
        out += (of_points[:, None] - of_columns) ** 2
    out[:] = _exp_negative(-gamma * out)


@accelerated_by(simd.gaussians_from_products)
def gaussians_from_products(out: Floats, norms_a: Floats, norms_b: Floats, gamma: float) -> None:
    """Turn out[i, j] = aᵢ·bⱼ into exp(−γ‖aᵢ − bⱼ‖²), given the squared norms."""
    out[:] = _exp_negative(np.minimum(gamma * (2 * out - norms_a[:, None] - norms_b), 0.0))


def _exp_negative(x: Floats) -> Floats:
    """Results under 10⁻¹⁰⁰ become 0: their products would be subnormal, which is slow."""
    return np.exp(x, out=np.zeros_like(x), where=x > simd.LEAST_EXPONENT)


@accelerated_by(simd.raise_affine)
@np.errstate(all="ignore")
def raise_affine(values: Floats, scale: float, shift: float, degree: int) -> None:
    values[:] = (scale * values + shift) ** degree

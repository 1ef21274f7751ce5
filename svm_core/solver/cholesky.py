"""A Cholesky factor RᵀR that gains or loses one variable in O(size²), not O(size³).

R is upper triangular, in the top left `size` rows and columns of a larger square array.
"""

import math
from typing import Any

from numpy.typing import NDArray

from svm_core.arrays import Floats
from svm_core.jit import compiled_lean
from svm_core.primitives import dot, each, each_between


@compiled_lean
def solve_lower(R: Floats, size: int, vector: Floats) -> None:
    """vector = R⁻ᵀ vector"""
    whole = size - size % 4
    for k in range(0, whole, 4):  # Four rows to a pass: the passes are short, and costly to start.
        a = vector[k] / R[k, k]
        b = (vector[k + 1] - a * R[k, k + 1]) / R[k + 1, k + 1]
        c = (vector[k + 2] - a * R[k, k + 2] - b * R[k + 1, k + 2]) / R[k + 2, k + 2]
        d = (vector[k + 3] - a * R[k, k + 3] - b * R[k + 1, k + 3] - c * R[k + 2, k + 3]) / R[
            k + 3, k + 3
        ]
        vector[k], vector[k + 1], vector[k + 2], vector[k + 3] = a, b, c, d
        for t in each_between(k + 4, size):
            vector[t] -= a * R[k, t] + b * R[k + 1, t] + c * R[k + 2, t] + d * R[k + 3, t]
    for k in range(whole, size):
        vector[k] /= R[k, k]
        for t in each_between(k + 1, size):
            vector[t] -= vector[k] * R[k, t]


@compiled_lean
def solve_upper(R: Floats, size: int, vector: Floats) -> None:
    """vector = R⁻¹ vector"""
    for k in range(size - 1, -1, -1):
        vector[k] = (vector[k] - dot(R[k, k + 1 : size], vector[k + 1 : size])) / R[k, k]


@compiled_lean
def append(R: Floats, size: int, column: Floats, least: float) -> float:
    """Border the matrix with `column` (size + 1 long, overwritten) and return the new pivot.

    The pivot is what the new variable adds that the others cannot express. If it is less than
    `least`, that is used in its place, so R stays invertible.
    """
    solve_lower(R, size, column)
    pivot = column[size] - dot(column[:size], column[:size])
    for k in each(size):
        R[k, size] = column[k]
    R[size, size] = math.sqrt(max(pivot, least))
    return float(pivot)


@compiled_lean
def remove(R: Floats, size: int, position: int, spare: Floats) -> None:
    """Delete one variable: close the gap, and rotate its row into the rows below."""
    removed = R[position, position + 1 : size]
    for t in each(len(removed)):
        spare[t] = removed[t]
    for k in range(position):
        close_gap(R[k, position:size])
    for k in range(position, size - 1):
        new, old, rest = R[k, k : size - 1], R[k + 1, k + 1 : size], spare[k - position :]
        length = math.sqrt(old[0] ** 2 + rest[0] ** 2)
        cos, sin = old[0] / length, rest[0] / length
        for t in each(len(new)):
            new[t], rest[t] = cos * old[t] + sin * rest[t], cos * rest[t] - sin * old[t]


@compiled_lean
def close_gap(values: NDArray[Any]) -> None:
    """Overwrite the first value by moving each of the others one place forward."""
    later = values[1:]
    for t in each(len(later)):
        values[t] = later[t]

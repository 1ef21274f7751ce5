"""A Cholesky factor RᵀR that gains or loses one variable in O(size²), not O(size³).

R is upper triangular, in the top left `size` rows and columns of a larger square array.
"""

import math

from svm_core.arrays import Floats
from svm_core.jit import compiled
from svm_core.simd import add_scaled, dot


@compiled
def solve_lower(R: Floats, size: int, vector: Floats) -> None:
    """vector = R⁻ᵀ vector"""
    for k in range(size):
        vector[k] /= R[k, k]
        add_scaled(vector[k + 1 : size], -vector[k], R[k, k + 1 : size])


@compiled
def solve_upper(R: Floats, size: int, vector: Floats) -> None:
    """vector = R⁻¹ vector"""
    for k in range(size - 1, -1, -1):
        vector[k] = (vector[k] - dot(R[k, k + 1 : size], vector[k + 1 : size])) / R[k, k]


@compiled
def append(R: Floats, size: int, column: Floats, least: float) -> float:
    """Border the matrix with `column` (size + 1 long, overwritten) and return the new pivot.

    The pivot is what the new variable adds that the others cannot express. If it is less than
    `least`, that is used in its place, so R stays invertible.
    """
    solve_lower(R, size, column)
    pivot = column[size] - dot(column[:size], column[:size])
    for k in range(size):
        R[k, size] = column[k]
    R[size, size] = math.sqrt(max(pivot, least))
    return float(pivot)


@compiled
def remove(R: Floats, size: int, position: int) -> None:
    """Delete one variable: close the gap, and rotate its row into the rows below."""
    spare = R[position, position + 1 : size].copy()
    for k in range(position):
        row = R[k, position:size]
        for t in range(len(row) - 1):
            row[t] = row[t + 1]
    for k in range(position, size - 1):
        new, old, rest = R[k, k : size - 1], R[k + 1, k + 1 : size], spare[k - position :]
        length = math.sqrt(old[0] ** 2 + rest[0] ** 2)
        cos, sin = old[0] / length, rest[0] / length
        for t in range(len(new)):
            new[t], rest[t] = cos * old[t] + sin * rest[t], cos * rest[t] - sin * old[t]

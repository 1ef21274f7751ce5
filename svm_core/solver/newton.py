"""When pair steps crawl, move all the free variables at once.

With a large C or a smooth kernel the objective is a long, narrow valley, and SMO zigzags down
it for millions of steps. This is the active-set method. A Newton step goes to the optimum over a
*basis* of variables. If one of them meets its bound on the way, the step ends there and that
variable leaves the basis. If none does, the most violating pair joins it. Each step is downhill
and feasible, so SMO can take over at any time.
"""

from typing import NamedTuple

import numpy as np

from svm_core.arrays import EPSILON, Floats, Ints
from svm_core.jit import compiled, compiled_lean, compiled_sum
from svm_core.primitives import (
    add_rows,
    add_scaled,
    diagonal_of,
    dot,
    each,
    first_minimum,
    sum_of,
    where,
)
from svm_core.solver import cholesky
from svm_core.solver.problem import State
from svm_core.solver.selection import most_violating_pair
from svm_core.solver.step import snap


class Basis(NamedTuple):
    """The variables that move together, and the factor of their kernel matrix."""

    members: Ints
    R: Floats
    scratch: Floats
    """Room for a few vectors, so that a step allocates nothing."""
    origin: int
    """The point taken as the origin of feature space. Moves sum to 0, so only rounding changes."""
    offset: float
    """Added to every entry, so that the origin's own point is not the zero vector."""


@compiled
def newton(K: Floats, state: State, tol: float, max_steps: int) -> int:
    """Step until no pair violates by tol, or the steps stop helping. Return the steps taken."""
    basis, size = _first_basis(K, state)
    for steps in range(max_steps):
        direction = basis.scratch[0, :size]
        _find_direction(direction, state, basis)
        blocking, moved = _line_search(K, state, basis.members[:size], direction, basis.scratch)
        if blocking >= 0:
            size = _remove_member(basis, size, blocking)
            continue
        i, j, _, violation = most_violating_pair(state)
        if violation < tol:
            return steps + 1
        before = size
        for t in (i, j):
            if not _is_member(basis, size, t):
                _add_member(K, basis, size, t)
                size += 1
        if size == before and not moved:
            return steps + 1
    return max_steps


@compiled
def _first_basis(K: Floats, state: State) -> tuple[Basis, int]:
    """The free variables, except those that are linear combinations of the others."""
    coef, _, lower, upper, _ = state
    diagonal = diagonal_of(K)
    origin, spread = first_minimum(diagonal), 0.0
    for t in each(len(coef)):
        spread += sum_of(abs(diagonal[t] - 2 * K[origin, t] + diagonal[origin]))
    offset = max(spread / len(coef), 1e-100)
    members, scratch = np.empty(len(K), np.int64), np.empty((4, len(K)))
    basis, size = Basis(members, np.empty_like(K), scratch, origin, offset), 0
    for t in np.flatnonzero((lower < coef) & (coef < upper)):
        if _add_member(K, basis, size, int(t)):
            size += 1
    return basis, size


@compiled_lean
def _is_member(basis: Basis, size: int, t: int) -> bool:
    matches = 0
    for k in each(size):
        matches += sum_of(basis.members[k] == t)
    return matches > 0


@compiled_lean
def _add_member(K: Floats, basis: Basis, size: int, t: int) -> bool:
    """Put t in the next place of the basis. Return whether it is independent of the others."""
    members, R, scratch, origin, offset = basis
    members[size] = t
    column = scratch[0, : size + 1]
    for k in each(size + 1):
        s = members[k]
        column[k] = (K[t, s] - K[origin, s]) - (K[t, origin] - K[origin, origin]) + offset
    rounding = 64 * EPSILON * (abs(K[t, t]) + abs(column[size]))
    return bool(cholesky.append(R, size, column, rounding) > 1000 * rounding)


@compiled_lean
def _remove_member(basis: Basis, size: int, position: int) -> int:
    cholesky.remove(basis.R, size, position, basis.scratch[0])
    cholesky.close_gap(basis.members[position:size])
    return size - 1


@compiled_lean
def _find_direction(direction: Floats, state: State, basis: Basis) -> None:
    """Find the move that makes the errors equal within each group, and keeps each group's sum."""
    size = len(direction)
    members, groups = basis.members[:size], state.groups
    for k in each(size):
        direction[k] = -state.errors[members[k]]
    _centre(direction, members, groups)
    cholesky.solve_lower(basis.R, size, direction)

    # In these coordinates each fixed sum forbids one direction: project it out (Gram–Schmidt).
    for group in range(len(groups) - 1):
        normal = basis.scratch[2 + group, :size]
        for k in each(size):
            normal[k] = (groups[group] <= members[k]) & (members[k] < groups[group + 1])
        cholesky.solve_lower(basis.R, size, normal)
        for earlier in range(group):
            _project_out(normal, basis.scratch[2 + earlier, :size])
        _project_out(direction, normal)

    cholesky.solve_upper(basis.R, size, direction)
    _centre(direction, members, groups)  # Rounding must not leak into the sums.


@compiled_lean
def _project_out(vector: Floats, normal: Floats) -> None:
    length = dot(normal, normal)
    if length > 0:
        add_scaled(vector, -dot(vector, normal) / length, normal)


@compiled_sum
def _centre(values: Floats, members: Ints, groups: Ints) -> None:
    """Subtract from each value the mean of its group."""
    for group in range(len(groups) - 1):
        start, stop = groups[group], groups[group + 1]
        total, count = 0.0, 0
        for k in each(len(values)):
            inside = (start <= members[k]) & (members[k] < stop)
            total += sum_of(where(inside, values[k], 0.0))
            count += sum_of(inside)
        mean = total / max(count, 1)  # A group may have no member in the basis.
        for k in each(len(values)):
            values[k] -= where((start <= members[k]) & (members[k] < stop), mean, 0.0)


@compiled_lean
def _line_search(
    K: Floats, state: State, members: Ints, direction: Floats, scratch: Floats
) -> tuple[int, bool]:
    """Go to the best feasible point along a direction.

    Return the position of the member that met its bound, or −1, and whether anything moved.
    The length comes from K itself, so an inexact factor costs time but never correctness.
    """
    if len(members) == 0:
        return -1, False
    coef, errors, lower, upper, _ = state
    response, room = scratch[1], scratch[2, : len(members)]
    response[:] = 0.0
    add_rows(response, K, members, direction)

    slope = curvature = 0.0
    for k in each(len(members)):
        t = members[k]
        slope += sum_of(direction[k] * (errors[t] - errors[members[0]]))
        curvature += sum_of(direction[k] * (response[t] - response[members[0]]))
        bound = where(direction[k] > 0, upper[t], lower[t])
        room[k] = where(direction[k] != 0, (bound - coef[t]) / direction[k], np.inf)
    if not slope < 0:
        return -1, False
    nearest = first_minimum(room)
    length, blocking = room[nearest], nearest if room[nearest] < np.inf else -1
    if curvature * length > -slope:
        length, blocking = -slope / curvature, -1

    for k in each(len(members)):
        t, change = members[k], length * direction[k]
        coef[t] = snap(coef[t] + change, lower[t], upper[t], abs(coef[t]) + abs(change))
    add_scaled(errors, length, response)
    return blocking, True

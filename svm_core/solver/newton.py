"""When pair steps crawl, move all the free variables at once.

With a large C or a smooth kernel the objective is a long, narrow valley, and SMO zigzags down
it for millions of steps. This is the active-set method: jump to the optimum over a *basis* of
variables; if one meets its bound on the way, stop there and drop it; on arrival, admit the
most violating pair. Each jump is downhill and feasible, so SMO can take over at any time.
"""

from typing import NamedTuple

import numpy as np

from svm_core.arrays import EPSILON, Floats, Ints
from svm_core.jit import compiled, compiled_lean, compiled_sum
from svm_core.simd import add_rows, add_scaled, dot
from svm_core.solver import cholesky
from svm_core.solver.problem import State
from svm_core.solver.selection import most_violating_pair
from svm_core.solver.step import snap


class Basis(NamedTuple):
    """The variables that move together, and the factor of their kernel matrix."""

    members: Ints
    R: Floats
    scratch: Floats
    """Room for a few vectors, so that a jump allocates nothing."""
    anchor: int
    """Feature space is seen from this point. Moves sum to 0, so that changes only rounding."""
    lift: float
    """Added to every entry, so that the anchor itself is not the zero vector."""


@compiled
def newton(K: Floats, state: State, tol: float, max_jumps: int) -> int:
    """Jump until no pair violates by tol, or jumping stops helping. Return the jumps made."""
    basis, size = _first_basis(K, state)
    for jumps in range(max_jumps):
        direction = basis.scratch[0, :size]
        _aim(direction, state, basis)
        blocker, moved = _jump(K, state, basis.members[:size], direction, basis.scratch[1])
        if blocker >= 0:
            size = _drop(basis, size, blocker)
            continue
        i, j, _, violation = most_violating_pair(state)
        if violation < tol:
            return jumps + 1
        before = size
        for t in (i, j):
            if not _is_member(basis, size, t):
                _admit(K, basis, size, t)
                size += 1
        if size == before and not moved:
            return jumps + 1
    return max_jumps


@compiled
def _first_basis(K: Floats, state: State) -> tuple[Basis, int]:
    """The free variables, less those that the others can express: they wait their turn."""
    coef, _, lower, upper, _ = state
    anchor = 0
    for t in range(len(coef)):
        if K[t, t] < K[anchor, anchor]:
            anchor = t
    spread = 0.0
    for t in range(len(coef)):
        spread += abs(K[t, t] - 2 * K[anchor, t] + K[anchor, anchor])
    lift = max(spread / len(coef), 1e-100)
    basis = Basis(np.empty(len(K), np.int64), np.empty_like(K), np.empty((4, len(K))), anchor, lift)
    size = 0
    for t in range(len(coef)):
        if lower[t] < coef[t] < upper[t] and _admit(K, basis, size, t):
            size += 1
    return basis, size


@compiled_lean
def _is_member(basis: Basis, size: int, t: int) -> bool:
    found = False
    for k in range(size):
        found |= basis.members[k] == t
    return found


@compiled_lean
def _admit(K: Floats, basis: Basis, size: int, t: int) -> bool:
    """Put t in the next place of the basis. Return whether it is independent of the others."""
    members, R, scratch, anchor, lift = basis
    members[size] = t
    column = scratch[0, : size + 1]
    for k in range(size + 1):
        s = members[k]
        column[k] = (K[t, s] - K[anchor, s]) - (K[t, anchor] - K[anchor, anchor]) + lift
    rounding = 64 * EPSILON * (abs(K[t, t]) + abs(column[size]))
    return bool(cholesky.append(R, size, column, rounding) > 1000 * rounding)


@compiled_lean
def _drop(basis: Basis, size: int, position: int) -> int:
    cholesky.remove(basis.R, size, position, basis.scratch[0])
    for k in range(position, size - 1):
        basis.members[k] = basis.members[k + 1]
    return size - 1


@compiled_lean
def _aim(direction: Floats, state: State, basis: Basis) -> None:
    """Find the move that makes the errors equal within each group, and keeps each group's sum."""
    size = len(direction)
    members, groups = basis.members[:size], state.groups
    for k in range(size):
        direction[k] = -state.errors[members[k]]
    _centre(direction, members, groups)
    cholesky.solve_lower(basis.R, size, direction)

    # In these coordinates each fixed sum forbids one direction: project it out (Gram–Schmidt).
    for group in range(len(groups) - 1):
        normal = basis.scratch[2 + group, :size]
        for k in range(size):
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
        for k in range(len(values)):
            inside = (start <= members[k]) & (members[k] < stop)
            total += values[k] if inside else 0.0
            count += inside
        mean = total / count
        for k in range(len(values)):
            values[k] -= mean if (start <= members[k]) & (members[k] < stop) else 0.0


@compiled_lean
def _jump(
    K: Floats, state: State, members: Ints, direction: Floats, response: Floats
) -> tuple[int, bool]:
    """Go to the best feasible point along a direction.

    Return the position of the member that met its bound, or −1, and whether anything moved.
    The length comes from K itself, so an inexact factor costs time but never correctness.
    """
    coef, errors, lower, upper, _ = state
    response[:] = 0.0
    add_rows(response, K, members, direction)

    slope = curvature = 0.0
    length, blocker = np.inf, -1
    for k in range(len(members)):
        t = members[k]
        slope += direction[k] * (errors[t] - errors[members[0]])
        curvature += direction[k] * (response[t] - response[members[0]])
        room = ((upper[t] if direction[k] > 0 else lower[t]) - coef[t]) / direction[k]
        if direction[k] != 0 and room < length:
            length, blocker = room, k
    if not slope < 0:
        return -1, False
    if curvature * length > -slope:
        length, blocker = -slope / curvature, -1

    for k in range(len(members)):
        t, change = members[k], length * direction[k]
        coef[t] = snap(coef[t] + change, lower[t], upper[t], abs(coef[t]) + abs(change))
    add_scaled(errors, length, response)
    return blocker, True

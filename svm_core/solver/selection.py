"""Which two variables should move next?

Raising coefᵢ and lowering coefⱼ by the same amount improves the objective if errorᵢ < errorⱼ.
Such a pair *violates* the optimality (KKT) conditions, by errorⱼ − errorᵢ. When no pair has
both a violation and room to move, the problem is solved.
"""

import numpy as np

from svm_core.arrays import Floats
from svm_core.jit import compiled, compiled_brief
from svm_core.simd import NO_BID, bid, index_mask, winner
from svm_core.solver.problem import State
from svm_core.solver.step import FLAT


@compiled
def extremes(state: State, group: int) -> tuple[int, int]:
    """The lowest error that may rise and the highest that may fall; −1 where there is none."""
    coef, errors, lower, upper, groups = state
    mask = index_mask(len(coef))
    lowest = highest = NO_BID
    for t in range(np.uint64(groups[group]), np.uint64(groups[group + 1])):
        to_rise, to_fall = bid(-errors[t], t, mask), bid(errors[t], t, mask)
        lowest = max(lowest, to_rise if coef[t] < upper[t] else NO_BID)
        highest = max(highest, to_fall if coef[t] > lower[t] else NO_BID)
    return winner(lowest, mask), winner(highest, mask)


@compiled_brief
def most_violating_pair(state: State) -> tuple[int, int, int, float]:
    """The steepest way down: i, j, their group, and their violation (0 at the optimum)."""
    worst = (-1, -1, 0, 0.0)
    for group in range(len(state.groups) - 1):
        i, j = extremes(state, group)
        if i >= 0 and j >= 0 and state.errors[j] - state.errors[i] > worst[3]:
            worst = (i, j, group, state.errors[j] - state.errors[i])
    return worst


@compiled
def best_partner(K: Floats, diagonal: Floats, state: State, i: int, group: int) -> int:
    """The j whose unclipped step with i gains most (Fan, Chen and Lin's second-order rule)."""
    coef, errors, lower, _, groups = state
    mask = index_mask(len(coef))
    error_i, K_ii, K_i = errors[i], diagonal[i], K[i]
    best = NO_BID
    for t in range(np.uint64(groups[group]), np.uint64(groups[group + 1])):
        violation = errors[t] - error_i
        gain = bid(violation**2 / max(K_ii + diagonal[t] - 2 * K_i[t], FLAT), t, mask)
        best = max(best, gain if (violation > 0) & (coef[t] > lower[t]) else NO_BID)
    return winner(best, mask)


@compiled
def random_pair(state: State, group: int, tol: float, dice: Floats) -> tuple[int, int]:
    """Any pair that violates by at least tol, picked by two numbers in [0, 1)."""
    coef, errors, lower, upper, groups = state
    members = range(groups[group], groups[group + 1])
    highest = errors[extremes(state, group)[1]]
    risers = [t for t in members if coef[t] < upper[t] and highest - errors[t] >= tol]
    i = risers[int(dice[0] * len(risers))]
    fallers = [t for t in members if coef[t] > lower[t] and errors[t] - errors[i] >= tol]
    return i, fallers[int(dice[1] * len(fallers))]

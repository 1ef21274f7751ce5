"""Which two variables should move next?

Raising coefᵢ and lowering coefⱼ by the same amount improves the objective if errorᵢ < errorⱼ.
Such a pair *violates* the optimality (KKT) conditions, by errorⱼ − errorᵢ. When no pair has
both a violation and room to move, the problem is solved. Otherwise:

    i = argmin errorₜ                       over the t that may rise,
    j = argmax errorₜ                       over the t that may fall (the most violating pair), or
    j = argmax (errorₜ − errorᵢ)² / ηᵢₜ     over those that also violate with i (the largest gain).
"""

import numpy as np

from svm_core.arrays import Bools, Floats
from svm_core.jit import compiled, compiled_brief
from svm_core.primitives import argmax, argmin, each_between, index_of, maximum, none_yet
from svm_core.solver.problem import State
from svm_core.solver.step import FLAT


@compiled
def extremes(state: State, group: int) -> tuple[int, int]:
    """The lowest error that may rise and the highest that may fall; −1 where there is none."""
    coef, errors, lower, upper, groups = state
    lowest = highest = none_yet(len(coef))
    for t in each_between(groups[group], groups[group + 1]):
        may_rise, may_fall = coef[t] < upper[t], coef[t] > lower[t]
        lowest = argmin(errors[t], t, where=may_rise, so_far=lowest)
        highest = argmax(errors[t], t, where=may_fall, so_far=highest)
    return index_of(lowest), index_of(highest)


@compiled_brief
def most_violating_pair(state: State) -> tuple[int, int, int, float]:
    """The steepest way down: i, j, their group, and their violation (0 at the optimum)."""
    worst = (-1, -1, 0, 0.0)
    for group in range(len(state.groups) - 1):
        i, j = extremes(state, group)
        if i >= 0 and j >= 0 and state.errors[j] - state.errors[i] > worst[3]:
            worst = (i, j, group, float(state.errors[j] - state.errors[i]))
    return worst


@compiled
def best_partner(K: Floats, diagonal: Floats, state: State, i: int, group: int) -> int:
    """The j whose unclipped step with i gains most (Fan, Chen and Lin's second-order rule)."""
    coef, errors, lower, _, groups = state
    error_i, K_ii, K_i = errors[i], diagonal[i], K[i]
    best = none_yet(len(coef))
    for t in each_between(groups[group], groups[group + 1]):
        violation, may_fall = errors[t] - error_i, coef[t] > lower[t]
        eta = K_ii + diagonal[t] - 2 * K_i[t]
        gain = violation**2 / maximum(eta, FLAT)
        best = argmax(gain, t, where=may_fall & (violation > 0), so_far=best)
    return index_of(best)


@compiled
def random_pair(state: State, group: int, tol: float, uniform: Floats) -> tuple[int, int]:
    """Any pair that violates by at least tol, picked by two random numbers in [0, 1)."""
    coef, errors, lower, upper, groups = state
    highest = errors[extremes(state, group)[1]]
    suitable = np.zeros(len(coef), np.bool_)
    for t in each_between(groups[group], groups[group + 1]):
        suitable[t] = (coef[t] < upper[t]) & (highest - errors[t] >= tol)
    i = _pick(suitable, uniform[0])
    for t in each_between(groups[group], groups[group + 1]):
        suitable[t] = (coef[t] > lower[t]) & (errors[t] - errors[i] >= tol)
    return i, _pick(suitable, uniform[1])


@compiled
def _pick(suitable: Bools, uniform: float) -> int:
    candidates = np.flatnonzero(suitable)
    return int(candidates[int(uniform * len(candidates))])

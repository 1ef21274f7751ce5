"""A large problem is solved a few hundred variables at a time, within the processor's cache."""

import numpy as np

from svm_core.arrays import Bools, Floats, Ints
from svm_core.jit import HAS_NUMBA, compiled, compiled_brief, compiled_inline
from svm_core.primitives import (
    Values,
    as_number,
    diagonal_of,
    each,
    mark_largest,
    minimum,
    sum_of,
    where,
)
from svm_core.solver.bias import bias
from svm_core.solver.newton import newton
from svm_core.solver.problem import State
from svm_core.solver.selection import most_violating_pair
from svm_core.solver.smo import smo

WORK_PER_SECOND = 10**9 if HAS_NUMBA else 10**7
"""Roughly, in the units of `step_cost`. It sets how soon a caller can interrupt the solver."""


@compiled_brief
def count_free(state: State) -> int:
    free = 0
    for t in each(len(state.coef)):
        free += sum_of((state.lower[t] < state.coef[t]) & (state.coef[t] < state.upper[t]))
    return int(free)


@compiled
def select_working_set(
    state: State, candidates: int, keep_free: bool, randomness: float, seed: int
) -> Ints:
    """About `candidates` variables that violate KKT, and optionally all the free ones too.

    The very worst violators tend to be neighbours, and fixing one fixes them all. So each
    violation is first shrunk by a random factor: `randomness`, from 0 to 1, says by how much.
    """
    coef, _, lower, upper, groups = state
    chosen = np.empty(len(coef), np.bool_)
    for t in each(len(coef)):
        chosen[t] = keep_free & (lower[t] < coef[t]) & (coef[t] < upper[t])
    share = max(1, candidates // (2 * (len(groups) - 1)))
    priorities = np.empty(len(coef))
    for group in range(len(groups) - 1):
        members, b = slice(groups[group], groups[group + 1]), bias(state, group)
        for sign, bound in ((-1.0, upper), (1.0, lower)):
            _fill_priorities(priorities, state, bound, chosen, sign, b, randomness, seed)
            mark_largest(priorities[members], share, chosen[members])
    i, j, _, _ = most_violating_pair(state)
    chosen[i] = chosen[j] = True  # With this pair in, every round makes progress.
    return np.flatnonzero(chosen)


@compiled
def _fill_priorities(
    out: Floats,
    state: State,
    bound: Floats,
    chosen: Bools,
    sign: float,
    b: float,
    randomness: float,
    seed: int,
) -> None:
    """Each variable's priority for moving toward this bound; −∞ if it cannot, or is chosen."""
    coef, errors = state.coef, state.errors
    for t in each(len(out)):
        violation = sign * (errors[t] + b)
        shrunk = violation * (1 - randomness + randomness * _pseudo_random(as_number(t) + seed))
        out[t] = where((coef[t] != bound[t]) & ~chosen[t], minimum(violation, shrunk), -np.inf)


@compiled_inline
def _pseudo_random(number: Values) -> Values:
    """A repeatable value in [0, 1), which is small for most numbers."""
    turns = number * 0.6180339887498949
    square = (turns - np.floor(turns)) ** 2
    return square * square * (square * square)


@compiled_brief
def step_cost(size: int) -> int:
    """The time of a pair step, in units of one variable's share. Starting it costs about 160."""
    return size + 160


@compiled
def solve_block(
    K: Floats, state: State, tol: float, newton_cost: float, max_steps: int, least_pair_steps: int
) -> int:
    """Pair steps, then Newton steps if those would be cheaper. Return the steps of both kinds."""
    diagonal = diagonal_of(K)
    steps, batch = 0, len(K) // 4 + 1
    while steps < max_steps and most_violating_pair(state)[3] >= tol:
        # Switching once SMO has cost what Newton would is never far from the best choice.
        if (
            steps >= max(batch, least_pair_steps)
            and steps * step_cost(len(K)) > newton_cost * count_free(state) ** 3
        ):
            newton_steps = min(8 * len(K), 4 * 10**9 // len(K) ** 2)  # About a second's worth.
            steps += newton(K, state, tol, min(newton_steps, max_steps - steps))
            return steps + smo(K, diagonal, state, tol, min(len(K), max_steps - steps))
        steps += smo(K, diagonal, state, tol, min(batch, max_steps - steps))
    return steps

"""A large problem is solved a few hundred variables at a time, within the processor's cache."""

import numpy as np

from svm_core.arrays import Bools, Floats, Ints
from svm_core.jit import compiled, compiled_brief, compiled_inline
from svm_core.solver.bias import bias
from svm_core.solver.newton import newton
from svm_core.solver.problem import State
from svm_core.solver.selection import most_violating_pair
from svm_core.solver.smo import smo


@compiled_brief
def count_free(state: State) -> int:
    free = 0
    for t in range(len(state.coef)):
        free += (state.lower[t] < state.coef[t]) & (state.coef[t] < state.upper[t])
    return free


@compiled
def choose(state: State, candidates: int, keep_free: bool, luck: float, seed: int) -> Ints:
    """About `candidates` variables that want to move, and optionally all the free ones too.

    The very worst violators tend to be neighbours, and fixing one fixes them all. So `luck`,
    from 0 to 1, says how far a lottery may overrule the size of a violation.
    """
    coef, _, lower, upper, groups = state
    chosen = np.empty(len(coef), np.bool_)
    for t in range(len(coef)):
        chosen[t] = keep_free & (lower[t] < coef[t]) & (coef[t] < upper[t])
    share = max(1, candidates // (2 * (len(groups) - 1)))
    eagerness = np.empty(len(coef))
    for group in range(len(groups) - 1):
        members, b = slice(groups[group], groups[group + 1]), bias(state, group)
        for sign, bound in ((-1.0, upper), (1.0, lower)):
            _rate(eagerness, state, bound, chosen, sign, b, luck, seed)
            _mark_largest(eagerness[members], share, chosen[members])
    i, j, _, _ = most_violating_pair(state)
    chosen[i] = chosen[j] = True  # With this pair in, every round makes progress.
    return np.flatnonzero(chosen)


@compiled
def _rate(
    out: Floats,
    state: State,
    bound: Floats,
    chosen: Bools,
    sign: float,
    b: float,
    luck: float,
    seed: int,
) -> None:
    """How much each variable wants to move toward this bound; −∞ if it cannot, or is chosen."""
    coef, errors = state.coef, state.errors
    for t in range(len(out)):
        push = sign * (errors[t] + b)
        lucky = push * (1 - luck + luck * _ticket(t + seed))
        out[t] = min(push, lucky) if (coef[t] != bound[t]) & ~chosen[t] else -np.inf


@compiled_inline
def _ticket(number: int) -> float:
    """A repeatable lottery ticket in [0, 1), which is small for most numbers."""
    turns = number * 0.6180339887498949
    square = (turns - np.floor(turns)) ** 2
    return float(square * square * (square * square))


@compiled
def _mark_largest(values: Floats, count: int, marks: Bools) -> None:
    """Mark the `count` largest finite values, found with a heap whose root is the least kept."""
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


@compiled_brief
def step_cost(size: int) -> int:
    """The time of a pair step, in units of one variable's share. Starting it costs about 160."""
    return size + 160


@compiled
def solve_block(
    K: Floats, state: State, tol: float, least_smo: int, newton_cost: float, max_steps: int
) -> int:
    """Pair steps, then Newton jumps if those would be cheaper. Return the steps of both kinds."""
    diagonal = np.empty(len(K))
    for t in range(len(K)):
        diagonal[t] = K[t, t]
    steps, burst = 0, len(K) // 4 + 1
    while steps < max_steps and most_violating_pair(state)[3] >= tol:
        # Switching once SMO has cost what Newton would is never far from the best choice.
        if (
            steps >= max(burst, least_smo)
            and steps * step_cost(len(K)) > newton_cost * count_free(state) ** 3
        ):
            jumps = min(8 * len(K), 4 * 10**9 // len(K) ** 2)  # About a second's worth.
            steps += newton(K, state, tol, min(jumps, max_steps - steps))
            return steps + smo(K, diagonal, state, tol, min(len(K), max_steps - steps))
        steps += smo(K, diagonal, state, tol, min(burst, max_steps - steps))
    return steps

"""A small, well-scaled problem in one compiled call: Python's bookkeeping would cost more."""

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.jit import compiled
from svm_core.primitives import add_scaled, diagonal_of, each, max_of, take_block
from svm_core.solver.precision import rounding_noise, snap_to_bounds
from svm_core.solver.problem import State
from svm_core.solver.selection import most_violating_pair
from svm_core.solver.working_set import solve_block

_ROUNDS = 4
_MOST_STEPS = 100_000


@compiled
def solve_small(
    whole: Floats,
    rows: Ints,
    target: Floats,
    state: State,
    tol: float,
    newton_cost: float,
    max_steps: int,
) -> tuple[int, float]:
    """Fill in the errors and improve `state`. Return the steps, and the violation that is left.

    The violation is infinite if rounding is a risk, which leaves the problem to the general path.
    """
    count = len(rows)
    K, widths, norms = np.empty((count, count)), np.empty(count), np.empty(count)
    take_block(whole, rows, rows, K)
    diagonal, longest = diagonal_of(K), 0.0
    for t in each(count):
        widths[t], norms[t] = state.upper[t] - state.lower[t], np.sqrt(diagonal[t])
        state.errors[t], longest = -target[t], max(longest, max_of(norms[t]))
    for t in np.flatnonzero(state.coef):
        add_scaled(state.errors, state.coef[t], K[t])
    if not rounding_noise(widths, norms, longest) < tol / 1000:
        return 0, np.inf
    steps = 0
    for _ in range(_ROUNDS):
        if most_violating_pair(state)[3] >= tol:
            budget = min(_MOST_STEPS, max_steps - steps)
            steps += solve_block(K, state, tol, newton_cost, budget, least_pair_steps=0)
    snap_to_bounds(state, norms, tol)
    return steps, most_violating_pair(state)[3]

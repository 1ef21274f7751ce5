"""Sequential minimal optimisation: pick a pair, step, repeat."""

from svm_core.arrays import Floats
from svm_core.jit import compiled
from svm_core.solver.problem import State
from svm_core.solver.selection import best_partner, most_violating_pair
from svm_core.solver.step import pair_step


@compiled
def smo(K: Floats, diagonal: Floats, state: State, tol: float, max_steps: int) -> int:
    """Step until no pair violates by tol, or max_steps is reached. Return the steps taken."""
    for steps in range(max_steps):
        i, _, group, violation = most_violating_pair(state)
        if violation < tol:
            return steps
        pair_step(K, state, i, best_partner(K, diagonal, state, i, group))
    return max_steps

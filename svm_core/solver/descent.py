"""The outer loop: choose a working set, solve it, update the other errors, repeat."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count

import numpy as np

from svm_core.arrays import EPSILON, Floats, Ints
from svm_core.jit import compiled_brief
from svm_core.primitives import each
from svm_core.solver.gram import Gram
from svm_core.solver.planning import Planner
from svm_core.solver.precision import rounding_noise
from svm_core.solver.problem import State
from svm_core.solver.selection import most_violating_pair
from svm_core.solver.working_set import (
    WORK_PER_SECOND,
    count_free,
    select_working_set,
    solve_block,
    step_cost,
)

TRACE_CAP = 100_000
"""The most steps of plain SMO that a trace records, unless told otherwise."""


def violation(state: State) -> float:
    return most_violating_pair(state)[3]


@dataclass
class Descent:
    """One run of the outer loop, which counts its steps."""

    max_steps: int
    shrinking: bool
    interrupted: Callable[[], bool]
    planner: Planner
    steps: int = 0

    def run(self, gram: Gram, rows: Ints, state: State, tol: float) -> None:
        """Improve `state` in place until no pair violates by tol, or nothing more can be done."""
        for round_number in count(1):
            gap = violation(state)
            if not gap >= tol or self.steps >= self.max_steps or self.interrupted():
                return
            if round_number % 16 == 0 and _lost_in_rounding(gram, rows, state):
                return
            free = count_free(state)
            if self.shrinking and _worth_shrinking(gram, state, free):
                chosen, part = self._do_shrinking(gram, rows, state, free, max(tol, gap / 50))
            else:
                chosen, reduction, newton_cost = self.planner.plan(
                    gram, state, free, gap, seed=self.steps
                )
                part = state.take(chosen)
                self._solve_block(gram, rows[chosen], part, max(tol, gap / reduction), newton_cost)
            if not _apply_changes(gram, rows, state, chosen, part.coef):
                return

    def _do_shrinking(
        self, gram: Gram, rows: Ints, state: State, free: int, tol: float
    ) -> tuple[Ints, State]:
        """Solve for the likeliest variables alone, whose kernel rows are shorter."""
        candidates = max(free, len(rows) // 4)
        chosen = select_working_set(state, candidates, keep_free=True, randomness=0.0, seed=0)
        part = state.take(chosen)
        smaller = gram.successor(gram.kernel, gram.X[rows[chosen]])
        self.run(smaller, np.arange(len(chosen)), part, tol)
        return chosen, part

    def _solve_block(
        self, gram: Gram, rows: Ints, part: State, tol: float, newton_cost: float
    ) -> None:
        # An indefinite kernel has many local optima. Plain SMO finds the one that a trace shows.
        least_pair_steps = TRACE_CAP - self.steps if gram.is_indefinite else 0
        # Return about once a second, so that the caller can interrupt.
        budget = min(self.max_steps - self.steps, WORK_PER_SECOND // step_cost(len(rows)))
        K = gram.block(rows)
        self.steps += solve_block(K, part, tol, newton_cost, budget, least_pair_steps)


def _apply_changes(gram: Gram, rows: Ints, state: State, chosen: Ints, coef: Floats) -> bool:
    """Adopt new values for the chosen variables and update every error. False if none is new."""
    moved_rows, changes = _copy_back(state, rows, chosen, coef)
    _add_by_row(state.errors, rows, gram.times(moved_rows, changes))
    return len(changes) > 0


# A round's bookkeeping is compiled too: while Python runs, a search's other threads must wait.
@compiled_brief
def _copy_back(state: State, rows: Ints, chosen: Ints, coef: Floats) -> tuple[Ints, Floats]:
    changes = np.empty(len(chosen))
    for k in each(len(chosen)):
        changes[k] = coef[k] - state.coef[chosen[k]]
        state.coef[chosen[k]] = coef[k]
    moved = np.flatnonzero(changes)
    return rows[chosen[moved]], changes[moved]


@compiled_brief
def _add_by_row(errors: Floats, rows: Ints, by_row: Floats) -> None:
    for t in each(len(errors)):
        errors[t] += by_row[np.uint64(rows[t])]


def _worth_shrinking(gram: Gram, state: State, free: int) -> bool:
    """Whether long rows are being computed again and again for the sake of a few variables."""
    if not gram.rows_recomputable or free > len(state.coef) / 3:
        return False
    return gram.rows_recomputable > 1.5 * int(np.count_nonzero(state.coef)) + 1000


def _lost_in_rounding(gram: Gram, rows: Ints, state: State) -> bool:
    i, j, _, gap = most_violating_pair(state)
    norms = gram.norms[rows]
    noise = rounding_noise(state.coef, norms, max(norms[i], norms[j]))
    return bool(gap < 16 * (noise + EPSILON * abs(state.errors[i])))

"""The outer loop: choose a working set, solve it, tell the other variables, repeat."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count

import numpy as np

from svm_core.arrays import EPSILON, Floats, Ints
from svm_core.jit import compiled_brief
from svm_core.solver.gram import Gram
from svm_core.solver.pacing import Pace
from svm_core.solver.precision import rounding_noise
from svm_core.solver.problem import State
from svm_core.solver.selection import most_violating_pair
from svm_core.solver.working_set import choose, count_free, solve_block, step_cost

TRACE_CAP = 100_000
"""The most steps of plain SMO that a trace records, unless told otherwise."""


def violation(state: State) -> float:
    return most_violating_pair(state)[3]


@dataclass
class Descent:
    """One run downhill, which counts its steps."""

    max_steps: int
    shrinking: bool
    interrupted: Callable[[], bool]
    pace: Pace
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
                chosen = choose(state, max(free, len(rows) // 4), keep_free=True, luck=0.0, seed=0)
                part = state.take(chosen)
                smaller = gram.successor(gram.kernel, gram.X[rows[chosen]])
                self.run(smaller, np.arange(len(chosen)), part, max(tol, gap / 50))
            else:
                chosen, gain, newton_cost = self.pace.plan(gram, state, free, gap, self.steps)
                part = state.take(chosen)
                self._solve_block(gram, rows[chosen], part, max(tol, gap / gain), newton_cost)
            if not _publish(gram, rows, state, chosen, part.coef):
                return

    def _solve_block(
        self, gram: Gram, rows: Ints, part: State, tol: float, newton_cost: float
    ) -> None:
        # An indefinite kernel has many local optima. Plain SMO finds the one that a trace shows.
        least_smo = TRACE_CAP - self.steps if gram.is_indefinite else 0
        # Come up for air about once a second, so that the caller can interrupt.
        budget = min(self.max_steps - self.steps, 10**9 // step_cost(len(rows)))
        self.steps += solve_block(gram.block(rows), part, tol, least_smo, newton_cost, budget)


def _publish(gram: Gram, rows: Ints, state: State, chosen: Ints, coef: Floats) -> bool:
    """Adopt new values for the chosen variables and update every error. False if none is new."""
    moved_rows, changes = _adopt(state, rows, chosen, coef)
    _add_by_row(state.errors, rows, gram.times(moved_rows, changes))
    return len(changes) > 0


# A round's bookkeeping is compiled too: while Python runs, a search's other threads must wait.
@compiled_brief
def _adopt(state: State, rows: Ints, chosen: Ints, coef: Floats) -> tuple[Ints, Floats]:
    moved_rows, changes, moved = np.empty_like(chosen), np.empty_like(coef), 0
    for k, t in enumerate(chosen):
        moved_rows[moved], changes[moved] = rows[t], coef[k] - state.coef[t]
        moved += coef[k] != state.coef[t]
        state.coef[t] = coef[k]
    return moved_rows[:moved], changes[:moved]


@compiled_brief
def _add_by_row(errors: Floats, rows: Ints, by_row: Floats) -> None:
    for t in range(len(errors)):
        errors[t] += by_row[np.uint64(rows[t])]


def _worth_shrinking(gram: Gram, state: State, free: int) -> bool:
    """Whether long rows are being computed again and again for the sake of a few variables."""
    if not gram.rows_recomputable or free > len(state.coef) / 3:
        return False
    return gram.rows_recomputable > 1.5 * int(np.count_nonzero(state.coef)) + 1000


def _lost_in_rounding(gram: Gram, rows: Ints, state: State) -> bool:
    i, j, _, gap = most_violating_pair(state)
    norms = gram.norms[rows]
    blur = rounding_noise(state.coef, norms, max(norms[i], norms[j]))
    return bool(gap < 16 * (blur + EPSILON * abs(state.errors[i])))

"""Solve a dual problem, and know whether floating point really did."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from svm_core.arrays import EPSILON, Floats
from svm_core.errors import NotSeparableError
from svm_core.solver.bias import bias
from svm_core.solver.descent import Descent, violation
from svm_core.solver.gram import Gram
from svm_core.solver.kernel_checks import require_finite
from svm_core.solver.planning import COLD_START, SMALL_BLOCK, WARM_START, Planner
from svm_core.solver.precision import SafeBounds, snap_to_bounds, support_noise
from svm_core.solver.problem import DualProblem, State
from svm_core.solver.small import solve_small


class Guess(NamedTuple):
    """A feasible point near the optimum, with its errors. The solver changes both arrays."""

    coef: Floats
    errors: Floats
    is_single: bool = False
    """Whether the errors come from single-precision kernel rows."""


@dataclass(frozen=True)
class DualSolution:
    state: State
    steps: int
    violation: float
    bound_share: float
    """1, or the share of the requested bounds that floating point could honour."""
    converged: bool
    is_single: bool

    @cached_property
    def biases(self) -> list[float]:
        """One for each group."""
        return [bias(self.state, group) for group in range(len(self.state.groups) - 1)]


def solve(
    problem: DualProblem,
    gram: Gram,
    tol: float,
    max_steps: int = -1,
    shrinking: bool = True,
    guess: Guess | None = None,
    checkpoint: Callable[[], None] = lambda: None,
) -> DualSolution:
    """Minimise in at most `max_steps` steps (−1: a generous limit).

    `checkpoint` is called once a round, and may raise to abandon the work.
    """
    if max_steps < 0:
        max_steps = max(10**7, 100 * len(problem.rows))
    if len(problem.rows) <= SMALL_BLOCK and gram.has_whole:
        checkpoint()
        coef = (guess.coef if guess else problem.start).copy()
        state = problem.state(coef, np.empty(len(coef)))
        strategy = WARM_START if guess else COLD_START
        steps, gap = solve_small(
            gram.whole, problem.rows, problem.target, state, tol, strategy.newton_cost, max_steps
        )
        if gap < tol:
            return DualSolution(state, steps, gap, 1.0, converged=True, is_single=False)
    return _solve_by_working_sets(problem, gram, tol, max_steps, shrinking, guess, checkpoint)


def _solve_by_working_sets(
    problem: DualProblem,
    gram: Gram,
    tol: float,
    max_steps: int,
    shrinking: bool,
    guess: Guess | None,
    checkpoint: Callable[[], None],
) -> DualSolution:
    norms = gram.norms[problem.rows]
    bounds = SafeBounds(problem, norms, max(tol, 1e-5) / 4)
    # Rounding may use up a quarter of tol. Double precision, of relative error ε, uses less.
    headroom = tol / 4 / (bounds.worst_noise + 1e-300)
    gram.allow_rounding(EPSILON * headroom)
    if not bounds.are_as_requested:
        guess = None  # It may lie outside the reduced bounds.
    state = _first_state(problem, gram, guess)

    def interrupted() -> bool:
        checkpoint()
        return bounds.is_diverging(state)

    planner = Planner(WARM_START if guess else COLD_START)
    descent = Descent(max_steps, shrinking, interrupted, planner)
    while True:
        state = bounds.apply(state)
        descent.run(gram, problem.rows, state, tol)
        if descent.steps >= descent.max_steps or not bounds.grow(state):
            break
        state.errors[:] = errors_at(problem, gram, state.coef)

    if bounds.worst_noise > tol / 1000:
        # Updates in such large numbers may have drifted: trust only errors computed afresh.
        state.errors[:] = errors_at(problem, gram, state.coef)
        descent.run(gram, problem.rows, state, tol)

    require_finite(state.errors)
    snap_to_bounds(state, norms, tol)
    held_back = bounds.are_binding(state)
    if held_back and bounds.is_hard_margin:
        raise not_separable()
    gap = certain_violation(state, norms)
    share = bounds.share if held_back else 1.0
    converged = gap < tol and not held_back
    return DualSolution(state, descent.steps, gap, share, converged, gram.is_single)


def _first_state(problem: DualProblem, gram: Gram, guess: Guess | None) -> State:
    if guess and guess.is_single == gram.is_single:
        return problem.state(guess.coef, guess.errors)
    coef = guess.coef if guess else problem.start.copy()
    return problem.state(coef, errors_at(problem, gram, coef))


def certain_violation(state: State, norms: Floats) -> float:
    """The worst KKT violation, or the rounding noise if that could hide a larger one."""
    return max(violation(state), support_noise(state.coef, norms))


def errors_at(problem: DualProblem, gram: Gram, coef: Floats) -> Floats:
    by_row = np.bincount(problem.rows, coef).astype(np.float64, copy=False)  # α and α* may cancel.
    support = by_row.nonzero()[0]
    if len(support) == 0:
        return -problem.target
    return gram.times(support, by_row[support])[problem.rows] - problem.target


def not_separable() -> NotSeparableError:
    return NotSeparableError(
        "There is no hard margin: this kernel cannot separate the classes, or only by a gap "
        "too thin to compute. Use a finite C, standardised features or a more flexible kernel."
    )

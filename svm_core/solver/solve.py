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
from svm_core.solver.pacing import COLD, SMALL_BLOCK, WARM, Pace
from svm_core.solver.precision import Ladder, support_noise, sweep_crumbs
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
        state, style = problem.state(coef, np.empty(len(coef))), WARM if guess else COLD
        steps, gap = solve_small(
            gram.whole, problem.rows, problem.target, state, tol, style.newton_cost, max_steps
        )
        if gap < tol:
            return DualSolution(state, steps, gap, 1.0, converged=True, is_single=False)
    return _solve_with_care(problem, gram, tol, max_steps, shrinking, guess, checkpoint)


def _solve_with_care(
    problem: DualProblem,
    gram: Gram,
    tol: float,
    max_steps: int,
    shrinking: bool,
    guess: Guess | None,
    checkpoint: Callable[[], None],
) -> DualSolution:
    norms = gram.norms[problem.rows]
    ladder = Ladder(problem, norms, max(tol, 1e-5) / 4)
    # Rounding may use up a quarter of tol. Double precision, of relative error ε, uses less.
    headroom = tol / 4 / (ladder.worst_noise + 1e-300)
    gram.allow_rounding(EPSILON * headroom)
    if not ladder.is_at_top:
        guess = None  # It may lie above the first rung.
    state = _first_state(problem, gram, guess)

    def interrupted() -> bool:
        checkpoint()
        return ladder.is_running_away(state)

    descent = Descent(max_steps, shrinking, interrupted, Pace(WARM if guess else COLD))
    while True:
        state = ladder.confine(state)
        descent.run(gram, problem.rows, state, tol)
        if descent.steps >= descent.max_steps or not ladder.climb(state):
            break
        state.errors[:] = errors_at(problem, gram, state.coef)

    if ladder.worst_noise > tol / 1000:
        # Updates in such large numbers may have drifted: trust only errors computed afresh.
        state.errors[:] = errors_at(problem, gram, state.coef)
        descent.run(gram, problem.rows, state, tol)

    require_finite(state.errors)
    sweep_crumbs(state, norms, tol)
    pressed = ladder.is_pressed(state)
    if pressed and ladder.is_endless:
        raise not_separable()
    gap = certain_violation(state, norms)
    share = ladder.share if pressed else 1.0
    return DualSolution(state, descent.steps, gap, share, gap < tol and not pressed, gram.is_single)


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

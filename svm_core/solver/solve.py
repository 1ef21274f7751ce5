"""Solve a dual problem, and know whether floating point really did.

f(x) is a sum of terms as large as C·K that must cancel to within tol. With a huge C or
unscaled features they cannot. So the bounds start no higher than is safe and rise only while
the solution presses on them and rounding allows. If that stops short, the result is the exact
model for a smaller C, and says so; with infinite bounds it means that no hard margin exists.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from svm_core.arrays import EPSILON, Floats
from svm_core.errors import NotSeparableError
from svm_core.jit import compiled_brief
from svm_core.solver.bias import bias
from svm_core.solver.descent import Descent, rounding_noise, violation
from svm_core.solver.gram import Gram, require_finite
from svm_core.solver.pacing import COLD, WARM, Pace
from svm_core.solver.problem import DualProblem, State


class Guess(NamedTuple):
    """A feasible point near the optimum, with its errors. The solver changes both arrays."""

    coef: Floats
    errors: Floats
    is_single: bool = False
    """Whether the errors come from single-precision kernel rows."""


@dataclass(frozen=True)
class Solution:
    state: State
    steps: int
    violation: float
    bound_share: float
    """1, or the share of the requested bounds that floating point could honour."""
    converged: bool
    is_single: bool

    @property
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
) -> Solution:
    """Minimise in at most `max_steps` steps (−1: a generous limit).

    `checkpoint` is called once a round, and may raise to abandon the work.
    """
    norms = gram.norms[problem.rows]
    ladder = _Ladder(problem, norms, max(tol, 1e-5) / 4)
    gram.allow_rounding(EPSILON * tol / 4 / (ladder.worst_noise + 1e-300))
    pace = Pace(WARM)
    if guess is None or not ladder.is_at_top:
        pace = Pace(COLD)
        guess = Guess(problem.start.copy(), errors_at(problem, gram, problem.start))
    elif guess.is_single != gram.is_single:
        guess.errors[:] = errors_at(problem, gram, guess.coef)
    state = problem.state(guess.coef, guess.errors)

    def interrupted() -> bool:
        checkpoint()
        return ladder.is_running_away(state)

    limit = max_steps if max_steps >= 0 else max(10**7, 100 * len(norms))
    descent = Descent(limit, shrinking, interrupted, pace)
    while True:
        state = ladder.confine(state)
        descent.run(gram, problem.rows, state, tol)
        if descent.steps >= descent.max_steps or not ladder.climb(state):
            break
        state.errors[:] = errors_at(problem, gram, state.coef)

    if (
        ladder.worst_noise > tol / 1000
        and rounding_noise(state.coef, norms, norms.max()) > tol / 1000
    ):
        # Updates in such large numbers may have drifted: trust only errors computed afresh.
        state.errors[:] = errors_at(problem, gram, state.coef)
        descent.run(gram, problem.rows, state, tol)

    require_finite(state.errors)
    pressed = ladder.is_pressed(state)
    if pressed and ladder.is_endless:
        raise not_separable()
    gap = certain_violation(state, norms)
    share = ladder.share if pressed else 1.0
    return Solution(state, descent.steps, gap, share, gap < tol and not pressed, gram.is_single)


def certain_violation(state: State, norms: Floats) -> float:
    """The worst KKT violation, or the rounding noise if that could hide a larger one."""
    return max(violation(state), _support_noise(state.coef, norms))


@compiled_brief
def _support_noise(coef: Floats, norms: Floats) -> float:
    """The rounding noise in f at the support vector of largest norm."""
    norm = 0.0
    for t in range(len(coef)):
        norm = max(norm, norms[t] * (coef[t] != 0))
    return rounding_noise(coef, norms, norm)


def errors_at(problem: DualProblem, gram: Gram, coef: Floats) -> Floats:
    support = coef.nonzero()[0]
    if len(support) == 0:
        return -problem.target
    return gram.times(problem.rows[support], coef[support])[problem.rows] - problem.target


def not_separable() -> NotSeparableError:
    return NotSeparableError(
        "There is no hard margin: this kernel cannot separate the classes, or only by a gap "
        "too thin to compute. Use a finite C, standardised features or a more flexible kernel."
    )


class _Ladder:
    """Bounds that rise toward the requested ones. Rungs are powers of 2, so scaling is exact."""

    def __init__(self, problem: DualProblem, norms: Floats, allowed_noise: float) -> None:
        self._norms, self._allowed_noise = norms, allowed_noise
        self._lower, self._upper = problem.lower, problem.upper
        widths = problem.upper - problem.lower
        widest = float(widths.max())
        self.is_endless = math.isinf(widest)
        if self.is_endless:
            self._lower, self._upper = np.sign(problem.lower), np.sign(problem.upper)
            widths, widest = self._upper - self._lower, 1.0
        self._top = math.inf if self.is_endless else 1.0
        worst_noise = rounding_noise(widths / widest, norms, norms.max())
        self.worst_noise = math.inf if self.is_endless else worst_noise * widest
        """The rounding noise if every variable sat at its requested bound."""
        safe = _power_of_two_below(allowed_noise / worst_noise, widest)
        # A start other than 0 fixes sums that lower bounds might not be able to reach.
        self.share = 1.0 if problem.start.any() else min(safe, self._top)

    @property
    def is_at_top(self) -> bool:
        return self.share == self._top

    def confine(self, state: State) -> State:
        if self.is_at_top:
            return state._replace(lower=self._lower, upper=self._upper)
        return state._replace(lower=self._lower * self.share, upper=self._upper * self.share)

    def is_pressed(self, state: State) -> bool:
        """Whether some variable is held back by a bound that the problem did not ask for."""
        if self.is_at_top:
            return False
        at_bound = (state.coef == state.lower) | (state.coef == state.upper)
        return bool(state.coef[at_bound].any())

    def is_running_away(self, state: State) -> bool:
        """Whether α, with no bound of its own, has met a rung that is huge for a typical row.

        Solving such a rung to the end would take long, only to confirm that it is pressed.
        """
        if not (self.is_endless and self.is_pressed(state)):
            return False
        typical_noise = EPSILON * self.share * float(np.median(self._norms)) ** 2
        return typical_noise > 1e-5 * self._allowed_noise

    def climb(self, state: State) -> bool:
        """Raise the bounds, and the solution with them, if that is both needed and safe."""
        if not self.is_pressed(state):
            return False
        noise = _support_noise(state.coef, self._norms)
        factor = min(_power_of_two_below(self._allowed_noise, noise), 1024, self._top / self.share)
        if factor < 2:
            return False
        self.share *= factor
        state.coef[:] *= factor
        return True


def _power_of_two_below(numerator: float, denominator: float) -> float:
    return math.ldexp(
        1.0, min(math.floor(math.log2(numerator) - math.log2(denominator + 1e-300)), 1000)
    )

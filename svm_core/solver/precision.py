"""How far floating point can be trusted, and bounds that stay within that.

f(x) is a sum of terms as large as C·K that must cancel to within tol. With a huge C or
unscaled features they cannot. So the bounds start no higher than is safe and rise only while
they hold the solution back and rounding allows. If that stops short, the result is the exact
model for a smaller C, and says so; with infinite bounds it means that no hard margin exists.
"""

import math

import numpy as np

from svm_core.arrays import EPSILON, Floats
from svm_core.jit import compiled_brief
from svm_core.primitives import each, max_of, minimum, sum_of, where
from svm_core.solver.problem import DualProblem, State


@compiled_brief
def rounding_noise(coef: Floats, norms: Floats, norm: float) -> float:
    """How far rounding blurs Σⱼ coefⱼK(xⱼ, x), for an x of this norm in feature space."""
    total = 0.0
    for t in each(len(coef)):
        total += sum_of((coef[t] * norms[t]) ** 2)
    return float(EPSILON * math.sqrt(total) * norm)


@compiled_brief
def support_noise(coef: Floats, norms: Floats) -> float:
    """The rounding noise in f at the support vector of largest norm."""
    norm = 0.0
    for t in each(len(coef)):
        norm = max(norm, max_of(norms[t] * (coef[t] != 0)))
    return rounding_noise(coef, norms, norm)


@compiled_brief
def snap_to_bounds(state: State, norms: Floats, tol: float) -> None:
    """Put on its bound any variable that only the rounding of all the others keeps off it.

    Such a variable would count as free, and fix b at one end of its interval.
    """
    coef, _, lower, upper, _ = state
    largest = longest = 0.0
    for t in each(len(coef)):
        largest, longest = max(largest, max_of(abs(coef[t]))), max(longest, max_of(norms[t]))
    harmless = np.divide(1e-6 * tol, longest**2)  # Infinite if every kernel value is 0.
    negligible = min(4 * len(coef) * EPSILON * largest, harmless)
    for t in each(len(coef)):
        below, above = coef[t] - lower[t], upper[t] - coef[t]
        nearest = where(below < above, lower[t], upper[t])
        coef[t] = where(minimum(below, above) < negligible, nearest, coef[t])


class SafeBounds:
    """Bounds that rise toward the requested ones. They grow by powers of 2, which is exact."""

    def __init__(self, problem: DualProblem, norms: Floats, allowed_noise: float) -> None:
        self._norms, self._allowed_noise = norms, allowed_noise
        self._lower, self._upper = problem.lower, problem.upper
        widths = problem.upper - problem.lower
        widest = float(widths.max())
        self.is_hard_margin = math.isinf(widest)
        if self.is_hard_margin:
            self._lower, self._upper = np.sign(problem.lower), np.sign(problem.upper)
            widths, widest = self._upper - self._lower, 1.0
        self._requested_share = math.inf if self.is_hard_margin else 1.0
        worst_noise = rounding_noise(widths / widest, norms, norms.max())
        self.worst_noise = math.inf if self.is_hard_margin else worst_noise * widest
        """The rounding noise if every variable sat at its requested bound."""
        safe = _power_of_two_below(allowed_noise / worst_noise, widest)
        # A start other than 0 fixes sums that lower bounds might not be able to reach.
        self.share = 1.0 if problem.start.any() else min(safe, self._requested_share)

    @property
    def are_as_requested(self) -> bool:
        return self.share == self._requested_share

    def apply(self, state: State) -> State:
        return state._replace(lower=self._lower * self.share, upper=self._upper * self.share)

    def are_binding(self, state: State) -> bool:
        """Whether some variable is held back by a bound that the problem did not ask for."""
        if self.are_as_requested:
            return False
        at_bound = (state.coef == state.lower) | (state.coef == state.upper)
        return bool(state.coef[at_bound].any())

    def is_diverging(self, state: State) -> bool:
        """Whether α, with no bound of its own, has met one of ours that is huge for a typical row.

        Solving to the end would take long, only to confirm that these bounds hold α back.
        """
        if not (self.is_hard_margin and self.are_binding(state)):
            return False
        typical_noise = EPSILON * self.share * float(np.median(self._norms)) ** 2
        return typical_noise > 1e-5 * self._allowed_noise

    def grow(self, state: State) -> bool:
        """Raise the bounds, and the solution with them, if that is both needed and safe."""
        if not self.are_binding(state):
            return False
        noise = support_noise(state.coef, self._norms)
        safe = _power_of_two_below(self._allowed_noise, noise)
        factor = min(safe, 1024, self._requested_share / self.share)
        if factor < 2:
            return False
        self.share *= factor
        state.coef[:] *= factor
        return True


def _power_of_two_below(numerator: float, denominator: float) -> float:
    exponent = math.floor(math.log2(numerator) - math.log2(denominator + 1e-300))
    return math.ldexp(1.0, min(exponent, 1000))

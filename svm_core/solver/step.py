"""The heart of SMO: solve for two variables exactly, with all others held still."""

from typing import NamedTuple

from svm_core.arrays import EPSILON, Floats
from svm_core.jit import compiled, compiled_inline
from svm_core.primitives import Values, each, minimum, where
from svm_core.solver.problem import State

# With no upward curvature the best point is an end of the segment. Dividing by this in
# place of η sends the step far past that end, and clipping brings it back.
FLAT = 1e-100


class Step(NamedTuple):
    """The working of one pair step, in terms of coefⱼ."""

    eta: float
    low: float
    high: float
    unclipped: float


# A lesson shows the lines between the `lesson:` marks, with a value beside each marked line.
@compiled
def pair_step(K: Floats, state: State, i: int, j: int) -> Step:
    """Move coefᵢ and coefⱼ to their best values, keeping their sum, and update the errors."""
    # lesson: begin
    coef, errors, lower, upper, _ = state
    old_i, old_j = coef[i], coef[j]
    total = old_i + old_j

    # Along the line coefᵢ + coefⱼ = total, the objective is a parabola of curvature η.
    eta = K[i, i] + K[j, j] - 2 * K[i, j]  # lesson: eta
    unclipped = old_j + (errors[i] - errors[j]) / max(eta, FLAT)  # lesson: unclipped

    # Both variables must stay within their bounds, which leaves the segment [L, H].
    low = max(lower[j], total - upper[i])  # lesson: low
    high = min(upper[j], total - lower[i])  # lesson: high
    clipped = min(max(unclipped, low), high)  # lesson: clipped

    size = abs(old_i) + abs(old_j) + abs(clipped)
    coef[i] = snap(total - clipped, lower[i], upper[i], size)
    coef[j] = snap(clipped, lower[j], upper[j], size)

    change_i, change_j, K_i, K_j = coef[i] - old_i, coef[j] - old_j, K[i], K[j]
    for t in each(len(errors)):
        errors[t] += change_i * K_i[t] + change_j * K_j[t]
    return Step(eta, low, high, unclipped)
    # lesson: end


@compiled_inline
def snap(value: Values, lower: Values, upper: Values, size: Values) -> Values:
    """Put a value exactly on its bound if only rounding, in numbers of this size, keeps it off."""
    rounding = 8 * EPSILON * size
    is_at_lower = value - lower <= minimum(rounding, upper - value)
    return where(is_at_lower, lower, where(upper - value <= rounding, upper, value))

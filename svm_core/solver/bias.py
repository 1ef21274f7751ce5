"""The bias b, which the dual leaves out."""

from svm_core.jit import compiled_brief
from svm_core.primitives import each_between, sum_of
from svm_core.solver.problem import State
from svm_core.solver.selection import extremes


@compiled_brief
def bias(state: State, group: int) -> float:
    """The b that puts a group's free support vectors on their margin.

    Each of them has error + b = 0, and their mean is steadier than any one. With none, the
    others only confine b to an interval: take its middle, or its one finite end.
    """
    coef, errors, lower, upper, groups = state
    total, free = 0.0, 0
    for t in each_between(groups[group], groups[group + 1]):
        is_free = (lower[t] < coef[t]) & (coef[t] < upper[t])
        total += sum_of(errors[t] * is_free)
        free += sum_of(is_free)
    if free:
        return float(-total / free)
    i, j = extremes(state, group)
    if i < 0 and j < 0:
        return 0.0
    return float(-(errors[i if i >= 0 else j] + errors[j if j >= 0 else i]) / 2)

"""Each kind of SVM, written as the solver's one dual problem."""

import numpy as np

from svm_core.arrays import Floats
from svm_core.jit import compiled_brief
from svm_core.solver.problem import DualProblem


def c_svc(signs: Floats, costs: Floats) -> DualProblem:
    """Maximise Σα − ½‖w‖² subject to 0 ≤ αᵢ ≤ costs[i] and Σαᵢyᵢ = 0."""
    count = len(signs)
    lower, upper = _signed_bounds(signs, costs)
    return DualProblem(
        target=signs,
        lower=lower,
        upper=upper,
        start=np.zeros(count),
        rows=np.arange(count),
        groups=np.array([0, count]),
    )


@compiled_brief
def _signed_bounds(signs: Floats, costs: Floats) -> tuple[Floats, Floats]:
    return np.minimum(signs * costs, 0.0), np.maximum(signs * costs, 0.0)

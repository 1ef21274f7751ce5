"""Each kind of SVM, written as the solver's one dual problem."""

import numpy as np

from svm_core.arrays import Floats
from svm_core.solver.problem import DualProblem


def c_svc(signs: Floats, costs: Floats) -> DualProblem:
    """Maximise Σα − ½‖w‖² subject to 0 ≤ αᵢ ≤ costs[i] and Σαᵢyᵢ = 0."""
    count = len(signs)
    return DualProblem(
        target=signs,
        lower=np.where(signs > 0, 0.0, -costs),
        upper=np.where(signs > 0, costs, 0.0),
        start=np.zeros(count),
        rows=np.arange(count),
        groups=np.array([0, count]),
    )

"""A Scene's fit and trace, each computed once."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from svm_core import SVC, InputError, Trace, trace_smo
from svm_core.readings import Readings
from svm_core.solver.gram import Gram
from svm_core.solver.solve import solve
from svm_ui.scene import Model, Points, Run

TOL = 1e-4
"""Tighter than scikit-learn's default, so that the three digits shown are right."""

MAX_FIT_STEPS = 300_000
"""Keeps the worst request to a few seconds. The page says when a fit runs out."""


@dataclass(frozen=True)
class Fit:
    readings: Readings
    converged: bool
    is_C_reduced: bool
    """Whether floating point could not honour the C asked for. `readings.C` is the one used."""
    is_indefinite: bool


def _estimator(model: Model, C: float) -> SVC:
    return SVC(
        kernel=model.kernel,
        C=C,
        gamma=model.gamma,
        degree=model.degree,
        coef0=model.coef0,
        tol=TOL,
    )


@lru_cache(maxsize=128)
def fit(points: Points, model: Model) -> Fit | InputError:
    """The optimum, or the reason that there is none: that is worth remembering too."""
    if len(points) == 0:
        return InputError("Click on the board to add points, or choose an example under Data.")
    if len(set(points.y)) == 1:
        missing = "−1" if points.y[0] > 0 else "+1"
        return InputError(
            "An SVM separates two classes. Choose {label} above the board and add a point.",
            label=missing,
        )
    # `SVC.fit` reports through warnings, which one thread cannot catch without hiding another's.
    posed = _estimator(model, model.bound).pose(points.X, points.y)
    gram = Gram(posed.space.kernel, posed.space.points, megabytes=256)
    try:
        solution = solve(posed.problem, gram, TOL, MAX_FIT_STEPS)
    except InputError as error:
        return error.with_traceback(None)
    coef, share = solution.state.coef, solution.bound_share
    b = posed.intercept(coef, solution.biases[0])
    C = model.bound * share
    readings = Readings(posed.space.kernel, points.X, points.y, np.abs(coef), b, C, TOL)
    converged = solution.violation < TOL
    return Fit(readings, converged, share < 1, gram.is_indefinite)


@lru_cache(maxsize=16)
def trace(points: Points, model: Model, C: float, run: Run) -> Trace:
    """The steps toward the fit, which gives the C that it could use."""
    estimator = _estimator(model, C)
    return trace_smo(estimator, points.X, points.y, run.selection, pairs=dict(run.chosen))

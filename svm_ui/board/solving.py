"""A Scene's fit and trace, each computed once."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from svm_core import SVC, InputError, Trace, kernels, trace_smo
from svm_core.arrays import Floats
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
    usable_C: float | None
    """The C that was used, where floating point could not honour the one asked for."""
    is_indefinite: bool


def readings_at(points: Points, model: Model, alpha: Floats, b: float) -> Readings:
    kernel = kernels.by_name(model.kernel, model.gamma, model.coef0, model.degree)
    return Readings(kernel, points.X, points.y, alpha, b, model.bound, TOL)


def _estimator(model: Model) -> SVC:
    return SVC(
        kernel=model.kernel,
        C=model.bound,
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
    posed = _estimator(model).pose(points.X, points.y)
    gram = Gram(posed.space.kernel, posed.space.points, megabytes=256)
    try:
        solution = solve(posed.problem, gram, TOL, MAX_FIT_STEPS)
    except InputError as error:
        return error.with_traceback(None)
    coef, share = solution.state.coef, solution.bound_share
    readings = readings_at(points, model, np.abs(coef), posed.intercept(coef, solution.biases[0]))
    usable_C = model.C * share if share < 1 else None
    return Fit(readings, solution.converged, usable_C, gram.is_indefinite)


@lru_cache(maxsize=16)
def trace(points: Points, model: Model, run: Run) -> Trace:
    return trace_smo(_estimator(model), points.X, points.y, run.selection, pairs=dict(run.chosen))

"""A Scene's fit and trace, each computed once."""

from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import lru_cache
from threading import Semaphore
from typing import Any

import numpy as np

from svm_core import InputError, Trace, trace_smo
from svm_core.arrays import Floats, Ints
from svm_core.estimators.one_vs_one import pairs_of
from svm_core.estimators.svm import Part, Posed
from svm_core.readings import Readings, TubeReadings
from svm_core.trace import TraceState, Variables
from svm_core.training import Trained
from svm_lab.components.board.kernel_recipe import kernel_of
from svm_lab.components.board.parameters import CLASS_NAMES
from svm_lab.components.board.scene import Model, Points, Run, Scene

TOL = 1e-4
"""Tighter than scikit-learn's default, so that the three digits shown are right."""

MAX_FIT_STEPS = 300_000
"""Keeps the worst request to a few seconds. The page says when a fit runs out."""


@dataclass(frozen=True, eq=False)
class Fit:
    """One solved dual problem."""

    readings: Readings
    rows: Ints
    """The points that took part. With several classes, those of one pair."""
    labels: tuple[int, int]
    """The classes on the negative and the positive side."""
    converged: bool
    bound_share: float
    """1, or the share of C that floating point could honour."""
    is_indefinite: bool
    sigmoid: Floats | None

    def readings_at(self, state: TraceState) -> Readings:
        alpha = state.alpha if isinstance(self.readings, TubeReadings) else state.alpha[self.rows]
        return replace(self.readings, alpha=alpha, b=state.b, level=state.level)


@dataclass(frozen=True, eq=False)
class Solved:
    estimator: Any
    fits: list[Fit]
    """One, or one for each pair of classes."""

    def fit_for(self, versus: str) -> Fit | None:
        """None stands for the vote of all."""
        named = (fit for fit in self.fits if versus == "{},{}".format(*fit.labels))
        return self.fits[0] if len(self.fits) == 1 else next(named, None)


def data_of(points: Points, model: Model) -> tuple[Floats, Any]:
    return model.kind.task.data(points.X, points.y)


def estimator_of(points: Points, model: Model, **changes: Any) -> Any:
    params = {
        "kernel": model.kernel if model.has_plain_kernel else kernel_of(model),
        "C": model.bound,
        "class_weight": {label: model.weight_of(label) for label in points.labels},
        "tol": TOL,
        "max_iter": MAX_FIT_STEPS,
        "cache_size": 256,
        "random_state": 0,
    }
    params = vars(model) | params | changes
    estimator = model.kind.estimator
    return estimator(**{name: params[name] for name in _names(estimator) & params.keys()})


@lru_cache
def _names(estimator: Any) -> frozenset[str]:
    return frozenset(estimator().get_params())


def solve_afresh(points: Points, model: Model, probability: bool = False) -> Solved | InputError:
    """The optimum, or the reason that there is none: that is worth remembering too."""
    if len(points) == 0:
        return InputError("Click on the board to add points, or choose an example under Data.")
    if model.kind.task.has_classes and len(points.labels) == 1:
        return InputError(
            "An SVM separates two classes. Choose {label} above the board and add a point.",
            label=CLASS_NAMES[-1 if points.y[0] > 0 else 1],
        )
    estimator = estimator_of(points, model, probability=probability)
    # `fit` reports through warnings, which one thread cannot catch without hiding another's.
    try:
        posed = estimator.pose(*data_of(points, model))
        trained = estimator.fit_posed(posed)
    except InputError as error:
        return error.with_traceback(None)
    labels, sigmoids = [[-1, 1]], getattr(estimator, "sigmoids_", None)
    if model.kind.task.has_classes:
        labels = estimator.classes_[pairs_of(len(estimator.classes_))].tolist()
    fits = [
        _fit(posed, posed.parts[k], trained[k], (a, b), None if sigmoids is None else sigmoids[k])
        for k, (a, b) in enumerate(labels)
    ]
    return Solved(estimator, fits)


solve = lru_cache(maxsize=128)(solve_afresh)


def required(solved: Solved | InputError) -> Solved:
    if isinstance(solved, InputError):  # Raising the cached one would pile tracebacks on it.
        raise InputError(solved.template, **solved.values)
    return solved


def only_fit(scene: Scene) -> Fit:
    return required(solve(scene.points, scene.model, scene.wants_probability)).fits[0]


def _fit(
    posed: Posed, part: Part, trained: Trained, labels: tuple[int, int], sigmoid: Floats | None
) -> Fit:
    formulation, solution, rows = trained.formulation, trained.solution, part.rows
    alpha, _, b, level = Variables(posed, part, formulation).read(
        solution.state.coef, solution.biases
    )
    limits = np.empty(len(rows))
    limits[formulation.problem.rows] = formulation.problem.upper - formulation.problem.lower
    kind, alpha = (TubeReadings, alpha) if formulation.is_regression else (Readings, alpha[rows])
    share, tol = solution.bound_share, trained.tol
    readings = kind(
        posed.space.kernel, posed.X[rows], part.targets, alpha, b, limits * share, tol, level
    )
    converged = solution.converged or (share < 1 and solution.violation < tol)
    return Fit(readings, rows, labels, converged, share, trained.is_indefinite, sigmoid)


def trace_of(scene: Scene, fit: Fit) -> Trace:
    """The steps toward a fit, which gives its classes and the share of C that it could use."""
    return _trace(scene.points, scene.model, fit.labels, fit.bound_share, scene.run)


# A crowded board's trace takes a core and up to 128 MB for seconds, so those wait their turn.
_CROWDED, _CROWDED_TRACES = 500, Semaphore(1)


@lru_cache(maxsize=16)
def _trace(points: Points, model: Model, labels: tuple[int, int], share: float, run: Run) -> Trace:
    with _CROWDED_TRACES if len(points) > _CROWDED else nullcontext():
        return trace_smo(
            estimator_of(points, model, C=model.bound * share),
            *data_of(points, model),
            run.selection,
            pairs=dict(run.chosen),
            classes=labels if model.kind.task.has_classes else None,
        )

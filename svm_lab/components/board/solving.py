"""A Scene's fit and trace, each computed once."""

from contextlib import nullcontext
from functools import lru_cache
from threading import Semaphore
from typing import Any

from svm_core import InputError, Trace, models, trace_smo
from svm_core.arrays import Floats
from svm_core.models import FittedSVM, Submodel, SVMSettings
from svm_lab.components.board.kernel_recipe import kernel_of
from svm_lab.components.board.parameters import CLASS_NAMES
from svm_lab.components.board.scene import Model, Points, Run, Scene

TOL = 1e-4
"""Tighter than scikit-learn's default, so that the three digits shown are right."""

MAX_FIT_STEPS = 300_000
"""Keeps the worst request to a few seconds. The page says when a fit runs out."""


def data_of(points: Points, model: Model) -> tuple[Floats, Any]:
    return model.kind.task.data(points.X, points.y)


def settings_of(points: Points, model: Model, **changes: Any) -> SVMSettings:
    params = {
        "kernel": model.kernel if model.has_plain_kernel else kernel_of(model),
        "C": model.bound,
        "class_weight": {label: model.weight_of(label) for label in points.labels},
        "tol": TOL,
        "max_iter": MAX_FIT_STEPS,
        "cache_size": 256,
        "random_state": 0,
    }
    return model.kind.settings_class.pick(vars(model) | params | changes)


def solve_afresh(points: Points, model: Model, probability: bool = False) -> FittedSVM | InputError:
    """The optimum, or the reason that there is none: that is worth remembering too."""
    if len(points) == 0:
        return InputError("Click on the board to add points, or choose an example under Data.")
    if model.kind.task.has_classes and len(points.labels) == 1:
        return InputError(
            "An SVM separates two classes. Choose {label} above the board and add a point.",
            label=CLASS_NAMES[-1 if points.y[0] > 0 else 1],
        )
    try:
        settings = settings_of(points, model, probability=probability)
        return models.fit(settings, *data_of(points, model))
    except InputError as error:
        return error.with_traceback(None)


solve = lru_cache(maxsize=128)(solve_afresh)


def required(fitted: FittedSVM | InputError) -> FittedSVM:
    if isinstance(fitted, InputError):  # Raising the cached one would pile tracebacks on it.
        raise InputError(fitted.template, **fitted.values)
    return fitted


def only_fit(scene: Scene) -> Submodel:
    return required(solve(scene.points, scene.model, scene.wants_probability)).submodels[0]


def submodel_for(fitted: FittedSVM, versus: str) -> Submodel | None:
    """The only one, or that of the pair of classes named. None stands for the vote of all."""
    named = (one for one in fitted.submodels if versus == "{},{}".format(*one.labels))
    return fitted.submodels[0] if len(fitted.submodels) == 1 else next(named, None)


def trace_of(scene: Scene, fit: Submodel) -> Trace:
    """The steps toward a fit, which gives its classes and the share of C that it could use."""
    return _trace(scene.points, scene.model, fit.labels, fit.bound_share, scene.run)


# A crowded board's trace takes a core and up to 128 MB for seconds, so those wait their turn.
_CROWDED, _CROWDED_TRACES = 500, Semaphore(1)


@lru_cache(maxsize=16)
def _trace(points: Points, model: Model, labels: tuple[int, int], share: float, run: Run) -> Trace:
    with _CROWDED_TRACES if len(points) > _CROWDED else nullcontext():
        return trace_smo(
            settings_of(points, model, C=model.bound * share),
            *data_of(points, model),
            run.selection,
            pairs=dict(run.chosen),
            classes=labels if model.kind.task.has_classes else None,
        )

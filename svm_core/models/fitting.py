"""Solve a training set's dual problems, and keep the support vectors."""

from functools import partial
from typing import overload

import numpy as np
from numpy.typing import ArrayLike

from svm_core.errors import Checkpoint
from svm_core.models.calibration import calibrate
from svm_core.models.classifier import FittedClassifier, orientation
from svm_core.models.fitted import FittedOneClass, FittedRegressor, FittedSVM
from svm_core.models.one_vs_one import pairs_of
from svm_core.models.settings import ClassifierSettings, OneClassSettings, SVMSettings
from svm_core.models.submodel import Submodel
from svm_core.models.training_set import TrainingSet, prepare
from svm_core.training import SolverOptions, TrainedFunction, train


@overload
def fit(
    settings: ClassifierSettings,
    X: ArrayLike,
    y: ArrayLike,
    sample_weight: ArrayLike | None = ...,
    *,
    checkpoint: Checkpoint = ...,
) -> FittedClassifier: ...
@overload
def fit(
    settings: SVMSettings,
    X: ArrayLike,
    y: ArrayLike | None = ...,
    sample_weight: ArrayLike | None = ...,
    *,
    checkpoint: Checkpoint = ...,
) -> FittedSVM: ...
def fit(
    settings: SVMSettings,
    X: ArrayLike,
    y: ArrayLike | None = None,
    sample_weight: ArrayLike | None = None,
    *,
    checkpoint: Checkpoint = lambda: None,
) -> FittedSVM:
    """Fit an SVM. It never warns: read `converged` on the model that it returns.

    Parameters
    ----------
    settings : SVMSettings
        Which of the five SVMs, and its parameters.
    X : array [row, feature]
        With a precomputed kernel, the kernel matrix.
    y : array [row]
        Classes or targets. A one-class SVM needs none.
    sample_weight : array [row], optional
        Multiplies each row's bound on α. A row of weight 0 counts as deleted.
    checkpoint : function, optional
        Called now and then. It may raise to abandon the fit.

    Examples
    --------
    >>> from svm_core.models import SVCSettings, fit
    >>> X, y = [[0, 0], [1, 1], [0, 1], [1, 0]], [0, 0, 1, 1]
    >>> model = fit(SVCSettings(C=10, gamma=1), X, y)
    >>> model, model.predict(X).tolist()
    (<FittedClassifier with 4 support vectors>, [0, 0, 1, 1])
    """
    return fit_prepared(prepare(settings, X, y, sample_weight), checkpoint)


def fit_prepared(data: TrainingSet, checkpoint: Checkpoint = lambda: None) -> FittedSVM:
    options = data.settings.solver_options(checkpoint)
    trained = [
        train(formulation, gram, options)
        for formulation, gram in zip(data.formulate_all(), data.grams(), strict=True)
    ]
    if isinstance(data.settings, ClassifierSettings):
        return _classifier(data.settings, data, trained, options)
    return _single_function(data, trained[0])


def _single_function(data: TrainingSet, trained: TrainedFunction) -> FittedSVM:
    coef, b, level = trained.function
    used, is_one_class = coef.nonzero()[0], isinstance(data.settings, OneClassSettings)
    fitted = FittedOneClass if is_one_class else partial(FittedRegressor, epsilon=max(0.0, level))
    return fitted(
        data.settings,
        data.space.support(data.X, data.kept[used]),
        dual_coef=coef[None, used],
        biases=np.array([_one_class_bias(trained) if is_one_class else b]),
        converged=trained.solution.converged,
        submodels=(Submodel(data, data.subproblems[0], trained),),
    )


def _one_class_bias(trained: TrainedFunction) -> float:
    """Just enough more, within tol, that rounding cannot make outliers of boundary rows."""
    state, b, tol = trained.solution.state, trained.function.b, trained.tol
    inside = state.errors[state.coef < state.upper]
    shortfall = min(-b - float(inside.min(initial=-b)), tol)
    rounding = tol / 4 if trained.solution.is_single else 1e-12 * abs(b) + 1e-6 * tol
    return b + shortfall + rounding


def _classifier(
    settings: ClassifierSettings,
    data: TrainingSet,
    trained: list[TrainedFunction],
    options: SolverOptions,
) -> FittedClassifier:
    count, submodels = len(data.classes), []
    sigmoids = calibrate(settings, data, options) if settings.probability else None
    # As in LIBSVM, each row has a coefficient for every class but its own.
    table, biases = np.zeros((count - 1, len(data.y))), np.empty(len(trained))
    for k, (i, j) in enumerate(pairs_of(count).tolist()):
        pair, sigmoid = data.subproblems[k], None if sigmoids is None else sigmoids[k]
        coef, biases[k], _ = trained[k].function
        table[np.where(pair.targets > 0, i, j - 1), pair.rows] = coef
        submodels.append(Submodel(data, pair, trained[k], sigmoid))
    used = np.logical_or.reduce(table).nonzero()[0]
    used = used[data.y[used].argsort(kind="stable")]
    return FittedClassifier(
        settings,
        data.space.support(data.X, data.kept[used]),
        dual_coef=orientation(count) * table[:, used],
        biases=orientation(count) * biases,
        converged=all(one.solution.converged for one in trained),
        submodels=tuple(submodels),
        classes=data.classes,
        support_counts=np.bincount(data.y[used], minlength=count),
        precedence=np.arange(count),
        sigmoids=sigmoids,
    )

"""Fit each pair's sigmoid on held-out scores. Training scores crowd at ±1, and would overstate."""

from contextlib import suppress
from numbers import Integral
from typing import Any

import numpy as np

from svm_core.arrays import Floats
from svm_core.models.probability import fit_sigmoid
from svm_core.models.settings import ClassifierSettings
from svm_core.models.training_set import TrainingSet
from svm_core.solver.gram import Gram
from svm_core.splits import deal_folds
from svm_core.training import NoMarginError, SolverOptions, train

FOLDS = 5


def calibrate(settings: ClassifierSettings, data: TrainingSet, options: SolverOptions) -> Floats:
    """The slope and shift of each pair of classes."""
    rng, sigmoids = _random_source(settings.random_state), []
    for (rows, signs, _), gram in zip(data.subproblems, data.grams(), strict=True):
        weights, folds = data.weights[rows], deal_folds(signs, rng, FOLDS)
        scores = np.empty(len(rows))
        for fold in np.unique(folds):
            held_out = folds == fold
            scored = _fold_scores(settings, signs, weights * ~held_out, gram, options)
            scores[held_out] = scored[held_out]
        sample_weights = weights / data.class_weights[data.y[rows]]
        sigmoids.append(fit_sigmoid(scores, signs, sample_weights))
    return np.array(sigmoids)


def _fold_scores(
    settings: ClassifierSettings, signs: Floats, weights: Floats, gram: Gram, options: SolverOptions
) -> Floats:
    present = signs[weights > 0]
    if (present == present[0]).all():
        return np.full(len(signs), present[0])
    with suppress(NoMarginError):
        return train(settings.formulate_fold(signs, weights), gram, options).scores()
    return np.zeros(len(signs))


def _random_source(seed: Any) -> Any:
    """As scikit-learn reads `random_state`: None means NumPy's global generator."""
    if isinstance(seed, Integral):
        return np.random.RandomState(int(seed))
    if seed is None or seed is np.random or isinstance(seed, np.random.RandomState):
        return seed or np.random
    raise ValueError(f"{seed!r} cannot be used to seed a numpy.random.RandomState instance")

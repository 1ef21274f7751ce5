"""The classic exercise: from six coordinates, is the position a draw?"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from time import perf_counter
from typing import Any

import numpy as np

from svm_core.arrays import Bools, Floats, Ints
from svm_core.chess.endgame import rook_hangs
from svm_core.chess.krkopt import krkopt
from svm_core.errors import InputError, checkpoint_for
from svm_core.models import FittedClassifier, SVCSettings, fit
from svm_core.roc import Roc, roc
from svm_core.scaling import Scaling
from svm_core.search.grid import Grid
from svm_core.search.refine import best_of, refined_search

Cancel = Callable[[], bool]

FOLDS = 5
TRAIN_SIZES = (200, 25_000)


@dataclass(frozen=True)
class Split:
    """Which rows train, and what the model sees of them."""

    seed: int = 0
    train_size: int = 5000
    distances: bool = False

    def __post_init__(self) -> None:
        low, high = TRAIN_SIZES
        if not low <= self.train_size <= high:
            raise InputError("The training size must be from {low} to {high}.", low=low, high=high)
        if self.seed < 0:
            raise InputError("The seed cannot be negative.")

    @cached_property
    def train(self) -> Ints:
        """In random order, so that consecutive folds are random too."""
        return np.random.default_rng(self.seed).permutation(len(krkopt()))[: self.train_size]

    @cached_property
    def test(self) -> Ints:
        return np.setdiff1d(np.arange(len(krkopt())), self.train)

    @cached_property
    def scaling(self) -> Scaling:
        """Learnt from the training rows alone."""
        return Scaling.learn(krkopt().features(self.distances)[self.train])

    def features(self) -> Floats:
        return self.scaling.apply(krkopt().features(self.distances))

    def training_set(self) -> tuple[Floats, Ints]:
        return self.features()[self.train], krkopt().y[self.train]


@dataclass(frozen=True, eq=False)
class ChessModel:
    """A model, and its score for every position."""

    split: Split
    svm: FittedClassifier
    C: float
    scores: Floats
    is_loaded: bool = False
    grids: tuple[Grid, ...] = ()
    """Of the search that chose it, if one did."""
    search_seconds: float = 0.0
    """Without the final fit."""

    @property
    def gamma(self) -> float:
        return self.svm.support.gamma

    @cached_property
    def curve(self) -> Roc:
        """On the test rows."""
        return roc(krkopt().y[self.split.test], self.scores[self.split.test])

    @property
    def test_accuracy(self) -> float:
        return self.curve.at(0).accuracy

    @cached_property
    def mistakes(self) -> Ints:
        """The test rows that it gets wrong, the most confident first."""
        test = self.split.test
        wrong: Ints = test[(self.scores[test] >= 0) != (krkopt().y[test] > 0)]
        return wrong[np.argsort(-np.abs(self.scores[wrong]))]


def run(
    split: Split, rounds: int = 2, cancel: Cancel = lambda: False, **options: Any
) -> ChessModel:
    """Search on the training rows, then train and test the best. `options` go to the search."""
    start = perf_counter()
    X, y = split.training_set()
    grids = refined_search(SVCSettings(), X, y, rounds, cv=FOLDS, cancel=cancel, **options)
    seconds, best = perf_counter() - start, best_of(grids)
    model = train_and_test(split, best.C, best.gamma, cancel)
    return replace(model, grids=tuple(grids), search_seconds=seconds)


def train_and_test(
    split: Split, C: float, gamma: float, cancel: Cancel = lambda: False
) -> ChessModel:
    settings = SVCSettings(C=C, gamma=gamma)
    svm = fit(settings, *split.training_set(), checkpoint=checkpoint_for(cancel))
    return ChessModel(split, svm.without_submodels(), C, svm.decision_function(split.features()))


@cache
def draws_by_rule() -> Bools:
    """What one rule predicts for every row: a draw if Black can take the rook."""
    return rook_hangs(krkopt().positions)

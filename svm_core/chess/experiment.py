"""The classic exercise: from six coordinates, is the position a draw?"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from svm_core.arrays import Bools, Floats, Ints
from svm_core.chess.endgame import rook_hangs
from svm_core.chess.krkopt import krkopt
from svm_core.errors import InputError
from svm_core.estimators.svc import SVC
from svm_core.roc import Roc, roc
from svm_core.search.grid import Grid
from svm_core.search.refine import refined_search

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

    def features(self) -> Floats:
        """All rows, standardised with the training rows' mean and deviation alone."""
        X = krkopt().features(self.distances)
        standardised: Floats = (X - X[self.train].mean(axis=0)) / X[self.train].std(axis=0)
        return standardised

    def training_set(self) -> tuple[Floats, Ints]:
        return self.features()[self.train], krkopt().y[self.train]


@dataclass(frozen=True, eq=False)
class Outcome:
    """A model, and its score for every position."""

    split: Split
    model: SVC
    scores: Floats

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


def search(split: Split, rounds: int = 2, **options: Any) -> list[Grid]:
    """Cross-validate on the training rows. `options` go to `refined_search`."""
    return refined_search(SVC(), *split.training_set(), rounds, cv=FOLDS, **options)


def train_and_test(split: Split, C: float, gamma: float) -> Outcome:
    model = SVC(C=C, gamma=gamma).fit(*split.training_set())
    return Outcome(split, model, model.decision_function(split.features()))


def draws_by_rule() -> Bools:
    """What one rule predicts for every row: a draw if Black can take the rook."""
    return rook_hangs(krkopt().positions)

"""A table and a choice, as numbers: split, encoded, filled in and scaled."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import is_numeric_dtype

from svm_core.arrays import Floats, Ints
from svm_core.errors import InputError, Remark
from svm_core.formats.bundle import Bundle, TrainingTable
from svm_core.formats.libsvm_model import LibsvmModel
from svm_core.formats.source import excerpt, listed
from svm_core.formats.tables.limits import MAX_CLASSES
from svm_core.formats.tables.reader import Table
from svm_core.formats.tables.schema import BOOLEAN, NUMBER, TEXT, Feature
from svm_core.formats.tables.spellings import categories_of, has_variants, positions_in
from svm_core.formats.tables.writer import with_numbers
from svm_core.scaling import Scaling
from svm_core.splits import Splits, deal_folds, splits_of
from svm_core.tabular.choice import Choice
from svm_core.tabular.encoding import (
    encode,
    learn_feature,
    remarks_on_encoding,
    remarks_on_spellings,
    within_limits,
)
from svm_core.tabular.roles import features_that_determine_class

FOLDS = 5
TEST_SHARE = 5
"""One row in this many is kept for the test."""


@dataclass(frozen=True, eq=False)
class Problem:
    """Arrays have a row for each labelled row. `train` and `test` are positions in them."""

    table: Table
    choice: Choice
    holds_out: bool = True

    @cached_property
    def _target(self) -> pd.Series:
        return self.table.frame[self.choice.target]

    @cached_property
    def labelled(self) -> Ints:
        return np.flatnonzero(self._target.notna())

    @cached_property
    def unlabelled(self) -> Ints:
        return np.flatnonzero(self._target.isna())

    @cached_property
    def _labels(self) -> pd.Series:
        """As they were typed."""
        return self.table.typed.texts(self.choice.target).iloc[self.labelled]

    def _group_labels(self) -> tuple[Ints, list[str]]:
        """Each row's class, and each class's commonest spelling, in sorted order."""
        if not is_numeric_dtype(self._target):
            names = sorted(categories_of(self._labels, self.choice.spellings))
            return positions_in(names, self._labels), names
        codes = pd.factorize(self._target.dropna(), sort=True)[0]
        pairs = pd.DataFrame({"code": codes, "name": self._labels}).value_counts().reset_index()
        return codes, list(pairs.drop_duplicates("code").sort_values("code")["name"])

    @cached_property
    def _classes(self) -> tuple[Ints, dict[int, str]]:
        """Whole numbers are their own labels, as in LIBSVM. Other classes are numbered from 0."""
        known, (codes, names) = self._target.dropna(), self._group_labels()
        if not 2 <= len(names) <= MAX_CLASSES:
            raise InputError(
                "Classifying takes 2 to {limit} classes, and “{column}” has {count}. "
                "Choose another target, or regression.",
                limit=MAX_CLASSES,
                column=excerpt(self.choice.target),
                count=len(names),
            )
        is_whole = is_numeric_dtype(known) and not (known % 1).any() and known.abs().max() < 2**31
        labels = np.array(np.unique(known) if is_whole else range(len(names)), dtype=np.int64)
        return labels[codes], dict(zip(labels.tolist(), names, strict=True))

    @property
    def class_names(self) -> dict[int, str]:
        return {} if self.choice.is_regression else self._classes[1]

    @cached_property
    def truth(self) -> NDArray[Any]:
        """Class labels, or targets in their own units."""
        if not self.choice.is_regression:
            return self._classes[0]
        if not is_numeric_dtype(self._target) or self._target.nunique() < 2:
            raise InputError(
                "Regression needs a target of varying numbers, which “{column}” is not.",
                column=excerpt(self.choice.target),
            )
        return np.asarray(self._target.dropna(), dtype=np.float64)

    @cached_property
    def _strata(self) -> NDArray[Any]:
        return np.zeros(len(self.truth)) if self.choice.is_regression else self.truth

    @cached_property
    def _class_sizes(self) -> Ints:
        """For each row, how many its class has."""
        _, own, counts = np.unique(self._strata, return_inverse=True, return_counts=True)
        return np.asarray(counts[own])

    @cached_property
    def test(self) -> Ints:
        """A fifth of each class. One with fewer rows than folds cannot spare any."""
        dealt = deal_folds(self._strata, np.random.RandomState(self.choice.seed), TEST_SHARE)
        test = np.flatnonzero((dealt == 0) & (self._class_sizes >= FOLDS) & self.holds_out)
        if self.holds_out and len(test) == 0:
            raise InputError(
                "There are too few rows with a target to set any aside for a test. "
                "At least five are needed, of one class."
            )
        return test

    @cached_property
    def train(self) -> Ints:
        return np.setdiff1d(np.arange(len(self.truth)), self.test)

    @cached_property
    def folds(self) -> Splits:
        """Positions among the training rows. A class's only row is never held out."""
        dealt = deal_folds(self._strata[self.train], np.random.RandomState(self.choice.seed), FOLDS)
        dealt[self._class_sizes[self.train] == 1] = -1
        return splits_of(dealt)

    @cached_property
    def features(self) -> tuple[Feature, ...]:
        if not self.choice.features:
            raise InputError("No column is left to learn from. Choose at least one feature.")
        training = self.table.frame.iloc[self.labelled[self.train]]
        features = [
            learn_feature(training[name], self.table.readings[name], self.choice.spellings)
            for name in self.choice.features
        ]
        return within_limits(features, len(self.labelled))

    @cached_property
    def _scaled(self) -> tuple[Scaling, Floats]:
        """A category's columns stay 0 and 1: standardised, a rare one would dwarf all others."""
        raw = encode(self.features, self.table.frame.iloc[self.labelled])
        is_scaled = [not one.categories and self.choice.standardise for one in self.features]
        columns = np.repeat(is_scaled, [feature.width for feature in self.features])
        scaling = Scaling.learn(raw[self.train], columns)
        return scaling, scaling.apply(raw)

    @property
    def scaling(self) -> Scaling:
        return self._scaled[0]

    @cached_property
    def target_scaling(self) -> Scaling:
        """So that ε and C mean the same for every regression."""
        is_scaled = self.choice.is_regression
        return Scaling.learn(self.truth[self.train, None]) if is_scaled else Scaling.none(1)

    @property
    def X(self) -> Floats:
        return self._scaled[1]

    @cached_property
    def y(self) -> NDArray[Any]:
        return self.target_scaling.apply(self.truth) if self.choice.is_regression else self.truth

    def bundle(self, model: LibsvmModel, **notes: Any) -> Bundle:
        parts = self.features, self.scaling, self.choice.target, self.class_names
        typed, reading = self.table.typed, self.table.readings[self.choice.target]
        table = TrainingTable(
            tuple(typed.names),
            typed.has_names,
            typed.format.separator,
            reading,
            self._target_type(),
        )
        return Bundle(model, *parts, self.target_scaling, notes, table)

    def _target_type(self) -> int:
        """How a workbook should store a predicted class: as the table's own were, or would be."""
        typed = self.table.typed
        types = typed.cells.types[self.labelled, typed.names.index(self.choice.target)]
        if typed.format.name != "workbook":
            types = with_numbers(self._labels, types)
        return next((one for one in (NUMBER, BOOLEAN) if (types == one).all()), TEXT)

    @cached_property
    def has_variants(self) -> bool:
        """Whether any label or category is spelt in more than one way."""
        names = (self.choice.target, *self.choice.features)
        texts = (name for name in names if not self.table.readings[name].is_number)
        return any(has_variants(self.table.frame[name]) for name in texts)

    @cached_property
    def remarks(self) -> list[Remark]:
        """What was done to the rows, for their owner to check."""
        found = remarks_on_encoding(self.features, self.table.frame.iloc[self.labelled])
        if self.choice.is_regression:
            return found
        found += remarks_on_spellings(list(self.class_names.values()), self._labels)
        if determining := features_that_determine_class(
            self.table, self.choice.target, self.choice.features
        ):
            found.append(
                Remark(
                    "Each of these alone tells the class: {names}. Leave out any that will not be "
                    "known when you predict.",
                    names=listed(determining),
                )
            )
        small = np.unique(self.truth[self._class_sizes < FOLDS]).tolist()
        if small and self.holds_out:
            found.append(
                Remark(
                    "These classes have fewer rows than the {folds} folds, so all their rows "
                    "train and none is tested: {names}.",
                    folds=FOLDS,
                    names=", ".join(excerpt(self.class_names[label]) for label in small),
                )
            )
        return found

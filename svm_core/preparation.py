"""From a table's own columns to the numbers that a model sees. Only training rows teach it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype
from sklearn.preprocessing import StandardScaler

from svm_core.arrays import Bools, Floats, Ints
from svm_core.errors import InputError, Remark
from svm_core.formats.libsvm_data import exactly
from svm_core.formats.source import excerpt
from svm_core.formats.tables.limits import MAX_CELLS, MAX_FEATURES


@dataclass(frozen=True)
class Scaling:
    """(x − mean) / deviation, for each column."""

    mean: tuple[float, ...]
    deviation: tuple[float, ...]

    @classmethod
    def learn(cls, X: Floats, columns: Bools | bool = True) -> Self:
        """The other columns are left as they are."""
        if not np.abs(X).max() < 1e100:
            raise InputError("The numbers are too large to compute with: above 10¹⁰⁰.")
        scaler = StandardScaler().fit(X)
        mean, deviation = np.where(columns, scaler.mean_, 0), np.where(columns, scaler.scale_, 1)
        return cls(tuple(mean.tolist()), tuple(deviation.tolist()))

    @classmethod
    def none(cls, columns: int) -> Self:
        return cls((0.0,) * columns, (1.0,) * columns)

    def apply(self, X: Floats) -> Floats:
        return np.asarray((X - self.mean) / self.deviation)

    def undo(self, X: Floats) -> Floats:
        return np.asarray(X * self.deviation + self.mean)


@dataclass(frozen=True)
class Feature:
    name: str
    fill: float | str = 0.0
    """Stands in for a missing value."""
    categories: tuple[str, ...] = ()
    """If there are any, each becomes a column of 0 and 1."""

    @classmethod
    def learn(cls, column: pd.Series) -> Self:
        known, name = column.dropna(), str(column.name)
        if is_numeric_dtype(column):
            return cls(name, float(known.median()) if len(known) else 0.0)
        if is_mostly_blank(column):
            known = column.fillna("")
        categories = tuple(sorted(known.unique())) or ("",)
        return cls(name, str(known.mode().iloc[0]) if len(known) else "", categories)

    def encode(self, column: pd.Series) -> Floats:
        if not self.categories:
            return np.asarray(column.fillna(self.fill), dtype=np.float64)[:, None]
        return np.asarray(self.positions(column)[:, None] == np.arange(self.width), np.float64)

    def positions(self, column: pd.Series) -> Ints:
        """Among the categories, or −1. Another file may spell one as True for TRUE, or 1 for 01."""
        exact = {name: k for k, name in enumerate(self.categories)}
        loose = {_plainly(name): k for name, k in exact.items()}
        codes, names = pd.factorize(as_text(column).fillna(self.fill))
        found = [exact.get(name, loose.get(_plainly(name), -1)) for name in names]
        return np.asarray(np.take(found, codes), dtype=np.int64)

    @property
    def width(self) -> int:
        return len(self.categories) or 1


def _plainly(name: str) -> str:
    try:
        return exactly(float(name))
    except ValueError:
        return name.casefold()


def is_mostly_blank(column: pd.Series) -> bool:
    """In such text, as in a column of Y or nothing, a blank is a category of its own."""
    return not is_numeric_dtype(column) and bool(column.isna().mean() > 0.5)


def encode(features: Sequence[Feature], frame: pd.DataFrame) -> Floats:
    width = sum(feature.width for feature in features)
    if width > MAX_FEATURES or width * len(frame) > MAX_CELLS:
        raise InputError(
            "With a column for each category there are {count} features, which is too many. "
            "Leave out “{column}”, or others.",
            count=format(width, ","),
            column=excerpt(max(features, key=lambda feature: feature.width).name),
        )
    return np.hstack([feature.encode(frame[feature.name]) for feature in features])


def as_text(column: pd.Series) -> pd.Series:
    """Numbers as people write them: 1, not 1.0."""
    if is_numeric_dtype(column):
        return column.map(exactly, na_action="ignore").astype("str")
    return column


def remarks_on_gaps(frame: pd.DataFrame) -> list[Remark]:
    """What `encode` will fill in, if anything."""
    gaps = int(frame.isna().sum().sum())
    if not gaps:
        return []
    return [
        Remark(
            "Missing values filled in with the training rows' median or commonest "
            "category: {count}.",
            count=format(gaps, ","),
        )
    ]

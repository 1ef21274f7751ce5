"""From a table's own columns to the numbers that a model sees. Only training rows teach it."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.preprocessing import StandardScaler

from svm_core.arrays import Floats


@dataclass(frozen=True)
class Scaling:
    """(x − mean) / deviation, for each column."""

    mean: tuple[float, ...]
    deviation: tuple[float, ...]

    @classmethod
    def learn(cls, X: Floats) -> Self:
        scaler = StandardScaler().fit(X)
        return cls(tuple(scaler.mean_.tolist()), tuple(scaler.scale_.tolist()))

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

    @property
    def width(self) -> int:
        return len(self.categories) or 1

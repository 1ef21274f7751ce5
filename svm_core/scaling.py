"""Standardising columns, and the way back."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from svm_core.arrays import EPSILON, Bools, Floats
from svm_core.errors import InputError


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
        mean, deviation = _mean_and_deviation(X)
        mean, deviation = np.where(columns, mean, 0), np.where(columns, deviation, 1)
        return cls(tuple(mean.tolist()), tuple(deviation.tolist()))

    @classmethod
    def none(cls, columns: int) -> Self:
        return cls((0.0,) * columns, (1.0,) * columns)

    def apply(self, X: Floats) -> Floats:
        return np.asarray((X - self.mean) / self.deviation)

    def undo(self, X: Floats) -> Floats:
        return np.asarray(X * self.deviation + self.mean)


def _mean_and_deviation(X: Floats) -> tuple[Floats, Floats]:
    """Those of scikit-learn's StandardScaler, to the last digit. A constant column gets 1."""
    count, mean = len(X), X.sum(axis=0) / len(X)
    centred = X - mean
    # The second term takes out what rounding left in the mean.
    variance = ((centred**2).sum(axis=0) - centred.sum(axis=0) ** 2 / count) / count
    is_constant = variance <= count * EPSILON * variance + (count * mean * EPSILON) ** 2
    return mean, np.sqrt(np.where(is_constant, 1, variance))

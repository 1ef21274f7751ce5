"""The measures that a task chooses from: for one fit on the board, and for cross-validation."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from svm_core.arrays import Floats
from svm_core.readings import Readings
from svm_lab.runtime.i18n import _
from svm_lab.runtime.numerals import number, percent


def accuracy(readings: Readings, X: Floats, y: Floats, sides: tuple[int, int]) -> float | None:
    """On the points of this fit's two classes, if there are any."""
    own = (y == sides[0]) | (y == sides[1])
    return readings.accuracy(X[own], np.where(y[own] == sides[1], 1, -1.0)) if own.any() else None


def squared_error(readings: Readings, X: Floats, y: Floats, sides: tuple[int, int]) -> float:
    return round(_mean_square(y, readings.f(X)), 8)


def share_outside(readings: Readings, X: Floats, y: Floats, sides: tuple[int, int]) -> float:
    return float(np.mean(readings.f(X) < -readings.tol))


def _mean_square(y: Floats, predicted: Floats) -> float:
    return float(np.mean((y - predicted) ** 2))


class Validation(NamedTuple):
    """How predictions are judged against the true y."""

    score: Callable[[Floats, Floats], float]
    """Of y and the predictions, as a grid search gives it: higher is better."""
    as_share: Callable[[Floats, Floats], Floats]
    """Such scores, given y, on a scale where 1 is perfect."""
    share_name: Callable[[], str]
    sentence: Callable[[float], str]


BY_ACCURACY = Validation(
    score=lambda y, predicted: float(np.mean(y == predicted)),
    as_share=lambda scores, y: scores,
    share_name=lambda: _("Accuracy"),
    sentence=lambda score: _(
        "Cross-validation. On these points the accuracy is {accuracy}.", accuracy=percent(score)
    ),
)

BY_SQUARED_ERROR = Validation(
    score=lambda y, predicted: -_mean_square(y, predicted),
    as_share=lambda scores, y: 1 + scores / y.var(),
    share_name=lambda: "R² (%)",
    sentence=lambda score: _(
        "Cross-validation. On these points the mean squared error is {error}.", error=number(-score)
    ),
)

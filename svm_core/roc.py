"""How well scores rank two classes, at every threshold at once."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from svm_core.arrays import Floats, Ints
from svm_core.errors import InputError


class Confusion(NamedTuple):
    """The four counts at one threshold."""

    tp: int
    fn: int
    fp: int
    tn: int

    @property
    def tpr(self) -> float:
        """Also called recall."""
        return self.tp / (self.tp + self.fn)

    @property
    def fpr(self) -> float:
        return self.fp / (self.fp + self.tn)

    @property
    def precision(self) -> float | None:
        """None if nothing is called positive."""
        return self.tp / (self.tp + self.fp) if self.tp + self.fp else None

    @property
    def accuracy(self) -> float:
        return (self.tp + self.tn) / sum(self)

    @property
    def balanced_accuracy(self) -> float:
        return (self.tpr + 1 - self.fpr) / 2


@dataclass(frozen=True, eq=False)
class Roc:
    """A row is called positive when its score is at least the threshold."""

    thresholds: Floats
    """∞, and then every distinct score from the highest down."""
    true_positives: Ints
    false_positives: Ints

    @property
    def positives(self) -> int:
        return int(self.true_positives[-1])

    @property
    def negatives(self) -> int:
        return int(self.false_positives[-1])

    @cached_property
    def tpr(self) -> Floats:
        return self.true_positives / self.positives

    @cached_property
    def fpr(self) -> Floats:
        return self.false_positives / self.negatives

    @property
    def auc(self) -> float:
        """The chance that a positive outscores a negative. A tie counts as half."""
        return float(np.trapezoid(self.tpr, self.fpr))

    @property
    def eer(self) -> float:
        """The error rate where the curve crosses FPR = FNR."""
        return self._at_equal_errors(self.fpr)

    @property
    def eer_threshold(self) -> float:
        """The threshold there, interpolated in the same way."""
        return self._at_equal_errors(np.minimum(self.thresholds, self.thresholds[1]))

    def _at_equal_errors(self, values: Floats) -> float:
        # FPR − FNR rises from −1 to 1 with every step along the curve.
        return float(np.interp(0.0, self.fpr + self.tpr - 1, values))

    def at(self, threshold: float) -> Confusion:
        last = int(np.count_nonzero(self.thresholds[1:] >= threshold))
        tp, fp = int(self.true_positives[last]), int(self.false_positives[last])
        return Confusion(tp, self.positives - tp, fp, self.negatives - fp)


def roc(y_true: ArrayLike, scores: ArrayLike) -> Roc:
    """The ROC curve of decision values, with its AUC and equal error rate.

    Parameters
    ----------
    y_true : array [row]
        Two classes. The greater label is the positive one.
    scores : array [row]
        Higher for rows that seem more positive.

    Examples
    --------
    >>> from svm_core import roc
    >>> curve = roc([0, 0, 1, 1], [-1.0, 1.0, 1.0, 3.0])
    >>> curve.auc, curve.eer, curve.at(0)
    (0.875, 0.25, Confusion(tp=2, fn=0, fp=1, tn=1))
    """
    labels, values = np.asarray(y_true), np.asarray(scores, dtype=np.float64)
    if labels.ndim != 1 or labels.shape != values.shape:
        raise InputError(
            "Give one score for each label: the labels have shape {labels}, the scores {scores}.",
            labels=labels.shape,
            scores=values.shape,
        )
    if not np.isfinite(values).all() or _has_missing(labels):
        raise InputError("A label is missing, or a score is not a finite number.")
    classes = np.unique(labels)
    if len(classes) != 2:
        raise InputError("An ROC curve needs two classes, not {count}.", count=len(classes))

    order = np.argsort(-values)
    values, is_positive = values[order], labels[order] == classes[1]
    # Tied scores cross the threshold together, so only the last of them is a point on the curve.
    ends = np.append(np.flatnonzero(values[1:] != values[:-1]), len(values) - 1)
    true_positives = np.cumsum(is_positive)[ends]
    return Roc(
        np.append(np.inf, values[ends]),
        np.append(0, true_positives),
        np.append(0, ends + 1 - true_positives),
    )


def _has_missing(labels: np.ndarray) -> bool:
    try:  # NaN differs from itself.
        return bool((labels != labels).any()) or (labels.dtype == object and None in labels)
    except TypeError:  # pandas' NA refuses to be compared.
        return True

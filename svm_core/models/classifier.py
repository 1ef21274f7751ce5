"""A fitted classifier: a function for each pair of classes, their vote, and probabilities."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from svm_core.arrays import Floats, Ints
from svm_core.models.checks import check_rows
from svm_core.models.fitted import FittedSVM
from svm_core.models.one_vs_one import elect, join_pairs, one_vs_rest
from svm_core.models.probability import probabilities
from svm_core.models.settings import ClassifierSettings

_SCORES_AT_ONCE = 2**21


def orientation(classes: int) -> float:
    """scikit-learn's signs: a score favours the later of two classes, else the earlier."""
    return 1.0 if classes == 2 else -1.0


@dataclass(frozen=True, eq=False, repr=False)
class FittedClassifier(FittedSVM):
    """A fitted C-SVC or ν-SVC. It has the attributes of `FittedSVM`, and these.

    Attributes
    ----------
    classes : array
        In sorted order.
    support_counts : array
        How many support vectors each class has. They are stored class by class.
    precedence : array
        Positions in `classes`. A tied vote goes to the class that comes first here.
    sigmoids : array [pair, 2] or None
        P(later class) = 1 / (1 + exp(−slope·f − shift)), as (slope, shift).

    Examples
    --------
    >>> from svm_core.models import SVCSettings, fit
    >>> model = fit(SVCSettings(kernel="linear", C=10), [[0], [2], [4]], ["a", "b", "c"])
    >>> model.pair_scores([[2]]), model.predict([[2]]).tolist()
    (array([[ 1., -0., -1.]]), ['b'])
    """

    settings: ClassifierSettings
    _: KW_ONLY
    classes: NDArray[Any]
    support_counts: Ints
    precedence: Ints
    sigmoids: Floats | None

    def _spans(self) -> list[slice]:
        """Where each class's support vectors lie."""
        ends = np.cumsum(self.support_counts).tolist()
        return [slice(start, end) for start, end in zip([0, *ends[:-1]], ends, strict=True)]

    def _normals(self, centres: Floats) -> Floats:
        return join_pairs([centres[own].T @ self.dual_coef[:, own].T for own in self._spans()]).T

    def _from_pair_scores(self, X: ArrayLike, use: Callable[[Floats], Any]) -> NDArray[Any]:
        """Hand scores [row, pair], favouring the later class, to `use`, some rows at a time."""
        rows = check_rows(X, self.support.width)
        height = _SCORES_AT_ONCE // len(self.classes) ** 2 + 1
        batches = (rows[start : start + height] for start in range(0, len(rows), height))
        return np.concatenate([use(self._pair_scores(batch)) for batch in batches])

    def _pair_scores(self, rows: Floats) -> Floats:
        coef, expand = self.dual_coef, self.support.expand
        if len(coef) == 1:
            return np.asarray(expand(rows, coef[0])[:, None] + self.biases)
        shares = [expand(rows, coef[:, own].T, own) for own in self._spans()]
        return np.asarray(-(join_pairs(shares) + self.biases))

    def pair_scores(self, X: ArrayLike, pairs: Ints | None = None) -> Floats:
        """f(x) for each pair of classes, or for some, positive on the side of the later one."""
        return self._from_pair_scores(X, lambda f: f if pairs is None else f[:, pairs])

    def decision_function(self, X: ArrayLike, shape: str = "ovr") -> Floats:
        """With two classes, f(x), positive for `classes[1]`.

        With more, "ovr" gives a score for each class, and "ovo" one for each pair that is
        positive for the earlier class.
        """
        if len(self.classes) == 2:
            return self._from_pair_scores(X, lambda f: f[:, 0])
        by_class = partial(one_vs_rest, classes=len(self.classes))
        return self._from_pair_scores(X, np.negative if shape == "ovo" else by_class)

    def predict(self, X: ArrayLike, break_ties: bool | None = None) -> NDArray[Any]:
        """The class with the most votes. As in LIBSVM, f(x) = 0 votes for the later class."""
        by_scores = self.settings.break_ties if break_ties is None else break_ties
        codes = self._from_pair_scores(X, lambda f: elect(f, self.precedence, by_scores))
        return np.take(self.classes, codes)

    def predict_proba(self, X: ArrayLike) -> Floats:
        """[row, class]. The likeliest class can differ from the one that `predict` votes for."""
        if self.sigmoids is None:
            raise ValueError("predict_proba needs a model fitted with probability=True.")
        use = partial(probabilities, sigmoids=self.sigmoids, precedence=self.precedence)
        return self._from_pair_scores(X, use)

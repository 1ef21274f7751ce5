"""Novelty detection, with scikit-learn's parameters and attributes."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import OutlierMixin
from sklearn.utils.validation import validate_data

from svm_core.arrays import Floats, Ints
from svm_core.estimators.svm import SVMAdapter
from svm_core.models import FittedOneClass, OneClassSettings
from svm_core.models.parameters import document_parameters
from svm_core.models.settings import KernelFunction


@document_parameters
class OneClassSVM(OutlierMixin, SVMAdapter):  # type: ignore[misc]
    """Separates the rows from the origin of feature space, leaving at most a share ν outside.

    Examples
    --------
    >>> from svm_core import OneClassSVM
    >>> OneClassSVM(gamma=0.1).fit([[0], [1], [2]]).predict([[1], [9]]).tolist()
    [1, -1]
    """

    settings_class = OneClassSettings
    _model: FittedOneClass

    def __init__(
        self,
        *,
        nu: float = 0.5,
        kernel: str | KernelFunction = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        shrinking: bool = True,
        tol: float = 1e-3,
        cache_size: float = 200,
        max_iter: int = -1,
    ) -> None:
        self._remember(locals())

    def _validate(self, X: ArrayLike, y: Any) -> tuple[Floats, NDArray[Any]]:
        is_plain = self._can_skip_validation(X)
        rows = np.asarray(X, np.float64) if is_plain else validate_data(self, X, dtype=np.float64)
        return rows, np.ones(len(rows))

    def fit(self, X: ArrayLike, y: Any = None, sample_weight: ArrayLike | None = None) -> Self:
        """Fit to the rows X. y is ignored, and a row of weight 0 counts as deleted."""
        return super().fit(X, y, sample_weight)

    def _adopt(self, model: FittedOneClass) -> None:
        super()._adopt(model)
        self.offset_: Floats = -self.intercept_

    def decision_function(self, X: ArrayLike) -> Floats:
        """f(x), which is positive for an inlier."""
        return self._scores(X)

    def score_samples(self, X: ArrayLike) -> Floats:
        """f(x) without its threshold."""
        return self._scores(X) + self.offset_

    def predict(self, X: ArrayLike) -> Ints:
        """+1 where f(x) > 0, and otherwise −1."""
        rows = self._rows(X)
        return self._model.predict(rows)

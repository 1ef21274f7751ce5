"""A fitted SVM: f(x) = Σ dual_coef·K(support vector, x) + b."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from svm_core.arrays import Floats, Ints
from svm_core.kernels import Linear
from svm_core.models.checks import check_rows
from svm_core.models.feature_space import SupportVectors
from svm_core.models.settings import SVMSettings
from svm_core.models.submodel import Submodel


@dataclass(frozen=True, eq=False, repr=False)
class FittedSVM:
    """What `fit` returns. Its arrays have scikit-learn's shapes and signs.

    Attributes
    ----------
    settings : SVMSettings
    support : SupportVectors
        With their `indices` in X, the `vectors` themselves, and the `gamma` that was used.
    dual_coef : array [function, support vector]
    converged : bool
        Whether every dual problem was solved to `tol`, with the whole of C.
    submodels : tuple of Submodel
        Each dual problem's solution. A model that was read from a file has none.

    Examples
    --------
    >>> from svm_core.models import SVCSettings, fit
    >>> model = fit(SVCSettings(kernel="linear", C=10), [[0], [2], [5]], [-1, 1, 1])
    >>> model.support.indices, model.dual_coef, model.intercept
    (array([0, 1]), array([[-0.5,  0.5]]), array([-1.]))
    """

    settings: SVMSettings
    support: SupportVectors
    dual_coef: Floats
    biases: Floats
    """Each function's b, about the support vectors' shifted origin."""
    converged: bool = True
    submodels: tuple[Submodel, ...] = ()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} with {len(self.support)} support vectors>"

    def without_submodels(self) -> Self:
        """It predicts the same, and no longer keeps the training rows in memory."""
        fields: dict[str, Any] = vars(self) | {"submodels": ()}
        return type(self)(**fields)  # Quicker than `replace`.

    @property
    def w(self) -> Floats | None:
        """[function, feature]: the normal vectors, if the kernel is linear."""
        if not isinstance(self.support.kernel, Linear):
            return None
        return self._normals(self.support.vectors - self.support.origin)

    def _normals(self, centres: Floats) -> Floats:
        return self.dual_coef @ centres

    @property
    def intercept(self) -> Floats:
        """Each function's b."""
        w = self.w
        return self.biases.copy() if w is None else self.biases - w @ self.support.origin

    def decision_function(self, X: ArrayLike) -> Floats:
        """f(x) for each row."""
        rows = check_rows(X, self.support.width)
        return np.asarray(self.support.expand(rows, self.dual_coef[0]) + self.biases[0])

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        raise NotImplementedError


@dataclass(frozen=True, eq=False, repr=False)
class FittedRegressor(FittedSVM):
    """A fitted ε-SVR or ν-SVR.

    Examples
    --------
    >>> from svm_core.models import SVRSettings, fit
    >>> fit(SVRSettings(kernel="linear", epsilon=0.5), [[0], [1], [2]], [0, 2, 4]).predict([[3]])
    array([5.])
    """

    epsilon: float | None = None
    """The tube's half-width, which ν-SVR finds for itself. A model file does not hold it."""

    def predict(self, X: ArrayLike) -> Floats:
        """f(x) for each row."""
        return self.decision_function(X)


class FittedOneClass(FittedSVM):
    """A fitted one-class SVM.

    Examples
    --------
    >>> from svm_core.models import OneClassSettings, fit
    >>> model = fit(OneClassSettings(gamma=0.1), [[0], [1], [2]])
    >>> (model.decision_function([[1], [9]]) > 0).tolist()
    [True, False]
    """

    def predict(self, X: ArrayLike) -> Ints:
        """+1 for an inlier, where f(x) > 0, and otherwise −1."""
        return np.where(self.decision_function(X) > 0, 1, -1)

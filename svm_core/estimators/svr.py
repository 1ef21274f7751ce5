"""Support vector regression, with scikit-learn's parameters and attributes."""

from typing import Any

from numpy.typing import ArrayLike, NDArray
from sklearn.base import RegressorMixin

from svm_core.arrays import Floats
from svm_core.estimators.svm import SVMAdapter
from svm_core.models import FittedRegressor, NuSVRSettings, SVRSettings
from svm_core.models.parameters import document_parameters
from svm_core.models.settings import KernelFunction


class Regressor(RegressorMixin, SVMAdapter):  # type: ignore[misc]
    def _validate(self, X: ArrayLike, y: Any) -> tuple[Floats, NDArray[Any]]:
        return self._check_data(X, y, y_numeric=True)

    def _record_training(self, model: FittedRegressor) -> None:
        super()._record_training(model)
        self.epsilon_ = model.epsilon

    def predict(self, X: ArrayLike) -> Floats:
        """f(x) for each row."""
        return self._scores(X)


@document_parameters
class SVR(Regressor):
    """Support vector regression: errors within ε cost nothing, and beyond it C a unit.

    Examples
    --------
    >>> from svm_core import SVR
    >>> SVR(kernel="linear", epsilon=0.5).fit([[0], [1], [2]], [0, 2, 4]).predict([[3]])
    array([5.])
    """

    settings_class = SVRSettings

    def __init__(
        self,
        *,
        C: float = 1.0,
        epsilon: float = 0.1,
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


@document_parameters
class NuSVR(Regressor):
    """Regression that leaves at most a share ν of the rows outside its tube.

    After `fit`, `epsilon_` is the tube's half-width.

    Examples
    --------
    >>> from svm_core import NuSVR
    >>> round(NuSVR(kernel="linear").fit([[0], [1], [2]], [0, 1, 0]).epsilon_, 2)
    0.5
    """

    settings_class = NuSVRSettings

    def __init__(
        self,
        *,
        nu: float = 0.5,
        C: float = 1.0,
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

"""The support vector classifiers, with scikit-learn's parameters and attributes."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassifierMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils.metaestimators import available_if

from svm_core.arrays import Floats, Ints
from svm_core.errors import InputError
from svm_core.estimators.base import require_classes
from svm_core.estimators.svm import SVMAdapter
from svm_core.models import FittedClassifier, NuSVCSettings, SVCSettings
from svm_core.models.parameters import check_parameters, document_parameters
from svm_core.models.settings import KernelFunction


class Classifier(ClassifierMixin, SVMAdapter):  # type: ignore[misc]
    probability: bool
    decision_function_shape: str
    break_ties: bool
    _model: FittedClassifier

    def _settings(self) -> Any:
        check_parameters({"decision_function_shape": self.decision_function_shape})
        return super()._settings()

    def _validate(self, X: ArrayLike, y: Any) -> tuple[Floats, NDArray[Any]]:
        return self._check_data(X, y)

    def _check_labels(self, y: NDArray[Any], weights: Floats) -> None:
        require_classes(y, weights)

    def _adopt(self, model: FittedClassifier) -> None:
        super()._adopt(model)
        self.classes_, self.precedence_ = model.classes, model.precedence
        self.sigmoids_ = model.sigmoids

    def _record_training(self, model: FittedClassifier) -> None:
        self.converged_, self.class_weight_ = model.converged, model.submodels[0].data.class_weights
        self.n_iter_ = np.array([one.trained.solution.steps for one in model.submodels])

    def pair_scores(self, X: ArrayLike, pairs: Ints | None = None) -> Floats:
        """f(x) for each pair of classes, or for some, positive on the side of the later one."""
        rows = self._rows(X)
        return self._model.pair_scores(rows, pairs)

    def decision_function(self, X: ArrayLike) -> Floats:
        """With two classes, f(x), positive for `classes_[1]`. With more, as in scikit-learn."""
        rows = self._rows(X)
        return self._model.decision_function(rows, self.decision_function_shape)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The class with the most votes. As in LIBSVM, f(x) = 0 votes for the later class."""
        if self.break_ties and self.decision_function_shape == "ovo":
            raise InputError("break_ties must be False when decision_function_shape is 'ovo'.")
        rows = self._rows(X)
        return self._model.predict(rows, self.break_ties)

    @available_if(lambda self: self.probability)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: ArrayLike) -> Floats:
        """[row, class]. The likeliest class can differ from the one that `predict` votes for."""
        if getattr(self, "sigmoids_", None) is None:
            raise NotFittedError("predict_proba needs a model fitted with probability=True.")
        return self._model.predict_proba(self._rows(X))

    @available_if(lambda self: self.probability)  # type: ignore[untyped-decorator]
    def predict_log_proba(self, X: ArrayLike) -> Floats:
        """The logarithm of `predict_proba`."""
        return np.asarray(np.log(self.predict_proba(X)))


@document_parameters
class SVC(Classifier):
    """A support vector classifier: the widest margin between classes, less C times the slack.

    After `fit` it has scikit-learn's attributes, such as `support_` and `dual_coef_`. It also has
    `converged_`, which says whether it reached `tol`, and `gamma_`, the γ that was used.

    Examples
    --------
    >>> from svm_core import SVC
    >>> model = SVC(kernel="linear", C=10).fit([[1, 1], [3, 3]], ["no", "yes"])
    >>> model.coef_, model.predict([[0, 1], [4, 3]]).tolist()
    (array([[0.5, 0.5]]), ['no', 'yes'])
    """

    settings_class = SVCSettings

    def __init__(
        self,
        *,
        C: float = 1.0,
        kernel: str | KernelFunction = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        shrinking: bool = True,
        probability: bool = False,
        tol: float = 1e-3,
        cache_size: float = 200,
        class_weight: Mapping[Any, float] | str | None = None,
        max_iter: int = -1,
        decision_function_shape: str = "ovr",
        break_ties: bool = False,
        random_state: Any = None,
    ) -> None:
        self._remember(locals())


@document_parameters
class NuSVC(Classifier):
    """A support vector classifier with a share ν in place of C. Its attributes are `SVC`'s.

    It has no `class_weight`, which ν-SVC would ignore.

    Examples
    --------
    >>> from svm_core import NuSVC
    >>> NuSVC(nu=0.5, kernel="linear").fit([[0], [1], [4], [5]], [0, 0, 1, 1]).support_.tolist()
    [1, 2]
    """

    settings_class = NuSVCSettings

    def __init__(
        self,
        *,
        nu: float = 0.5,
        kernel: str | KernelFunction = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        shrinking: bool = True,
        probability: bool = False,
        tol: float = 1e-3,
        cache_size: float = 200,
        max_iter: int = -1,
        decision_function_shape: str = "ovr",
        break_ties: bool = False,
        random_state: Any = None,
    ) -> None:
        self._remember(locals())

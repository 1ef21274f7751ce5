"""Kernel LDA, as a scikit-learn classifier and transformer."""

from typing import Any, Self

from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassifierMixin, ClassNamePrefixFeaturesOutMixin, TransformerMixin

from svm_core.arrays import Floats
from svm_core.estimators.base import KernelAdapter, require_classes
from svm_core.models import FittedLDA, LDASettings, fit_lda
from svm_core.models.parameters import document_parameters
from svm_core.models.settings import KernelFunction


@document_parameters
class KernelLDA(ClassNamePrefixFeaturesOutMixin, ClassifierMixin, TransformerMixin, KernelAdapter):  # type: ignore[misc]
    """Fisher's linear discriminant in a kernel's feature space, for up to 10,000 rows.

    Examples
    --------
    >>> from svm_core import KernelLDA
    >>> model = KernelLDA(gamma=1).fit([[-2], [0], [0.5], [2]], ["out", "in", "in", "out"])
    >>> model.predict([[0.2], [-1.9]]).tolist(), model.transform([[0.2]]).shape
    (['in', 'out'], (1, 1))
    """

    settings_class = LDASettings
    _model: FittedLDA

    def __init__(
        self,
        *,
        n_components: int | None = None,
        alpha: float = 1e-3,
        kernel: str | KernelFunction = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
    ) -> None:
        self._remember(locals())

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit to the rows X and their classes y."""
        self._forget()
        settings = self._settings()
        rows, labels = self._check_data(X, y)
        require_classes(labels)
        self._adopt(model := fit_lda(settings, rows, labels))
        self.classes_, self.priors_, self.centroids_ = model.classes, model.priors, model.centroids
        self.explained_variance_ratio_ = model.explained_variance_ratio
        self._n_features_out = len(model.explained_variance_ratio)
        return self

    def transform(self, X: ArrayLike) -> Floats:
        """Each row's place along the discriminants, the best first."""
        rows = self._rows(X)
        return self._model.transform(rows)

    def decision_function(self, X: ArrayLike) -> Floats:
        """Log-posteriors, up to a constant. With two classes, the log-odds of `classes_[1]`."""
        rows = self._rows(X)
        return self._model.decision_function(rows)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The likeliest class of each row."""
        rows = self._rows(X)
        return self._model.predict(rows)

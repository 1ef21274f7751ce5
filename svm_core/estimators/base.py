"""What every adapter shares: scikit-learn's parameters, tags and validation."""

from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from svm_core.arrays import Floats
from svm_core.models.settings import KernelFunction, KernelSettings


class KernelAdapter(BaseEstimator):  # type: ignore[misc]
    kernel: str | KernelFunction
    settings_class: ClassVar[type[KernelSettings]]

    def _remember(self, arguments: dict[str, Any]) -> None:
        """Keep the constructor's arguments unchecked and unchanged, as scikit-learn asks."""
        self.__dict__.update({name: value for name, value in arguments.items() if name != "self"})

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.kernel == "precomputed"
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "dual_coef_")

    @property
    def model_(self) -> Any:
        """The fitted model of `svm_core.models` that does the work."""
        check_is_fitted(self)
        return self._model

    def _settings(self) -> Any:
        return self.settings_class.pick(vars(self))

    def _forget(self) -> None:
        """A failed refit must not leave half of the old model."""
        self.__dict__.pop("dual_coef_", None)

    def _adopt(self, model: Any) -> None:
        """Become this fitted model, under scikit-learn's names."""
        self._model, support = model, model.support
        self.n_features_in_, self.gamma_ = support.width, support.gamma
        self.support_, self.support_vectors_ = support.indices.astype(np.int32), support.vectors
        self.intercept_, self.dual_coef_ = model.intercept, model.dual_coef

    def _can_skip_validation(self, X: ArrayLike) -> bool:
        """scikit-learn's `validate_data` takes longer than a small fit, and is seldom needed."""
        return _is_plain(X, 2, "f") and not hasattr(self, "feature_names_in_")

    def _check_data(self, X: Any, y: Any, **options: bool) -> tuple[Floats, NDArray[Any]]:
        if self._can_skip_validation(X) and _is_plain(y, 1, "biuf") and len(X) == len(y):
            return np.asarray(X, dtype=np.float64), y
        return validate_data(self, X, y, dtype=np.float64, **options)  # type: ignore[no-any-return]

    def _rows(self, X: ArrayLike) -> Floats:
        """Rows to score, which must be like those of `fit`."""
        check_is_fitted(self)
        rows: Floats = validate_data(self, X, dtype=np.float64, reset=False)
        return rows


def _is_plain(array: Any, dimensions: int, kinds: str) -> bool:
    is_array = type(array) is np.ndarray and array.ndim == dimensions and array.size > 0
    if not is_array or array.dtype.kind not in kinds:
        return False
    return array.dtype.kind != "f" or bool(np.isfinite(array).all())


def require_classes(y: NDArray[Any], weights: Floats | None = None) -> None:
    if y.dtype.kind not in "biuU":  # These types can only be classes, and the check is slow.
        check_classification_targets(y if weights is None else y[weights > 0])

"""What the five SVM adapters share: `fit`, its attributes and its warnings."""

import warnings
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning

from svm_core.arrays import Floats
from svm_core.errors import IndefiniteKernelWarning
from svm_core.estimators.base import KernelAdapter
from svm_core.models import FittedSVM
from svm_core.models.checks import check_weights
from svm_core.models.fitting import fit_prepared
from svm_core.models.training_set import TrainingSet, divide


class SVMAdapter(KernelAdapter):
    def _validate(self, X: ArrayLike, y: Any) -> tuple[Floats, NDArray[Any]]:
        raise NotImplementedError

    def _check_labels(self, y: NDArray[Any], weights: Floats) -> None:
        """Only a classifier has any."""

    def _prepare(self, X: ArrayLike, y: Any, sample_weight: ArrayLike | None) -> TrainingSet:
        settings = self._settings()
        rows, targets = self._validate(X, y)
        weights = check_weights(sample_weight, len(rows))
        self._check_labels(targets, weights)
        return divide(settings, rows, targets, weights)

    def prepare(
        self, X: ArrayLike, y: Any, sample_weight: ArrayLike | None, **changes: Any
    ) -> TrainingSet:
        """Check input as `fit` would, for a trace or a search. The estimator is not changed."""
        twin: Self = clone(self).set_params(**changes)
        return twin._prepare(X, y, sample_weight)

    def fit(self, X: ArrayLike, y: Any, sample_weight: ArrayLike | None = None) -> Self:
        """Fit to the rows X and their classes or targets y. A row of weight 0 counts as deleted."""
        self._forget()
        model = fit_prepared(self._prepare(X, y, sample_weight))
        self._adopt(model.without_submodels())
        self._record_training(model)
        _warn_about(model)
        return self

    def _adopt(self, model: Any) -> None:
        super()._adopt(model)
        counts = getattr(model, "support_counts", [len(model.support)])
        self.n_support_ = np.array(counts, dtype=np.int32)

    def _record_training(self, model: Any) -> None:
        """Set the attributes that a model from a file lacks."""
        self.converged_: bool = model.converged
        self.n_iter_: Any = model.submodels[0].trained.solution.steps

    def _scores(self, X: ArrayLike) -> Floats:
        rows = self._rows(X)
        return self._model.decision_function(rows)  # type: ignore[no-any-return]

    @property
    def coef_(self) -> Floats:
        """w, for the linear kernel."""
        w: Floats | None = self.model_.w
        if w is None:
            raise AttributeError("coef_ is only available when using a linear kernel")
        return w


def _warn_about(model: FittedSVM) -> None:
    if any(one.trained.is_indefinite for one in model.submodels):
        warnings.warn(
            "The kernel matrix is not positive semi-definite (PSD), so the solver's "
            "optimum may be only a local one. Prefer the RBF kernel.",
            IndefiniteKernelWarning,
            stacklevel=3,
        )
    if model.converged:
        return
    solutions = (one.trained.solution for one in model.submodels)
    solution = next(one for one in solutions if not one.converged)
    if solution.bound_share < 1:
        reason = (
            "C is too large for floating point at this scale of features, so the model "
            f"was fitted with C multiplied by {solution.bound_share:.3g}. "
            "Standardise the features or lower C."
        )
    else:
        reason = (
            f"The solver stopped after {solution.steps} steps with a KKT violation of "
            f"{solution.violation:.3g}, too much for tol={model.settings.tol}. "
            "Standardise the features, or raise max_iter or tol."
        )
    warnings.warn(reason, ConvergenceWarning, stacklevel=3)

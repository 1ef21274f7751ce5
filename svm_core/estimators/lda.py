"""Fisher's linear discriminant, in a kernel's feature space."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import linalg
from sklearn.base import ClassifierMixin, ClassNamePrefixFeaturesOutMixin, TransformerMixin

from svm_core.arrays import Floats, Ints
from svm_core.errors import InputError
from svm_core.estimators import checks
from svm_core.estimators.machine import KernelFunction, KernelMachine
from svm_core.solver.kernel_checks import require_finite, require_symmetric

MAX_ROWS = 10_000
"""The whole kernel matrix is factored, which takes 800 MB at this size."""


class KernelLDA(ClassNamePrefixFeaturesOutMixin, ClassifierMixin, TransformerMixin, KernelMachine):  # type: ignore[misc]
    """The directions w that maximise wᵀS_between w / wᵀ(S_within + λI)w.

    λ is `alpha` times the rows' total variance in feature space. Without it, a flexible kernel
    could squeeze each class to a point.
    """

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
        self._forget()
        checks.check_parameters(self)
        rows, labels = checks.check_data(self, X, y)
        self.classes_, codes = checks.encode_labels(labels)
        self._check_sizes(len(rows))
        space = self._space(rows, np.arange(len(rows)))
        K = require_finite(space.kernel(space.points, space.points))
        require_symmetric(K)
        means = K.mean(axis=0)
        self.priors_ = np.bincount(codes) / len(codes)
        weights, projected, ratios = _discriminants(_centre(K, means), codes, self.alpha)
        self._keep_support(space, rows, np.arange(len(rows)))
        self.centroids_ = _class_means(projected, codes)
        self.explained_variance_ratio_ = (ratios / (ratios.sum() or 1))[: self._n_features_out]
        self.intercept_, self.dual_coef_ = -means @ weights, weights.T
        return self

    def _check_sizes(self, rows: int) -> None:
        most = len(self.classes_) - 1
        self._n_features_out = self.n_components or most
        if self._n_features_out > most:
            raise InputError("n_components can be at most {limit}: classes less one.", limit=most)
        if rows > MAX_ROWS:
            raise InputError("KernelLDA takes at most {limit} rows.", limit=format(MAX_ROWS, ","))

    def _project(self, X: ArrayLike) -> Floats:
        return np.asarray(self._expand(self._rows(X), self.dual_coef_.T) + self.intercept_)

    def transform(self, X: ArrayLike) -> Floats:
        """Each row's place along the discriminants, the best first."""
        return self._project(X)[:, : self._n_features_out]

    def decision_function(self, X: ArrayLike) -> Floats:
        """Log-posteriors, up to a constant. With two classes, the log-odds of `classes_[1]`."""
        projected, centroids = self._project(X), self.centroids_
        scores = projected @ centroids.T - (centroids**2).sum(axis=1) / 2 + np.log(self.priors_)
        return np.asarray(scores[:, 1] - scores[:, 0] if len(centroids) == 2 else scores)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        scores = self.decision_function(X)
        return np.take(self.classes_, scores >= 0 if scores.ndim == 1 else scores.argmax(axis=1))


def _centre(K: Floats, means: Floats) -> Floats:
    """Move the origin of feature space to the rows' mean, in place."""
    K -= means
    K -= (means - means.mean())[:, None]
    return K


def _class_means(values: Floats, codes: Ints) -> Floats:
    return np.array([values[codes == code].mean(axis=0) for code in range(codes.max() + 1)])


def _discriminants(K: Floats, codes: Ints, alpha: float) -> tuple[Floats, Floats, Floats]:
    """Their weights on the rows, the rows' projections, and each one's Fisher ratio.

    Ridge regression on the class indicators spans the same few directions, which leaves only an
    eigenproblem of the size of the number of classes.
    """
    count = len(K)
    ridge = alpha * (abs(float(K.trace())) or 1.0)
    indicators = np.eye(codes.max() + 1)[codes][:, 1:]
    indicators -= indicators.mean(axis=0)
    K.flat[:: count + 1] += ridge
    try:
        basis = linalg.cho_solve(linalg.cho_factor(K.T, overwrite_a=True), indicators)
    except linalg.LinAlgError:
        raise InputError(
            "Kernel LDA needs a positive semi-definite kernel. Prefer RBF, or raise alpha."
        ) from None
    basis -= basis.mean(axis=0)
    projected = indicators - ridge * basis
    centres = _class_means(projected, codes)[codes]
    within = ((projected - centres).T @ (projected - centres) + ridge * basis.T @ projected) / count

    # Rescale so that the spread within classes is 1. A direction with none separates nothing.
    spreads, axes = linalg.eigh(within)
    is_real = spreads > 1e-12
    whiten = axes * is_real / np.sqrt(np.where(is_real, spreads, 1))
    ratios, turn = linalg.eigh(whiten.T @ centres.T @ centres @ whiten / count)
    mix = whiten @ turn[:, ::-1]
    mix *= np.where((indicators[:, -1] @ projected @ mix) < 0, -1, 1)  # Toward the last class.
    return basis @ mix, projected @ mix, np.maximum(ratios[::-1], 0)

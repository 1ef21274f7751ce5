"""Fisher's linear discriminant, in a kernel's feature space."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from svm_core.arrays import Floats, Ints
from svm_core.errors import InputError
from svm_core.models.checks import check_rows, check_targets, encode_labels
from svm_core.models.feature_space import FeatureSpace, SupportVectors
from svm_core.models.parameters import document_parameters
from svm_core.models.settings import KernelSettings
from svm_core.solver.kernel_checks import require_finite, require_symmetric

MAX_ROWS = 10_000
"""The whole kernel matrix is factored, which takes 800 MB at this size."""

_BLOCK = 64


@document_parameters
@dataclass(frozen=True, kw_only=True)
class LDASettings(KernelSettings):
    """Kernel LDA: the directions w that maximise wᵀS_between w / wᵀ(S_within + λI)w.

    λ is `alpha` times the rows' total variance in feature space. Without it, a flexible kernel
    could squeeze each class to a point.

    Examples
    --------
    >>> LDASettings(kernel="linear").alpha
    0.001
    """

    n_components: int | None = None
    alpha: float = 1e-3


@dataclass(frozen=True, eq=False)
class FittedLDA:
    """What `fit_lda` returns. Each discriminant is Σ dual_coef·K(row, x) + intercept.

    Examples
    --------
    >>> from svm_core.models import LDASettings, fit_lda
    >>> model = fit_lda(LDASettings(), [[0], [1], [4], [5]], [0, 0, 1, 1])
    >>> model.transform([[0], [2], [5]]).shape
    (3, 1)
    """

    support: SupportVectors
    """Every training row."""
    dual_coef: Floats
    """[discriminant, row]"""
    intercept: Floats
    classes: NDArray[Any]
    priors: Floats
    centroids: Floats
    """[class, discriminant]"""
    explained_variance_ratio: Floats
    """One for each discriminant that `transform` gives."""

    def _project(self, X: ArrayLike) -> Floats:
        rows = check_rows(X, self.support.width)
        return np.asarray(self.support.expand(rows, self.dual_coef.T) + self.intercept)

    def transform(self, X: ArrayLike) -> Floats:
        """Each row's place along the discriminants, the best first."""
        return self._project(X)[:, : len(self.explained_variance_ratio)]

    def decision_function(self, X: ArrayLike) -> Floats:
        """Log-posteriors, up to a constant. With two classes, the log-odds of `classes[1]`."""
        projected, centroids = self._project(X), self.centroids
        scores = projected @ centroids.T - (centroids**2).sum(axis=1) / 2 + np.log(self.priors)
        return np.asarray(scores[:, 1] - scores[:, 0] if len(centroids) == 2 else scores)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The likeliest class of each row."""
        scores = self.decision_function(X)
        return np.take(self.classes, scores >= 0 if scores.ndim == 1 else scores.argmax(axis=1))


def fit_lda(settings: LDASettings, X: ArrayLike, y: ArrayLike) -> FittedLDA:
    """Fit kernel LDA.

    Parameters
    ----------
    settings : LDASettings
    X : array [row, feature]
        Up to 10,000 rows.
    y : array [row]
        Each row's class.

    Examples
    --------
    >>> from svm_core.models import LDASettings, fit_lda
    >>> model = fit_lda(LDASettings(kernel="linear"), [[0], [1], [4], [5]], ["a", "a", "b", "b"])
    >>> model.predict([[2], [3]]).tolist()
    ['a', 'b']
    """
    rows = check_rows(X)
    classes, codes = encode_labels(check_targets(y, len(rows)))
    components, everyone = settings.n_components or len(classes) - 1, np.arange(len(rows))
    _check_sizes(len(rows), components, most=len(classes) - 1)
    space = FeatureSpace.of(settings, rows, everyone)
    K = require_finite(space.kernel(space.points, space.points))
    require_symmetric(K)
    means = K.mean(axis=0)
    weights, projected, ratios = _discriminants(_centre(K, means), codes, settings.alpha)
    return FittedLDA(
        support=space.support(rows, everyone),
        dual_coef=weights.T,
        intercept=-means @ weights,
        classes=classes,
        priors=np.bincount(codes) / len(codes),
        centroids=_class_means(projected, codes),
        explained_variance_ratio=(ratios / (ratios.sum() or 1))[:components],
    )


def _check_sizes(rows: int, components: int, most: int) -> None:
    if components > most:
        raise InputError("n_components can be at most {limit}: classes less one.", limit=most)
    if rows > MAX_ROWS:
        raise InputError("KernelLDA takes at most {limit} rows.", limit=format(MAX_ROWS, ","))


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
        basis = _solve_in_place(K, indicators)
    except np.linalg.LinAlgError:
        raise InputError(
            "Kernel LDA needs a positive semi-definite kernel. Prefer RBF, or raise alpha."
        ) from None
    basis -= basis.mean(axis=0)
    projected = indicators - ridge * basis
    centres = _class_means(projected, codes)[codes]
    within = ((projected - centres).T @ (projected - centres) + ridge * basis.T @ projected) / count

    # Rescale so that the spread within classes is 1. A direction with none separates nothing.
    spreads, axes = np.linalg.eigh(within)
    is_real = spreads > 1e-12
    whiten = axes * is_real / np.sqrt(np.where(is_real, spreads, 1))
    ratios, turn = np.linalg.eigh(whiten.T @ centres.T @ centres @ whiten / count)
    mix = whiten @ turn[:, ::-1]
    mix *= np.where((indicators[:, -1] @ projected @ mix) < 0, -1, 1)  # Toward the last class.
    return basis @ mix, projected @ mix, np.maximum(ratios[::-1], 0)


def _solve_in_place(A: Floats, B: Floats) -> Floats:
    """A⁻¹B, by a Cholesky factor L that overwrites A's lower triangle a block at a time.

    NumPy's own routines would make two more copies of A.
    """
    blocks, X = [slice(start, start + _BLOCK) for start in range(0, len(A), _BLOCK)], B.copy()
    for block in blocks:  # Factor, and solve L·X = B on the way.
        done, rest, below = slice(block.start), slice(block.start, None), slice(block.stop, None)
        A[rest, block] -= A[rest, done] @ A[block, done].T
        # L's diagonal blocks are only ever divided by, so keep their inverses.
        A[block, block] = inverse = np.linalg.inv(np.linalg.cholesky(A[block, block]))
        A[below, block] = A[below, block] @ inverse.T
        X[block] = inverse @ (X[block] - A[block, done] @ X[done])
    for block in reversed(blocks):  # Then solve with Lᵀ.
        below = slice(block.stop, None)
        X[block] = A[block, block].T @ (X[block] - A[below, block].T @ X[below])
    return X

"""What the five SVMs share: pose the dual problems, solve them, keep the support vectors."""

import math
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted

from svm_core.arrays import Floats, Ints
from svm_core.errors import IndefiniteKernelWarning
from svm_core.estimators import checks
from svm_core.estimators.machine import KernelMachine, Space
from svm_core.formulations import Formulation
from svm_core.solver.gram import Gram
from svm_core.training import Effort, Trained, train


class Part(NamedTuple):
    """The rows of one dual problem. One-vs-one has a part for each pair of classes."""

    rows: Ints
    """Positions among the kept rows."""
    targets: Floats
    """For a classifier, +1 for the later class and −1 for the earlier."""


@dataclass(frozen=True)
class Posed:
    """Checked input, ready to be solved, traced or cross-validated."""

    X: Floats
    kept: Ints
    """The rows with a weight above 0. The others might as well have been deleted."""
    space: Space
    y: NDArray[Any]
    """Of the kept rows: each one's target, or its position in `classes_`."""
    weights: Floats
    """Of the kept rows, class weights included."""
    parts: list[Part]


class SupportVectorMachine(KernelMachine):
    tol: float
    shrinking: bool
    cache_size: float
    max_iter: int
    dual_coef_: Floats
    intercept_: Floats

    def formulate(self, targets: Floats, weights: Floats) -> Formulation:
        """The dual problem for rows with these targets."""
        raise NotImplementedError

    def _validate(self, X: ArrayLike, y: Any) -> tuple[Floats, NDArray[Any]]:
        raise NotImplementedError

    def _divide(self, y: NDArray[Any], weights: Floats) -> tuple[NDArray[Any], Floats, list[Part]]:
        """The last three fields of `Posed`."""
        targets = y.astype(np.float64)
        return targets, weights, [Part(np.arange(len(y)), targets)]

    def pose(self, X: ArrayLike, y: Any = None, sample_weight: ArrayLike | None = None) -> Posed:
        """Check the input, learn the classes if there are any, and resolve the kernel."""
        checks.check_parameters(self)
        rows, labels = self._validate(X, y)
        weights = checks.check_weights(sample_weight, len(rows))
        kept = weights.nonzero()[0]
        divided = self._divide(labels[kept], weights[kept])
        return Posed(rows, kept, self._space(rows, kept), *divided)

    def formulate_all(self, posed: Posed) -> list[Formulation]:
        """All at once, so that an infeasible one is refused before any long work."""
        return [self.formulate(targets, posed.weights[rows]) for rows, targets in posed.parts]

    def effort(self, checkpoint: Callable[[], None] = lambda: None) -> Effort:
        return Effort(float(self.tol), int(self.max_iter), self.shrinking, checkpoint)

    def fit(self, X: ArrayLike, y: Any, sample_weight: ArrayLike | None = None) -> Self:
        self._forget()
        self._warn_about(self.fit_posed(self.pose(X, y, sample_weight)))
        return self

    def fit_posed(
        self, posed: Posed, checkpoint: Callable[[], None] = lambda: None
    ) -> list[Trained]:
        """The rest of `fit`, but for its warnings. `checkpoint` may raise to abandon it."""
        formulations = self.formulate_all(posed)
        effort = self.effort(checkpoint)
        trained = [
            train(formulation, gram, effort)
            for formulation, gram in zip(formulations, self._grams(posed), strict=True)
        ]
        self.converged_ = all(one.solution.converged for one in trained)
        self._keep(posed, trained, effort)
        return trained

    def _grams(self, posed: Posed) -> Iterator[Gram]:
        """Each part's kernel matrix, one after another in the same memory."""
        everything = Gram(posed.space.kernel, posed.space.points, self.cache_size)
        if len(posed.parts) == 1:
            yield everything
            return
        for part in posed.parts:
            yield (gram := everything.among(part.rows))
            everything.inherit_memory(gram)

    def _keep(self, posed: Posed, trained: Sequence[Trained], effort: Effort) -> None:
        coef = trained[0].function.coef
        support = coef.nonzero()[0]
        self._keep_support(posed.space, posed.X, posed.kept[support])
        self.n_iter_: Any = trained[0].solution.steps
        self.n_support_ = np.array([len(support)], dtype=np.int32)
        self.adopt(coef[None, support], np.array([self._bias_of(trained[0])]))

    def _bias_of(self, trained: Trained) -> float:
        return trained.function.b

    def adopt(self, dual_coef: Floats, biases: Floats) -> None:
        """Become the model with these numbers. `biases` are taken about the kernel's origin."""
        self._biases = biases
        self.intercept_ = biases - self._bias_shift(dual_coef)
        self.dual_coef_ = dual_coef

    def _bias_shift(self, dual_coef: Floats) -> Floats | float:
        return self._normals(dual_coef) @ self._origin if self._is_linear else 0.0

    def _normals(self, dual_coef: Floats) -> Floats:
        centres: Floats = self.support_vectors_ - self._origin
        return dual_coef @ centres

    def _scores(self, X: ArrayLike) -> Floats:
        scores: Floats = self._expand(self._rows(X), self.dual_coef_[0]) + self._biases[0]
        return scores

    @property
    def coef_(self) -> Floats:
        """w, for the linear kernel."""
        check_is_fitted(self)
        if not self._is_linear:
            raise AttributeError("coef_ is only available when using a linear kernel")
        return self._normals(self.dual_coef_)

    def _warn_about(self, trained: Sequence[Trained]) -> None:
        if any(one.is_indefinite for one in trained):
            warnings.warn(
                "The kernel matrix is not positive semi-definite (PSD), so the solver's "
                "optimum may be only a local one. Prefer the RBF kernel.",
                IndefiniteKernelWarning,
                stacklevel=3,
            )
        if self.converged_:
            return
        solution = next(one.solution for one in trained if not one.solution.converged)
        if solution.bound_share < 1:
            reason = (
                "C is too large for floating point at this scale of features, so the model "
                f"was fitted with C multiplied by {solution.bound_share:.3g}. "
                "Standardise the features or lower C."
            )
        else:
            reason = (
                f"The solver stopped after {solution.steps} steps with a KKT violation of "
                f"{solution.violation:.3g}, too much for tol={self.tol}. "
                "Standardise the features, or raise max_iter or tol."
            )
        warnings.warn(reason, ConvergenceWarning, stacklevel=3)


def costs_of(C: float, weights: Floats) -> Floats:
    """Each row's bound. Overflow must not turn a finite C into a hard margin."""
    if math.isinf(C):
        return np.where(weights > 0, np.inf, 0.0)
    return np.minimum(weights, 1e300 / max(C, 1)) * C

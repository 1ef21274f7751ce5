"""What the two classifiers share: one-vs-one training, voting and probabilities."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassifierMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils import check_random_state
from sklearn.utils.metaestimators import available_if

from svm_core.arrays import Floats, Ints
from svm_core.errors import InputError
from svm_core.estimators import checks, probability
from svm_core.estimators.one_vs_one import join_pairs, one_vs_rest, pairs_of, winners
from svm_core.estimators.svm import Part, Posed, SupportVectorMachine
from svm_core.formulations import Formulation
from svm_core.solver.gram import Gram
from svm_core.training import Effort, NoMarginError, Trained, train

_SCORES_AT_ONCE = 2**21


class Classifier(ClassifierMixin, SupportVectorMachine):  # type: ignore[misc]
    probability: bool
    decision_function_shape: str
    break_ties: bool
    random_state: Any
    classes_: NDArray[Any]
    precedence_: Ints
    """Positions in `classes_`. A tied vote goes to the class that comes first here."""
    sigmoids_: Floats | None
    """For each pair, P(later class) = 1 / (1 + exp(−slope·f − shift)), as (slope, shift)."""

    def _validate(self, X: ArrayLike, y: Any) -> tuple[Floats, NDArray[Any]]:
        return checks.check_data(self, X, y)

    def weigh_classes(self, codes: Ints, weights: Floats) -> Floats:
        """Each class's multiple of C, given the rows that will train."""
        return np.ones(len(self.classes_))

    def _divide(self, y: NDArray[Any], weights: Floats) -> tuple[Ints, Floats, list[Part]]:
        self.classes_, codes = checks.encode_labels(y)
        self.class_weight_ = self.weigh_classes(codes, weights)
        parts = []
        for i, j in pairs_of(len(self.classes_)).tolist():
            rows = np.flatnonzero((codes == i) | (codes == j))
            parts.append(Part(rows, (codes[rows] == j) * 2.0 - 1))
        return codes, weights * self.class_weight_[codes], parts

    def _keep(self, posed: Posed, trained: Sequence[Trained], effort: Effort) -> None:
        count = len(self.classes_)
        # As in LIBSVM, each row has a coefficient for every class but its own.
        table, biases = np.zeros((count - 1, len(posed.y))), np.empty(len(trained))
        for k, ((i, j), part) in enumerate(zip(pairs_of(count), posed.parts, strict=True)):
            coef, biases[k], _ = trained[k].function
            table[np.where(part.targets > 0, i, j - 1), part.rows] = coef
        support = np.flatnonzero(table.any(axis=0))
        support = support[posed.y[support].argsort(kind="stable")]
        self._keep_support(posed.space, posed.X, posed.kept[support])
        self.n_support_ = np.bincount(posed.y[support], minlength=count).astype(np.int32)
        self.n_iter_ = np.array([one.solution.steps for one in trained])
        self.precedence_ = np.arange(count)
        self.sigmoids_ = self._calibrate(posed, effort) if self.probability else None
        self.adopt(self.orientation * table[:, support], self.orientation * biases)

    @property
    def orientation(self) -> float:
        """scikit-learn's signs: a score favours the later of two classes, else the earlier."""
        return 1.0 if len(self.classes_) == 2 else -1.0

    def _calibrate(self, posed: Posed, effort: Effort) -> Floats:
        """Training scores crowd at ±1 and would overstate the confidence, so use held-out ones."""
        rng, sigmoids = check_random_state(self.random_state), []
        for (rows, signs), gram in zip(posed.parts, self._grams(posed), strict=True):
            weights, folds = posed.weights[rows], probability.deal_folds(signs, rng)
            scores = np.empty(len(rows))
            for fold in np.unique(folds):
                held_out = folds == fold
                scored = self._fold_scores(signs, weights * ~held_out, gram, effort)
                scores[held_out] = scored[held_out]
            sample_weights = weights / self.class_weight_[posed.y[rows]]
            sigmoids.append(probability.fit_sigmoid(scores, signs, sample_weights))
        return np.array(sigmoids)

    def _fold_scores(self, signs: Floats, weights: Floats, gram: Gram, effort: Effort) -> Floats:
        present = signs[weights > 0]
        if (present == present[0]).all():
            return np.full(len(signs), present[0])
        with suppress(NoMarginError):
            return train(self._formulate_fold(signs, weights), gram, effort).scores()
        return np.zeros(len(signs))

    def _formulate_fold(self, signs: Floats, weights: Floats) -> Formulation:
        return self.formulate(signs, weights)

    def _spans(self) -> list[slice]:
        """Where each class's support vectors lie."""
        ends = np.cumsum(self.n_support_).tolist()
        return [slice(start, end) for start, end in zip([0, *ends[:-1]], ends, strict=True)]

    def _normals(self, dual_coef: Floats) -> Floats:
        centres = self.support_vectors_ - self._origin
        return join_pairs([centres[own].T @ dual_coef[:, own].T for own in self._spans()]).T

    def _from_pair_scores(self, X: ArrayLike, use: Callable[[Floats], Any]) -> NDArray[Any]:
        """Hand scores [row, pair], favouring the later class, to `use`, some rows at a time."""
        rows = self._rows(X)
        height = _SCORES_AT_ONCE // len(self.classes_) ** 2 + 1
        batches = (rows[start : start + height] for start in range(0, len(rows), height))
        return np.concatenate([use(self._pair_scores(batch)) for batch in batches])

    def _pair_scores(self, rows: Floats) -> Floats:
        coef = self.dual_coef_
        if len(coef) == 1:
            return np.asarray(self._expand(rows, coef[0])[:, None] + self._biases)
        shares = [self._expand(rows, coef[:, own].T, own) for own in self._spans()]
        return np.asarray(-(join_pairs(shares) + self._biases))

    def pair_scores(self, X: ArrayLike, pairs: Ints | None = None) -> Floats:
        """f(x) for each pair of classes, or for some, positive on the side of the later one."""
        return self._from_pair_scores(X, lambda f: f if pairs is None else f[:, pairs])

    def decision_function(self, X: ArrayLike) -> Floats:
        """With two classes, f(x), positive for `classes_[1]`. With more, as in scikit-learn."""
        return self._from_pair_scores(X, self._shape_scores)

    def _shape_scores(self, scores: Floats) -> Floats:
        if len(self.classes_) == 2:
            return scores[:, 0]
        is_ovo = self.decision_function_shape == "ovo"
        return -scores if is_ovo else one_vs_rest(scores, len(self.classes_))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The class with the most votes. As in LIBSVM, f(x) = 0 votes for the later class."""
        if self.break_ties and self.decision_function_shape == "ovo":
            raise InputError("break_ties must be False when decision_function_shape is 'ovo'.")
        codes = self._from_pair_scores(X, self._elect)
        return np.take(self.classes_, codes)

    def _elect(self, scores: Floats) -> Ints:
        if self.break_ties and len(self.classes_) > 2:
            return np.asarray(one_vs_rest(scores, len(self.classes_)).argmax(axis=1))
        return winners(scores, self.precedence_)

    @available_if(lambda self: self.probability)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: ArrayLike) -> Floats:
        """[row, class]. The likeliest class can differ from the one that `predict` votes for."""
        sigmoids = getattr(self, "sigmoids_", None)
        if sigmoids is None:
            raise NotFittedError("predict_proba needs a model fitted with probability=True.")
        use = partial(probability.probabilities, sigmoids=sigmoids, precedence=self.precedence_)
        return self._from_pair_scores(X, use)

    @available_if(lambda self: self.probability)  # type: ignore[untyped-decorator]
    def predict_log_proba(self, X: ArrayLike) -> Floats:
        return np.asarray(np.log(self.predict_proba(X)))

"""Compare the kernels on one split, tune one, and test the result."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from svm_core.arrays import Floats
from svm_core.errors import InputError, checkpoint_for
from svm_core.formats.bundle import Bundle
from svm_core.formats.libsvm_model import LibsvmModel
from svm_core.models import FittedClassifier, FittedSVM, SVCSettings, SVMSettings, SVRSettings, fit
from svm_core.models.one_vs_one import pairs_of
from svm_core.roc import Roc, roc
from svm_core.search.grid import MEMORY_MB, Grid, grid_search
from svm_core.search.refine import COARSE_LOG2_C, COARSE_LOG2_GAMMA, best_of, refined_search
from svm_core.tabular.problem import FOLDS, Problem
from svm_core.threads import run_all

Cancel = Callable[[], bool]


class KernelChoice(NamedTuple):
    name: str
    degree: int = 3
    """Only the polynomial has one."""


KERNELS = tuple(map(KernelChoice, ("linear", "poly", "rbf", "sigmoid")))
MAX_STEPS = 2_000_000
"""Raw features can make a fit all but endless. One that runs out says so."""

# log₂ C and log₂ γ. The other kernels' values grow with γ, and need less of both.
FIRST_GRIDS = {
    "linear": (np.arange(-11.0, 8, 2), np.zeros(1)),
    "poly": (COARSE_LOG2_C[:-3], COARSE_LOG2_GAMMA[1:-2]),
    "rbf": (COARSE_LOG2_C, COARSE_LOG2_GAMMA),
    "sigmoid": (COARSE_LOG2_C[:-3], COARSE_LOG2_GAMMA[:-2]),
}


@dataclass(frozen=True, eq=False)
class TableModel:
    """A model of the training rows. Scores are accuracy, or R² for regression."""

    problem: Problem
    kernel: KernelChoice
    C: float
    svm: FittedSVM
    cv_score: float
    predicted: NDArray[Any]
    """For the test rows, in the target's own units."""

    @property
    def gamma(self) -> float:
        return self.svm.support.gamma

    @property
    def truth(self) -> NDArray[Any]:
        return np.asarray(self.problem.truth[self.problem.test])

    @property
    def test_score(self) -> float | None:
        return score_of(self.problem, self.predicted)

    @property
    def bundle(self) -> Bundle:
        return self.problem.bundle(LibsvmModel.of(self.svm), C=self.C)

    def curve_for(self, label: int) -> Roc | None:
        """One class against the rest.

        A row's score is the lowest that the class gets from any of its one-vs-one models. Above
        0, all of them vote for the class.
        """
        if not isinstance(self.svm, FittedClassifier) or len(set(self.truth == label)) < 2:
            return None
        problem, own = self.problem, int(self.svm.classes.searchsorted(label))
        earlier, later = pairs_of(len(self.svm.classes)).T
        sides = (later == own) * 1.0 - (earlier == own)
        scores = self.svm.pair_scores(problem.X[problem.test], np.flatnonzero(sides))
        return roc(self.truth == label, (scores * sides[sides != 0]).min(axis=1))


def score_of(problem: Problem, predicted: NDArray[Any]) -> float | None:
    """On the test rows. R² is undefined if their targets are all the same."""
    truth = problem.truth[problem.test]
    if not problem.choice.is_regression:
        return float(np.mean(predicted == truth))
    return float(1 - np.mean((predicted - truth) ** 2) / truth.var()) if np.ptp(truth) else None


def baseline(problem: Problem) -> tuple[float, float | None]:
    """What always giving the commonest class, or the mean, scores in training and in the test."""
    training = problem.truth[problem.train]
    if problem.choice.is_regression:
        return 0.0, score_of(problem, training.mean())
    labels, counts = np.unique(training, return_counts=True)
    return counts.max() / len(training), score_of(problem, labels[counts.argmax()])


def _settings(problem: Problem, kernel: KernelChoice, **params: Any) -> SVMSettings:
    params |= {"kernel": kernel.name, "degree": kernel.degree, "max_iter": MAX_STEPS}
    params["coef0"] = float(kernel.name == "poly")
    # A tenth of ε is exact enough, and a further digit would nearly double the time.
    return (
        SVRSettings(tol=0.01, **params) if problem.choice.is_regression else SVCSettings(**params)
    )


def _training(problem: Problem) -> tuple[Floats, NDArray[Any]]:
    return problem.X[problem.train], problem.y[problem.train]


def _as_score(problem: Problem, grid: Grid) -> Grid:
    """The targets are standardised, so R² is 1 less the mean squared error."""
    return replace(grid, scores=1 + grid.scores) if problem.choice.is_regression else grid


def seconds_for_a_cell(problem: Problem) -> float:
    """Roughly how long one C and γ take to cross-validate, which is enough to queue work by.

    Each pair of classes has a fixed cost, and the rest grows with the size of the kernel matrix.
    """
    rows, width = len(problem.train), sum(feature.width for feature in problem.features)
    classes = max(len(problem.class_names), 2)
    pairs = classes * (classes - 1) / 2
    variables = 2 * rows if problem.choice.is_regression else rows
    return FOLDS * (2e-4 * pairs + 2e-11 * variables**2 * (width + 30))


def usual_gamma(problem: Problem) -> float:
    """scikit-learn's "scale"."""
    X = problem.X[problem.train]
    return float(np.clip(1 / (X.shape[1] * (X.var() or 1)), 2.0**-200, 2.0**200))


def train_and_test(
    problem: Problem,
    kernel: KernelChoice,
    C: float,
    gamma: float,
    cancel: Cancel,
    cv_score: float = np.nan,
) -> TableModel:
    settings = _settings(problem, kernel, C=C, gamma=gamma)
    if np.isnan(cv_score):
        cell = [np.log2(C)], [np.log2(gamma)]
        options: dict[str, Any] = {"cancel": cancel, "n_jobs": 2, "memory_mb": MEMORY_MB / 2}
        grid = grid_search(settings, *_training(problem), *cell, problem.folds, **options)
        cv_score = _as_score(problem, grid).best.score
    svm = fit(settings, *_training(problem), checkpoint=checkpoint_for(cancel))
    predicted = svm.predict(problem.X[problem.test])
    if problem.choice.is_regression:
        predicted = problem.target_scaling.undo(predicted)
    return TableModel(problem, kernel, C, svm.without_submodels(), cv_score, predicted)


def compare(
    problem: Problem,
    cancel: Cancel,
    progress: Callable[[int], None] = lambda finished: None,
    kernels: Sequence[KernelChoice] = KERNELS,
) -> dict[KernelChoice, TableModel | InputError]:
    """Each kernel at C = 1 and the usual γ. One that cannot be fitted gives its reason."""
    gamma, finished = usual_gamma(problem), count(1)

    def attempt(kernel: KernelChoice) -> tuple[KernelChoice, TableModel | InputError]:
        try:
            return kernel, train_and_test(problem, kernel, 1.0, gamma, cancel)
        except InputError as error:
            return kernel, error.with_traceback(None)
        finally:
            progress(next(finished))

    models = dict(run_all(attempt, kernels, threads=2))
    return {kernel: models[kernel] for kernel in kernels}


def best_kernel(models: Mapping[KernelChoice, TableModel | InputError]) -> KernelChoice:
    """By the cross-validated score. A tie goes to RBF."""
    scores = {kernel: one.cv_score for kernel, one in models.items() if isinstance(one, TableModel)}
    return max(
        scores, key=lambda one: (scores[one], one.name == "rbf"), default=KernelChoice("rbf")
    )


def first_grid(problem: Problem, kernel: KernelChoice) -> Grid:
    """Empty. On raw features γ's range moves with their scale."""
    log2_C, log2_gamma = FIRST_GRIDS[kernel.name]
    if kernel.name != "linear" and not problem.choice.standardise:
        log2_gamma = log2_gamma + 2 * np.round(
            np.log2(usual_gamma(problem) * problem.X.shape[1]) / 2
        )
    if problem.choice.is_regression:  # Targets of spread 1 have no use for the largest C's.
        log2_C = log2_C[log2_C <= 9]
    return Grid.empty(log2_C, log2_gamma)


def tune(
    problem: Problem,
    kernel: KernelChoice,
    cancel: Cancel,
    progress: Callable[[list[Grid]], None] = lambda grids: None,
    n_jobs: int = 2,
) -> tuple[list[Grid], TableModel]:
    def scored(grids: list[Grid]) -> list[Grid]:
        return [_as_score(problem, grid) for grid in grids]

    grids = refined_search(
        _settings(problem, kernel),
        *_training(problem),
        progress=lambda grids: progress(scored(grids)),
        first=first_grid(problem, kernel),
        cv=problem.folds,
        cancel=cancel,
        n_jobs=n_jobs,
    )
    best = best_of(scored(grids))
    return scored(grids), train_and_test(problem, kernel, best.C, best.gamma, cancel, best.score)

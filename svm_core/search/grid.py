"""A grid of C and γ, every cell of it cross-validated."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from queue import SimpleQueue
from threading import Event
from typing import Any, NamedTuple

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs
from numpy.typing import ArrayLike
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import ThreadpoolController

from svm_core.arrays import Floats
from svm_core.errors import InputError, checkpoint_for
from svm_core.estimators.svm import SupportVectorMachine
from svm_core.search.column import solve_column
from svm_core.search.folds import make_folds
from svm_core.solver.gram import Gram

MEMORY_MB = 560
"""For kernel values, over all jobs. Two jobs can each hold the whole matrix of 5,000 rows."""


class Cell(NamedTuple):
    log2_C: float
    log2_gamma: float
    score: float

    @property
    def C(self) -> float:
        return float(2.0**self.log2_C)

    @property
    def gamma(self) -> float:
        return float(2.0**self.log2_gamma)

    @property
    def merit(self) -> tuple[float, float, float]:
        """Ties go to the simpler model: the smaller γ, then the smaller C."""
        return float(f"{self.score:.12g}"), -self.log2_gamma, -self.log2_C


@dataclass(frozen=True, eq=False)
class Grid:
    log2_C: Floats
    log2_gamma: Floats
    scores: Floats
    """[C, γ]: the mean over the folds. NaN for a cell that is not finished yet."""

    @classmethod
    def empty(cls, log2_C: Floats, log2_gamma: Floats) -> "Grid":
        return cls(log2_C, log2_gamma, np.full((len(log2_C), len(log2_gamma)), np.nan))

    def cells(self) -> list[Cell]:
        """The finished ones."""
        return [
            Cell(float(self.log2_C[i]), float(self.log2_gamma[j]), float(self.scores[i, j]))
            for i, j in np.argwhere(~np.isnan(self.scores))
        ]

    @property
    def best(self) -> Cell:
        return max(self.cells(), key=lambda cell: cell.merit)


def grid_search(
    estimator: SupportVectorMachine,
    X: ArrayLike,
    y: ArrayLike,
    log2_C: ArrayLike,
    log2_gamma: ArrayLike,
    cv: Any = 5,
    scoring: str | None = None,
    n_jobs: int = 1,
    *,
    progress: Callable[[Grid], None] = lambda grid: None,
    cancel: Callable[[], bool] = lambda: False,
    memory_mb: float = MEMORY_MB,
) -> Grid:
    """Score the estimator at every C = 2^log2_C and γ = 2^log2_gamma, on the same folds.

    The default `scoring` is accuracy, or for regression minus the mean squared error.
    `progress` gets the grid after each cell, from the thread that finished it. `cancel` is asked
    many times a second, and if it says yes the search raises `Cancelled`.
    """
    if not 0 < memory_mb < np.inf:
        raise InputError("memory_mb must be a finite number above 0.")
    if "C" not in estimator.get_params():
        raise InputError("{model} has no C to search.", model=type(estimator).__name__)
    model = clone(estimator).set_params(C=1.0)  # Each cell's C goes into the rows' weights.
    posed = model.pose(X, y)
    folds = make_folds(model, posed, cv, scoring)
    Cs, gammas = _exponents("log2_C", log2_C), _exponents("log2_gamma", log2_gamma)
    grid = Grid.empty(Cs, gammas)
    by_fold = np.full((*grid.scores.shape, len(folds)), np.nan)
    converged = np.ones(by_fold.shape, dtype=bool)
    jobs = min(effective_n_jobs(n_jobs), len(gammas) * len(folds))
    ascending, points = np.argsort(Cs), posed.space.points
    idle: SimpleQueue[Gram] = SimpleQueue()  # Each job's memory passes from task to task.
    for _ in range(jobs):
        idle.put(Gram(posed.space.kernel, points, memory_mb / jobs))

    has_ended = Event()  # After an error or Ctrl-C, the other threads must stop too.
    effort = model.effort(checkpoint_for(lambda: has_ended.is_set() or cancel()))

    def run_task(j: int, part: slice) -> None:
        gram = idle.get().successor(model.kernel_with(posed.space, 2.0 ** gammas[j]), points)
        column = solve_column(model, gram, posed.parts, folds[part], 2.0 ** Cs[ascending], effort)
        try:
            for i, result in zip(ascending, column, strict=True):
                by_fold[i, j, part], converged[i, j, part] = result
                if not np.isnan(score := by_fold[i, j].mean()):
                    grid.scores[i, j] = score
                    progress(grid)
        finally:
            idle.put(gram)

    with _blas().limit(limits=1):  # The jobs are the parallelism.
        tasks = (delayed(run_task)(*task) for task in _tasks(gammas, len(folds), jobs))
        try:
            Parallel(jobs, require="sharedmem")(tasks)
        finally:
            has_ended.set()
    _warn_about(unfinished=int((~converged.all(axis=2)).sum()))
    return grid


def _warn_about(unfinished: int) -> None:
    if unfinished:
        warnings.warn(
            f"The solver did not converge in {unfinished} cells. "
            "Standardise the features, lower C, or raise max_iter.",
            ConvergenceWarning,
            stacklevel=3,
        )


def _tasks(gammas: Floats, folds: int, jobs: int) -> Iterator[tuple[int, slice]]:
    """Columns and their folds, arranged so that the jobs finish together.

    Large γ is the slowest and goes first. The last columns are shared out by folds.
    """
    for remaining, j in zip(range(len(gammas), 0, -1), np.argsort(-gammas), strict=True):
        parts = min(jobs, folds) if remaining <= jobs else 1
        yield from ((int(j), slice(first, None, parts)) for first in range(parts))


def _exponents(name: str, values: ArrayLike) -> Floats:
    exponents = np.array(values, dtype=np.float64)
    if exponents.ndim != 1 or exponents.size == 0 or not (np.abs(exponents) <= 200).all():
        raise InputError("{name} must be a list of exponents from −200 to 200.", name=name)
    return exponents


@cache
def _blas() -> ThreadpoolController:
    """Finding the libraries takes longer than a small search."""
    return ThreadpoolController()

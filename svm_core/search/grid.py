"""A grid of C and γ, every cell of it cross-validated."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from queue import SimpleQueue
from threading import Event
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from svm_core.arrays import Floats
from svm_core.errors import InputError, checkpoint_for
from svm_core.jit import HAS_NUMBA
from svm_core.models import SVMSettings
from svm_core.models.training_set import Estimator, prepare
from svm_core.search.column import solve_column
from svm_core.search.folds import make_folds
from svm_core.solver.gram import Gram
from svm_core.threads import one_blas_thread, run_all, thread_count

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
    def sort_key(self) -> tuple[float, float, float]:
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
        return max(self.cells(), key=lambda cell: cell.sort_key)


def grid_search(
    estimator: SVMSettings | Estimator,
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

    Parameters
    ----------
    estimator : an SVM estimator, or settings from `svm_core.models`
        It must have a C. It is not changed.
    X, y : arrays
        As for `fit`.
    log2_C, log2_gamma : lists of exponents
    cv : int, scikit-learn splitter, or list of (train, test) rows
        A number gives scikit-learn's folds, which are stratified for a classifier.
    scoring : str, optional
        "accuracy" (the default), "balanced_accuracy" or "roc_auc". For regression,
        "neg_mean_squared_error".
    n_jobs : int
        Threads, or −1 for one a core.
    progress : function
        Gets the grid after each cell, from the thread that finished it.
    cancel : function
        Asked many times a second. If it says yes, the search raises `Cancelled`.
    memory_mb : float
        Megabytes for kernel values, over all jobs.

    Examples
    --------
    >>> from svm_core import SVC, grid_search
    >>> X, y = [[0], [1], [2], [6], [7], [8]], [0, 0, 0, 1, 1, 1]
    >>> grid = grid_search(SVC(), X, y, log2_C=[0, 2], log2_gamma=[-3, -1], cv=3)
    >>> grid.scores.shape, grid.best
    ((2, 2), Cell(log2_C=0.0, log2_gamma=-3.0, score=1.0))
    """
    if not 0 < memory_mb < np.inf:
        raise InputError("memory_mb must be a finite number above 0.")
    if not hasattr(estimator, "C"):
        raise InputError("{model} has no C to search.", model=type(estimator).__name__)
    data = prepare(estimator, X, y, C=1.0)  # Each cell's C goes into the rows' weights.
    settings, space, folds = data.settings, data.space, make_folds(data, cv, scoring)
    Cs, gammas = _exponents("log2_C", log2_C), _exponents("log2_gamma", log2_gamma)
    grid = Grid.empty(Cs, gammas)
    by_fold = np.full((*grid.scores.shape, len(folds)), np.nan)
    converged = np.ones(by_fold.shape, dtype=bool)
    # Without Numba the solver holds Python's lock, so more threads would only slow it down.
    jobs = min(thread_count(n_jobs), len(gammas) * len(folds) if HAS_NUMBA else 1)
    ascending, points = np.argsort(Cs), space.points
    idle: SimpleQueue[Gram] = SimpleQueue()  # Each job's memory passes from task to task.
    for _ in range(jobs):
        idle.put(Gram(space.kernel, points, memory_mb / jobs))

    has_ended = Event()  # After an error or Ctrl-C, the other threads must stop too.
    options = settings.solver_options(checkpoint_for(lambda: has_ended.is_set() or cancel()))

    def run_task(task: tuple[int, slice]) -> None:
        j, share = task
        kernel = space.kernel if space.is_precomputed else settings.make_kernel(2.0 ** gammas[j])
        gram, path = idle.get().successor(kernel, points), 2.0 ** Cs[ascending]
        column = solve_column(settings, gram, data.subproblems, folds[share], path, options)
        try:
            for i, result in zip(ascending, column, strict=True):
                by_fold[i, j, share], converged[i, j, share] = result
                if not np.isnan(score := by_fold[i, j].mean()):
                    grid.scores[i, j] = score
                    progress(grid)
        finally:
            idle.put(gram)

    with one_blas_thread() if jobs > 1 else nullcontext():
        try:
            run_all(run_task, _tasks(gammas, len(folds), jobs), jobs)
        finally:
            has_ended.set()
    _warn_about(unfinished=int((~converged.all(axis=2)).sum()))
    return grid


def _warn_about(unfinished: int) -> None:
    if unfinished:
        warnings.warn(
            f"The solver did not converge in {unfinished} cells. "
            "Standardise the features, lower C, or raise max_iter.",
            _convergence_warning(),
            stacklevel=3,
        )


def _convergence_warning() -> type[Warning]:
    """scikit-learn's, which its users filter by, or else the class that it derives from."""
    try:
        from sklearn.exceptions import ConvergenceWarning  # noqa: PLC0415 (optional)
    except ImportError:
        return UserWarning
    return ConvergenceWarning  # type: ignore[no-any-return]


def _tasks(gammas: Floats, folds: int, jobs: int) -> Iterator[tuple[int, slice]]:
    """Columns and their folds, arranged so that the jobs finish together.

    Large γ is the slowest and goes first. The last columns are shared out by folds.
    """
    for remaining, j in zip(range(len(gammas), 0, -1), np.argsort(-gammas), strict=True):
        shares = min(jobs, folds) if remaining <= jobs else 1
        yield from ((int(j), slice(first, None, shares)) for first in range(shares))


def _exponents(name: str, values: ArrayLike) -> Floats:
    exponents = np.array(values, dtype=np.float64)
    if exponents.ndim != 1 or exponents.size == 0 or not (np.abs(exponents) <= 200).all():
        raise InputError("{name} must be a list of exponents from −200 to 200.", name=name)
    return exponents

"""A grid of C and γ, every cell of it cross-validated."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from queue import SimpleQueue
from typing import Any, NamedTuple

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs
from numpy.typing import ArrayLike
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_limits

from svm_core.arrays import Floats
from svm_core.errors import Cancelled, InputError
from svm_core.estimators.svc import SVC
from svm_core.search.column import solve_column
from svm_core.search.folds import SCORERS, make_folds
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
        return round(self.score, 12), -self.log2_gamma, -self.log2_C


@dataclass(frozen=True, eq=False)
class Grid:
    log2_C: Floats
    log2_gamma: Floats
    scores: Floats
    """[C, γ]: the mean over the folds. NaN for a cell that is not finished yet."""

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
    estimator: SVC,
    X: ArrayLike,
    y: ArrayLike,
    log2_C: ArrayLike,
    log2_gamma: ArrayLike,
    cv: Any = 5,
    scoring: str = "accuracy",
    n_jobs: int = 1,
    *,
    progress: Callable[[Grid], None] = lambda grid: None,
    cancel: Callable[[], bool] = lambda: False,
    memory_mb: float = MEMORY_MB,
) -> Grid:
    """Score the estimator at every C = 2^log2_C and γ = 2^log2_gamma, on the same folds.

    `progress` gets the grid after each cell, from the thread that finished it. `cancel` is asked
    many times a second, and if it says yes the search raises `Cancelled`.
    """
    model = clone(estimator)
    posed = model.pose(X, y)
    folds = make_folds(model, posed, cv, scoring)
    Cs, gammas = _exponents("log2_C", log2_C), _exponents("log2_gamma", log2_gamma)
    grid = Grid(Cs, gammas, np.full((len(Cs), len(gammas)), np.nan))
    jobs = min(effective_n_jobs(n_jobs), len(gammas))
    ascending, points = np.argsort(Cs), posed.space.points
    idle: SimpleQueue[Gram] = SimpleQueue()  # Each job's memory passes from column to column.
    for _ in range(jobs):
        idle.put(Gram(posed.space.kernel, points, memory_mb / jobs))

    def checkpoint() -> None:
        if cancel():
            raise Cancelled

    def fill_column(j: int) -> int:
        kernel = model.kernel_with(posed.space, gamma=2.0 ** gammas[j])
        gram = idle.get().successor(kernel, points)
        signs, scorer, unfinished = posed.problem.target, SCORERS[scoring], 0
        cells = solve_column(model, gram, signs, folds, 2.0 ** Cs[ascending], scorer, checkpoint)
        try:
            for i, (score, converged) in zip(ascending, cells, strict=True):
                grid.scores[i, j] = score
                unfinished += not converged
                progress(grid)
        finally:
            idle.put(gram)
        return unfinished

    with threadpool_limits(1):  # The jobs are the parallelism.
        # Large γ is the slowest, and should not be left for last while other jobs idle.
        columns = (delayed(fill_column)(j) for j in np.argsort(-gammas))
        unfinished = sum(Parallel(jobs, require="sharedmem")(columns))
    if unfinished:
        warnings.warn(
            f"The solver did not converge in {unfinished} cells. "
            "Standardise the features, lower C, or raise max_iter.",
            ConvergenceWarning,
            stacklevel=2,
        )
    return grid


def _exponents(name: str, values: ArrayLike) -> Floats:
    exponents = np.array(values, dtype=np.float64)
    if exponents.ndim != 1 or exponents.size == 0 or not (np.abs(exponents) <= 200).all():
        raise InputError("{name} must be a list of exponents from −200 to 200.", name=name)
    return exponents

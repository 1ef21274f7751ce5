"""A coarse grid, then finer ones around the best cell so far."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from svm_core.errors import InputError
from svm_core.models import SVMSettings
from svm_core.models.training_set import Estimator
from svm_core.search.grid import Cell, Grid, grid_search

# The ranges of Hsu, Chang and Lin's "A Practical Guide to Support Vector Classification".
COARSE_LOG2_C = np.arange(-5.0, 16, 2)
COARSE_LOG2_GAMMA = np.arange(-15.0, 4, 2)
COARSE = Grid.empty(COARSE_LOG2_C, COARSE_LOG2_GAMMA)
FINE_SIDE = 11
MAX_ROUNDS = 6


def cell_count(rounds: int, first: Grid = COARSE) -> int:
    fine = FINE_SIDE * (FINE_SIDE if len(first.log2_gamma) > 1 else 1)
    return first.scores.size + (rounds - 1) * fine


def finished_count(grids: Sequence[Grid]) -> int:
    return sum(int(np.isfinite(grid.scores).sum()) for grid in grids)


def best_of(grids: Sequence[Grid]) -> Cell:
    return max((cell for grid in grids for cell in grid.cells()), key=lambda cell: cell.sort_key)


def refined_search(
    estimator: SVMSettings | Estimator,
    X: ArrayLike,
    y: ArrayLike,
    rounds: int = 2,
    progress: Callable[[list[Grid]], None] = lambda grids: None,
    first: Grid = COARSE,
    **options: Any,
) -> list[Grid]:
    """One grid for each round. `options` go to `grid_search`, and should fix the folds."""
    if not 1 <= rounds <= MAX_ROUNDS:
        raise InputError("The number of rounds must be from 1 to {limit}.", limit=MAX_ROUNDS)
    grids: list[Grid] = []

    def report(grid: Grid) -> None:
        progress([*grids, grid])

    log2_C, log2_gamma = first.log2_C, first.log2_gamma
    for _ in range(rounds):
        grids.append(grid_search(estimator, X, y, log2_C, log2_gamma, progress=report, **options))
        best, offsets = best_of(grids), np.linspace(-1, 1, FINE_SIDE) * (log2_C[1] - log2_C[0])
        log2_C = (best.log2_C + offsets).round(9)
        if len(log2_gamma) > 1:  # The linear kernel has no γ to refine.
            log2_gamma = (best.log2_gamma + offsets).round(9)
    return grids

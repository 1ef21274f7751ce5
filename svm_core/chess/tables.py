"""The experiment's results as CSV."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from svm_core.chess.endgame import square_name
from svm_core.chess.experiment import Outcome
from svm_core.chess.krkopt import krkopt
from svm_core.search.grid import Grid


def scores_csv(outcome: Outcome) -> str:
    """Every position, numbered as the data file's lines are."""
    data, names = krkopt(), np.array([square_name(square) for square in range(64)])
    table = pd.DataFrame(names[data.positions], columns=["white_king", "rook", "black_king"])
    table["set"] = np.where(np.isin(table.index, outcome.split.train), "train", "test")
    table["label"], table["score"] = data.y, outcome.scores
    table.index += 1
    return str(table.to_csv(index_label="row"))


def grid_csv(grids: Sequence[Grid], scoring: str) -> str:
    rows = [
        (number, cell.log2_C, cell.log2_gamma, cell.C, cell.gamma, cell.score)
        for number, grid in enumerate(grids, start=1)
        for cell in grid.cells()
    ]
    columns = ["round", "log2_C", "log2_gamma", "C", "gamma", f"cv_{scoring}"]
    return str(pd.DataFrame(rows, columns=columns).to_csv(index=False))

"""The experiment's results as CSV."""

import os
from collections.abc import Iterable, Sequence

import numpy as np

from svm_core.chess.endgame import square_name
from svm_core.chess.experiment import ChessModel
from svm_core.chess.krkopt import krkopt
from svm_core.search.grid import Grid


def scores_csv(model: ChessModel) -> str:
    """Every position, numbered as the data file's lines are."""
    data, names = krkopt(), np.array([square_name(square) for square in range(64)])
    rows = np.arange(len(data))
    sets = np.where(np.isin(rows, model.split.train), "train", "test")
    columns = rows + 1, *names[data.positions.T], sets, data.y, model.scores
    header = "row", "white_king", "rook", "black_king", "set", "label", "score"
    return _csv([header, *zip(*(column.tolist() for column in columns), strict=True)])


def grid_csv(grids: Sequence[Grid], scoring: str) -> str:
    rows = [
        (number, cell.log2_C, cell.log2_gamma, cell.C, cell.gamma, cell.score)
        for number, grid in enumerate(grids, start=1)
        for cell in grid.cells()
    ]
    return _csv([("round", "log2_C", "log2_gamma", "C", "gamma", f"cv_{scoring}"), *rows])


def _csv(rows: Iterable[Iterable[object]]) -> str:
    """No cell here needs quoting."""
    return "".join(",".join(map(str, row)) + os.linesep for row in rows)

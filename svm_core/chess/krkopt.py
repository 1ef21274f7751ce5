"""The krkopt data set of M. Bain and A. van Hoff (1994; UCI data set 23), computed afresh."""

from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.chess.endgame import (
    DRAW,
    ILLEGAL,
    Position,
    into_triangle,
    moves_to_mate,
    square_name,
)

_OUTCOMES = (
    "draw", "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
    "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen",
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class Krkopt:
    positions: Ints
    """Rows of White's king, the rook and Black's king."""
    depths: Ints

    def __len__(self) -> int:
        return len(self.depths)

    @cached_property
    def y(self) -> Ints:
        """+1 for a draw, −1 for a win."""
        return np.where(self.depths == DRAW, 1, -1)

    def features(self, distances: bool = False) -> Floats:
        """Each piece's file and rank, from 1 to 8; optionally also how far apart they are."""
        pieces = np.stack(np.divmod(self.positions.T, 8), axis=-1) + 1.0
        apart = [np.abs(a - b).max(axis=1) for a, b in combinations(pieces, 2) if distances]
        return np.column_stack([*pieces, *apart])

    def row_of(self, position: Position) -> int:
        """The row that holds this legal position, or its mirror image."""
        (row,) = np.flatnonzero((self.positions == into_triangle(np.array([position]))).all(axis=1))
        return int(row)

    def line(self, row: int) -> str:
        """One row as the UCI file writes it."""
        squares = "".join(map(square_name, self.positions[row].tolist()))
        return ",".join([*squares, _OUTCOMES[self.depths[row] + 1]])

    def text(self) -> str:
        return "".join(f"{self.line(row)}\n" for row in range(len(self)))


@cache
def krkopt() -> Krkopt:
    table = moves_to_mate()
    positions = np.argwhere(table != ILLEGAL)
    positions = positions[(into_triangle(positions) == positions).all(axis=1)]
    depths = table[tuple(positions.T)]
    order = np.argsort(depths, kind="stable")
    return Krkopt(positions[order], depths[order])

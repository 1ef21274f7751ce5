"""The endgame, solved backwards from checkmate. Black is always to move.

A square is 8·file + rank, both from 0, so that squares sort as their names do. Tables are
indexed [white king, rook, black king].
"""

from enum import Enum
from functools import cache
from typing import NamedTuple

import numpy as np

from svm_core.arrays import Bools, Ints

DRAW = -1
ILLEGAL = -2

_FILE, _RANK = np.divmod(np.arange(64), 8)
_KING, _ROOK, _ENEMY = np.ix_(*[np.arange(64)] * 3)
_TOUCHING = np.maximum(abs(_FILE[:, None] - _FILE), abs(_RANK[:, None] - _RANK)) <= 1
_KING_MOVES = [np.flatnonzero(row & (np.arange(64) != s)) for s, row in enumerate(_TOUCHING)]


class Position(NamedTuple):
    white_king: int
    rook: int
    black_king: int


class Fault(Enum):
    SHARED_SQUARE = 1
    KINGS_TOUCH = 2


def square_name(square: int) -> str:
    return "abcdefgh"[square // 8] + str(square % 8 + 1)


def fault(position: Position) -> Fault | None:
    """Why a position cannot occur, if it cannot."""
    if len(set(position)) < 3:
        return Fault.SHARED_SQUARE
    return Fault.KINGS_TOUCH if _TOUCHING[position.white_king, position.black_king] else None


def _rook_reaches() -> Bools:
    """[blocker, rook, target]: whether the rook has a straight, open line to the target."""
    in_line = (_FILE[_ROOK] == _FILE[_ENEMY]) ^ (_RANK[_ROOK] == _RANK[_ENEMY])
    blocked = _KING != _ROOK
    for axis in (_FILE, _RANK):
        blocked = blocked & ((axis[_KING] - axis[_ROOK]) * (axis[_KING] - axis[_ENEMY]) <= 0)
    return np.asarray(in_line & ~blocked)


def _after_any_king_move(table: Bools, axis: int) -> Bools:
    """Whether the table holds for some square next to the king on this axis."""
    return np.stack([table.take(moves, axis).any(axis) for moves in _KING_MOVES], axis)


def _after_any_rook_move(table: Bools) -> Bools:
    """Whether the table holds for some square that the rook can slide to, past neither king."""
    is_open = ((_ROOK != _KING) & (_ROOK != _ENEMY)).reshape(64, 8, 8, 64)
    board = table.reshape(64, 8, 8, 64)
    found = np.zeros_like(board)
    for axis in (1, 2):
        for step in (1, -1):
            rows, clear, out = (np.moveaxis(a, axis, 0)[::step] for a in (board, is_open, found))
            ahead = np.zeros_like(rows[0])
            for k in range(1, 8):
                ahead = clear[k - 1] & (ahead | rows[k - 1])
                out[k] |= ahead
    return found.reshape(64, 64, 64)


@cache
def moves_to_mate() -> Ints:
    """How many moves White needs against the best defence; or DRAW, or ILLEGAL."""
    kings_apart = ~_TOUCHING[_KING, _ENEMY] & (_KING != _ROOK)
    legal = kings_apart & (_ROOK != _ENEMY)
    in_check = _rook_reaches()
    black_may_stand = kings_apart & ~in_check  # On the rook's square too: that captures it.
    can_move = _after_any_king_move(black_may_stand, 2)

    table = np.where(legal, DRAW, ILLEGAL)
    lost = legal & in_check & ~can_move
    depth = 0
    while (new := lost & (table == DRAW)).any():
        table[new] = depth
        depth += 1
        white_wins = legal & (_after_any_king_move(lost, 0) | _after_any_rook_move(lost))
        lost = lost | (legal & can_move & ~_after_any_king_move(black_may_stand & ~white_wins, 2))
    return table


def rook_hangs(positions: Ints) -> Bools:
    """For rows of three squares: whether Black can take the rook, which its king does not guard."""
    king, rook, enemy = positions.T
    return np.asarray(_TOUCHING[enemy, rook] & ~_TOUCHING[king, rook])


def into_triangle(positions: Ints) -> Ints:
    """Reflect rows of three squares until White's king is in the triangle a1–d1–d4.

    The first piece that is off the diagonal a1–h8, of White's king, Black's king and the rook,
    ends up below it.
    """
    files, ranks = (np.where(a[:, :1] > 3, 7 - a, a) for a in np.divmod(positions, 8))
    is_above = (np.sign(ranks - files) @ (4, 1, 2) > 0)[:, None]
    return np.asarray(np.where(is_above, 8 * ranks + files, 8 * files + ranks))

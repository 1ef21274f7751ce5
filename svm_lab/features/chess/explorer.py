"""The chessboard on which the student places the pieces."""

from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta

from svm_core import InputError
from svm_core.chess.endgame import DRAW, Fault, Position, fault, square_name
from svm_core.chess.experiment import ChessModel, draws_by_rule
from svm_core.chess.krkopt import krkopt
from svm_lab.runtime.actions import action
from svm_lab.runtime.i18n import _
from svm_lab.runtime.numerals import DASH, number
from svm_lab.runtime.views import Section

OPENING = Position(white_king=17, rook=45, black_king=52)  # c2, f6, g5: the rook hangs.


Square = Annotated[int, Meta(ge=0, le=63)]


class ExplorerView(Section):
    pieces: Position
    selected: int


@dataclass
class Explorer:
    position: Position = OPENING
    selected: int = 2
    """The piece that the next click on an empty square moves."""
    _before_drag: Position = OPENING
    _mistake: int | None = None

    @action
    def touch(self, square: Square) -> None:
        if square in self.position:
            self.selected = self.position.index(square)
        else:
            self.drop(square)
        self._before_drag = self.position

    @action
    def drop(self, square: Square) -> None:
        moved = self.position._replace(**{Position._fields[self.selected]: square})
        if fault(moved) is Fault.SHARED_SQUARE:
            self.position = self._before_drag
            raise InputError("Two pieces cannot share a square.")
        self.position, self._mistake = moved, None

    def browse(self, model: ChessModel, step: int) -> None:
        if count := len(model.mistakes):
            first = 0 if step > 0 else -1
            self._mistake = (first if self._mistake is None else self._mistake + step) % count
            row = model.mistakes[self._mistake]
            self.position = Position(*krkopt().positions[row].tolist())

    def forget_mistakes(self) -> None:
        self._mistake = None

    def view(self, model: ChessModel | None) -> ExplorerView:
        text = {"mistakes": self._mistakes(model)} if model else {}
        if fault(self.position):
            reason = _(
                "The kings cannot stand side by side: each would be in check from the other. "
                "No such position is in the data."
            )
            text |= {"truth": _("Illegal"), "why": reason, "verdict": DASH}
        else:
            row = krkopt().row_of(self.position)
            text |= _truth(row) | _verdict(row, model) | {"row": self._row(row, model)}
        return {"pieces": self.position, "selected": self.selected, "text": text}

    def _mistakes(self, model: ChessModel) -> str:
        count = format(len(model.mistakes), ",")
        if self._mistake is None:
            return _("Mistakes on the test rows: {count}", count=count)
        return _("Mistake {number} of {count}, worst first", number=self._mistake + 1, count=count)

    def _row(self, row: int, model: ChessModel | None) -> str:
        stored = krkopt().positions[row].tolist()
        king, rook, enemy = map(square_name, stored)
        where = _("This is row {row} of the data.", row=format(row + 1, ","))
        if stored != list(self.position):
            where = _(
                "Reflected to put White's king in the marked triangle, this is row {row} of the "
                "data: king {king}, rook {rook}, Black's king {enemy}.",
                row=format(row + 1, ","),
                king=king,
                rook=rook,
                enemy=enemy,
            )
        if model is None:
            return where
        if row in model.split.train:
            return _("{where} It was a training row.", where=where)
        return _("{where} It is a test row, which the model never saw.", where=where)


def _truth(row: int) -> dict[str, str]:
    depth = int(krkopt().depths[row])
    if depth != DRAW:
        why = _("Mate in {count}.", count=depth) if depth else _("Checkmate.")
        return {"truth": _("White wins"), "why": why}
    why = _("Black takes the rook.") if draws_by_rule()[row] else _("Stalemate: Black has no move.")
    return {"truth": _("Draw"), "why": why}


def _verdict(row: int, model: ChessModel | None) -> dict[str, str]:
    if model is None:
        return {"verdict": DASH, "score": _("Run the search to get a model.")}
    score = float(model.scores[row])
    is_right = (score >= 0) == (krkopt().y[row] > 0)
    return {
        "verdict": _("Draw") if score >= 0 else _("White wins"),
        "score": _("f(x) = {score}: right.", score=number(score))
        if is_right
        else _("f(x) = {score}: wrong.", score=number(score)),
    }

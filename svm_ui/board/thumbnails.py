"""The gallery's cards, each with a small drawing of its own fit."""

from functools import cache

import numpy as np

from svm_ui import markup
from svm_ui.board.picture import picture
from svm_ui.figures.parts import Json
from svm_ui.gallery import GALLERY
from svm_ui.scene import Scene, Source

_LINES = {"boundary": 0.09, "curve": 0.09, "edges": 0.04, "margin+1": 0.04, "margin-1": 0.04}


def demonstration(name: str) -> Scene:
    scene = Scene().generated(Source()).with_settings(GALLERY[name].settings)
    return scene.with_view(demonstration=name)


@cache
def cards(language: str) -> str:
    drawings = {name: _strokes(picture(demonstration(name))["figure"]) for name in GALLERY}
    return markup.render("board/cards.html", gallery=GALLERY, drawings=drawings)


def _strokes(figure: Json) -> list[tuple[str, str, float]]:
    """SVG paths with their colours and widths. A point is a stroke of no length."""
    strokes = []
    for trace in figure["data"]:
        spots = np.column_stack((trace["x"], -trace["y"])).round(2)
        if trace["name"] in _LINES:
            strokes.append((_path(spots), trace["line"]["color"][1:], _LINES[trace["name"]]))
        elif trace["name"].startswith(("settled", "recent")):
            dots = "".join(f"M{x} {y}h0" for x, y in spots[np.isfinite(spots[:, 0])].tolist())
            strokes.append((dots, trace["marker"]["color"][1:], 0.24))
    return strokes


def _path(spots: np.ndarray) -> str:
    is_known = np.isfinite(spots[:, 0])
    starts = ~np.append(False, is_known[:-1])
    moves = zip(starts[is_known], spots[is_known].tolist(), strict=True)
    return "".join(f"{'M' if is_start else 'L'}{x} {y}" for is_start, (x, y) in moves)

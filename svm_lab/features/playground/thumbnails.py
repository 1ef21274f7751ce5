"""The gallery's cards, each with a small drawing of its own fit."""

from functools import cache

import numpy as np

from svm_lab.components.board.gallery import GALLERY
from svm_lab.components.board.picture import picture
from svm_lab.components.board.scene import Scene, Source
from svm_lab.components.figures.parts import Json
from svm_lab.runtime import markup

_LINES = {"boundary": 0.09, "curve": 0.09, "edges": 0.04, "margin+1": 0.04, "margin-1": 0.04}


def demonstration(name: str) -> Scene:
    scene = Scene().generated(Source()).with_settings(GALLERY[name].settings)
    return scene.with_view(demonstration=name)


@cache
def cards(language: str) -> str:
    drawings = {name: _strokes(picture(demonstration(name))["figure"]) for name in GALLERY}
    return markup.render("features/playground/cards.html", gallery=GALLERY, drawings=drawings)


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

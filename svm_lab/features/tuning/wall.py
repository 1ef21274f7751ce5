"""The wall: a small picture for each cell, all in one figure and one image."""

from typing import cast

import numpy as np
from contourpy import LineType, contour_generator

from svm_core.arrays import Floats, Ints
from svm_core.datasets.plane import HALF_SIZE
from svm_core.models import FittedClassifier, FittedSVM
from svm_core.models.one_vs_one import winners
from svm_lab.components.board.figures.field import image
from svm_lab.components.board.scene import Scene
from svm_lab.components.figures.parts import Json, axis, figure, lines
from svm_lab.features.tuning.survey import Survey, Verdict
from svm_lab.runtime.i18n import N_, _
from svm_lab.runtime.numerals import number
from svm_lab.runtime.palette import CLASS_COLOURS

VERDICTS = {
    Verdict.UNDER: (N_("underfits"), "$muted"),
    Verdict.GOOD: (N_("fits well"), "$pair"),
    Verdict.OVER: (N_("overfits"), "$slack"),
}
MARGIN = (54, 0, 0, 42)
"""main.css lays the image inside the same margins."""

_PIXELS, _GUTTER = np.array([80, 60]), 4
_XS, _YS = (np.linspace(-h, h, n) for h, n in zip(HALF_SIZE, _PIXELS, strict=True))
_HALF_TILE = _PIXELS / (_PIXELS + 2 * _GUTTER) / 2
_CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1), (np.nan, np.nan)])
_GAP = np.full((1, 2), np.nan)


def wall(scene: Scene, survey: Survey) -> Json:
    """Tile (i, j) is centred on x = j, y = i."""
    outlines, hues = [], []
    draw, labels, tint = _curve, np.ones(len(scene.points)), 0.0
    if scene.model.kind.task.has_classes:
        draw, labels, tint = _regions, scene.points.y, 0.2
    for i, row in enumerate(survey.fitted):
        tiles = [draw(fitted) for fitted in row]
        outlines += [line / HALF_SIZE * _HALF_TILE + (j, i) for j, (line, _hue) in enumerate(tiles)]
        hues.append([hue for _line, hue in tiles])
    traces = [lines("boundaries", np.vstack(outlines), "$ink", 1.3)]
    for verdict, (name, colour) in VERDICTS.items():
        cells = np.argwhere(survey.verdicts == verdict)[:, ::-1]
        traces.append(lines(name, _frames(cells), colour, 2 if verdict else 0.7))
    xaxis, yaxis = _axis(survey.cv.log2_gamma, "γ"), _axis(survey.cv.log2_C, "C")
    drawn = figure(traces, xaxis, yaxis, MARGIN)
    drawn["layout"]["annotations"] = _region_names(survey)
    return {"figure": drawn, "shading": _mosaic(scene.points.X, labels, hues, tint)}


def with_chosen(drawn: Json, cell: tuple[int, int]) -> Json:
    frame = lines("chosen", _frames(np.array([cell[::-1]]), 1.08), "$accent", 5)
    return drawn | {"data": [*drawn["data"], frame]}


def _frames(centres: Ints, size: float = 1) -> Floats:
    return np.asarray((centres[:, None] + size * _CORNERS * _HALF_TILE).reshape(-1, 2))


def _axis(exponents: Floats, title: str) -> Json:
    ticks = {
        "tickvals": list(range(len(exponents))),
        "ticktext": [number(2**e, 2) for e in exponents],
    }
    return axis(-0.5, len(exponents) - 0.5, title, showgrid=False, **ticks)


def _region_names(survey: Survey) -> list[Json]:
    """Each name goes on its region's most central tile."""
    notes = []
    for verdict, (name, colour) in VERDICTS.items():
        if len(cells := np.argwhere(survey.verdicts == verdict)):
            i, j = cells[np.abs(cells[:, None] - cells).sum(axis=(1, 2)).argmin()].tolist()
            style = {"font": {"color": "$paper", "size": 13}, "bgcolor": colour, "showarrow": False}
            notes.append({"x": j, "y": i - 0.4, "text": f"<b>{_(name)}</b>", **style})
    return notes


def _curve(fitted: FittedSVM) -> tuple[Floats, np.ndarray]:
    """A tile for regression: f in the board's coordinates, over pixels of one hue."""
    xs = np.linspace(_XS[0], _XS[-1], 200)
    f = fitted.submodels[0].readings.f(xs[:, None])
    curve = np.column_stack((xs, np.where(np.abs(f) <= HALF_SIZE[1], f, np.nan)))
    return np.vstack((curve, _GAP)), np.zeros(_PIXELS[::-1], np.int64)


def _regions(fitted: FittedSVM) -> tuple[Floats, np.ndarray]:
    """A tile for classes: boundaries in the board's coordinates, and each pixel's winner."""
    fields = np.stack([fit.readings.f_on_grid(_XS, _YS) for fit in fitted.submodels], axis=-1)
    hues = winners(
        fields.reshape(-1, len(fitted.submodels)), cast(FittedClassifier, fitted).precedence
    )
    hues = hues.reshape(fields.shape[:2])
    # Two classes have a true level line. A vote's regions are outlined from their pixels.
    levels = (
        [fields[..., 0]]
        if len(fitted.submodels) == 1
        else [(hues == k) - 0.5 for k in np.unique(hues)]
    )
    found = (
        contour_generator(_XS, _YS, f, line_type=LineType.ChunkCombinedNan).lines(0) for f in levels
    )
    parts = [np.asarray(one[0][0]) for one in found if one[0][0] is not None]
    return np.vstack([_GAP, *(row for part in parts for row in (part, _GAP))]), hues


def _mosaic(spots: Floats, labels: Floats, hues: list[list[np.ndarray]], tint: float) -> Json:
    """The points are painted in: as marks, 49 copies of them would be slow to draw."""
    classes, own_hues = np.unique(labels, return_inverse=True)
    columns, rows = ((spots / HALF_SIZE + 1) / 2 * (_PIXELS - 1)).round().astype(int).T
    tiles = np.array(hues)
    tiles[..., rows, columns] = own_hues
    strengths = np.full(tiles.shape, tint)
    strengths[..., rows, columns] = 1

    def joined(values: np.ndarray) -> np.ndarray:
        padded = np.pad(values, ((0, 0), (0, 0), (_GUTTER, _GUTTER), (_GUTTER, _GUTTER)))
        return np.asarray(np.hstack(list(np.hstack(list(padded))))[::-1])

    colours = [CLASS_COLOURS[int(label)] for label in classes]
    return image(colours, joined(tiles), joined(strengths)) | {"strongest": 1}

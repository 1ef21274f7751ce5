"""One round of a search: a cell for each C and γ."""

import numpy as np

from svm_core.arrays import Floats
from svm_core.search.grid import Cell, Grid
from svm_lab.components.figures.parts import Json, axis, figure, lines, markers


def heat_map(grid: Grid, own: tuple[float, float] | None, is_r2: bool = False) -> Json:
    """C goes up and γ across. A finished cell has its R², or percentage. The best is framed.

    `own` is log₂ γ and log₂ C of a model that the student chose, which gets a ring.
    """
    scores = grid.scores.copy()  # Other threads may be filling it in.
    # The interesting differences are among the best cells, so colour follows the log of the error,
    # and the worst few do not get to stretch the scale.
    tones = -np.log10(np.clip(1 - scores, 1e-4, 1))
    known = tones[np.isfinite(tones)]
    low, high = np.percentile(known, (10, 100)).tolist() if known.size else (0, 1)
    texts = [[_text(score, is_r2) for score in row] for row in scores]
    drawn = cell_map(grid, tones, (low, max(high, low + 0.01)), texts, own)
    if known.size:
        drawn["data"].append(lines("best", _outline(grid, grid.best), "$negative", 4))
    return drawn


def _text(score: float, is_r2: bool) -> str:
    if np.isnan(score):
        return ""
    if score < 0:
        return "< 0"  # R² has no floor, and there is no room for a long number.
    return f"{score:.3f}" if is_r2 else f"{100 * score:.2f}"


def cell_map(
    grid: Grid,
    tones: Floats,
    span: tuple[float, ...],
    texts: list[list[str]],
    own: tuple[float, float] | None,
) -> Json:
    """The grid's cells with these texts, shaded by where their tones lie within the span."""
    traces = [
        _cells("waiting", grid, np.zeros_like(tones), "$wash", "$wash"),
        _cells("cells", grid, tones, "$cold", "$hot")
        | {"zmin": float(span[0]), "zmax": float(span[1]), "text": texts}
        | {"texttemplate": "%{text}", "textfont": {"color": "$ink"}},
    ]
    if own:
        traces.append(markers("own", own, "$pair", 36, "circle-open", ("$pair", 3.5)))
    xaxis, yaxis = _exponent_axis(grid.log2_gamma, "log₂ γ"), _exponent_axis(grid.log2_C, "log₂ C")
    return figure(traces, xaxis, yaxis, (54, 4, 4, 44))


def _cells(name: str, grid: Grid, tones: Floats, low_colour: str, high_colour: str) -> Json:
    return {
        "type": "heatmap",
        "name": name,
        "x": grid.log2_gamma,
        "y": grid.log2_C,
        "z": list(tones),
        "colorscale": [[0, low_colour], [1, high_colour]],
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
    }


def nearest_cell(grid: Grid, x: float, y: float) -> Cell | None:
    """The cell at these coordinates of the figure, if there is one."""
    half = (grid.log2_C[1] - grid.log2_C[0]) / 2
    i, j = np.abs(grid.log2_C - y).argmin(), np.abs(grid.log2_gamma - x).argmin()
    cell = Cell(float(grid.log2_C[i]), float(grid.log2_gamma[j]), float(grid.scores[i, j]))
    is_inside = (
        abs(cell.log2_C - y) <= half and abs(cell.log2_gamma - x) <= _edges(grid.log2_gamma)[1]
    )
    return cell if is_inside else None


def _edges(centres: Floats) -> Floats:
    """From a cell's centre to its two sides."""
    step = centres[1] - centres[0] if len(centres) > 1 else 1
    return np.array([-step / 2, step / 2])


def _outline(grid: Grid, cell: Cell) -> Floats:
    xs, ys = cell.log2_gamma + _edges(grid.log2_gamma), cell.log2_C + _edges(grid.log2_C)
    return np.column_stack((xs[[0, 1, 1, 0, 0, 1]], ys[[0, 0, 1, 1, 0, 0]]))


def _exponent_axis(centres: Floats, title: str) -> Json:
    low, high = centres[[0, -1]] + 1.1 * _edges(centres)
    if len(centres) == 1:  # The linear kernel's γ.
        return axis(low, high, visible=False)
    ticks = centres[::2] if centres[1] - centres[0] < 1 else centres
    return axis(low, high, title, tickvals=ticks.tolist(), tickangle=0, ticks="", showgrid=False)

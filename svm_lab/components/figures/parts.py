"""The pieces that figures are made of.

Every trace costs Plotly about half a millisecond a frame, so marks share one where they can.
"""

import html
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from svm_core.arrays import Floats
from svm_lab.runtime.palette import CLASS_COLOURS, CLASS_SYMBOLS

Json = dict[str, Any]


def figure(
    traces: Sequence[Json], xaxis: Json, yaxis: Json, margin: Sequence[int], *guides: Json
) -> Json:
    """Margins go left, right, top, bottom. They are fixed, so pixels map simply to data."""
    layout = {
        "xaxis": xaxis,
        "yaxis": yaxis,
        "margin": dict(zip("lrtb", margin, strict=True)),
        "shapes": list(guides),
        "showlegend": False,
        "paper_bgcolor": "#00000000",
        "plot_bgcolor": "#00000000",
        "font": {"family": "Source Sans, sans-serif", "size": 14, "color": "$muted"},
    }
    return {"data": list(traces), "layout": layout}


def axis(low: float, high: float, title: str = "", **options: Any) -> Json:
    return {
        "type": "linear",
        "range": [float(low), float(high)],
        "title": {"text": title, "standoff": 4, "font": {"size": 13}},
        "gridcolor": "$grid",
        "zeroline": False,
        **options,
    }


def guide(axis_name: str, value: float) -> Json:
    """A dashed line across the whole figure, at this value of "x" or "y"."""
    other = "y" if axis_name == "x" else "x"
    ends = {f"{axis_name}0": value, f"{axis_name}1": value, f"{other}0": 0, f"{other}1": 1}
    line = {"color": "$muted", "width": 1.5, "dash": "5px,4px"}
    return {"type": "line", f"{other}ref": "paper", "line": line, **ends}


def _scatter(name: str, mode: str, points: ArrayLike, **options: Any) -> Json:
    rows = np.asarray(points, dtype=float).reshape(-1, 2)
    # Plotly's quick redraw skips an empty trace, and would leave its old marks standing.
    x, y = (rows if len(rows) else np.full((1, 2), np.nan)).T
    return {"type": "scatter", "name": name, "mode": mode, "x": x, "y": y, **options}


def lines(
    name: str, points: ArrayLike, colour: str, width: float, dash: str = "solid", **options: Any
) -> Json:
    """A line through rows of (x, y). A row of NaN lifts the pen."""
    line = {"color": colour, "width": width, "dash": dash, "simplify": False}
    return _scatter(name, "lines", points, line=line, **options)


def segments(starts: Floats, ends: Floats) -> Floats:
    """Separate strokes, as the rows of one line."""
    return np.stack((starts, ends, np.full_like(starts, np.nan)), axis=1).reshape(-1, 2)


def bars(name: str, bases: Floats, tips: Floats, breadth: tuple[float, float], colour: str) -> Json:
    """Bars that stand on one line, as a single filled shape: far quicker to draw than many."""
    half = np.array(breadth) / 2
    outline = np.stack((bases - half, tips - half, tips + half, bases + half), axis=1)
    return lines(name, outline, colour, 0, fill="toself", fillcolor=colour)


def markers(
    name: str,
    points: ArrayLike,
    colour: str | list[str],
    size: float | Floats,
    symbol: str | list[str] = "circle",
    outline: tuple[str, float | Floats] = ("$paper", 0),
    opacity: float = 1,
) -> Json:
    line = {"color": outline[0], "width": outline[1]}
    marker = {"color": colour, "size": size, "symbol": symbol, "line": line, "opacity": opacity}
    return _scatter(name, "markers", points, marker=marker)


def class_markers(
    name: str, points: Floats, y: Any, size: float, labels: Sequence[int] = (1, -1), **style: Any
) -> list[Json]:
    """A trace for each of these classes, told apart by shape as well as colour."""
    traces = []
    for label in labels:
        colour = CLASS_COLOURS[label]
        symbol, enlarged = CLASS_SYMBOLS[label]
        own = points[y == label]
        traces.append(markers(f"{name}{label:+}", own, colour, size * enlarged, symbol, **style))
    return traces


def labels(
    name: str,
    points: ArrayLike,
    texts: Sequence[str],
    colour: str | list[str],
    position: str | list[str],
    size: int = 14,
) -> Json:
    font = {"color": colour, "size": size}
    return _scatter(name, "text", points, text=list(texts), textfont=font, textposition=position)


def plain_label(text: str, room: int = 16) -> str:
    """Someone's own words, which neither Plotly nor the palette may read as markup."""
    short = text if len(text) <= room else text[: room - 1] + "…"
    return html.escape(short, quote=False).replace("$", "&#36;")


def round_up(value: float) -> float:
    """The next of 1, 2, 5, 10, 20 …, so that an axis holds still from frame to frame."""
    decade = 10.0 ** math.floor(math.log10(value))
    return next(k * decade for k in (1, 2, 5, 10) if k * decade >= value * (1 - 1e-9))

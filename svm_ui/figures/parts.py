"""The pieces that figures are made of."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from svm_core.arrays import Floats
from svm_ui.figures.palette import CLASS_COLOURS, CLASS_SYMBOLS

Json = dict[str, Any]
NOWHERE = np.empty((0, 2))


def figure(traces: Sequence[Json], xaxis: Json, yaxis: Json, margin: Sequence[int]) -> Json:
    """Margins go left, right, top, bottom. They are fixed, so pixels map simply to data."""
    layout = {
        "xaxis": xaxis,
        "yaxis": yaxis,
        "margin": dict(zip("lrtb", margin, strict=True)),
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


def _scatter(name: str, mode: str, points: ArrayLike, **options: Any) -> Json:
    x, y = np.asarray(points, dtype=float).reshape(-1, 2).T
    return {"type": "scatter", "name": name, "mode": mode, "x": x, "y": y, **options}


def lines(
    name: str, points: ArrayLike, colour: str, width: float, dash: str = "solid", **options: Any
) -> Json:
    """A line through rows of (x, y). A row of NaN lifts the pen."""
    line = {"color": colour, "width": width, "dash": dash, "simplify": False}
    return _scatter(name, "lines", points, line=line, **options)


def segments(starts: Floats, ends: Floats) -> Floats:
    """Many strokes as one line, which the browser draws far faster than many shapes."""
    return np.stack((starts, ends, np.full_like(starts, np.nan)), axis=1).reshape(-1, 2)


def markers(
    name: str,
    points: ArrayLike,
    colour: str,
    size: float | Floats,
    symbol: str = "circle",
    outline: tuple[str, float] = ("$paper", 0),
    opacity: float = 1,
) -> Json:
    line = {"color": outline[0], "width": outline[1]}
    marker = {"color": colour, "size": size, "symbol": symbol, "line": line, "opacity": opacity}
    return _scatter(name, "markers", points, marker=marker)


def class_markers(name: str, points: Floats, y: Floats, size: float, **style: Any) -> list[Json]:
    """A trace for each class, told apart by shape as well as colour."""
    traces = []
    for label, colour in CLASS_COLOURS.items():
        symbol, enlarged = CLASS_SYMBOLS[label]
        own = points[y == label]
        traces.append(markers(f"{name}{label:+}", own, colour, size * enlarged, symbol, **style))
    return traces


def labels(
    name: str, points: ArrayLike, texts: Sequence[str], colour: str, position: str, size: int = 14
) -> Json:
    font = {"color": colour, "size": size}
    return _scatter(name, "text", points, text=list(texts), textfont=font, textposition=position)


def round_up(value: float) -> float:
    """The next of 1, 2, 5, 10, 20 …, so that an axis holds still from frame to frame."""
    decade = 10.0 ** math.floor(math.log10(value))
    return next(k * decade for k in (1, 2, 5, 10) if k * decade >= value * (1 - 1e-9))

"""Marks for explaining: arrows, straight lines, bands, handles and small labelled charts."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from svm_core.arrays import Floats
from svm_lab.components.figures.parts import Json, figure, labels, lines, markers

_REACH = 12.0
"""Longer than the board's diagonal."""


def across(normal: Floats) -> Floats:
    return np.array([-normal[1], normal[0]])


def line_ends(w: Floats, b: float) -> Floats:
    """Two far points on w·x + b = 0."""
    length = float(np.linalg.norm(w))
    return np.asarray(-b * w / length**2 + np.outer((-_REACH, _REACH), across(w) / length))


def band(name: str, w: Floats, b: float, half_width: float, colour: str) -> Json:
    """The street of this half-width about w·x + b = 0."""
    shift = half_width * float(np.linalg.norm(w))
    outline = np.vstack((line_ends(w, b - shift), line_ends(w, b + shift)[::-1]))
    return lines(name, outline, colour, 0, fill="toself", fillcolor=colour)


def arrow(name: str, start: Floats, end: Floats, colour: str, text: str) -> list[Json]:
    way = (end - start) / max(float(np.linalg.norm(end - start)), 1e-9)
    barbs = [end - 0.22 * way + side * 0.1 * across(way) for side in (1, -1)]
    beside = (start + end) / 2 - 0.35 * across(way)
    return [
        lines(name, [start, end, barbs[0], end, barbs[1]], colour, 3),
        labels(f"{name}-label", beside, [f"<b>{text}</b>"], colour, "middle center", 20),
    ]


def handles(spots: Floats) -> Json:
    return markers("handles", spots, "$paper", 22, "circle", ("$pair", 5))


def named_curve(
    text: str, points: ArrayLike, colour: str, at: int, side: str, dash: str = "solid"
) -> list[Json]:
    """A line with its name written beside its point number `at`, which spares a legend."""
    rows = np.asarray(points, dtype=float)
    known = rows[np.isfinite(rows).all(axis=1)]
    spot = known[max(-len(known), min(at, len(known) - 1))] if len(known) else (np.nan, np.nan)
    return [
        lines(text, rows, colour, 2.5, dash),
        labels(f"{text}-label", spot, [f"  {text}  "], colour, side),
    ]


def chart(traces: Sequence[Json], xaxis: Json, yaxis: Json, *guides: Json) -> Json:
    return figure(traces, xaxis, yaxis, (46, 10, 8, 42), *guides)

"""Demos for the widest street."""

import math
from dataclasses import replace
from itertools import compress
from typing import ClassVar

import numpy as np

from svm_core.arrays import Floats
from svm_core.readings import Readings
from svm_lab.components.board.frames import Frame
from svm_lab.components.board.scene import Scene
from svm_lab.components.board.solving import only_fit
from svm_lab.components.figures.parts import (
    Json,
    axis,
    class_markers,
    figure,
    labels,
    lines,
    markers,
    segments,
)
from svm_lab.components.figures.sketch import across, arrow, band, handles, line_ends
from svm_lab.features.lessons.demos.base import Demo, with_readings
from svm_lab.features.lessons.facts import Facts
from svm_lab.runtime.i18n import N_, _
from svm_lab.runtime.numerals import number
from svm_lab.runtime.parameter import Parameter


def normal_of(readings: Readings) -> Floats:
    if readings.w is None:
        raise ValueError("This demo needs the linear kernel.")
    return readings.w


class OwnLine(Demo):
    parameters: ClassVar = {
        "show_svm": Parameter(
            "", "flag", False, N_("Show the SVM's street"), N_("Compare it with your own.")
        )
    }

    def __init__(self) -> None:
        super().__init__()
        self.handles = np.array([[-0.6, 2.5], [0.5, -2.5]])

    def _line(self, frame: Frame) -> tuple[Floats, float, Floats]:
        """Its unit normal and offset, and each point's distance: negative on the wrong side."""
        start, end = self.handles
        normal = across(end - start) if (start != end).any() else np.array([1.0, 0.0])
        normal /= np.linalg.norm(normal)
        distances = frame.readings.y * ((frame.readings.X - start) @ normal)
        return normal, -float(normal @ start), distances * (1 if distances.sum() >= 0 else -1)

    def layers(self, frame: Frame, usual: list[Json]) -> list[Json]:
        normal, offset, distances = self._line(frame)
        blocking = frame.readings.X[distances <= max(distances.min(), 0)]
        return [
            band("own-street", normal, offset, max(distances.min(), 0), "$street"),
            *(usual if self.settings["show_svm"] else []),
            lines("own-line", line_ends(normal, offset), "$pair", 3.5),
            markers("blocking", blocking, "$slack", 26, "circle-open", ("$slack", 2.5)),
            handles(self.handles),
        ]

    def facts(self, frame: Frame) -> Facts:
        distances = self._line(frame)[2]
        width = 2 * max(float(distances.min()), 0)
        share = width / (frame.readings.width or np.inf)
        return {"own_width": width, "own_share": share, "own_mistakes": int((distances <= 0).sum())}


class Rescale(Demo):
    parameters: ClassVar = {
        "scale": Parameter(
            "", "log", 1.0, N_("Multiply w and b by"), N_("The line stays where it is."), (0.25, 4)
        )
    }
    captions: ClassVar = {"ruler": N_("The points seen along the street, between two rulers.")}

    def substitute(self, frame: Frame) -> Frame:
        readings, scale = frame.readings, self.settings["scale"]
        scaled = replace(readings, alpha=scale * readings.alpha, b=scale * readings.b)
        return with_readings(frame, scaled)

    def layers(self, frame: Frame, usual: list[Json]) -> list[Json]:
        w, b = normal_of(frame.readings), frame.readings.b
        foot, half_width = line_ends(w, b).mean(axis=0), self.facts(frame)["street"] / 2
        street = band("street", w, b, half_width, "$street")
        return [street, *usual, *arrow("w", foot, foot + w, "$slack", "w")]

    def figures(self, frame: Frame) -> dict[str, Json]:
        readings, half = frame.readings, self.facts(frame)["street"] / 2
        length = float(np.linalg.norm(normal_of(readings)))
        heights = np.linspace(0.12, 0.88, len(readings.y))
        spots = np.column_stack((readings.scores / length, heights))
        marks = np.arange(-12, 13)
        marks = marks[(np.abs(marks) < 2.8 * length) & (marks % math.ceil(length / 1.8) == 0)]
        ticks = np.column_stack((marks / length, np.ones(len(marks))))
        street = [(-half, 0), (-half, 1), (half, 1), (half, 0)]
        traces = [
            lines("street", street, "$street", 0, fill="toself", fillcolor="$street"),
            lines("line", [(0, 0), (0, 1)], "$ink", 3),
            lines("ruler", [(-3, 1), (3, 1), (np.nan, np.nan)], "$slack", 2),
            lines("ticks", segments(ticks, ticks - (0, 0.03)), "$slack", 2),
            labels("scores", ticks, [number(float(m)) for m in marks], "$slack", "top center"),
            labels("title", (0, 1.08), [_("score w·x + b")], "$slack", "top center"),
            *class_markers("points", spots, readings.y, 10),
        ]
        xaxis = axis(-3, 3, _("distance from the line"), dtick=1, showline=True, ticks="outside")
        return {"ruler": figure(traces, xaxis, axis(0, 1.18, visible=False), (10, 10, 0, 46))}

    def facts(self, frame: Frame) -> Facts:
        nearest = float(frame.readings.margins.min())
        street = 2 * nearest / float(np.linalg.norm(normal_of(frame.readings)))
        return {"nearest_score": round(nearest, 3), "street": street}


class Projection(Demo):
    def _ends(self, frame: Frame) -> tuple[Floats, Floats, Floats]:
        """A support vector of each class, and where the way between them projects onto w."""
        readings, w = frame.readings, normal_of(frame.readings)
        low, high = (readings.X[(readings.alpha > 0) & (readings.y == y)] for y in (-1, 1))
        start = low[0]
        end = high[np.linalg.norm(high - start, axis=1).argmax()]
        return start, end, start + w * ((end - start) @ w) / (w @ w)

    def layers(self, frame: Frame, usual: list[Json]) -> list[Json]:
        start, end, shadow = self._ends(frame)
        return [
            *usual,
            lines("drop", [end, shadow], "$muted", 2, "2px,4px"),
            *arrow("difference", start, end, "$pair", "x₊ − x₋"),
            *arrow("shadow", start, shadow, "$slack", ""),
        ]

    def facts(self, frame: Frame) -> Facts:
        start, _end, shadow = self._ends(frame)
        norm_squared = frame.readings.norm_squared
        return {
            "projected": float(np.linalg.norm(shadow - start)),
            "half_width": norm_squared**-0.5,
            "two_over_square": 2 / norm_squared,
        }


class Pruning(Demo):
    buttons: ClassVar = {"prune": N_("Delete every non-support vector")}
    _old: tuple[Floats, float] | None = None

    def press_button(self, name: str, scene: Scene) -> Scene:
        readings = only_fit(scene).readings
        self._old = normal_of(readings), readings.b
        return scene.with_points(tuple(compress(scene.points.rows, readings.alpha > 0)))

    def layers(self, frame: Frame, usual: list[Json]) -> list[Json]:
        return [lines("old-line", line_ends(*self._old) if self._old else [], "$halo", 14), *usual]

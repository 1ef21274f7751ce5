"""The lift φ(x) = (x₁, x₂, x₁² + x₂²), drawn in perspective with the SVM's own plane."""

from typing import ClassVar, NamedTuple

import numpy as np

from svm_core.arrays import Floats
from svm_core.readings import Readings
from svm_lab.components.board.frames import Frame
from svm_lab.components.figures.parts import Json, axis, class_markers, figure, lines, segments
from svm_lab.features.lessons.demos.base import Demo
from svm_lab.features.lessons.facts import Facts
from svm_lab.runtime.i18n import N_
from svm_lab.runtime.parameter import Parameter

_TURN = np.linspace(0, 2 * np.pi, 97)
_CIRCLE = np.column_stack((np.cos(_TURN), np.sin(_TURN)))
_SQUARE = 2.6 * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)])
_TILT, _HEIGHT = np.radians(16), 0.55


def lifted(X: Floats) -> Floats:
    return np.column_stack((X, (X**2).sum(axis=1)))


class Plane(NamedTuple):
    """w·φ + b = 0"""

    w: Floats
    b: float

    @classmethod
    def of(cls, readings: Readings) -> "Plane":
        return cls(readings.coef @ lifted(readings.X), readings.b)

    def above(self, X: Floats) -> Floats:
        """The plane's points over these spots of the floor."""
        return np.column_stack((X, -(X @ self.w[:2] + self.b) / (self.w[2] or np.nan)))

    def cut(self) -> Floats:
        """Where the plane meets the bowl. Completing the square gives a circle below it."""
        centre = -self.w[:2] / (2 * self.w[2] or np.nan)
        radius_squared = centre @ centre - self.b / (self.w[2] or np.nan)
        return self.above(
            centre + _CIRCLE * (radius_squared**0.5 if radius_squared > 0 else np.nan)
        )


class Lift(Demo):
    parameters: ClassVar = {
        "lift": Parameter(
            "", "linear", 0.0, N_("Lift"), N_("Raise the points."), (0, 1), step=0.02
        ),
        "turn": Parameter(
            "", "integer", 25, N_("Turn"), N_("Look from another side."), (-180, 180)
        ),
    }
    captions: ClassVar = {"lift": N_("Each point at the height x₁² + x₂². Drag to turn.")}

    def seen(self, points: Floats) -> Floats:
        """From space to the screen. Raising by degrees scales all heights alike."""
        turn = np.radians(self.settings["turn"])
        right = points[:, 0] * np.cos(turn) - points[:, 1] * np.sin(turn)
        away = points[:, 0] * np.sin(turn) + points[:, 1] * np.cos(turn)
        height = _HEIGHT * self.settings["lift"] * points[:, 2]
        return np.column_stack((right, away * np.sin(_TILT) + height * np.cos(_TILT)))

    def layers(self, frame: Frame, usual: list[Json]) -> list[Json]:
        return [layer for layer in usual if layer["name"] == "boundary" and self.settings["lift"]]

    def figures(self, frame: Frame) -> dict[str, Json]:
        readings, plane, floor = frame.readings, Plane.of(frame.readings), np.array([1, 1, 0])
        points, cut = lifted(readings.X), plane.cut()
        is_over = points[:, 2] > plane.above(readings.X)[:, 2]
        spots, shown = self.seen(points), slice(None if self.settings["lift"] else 0)
        style: Json = {"outline": ("$paper", 1)}
        traces = [
            lines(
                "floor",
                self.seen(lifted(_SQUARE) * floor),
                "$rule",
                1,
                fill="toself",
                fillcolor="$grid",
            ),
            lines("bowl", self.seen(_bowl()), "$rule", 1),
            lines("shadow", self.seen(cut * floor)[shown], "$ink", 1.5, "3px,3px"),
            lines("stems", segments(self.seen(points * floor), spots), "$grid", 1),
            *class_markers("under", spots[~is_over], readings.y[~is_over], 9, **style),
            lines(
                "plane",
                self.seen(plane.above(_SQUARE))[shown],
                "$pair",
                1.5,
                fill="toself",
                fillcolor="$street",
            ),
            lines("cut", self.seen(cut)[shown], "$ink", 3),
            *class_markers("over", spots[is_over], readings.y[is_over], 9, **style),
        ]
        yaxis = axis(-1.2, 5.6, visible=False, scaleanchor="x")
        return {"lift": figure(traces, axis(-3.8, 3.8, visible=False), yaxis, (0, 0, 0, 0))}

    def facts(self, frame: Frame) -> Facts:
        return {f"w{k}": round(w, 3) for k, w in enumerate(Plane.of(frame.readings).w.tolist(), 1)}


def _bowl() -> Floats:
    rings = [radius * _CIRCLE for radius in (1, 1.7, 2.4, 3)]
    ribs = [np.outer(np.linspace(-3, 3, 31), way) for way in _CIRCLE[:48:12]]
    return lifted(np.vstack([row for line in rings + ribs for row in (line, [(np.nan, np.nan)])]))

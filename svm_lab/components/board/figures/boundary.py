"""A boundary on the board, with its slack: between two classes, or around one cloud."""

import math
from functools import cached_property

import numpy as np

from svm_core.arrays import Floats
from svm_core.models.probability import probability_of
from svm_lab.components.board.figures.drawing import Drawing
from svm_lab.components.board.figures.field import Field, image
from svm_lab.components.figures.parts import Json, lines, markers, segments
from svm_lab.runtime.palette import CLASS_COLOURS

HALO_LIMIT = 4
"""Halos stop growing at this slack, lest one point's hide the board."""


class Boundary(Drawing):
    """The line where f = 0."""

    @cached_property
    def field(self) -> Field:
        return Field(self.readings)

    @property
    def is_flat(self) -> bool:
        return self.field.is_flat

    def level_line(self, level: float) -> Floats:
        return self.field.level_line(level)

    def layers(self) -> list[Json]:
        layers = [self._slack()] if self.show_slack else []
        layers += [*self._side_lines(), lines("boundary", self.level_line(0), "$ink", 3.5)]
        if self.show_support:
            layers.append(self._support_vectors(self.readings.X))
        return layers

    def line_flags(self) -> dict[str, bool]:
        return {"boundary": True}

    def slack_flags(self) -> dict[str, bool]:
        is_length, is_soft = self._slack_is_a_length(), np.isfinite(self.readings.limits).any()
        return {"slack-length": is_length and bool(is_soft), "slack-area": not is_length}

    def _side_lines(self) -> list[Json]:
        return []

    def _slack_is_a_length(self) -> bool:
        return self.readings.w is not None and not self.is_flat

    def _slack(self) -> Json:
        readings, short = self.readings, self.readings.slack > 0
        if readings.w is not None and self._slack_is_a_length():
            strokes = segments(readings.X[short], readings.slack_ends(readings.w)[short])
            return lines("slack", strokes, "$slack", self._slack_pen())
        # ξ is no distance in this plane, so it is drawn as an area: the halo's, less the point's.
        slack = np.minimum(readings.slack[short] / readings.unit, HALO_LIMIT)
        sizes = self.point_size * np.sqrt(1 + 6 * slack)
        return markers("halos", readings.X[short], "$halo", sizes)


class CloudBoundary(Boundary):
    """Grey outside, and blue within."""

    def shading(self) -> Json:
        f = self.field.pixels
        inside = f / max(f.max(), 0.05) * (not self.is_flat)
        return image(["$muted", "$positive"], f > 0, np.where(f > 0, inside, 0.5 * np.tanh(-f)))


class ClassBoundary(Boundary):
    """Each side has its class's colour, and a margin."""

    def shading(self) -> Json:
        f, sigmoid = self.field.pixels, self.sigmoid
        lean = np.tanh(0.7 * f) if sigmoid is None else 2 * probability_of(f, sigmoid) - 1
        return image([CLASS_COLOURS[label] for label in self.sides], lean > 0, np.abs(lean))

    def line_flags(self) -> dict[str, bool]:
        plain = self.sigmoid is None
        return {"boundary": True, "margins": plain, "probability": not plain, "width": True}

    def _side_lines(self) -> list[Json]:
        """The margins; or with probabilities, where each class reaches 90%, and the 50% line."""
        readings = self.readings
        negative, positive = (CLASS_COLOURS[label] for label in self.sides)
        if self.sigmoid is None:
            return [
                lines("margin+1", self.level_line(readings.level), positive, 2, "7px,5px"),
                lines("margin-1", self.level_line(-readings.level), negative, 2, "7px,5px"),
            ]
        slope, shift = self.sigmoid.tolist()
        traces = []
        for p, colour in ((0.9, positive), (0.1, negative), (0.5, "$muted")):
            level = readings.unit * (math.log(p / (1 - p)) - shift) / slope if slope else math.inf
            traces.append(lines(f"p{p}", self.level_line(level), colour, 2.5, "2px,4px"))
        return traces

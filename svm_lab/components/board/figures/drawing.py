"""What the board asks of a model's drawing, and the marks that all drawings share."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from svm_core.arrays import Floats
from svm_core.readings import Case, Readings
from svm_lab.components.figures.parts import Json, markers


@dataclass
class Drawing(ABC):
    """One fit at one step, as it looks on the board."""

    readings: Readings
    sides: tuple[int, int]
    """The classes on the negative and the positive side."""
    sigmoid: Floats | None
    point_size: float
    show_shading: bool
    show_support: bool
    show_slack: bool

    @abstractmethod
    def level_line(self, level: float) -> Floats:
        """At 0 the boundary or the curve, and at ±`readings.level` the edges beside it."""

    @abstractmethod
    def layers(self) -> list[Json]:
        """Plotly traces, from bottom to top."""

    @abstractmethod
    def slack_flags(self) -> dict[str, bool]:
        """Which of the legend's entries for slack to show."""

    def line_flags(self) -> dict[str, bool]:
        """Which of the legend's entries and the readouts go with its lines."""
        return {}

    def shading(self) -> Json | None:
        """The image behind the layers."""
        return None

    @property
    def is_flat(self) -> bool:
        """Whether f varies too little to be drawn."""
        return False

    def _slack_pen(self) -> float:
        """A crowd of strokes must not hide all else."""
        return float(np.clip(100 / max(int(np.count_nonzero(self.readings.slack)), 1), 0.2, 2.4))

    def _support_vectors(self, spots: Floats) -> Json:
        """A bold ring that grows with α, and a fine square once α has reached its limit."""
        pulls = self.readings.point_alphas
        used = pulls > 0
        is_free = self.readings.cases[used] == Case.FREE
        share = pulls[used] / (pulls.max() or 1)
        sizes = self.point_size * np.where(is_free, 1.6 + 0.9 * share, 1.9)
        symbols = np.where(is_free, "circle-open", "square-open").tolist()
        pens = np.where(is_free, 2.2, 0.9)
        return markers("support", spots[used], "$ink", sizes, symbols, ("$ink", pens))

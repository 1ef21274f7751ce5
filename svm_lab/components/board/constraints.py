"""What a model asks of each point, to clear a margin or to stay in a tube, and how that looks."""

import numpy as np

from svm_core.arrays import Bools, Floats, Ints
from svm_core.readings import Readings
from svm_lab.components.figures.parts import round_up
from svm_lab.runtime.i18n import N_

Corners = list[tuple[float, float]]


class Margin:
    """One edge, so one α and one slack for each point."""

    edges: tuple[int, ...] = (1,)
    """Where they lie, in units of the level."""
    safe_from = 1
    """Where the bar of a point without slack starts, in the same units."""
    alpha_floor = -0.07
    """The low end of the α axis, as a share of its top."""
    raising_colour = ""
    """For the α's that raise f, if not that of their class."""
    strip_caption = N_("Each point’s {position}. Slack ξ is the way up to {level}.")
    alphas_caption = N_("Each point's α. Only support vectors have one.")

    def extra_alphas(self, readings: Readings) -> dict[str, Floats]:
        """By name, beyond the α that every point has."""
        return {}

    def heights(self, readings: Readings) -> Floats:
        """Each point's place on the α axis."""
        return readings.alpha

    def sides(self, y: Floats, is_starred: Ints) -> Floats | Ints:
        """Equal for the variables that have the same sign in the dual's equality."""
        return y

    def strip_rows(self, readings: Readings, sides: tuple[int, int]) -> tuple[Ints, Ints]:
        """The class that each point is drawn as, and the points' order from the top."""
        labels = np.where(readings.y > 0, sides[1], sides[0])
        return labels, np.argsort(-labels, kind="stable")

    def slack_bars(self, readings: Readings) -> list[tuple[str, Bools, str]]:
        """For each edge: a name, the points that are past it, and a colour."""
        return [("slack", readings.slack > 0, "$slack")]

    def span(self, readings: Readings) -> tuple[float, float]:
        """From the worst point to three or so. A far-off, safe point must not squash the slack."""
        least = abs(readings.level) or readings.unit / 20
        low = -round_up(max(least, -readings.margins.min()))
        return low, round_up(max(2 * least, min(readings.margins.max(), -5 * low)))

    def staircase(self, left: float, right: float, level: float, top: float) -> Corners:
        """The positions and α's that satisfy the KKT conditions."""
        return [(left, top), (level, top), (level, 0), (right, 0)]


class Tube:
    """Two edges, so α and ξ above f, and α* and ξ* below. `Margin` explains each member."""

    edges = (1, -1)
    safe_from = 0
    alpha_floor = -1.08
    raising_colour = "$slack"
    strip_caption = N_("Each point’s y − f. Slack is the way back to ±ε.")
    alphas_caption = N_("α − α*: points above the tube pull f up, and those below pull it down.")

    def extra_alphas(self, readings: Readings) -> dict[str, Floats]:
        return {"alpha-star": readings.alpha[len(readings.y) :]}

    def heights(self, readings: Readings) -> Floats:
        return readings.coef

    def sides(self, y: Floats, is_starred: Ints) -> Floats | Ints:
        return is_starred

    def strip_rows(self, readings: Readings, sides: tuple[int, int]) -> tuple[Ints, Ints]:
        return np.full(len(readings.y), sides[1]), np.argsort(readings.X[:, 0], kind="stable")

    def slack_bars(self, readings: Readings) -> list[tuple[str, Bools, str]]:
        short, at = readings.slack > 0, readings.margins
        return [("slack", short & (at > 0), "$slack"), ("slack*", short & (at < 0), "$negative")]

    def span(self, readings: Readings) -> tuple[float, float]:
        high = round_up(max(np.abs(readings.margins).max(), 1.2 * abs(readings.level), 0.01))
        return -high, high

    def staircase(self, left: float, right: float, level: float, top: float) -> Corners:
        return [(left, -top), (-level, -top), (-level, 0), (level, 0), (level, top), (right, top)]


Constraint = Margin | Tube

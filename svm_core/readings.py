"""What can be read off a model at its training points: margins, slack, width, the KKT cases."""

import math
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from svm_core.arrays import Bools, Floats, Ints
from svm_core.kernels import Kernel, Linear


class Case(IntEnum):
    """Where α lies, and so what the KKT conditions ask of the point."""

    ZERO = 0  # Clear of its margin, or on it.
    FREE = 1  # On it.
    AT_C = 2  # Short of it, or on it.


@dataclass(frozen=True, eq=False)
class Readings:
    """f(x) = Σ αᵢyᵢK(xᵢ, x) + b, for any α, optimal or not. With one class, every y is +1."""

    kernel: Kernel
    X: Floats
    y: Floats
    alpha: Floats
    b: float
    limits: Floats
    """The most that each point's α may be."""
    tol: float
    level: float = 1.0
    """The y·f that a point must reach: 1, ρ for ν-SVC, or 0 with one class."""

    @cached_property
    def coef(self) -> Floats:
        return self.alpha * self.y

    @cached_property
    def _support(self) -> tuple[Floats, Floats]:
        used = self.coef != 0
        return self.X[used], self.coef[used]

    def f(self, X: Floats) -> Floats:
        return self.kernel.expand(X, *self._support) + self.b

    def f_on_grid(self, xs: Floats, ys: Floats) -> Floats:
        return self.kernel.expand_on_grid(xs, ys, *self._support) + self.b

    @cached_property
    def scores(self) -> Floats:
        return self.f(self.X)

    @cached_property
    def margins(self) -> Floats:
        """y·f(x): `level` on the point's own margin line, negative on the wrong side."""
        return self.y * self.scores

    @property
    def unit(self) -> float:
        """A score of typical size."""
        return abs(self.level) or abs(self.b) or 1.0

    @property
    def _clearances(self) -> Floats:
        """[constraint, point]: how far each is from binding."""
        return (self.margins - self.level)[None]

    @property
    def _multipliers(self) -> Floats:
        return self.alpha.reshape(-1, len(self.y))

    @cached_property
    def point_alphas(self) -> Floats:
        """Each point's α, or the larger of its two."""
        return np.asarray(self._multipliers.max(axis=0))

    @cached_property
    def slack(self) -> Floats:
        """ξ, the shortfall. Within the solver's tolerance, a point is on its margin."""
        return np.asarray(np.where(self._clearances < -self.tol, -self._clearances, 0).sum(axis=0))

    @cached_property
    def cases(self) -> Ints:
        return (self.point_alphas > 0).astype(np.int64) + (self.point_alphas >= self.limits)

    @cached_property
    def violators(self) -> Bools:
        """The points whose α and position cannot both be right."""
        wants_more = (self._multipliers < self.limits) & (self._clearances < -self.tol)
        wants_less = (self._multipliers > 0) & (self._clearances > self.tol)
        return np.asarray((wants_more | wants_less).any(axis=0))

    @property
    def w(self) -> Floats | None:
        """The normal vector, where feature space is the input space."""
        centres, coef = self._support
        return coef @ centres if isinstance(self.kernel, Linear) else None

    @property
    def norm_squared(self) -> float:
        """‖w‖² in feature space."""
        return float(self.coef @ (self.scores - self.b))

    @property
    def width(self) -> float | None:
        """Between the margins: 2/‖w‖ in feature space. None if there is no such street."""
        is_street = self.norm_squared > 0 and self.level > 0
        return 2 * self.level / math.sqrt(self.norm_squared) if is_street else None

    def slack_ends(self, w: Floats) -> Floats:
        """Where each point's slack ends: ξ/‖w‖ away along w, on the point's own margin line."""
        return self.X + np.outer(self.y * self.slack, w / (w @ w))

    def accuracy(self, X: Floats, y: Floats) -> float:
        return float(np.mean((self.f(X) >= 0) == (y > 0)))


class TubeReadings(Readings):
    """Regression. y holds the targets, `alpha` the α's and then the α*'s, and `level` is ε."""

    @cached_property
    def coef(self) -> Floats:
        return np.asarray(self._multipliers[0] - self._multipliers[1])

    @cached_property
    def margins(self) -> Floats:
        """The residuals y − f(x), which the tube wants within ±ε."""
        return self.y - self.scores

    @property
    def unit(self) -> float:
        return max(abs(self.level), 0.2)

    @property
    def _clearances(self) -> Floats:
        return self.level - np.array([self.margins, -self.margins])

"""What can be read off a two-class model: margins, slack, the street's width, the KKT cases."""

import math
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from svm_core.arrays import Bools, Floats, Ints
from svm_core.kernels import Kernel, Linear


class Case(IntEnum):
    """Where α lies, and so what the KKT conditions ask of the point."""

    ZERO = 0  # y·f ≥ 1
    FREE = 1  # y·f = 1
    AT_C = 2  # y·f ≤ 1


@dataclass(frozen=True, eq=False)
class Readings:
    """f(x) = Σ αᵢyᵢK(xᵢ, x) + b at its own training points, for any α, optimal or not."""

    kernel: Kernel
    X: Floats
    y: Floats
    alpha: Floats
    b: float
    C: float
    tol: float

    @cached_property
    def _support(self) -> tuple[Floats, Floats]:
        used = self.alpha > 0
        return self.X[used], (self.alpha * self.y)[used]

    def f(self, X: Floats) -> Floats:
        return self.kernel.expand(X, *self._support) + self.b

    def f_on_grid(self, xs: Floats, ys: Floats) -> Floats:
        return self.kernel.expand_on_grid(xs, ys, *self._support) + self.b

    @cached_property
    def scores(self) -> Floats:
        return self.f(self.X)

    @cached_property
    def margins(self) -> Floats:
        """y·f(x): 1 on the point's own margin line, negative on the wrong side."""
        return self.y * self.scores

    @cached_property
    def slack(self) -> Floats:
        """ξ = max(0, 1 − y·f). Within the solver's tolerance, a point is on its margin."""
        return np.where(self.margins < 1 - self.tol, 1 - self.margins, 0.0)

    @cached_property
    def cases(self) -> Ints:
        return (self.alpha > 0).astype(np.int64) + (self.alpha >= self.C)

    @cached_property
    def violators(self) -> Bools:
        """The points whose α and y·f cannot both be right."""
        wants_more = (self.cases != Case.AT_C) & (self.margins < 1 - self.tol)
        wants_less = (self.cases != Case.ZERO) & (self.margins > 1 + self.tol)
        return np.asarray(wants_more | wants_less)

    @property
    def w(self) -> Floats | None:
        """The normal vector, where feature space is the input space."""
        centres, coef = self._support
        return coef @ centres if isinstance(self.kernel, Linear) else None

    @property
    def width(self) -> float | None:
        """2/‖w‖ in feature space. None if ‖w‖² is not above 0."""
        norm_squared = float((self.alpha * self.y) @ (self.scores - self.b))
        return 2 / math.sqrt(norm_squared) if norm_squared > 0 else None

    def feet(self, w: Floats) -> Floats:
        """Where each point's slack ends: ξ/‖w‖ away along w, on the point's own margin line."""
        return self.X + np.outer(self.y * self.slack, w / (w @ w))

    def accuracy(self, X: Floats, y: Floats) -> float:
        return float(np.mean((self.f(X) >= 0) == (y > 0)))

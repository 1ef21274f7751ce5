"""The one problem that every SVM reduces to.

The textbook dual is

    minimise ½ αᵀQα + pᵀα   subject to   0 ≤ αᵢ ≤ Cᵢ,   yᵀα fixed,   with Qᵢⱼ = yᵢyⱼKᵢⱼ.

We work with the signed coefficients coefᵢ = yᵢαᵢ, which spares every formula its cases on y:

    minimise ½ coefᵀK coef − targetᵀcoef   subject to   lower ≤ coef ≤ upper,   Σ coef fixed,

where targetᵢ = −yᵢpᵢ. For a classifier the target is the label, and the gradient

    errorᵢ = Σⱼ coefⱼKᵢⱼ − targetᵢ = f(xᵢ) − b − yᵢ

is Platt's error Eᵢ less b, which cancels from every difference that SMO takes.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from svm_core.arrays import Floats, Ints


class State(NamedTuple):
    """What the solver reads and changes, one entry a variable."""

    coef: Floats
    errors: Floats
    lower: Floats
    upper: Floats
    groups: Ints
    """Group g is the variables from groups[g] up to groups[g + 1]. Each keeps its own sum."""

    def take(self, variables: Ints) -> "State":
        """A copy with only these variables, which must be in ascending order."""
        return State(
            self.coef[variables],
            self.errors[variables],
            self.lower[variables],
            self.upper[variables],
            variables.searchsorted(self.groups),
        )


@dataclass(frozen=True)
class DualProblem:
    """A dual problem, all but its kernel matrix."""

    target: Floats
    lower: Floats
    upper: Floats
    start: Floats
    """A feasible point. Its sums are the ones that stay fixed."""
    rows: Ints
    """Each variable's row of the kernel matrix. Regression has two variables to a row."""
    groups: Ints
    """[0, n], or [0, k, n] for the ν forms: fixing Σα as well gives each sign its own sum."""

    def state(self, coef: Floats, errors: Floats) -> State:
        return State(coef, errors, self.lower, self.upper, self.groups)

    @cached_property
    def signs(self) -> Floats:
        """y, so that α = y·coef."""
        return np.where(self.upper > 0, 1.0, -1.0)

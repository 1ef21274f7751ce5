"""Each kind of SVM, written as the solver's one dual problem.

Every row has a weight that multiplies its bound. A row of weight 0 takes no part, yet still
gets its score: that is how a fold is held out.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.errors import InputError
from svm_core.jit import compiled_brief
from svm_core.primitives import each, where
from svm_core.solver.problem import DualProblem


class Function(NamedTuple):
    """f(x) = Σ coef·K(row, x) + b, with a coefficient for each row."""

    coef: Floats
    b: float
    level: float
    """Where the margins lie: at f = ±1, at f = ±ρ for ν-SVC, or at f = y ± ε for regression."""


@dataclass(frozen=True)
class Formulation:
    problem: DualProblem
    count: int
    """The number of rows."""
    level: float = 1.0
    """The margins' level. A ν form finds its own, from the gap between its two biases."""
    offset: float = 0.0
    """Subtracted from the targets, so that a large common value costs no digits."""
    is_regression: bool = False

    @property
    def finds_level(self) -> bool:
        return len(self.problem.groups) == 3

    @property
    def is_rescaled(self) -> bool:
        """Whether the finished model is f/ρ, which puts ν-SVC's margins at ±1."""
        return self.finds_level and not self.is_regression

    def function(self, coef: Floats, biases: Sequence[float]) -> Function:
        level = self.level
        if self.finds_level:
            level = (biases[1] - biases[0]) / (-2 if self.is_regression else 2)
        by_row = np.bincount(self.problem.rows, coef, self.count).astype(np.float64, copy=False)
        return Function(by_row, (biases[0] + biases[-1]) / 2 + self.offset, level)


def c_svc(signs: Floats, costs: Floats) -> Formulation:
    """Maximise Σα − ½‖w‖², with 0 ≤ αᵢ ≤ costs[i] and Σαᵢyᵢ = 0."""
    count = len(signs)
    bounds = _signed_bounds(signs, costs)
    problem = DualProblem(signs, *bounds, np.zeros(count), np.arange(count), np.array([0, count]))
    return Formulation(problem, count)


def nu_svc(signs: Floats, weights: Floats, nu: float) -> Formulation:
    """Minimise ½‖w‖², with 0 ≤ αᵢ ≤ 1 and each class's α's summing to νn/2."""
    limit = largest_nu(signs, weights)
    if nu > limit * (1 + 1e-12):
        raise InputError(
            "ν = {nu} is infeasible: with these class sizes it can be at most {limit}, "
            "which is twice the smaller class's share.",
            nu=format(nu, ".6g"),
            limit=format(np.floor(limit * 1e6 + 1e-6) / 1e6, ".6g"),  # Rounded down, to be usable.
        )
    classes = (signs > 0).nonzero()[0], (signs < 0).nonzero()[0]
    rows, half = np.concatenate(classes), nu * weights.sum() / 2
    start = np.concatenate([_fill_in_order(half, weights[own]) for own in classes]) * signs[rows]
    bounds = _signed_bounds(signs[rows], weights[rows])
    groups = np.array([0, len(classes[0]), len(rows)])
    return Formulation(DualProblem(np.zeros(len(rows)), *bounds, start, rows, groups), len(rows))


def largest_nu(signs: Floats, weights: Floats) -> float:
    """Each class must be able to hold its half of Σα = νn."""
    return 1 - abs(float(signs @ weights)) / float(weights.sum())


def one_class(weights: Floats, nu: float) -> Formulation:
    """Minimise ½‖w‖², with 0 ≤ αᵢ ≤ 1 and Σα = νn. Then b is −ρ."""
    count = len(weights)
    zeros, start = np.zeros(count), _fill_in_order(nu * weights.sum(), weights)
    problem = DualProblem(zeros, zeros, weights, start, np.arange(count), np.array([0, count]))
    return Formulation(problem, count, level=0.0)


def epsilon_svr(targets: Floats, costs: Floats, epsilon: float) -> Formulation:
    """Each row has an α that pulls f up to y − ε, and an α* that pulls it down to y + ε."""
    count = len(targets)
    return _tube(targets, costs, epsilon, np.zeros(count), np.array([0, 2 * count]))


def nu_svr(targets: Floats, costs: Floats, nu: float) -> Formulation:
    """The same with ε left open. In its place, the α's and the α*'s each sum to Cνn/2."""
    count = len(targets)
    start = _fill_in_order(nu * costs.sum() / 2, costs)
    return _tube(targets, costs, 0.0, start, np.array([0, count, 2 * count]))


def _tube(
    targets: Floats, costs: Floats, epsilon: float, start: Floats, groups: Ints
) -> Formulation:
    count, offset = len(targets), float(np.sort(targets)[len(targets) // 2])
    rows, zeros, centred = np.arange(count), np.zeros(count), targets - offset
    problem = DualProblem(
        target=np.concatenate((centred - epsilon, centred + epsilon)),
        lower=np.concatenate((zeros, -costs)),
        upper=np.concatenate((costs, zeros)),
        start=np.concatenate((start, -start)),
        rows=np.concatenate((rows, rows)),
        groups=groups,
    )
    return Formulation(problem, count, epsilon, offset, is_regression=True)


@compiled_brief
def _signed_bounds(signs: Floats, costs: Floats) -> tuple[Floats, Floats]:
    return np.minimum(signs * costs, 0.0), np.maximum(signs * costs, 0.0)


@compiled_brief
def _fill_in_order(total: float, capacities: Floats) -> Floats:
    """Fill the variables one after another until they sum to `total`."""
    changes, filled = np.full(len(capacities) + 1, total), np.empty(len(capacities))
    for t in each(len(capacities)):
        changes[1:][t] = -capacities[t]
    left = np.cumsum(changes)  # What remains of the total when each variable's turn comes.
    negligible = 1e-12 * total  # Left over by rounding, it would count as a free support vector.
    for t in each(len(capacities)):
        amount = where(left[t] >= capacities[t] - negligible, capacities[t], left[t])
        filled[t] = where(left[t] > negligible, amount, 0.0)
    return filled

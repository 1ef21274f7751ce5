"""One dual problem's solution in the caller's terms: their rows, and their coordinates."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.formulations import Formulation
from svm_core.models.training_set import Subproblem, TrainingSet
from svm_core.readings import Readings, TubeReadings
from svm_core.training import TrainedFunction


@dataclass(frozen=True)
class DualPoint:
    """Values of the dual variables, optimal or not, and the function that they make."""

    alpha: Floats
    """One a row. Regression has the α's of all rows, and then their α*'s."""
    coef: Floats
    """One a row: f(x) = Σ coef·K(row, x) + b."""
    b: float
    level: float
    """The margins' 1, ρ or ε. ν-SVC's finished model is f/ρ."""


@dataclass(frozen=True, eq=False)
class Variables:
    """The way from the solver's variables for one subproblem to the caller's rows."""

    data: TrainingSet
    subproblem: Subproblem
    formulation: Formulation

    @cached_property
    def places(self) -> Ints:
        """Each variable's position in `alpha`."""
        problem = self.formulation.problem
        is_starred = self.formulation.is_regression & (problem.signs < 0)
        rows = self.data.kept[self.subproblem.rows[problem.rows]]
        return np.asarray(rows + len(self.data.X) * is_starred)

    def read(self, coef: Floats, biases: Sequence[float]) -> DualPoint:
        count, rows = len(self.data.X), self.subproblem.rows
        alpha, by_row = np.zeros(count * (1 + self.formulation.is_regression)), np.zeros(count)
        own, bias, level = self.formulation.function(coef, biases)
        alpha[self.places], by_row[self.data.kept[rows]] = np.abs(coef), own
        return DualPoint(alpha, by_row, self.data.space.intercept(rows, own, bias) + 0.0, level)


@dataclass(frozen=True, eq=False)
class Submodel:
    """One solved dual problem of a fitted model: its only one, or that of one pair of classes.

    Examples
    --------
    >>> from svm_core.models import SVCSettings, fit
    >>> model = fit(SVCSettings(kernel="linear", C=10), [[0], [2], [4]], ["a", "b", "c"])
    >>> pair = model.submodels[1]
    >>> pair.labels, pair.rows.tolist(), pair.readings.alpha.tolist(), pair.readings.width
    (('a', 'c'), [0, 2], [0.125, 0.125], 4.0)
    """

    data: TrainingSet
    subproblem: Subproblem
    trained: TrainedFunction
    sigmoid: Floats | None = None
    """With probabilities, the slope and shift of P(positive side)."""

    @cached_property
    def rows(self) -> Ints:
        """The rows of X that took part."""
        return self.data.kept[self.subproblem.rows]

    @property
    def labels(self) -> tuple[Any, Any]:
        """The classes on the negative and the positive side, or (−1, 1) if there are none."""
        return self.subproblem.labels

    @property
    def bound_share(self) -> float:
        """1, or the share of C that floating point could honour."""
        return self.trained.solution.bound_share

    @property
    def converged(self) -> bool:
        """Whether it reached the optimum for that share of C."""
        solution = self.trained.solution
        is_limited = solution.bound_share < 1
        return solution.converged or (is_limited and solution.violation < self.trained.tol)

    @property
    def is_indefinite(self) -> bool:
        """Whether its kernel matrix was found to have a negative eigenvalue."""
        return self.trained.is_indefinite

    @cached_property
    def readings(self) -> Readings:
        """α, margins, slack and the KKT cases at `rows`. ν-SVC's are not yet divided by ρ."""
        data, formulation, solution = self.data, self.trained.formulation, self.trained.solution
        variables = Variables(data, self.subproblem, formulation)
        point = variables.read(solution.state.coef, solution.biases)
        limits, problem = np.empty(len(self.rows)), formulation.problem
        limits[problem.rows] = (problem.upper - problem.lower) * self.bound_share
        is_precomputed = data.space.is_precomputed
        return (TubeReadings if formulation.is_regression else Readings)(
            kernel=data.space.kernel,
            X=data.space.points[self.subproblem.rows] if is_precomputed else data.X[self.rows],
            y=self.subproblem.targets,
            limits=limits,
            tol=self.trained.tol,
            **self._at_own_rows(point),
        )

    def readings_at(self, point: DualPoint) -> Readings:
        """The same at another α, such as a state of the trace."""
        return replace(self.readings, **self._at_own_rows(point))

    def with_readings(self, readings: Readings) -> Self:
        """A copy that shows another function on the same rows, such as a hand-placed line."""
        other = replace(self)
        vars(other)["readings"] = readings  # Where `cached_property` keeps it.
        return other

    def _at_own_rows(self, point: DualPoint) -> dict[str, Any]:
        alpha = point.alpha.reshape(-1, len(self.data.X))[:, self.rows].ravel()
        return {"alpha": alpha, "b": point.b, "level": point.level}

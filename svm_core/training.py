"""Solve a formulation, to a tolerance that means the same at every scale."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from svm_core.arrays import Floats
from svm_core.errors import InputError
from svm_core.formulations import Formulation, Function
from svm_core.solver.gram import Gram
from svm_core.solver.solve import DualSolution, Guess, solve

THINNEST_RHO = 1e-9
"""As a share of a typical K(x, x). Below it, rounding decides where ν-SVC's boundary lies."""


class SolverOptions(NamedTuple):
    tol: float
    max_steps: int = -1
    shrinking: bool = True
    checkpoint: Callable[[], None] = lambda: None
    """Called now and then. It may raise to abandon the work."""


class NoMarginError(InputError):
    """ν-SVC's optimum is w = 0."""


@dataclass(frozen=True)
class TrainedFunction:
    """The function f that a formulation's solution stands for."""

    formulation: Formulation
    solution: DualSolution
    tol: float
    """In the solver's own units."""
    is_indefinite: bool

    @cached_property
    def raw(self) -> Function:
        """The function as the dual problem has it."""
        return self.formulation.function(self.solution.state.coef, self.solution.biases)

    @property
    def function(self) -> Function:
        """The finished model."""
        coef, b, level = raw = self.raw
        is_rescaled = self.formulation.is_rescaled and level > 0
        return Function(coef / level, b / level, 1.0) if is_rescaled else raw

    def scores(self) -> Floats:
        """f at each row. The solver keeps every error up to date, so these come free."""
        formulation, problem = self.formulation, self.formulation.problem
        _, b, level = self.raw
        scores = np.empty(formulation.count)
        scores[problem.rows] = self.solution.state.errors + problem.target + b
        return scores / level if formulation.is_rescaled and level > 0 else scores


def train(
    formulation: Formulation, gram: Gram, options: SolverOptions, guess: Guess | None = None
) -> TrainedFunction:
    tol = options.tol * error_scale(formulation, gram)
    trained = _train(formulation, gram, options._replace(tol=tol), guess)
    return _relative_to_rho(trained, gram, options) if formulation.is_rescaled else trained


def error_scale(formulation: Formulation, gram: Gram) -> float:
    """1, or less if the errors are so small that the start would already be within tol."""
    problem = formulation.problem
    spread = float(problem.target.max() - problem.target.min())
    return min(1.0, spread or float(np.abs(problem.start).sum()) * _typical_value(gram) or 1.0)


def _typical_value(gram: Gram) -> float:
    return float(gram.norms @ gram.norms) / len(gram)


def _train(
    formulation: Formulation, gram: Gram, options: SolverOptions, guess: Guess | None
) -> TrainedFunction:
    tol, max_steps, shrinking, checkpoint = options
    solution = solve(formulation.problem, gram, tol, max_steps, shrinking, guess, checkpoint)
    return TrainedFunction(formulation, solution, tol, gram.is_indefinite)


def _relative_to_rho(
    trained: TrainedFunction, gram: Gram, options: SolverOptions
) -> TrainedFunction:
    """Dividing f by ρ magnifies what is left unsolved, so go on until that is under tol·ρ."""
    thinnest = THINNEST_RHO * _typical_value(gram)
    while trained.solution.violation >= options.tol * (rho := trained.raw.level):
        solution = trained.solution
        left = options.max_steps - solution.steps if options.max_steps >= 0 else -1
        if rho + trained.tol < thinnest:
            raise _no_margin()
        if not solution.converged or left == 0:
            if left != 0 and rho < 10 * solution.violation:
                raise _no_margin()
            return replace(trained, solution=replace(solution, converged=False))
        tol = min(max(options.tol * rho / 2, trained.tol / 100), trained.tol / 2)
        guess = Guess(solution.state.coef, solution.state.errors, solution.is_single)
        more = _train(trained.formulation, gram, options._replace(tol=tol, max_steps=left), guess)
        steps = solution.steps + more.solution.steps
        trained = replace(more, solution=replace(more.solution, steps=steps))
    if rho < thinnest:
        raise _no_margin()
    solution = replace(trained.solution, converged=True)
    return replace(trained, solution=solution, tol=min(trained.tol, options.tol * rho))


def _no_margin() -> NoMarginError:
    return NoMarginError(
        "ν is too small for these classes: they overlap so much that the margin closes to 0. "
        "Raise ν, or use a more flexible kernel."
    )

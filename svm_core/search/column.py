"""All the cells of one γ. They share a kernel matrix, and each starts from its neighbour."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from svm_core.arrays import Floats
from svm_core.formulations import Formulation
from svm_core.jit import compiled_brief
from svm_core.models import SVMSettings
from svm_core.models.training_set import Subproblem
from svm_core.primitives import dot, each, sum_of
from svm_core.search.folds import Fold
from svm_core.solver.gram import Gram
from svm_core.solver.problem import State
from svm_core.solver.solve import Guess
from svm_core.solver.step import snap
from svm_core.training import SolverOptions, TrainedFunction, train


def solve_column(
    settings: SVMSettings,
    gram: Gram,
    subproblems: Sequence[Subproblem],
    folds: Sequence[Fold],
    ascending_C: Floats,
    options: SolverOptions,
) -> Iterator[tuple[Floats, bool]]:
    """For each C: each fold's held-out score, and whether all converged. `settings.C` is 1."""
    paths = [
        [
            _path(settings, gram, subproblem, fold, ascending_C, options)
            for subproblem in subproblems
        ]
        for fold in folds
    ]
    for _ in ascending_C:
        scores, converged = np.empty(len(folds)), True
        for k, fold in enumerate(folds):
            held_out, flags = zip(*map(next, paths[k]), strict=True)
            scores[k], converged = fold.score(np.array(held_out).T), converged and all(flags)
        yield scores, converged


def _path(
    settings: SVMSettings,
    gram: Gram,
    subproblem: Subproblem,
    fold: Fold,
    Cs: Floats,
    options: SolverOptions,
) -> Iterator[tuple[Floats, bool]]:
    """One subproblem of one fold as C rises: f at the held-out rows, and whether it converged."""
    weights, last_C, scores = fold.weights[subproblem.rows], 0.0, np.empty(0)
    last: TrainedFunction | None = None
    # Rows that cannot be kept for the next pair are best computed only as far as this pair needs.
    is_apart = 3 * len(subproblem.rows) <= len(gram) and not gram.can_keep_all_rows
    for C in Cs:
        # With an indefinite kernel, a warm start would end at another optimum than `fit`.
        warm = last if last and last.solution.converged and not gram.is_indefinite else None
        if not (warm and _is_optimal_for_larger_C(warm)):
            formulation = settings.formulate(subproblem.targets, C * weights)
            guess = _guess(warm, formulation, C / last_C) if warm else None
            solve = _solve_apart if is_apart else _solve_within
            (last, scores), last_C = solve(formulation, gram, subproblem, fold, options, guess), C
        yield scores, bool(last and last.solution.converged)


def _solve_within(
    formulation: Formulation,
    gram: Gram,
    subproblem: Subproblem,
    fold: Fold,
    options: SolverOptions,
    guess: Guess | None,
) -> tuple[TrainedFunction, Floats]:
    """On the kernel matrix of all rows, which every subproblem shares."""
    if len(subproblem.rows) == len(gram):
        trained = train(formulation, gram, options, guess)
        return trained, trained.scores()[fold.test]
    problem = replace(formulation.problem, rows=subproblem.rows[formulation.problem.rows])
    trained = train(replace(formulation, problem=problem, count=len(gram)), gram, options, guess)
    coef, b, _ = trained.function  # Rows of the other classes vote too, and have no errors.
    support = coef.nonzero()[0]
    return trained, gram.times(support, coef[support])[fold.test] + b


def _solve_apart(
    formulation: Formulation,
    gram: Gram,
    subproblem: Subproblem,
    fold: Fold,
    options: SolverOptions,
    guess: Guess | None,
) -> tuple[TrainedFunction, Floats]:
    """On the subproblem's own kernel matrix."""
    own = gram.among(subproblem.rows)
    trained = train(formulation, own, options, guess)
    gram.inherit_memory(own)
    coef, b, _ = trained.function
    support = coef.nonzero()[0]
    return trained, gram.kernel.expand(gram.X[fold.test], own.X[support], coef[support]) + b


def _is_optimal_for_larger_C(trained: TrainedFunction) -> bool:
    """If no α is held back by C, the same α's go on satisfying KKT. ν-SVR's sums grow with C."""
    return not (trained.formulation.finds_level or _is_any_at_C(trained.solution.state))


def _guess(last: TrainedFunction, formulation: Formulation, growth: float) -> Guess:
    problem, solution = formulation.problem, last.solution
    bounds = problem.target, problem.lower, problem.upper
    return Guess(
        *_scaled_up(solution.state, *bounds, growth, formulation.finds_level), solution.is_single
    )


@compiled_brief
def _is_any_at_C(state: State) -> bool:
    coef, _, lower, upper, _ = state
    at_C = 0
    for t in each(len(coef)):
        at_C += sum_of((coef[t] != 0) & ((coef[t] == lower[t]) | (coef[t] == upper[t])))
    return bool(at_C > 0)


@compiled_brief
def _scaled_up(
    last: State, target: Floats, lower: Floats, upper: Floats, growth: float, is_forced: bool
) -> tuple[Floats, Floats]:
    """The last solution times a factor, and its errors, which need no kernel values."""
    coef, scores = last.coef.copy(), last.errors + target
    # Along this ray the dual is a parabola, with its peak at Σα / ‖w‖².
    peak = max(1.0, dot(coef, target) / max(dot(coef, scores), 1e-100))
    # Overshooting the peak a little is worth it: the α's at C stay at C, as most of them should.
    factor = peak if peak < 1 + 0.3 * (growth - 1) and not is_forced else growth
    for t in each(len(coef)):
        coef[t] = snap(coef[t] * factor, lower[t], upper[t], abs(coef[t]) * factor)
    return coef, scores * factor - target

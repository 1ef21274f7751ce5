"""All the cells of one γ. They share a kernel matrix, and each starts from its neighbour."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from svm_core.arrays import Floats
from svm_core.estimators.svc import SVC
from svm_core.formulations import c_svc
from svm_core.search.folds import Fold, Scorer
from svm_core.solver.gram import Gram
from svm_core.solver.problem import DualProblem, State
from svm_core.solver.solve import Guess, Solution, solve


def solve_column(
    model: SVC,
    gram: Gram,
    signs: Floats,
    folds: Sequence[Fold],
    ascending_C: Floats,
    scorer: Scorer,
    checkpoint: Callable[[], None],
) -> Iterator[tuple[float, bool]]:
    """For each C: the mean held-out score, and whether every fold converged."""
    tol, max_steps = float(model.tol), int(model.max_iter)
    solutions: dict[int, Solution] = {}
    scores = np.zeros(len(folds))
    for C in ascending_C:
        for k, fold in enumerate(folds):
            # With an indefinite kernel, a warm start would end at another optimum than `fit`.
            last = None if gram.is_indefinite else solutions.get(k)
            if last and _holds_for_larger_C(last):
                continue
            problem = c_svc(signs, C * fold.weights)
            guess = _scaled_up(last.state, problem) if last and last.converged else None
            now = solve(problem, gram, tol, max_steps, model.shrinking, guess, checkpoint)
            # The solver keeps every row's error up to date, so held-out scores come free.
            f = now.state.errors[fold.test] + signs[fold.test] + now.biases[0]
            solutions[k], scores[k] = now, scorer(signs[fold.test], f)
        yield float(scores.mean()), all(solution.converged for solution in solutions.values())


def _holds_for_larger_C(solution: Solution) -> bool:
    """Once no α is held back by C, the same α satisfies KKT for every larger C."""
    coef, _, lower, upper, _ = solution.state
    return solution.converged and not coef[coef == lower + upper].any()


def _scaled_up(last: State, problem: DualProblem) -> Guess:
    """The last solution times a factor. That is feasible, and its errors need no kernel values."""
    coef, scores = last.coef, last.errors + problem.target
    growth = problem.upper.max() / last.upper.max()
    # Along this ray the dual is a parabola, with its peak at Σα / ‖w‖².
    peak = max(1.0, float(coef @ problem.target) / max(float(coef @ scores), 1e-100))
    if peak < 1 + 0.3 * (growth - 1):
        return Guess(coef * peak, scores * peak - problem.target)
    # Overshooting the peak a little is worth it: the α's at C stay at C, as most of them should.
    grown = np.clip(coef * growth, problem.lower, problem.upper)
    grown = np.where(coef == last.lower + last.upper, problem.lower + problem.upper, grown)
    return Guess(grown, scores * growth - problem.target)

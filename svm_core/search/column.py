"""All the cells of one γ. They share a kernel matrix, and each starts from its neighbour."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from svm_core.arrays import Floats
from svm_core.estimators.svc import SVC
from svm_core.formulations import c_svc
from svm_core.jit import compiled_brief
from svm_core.search.folds import Fold, Scorer
from svm_core.simd import dot
from svm_core.solver.gram import Gram
from svm_core.solver.problem import State
from svm_core.solver.solve import Guess, Solution, solve
from svm_core.solver.step import snap


def solve_column(
    model: SVC,
    gram: Gram,
    signs: Floats,
    folds: Sequence[Fold],
    ascending_C: Floats,
    scorer: Scorer,
    checkpoint: Callable[[], None],
) -> Iterator[tuple[Floats, bool]]:
    """For each C: each fold's held-out score, and whether all converged."""
    tol, max_steps = float(model.tol), int(model.max_iter)
    solutions: dict[int, Solution] = {}
    scores = np.zeros(len(folds))
    for step, C in enumerate(ascending_C):
        for k, fold in enumerate(folds):
            problem, guess = c_svc(signs, C * fold.weights), None
            # With an indefinite kernel, a warm start would end at another optimum than `fit`.
            if step > 0 and solutions[k].converged and not gram.is_indefinite:
                last, growth = solutions[k], C / ascending_C[step - 1]
                if not _is_any_at_C(last.state):
                    continue  # No α is held back, so the same α's satisfy KKT for any larger C.
                scaled = _scaled_up(last.state, signs, problem.lower, problem.upper, growth)
                guess = Guess(*scaled, last.is_single)
            now = solve(problem, gram, tol, max_steps, model.shrinking, guess, checkpoint)
            # The solver keeps every row's error up to date, so held-out scores come free.
            f = now.state.errors[fold.test] + signs[fold.test] + now.biases[0]
            solutions[k], scores[k] = now, scorer(signs[fold.test], f)
        yield scores.copy(), all(solution.converged for solution in solutions.values())


@compiled_brief
def _is_any_at_C(state: State) -> bool:
    found = False
    for t, coef in enumerate(state.coef):
        found |= (coef != 0) & ((coef == state.lower[t]) | (coef == state.upper[t]))
    return found


@compiled_brief
def _scaled_up(
    last: State, target: Floats, lower: Floats, upper: Floats, growth: float
) -> tuple[Floats, Floats]:
    """The last solution times a factor, and its errors, which need no kernel values."""
    coef, scores = last.coef.copy(), last.errors + target
    # Along this ray the dual is a parabola, with its peak at Σα / ‖w‖².
    peak = max(1.0, dot(coef, target) / max(dot(coef, scores), 1e-100))
    # Overshooting the peak a little is worth it: the α's at C stay at C, as most of them should.
    factor = peak if peak < 1 + 0.3 * (growth - 1) else growth
    for t in range(len(coef)):
        coef[t] = snap(coef[t] * factor, lower[t], upper[t], abs(coef[t]) * factor)
    return coef, scores * factor - target

"""Plain SMO with a log: the loop of `smo`, with a choice of rule and a record of each step."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from svm_core.arrays import Floats, Ints
from svm_core.jit import compiled, compiled_sum
from svm_core.primitives import assign_pairs, diagonal_of, each, each_between, max_of, sum_of, where
from svm_core.solver.bias import bias
from svm_core.solver.problem import State
from svm_core.solver.selection import best_partner, most_violating_pair, random_pair
from svm_core.solver.step import pair_step


class Rule(IntEnum):
    SECOND_ORDER = 0
    MOST_VIOLATING = 1
    RANDOM = 2
    GIVEN = 3


_STEP = [
    "error_i",
    "error_j",
    "old_i",
    "old_j",
    "new_i",
    "new_j",
    "eta",
    "low",
    "high",
    "unclipped",
]
_RESULT = ["first_bias", "last_bias", "dual", "primal", "violation"]
# Entry k holds the step that led to state k, and that state's totals.
ENTRY = np.dtype(
    [(name, "i8") for name in ("i", "j", "rule")] + [(n, "f8") for n in _STEP + _RESULT]
)
Log = NDArray[np.void]


@compiled
def record(
    K: Floats,
    state: State,
    target: Floats,
    tol: float,
    rule: int,
    given: Ints,
    uniform: Floats,
    log: Log,
) -> int:
    """Fill the log and return how many entries it took.

    Step k takes the pair given[k] unless that is negative. The random rule uses the two numbers
    in uniform[k].
    """
    diagonal = diagonal_of(K)
    for k in range(len(log)):
        entry = log[k]
        i, j, group, entry["violation"] = most_violating_pair(state)
        _write_totals(entry, state, target, tol)
        is_given = k < len(given) and given[k, 0] >= 0
        if k + 1 == len(log) or (entry["violation"] < tol and not is_given):
            return k + 1
        if not abs(entry["dual"]) < 1e90:  # Infinite bounds, and no upward curvature.
            return k + 1
        if is_given:
            i, j = given[k, 0], given[k, 1]
        elif rule == Rule.SECOND_ORDER:
            j = best_partner(K, diagonal, state, i, group)
        elif rule == Rule.RANDOM:
            i, j = random_pair(state, group, tol, uniform[k])
        log[k + 1]["rule"] = Rule.GIVEN.value if is_given else rule
        _step_and_write(log[k + 1], K, state, i, j)
    return len(log)


@compiled
def _step_and_write(entry: np.void, K: Floats, state: State, i: int, j: int) -> None:
    entry["i"], entry["j"] = i, j
    entry["error_i"], entry["error_j"] = state.errors[i], state.errors[j]
    entry["old_i"], entry["old_j"] = state.coef[i], state.coef[j]
    entry["eta"], entry["low"], entry["high"], entry["unclipped"] = pair_step(K, state, i, j)
    entry["new_i"], entry["new_j"] = state.coef[i], state.coef[j]


@compiled
def _write_totals(entry: np.void, state: State, target: Floats, tol: float) -> None:
    first_bias = bias(state, 0)
    last_bias = bias(state, 1) if len(state.groups) == 3 else first_bias
    entry["first_bias"], entry["last_bias"] = first_bias, last_bias
    entry["dual"], entry["primal"] = _objectives(state, target, (first_bias, last_bias), tol)


@compiled
def _objectives(
    state: State, target: Floats, biases: tuple[float, float], tol: float
) -> tuple[float, float]:
    """The dual, Σα − ½‖w‖², and the primal, ½‖w‖² + Σ Cξ, or their like for the other SVMs.

    A hard margin's primal is infinite until every point is within tol of its margin. Then it
    is that of w scaled up just enough to be feasible, which keeps it a true upper bound.
    """
    coef, errors, lower, upper, groups = state
    norm_squared, linear_term = _dual_terms(coef, errors, target)
    loss = shortfall = 0.0
    for group in range(len(groups) - 1):
        b = biases[group]
        for t in each_between(groups[group], groups[group + 1]):
            residual = errors[t] + b
            cost = where(residual < 0, upper[t], -lower[t])
            is_hard = cost == np.inf
            shortfall = max(shortfall, max_of(where(is_hard, abs(residual), 0.0)))
            loss += sum_of(where(is_hard, 0.0, cost * abs(residual)) + b * coef[t])
    primal = norm_squared / 2 / (1 - shortfall) ** 2 + loss if shortfall <= tol else np.inf
    return linear_term - norm_squared / 2, primal


@compiled_sum
def _dual_terms(coef: Floats, errors: Floats, target: Floats) -> tuple[float, float]:
    norm_squared = linear_term = 0.0
    for t in each(len(coef)):
        norm_squared += sum_of(coef[t] * (errors[t] + target[t]))
        linear_term += sum_of(coef[t] * target[t])
    return norm_squared, linear_term


@compiled
def replay(log: Log, coef: Floats) -> None:
    """Apply the logged steps to the starting coefficients. This is all that a seek costs."""
    steps = log[1:]
    assign_pairs(coef, steps["i"], steps["j"], steps["new_i"], steps["new_j"])

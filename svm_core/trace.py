"""Every pair step of plain SMO, to be read in any order."""

import math
import operator
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone

from svm_core.arrays import Floats, Ints
from svm_core.errors import InputError
from svm_core.estimators.svc import SVC, Posed
from svm_core.solver.descent import TRACE_CAP
from svm_core.solver.gram import MEGABYTE, Gram
from svm_core.solver.kernel_checks import require_finite
from svm_core.solver.recorder import ENTRY, Log, Rule, record, replay
from svm_core.solver.solve import certain_violation, errors_at, not_separable, solve

SELECTIONS = {
    "second-order": Rule.SECOND_ORDER,
    "most-violating": Rule.MOST_VIOLATING,
    "random": Rule.RANDOM,
}
_REASONS = {rule: name for name, rule in SELECTIONS.items()} | {Rule.GIVEN: "given"}

Pair = tuple[int, int]


@dataclass(frozen=True)
class PairStep:
    """The working of one step in the textbook's terms. Pairs of values are for (i, j)."""

    reason: str
    """The selection rule that chose the pair, or "given"."""
    errors: tuple[float, float]
    """E = f(x) − y before the step."""
    before: tuple[float, float]
    after: tuple[float, float]
    eta: float
    L: float
    H: float
    unclipped: float
    """The best αⱼ if there were no bounds. Infinite when η ≤ 0."""

    @property
    def clipped(self) -> float:
        """The new αⱼ."""
        return self.after[1]

    @property
    def was_clipped(self) -> bool:
        return not self.L <= self.unclipped <= self.H


@dataclass(frozen=True)
class TraceState:
    """The solver's state, and the step that led to it (None at the start)."""

    alpha: Floats
    b: float
    dual: float
    primal: float
    """Infinite while a hard margin is violated."""
    violation: float
    pair: Pair | None
    step: PairStep | None


@dataclass(frozen=True, eq=False)
class Trace:
    """The states of one run. Each is rebuilt from the log on demand, so memory is O(steps + n)."""

    _posed: Posed
    _log: Log
    converged: bool
    """False if the run was cut off at its cap, or rounding could hide a violation."""

    def __len__(self) -> int:
        return len(self._log)

    def __iter__(self) -> Iterator[TraceState]:
        return (self[k] for k in range(len(self)))

    @property
    def duals(self) -> Floats:
        return self._log["dual"].astype(np.float64)

    @property
    def primals(self) -> Floats:
        return self._log["primal"].astype(np.float64)

    def __getitem__(self, index: int) -> TraceState:
        k = range(len(self))[operator.index(index)]
        posed, entry = self._posed, self._log[k]
        coef = posed.problem.start.copy()
        replay(self._log[: k + 1], coef)
        alpha = np.zeros(len(posed.X))
        alpha[posed.kept] = np.abs(coef)
        return TraceState(
            alpha=alpha,
            b=posed.intercept(coef, float(entry["b"])) + 0.0,
            dual=float(entry["dual"]),
            primal=float(entry["primal"]),
            violation=float(entry["violation"]),
            pair=(int(posed.kept[entry["i"]]), int(posed.kept[entry["j"]])) if k else None,
            step=self._working(k) if k else None,
        )

    def _working(self, k: int) -> PairStep:
        entry = dict(zip(ENTRY.names or (), self._log[k].item(), strict=True))
        b = float(self._log[k - 1]["b"])
        y_j = float(self._posed.problem.signs[entry["j"]])
        low, high = sorted((abs(entry["low"]), abs(entry["high"])))
        unclipped = y_j * entry["unclipped"]
        if entry["eta"] <= 0 and entry["unclipped"] != entry["old_j"]:
            unclipped = math.copysign(math.inf, unclipped - abs(entry["old_j"]))
        return PairStep(
            reason=_REASONS[Rule(entry["rule"])],
            errors=(entry["error_i"] + b, entry["error_j"] + b),
            before=(abs(entry["old_i"]), abs(entry["old_j"])),
            after=(abs(entry["new_i"]), abs(entry["new_j"])),
            eta=entry["eta"],
            L=low,
            H=high,
            unclipped=unclipped,
        )


def trace_smo(
    estimator: SVC,
    X: ArrayLike,
    y: ArrayLike,
    selection: str = "second-order",
    *,
    sample_weight: ArrayLike | None = None,
    pairs: Sequence[Pair] | Mapping[int, Pair] = (),
    random_state: int = 0,
    max_steps: int = TRACE_CAP,
) -> Trace:
    """Run plain SMO on the estimator's problem and record it. The estimator is not changed.

    `pairs` overrules the selection rule: a list gives the first steps' pairs of rows, and a
    dict {k: (i, j)} gives the pair to take from state k.
    """
    if selection not in SELECTIONS:
        raise InputError(
            "There is no selection rule called {name}. Choose from {names}.",
            name=selection,
            names=list(SELECTIONS),
        )
    if max_steps < 0:
        raise InputError("max_steps cannot be negative.")
    posed = clone(estimator).pose(X, y, sample_weight)
    problem, tol = posed.problem, float(estimator.tol)
    gram = Gram(posed.space.kernel, posed.space.points, estimator.cache_size)
    _check_size(gram)
    if math.isinf(estimator.C):
        solve(problem, gram, tol)  # Raises at once where plain SMO would climb for ever.
    if estimator.max_iter >= 0:
        max_steps = min(max_steps, estimator.max_iter)

    state = problem.state(problem.start.copy(), errors_at(problem, gram, problem.start))
    points = gram.X[problem.rows]
    K = require_finite(gram.kernel(points, points))
    given = _given_pairs(pairs, posed.kept, max_steps)
    dice = np.random.default_rng(random_state).random((max_steps * (selection == "random"), 2))
    log = np.zeros(max_steps + 1, ENTRY)
    length = record(K, state, problem.target, tol, SELECTIONS[selection].value, given, dice, log)
    if length <= max_steps and not log[length - 1]["violation"] < tol:
        raise not_separable()
    converged = certain_violation(state, gram.norms[problem.rows]) < tol
    return Trace(posed, log[:length].copy(), converged)


def _check_size(gram: Gram) -> None:
    needed = 8 * len(gram) ** 2 / MEGABYTE
    if needed > gram.megabytes:
        raise InputError(
            "A trace keeps the whole kernel matrix, which for {rows} rows takes {size} MB. "
            "Use fewer rows or a larger cache_size.",
            rows=len(gram),
            size=math.ceil(needed),
        )


def _given_pairs(pairs: Sequence[Pair] | Mapping[int, Pair], kept: Ints, max_steps: int) -> Ints:
    """A table with a row for each step: the pair's variables, or −1 to let the rule choose."""
    by_step = pairs if isinstance(pairs, Mapping) else dict(enumerate(pairs))
    table = np.full((min(max(by_step, default=0) + 1, max_steps), 2), -1)
    for step, (i, j) in by_step.items():
        if step < 0 or i == j or i not in kept or j not in kept:
            raise InputError(
                "Step {step} cannot take the pair {pair}: it needs two different training rows.",
                step=step,
                pair=(i, j),
            )
        table[step : step + 1] = kept.searchsorted((i, j))
    return table

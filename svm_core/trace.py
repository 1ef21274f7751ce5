"""Every pair step of plain SMO, to be read in any order."""

import math
import operator
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from svm_core.arrays import Floats, Ints
from svm_core.errors import InputError
from svm_core.formulations import Formulation
from svm_core.models import SVMSettings
from svm_core.models.submodel import DualPoint, Variables
from svm_core.models.training_set import Estimator, Subproblem, TrainingSet, prepare
from svm_core.solver.descent import TRACE_CAP
from svm_core.solver.gram import MEGABYTE, Gram
from svm_core.solver.kernel_checks import require_finite
from svm_core.solver.recorder import ENTRY, Log, Rule, record, replay
from svm_core.solver.solve import certain_violation, errors_at, not_separable
from svm_core.training import error_scale, train

if TYPE_CHECKING:
    import pandas as pd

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
    """E before the step: f(x) less the value that it would have on the point's margin."""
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
class TraceState(DualPoint):
    """The solver's state, and the step that led to it (None at the start)."""

    dual: float
    primal: float
    """Infinite while a hard margin is violated."""
    violation: float
    pair: Pair | None
    """Positions in `alpha`."""
    step: PairStep | None


@dataclass(frozen=True, eq=False)
class Trace:
    """The states of one run of SMO, as `trace_smo` returns them. `trace[0]` is the start.

    Each state is rebuilt from a log on demand, so memory is O(steps + n).

    Attributes
    ----------
    converged : bool
        False if the run was cut off at its cap, or rounding could hide a violation.
    duals, primals : array [state]
        The two objectives along the run.

    Examples
    --------
    >>> from svm_core import SVC, trace_smo
    >>> trace = trace_smo(SVC(kernel="linear"), [[0], [2]], [-1, 1])
    >>> len(trace), trace[-1].alpha, trace.duals
    (2, array([0.5, 0.5]), array([0. , 0.5]))
    """

    _variables: Variables
    _log: Log
    converged: bool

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
        variables, entry = self._variables, self._log[k]
        coef = variables.formulation.problem.start.copy()
        replay(self._log[: k + 1], coef)
        biases = float(entry["first_bias"]), float(entry["last_bias"])
        return TraceState(
            **vars(variables.read(coef, biases)),
            dual=float(entry["dual"]),
            primal=float(entry["primal"]),
            violation=float(entry["violation"]),
            pair=(int(variables.places[entry["i"]]), int(variables.places[entry["j"]]))
            if k
            else None,
            step=self._working(k) if k else None,
        )

    def table(self) -> "pd.DataFrame":
        """`columns`, as a pandas frame."""
        import pandas as pd  # noqa: PLC0415 (a trace needs only NumPy)

        return pd.DataFrame(self.columns())

    def columns(self) -> dict[str, np.ndarray]:
        """Named arrays with an entry for each step. Unlike reading states, this replays nothing."""
        log, places = self._log[1:], self._variables.places
        steps = map(self._working, range(1, len(self)))
        working = [(*s.errors, s.eta, s.L, s.H, s.unclipped, *s.before, *s.after) for s in steps]
        names = ["E_i", "E_j", "eta", "L", "H", "unclipped", "alpha_i", "alpha_j"]
        names += ["new_alpha_i", "new_alpha_j"]
        pairs = {"step": np.arange(1, len(self)), "i": places[log["i"]], "j": places[log["j"]]}
        totals = {name: log[name] for name in ("dual", "primal", "violation")}
        return (
            pairs | dict(zip(names, np.reshape(working, (-1, len(names))).T, strict=True)) | totals
        )

    def _working(self, k: int) -> PairStep:
        entry = dict(zip(ENTRY.names or (), self._log[k].item(), strict=True))
        problem = self._variables.formulation.problem
        b = float(self._log[k - 1]["first_bias" if entry["j"] < problem.groups[1] else "last_bias"])
        y_j = float(problem.signs[entry["j"]])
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
    estimator: SVMSettings | Estimator,
    X: ArrayLike,
    y: ArrayLike | None = None,
    selection: str = "second-order",
    *,
    sample_weight: ArrayLike | None = None,
    pairs: Sequence[Pair] | Mapping[int, Pair] = (),
    classes: tuple[Any, Any] | None = None,
    random_state: int = 0,
    max_steps: int = TRACE_CAP,
) -> Trace:
    """Run plain SMO on the estimator's problem and record it. The estimator is not changed.

    Parameters
    ----------
    estimator : an SVM estimator, or settings from `svm_core.models`
    X, y, sample_weight : arrays
        As for `fit`.
    selection : "second-order", "most-violating" or "random"
        The rule that chooses each pair.
    pairs : list or dict
        Overrules the rule. A list gives the first steps' pairs of rows, and {k: (i, j)} gives
        the pair to take from state k.
    classes : two labels
        With several classes, the two to follow.
    random_state : int
        The seed of the "random" rule.
    max_steps : int
        Where to cut the run off.

    Examples
    --------
    >>> from svm_core import SVC, trace_smo
    >>> step = trace_smo(SVC(kernel="linear", C=0.25), [[0], [2]], [-1, 1])[1].step
    >>> step.unclipped, step.H, step.clipped
    (0.5, 0.25, 0.25)
    """
    if selection not in SELECTIONS:
        raise InputError(
            "There is no selection rule called {name}. Choose from {names}.",
            name=selection,
            names=list(SELECTIONS),
        )
    if max_steps < 0:
        raise InputError("max_steps cannot be negative.")
    data = prepare(estimator, X, y, sample_weight)
    settings, subproblem = data.settings, _chosen_subproblem(data, classes)
    variables = Variables(data, subproblem, data.formulate(subproblem))
    problem = variables.formulation.problem
    gram = Gram(data.space.kernel, data.space.points[subproblem.rows], settings.cache_size)
    _check_size(len(problem.rows), gram.megabytes)
    tol = _tolerance(settings, variables.formulation, gram)
    if settings.max_iter >= 0:
        max_steps = min(max_steps, settings.max_iter)

    gram.allow_rounding(0.0)
    state = problem.state(problem.start.copy(), errors_at(problem, gram, problem.start))
    points = gram.X[problem.rows]
    K = require_finite(gram.kernel(points, points))
    given = _given_pairs(pairs, variables, max_steps)
    uniform = np.random.default_rng(random_state).random((max_steps * (selection == "random"), 2))
    log = np.zeros(max_steps + 1, ENTRY)
    length = record(K, state, problem.target, tol, SELECTIONS[selection].value, given, uniform, log)
    if length <= max_steps and not log[length - 1]["violation"] < tol:
        raise not_separable()
    converged = certain_violation(state, gram.norms[problem.rows]) < tol
    return Trace(variables, log[:length].copy(), converged)


def _chosen_subproblem(data: TrainingSet, classes: tuple[Any, Any] | None) -> Subproblem:
    if classes is None and len(data.subproblems) == 1:
        return data.subproblems[0]
    known = data.classes.tolist()
    for subproblem in data.subproblems:
        if known and set(subproblem.labels) == set(classes or ()):
            return subproblem
    raise InputError("A trace follows two classes. Pass classes=(a, b), from {known}.", known=known)


def _tolerance(settings: SVMSettings, formulation: Formulation, gram: Gram) -> float:
    """That of `fit`. The fast solver finds ρ, and raises where plain SMO would climb for ever."""
    if formulation.is_rescaled or math.isinf(getattr(settings, "C", 1)):
        return train(formulation, gram, settings.solver_options()).tol
    return float(settings.tol) * error_scale(formulation, gram)


def _check_size(variables: int, megabytes: float) -> None:
    needed = 8 * variables**2 / MEGABYTE
    if needed > megabytes:
        raise InputError(
            "A trace keeps the whole kernel matrix, which for {count} variables takes {size} MB. "
            "Use fewer rows or a larger cache_size.",
            count=variables,
            size=math.ceil(needed),
        )


def _given_pairs(
    pairs: Sequence[Pair] | Mapping[int, Pair], variables: Variables, max_steps: int
) -> Ints:
    """A table with a row for each step: the pair's variables, or −1 to let the rule choose."""
    by_step = pairs if isinstance(pairs, Mapping) else dict(enumerate(pairs))
    table = np.full((min(max(by_step, default=0) + 1, max_steps), 2), -1)
    at_place = {place: t for t, place in enumerate(variables.places.tolist())}
    split = variables.formulation.problem.groups[1]
    for step, (i, j) in by_step.items():
        if step < 0 or i == j or i not in at_place or j not in at_place:
            raise InputError(
                "Step {step} cannot take the pair {pair}: it needs two different training rows.",
                step=step,
                pair=(i, j),
            )
        if (at_place[i] < split) != (at_place[j] < split):
            raise InputError(
                "With ν each side keeps its own sum of α, so a step needs two points of one side."
            )
        table[step : step + 1] = at_place[i], at_place[j]
    return table

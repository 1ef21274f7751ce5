"""What the board says, in words."""

from svm_core import Trace
from svm_core.readings import Readings
from svm_core.trace import PairStep, TraceState
from svm_ui.board.solving import Fit
from svm_ui.i18n import N_, _
from svm_ui.numerals import number, of_point, told_apart

_WHY = {
    "second-order": N_(
        "Point {i} had the lowest error that could still rise (E = {e_i}), "
        "and point {j} (E = {e_j}) was the partner that promised most"
    ),
    "most-violating": N_(
        "Points {i} and {j} had the most unequal errors that could still be evened out "
        "(E = {e_i} and {e_j})"
    ),
    "random": N_("Points {i} and {j} were drawn from the violating pairs (E = {e_i} and {e_j})"),
    "given": N_("You chose points {i} and {j} (E = {e_i} and {e_j})"),
}

# By `Case`; the second three are for points that violate their condition.
KKT_CASES = (
    N_("α = 0 and y·f ≥ 1: not a support vector"),
    N_("0 < α < C and y·f = 1: on the margin"),
    N_("α = C and y·f ≤ 1: pushing as hard as C allows"),
    N_("Violates KKT: α = 0 needs y·f ≥ 1"),
    N_("Violates KKT: 0 < α < C needs y·f = 1"),
    N_("Violates KKT: α = C needs y·f ≤ 1"),
)


def of_state(state: TraceState) -> str:
    if state.pair is None or state.step is None:
        return _(
            "At the start every α is 0, so there is no boundary yet. "
            "Each step will change two α's to even out their errors, E = f(x) − y."
        )
    (i, j), step = state.pair, state.step
    e_i, e_j = told_apart(*(round(error, 10) for error in step.errors))
    why = _(_WHY[step.reason], i=i + 1, j=j + 1, e_i=e_i, e_j=e_j)
    if step.before == step.after:
        return _("{why}, but nothing moved: {reason}.", why=why, reason=_why_stuck(step))
    first, second = map(_change, state.pair, step.before, step.after)
    return _(
        "{why}, so {first} and {second}, {clipping}.",
        why=why,
        first=first,
        second=second,
        clipping=_clipping(step, j),
    )


def of_last_step(sentence: str, fit: Fit) -> str:
    return _(
        "{sentence} No pair violates KKT now. {verdict}", sentence=sentence, verdict=_verdict(fit)
    )


def _verdict(fit: Fit) -> str:
    if fit.is_indefinite:
        return _("This is a local optimum; other pairs may lead to another.")
    return _("This is the optimum.")


def _change(row: int, before: float, after: float) -> str:
    old, new = told_apart(before, after)
    if old == new:
        return _("{alpha} changed by {step}", alpha=of_point("α", row), step=number(after - before))
    return _("{alpha} went from {old} to {new}", alpha=of_point("α", row), old=old, new=new)


def _clipping(step: PairStep, j: int) -> str:
    if not step.was_clipped:
        return _("with no clipping")
    end = f"H = {number(step.H)}" if step.unclipped > step.H else f"L = {number(step.L)}"
    if step.eta <= 0:
        return _("all the way to {end}, as the curvature η = {eta} is not above 0",
                 end=end, eta=number(step.eta))  # fmt: skip
    return _(
        "clipped at {end} ({alpha} wanted {unclipped})",
        end=end,
        alpha=of_point("α", j),
        unclipped=number(step.unclipped),
    )


def _why_stuck(step: PairStep) -> str:
    if step.L == step.H:
        return _("the constraints leave these two no room (L = H = {end})", end=number(step.L))
    if step.was_clipped:
        return _("they are already at the bound that they would have to cross")
    return _("they are already at their best")


def of_optimum(fit: Fit, trace: Trace | None) -> str:
    if trace and not trace.converged:
        return _(
            "Plain SMO had not reached the optimum after {steps} steps, where the record stops. "
            "This is the fast solver's result.",
            steps=format(len(trace) - 1, ","),
        )
    if not fit.converged:
        return _("This is as far as the solver got. Press play to watch SMO try.")
    return _(
        "{verdict} Support vectors: {support} of {count} points. "
        "Drag a point to see it change, or press play to watch SMO find it step by step.",
        verdict=_verdict(fit),
        support=int((fit.readings.alpha > 0).sum()),
        count=len(fit.readings.y),
    )


def caution(fit: Fit, readings: Readings, is_flat: bool) -> str:
    """What a student must know so as not to misread the picture. Usually nothing."""
    if fit.is_C_reduced:
        return _(
            "The numbers are too large to compute with, so this uses C = {C}. "
            "Lower C, γ or the degree.",
            C=number(readings.C),
        )
    if not fit.converged and readings is fit.readings:
        return _("The solver stopped short of the optimum. Lower C, γ or the degree.")
    if is_flat and readings.alpha.any():
        return _(
            "There is no boundary: f(x) ≈ {b} all over the board.", b=number(round(readings.b, 2))
        )
    return ""

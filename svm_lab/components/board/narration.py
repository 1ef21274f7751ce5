"""What the board says, in words."""

from svm_core import Trace
from svm_core.models import Submodel
from svm_core.readings import Readings
from svm_core.trace import PairStep, TraceState
from svm_lab.components.board.gallery import GALLERY
from svm_lab.components.board.kinds import Notation
from svm_lab.components.board.scene import Model, Scene
from svm_lab.runtime.i18n import N_, _
from svm_lab.runtime.numerals import number, of_point, percent, told_apart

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
_KKT_CASES = (
    N_("α = 0 and {clear}: not a support vector"),
    N_("0 < α < {C} and {on}: on the margin"),
    N_("α = {C} and {short}: pushing as hard as it may"),
    N_("Violates KKT: α = 0 needs {clear}"),
    N_("Violates KKT: 0 < α < {C} needs {on}"),
    N_("Violates KKT: α = {C} needs {short}"),
)


def kkt_cases(notation: Notation) -> list[str]:
    clear, on, short = notation.conditions
    return [_(case, clear=clear, on=on, short=short, C=notation.limit) for case in _KKT_CASES]


def name_of_variable(place: int, count: int) -> str:
    return of_point("α*" if place >= count else "α", place % count)


def of_state(state: TraceState, scene: Scene) -> str:
    kind, count = scene.model.kind, len(scene.points)
    if state.pair is None or state.step is None:
        return _(
            "{start} Each step will change two α's to even out their errors, E = {error}.",
            start=_(kind.start),
            error=kind.notation.error,
        )
    names = [name_of_variable(place, count) for place in state.pair]
    (i, j), step = state.pair, state.step
    e_i, e_j = told_apart(*(round(error, 10) for error in step.errors))
    why = _(_WHY[step.reason], i=i % count + 1, j=j % count + 1, e_i=e_i, e_j=e_j)
    if step.before == step.after:
        return _("{why}, but nothing moved: {reason}.", why=why, reason=_why_stuck(step))
    first, second = map(_change, names, step.before, step.after)
    return _(
        "{why}, so {first} and {second}, {clipping}.",
        why=why,
        first=first,
        second=second,
        clipping=_clipping(step, names[1]),
    )


def of_last_step(sentence: str, fit: Submodel) -> str:
    return _(
        "{sentence} No pair violates KKT now. {verdict}", sentence=sentence, verdict=_verdict(fit)
    )


def _verdict(fit: Submodel) -> str:
    if fit.is_indefinite:
        return _("This is a local optimum; other pairs may lead to another.")
    return _("This is the optimum.")


def _change(name: str, before: float, after: float) -> str:
    old, new = told_apart(before, after)
    if old == new:
        return _("{alpha} changed by {step}", alpha=name, step=number(after - before))
    return _("{alpha} went from {old} to {new}", alpha=name, old=old, new=new)


def _clipping(step: PairStep, name: str) -> str:
    if not step.was_clipped:
        return _("with no clipping")
    end = f"H = {number(step.H)}" if step.unclipped > step.H else f"L = {number(step.L)}"
    if step.eta <= 0:
        return _("all the way to {end}, as the curvature η = {eta} is not above 0",
                 end=end, eta=number(step.eta))  # fmt: skip
    return _(
        "clipped at {end} ({alpha} wanted {unclipped})",
        end=end,
        alpha=name,
        unclipped=number(step.unclipped),
    )


def _why_stuck(step: PairStep) -> str:
    if step.L == step.H:
        return _("the constraints leave these two no room (L = H = {end})", end=number(step.L))
    if step.was_clipped:
        return _("they are already at the bound that they would have to cross")
    return _("they are already at their best")


def of_optimum(fit: Submodel, trace: Trace | None, model: Model) -> str:
    if trace and not trace.converged:
        return _(
            "Plain SMO had not reached the optimum after {steps} steps, where the record stops. "
            "This is the fast solver's result.",
            steps=format(len(trace) - 1, ","),
        )
    if not fit.converged:
        return _("This is as far as the solver got. Press play to watch SMO try.")
    if "nu" in model.kind.settings:
        return _(
            "{verdict} ν = {nu} lies between the share of points with slack, {slack}, and the "
            "share of support vectors, {support}. Drag a point, or press play to watch SMO.",
            verdict=_verdict(fit),
            nu=number(model.nu),
            slack=percent(float((fit.readings.slack > 0).mean())),
            support=percent(float((fit.readings.point_alphas > 0).mean())),
        )
    return _(
        "{verdict} Support vectors: {support} of {count} points. "
        "Drag a point to see it change, or press play to watch SMO find it step by step.",
        verdict=_verdict(fit),
        support=int((fit.readings.point_alphas > 0).sum()),
        count=len(fit.readings.y),
    )


def of_demonstration(scene: Scene) -> str:
    shown = GALLERY.get(scene.view.demonstration)
    return _("{title}: {notice}", title=_(shown.title), notice=_(shown.notice)) if shown else ""


def of_sigmoid(fit: Submodel, scene: Scene) -> str:
    if fit.sigmoid is not None and fit.sigmoid[0] == 0:
        return _("Held-out scores told the classes no better than chance, so P is flat.")
    return _("P(class {label}) against the score f.", label=scene.class_name(fit.labels[1]))


def caution(model: Model, fit: Submodel, readings: Readings, is_flat: bool) -> str:
    """What a student must know so as not to misread the picture. Usually nothing."""
    if fit.bound_share < 1:
        return _(
            "The numbers are too large to compute with, so this uses C = {C}. "
            "Lower C, γ or the degree.",
            C=number(model.bound * fit.bound_share),
        )
    if not fit.converged and readings is fit.readings:
        return _("The solver stopped short of the optimum. Lower C, γ or the degree.")
    if is_flat and model.kind.task.flat_failure:
        return _(model.kind.task.flat_failure)
    if is_flat and readings.alpha.any():
        return _(
            "There is no boundary: f(x) ≈ {b} all over the board.", b=number(round(readings.b, 2))
        )
    return ""

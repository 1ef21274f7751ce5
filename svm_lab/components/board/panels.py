"""The two figures beside the board, with their captions."""

from typing import NamedTuple

import numpy as np

from svm_core import Trace
from svm_core.arrays import Floats
from svm_core.models import Submodel
from svm_core.readings import Readings
from svm_core.trace import TraceState
from svm_lab.components.board.figures.points import alpha_bars, kkt_staircase, slack_strip
from svm_lab.components.board.figures.steps import closing_gap, pair_box
from svm_lab.components.board.kinds import Kind
from svm_lab.components.board.narration import name_of_variable
from svm_lab.components.board.scene import Scene
from svm_lab.components.figures.parts import Json
from svm_lab.runtime.i18n import _
from svm_lab.runtime.numerals import number, told_apart


class Panel(NamedTuple):
    figure: Json | None
    spots: Floats | None
    """Where each point's mark is, if it has one."""
    caption: str


def strip(fit: Submodel, readings: Readings, kind: Kind) -> Panel:
    constraint = kind.task.constraint
    caption = _(constraint.strip_caption, **kind.notation._asdict())
    return Panel(*slack_strip(readings, constraint, fit.labels), caption)


def side_panel(
    scene: Scene, fit: Submodel, readings: Readings, trace: Trace | None, step: int
) -> Panel:
    notation, constraint = scene.model.kind.notation, scene.model.kind.task.constraint
    state = trace[step] if trace and 0 <= step < len(trace) else None
    match scene.view.panel:
        case "alphas":
            caption = _(constraint.alphas_caption)
            return Panel(*alpha_bars(readings, constraint, fit.rows, fit.labels), caption)
        case "kkt":
            caption = _(
                "α against {position}: KKT holds on the staircase. Violators (×): {count}",
                position=notation.position,
                count=int(readings.violators.sum()),
            )
            return Panel(*kkt_staircase(readings, constraint, notation.position), caption)
        case "pair" if state and state.step:
            return _pair_box(scene, fit, state)
        case "gap" if state and trace:
            return Panel(closing_gap(trace, step, not fit.is_indefinite), None, _gap(fit, state))
    return Panel(None, None, _("Press play or step forward to fill this panel."))


def _pair_box(scene: Scene, fit: Submodel, state: TraceState) -> Panel:
    assert state.step and state.pair
    step, count = state.step, len(scene.points)
    is_starred, rows = np.divmod(state.pair, count)
    own = fit.rows.searchsorted(rows)
    sides = scene.model.kind.task.constraint.sides(fit.readings.y[own], is_starred)
    names = [name_of_variable(place, count) for place in state.pair]
    box = pair_box(step, names, sides[0] == sides[1], fit.readings.limits[own])
    high = number(step.H) if np.inf > step.H else "∞"
    return Panel(box, None, f"η = {number(step.eta)} · L = {number(step.L)} · H = {high}")


def _gap(fit: Submodel, state: TraceState) -> str:
    if fit.is_indefinite:  # ‖w‖² is then no squared length, and bounds nothing.
        return _("Dual {dual}. Without a true kernel there is no primal.", dual=number(state.dual))
    primal, dual = told_apart(state.primal, state.dual)
    if state.dual < 0:
        return _("The gap between primal {primal} and dual {dual}", primal=primal, dual=dual)
    return _("Primal (dashed) {primal} ≥ dual {dual}", primal=primal, dual=dual)

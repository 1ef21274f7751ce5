"""Side figures about the run: one step's box, and the closing gap."""

import math

import numpy as np

from svm_core import Trace
from svm_core.arrays import Floats
from svm_core.trace import PairStep
from svm_ui.figures.parts import Json, axis, figure, labels, lines, markers, round_up
from svm_ui.figures.points import PANEL_MARGIN
from svm_ui.i18n import _
from svm_ui.numerals import number, of_point

# The box is drawn in units of its own side, so the axes hold still while its labels change.
_VIEW_LOW, _VIEW_HIGH = np.array([-0.6, -0.22]), np.array([1.6, 1.2])


def pair_box(step: PairStep, pair: tuple[int, int], same_class: bool, C: float) -> Json:
    """αᵢ across, αⱼ up: the feasible segment, and the best point with and without the box."""
    reach = max(*step.before, *step.after) or min(C, 1)
    unit = C if 4 * reach >= C else 1.5 * reach
    side = min(C / unit, 9)
    before, after = np.array(step.before) / unit, np.array(step.after) / unit
    along = np.array([-1.0 if same_class else 1.0, 1.0])

    def on_line(alpha_j: float) -> Floats:
        return np.asarray(before + along * (alpha_j - before[1]))

    ideal = on_line(float(np.clip(step.unclipped / unit, -99, 99)))
    ends = sorted(before[1] + (edge - before[0]) * along[0] for edge in (-0.5, 1.5))
    shown = on_line(np.clip(ideal[1], max(ends[0], -0.16), min(ends[1], 1.14)))
    is_off_chart = not np.allclose(shown, ideal)
    note = _("{value}, off the chart", value=_signed(step.unclipped)) if is_off_chart else ""
    limit = f"C = {number(C)}" if unit == C else number(unit)
    corners = [(0, 0), (side, 0), (side, side), (0, side), (0, 0)]
    traces = [
        lines("box", corners, "$muted", 1.2, fill="toself", fillcolor="$grid"),
        lines("constraint", [on_line(-3), on_line(4)], "$muted", 1.2, "4px,4px"),
        lines("segment", [on_line(step.L / unit), on_line(min(step.H / unit, 9))], "$ink", 2.5),
        lines("move", [before, after], "$pair", 5),
        markers("before", before, "$paper", 11, outline=("$ink", 2)),
        markers("after", after, "$pair", 13),
        markers("unclipped", shown, "$slack", 11, "x-thin-open", ("$slack", 2.5)),
        labels("note", shown, [f" {note} "], "$slack", _toward_the_middle(shown), 12),
        labels("across", [(0, -0.04), (0.5, -0.04), (1, -0.04)],
               ["0", of_point("α", pair[0]), limit], "$muted", "bottom center"),
        labels("up", [(-0.05, 0.5), (-0.05, 1)],
               [of_point("α", pair[1]), limit], "$muted", "middle left"),
    ]  # fmt: skip
    xaxis, yaxis = (axis(*ends, visible=False) for ends in zip(_VIEW_LOW, _VIEW_HIGH, strict=True))
    return figure(traces, xaxis, yaxis | {"scaleanchor": "x"}, (0, 0, 0, 0))


def _signed(value: float) -> str:
    return number(value) if math.isfinite(value) else "∞" if value > 0 else "−∞"


def _toward_the_middle(spot: Floats) -> str:
    return "middle left" if spot[0] > 0.5 else "middle right"


def closing_gap(trace: Trace, step: int, show_primal: bool) -> Json:
    """The whole run on a log scale, with a cursor at this step."""
    last = len(trace) - 1
    steps = np.unique(np.linspace(0, last, 300).astype(int))
    curves = {"dual": (trace.duals, "$accent")}
    if show_primal:
        curves["primal"] = (trace.primals, "$slack")
    traces, drawn = [], [np.ones(0)]
    for name, (values, colour) in curves.items():
        known = np.where((values > 0) & np.isfinite(values), values, np.nan)
        drawn.append(known[np.isfinite(known)])
        dash = "solid" if name == "dual" else "5px,2px"
        traces.append(lines(name, np.column_stack((steps, known[steps])), colour, 2, dash))
        traces.append(markers(f"{name}-now", (step, known[step]), colour, 11))
    heights = np.log10(np.concatenate(drawn)) if drawn[1].size else np.zeros(1)
    low, high = heights.min() - 0.15, heights.max() + 0.15
    ticks = "D2" if high - low < 2 else math.ceil((high - low) / 4)
    yaxis = axis(low, high, type="log", dtick=ticks, exponentformat="power", minorloglabels="complete")
    xaxis = axis(-0.03 * last, 1.03 * max(last, 1), _("step"), dtick=round_up(max(1, last / 5)))
    return figure(traces, xaxis, yaxis, PANEL_MARGIN)

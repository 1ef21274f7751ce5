"""Demos for SMO: one step's working, its real code, and a race between the selection rules."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from textwrap import dedent
from typing import ClassVar

import numpy as np

from svm_core import Trace
from svm_core.solver.step import pair_step
from svm_core.trace import SELECTIONS, TraceState
from svm_lab.components.board import solving
from svm_lab.components.board.frames import Frame
from svm_lab.components.board.scene_figures import highlight
from svm_lab.components.figures.parts import Json, axis, labels, lines, markers
from svm_lab.components.figures.sketch import chart
from svm_lab.features.lessons.demos.base import Demo
from svm_lab.features.lessons.facts import Facts
from svm_lab.runtime import markup
from svm_lab.runtime.i18n import N_, _
from svm_lab.runtime.numerals import number

_RULES = {
    "second-order": (N_("largest gain"), "$accent"),
    "most-violating": (N_("most violating"), "$pair"),
    "random": (N_("random"), "$slack"),
}


def _working(state: TraceState, frame: Frame) -> Facts:
    if not (state.step and state.pair):
        return {}
    step, (i, j) = state.step, state.pair
    return {
        "i": i + 1,
        "j": j + 1,
        "y_j": int(frame.readings.y[j]),
        "e_i": round(step.errors[0], 10),
        "e_j": round(step.errors[1], 10),
        "eta": step.eta,
        "L": step.L,
        "H": step.H,
        "room": step.H - step.L,
        "old": step.before[1],
        "unclipped": step.unclipped,
        "new": step.clipped,
    }


@cache
def marked_lines(function: Callable[..., object]) -> list[tuple[str, str]]:
    """Its source from `# lesson: begin` to `# lesson: end`. Each line comes with its own mark."""
    source = inspect.getsource(inspect.unwrap(function))
    shown = source.partition("# lesson: begin\n")[2].partition("# lesson: end")[0]
    parts = (line.partition("  # lesson: ") for line in dedent(shown).rstrip().splitlines())
    return [(code, mark) for code, _separator, mark in parts]


class Working(Demo):
    """The numbers of the step just taken, and with the prefix next_, of the one to come."""

    captions: ClassVar = {"table": N_("The solver's own step, with this step's values.")}

    def facts(self, frame: Frame) -> Facts:
        trace, state = frame.trace, frame.state
        if not (trace and state):
            return {}
        facts = _working(state, frame) | {
            "step": frame.step,
            "steps": len(trace) - 1,
            "own_steps": sum(start < frame.step for start, _pair in frame.scene.run.chosen),
            "dual": state.dual,
            "dual_share": state.dual / trace[-1].dual,
            "violation": round(state.violation, 6),
        }
        if frame.step + 1 < len(trace):
            coming = _working(trace[frame.step + 1], frame)
            facts |= {f"next_{name}": value for name, value in coming.items()}
        return facts

    def table(self, frame: Frame) -> str:
        facts, values = self.facts(frame), {}
        if "eta" in facts:  # The code works in coef = y·α.
            y_j = facts["y_j"]
            low, high = sorted((y_j * facts["L"], y_j * facts["H"]))
            values = {"eta": facts["eta"], "low": low, "high": high}
            values |= {"unclipped": y_j * facts["unclipped"], "clipped": y_j * facts["new"]}
        lines = [
            (code, number(values[mark]) if mark in values else "")
            for code, mark in marked_lines(pair_step)
        ]
        return markup.render("features/lessons/source.html", lines=lines)


class NextPair(Working):
    def layers(self, frame: Frame, usual: list[Json]) -> list[Json]:
        facts = self.facts(frame)
        coming = [facts[name] - 1 for name in ("next_i", "next_j") if name in facts]
        return [*usual[:-1], highlight(frame.scene.points, coming)]


class Race(Working):
    captions: ClassVar = {"race": N_("Each rule's distance from the optimum.")}

    def _traces(self, frame: Frame) -> dict[str, Trace]:
        scene, fit = frame.scene, frame.fit
        runs = {rule: replace(scene.run, selection=rule, chosen=()) for rule in SELECTIONS}
        return {rule: solving.trace_of(replace(scene, run=run), fit) for rule, run in runs.items()}

    def figures(self, frame: Frame) -> dict[str, Json]:
        runs, traces = self._traces(frame), []
        best = max(trace.duals[-1] for trace in runs.values())
        longest = max(len(trace) for trace in runs.values())
        for k, (rule, trace) in enumerate(runs.items()):
            steps = np.unique(np.geomspace(1, len(trace) - 1, 120).astype(int))
            left = np.maximum(1 - trace.duals / best, 1e-7)
            name, colour = _RULES[rule]
            traces.append(lines(rule, np.column_stack((steps, left[steps])), colour, 2.5))
            traces.append(
                labels(f"{rule}-name", (1, 10.0 ** (k - 6.5)), [_(name)], colour, "middle right")
            )
            now = max(1, min(frame.step if frame.state else longest, len(trace) - 1))
            traces.append(markers(f"{rule}-now", (now, left[now]), colour, 12))
        xaxis = axis(-0.05, np.log10(longest) + 0.5, _("step"), type="log", dtick=1)
        yaxis = axis(-7.3, 0.3, type="log", dtick=2, exponentformat="power")
        return {"race": chart(traces, xaxis, yaxis)}

    def facts(self, frame: Frame) -> Facts:
        counts = {rule.replace("-", "_"): len(t) - 1 for rule, t in self._traces(frame).items()}
        return super().facts(frame) | counts

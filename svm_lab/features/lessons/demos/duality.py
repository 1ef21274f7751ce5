"""Demos for the dual: α set by hand, the KKT conditions, and b."""

from collections import deque
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np

from svm_core import InputError
from svm_core.arrays import Floats
from svm_core.readings import Case, Readings
from svm_lab.components.board.frames import Frame
from svm_lab.components.board.scene import Scene
from svm_lab.components.board.solving import only_fit
from svm_lab.components.figures.parts import Json, axis, labels, lines, markers, round_up
from svm_lab.components.figures.sketch import chart, named_curve
from svm_lab.features.lessons.demos.base import Demo, html_table, with_readings
from svm_lab.features.lessons.facts import Facts
from svm_lab.runtime.i18n import N_, _
from svm_lab.runtime.numerals import number, of_point
from svm_lab.runtime.parameter import Parameter

HAND_TOLERANCE = 0.03
"""Sliders move in steps, so KKT is judged more kindly than in the solver."""
_REMEMBERED = 60


def objectives(readings: Readings) -> tuple[float, float]:
    """The dual Σα − ½‖w‖², and the primal ½‖w‖² + CΣξ."""
    half_norm, slack = readings.norm_squared / 2, np.maximum(0, 1 - readings.margins)
    return float(readings.alpha.sum()) - half_norm, half_norm + float(readings.limits @ slack)


def _numbered(frame: Frame, rows: Any) -> Json:
    names = [f"<b>{row + 1}</b>" for row in rows]
    return labels("numbers", frame.readings.X[rows] + (0, 0.24), names, "$ink", "top center", 18)


class HandAlphas(Demo):
    """For five points and C = 1. The last α follows from Σαy = 0."""

    parameters: ClassVar = {
        f"alpha{row + 1}": Parameter(
            "", "linear", 0.0, of_point("α", row), N_("This point's multiplier."), (0, 1), step=0.01
        )
        for row in range(4)
    }
    buttons: ClassVar = {"solve": N_("Let the solver set them")}
    captions: ClassVar = {
        "attempts": N_("Your attempts, from left to right."),
        "table": N_("Both products must be 0 in every row."),
    }

    def __init__(self) -> None:
        super().__init__()
        self._attempts: deque[tuple[float, float]] = deque(maxlen=_REMEMBERED)

    def _alpha(self, y: Floats) -> Floats:
        free = np.array(list(self.settings.values()))
        return np.append(free, round(-y[-1] * (free @ y[:-1]), 12))

    def set(self, name: str, value: Any, scene: Scene) -> None:
        y, row = scene.points.y, list(self.settings).index(name)
        self.settings[name] = value
        last = self._alpha(y)[-1]
        if excess := last - min(max(last, 0), 1):
            self.settings[name] = round(value + excess * y[-1] * y[row], 12)
            raise InputError(
                "That is as far as it goes: Σαy = 0 would push α₅ out of [0, C]. "
                "Move an α of the other class first."
            )

    def press_button(self, name: str, scene: Scene) -> Scene:
        self.settings = dict(
            zip(self.settings, only_fit(scene).readings.alpha.round(4).tolist(), strict=False)
        )
        return scene

    def update(self, frame: Frame) -> None:
        attempt = objectives(self.substitute(frame).readings)
        if not self._attempts or self._attempts[-1] != attempt:
            self._attempts.append(attempt)

    def substitute(self, frame: Frame) -> Frame:
        alpha = np.clip(self._alpha(frame.readings.y), 0, 1)
        unbiased = replace(frame.readings, alpha=alpha, b=0.0, tol=HAND_TOLERANCE)
        # The primal is piecewise linear in b, so it is least where some point is on its margin.
        choices = unbiased.y - unbiased.scores
        primals = np.array([objectives(replace(unbiased, b=b))[1] for b in choices])
        best = choices[primals < primals.min() + 1e-9]
        readings = replace(unbiased, b=float(best.min() + best.max()) / 2)
        return with_readings(frame, readings)

    def layers(self, frame: Frame, usual: list[Json]) -> list[Json]:
        return [*usual, _numbered(frame, np.arange(len(frame.readings.y)))]

    def figures(self, frame: Frame) -> dict[str, Json]:
        tried, best = np.array(self._attempts), objectives(only_fit(frame.scene).readings)[0]
        xs, count = np.arange(len(tried)), round_up(max(len(tried), 5))
        dual, primal = (np.column_stack((xs, column)) for column in tried.T)
        traces = [
            lines("optimum", [(-count, best), (2 * count, best)], "$muted", 1.5, "5px,4px"),
            labels("optimum-label", (1.2 * count, best), [_("optimum")], "$muted", "top left"),
            *named_curve(_("primal"), primal, "$slack", -1, "top right"),
            *named_curve(_("dual"), dual, "$accent", -1, "bottom right"),
            markers("now", [primal[-1], dual[-1]], ["$slack", "$accent"], 11),
        ]
        yaxis = axis(min(tried.min(), 0) - 0.5, max(tried.max(), 4) + 0.5)
        return {"attempts": chart(traces, axis(-0.05 * count, 1.25 * count, visible=False), yaxis)}

    def table(self, frame: Frame) -> str:
        r = frame.readings
        slack = np.maximum(0, 1 - r.margins)
        columns = (
            r.alpha,
            r.margins,
            slack,
            r.alpha * (r.margins - 1 + slack),
            (r.limits - r.alpha) * slack,
        )
        rows = [
            [str(k), *(number(round(value, 2)) for value in row), "✗" if wrong else "✓"]
            for k, (wrong, *row) in enumerate(zip(r.violators, *columns, strict=True), start=1)
        ]
        head = ["", "α", "y·f", "ξ", "α(y·f−1+ξ)", "(C−α)ξ", ""]
        return html_table(head, rows, r.violators.tolist())

    def facts(self, frame: Frame) -> Facts:
        readings = frame.readings
        dual, primal = objectives(readings)
        return {
            "alpha5": float(readings.alpha[-1]),
            "alpha_sum": float(readings.alpha.sum()),
            "dual": dual,
            "primal": primal,
            "gap": round(primal - dual, 3),
            "optimum": objectives(only_fit(frame.scene).readings)[0],
            "dual_without_half": float(readings.alpha.sum()) - readings.norm_squared,
            "violators": int(readings.violators.sum()),
        }


class Biases(Demo):
    captions: ClassVar = {"table": N_("The b that would put each support vector on its margin.")}

    def layers(self, frame: Frame, usual: list[Json]) -> list[Json]:
        return [*usual, _numbered(frame, np.flatnonzero(frame.readings.alpha))]

    def table(self, frame: Frame) -> str:
        r = frame.readings
        support = sorted(np.flatnonzero(r.alpha), key=lambda row: r.cases[row])[:12]
        rows = [
            [str(k + 1), number(r.alpha[k]), number(round(r.y[k] - r.scores[k] + r.b, 3))]
            for k in support
        ]
        is_free = [r.cases[row] == Case.FREE for row in support]
        return html_table([_("Point"), "α", "y − ΣαyK"], rows, is_free)

    def facts(self, frame: Frame) -> Facts:
        r = frame.readings
        implied = r.y - r.scores + r.b
        facts: Facts = {"mean_b": round(float(implied[r.alpha > 0].mean()), 3), "minus_b": -r.b}
        for name, case in (("free", Case.FREE), ("bound", Case.AT_C)):
            for row in np.flatnonzero(r.cases == case)[:1].tolist():
                facts |= {
                    f"{name}_point": row + 1,
                    f"{name}_alpha": float(r.alpha[row]),
                    f"{name}_y": int(r.y[row]),
                    f"{name}_sum": float(r.scores[row] - r.b),
                    f"{name}_b": float(implied[row]),
                }
        return facts

"""Demos for the soft margin and its losses."""

from collections.abc import Callable
from dataclasses import replace
from typing import ClassVar

import numpy as np

from svm_core.arrays import Floats
from svm_core.readings import Case
from svm_lab.components.board.frame_view import Overlay
from svm_lab.components.board.frames import Frame
from svm_lab.components.board.scene_figures import highlight
from svm_lab.components.figures.parts import (
    Json,
    axis,
    bars,
    class_markers,
    figure,
    labels,
    lines,
    markers,
    round_up,
)
from svm_lab.components.figures.sketch import chart, line_ends, named_curve
from svm_lab.features.lessons.demos.base import Demo, sweep
from svm_lab.features.lessons.facts import Facts
from svm_lab.runtime.i18n import N_, _
from svm_lab.runtime.numerals import number
from svm_lab.runtime.parameter import Parameter

LOSSES: dict[str, Callable[[Floats], Floats]] = {
    N_("0/1"): lambda m: np.where(m < 0, 1.0, 0.0),
    N_("hinge"): lambda m: np.maximum(0, 1 - m),
    N_("logistic"): lambda m: np.logaddexp(0, -m) / np.log(2),
    N_("exponential"): lambda m: np.exp(-np.maximum(m, -50)),
}
_CASES = {Case.ZERO: "α = 0", Case.FREE: "0 < α < C", Case.AT_C: "α = C"}


class FirstPoint(Demo):
    """Keeps an eye on point 1."""

    def layers(self, frame: Frame, usual: list[Json]) -> list[Json]:
        return [*usual[:-1], highlight(frame.scene.points, [0])]

    def overlay(self, frame: Frame) -> Overlay:
        return replace(super().overlay(frame), ringed=[0])

    def facts(self, frame: Frame) -> Facts:
        readings = frame.readings
        return {
            "its_alpha": float(readings.alpha[0]),
            "its_y": int(readings.y[0]),
            "its_score": round(float(readings.scores[0]), 3),
            "its_margin": round(float(readings.margins[0]), 3),
            "its_slack": float(readings.slack[0]),
            "its_slack_without_y": max(0.0, 1 - float(readings.scores[0])),
            "its_case": _CASES[Case(readings.cases[0])],
        }


class Tradeoff(Demo):
    captions: ClassVar = {
        "terms": N_("The objective's two terms at this C."),
        "path": N_("As C grows, slack is traded for a larger ‖w‖."),
    }
    _LOG_C = np.linspace(-2, 4, 25)

    def figures(self, frame: Frame) -> dict[str, Json]:
        return {"terms": self._terms(frame), "path": self._path(frame)}

    def _terms(self, frame: Frame) -> Json:
        readings = frame.readings
        terms = readings.norm_squared / 2, frame.scene.model.C * float(readings.slack.sum())
        traces = []
        for y, term, name, colour in zip(
            (1, 0), terms, ("½‖w‖²", "CΣξ"), ("$accent", "$slack"), strict=True
        ):
            traces.append(bars(name, np.array([[0, y]]), np.array([[term, y]]), (0, 0.4), colour))
            text = [f"<b>{name} = {number(term)}</b>"]
            traces.append(labels(f"{name}-label", (0, y + 0.4), text, colour, "middle right", 16))
        xaxis = axis(0, 1.04 * round_up(max(*terms, 1e-6)))
        return figure(traces, xaxis, axis(-0.3, 1.7, visible=False), (10, 14, 0, 22))

    def _path(self, frame: Frame) -> Json:
        scene = frame.scene
        fits = sweep(scene.points, replace(scene.model, C=1), "C", tuple(10**self._LOG_C))
        both = np.array([(r.norm_squared / 2, r.slack.sum()) if r else (np.nan,) * 2 for r in fits])
        top, here = round_up(np.nanmax(both)), np.log10(scene.model.C)
        traces = [
            *named_curve(
                "½‖w‖²", np.column_stack((self._LOG_C, both[:, 0])), "$accent", -4, "top center"
            ),
            *named_curve(
                "Σξ", np.column_stack((self._LOG_C, both[:, 1])), "$slack", 1, "top right"
            ),
            lines("now", [(here, 0), (here, 2 * top)], "$pair", 2.5),
        ]
        ticks = {"tickvals": [-2, 0, 2, 4], "ticktext": ["0.01", "1", "100", "10⁴"]}
        return chart(traces, axis(-2.1, 4.1, "C", **ticks), axis(0, 1.15 * top))


class Losses(Demo):
    parameters: ClassVar = {
        "surrogate": Parameter(
            "", "choice", "hinge",
            N_("Put the points on"), N_("The fit itself always uses the hinge."),
            choices={name: name for name in LOSSES},
        )
    }  # fmt: skip
    captions: ClassVar = {"losses": N_("What a point pays for its margin y·f.")}

    def figures(self, frame: Frame) -> dict[str, Json]:
        along, margins = np.linspace(-3, 4, 281), frame.readings.margins
        # Each curve's colour, where its name stands, and on which side.
        styles = [("$ink", 30, "top center"), ("$slack", 70, "bottom left")]
        styles += [("$accent", 165, "top right"), ("$pair", 60, "middle right")]
        traces = []
        for (name, loss), style in zip(LOSSES.items(), styles, strict=True):
            traces += named_curve(_(name), np.column_stack((along, loss(along))), *style)
        spots = np.column_stack((margins, LOSSES[self.settings["surrogate"]](margins)))
        traces += class_markers("points", spots, frame.readings.y, 9, outline=("$paper", 1))
        return {"losses": chart(traces, axis(-3, 4, "y·f", dtick=1), axis(-0.2, 5, dtick=1))}

    def facts(self, frame: Frame) -> Facts:
        totals = [float(loss(frame.readings.margins).sum()) for loss in LOSSES.values()]
        return dict(zip(("zero_one", "hinge", "logistic", "exponential"), totals, strict=True))


class Norms(Demo):
    """The hard margin under another norm. In the plane, trying every direction solves it."""

    parameters: ClassVar = {
        "p": Parameter("", "linear", 2.0, "p", N_("The norm that measures w."), (1, 6), step=0.1)
    }
    captions: ClassVar = {
        "ball": N_("Every w that separates, in green, and the smallest ball that reaches one.")
    }
    _ANGLES = np.linspace(-np.pi, np.pi, 2881)
    _WAYS = np.column_stack((np.cos(_ANGLES), np.sin(_ANGLES))).round(12)

    def _feasible(self, frame: Frame) -> tuple[Floats, Floats]:
        """In each direction that separates the classes, the shortest w that does, and its b."""
        along, is_plus = frame.readings.X @ self._WAYS.T, frame.readings.y > 0
        low, high = along[~is_plus].max(axis=0), along[is_plus].min(axis=0)
        gap = np.where(high - low > 1e-3, high - low, np.nan)
        return 2 * self._WAYS / gap[:, None], -(high + low) / gap

    def _best(self, frame: Frame) -> tuple[Floats, float]:
        ws, bs = self._feasible(frame)
        sizes = np.nan_to_num(np.linalg.norm(ws, self.settings["p"], axis=1), nan=np.inf)
        return ws[sizes.argmin()], float(bs[sizes.argmin()])

    def layers(self, frame: Frame, usual: list[Json]) -> list[Json]:
        return [*usual, lines("lp-line", line_ends(*self._best(frame)), "$slack", 3.5)]

    def figures(self, frame: Frame) -> dict[str, Json]:
        edge, w, p = self._feasible(frame)[0], self._best(frame)[0], self.settings["p"]
        radius = float(np.nan_to_num(np.linalg.norm(w, p), nan=1))
        ball = radius * self._WAYS[::8] / np.linalg.norm(self._WAYS[::8], p, axis=1)[:, None]
        traces = [
            lines(
                "feasible",
                edge[np.isfinite(edge[:, 0])],
                "$pair",
                2,
                fill="toself",
                fillcolor="$street",
            ),
            lines("ball", ball, "$slack", 2.5),
            markers("best", w, "$slack", 13),
        ]
        reach, zero = round_up(1.6 * radius), {"zeroline": True, "zerolinecolor": "$muted"}
        yaxis = axis(-reach, reach, "w₂", scaleanchor="x", **zero)
        return {"ball": chart(traces, axis(-reach, reach, "w₁", **zero), yaxis)}

    def facts(self, frame: Frame) -> Facts:
        w = self._best(frame)[0]
        return {"lp_w1": float(w[0]), "lp_w2": float(w[1])}

"""Demos for the representer theorem and kernel LDA."""

from dataclasses import replace
from functools import lru_cache
from typing import ClassVar

import numpy as np

from svm_core.arrays import Floats
from svm_core.kernels import Kernel, Linear
from svm_core.models import LDASettings, fit_lda
from svm_core.readings import Readings
from svm_lab.components.board.frame_view import Overlay
from svm_lab.components.board.frames import Frame
from svm_lab.components.board.scene import Points
from svm_lab.components.board.solving import only_fit
from svm_lab.components.figures.parts import (
    Json,
    axis,
    class_markers,
    figure,
    guide,
    lines,
    markers,
)
from svm_lab.features.lessons.demos.base import Demo, html_table, with_readings
from svm_lab.features.lessons.facts import Facts
from svm_lab.runtime.i18n import N_, _
from svm_lab.runtime.numerals import percent
from svm_lab.runtime.parameter import Parameter

_XS = np.linspace(-4, 4, 241)
_METHODS = {"lda": N_("LDA"), "kernel-lda": N_("Kernel LDA"), "svm": N_("SVM")}


class Bumps(Demo):
    """For regression, where f and its bumps are curves."""

    parameters: ClassVar = {
        "bumps": Parameter(
            "", "integer", 0, N_("Bumps"), N_("Add them, the tallest first."), (0, 16)
        )
    }

    def _parts(self, frame: Frame) -> tuple[Floats, Floats]:
        """The points whose bumps are in, and those bumps [bump, x]."""
        r = frame.readings
        rows = np.argsort(-np.abs(r.coef))[: min(self.settings["bumps"], np.count_nonzero(r.coef))]
        return frame.scene.points.X[rows], r.coef[rows, None] * r.kernel(r.X[rows], _XS[:, None])

    def layers(self, frame: Frame, usual: list[Json]) -> list[Json]:
        (spots, bumps), readings = self._parts(frame), frame.readings
        apart = np.column_stack((bumps, np.full(len(bumps), np.nan))).ravel()
        xs = np.tile(np.append(_XS, np.nan), len(bumps))
        newest = np.column_stack((_XS, bumps[-1])) if len(bumps) else np.empty(0)
        return [
            lines("whole", np.column_stack((_XS, readings.f(_XS[:, None]))), "$rule", 9),
            lines("bumps", np.column_stack((xs, apart)), "$pair", 1),
            lines("newest", newest, "$pair", 2.5, fill="tozeroy", fillcolor="$street"),
            lines("sum", np.column_stack((_XS, bumps.sum(axis=0) + readings.b)), "$ink", 3.5),
            markers("centres", spots, "$pair", 24, "circle-open", ("$pair", 2.5)),
        ]

    def facts(self, frame: Frame) -> Facts:
        bumps, readings = self._parts(frame)[1], frame.readings
        missing = readings.f(_XS[:, None]) - readings.b - bumps.sum(axis=0)
        spare = self.settings["bumps"] - len(bumps)
        return {"used": len(bumps), "spare": spare, "missing": round(np.abs(missing).max(), 9)}


@lru_cache(maxsize=16)
def _discriminant(points: Points, kernel: Kernel) -> tuple[Floats, float]:
    """Kernel LDA's log-odds, as Σ coef·K + b."""
    model = fit_lda(LDASettings(kernel=kernel), points.X, points.y)
    coef = model.dual_coef[0] * np.diff(model.centroids[:, 0])
    first = points.X[:1]
    return coef, float((model.decision_function(first) - kernel.expand(first, points.X, coef))[0])


class Discriminants(Demo):
    parameters: ClassVar = {
        "method": Parameter(
            "",
            "choice",
            "lda",
            N_("Method"),
            N_("All three see the same points."),
            choices=_METHODS,
        )
    }
    captions: ClassVar = {"projection": N_("Each point's score: its place along w."), "table": ""}

    def _all(self, frame: Frame) -> dict[str, Readings]:
        svm = only_fit(frame.scene).readings
        found = {}
        for name, kernel in (("lda", Linear()), ("kernel-lda", svm.kernel)):
            coef, b = _discriminant(frame.scene.points, kernel)
            found[name] = replace(svm, kernel=kernel, alpha=coef * svm.y, b=b)
        return found | {"svm": svm}

    def substitute(self, frame: Frame) -> Frame:
        return with_readings(frame, self._all(frame)[self.settings["method"]])

    def layers(self, frame: Frame, usual: list[Json]) -> list[Json]:
        is_svm = self.settings["method"] == "svm"
        return [layer for layer in usual if is_svm or layer["name"] == "boundary"]

    def overlay(self, frame: Frame) -> Overlay:
        return replace(super().overlay(frame), values={"f": frame.readings.scores})

    def figures(self, frame: Frame) -> dict[str, Json]:
        readings = frame.readings
        spots = np.column_stack((readings.scores, np.linspace(0, 1, len(readings.y))))
        reach = 1.1 * max(np.abs(readings.scores).max(), 1e-9)
        traces, yaxis = (
            class_markers("points", spots, readings.y, 7),
            axis(-0.1, 1.1, visible=False),
        )
        return {
            "projection": figure(traces, axis(-reach, reach), yaxis, (10, 10, 0, 22), guide("x", 0))
        }

    def table(self, frame: Frame) -> str:
        facts, rows = self.facts(frame), []
        for key, label in _METHODS.items():
            name = key.replace("-", "_")
            rows.append([_(label), percent(facts[f"{name}_test"]), str(facts[f"{name}_terms"])])
        marked = [name == self.settings["method"] for name in _METHODS]
        return html_table(["", _("Test accuracy"), _("Terms in f")], rows, marked)

    def facts(self, frame: Frame) -> Facts:
        test, facts = frame.scene.test_points, {}
        for key, readings in self._all(frame).items():
            name = key.replace("-", "_")
            facts[f"{name}_test"] = readings.accuracy(test.X, test.y)
            facts[f"{name}_terms"] = int(np.count_nonzero(readings.coef))
        return facts

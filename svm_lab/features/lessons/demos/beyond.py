"""Demos for regression's loss, and for what ν bounds."""

import math
from dataclasses import replace
from typing import ClassVar

import numpy as np

from svm_lab.components.board.frames import Frame
from svm_lab.components.figures.parts import Json, axis, lines, markers
from svm_lab.components.figures.sketch import chart, named_curve
from svm_lab.features.lessons.demos.base import Demo, sweep
from svm_lab.features.lessons.facts import Facts
from svm_lab.runtime.i18n import N_, _


class TubeLoss(Demo):
    captions: ClassVar = {"loss": N_("What each point pays for its error y − f.")}

    def figures(self, frame: Frame) -> dict[str, Json]:
        readings, epsilon = frame.readings, frame.readings.level
        corners = [(-epsilon - 9, 9), (-epsilon, 0), (epsilon, 0), (epsilon + 9, 9)]
        spots = np.column_stack((readings.margins, readings.slack))
        traces = [
            lines("loss", corners, "$slack", 3),
            markers("points", spots, "$positive", 8, outline=("$paper", 1)),
        ]
        return {"loss": chart(traces, axis(-2.5, 2.5, "y − f", dtick=1), axis(-0.1, 2, dtick=0.5))}


class NuBounds(Demo):
    captions: ClassVar = {"shares": N_("ν runs between the two shares, at every setting.")}
    _NUS = tuple(np.linspace(0.04, 1, 25).round(2).tolist())

    def figures(self, frame: Frame) -> dict[str, Json]:
        scene, readings = frame.scene, frame.readings
        fits = sweep(scene.points, replace(scene.model, nu=1), "nu", self._NUS)
        known = [(nu, fit) for nu, fit in zip(self._NUS, fits, strict=True) if fit]
        support = [(nu, np.mean(fit.point_alphas > 0)) for nu, fit in known]
        slack = [(nu, np.mean(fit.slack > 0)) for nu, fit in known]
        now = [
            (scene.model.nu, float(np.mean(own > 0)))
            for own in (readings.point_alphas, readings.slack)
        ]
        traces = [
            lines("nu", [(0, 0), (1, 1)], "$muted", 1.5, "5px,4px"),
            *named_curve(_("support vectors"), support, "$accent", 15, "top left"),
            *named_curve(_("with slack"), slack, "$slack", 11, "bottom right"),
            markers("now", now, ["$accent", "$slack"], 12),
        ]
        return {"shares": chart(traces, axis(0, 1.03, "ν"), axis(-0.03, 1.05, tickformat=".0%"))}

    def facts(self, frame: Frame) -> Facts:
        bound = round(frame.scene.model.nu * len(frame.readings.y), 9)
        return {"fewest_support": math.ceil(bound), "most_slack": math.floor(bound)}

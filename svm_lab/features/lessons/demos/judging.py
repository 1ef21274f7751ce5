"""Demos for thresholds, and for the difference between score, distance and probability."""

import numpy as np

from svm_core import roc
from svm_core.models.probability import probability_of
from svm_lab.components.board.frames import Frame
from svm_lab.components.figures.parts import Json, lines
from svm_lab.components.figures.sketch import handles
from svm_lab.features.lessons.demos.base import Demo
from svm_lab.features.lessons.demos.street import normal_of
from svm_lab.features.lessons.facts import Facts


class Threshold(Demo):
    """The ROC panel, on the board's test points."""

    def state(self) -> object:
        return self.roc.threshold

    def update(self, frame: Frame) -> None:
        test = frame.scene.test_points
        self.roc.curve = roc(test.y, frame.readings.f(test.X))

    def layers(self, frame: Frame, usual: list[Json]) -> list[Json]:
        boundary = [layer for layer in usual if layer["name"] == "boundary"]
        return [
            *boundary,
            lines("threshold", frame.drawing.level_line(self.roc.threshold), "$pair", 3.5),
        ]

    def facts(self, frame: Frame) -> Facts:
        assert self.roc.curve
        curve, now = self.roc.curve, self.roc.curve.at(self.roc.threshold)
        return now._asdict() | {
            "threshold": self.roc.threshold,
            "recall": now.tpr,
            "fpr": now.fpr,
            "precision": now.precision,
            "accuracy": now.accuracy,
            "baseline": curve.negatives / (curve.positives + curve.negatives),
            "auc": curve.auc,
            "eer": curve.eer,
            "label_auc": curve.at(0).balanced_accuracy,
        }


class Probe(Demo):
    def __init__(self) -> None:
        super().__init__()
        self.handles = np.array([[1.5, -0.5]])

    def layers(self, frame: Frame, usual: list[Json]) -> list[Json]:
        w, spot = normal_of(frame.readings), self.handles[0]
        foot = spot - w * frame.readings.f(self.handles)[0] / max(w @ w, 1e-12)
        margins = np.vstack(
            [frame.drawing.level_line(1), [(np.nan, np.nan)], frame.drawing.level_line(-1)]
        )
        boundary = [layer for layer in usual if layer["name"] == "boundary"]
        return [
            lines("margins", margins, "$muted", 2, "7px,5px"),
            *boundary,
            lines("distance", [spot, foot], "$pair", 3),
            handles(self.handles),
        ]

    def facts(self, frame: Frame) -> Facts:
        score, sigmoid = frame.readings.f(self.handles), frame.fit.sigmoid
        return {
            "score": float(score[0]),
            "distance": float(score[0] / max(np.linalg.norm(normal_of(frame.readings)), 1e-12)),
            "probability": None if sigmoid is None else float(probability_of(score, sigmoid)[0]),
        }

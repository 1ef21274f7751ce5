"""The points and the steps as CSV."""

from typing import Any

import numpy as np

from svm_core import Trace
from svm_core.formats.tables.csv_writer import csv_bytes
from svm_core.models import FittedSVM
from svm_lab.components.board.frame_view import own_units
from svm_lab.components.board.frames import Frame
from svm_lab.components.board.scene import Scene


def points_csv(scene: Scene, fitted: FittedSVM, frame: Frame | None) -> bytes:
    """At the frame's step. With no frame, a row for each point of each pair of classes."""
    fits = [(frame.fit, frame.readings)] if frame else [(f, f.readings) for f in fitted.submodels]
    task, tables = scene.model.kind.task, []
    for fit, readings in fits:
        rows, count = fit.rows, len(fit.rows)
        columns: dict[str, Any] = {
            "point": rows + 1,
            "x1": scene.points.X[rows, 0],
            "x2": scene.points.X[rows, 1],
        }
        names = [f"{axis.name} (own units)" for axis in scene.origin.axes] if scene.origin else []
        columns |= {n: own[rows] for n, own in zip(names, own_units(scene).values(), strict=True)}
        if task.has_classes:
            columns["class"] = [_name(scene, scene.points.rows[row].label) for row in rows]
        if len(fitted.submodels) > 1:
            first, second = (_name(scene, label) for label in fit.labels)
            columns["pair"] = [f"({first} vs {second})"] * count
        columns["alpha"] = readings.alpha[:count]
        for name, alphas in task.constraint.extra_alphas(readings).items():
            columns[name.replace("-", "_")] = alphas
        tables.append(columns | {"xi": readings.slack, "f": readings.scores})
    return csv_bytes({name: np.hstack([one[name] for one in tables]) for name in tables[0]})


def _name(scene: Scene, label: int) -> str | int:
    return scene.class_name(label) if scene.origin else label


def steps_csv(trace: Trace, points: int) -> bytes:
    """Points count from 1, as on the board. A star marks regression's α*."""
    table: dict[str, Any] = trace.columns()
    for name in "ij":
        places = table[name].tolist()
        table[name] = [f"{place % points + 1}{'*' * (place >= points)}" for place in places]
    return csv_bytes(table)

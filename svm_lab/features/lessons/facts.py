"""The numbers that any lesson's text and checks can ask for by name."""

import math
from typing import Any

import numpy as np

from svm_core import InputError
from svm_core.models import FittedSVM
from svm_core.readings import Case
from svm_lab.components.board import solving
from svm_lab.components.board.frames import Frame
from svm_lab.components.board.readouts import quality
from svm_lab.components.board.scene import Scene
from svm_lab.runtime.numerals import number, percent

Facts = dict[str, Any]


def facts_of_scene(scene: Scene, start: Scene) -> Facts:
    now, before = scene.points.rows, start.points.rows
    changed = sum(a != b for a, b in zip(now, before, strict=False)) + abs(len(now) - len(before))
    classes = len(scene.points.labels)
    settings = {name: value for name, value in vars(scene.model).items() if name != "task"}
    return settings | {
        f"is_{scene.model.kernel}": 1,
        "points": len(now),
        "edited": changed,
        "classes": classes,
    }


def facts_of_vote(fitted: FittedSVM) -> Facts:
    return {"machines": len(fitted.submodels), "support": len(fitted.support)}


def facts_of_frame(frame: Frame, start: Scene) -> Facts:
    scene, readings = frame.scene, frame.readings
    slack, support = float(readings.slack.sum()), int(np.count_nonzero(readings.point_alphas))
    facts = {
        "train": quality(scene, frame.fit, readings, scene.points),
        "test": quality(scene, frame.fit, readings, scene.test_points),
        "mistakes": int((readings.margins < 0).sum()),
        "support": support,
        "free": int((readings.cases == Case.FREE).sum()),
        "at_C": int((readings.cases == Case.AT_C).sum()),
        "with_slack": int(np.count_nonzero(readings.slack)),
        "support_share": support / len(readings.y),
        "slack_share": float(np.mean(readings.slack > 0)),
        "slack": slack,
        "width": readings.width,
        "norm": math.sqrt(max(readings.norm_squared, 0)),
        "half_norm": readings.norm_squared / 2,
        "loss": scene.model.C * slack,
        "b": round(readings.b, 4),
        "level": readings.level,
    }
    if readings.w is not None:
        facts |= {f"w{k}": round(w, 4) for k, w in enumerate(readings.w.tolist(), start=1)}
    return facts | _of_moved_point(frame, start)


def _of_moved_point(frame: Frame, start: Scene) -> Facts:
    """What became of the one point that was moved, by the model now and the one at the start."""
    points = frame.scene.points
    if len(points) != len(start.points) or len(frame.fit.rows) != len(points):
        return {}
    moved = np.flatnonzero((points.X != start.points.X).any(axis=1))
    first = solving.solve(start.points, start.model)
    if len(moved) != 1 or isinstance(first, InputError) or len(first.submodels) > 1:
        return {}
    row, before = int(moved[0]), first.submodels[0].readings
    score = before.f(frame.readings.X[row : row + 1])[0]
    return {
        "moved_point": row + 1,
        "moved_alpha": float(frame.readings.point_alphas[row]),
        "moved_alpha_before": float(before.point_alphas[row]),
        "moved_margin": float(frame.readings.margins[row]),
        "moved_margin_by_old_line": float(before.y[row] * score),
    }


def shown(slot: str, facts: Facts) -> str:
    """The text for a slot such as "width" or "train%". A dash if there is no such number now."""
    value = facts.get(slot.removesuffix("%"))
    if slot.endswith("%"):
        return percent(value)
    if isinstance(value, int):
        return format(value, ",").replace("-", "−")
    return value if isinstance(value, str) else number(value)

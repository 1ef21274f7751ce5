"""The numbers beside the board."""

import numpy as np

from svm_core.readings import Case, Readings, TubeReadings
from svm_lab.components.board.notation import NOTATIONS
from svm_lab.components.board.scene import Points, Scene
from svm_lab.components.board.solving import Fit, data_of
from svm_lab.runtime.i18n import _
from svm_lab.runtime.numerals import DASH, number, percent

NO_READOUTS = dict.fromkeys(("width", "support", "slack", "train", "test", "epsilon"), DASH)


def readouts(scene: Scene, fit: Fit, readings: Readings, is_flat: bool) -> dict[str, str]:
    notation = NOTATIONS[scene.model.machine]
    at_limit = int((readings.cases == Case.AT_C).sum())
    takes_sides = not (is_flat and (abs(readings.b) < 1e-9 or scene.model.task == "novelty"))
    show = number if notation.is_tube else percent
    texts = {
        "width": number(None if is_flat else readings.width),
        "support": str(np.count_nonzero(readings.pulls)),
        "support-note": _("({count} at {C})", count=at_limit, C=notation.limit) if at_limit else "",
        "slack": number(readings.slack.sum()),
        "train": show(quality(scene, fit, readings, scene.points)) if takes_sides else DASH,
        "test": show(quality(scene, fit, readings, scene.test_points)) if takes_sides else DASH,
        "epsilon": number(round(readings.level, 4)),
        "rho": number(-readings.b if scene.model.task == "novelty" else readings.level),
        "level": notation.level,
        "limit": notation.limit,
    }
    if (w := readings.w) is not None:
        # Digits beyond the solver's tolerance are noise.
        *parts, b = (number(round(value, 4)) for value in (*w, readings.b))
        texts |= {"w": f"({', '.join(parts)})" if len(parts) > 1 else parts[0], "b": b}
    return texts


def quality(scene: Scene, fit: Fit, readings: Readings, points: Points) -> float | None:
    """The mean squared error, the share outside, or the accuracy on this fit's two classes."""
    X, y = data_of(points, scene.model)
    if scene.model.task == "classify":
        own = (y == fit.labels[0]) | (y == fit.labels[1])
        X, y = X[own], np.where(y[own] == fit.labels[1], 1.0, -1.0)
    if len(y) == 0:
        return None
    if isinstance(readings, TubeReadings):
        return round(readings.squared_error(X, y), 8)
    if scene.model.task == "novelty":
        return float(np.mean(readings.f(X) < -readings.tol))
    return readings.accuracy(X, y)

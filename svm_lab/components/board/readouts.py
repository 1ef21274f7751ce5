"""The numbers beside the board."""

import numpy as np

from svm_core.models import Submodel
from svm_core.readings import Case, Readings
from svm_lab.components.board.scene import Points, Scene
from svm_lab.components.board.solving import data_of
from svm_lab.runtime.i18n import _
from svm_lab.runtime.numerals import DASH, number

NO_READOUTS = dict.fromkeys(("width", "support", "slack", "train", "test", "epsilon"), DASH)


def readouts(scene: Scene, fit: Submodel, readings: Readings, is_flat: bool) -> dict[str, str]:
    kind = scene.model.kind
    notation, show = kind.notation, kind.task.format_score
    at_limit = int((readings.cases == Case.AT_C).sum())
    takes_sides = not (is_flat and (abs(readings.b) < 1e-9 or kind.task.flat_failure))
    texts = {
        "width": number(None if is_flat else readings.width),
        "support": str(np.count_nonzero(readings.point_alphas)),
        "support-note": _("({count} at {C})", count=at_limit, C=notation.limit) if at_limit else "",
        "slack": number(readings.slack.sum()),
        "train": show(quality(scene, fit, readings, scene.points)) if takes_sides else DASH,
        "test": show(quality(scene, fit, readings, scene.test_points)) if takes_sides else DASH,
        "epsilon": number(round(readings.level, 4)),
        "rho": number(kind.rho(readings)),
        "level": notation.level,
        "limit": notation.limit,
    }
    if (w := readings.w) is not None:
        # Digits beyond the solver's tolerance are noise.
        *parts, b = (number(round(value, 4)) for value in (*w, readings.b))
        texts |= {"w": f"({', '.join(parts)})" if len(parts) > 1 else parts[0], "b": b}
    return texts


def quality(scene: Scene, fit: Submodel, readings: Readings, points: Points) -> float | None:
    """The mean squared error, the share outside, or the accuracy on this fit's two classes."""
    X, y = data_of(points, scene.model)
    return scene.model.kind.task.score(readings, X, y, fit.labels) if len(y) else None

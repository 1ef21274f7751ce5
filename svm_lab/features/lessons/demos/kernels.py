"""Demos for the kernel trick, the kernels' shapes, and Mercer's condition."""

import math
from typing import ClassVar

import numpy as np

from svm_core import mercer_check
from svm_core.arrays import Floats
from svm_lab.components.board.frames import Frame
from svm_lab.components.board.scene import Model, Scene
from svm_lab.components.board.scene_figures import highlight
from svm_lab.components.figures.parts import (
    Json,
    axis,
    bars,
    figure,
    guide,
    lines,
    markers,
    round_up,
)
from svm_lab.components.figures.sketch import chart
from svm_lab.features.lessons.demos.base import Demo, html_table
from svm_lab.features.lessons.facts import Facts
from svm_lab.runtime.i18n import N_, _
from svm_lab.runtime.numerals import number, power

_ROWS_SHOWN = 10


def polynomial_features(x: Floats, model: Model) -> dict[str, float]:
    """φ(x) for (γ x·z + coef0)^degree, by the multinomial theorem. Needs coef0 ≥ 0."""
    features, degree = {}, model.degree
    for total in range(degree + 1):
        for second in range(total + 1):
            ways = math.comb(degree, total) * math.comb(total, second)
            weight = math.sqrt(ways * model.gamma**total * model.coef0 ** (degree - total))
            factors = (number(weight) + " ") * (weight != 1) + power("x₁", total - second)
            name = factors + power("x₂", second) or "1"
            features[name] = float(weight * x[0] ** (total - second) * x[1] ** second)
    return features


class Trick(Demo):
    captions: ClassVar = {"table": N_("The long way: lift both points, multiply, and add.")}
    chosen = (0, 1)

    def state(self) -> object:
        return self.chosen

    def press(self, at: Floats, reach: float, scene: Scene) -> bool:
        distances = np.linalg.norm(scene.points.X - at, axis=1)
        if distances.min() < 2 * reach:
            self.chosen = self.chosen[1], int(distances.argmin())
        return True

    def _features(self, frame: Frame) -> list[dict[str, float]]:
        return [polynomial_features(frame.readings.X[k], frame.scene.model) for k in self.chosen]

    def layers(self, frame: Frame, usual: list[Json]) -> list[Json]:
        return [*usual[:-1], highlight(frame.scene.points, self.chosen)]

    def table(self, frame: Frame) -> str:
        x, z = self._features(frame)
        rows = [[name, *map(number, (x[name], z[name], x[name] * z[name]))] for name in x]
        if len(rows) > _ROWS_SHOWN:
            rows[_ROWS_SHOWN - 1 :] = [
                [_("{count} more", count=len(rows) - _ROWS_SHOWN + 1), *"⋮⋮⋮"]
            ]
        total = ["Σ", "", "", number(self.facts(frame)["long_way"], 5)]
        marked = [False] * len(rows) + [True]
        return html_table([_("feature"), "φ(x)", "φ(z)", _("product")], [*rows, total], marked)

    def facts(self, frame: Frame) -> Facts:
        (x, z), (a, b) = self._features(frame), frame.readings.X[list(self.chosen)]
        value, degree = (
            float(frame.readings.kernel(a[None], b[None])[0, 0]),
            frame.scene.model.degree,
        )
        return {
            "x": f"({number(a[0], 4)}, {number(a[1], 4)})",
            "z": f"({number(b[0], 4)}, {number(b[1], 4)})",
            "dot": float(a @ b),
            "dot_squared": float(a @ b) ** 2,
            "long_way": sum(x[name] * z[name] for name in x),
            "short_way": value,
            "features": len(x),
            "image_features": math.comb(784 + degree, degree),
        }


class Profile(Demo):
    captions: ClassVar = {"profile": N_("K(x, z) for x = (1, 0), as z moves along the first axis.")}

    def figures(self, frame: Frame) -> dict[str, Json]:
        along = np.linspace(-4, 4, 401)
        values = frame.readings.kernel(np.array([[1.0, 0]]), np.outer(along, (1, 0)))[0]
        top = round_up(max(np.abs(values).max(), 1e-6))
        yaxis = axis(-1.05 * top if values.min() < 0 else 0, 1.05 * top, tickformat=".3~g")
        curve = lines(
            "K", np.column_stack((along, values)), "$accent", 3, fill="tozeroy", fillcolor="$tube"
        )
        return {"profile": chart([curve], axis(-4, 4, "z₁", dtick=1), yaxis, guide("x", 1))}

    def facts(self, frame: Frame) -> Facts:
        return {"sigma": (2 * frame.scene.model.gamma) ** -0.5}


class Mercer(Demo):
    captions: ClassVar = {
        "gram": N_("The Gram matrix, sorted by class. Blue is positive."),
        "spectrum": N_("Its eigenvalues. One below 0 disproves a kernel."),
    }

    def figures(self, frame: Frame) -> dict[str, Json]:
        readings = frame.readings
        X = readings.X[np.lexsort((readings.X[:, 0], readings.y))]
        K, count = readings.kernel(X, X), len(X)
        cells = {
            "type": "heatmap",
            "name": "gram",
            "z": list(K),
            "zmid": 0,
            "colorscale": [[0, "$slack"], [0.5, "$wash"], [1, "$accent"]],
            "showscale": False,
        }
        rows = axis(count - 0.5, -0.5, visible=False, scaleanchor="x")
        gram = figure([cells], axis(-0.5, count - 0.5, visible=False), rows, (0, 0, 0, 0))
        return {"gram": gram, "spectrum": self._spectrum(frame)}

    def _spectrum(self, frame: Frame) -> Json:
        spectrum = mercer_check(frame.readings.kernel, frame.readings.X)
        values, count = spectrum.eigenvalues, len(spectrum.eigenvalues)
        tips, split = (
            np.column_stack((np.arange(count), values)).astype(float),
            count - spectrum.negatives,
        )
        traces = [
            bars("positive", tips[:split] * (1, 0), tips[:split], (0.8, 0), "$accent"),
            bars("negative", tips[split:] * (1, 0), tips[split:], (0.8, 0), "$slack"),
            markers("negatives", tips[split:], "$slack", 7, "x"),
        ]
        top = max(np.abs(values).max(), 1e-9)
        yaxis = axis(min(values[-1], 0) - top / 12, max(values[0], 0) + top / 12, zeroline=True)
        return figure(traces, axis(-1, count, visible=False), yaxis, (46, 10, 4, 4))

    def facts(self, frame: Frame) -> Facts:
        spectrum = mercer_check(frame.readings.kernel, frame.readings.X)
        lowest = float(spectrum.eigenvalues[-1])
        return {
            "negatives": spectrum.negatives,
            "lowest": lowest if spectrum.negatives else abs(round(lowest, 9)),
        }

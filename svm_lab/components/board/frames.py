"""A frame is all that the browser paints for one step: figures, words and hover values."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svm_core import InputError, Trace
from svm_core.arrays import Floats
from svm_core.formats.source import excerpt
from svm_core.models import Submodel
from svm_core.models.probability import probability_of
from svm_core.readings import Case, Readings
from svm_core.trace import TraceState
from svm_lab.components.board import narration, panels
from svm_lab.components.board.figures.board import (
    highlight,
    on_board,
    point_size,
    points_figure,
)
from svm_lab.components.board.figures.drawing import Drawing
from svm_lab.components.board.figures.probability import sigmoid_figure
from svm_lab.components.board.parameters import CLASS_NAMES
from svm_lab.components.board.readouts import NO_READOUTS, readouts
from svm_lab.components.board.scene import OPTIMUM, Scene
from svm_lab.components.figures.parts import Json
from svm_lab.runtime import markup
from svm_lab.runtime.i18n import _, explain
from svm_lab.runtime.numerals import DASH


def scene_flags(scene: Scene) -> list[str]:
    """What the page shows or hides for this scene, with or without a model."""
    labels = {-1, 1, *scene.points.labels}
    flags = {
        scene.model.task: True,
        "test-points": scene.view.show_test and len(scene.test_points) > 0,
        "many-classes": len(labels) > 2,
        "built-kernel": not scene.model.has_plain_kernel,
    }
    return markup.flags(flags) + [f"class{label}" for label in sorted(labels)]


def scene_text(scene: Scene) -> dict[str, str]:
    text = {f"name{label}": excerpt(scene.class_name(label)) for label in CLASS_NAMES}
    if origin := scene.origin:
        text |= {f"axis{k}": excerpt(own.name) for k, own in enumerate(origin.axes)}
        text["origin"] = _("From your table, standardised. This is a different, 2D model.")
        if origin.left_out:
            text["origin"] += " " + _(
                "Rows off the board, or beyond five classes or 2,000 points: {count}.",
                count=format(origin.left_out, ","),
            )
    return text


def own_units(scene: Scene) -> dict[str, Floats]:
    """For hovering, if the points came from a table."""
    axes = scene.origin.axes if scene.origin else ()
    return {f"own{k}": a.mean + a.deviation * scene.points.X[:, k] for k, a in enumerate(axes)}


def frame_without_model(scene: Scene, reason: InputError) -> Json:
    return {
        "step": OPTIMUM,
        "points": len(scene.points),
        "figures": {"model": on_board(scene, []), "board": points_figure(scene)},
        "text": NO_READOUTS | scene_text(scene) | {"caution": explain(reason), "position": DASH},
        "flags": scene_flags(scene),
        "spots": {"board": scene.points.X},
    }


@dataclass
class Frame:
    scene: Scene
    fit: Submodel
    trace: Trace | None
    step: int

    @cached_property
    def state(self) -> TraceState | None:
        """None for the fast solver's optimum, which also stands one past a capped trace's end."""
        return self.trace[self.step] if self.trace and 0 <= self.step < len(self.trace) else None

    @cached_property
    def readings(self) -> Readings:
        return self.fit.readings_at(self.state) if self.state else self.fit.readings

    @cached_property
    def drawing(self) -> Drawing:
        view, size = self.scene.view, point_size(len(self.scene.points))
        overlays = view.show_shading, view.show_support, view.show_slack
        draw = self.scene.model.kind.task.drawing
        return draw(self.readings, self.fit.labels, self.sigmoid, size, *overlays)

    @property
    def is_flat(self) -> bool:
        return self.drawing.is_flat

    @cached_property
    def sigmoid(self) -> Floats | None:
        """It was fitted to the finished model, and says nothing of the steps before."""
        is_finished = not (self.state and self.trace and self.step < len(self.trace) - 1)
        return self.fit.sigmoid if is_finished else None

    @property
    def pair(self) -> tuple[int, ...]:
        if self.scene.view.picked is not None:
            return (self.scene.view.picked,)
        places = (self.state and self.state.pair) or ()
        return tuple(place % len(self.scene.points) for place in places)

    def to_json(self) -> Json:
        scene, notation = self.scene, self.scene.model.kind.notation
        strip = panels.strip(self.fit, self.readings, scene.model.kind)
        if self.sigmoid is not None:
            figure, spots = sigmoid_figure(self.readings, self.sigmoid, self.fit.labels)
            strip = panels.Panel(figure, spots, narration.of_sigmoid(self.fit, scene))
        panel = self.panel_json()
        board = points_figure(scene, self.fit.labels)
        text = readouts(scene, self.fit, self.readings, self.is_flat) | self._words()
        return {
            "step": self.step if self.state else OPTIMUM,
            "points": len(scene.points),
            "figures": {
                "model": on_board(scene, self._layers()),
                "board": board,
                "strip": strip.figure,
                "panel": panel["figure"],
            },
            "shading": self._shading(),
            "text": text
            | scene_text(scene)
            | {"caption": panel["caption"], "strip": strip.caption},
            "flags": scene_flags(scene) + markup.flags(self._flags()) + panel["flags"],
            "spots": {
                "board": scene.points.X,
                "strip": self._for_all(strip.spots),
                "panel": panel["spots"],
            },
            "pair": self.pair,
            "values": {name: self._for_all(values) for name, values in self._values().items()}
            | own_units(scene),
            "cases": narration.kkt_cases(notation),
        }

    def panel_json(self) -> Json:
        panel = panels.side_panel(self.scene, self.fit, self.readings, self.trace, self.step)
        flags = ["box-key"] * (self.scene.view.panel == "pair" and panel.figure is not None)
        return panel._asdict() | {"spots": self._for_all(panel.spots), "flags": flags}

    def _for_all(self, values: Floats | None) -> Floats | None:
        """NaN for the points of classes that sit this pair out."""
        if values is None or len(values) == len(self.scene.points):
            return values
        spread = np.full((len(self.scene.points), *values.shape[1:]), np.nan)
        spread[self.fit.rows] = values
        return spread

    def _layers(self) -> list[Json]:
        return [*self.drawing.layers(), highlight(self.scene.points, self.pair)]

    def _shading(self) -> Json | None:
        return self.drawing.shading() if self.scene.view.show_shading else None

    def _values(self) -> dict[str, Floats]:
        readings = self.readings
        values = {
            "y": readings.y,
            "alpha": readings.alpha[: len(readings.y)],
            "slack": readings.slack,
            "f": readings.scores,
            "case": (readings.cases + len(Case) * readings.violators).astype(float),
        }
        values |= self.scene.model.kind.task.constraint.extra_alphas(readings)
        if self.sigmoid is not None:
            values["p"] = probability_of(readings.scores / readings.unit, self.sigmoid)
        return values

    def _words(self) -> dict[str, str]:
        if self.state and self.trace:
            last = len(self.trace) - 1
            story = narration.of_state(self.state, self.scene)
            if self.step == last and self.trace.converged:
                story = narration.of_last_step(story, self.fit)
            total = f"{last:,}" + ("" if self.trace.converged else "+")
            position = _("Step {step} of {total}", step=format(self.step, ","), total=total)
        else:
            story = narration.of_demonstration(self.scene)
            story = story or narration.of_optimum(self.fit, self.trace, self.scene.model)
            position = _("Optimum") if self.fit.converged else _("Unfinished")
        if self.scene.view.picked is not None:
            story = _("Point {i} is chosen. Now click its partner.", i=self.scene.view.picked + 1)
        caution = narration.caution(self.scene.model, self.fit, self.readings, self.is_flat)
        return {"story": story, "position": position, "caution": caution}

    def _flags(self) -> dict[str, bool]:
        view, readings = self.scene.view, self.readings
        is_solved = not readings.violators.any()
        return {
            "one-fit": True,
            **self.drawing.line_flags(),
            "rho": self.scene.model.kind.shows_rho,
            "indefinite": self.fit.is_indefinite,
            "linear": readings.w is not None,
            "curved": readings.w is None,
            "free-solved": view.show_support and is_solved,
            "free-moving": view.show_support and not is_solved,
            "at-C": view.show_support and bool(np.isfinite(readings.limits).any()),
            **(self.drawing.slack_flags() if view.show_slack else {}),
        }

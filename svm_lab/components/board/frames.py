"""A frame is all that the browser paints for one step: figures, words and hover values."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svm_core import InputError, Trace
from svm_core.arrays import Floats
from svm_core.models import Submodel
from svm_core.models.probability import probability_of
from svm_core.readings import Case, Readings
from svm_core.trace import TraceState
from svm_lab.components.board import narration, panels
from svm_lab.components.board.figures.drawing import Drawing
from svm_lab.components.board.figures.probability import sigmoid_figure
from svm_lab.components.board.frame_view import (
    NO_OVERLAY,
    FrameView,
    Overlay,
    frame_view,
    own_units,
)
from svm_lab.components.board.readouts import NO_READOUTS, readouts
from svm_lab.components.board.scene import OPTIMUM, Scene
from svm_lab.components.board.scene_figures import (
    highlight,
    point_size,
)
from svm_lab.components.figures.parts import Json
from svm_lab.runtime import views
from svm_lab.runtime.i18n import _, explain
from svm_lab.runtime.numerals import DASH


@dataclass
class EmptyFrame:
    """For a scene that has no model."""

    scene: Scene
    reason: InputError
    step: int = OPTIMUM

    def view(self, overlay: Overlay = NO_OVERLAY) -> FrameView:
        text = NO_READOUTS | {"caution": explain(self.reason), "position": DASH}
        return frame_view(self.scene, overlay, [], text)


@dataclass
class Frame:
    """One fit, at one step of its run."""

    scene: Scene
    fit: Submodel
    trace: Trace | None
    step: int

    @cached_property
    def state(self) -> TraceState | None:
        """None for the fast solver's optimum, which also stands one past a capped trace's end."""
        return self.trace[self.step] if self.trace and 0 <= self.step < len(self.trace) else None

    @property
    def last_step(self) -> int | None:
        """After an unfinished trace comes one more place, for the fast solver's result."""
        if self.trace is None:
            return None
        return len(self.trace) - 1 if self.trace.converged else len(self.trace)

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

    def view(self, overlay: Overlay = NO_OVERLAY) -> FrameView:
        scene, strip, panel = self.scene, self._strip(), self.panel_json()
        text = readouts(scene, self.fit, self.readings, self.is_flat) | self._words()
        view = frame_view(
            scene,
            overlay,
            self.layers() if overlay.layers is None else overlay.layers,
            text | {"caption": panel["caption"], "strip": strip.caption},
            views.flags(self._flags()) + panel["flags"],
            {"strip": strip.figure, "panel": panel["figure"]},
            self.fit.labels,
        )
        values = {name: self._for_all(own) for name, own in self._values().items()}
        return {
            **view,
            "step": self.step if self.state else OPTIMUM,
            "shading": self._shading(),
            "spots": view["spots"] | {"strip": self._for_all(strip.spots), "panel": panel["spots"]},
            "pair": overlay.ringed or self.pair,
            "values": overlay.values or values | own_units(scene),
            "cases": narration.kkt_cases(scene.model.kind.notation),
        }

    def _strip(self) -> panels.Panel:
        if self.sigmoid is None:
            return panels.strip(self.fit, self.readings, self.scene.model.kind)
        figure, spots = sigmoid_figure(self.readings, self.sigmoid, self.fit.labels)
        return panels.Panel(figure, spots, narration.of_sigmoid(self.fit, self.scene))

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

    def layers(self) -> list[Json]:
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

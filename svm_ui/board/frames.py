"""A frame is all that the browser paints for one step: figures, words and hover values."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from svm_core import InputError, Trace
from svm_core.arrays import Floats
from svm_core.readings import Case, Readings
from svm_core.trace import TraceState
from svm_ui.board import narration
from svm_ui.board.solving import Fit
from svm_ui.figures.board import model_figure, points_figure, slack_is_a_length
from svm_ui.figures.field import Field
from svm_ui.figures.parts import Json
from svm_ui.figures.points import alpha_bars, kkt_staircase, slack_strip
from svm_ui.figures.steps import closing_gap, pair_box
from svm_ui.i18n import _, explain
from svm_ui.numerals import DASH, number, percent, told_apart
from svm_ui.scene import OPTIMUM, Scene

_READOUTS = ("width", "support", "slack", "train", "test")


def frame_without_model(scene: Scene, reason: InputError) -> Json:
    return {
        "step": OPTIMUM,
        "points": len(scene.points),
        "figures": {"model": model_figure(scene, None, None, ()), "board": points_figure(scene)},
        "text": dict.fromkeys(_READOUTS, DASH) | {"caution": explain(reason), "position": DASH},
        "flags": ["test-points"] * (scene.view.show_test and len(scene.test_points) > 0),
        "spots": {"board": scene.points.X},
    }


@dataclass
class Frame:
    scene: Scene
    fit: Fit
    trace: Trace | None
    step: int

    @cached_property
    def state(self) -> TraceState | None:
        """None for the fast solver's optimum, which also stands one past a capped trace's end."""
        return self.trace[self.step] if self.trace and 0 <= self.step < len(self.trace) else None

    @cached_property
    def readings(self) -> Readings:
        if self.state is None:
            return self.fit.readings
        return replace(self.fit.readings, alpha=self.state.alpha, b=self.state.b)

    @cached_property
    def field(self) -> Field:
        return Field(self.readings)

    @property
    def pair(self) -> tuple[int, ...]:
        if self.scene.view.picked is not None:
            return (self.scene.view.picked,)
        return (self.state and self.state.pair) or ()

    def to_json(self) -> Json:
        readings = self.readings
        strip, strip_spots = slack_strip(readings)
        panel, panel_spots, caption = self._panel()
        board = points_figure(self.scene)
        model = model_figure(self.scene, readings, self.field, self.pair)
        return {
            "step": self.step if self.state else OPTIMUM,
            "points": len(readings.y),
            "figures": {"model": model, "board": board, "strip": strip, "panel": panel},
            "shading": self.field.shading() if self.scene.view.show_shading else None,
            "text": self._readouts() | self._words() | {"caption": caption},
            "flags": [name for name, is_on in self._flags().items() if is_on],
            "spots": {"board": readings.X, "strip": strip_spots, "panel": panel_spots},
            "pair": self.pair,
            "values": {
                "y": readings.y,
                "alpha": readings.alpha,
                "slack": readings.slack,
                "f": readings.scores,
                "case": (readings.cases + len(Case) * readings.violators).astype(np.uint8),
            },
        }

    def _readouts(self) -> dict[str, str]:
        readings, test = self.readings, self.scene.test_points
        takes_sides = not (self.field.is_flat and abs(readings.b) < 1e-9)
        at_c = int((readings.cases == Case.AT_C).sum())
        train_accuracy = readings.accuracy(readings.X, readings.y) if takes_sides else None
        test_accuracy = readings.accuracy(test.X, test.y) if takes_sides and len(test) else None
        readouts = {
            "width": number(None if self.field.is_flat else readings.width),
            "support": str(np.count_nonzero(readings.alpha)),
            "support-note": _("({count} at C)", count=at_c) if at_c else "",
            "slack": number(readings.slack.sum()),
            "train": percent(train_accuracy),
            "test": percent(test_accuracy),
        }
        if (w := readings.w) is not None:
            # Digits beyond the solver's tolerance are noise.
            w1, w2, b = (number(round(value, 4)) for value in (*w, readings.b))
            readouts |= {"w": f"({w1}, {w2})", "b": b}
        return readouts

    def _words(self) -> dict[str, str]:
        if self.state and self.trace:
            last = len(self.trace) - 1
            story = narration.of_state(self.state)
            if self.step == last and self.trace.converged:
                story = narration.of_last_step(story, self.fit)
            total = f"{last:,}" + ("" if self.trace.converged else "+")
            position = _("Step {step} of {total}", step=format(self.step, ","), total=total)
        else:
            story = narration.of_optimum(self.fit, self.trace)
            position = _("Optimum") if self.fit.converged else _("Unfinished")
        if self.scene.view.picked is not None:
            story = _("Point {i} is chosen. Now click its partner.", i=self.scene.view.picked + 1)
        caution = narration.caution(self.fit, self.readings, self.field.is_flat)
        return {"story": story, "position": position, "caution": caution}

    def _flags(self) -> dict[str, bool]:
        view, is_length = self.scene.view, slack_is_a_length(self.readings, self.field)
        is_solved = not self.readings.violators.any()
        return {
            "model": True,
            "indefinite": self.fit.is_indefinite,
            "linear": self.readings.w is not None,
            "curved": self.readings.w is None,
            "free-solved": view.show_support and is_solved,
            "free-moving": view.show_support and not is_solved,
            "at-C": view.show_support and not self.scene.model.hard_margin,
            "slack-length": view.show_slack and is_length,
            "slack-area": view.show_slack and not is_length,
            "test-points": view.show_test and len(self.scene.test_points) > 0,
            "box-key": view.panel == "pair" and bool(self.state and self.state.step),
        }

    def _panel(self) -> tuple[Json | None, Floats | None, str]:
        """The side panel's figure, its points' positions if it has any, and its caption."""
        readings, state = self.readings, self.state
        match self.scene.view.panel:
            case "alphas":
                caption = _("Each point's α. Only support vectors have one.")
                return *alpha_bars(readings), caption
            case "kkt":
                count = int(readings.violators.sum())
                caption = _(
                    "α against y·f: KKT holds on the staircase. Violators (×): {count}",
                    count=count,
                )
                return *kkt_staircase(readings), caption
            case "pair" if state and state.step and state.pair:
                y_i, y_j = readings.y[list(state.pair)]
                step = state.step
                box = pair_box(step, state.pair, y_i == y_j, readings.C)
                high = number(step.H) if np.inf > step.H else "∞"
                return box, None, f"η = {number(step.eta)} · L = {number(step.L)} · H = {high}"
            case "gap" if state and self.trace:
                gap = closing_gap(self.trace, self.step, not self.fit.is_indefinite)
                return gap, None, self._gap_caption(state)
        return None, None, _("Press play or step forward to fill this panel.")

    def _gap_caption(self, state: TraceState) -> str:
        if self.fit.is_indefinite:  # ‖w‖² is then no squared length, and bounds nothing.
            return _(
                "Dual {dual}. Without a true kernel there is no primal.", dual=number(state.dual)
            )
        primal, dual = told_apart(state.primal, state.dual)
        return _("Primal (dashed) {primal} ≥ dual {dual}", primal=primal, dual=dual)

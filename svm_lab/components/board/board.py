"""The board's Python half: operations change the Scene, and the Scene gives frames."""

import time
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np

from svm_core import InputError, Trace
from svm_core.datasets.plane import NAMES_BY_TASK
from svm_core.models import FittedSVM, Submodel
from svm_lab.components.board import solving
from svm_lab.components.board.figures.boundary import HALO_LIMIT
from svm_lab.components.board.frames import Frame, frame_without_model
from svm_lab.components.board.history import History
from svm_lab.components.board.parameters import CLASS_NAMES, PARAMETERS, WEIGHTS
from svm_lab.components.board.scene import OPTIMUM, Scene
from svm_lab.components.board.strokes import Stroke
from svm_lab.components.board.votes_frame import votes_frame
from svm_lab.components.figures.parts import Json
from svm_lab.runtime import markup
from svm_lab.runtime.channel import digest_of
from svm_lab.runtime.i18n import language
from svm_lab.runtime.widget import Op, Widget

FRAME_SECONDS = 0.08
"""A reply stops adding frames after this long, so that a gesture never waits behind them."""


class Board(Widget):
    _stroke: Stroke | None = None
    _wanted: list[int] | None = None
    _cuts = 0
    """Raise this to make the player go to the scene's step, even within the same run."""

    def __init__(self, scene: Scene) -> None:
        self.history = History(scene)

    @property
    def scene(self) -> Scene:
        return self.history.scene

    def apply(self, op: Op) -> None:
        self._wanted = op.get("want")
        if op["type"] == "undo":
            self.history.undo()
        elif op["type"] == "redo":
            self.history.redo()
        else:
            self.history.change(self._after(op), op.get("gesture"))

    def _after(self, op: Op) -> Scene:
        match op["type"]:
            case "press" | "move" | "release":
                return self._after_pointer(op)
            case "set":
                return self.scene.with_setting(op["name"], op["value"])
            case "resample":
                seeds = int(PARAMETERS["seed"].limits[1]) + 1
                return self.scene.with_setting("seed", (self.scene.source.seed + 1) % seeds)
            case "clear":
                return self.scene.with_points(())
            case "seek":
                return self.scene.with_view(step=int(op["step"]), picked=None)
            case "unpick":
                return self.scene.with_view(picked=None)
        return self.scene

    def _after_pointer(self, op: Op) -> Scene:
        if op["type"] == "press":
            self._stroke = Stroke(op["tool"], op["label"], op["reach"], np.array(op["at"], float))
            return self._stroke.press(self.scene)
        if self._stroke is None:
            return self.scene
        if op["type"] == "move":
            return self._stroke.move(self.scene, np.array(op["at"], float))
        stroke, self._stroke = self._stroke, None
        return stroke.release(self.scene)

    def render(self, template: str, **values: Any) -> str:
        """A template that includes parts of the board's."""
        tables = {"parameters": PARAMETERS, "classes": CLASS_NAMES, "weights": WEIGHTS}
        return markup.render(template, halo_limit=HALO_LIMIT, **tables | values)

    def display(self) -> Json:
        return {"film": self._film(), "controls": self._controls()}

    def _controls(self) -> Json:
        scene = self.scene
        pairs = [f"{a},{b}" for a, b in combinations(scene.points.labels, 2)]
        versus = scene.run.versus if scene.run.versus in pairs else "all"
        absent = [pair for pair in PARAMETERS["versus"].choices if pair not in ("all", *pairs)]
        for task, names in NAMES_BY_TASK.items():
            absent += [] if task == scene.model.task else [f"for-{task}", *names]
        return {
            "values": {name: scene.setting(name) for name in PARAMETERS} | {"versus": versus},
            "hidden": [name for name in PARAMETERS if not scene.applies(name)] + absent,
            "enabled": {
                "undo": bool(self.history.past),
                "redo": bool(self.history.future),
                "clear": len(scene.points) > 0,
                "resample": scene.applies("seed"),
            },
        }

    def _film(self) -> Json:
        """The frames that the player asked for, or else the current one."""
        scene, step = self.scene, self.scene.view.step
        # The player keeps its place while `run` is the same, and its frames while `look` is.
        problem = scene.points.X.tobytes(), scene.points.y.tobytes(), scene.model
        run = digest_of(repr((problem, scene.run, self._cuts)))
        film: Json = {"run": run, "look": digest_of(repr((run, self._look())))}
        solved = solving.solve(scene.points, scene.model, scene.wants_probability)
        if isinstance(solved, InputError):
            return film | self._still(frame_without_model(scene, solved), None)
        if (fit := solving.submodel_for(solved, scene.run.versus)) is None:
            return film | self._still(votes_frame(scene, solved), solved)
        try:
            trace = self._trace(fit)
        except InputError as error:
            return film | self._still(frame_without_model(scene, error), None)
        last = None
        if trace:  # After an unfinished trace comes one more place, for the fast solver's result.
            last = len(trace) - 1 if trace.converged else len(trace)
        frames, deadline = {}, time.perf_counter() + FRAME_SECONDS
        step = step if last is None else min(step, last)
        for wanted in [step] if self._wanted is None else self._wanted:
            frames[wanted] = self._paint(Frame(scene, fit, trace, wanted))
            if time.perf_counter() > deadline:
                break
        return film | {"step": step, "last": last, "playable": True, "frames": frames}

    def _trace(self, fit: Submodel) -> Trace | None:
        """Editing needs only the fit. The trace is made once someone looks at the steps."""
        scene = self.scene
        if scene.view.step == OPTIMUM and self._wanted is None:
            return None
        return solving.trace_of(scene, fit)

    def _look(self) -> Any:
        """All else that frames depend on."""
        return (
            self.scene.source,
            self.scene.origin,
            replace(self.scene.view, step=OPTIMUM),
            language.get(),
        )

    def _paint(self, frame: Frame) -> Json:
        return frame.to_json()

    def _still(self, painted: Json, solved: FittedSVM | None) -> Json:
        """A film of one frame: the vote of several classes, or with no `solved`, no model."""
        return {"step": OPTIMUM, "last": None, "playable": False, "frames": {OPTIMUM: painted}}

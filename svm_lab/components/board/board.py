"""The board's Python half: actions change the Scene, and the Scene gives frames."""

import time
from collections.abc import Callable
from dataclasses import replace
from itertools import combinations, count
from typing import Annotated, Any, Literal, TypedDict, cast

import numpy as np
from msgspec import Meta

from svm_core.datasets.plane import NAMES_BY_TASK
from svm_core.errors import InputError
from svm_core.models import FittedClassifier
from svm_lab.components.board import solving
from svm_lab.components.board.figures.boundary import HALO_LIMIT
from svm_lab.components.board.frame_view import FrameView
from svm_lab.components.board.frames import EmptyFrame, Frame
from svm_lab.components.board.history import History
from svm_lab.components.board.parameters import CLASS_NAMES, PARAMETERS, WEIGHTS
from svm_lab.components.board.scene import OPTIMUM, Scene
from svm_lab.components.board.strokes import Stroke, Tool
from svm_lab.components.board.votes_frame import VotesFrame
from svm_lab.runtime import markup
from svm_lab.runtime.actions import ControlValue, Finite, Spot, action, automatic_action, one_of
from svm_lab.runtime.channel import digest_of
from svm_lab.runtime.i18n import language
from svm_lab.runtime.views import ControlState

FRAME_SECONDS = 0.08
"""A reply stops adding frames after this long, so that a gesture never waits behind them."""

AnyFrame = Frame | VotesFrame | EmptyFrame
Label = Literal[-1, 1, 2, 3, 4]
StepNumber = Annotated[int, Meta(ge=OPTIMUM)]

_jump_numbers = count()


class Playback(TypedDict):
    """What player.js needs to play SMO's steps."""

    run: str
    """The player keeps its place for as long as this stays the same."""
    appearance: str
    """It keeps the frames that it has for as long as this stays the same."""
    step: int
    last: int | None
    """None until the run has been traced."""
    playable: bool
    frames: dict[int, FrameView]


class Board:
    """A component. The widget that holds it shows its `controls` and its `playback`."""

    def __init__(self, scene: Scene) -> None:
        self.history = History(scene)
        self.wanted_steps: list[int] | None = None
        """The frames that the player has just asked for. The widget clears it at each action."""
        self._stroke: Stroke | None = None
        self._jump = next(_jump_numbers)

    @property
    def scene(self) -> Scene:
        return self.history.scene

    def jump_to(self, scene: Scene) -> None:
        """Show a scene, and make the player go to its step even if the run is the same."""
        self.history.change(scene)
        self._jump = next(_jump_numbers)

    @action
    def set(
        self,
        name: Annotated[str, one_of(PARAMETERS)],
        value: ControlValue,
        gesture: str | None = None,
    ) -> None:
        """Actions with the same `gesture`, such as those of one drag, are undone together."""
        self.history.change(self.scene.with_setting(name, value), gesture)

    @action
    def press(
        self, at: Spot, tool: Tool, label: Label, reach: Finite, gesture: str | None = None
    ) -> None:
        self._stroke = Stroke(tool, label, reach, np.array(at))
        self.history.change(self._stroke.press(self.scene), gesture)

    @automatic_action
    def move(self, at: Spot, gesture: str | None = None) -> None:
        if self._stroke:
            self.history.change(self._stroke.move(self.scene, np.array(at)), gesture)

    @automatic_action
    def release(self, gesture: str | None = None) -> None:
        stroke, self._stroke = self._stroke, None
        if stroke:
            self.history.change(stroke.release(self.scene), gesture)

    def drop_stroke(self) -> None:
        """For a holder that takes the pointer for itself."""
        self._stroke = None

    @action
    def resample(self) -> None:
        seeds = int(PARAMETERS["seed"].limits[1]) + 1
        self.set("seed", (self.scene.source.seed + 1) % seeds)

    @action
    def clear(self) -> None:
        self.history.change(self.scene.with_points(()))

    @action
    def undo(self) -> None:
        self.history.undo()

    @action
    def redo(self) -> None:
        self.history.redo()

    @action
    def unpick(self) -> None:
        """Give up choosing a pair."""
        self.history.change(self.scene.with_view(picked=None))

    @automatic_action
    def seek(self, step: StepNumber, want: list[StepNumber] | None = None) -> None:
        """The player reports its step, and asks for the frames that it lacks."""
        self.history.change(self.scene.with_view(step=step, picked=None))
        self.wanted_steps = want

    def controls(self) -> ControlState:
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

    def frame(self) -> AnyFrame:
        """The one on show."""
        return frame_of(self.scene, with_trace=self.wanted_steps is not None)

    def playback(
        self,
        draw: Callable[[AnyFrame], FrameView] = lambda frame: frame.view(),
        depends_on: object = None,
    ) -> Playback:
        """The frames that the player asked for, or else the current one.

        A holder may `draw` them in its own way. It must then say what else they depend on.
        """
        scene, current = self.scene, self.frame()
        problem = scene.points.X.tobytes(), scene.points.y.tobytes(), scene.model
        run = digest_of(repr((problem, scene.run, self._jump)))
        shown = scene.source, scene.origin, replace(scene.view, step=OPTIMUM), language.get()
        return {
            "run": run,
            "appearance": digest_of(repr((run, shown, depends_on))),
            "step": current.step,
            "last": current.last_step if isinstance(current, Frame) else None,
            "playable": isinstance(current, Frame),
            "frames": self._frames(current, draw),
        }

    def _frames(
        self, current: AnyFrame, draw: Callable[[AnyFrame], FrameView]
    ) -> dict[int, FrameView]:
        if self.wanted_steps is None or not isinstance(current, Frame):
            return {current.step: draw(current)}
        frames, deadline = {}, time.perf_counter() + FRAME_SECONDS
        for step in self.wanted_steps:
            frames[step] = draw(replace(current, step=step))
            if time.perf_counter() > deadline:
                break
        return frames


def frame_of(scene: Scene, with_trace: bool = False) -> AnyFrame:
    """Editing needs only the fit. The trace is made once someone looks at the steps."""
    fitted = solving.solve(scene.points, scene.model, scene.wants_probability)
    if isinstance(fitted, InputError):
        return EmptyFrame(scene, fitted)
    if (fit := solving.submodel_for(fitted, scene.run.versus)) is None:
        return VotesFrame(scene, cast(FittedClassifier, fitted))
    if scene.view.step == OPTIMUM and not with_trace:
        return Frame(scene, fit, None, OPTIMUM)
    try:
        frame = Frame(scene, fit, solving.trace_of(scene, fit), scene.view.step)
    except InputError as error:
        return EmptyFrame(scene, error)
    return replace(frame, step=min(frame.step, frame.last_step or 0))


def render_with_board(template: str, **values: Any) -> str:
    """Render a template that includes some of the board's."""
    tables = {"parameters": PARAMETERS, "classes": CLASS_NAMES, "weights": WEIGHTS}
    return markup.render(template, halo_limit=HALO_LIMIT, **tables | values)

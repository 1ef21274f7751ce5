"""The Lessons page's Python half: a board for each step, with prose around it."""

from collections.abc import Sequence
from dataclasses import replace

import msgspec
import numpy as np

from svm_core.errors import InputError
from svm_lab.components.board.board import AnyFrame, Board, Label, Playback, render_with_board
from svm_lab.components.board.frame_view import FrameView, Overlay
from svm_lab.components.board.frames import EmptyFrame, Frame
from svm_lab.components.board.parameters import PARAMETERS
from svm_lab.components.board.strokes import Tool
from svm_lab.components.roc.panel import RocView
from svm_lab.features.lessons.catalogue import Step, course
from svm_lab.features.lessons.checks import RIGHT
from svm_lab.features.lessons.facts import shown as text_for
from svm_lab.features.lessons.prose import Prose
from svm_lab.features.lessons.visit import Visit
from svm_lab.runtime.actions import ControlValue, Finite, Position, Spot, action, automatic_action
from svm_lab.runtime.host import Host
from svm_lab.runtime.i18n import _
from svm_lab.runtime.views import View
from svm_lab.runtime.widget import Widget


class Progress(msgspec.Struct):
    """What the browser keeps of a student's way through the course."""

    predictions: dict[str, int]
    solved: list[str]
    place: str


class LessonsView(View):
    playback: Playback
    roc: RocView | None
    locked: bool
    """Whether the board waits for the student's prediction."""


def places() -> list[str]:
    """Every step of the course in order, as "lesson/step"."""
    return [f"{name}/{step}" for name, lesson in course().items() for step in lesson.steps]


class Lessons(Widget):
    feature = "lessons"

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._visits: dict[str, Visit] = {}
        self._predictions: dict[str, int] = {}
        self._solved: set[str] = set()
        self.go(places()[0])

    @property
    def visit(self) -> Visit:
        return self._visits[self.place]

    @property
    def board(self) -> Board:
        return self.visit.board

    @property
    def prose(self) -> Prose:
        lesson, step = self.place.split("/")
        return course()[lesson].prose(step)

    def components(self) -> Sequence[object]:
        return self.board, self.visit.demo.roc

    def before_action(self, is_deliberate: bool) -> None:
        self.board.wanted_steps = None
        if is_deliberate:
            self.visit.verdict = ""

    @action
    def go(self, place: str) -> None:
        """A lesson's name alone goes to its first step. An unknown place is ignored."""
        found = next((p for p in places() if place in (p, p.partition("/")[0])), None)
        if found is None:
            return
        if found not in self._visits:
            self._visits[found] = Visit(_step_at(found))
            if found in self._predictions:
                self._visits[found].reveal()
        self.place = found

    @action
    def open_address(self, fragment: str) -> None:
        self.go(fragment)

    @action
    def reset(self) -> None:
        self._predictions.pop(self.place, None)
        self._visits[self.place] = Visit(self.visit.step)

    @action
    def open_in_playground(self) -> None:
        self.host.open_in_playground(self.board.scene)

    @action
    def set(self, name: str, value: ControlValue, gesture: str | None = None) -> None:
        if name == "lesson":
            self.go(str(value))
        else:
            self.visit.set(name, value, gesture)

    @action
    def press_button(self, name: str) -> None:
        self.visit.press_button(name)

    @action
    def predict(self, option: Position) -> None:
        if self.place not in self._predictions:
            self._predictions[self.place] = option
            self.visit.reveal()

    @action
    def check(self, text: str = "") -> None:
        self.visit.check(text)
        if self.visit.verdict == RIGHT:
            self._solved.add(self.place)

    @action
    def press(
        self, at: Spot, tool: Tool, label: Label, reach: Finite, gesture: str | None = None
    ) -> None:
        """The demo's handles go before the board's tools."""
        self.board.drop_stroke()
        if not self.visit.demo.press(np.array(at), reach, self.board.scene):
            self.board.press(at, tool, label, reach, gesture)

    @automatic_action
    def move(self, at: Spot, gesture: str | None = None) -> None:
        if not self.visit.demo.drag(np.array(at)):
            self.board.move(at, gesture)

    def update(self) -> None:
        super().update()
        self.visit.update()

    def restore(self, saved: str) -> None:
        try:
            progress = msgspec.json.decode(saved, type=Progress)
        except ValueError as error:
            raise InputError("The saved settings are damaged.") from error
        self._visits, self._predictions = {}, progress.predictions
        self._solved = {*progress.solved}
        self.go(places()[0])
        self.go(progress.place)

    def markup_key(self) -> str:
        return self.place

    def markup(self) -> str:
        name, everywhere = self.place.partition("/")[0], places()
        neighbours = ["", *everywhere, ""][everywhere.index(self.place) :]
        return render_with_board(
            "features/lessons/main.html",
            course=course(),
            lesson_name=name,
            step=self.visit.step,
            prose=self.prose,
            demo=self.visit.demo,
            parameters=PARAMETERS | self.visit.demo.parameters,
            previous=neighbours[0],
            following=neighbours[2],
        )

    def view(self) -> LessonsView:
        demo, controls = self.visit.demo, self.board.controls()
        controls["values"] |= demo.settings | {"lesson": self.place.partition("/")[0]}
        progress = Progress(self._predictions, sorted(self._solved), self.place)
        return {
            "playback": self.board.playback(self._draw, (self.place, demo.state(), self._flags())),
            "controls": controls,
            "roc": demo.roc.view(),
            "locked": self._is_locked,
            "address": self.place,
            "saved": msgspec.json.encode(progress).decode(),
        }

    @property
    def _is_locked(self) -> bool:
        return bool(self.prose.options) and self.place not in self._predictions

    def _flags(self) -> list[str]:
        return [
            "locked" if self._is_locked else "unlocked",
            f"chose-{self._predictions.get(self.place)}",
            f"verdict-{self.visit.verdict}",
            *(f"done-{place}" for place in sorted(self._solved)),
        ]

    def _draw(self, frame: AnyFrame) -> FrameView:
        """The frame with the demo's drawings, and the numbers that the prose asks for."""
        shown = self.visit.shown_for(frame)
        facts = self.visit.facts(shown)
        text = {f"fact-{slot}": text_for(slot, facts) for slot in self.prose.slots}
        if isinstance(shown, EmptyFrame) and _wants_a_separating_line(shown):
            text["caution"] = _("No line separates these points.")  # Before C is taught.
        overlay = self.visit.demo.overlay(shown) if isinstance(shown, Frame) else Overlay()
        sides = self.visit.step.side
        return shown.view(replace(overlay, text=text, flags=self._flags(), sides=sides))


def _wants_a_separating_line(frame: EmptyFrame) -> bool:
    model, labels = frame.scene.model, frame.scene.points.labels
    return model.hard_margin and model.kernel == "linear" and len(labels) > 1


def _step_at(place: str) -> Step:
    lesson, step = place.split("/")
    return course()[lesson].steps[step]

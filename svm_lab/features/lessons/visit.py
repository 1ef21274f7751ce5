"""One student's state in one step."""

import math
from collections import defaultdict
from contextlib import suppress
from typing import Any

from svm_core.errors import InputError
from svm_lab.components.board.board import AnyFrame, Board
from svm_lab.components.board.frames import Frame
from svm_lab.components.board.parameters import PARAMETERS
from svm_lab.components.board.votes_frame import VotesFrame
from svm_lab.features.lessons.catalogue import Step
from svm_lab.features.lessons.checks import verdict_of
from svm_lab.features.lessons.demos import DEMOS
from svm_lab.features.lessons.facts import Facts, facts_of_frame, facts_of_scene, facts_of_vote
from svm_lab.runtime.actions import BadAction
from svm_lab.runtime.i18n import N_
from svm_lab.runtime.parameter import Parameter

_ANSWER = Parameter("", "linear", 0, N_("Your answer"), "", limits=(-1e9, 1e9))


class Visit:
    def __init__(self, step: Step) -> None:
        self.step = step
        self.board = Board(step.start)
        self.demo = DEMOS[step.demo]()
        self.demo.settings |= step.demo_settings
        self.verdict = ""

    def set(self, name: str, value: Any, gesture: str | None = None) -> None:
        if name in self.demo.parameters:
            self.demo.set(name, self.demo.parameters[name].parse(value), self.board.scene)
        elif name in PARAMETERS:
            self.board.set(name, value, gesture)
        else:
            raise BadAction(f"This step has no setting {name!r}.")

    def press_button(self, name: str) -> None:
        if name not in self.demo.buttons:
            raise BadAction(f"This step has no button {name!r}.")
        self.board.history.change(self.demo.press_button(name, self.board.scene))

    def reveal(self) -> None:
        """Let the board answer the question that was just asked."""
        for name, value in self.step.reveal.items():
            if name == "action":
                self.press_button(value)
            elif name == "step":
                self.board.history.change(self.board.scene.with_view(step=value))
            else:
                self.set(name, value)
        self.board.jump_to(self.board.scene)

    def update(self) -> None:
        """Let the demo follow the board."""
        if isinstance(frame := self.board.frame(), Frame):
            self.demo.update(frame)

    def shown_for(self, frame: AnyFrame) -> AnyFrame:
        """The board's frame, or the demo's in its place."""
        return self.demo.substitute(frame) if isinstance(frame, Frame) else frame

    def facts(self, shown: AnyFrame) -> Facts:
        facts = facts_of_scene(shown.scene, self.step.start) | self.demo.settings
        if isinstance(shown, Frame):
            return facts | facts_of_frame(shown, self.step.start) | self.demo.facts(shown)
        return facts | facts_of_vote(shown.fitted) if isinstance(shown, VotesFrame) else facts

    def check(self, typed: str) -> None:
        self.update()
        facts = self.facts(self.shown_for(self.board.frame()))
        # A number that does not exist now fails every comparison.
        known: Facts = defaultdict(lambda: math.nan)
        known |= {name: value for name, value in facts.items() if value is not None}
        if self.step.asks_for_number:
            known["answer"] = _number(typed)
        self.verdict = verdict_of(self.step.parsed_checks, known)


def _number(typed: str) -> float:
    """As students write them: 0.25, 25% or 1/4."""
    text = typed.strip()
    with suppress(InputError, ZeroDivisionError):
        top, slash, bottom = text.removesuffix("%").partition("/")
        value = _ANSWER.parse(top) / (_ANSWER.parse(bottom) if slash else 1)
        return float(value / 100 if text.endswith("%") else value)
    raise InputError("Type a number, such as 0.25, 25% or 1/4.")

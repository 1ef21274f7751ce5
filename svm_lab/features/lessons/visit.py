"""One student's state in one step."""

import math
from collections import defaultdict
from contextlib import suppress
from typing import Any

from svm_core import InputError
from svm_lab.components.board.history import History
from svm_lab.features.lessons.catalogue import Step
from svm_lab.features.lessons.checks import verdict_of
from svm_lab.features.lessons.demos import DEMOS
from svm_lab.features.lessons.facts import Facts
from svm_lab.runtime.i18n import N_
from svm_lab.runtime.parameter import Parameter

_ANSWER = Parameter("", "linear", 0, N_("Your answer"), "", limits=(-1e9, 1e9))


class Visit:
    def __init__(self, step: Step) -> None:
        self.step = step
        self.history = History(step.start)
        self.demo = DEMOS[step.demo]()
        self.demo.settings |= step.demo_settings
        self.verdict = ""

    def set(self, name: str, value: Any, gesture: object = None) -> None:
        if name in self.demo.parameters:
            self.demo.set(name, self.demo.parameters[name].parse(value), self.history.scene)
        else:
            self.history.change(self.history.scene.with_setting(name, value), gesture)

    def act(self, name: str) -> None:
        self.history.change(self.demo.act(name, self.history.scene))

    def reveal(self) -> None:
        """Let the board answer the question that was just asked."""
        for name, value in self.step.reveal.items():
            if name == "action":
                self.act(value)
            elif name == "step":
                self.history.change(self.history.scene.with_view(step=value))
            else:
                self.set(name, value)

    def check(self, facts: Facts, typed: str) -> None:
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

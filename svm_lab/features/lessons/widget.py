"""The Lessons page's Python half: the board, set up step by step, with prose around it."""

import json
from typing import Any

import numpy as np

from svm_core import InputError
from svm_core.models import FittedSVM
from svm_lab.components.board.board import Board
from svm_lab.components.board.frames import Frame
from svm_lab.components.board.parameters import PARAMETERS
from svm_lab.components.figures.parts import Json
from svm_lab.features.lessons import facts as known
from svm_lab.features.lessons.catalogue import Step, course
from svm_lab.features.lessons.checks import RIGHT
from svm_lab.features.lessons.prose import Prose
from svm_lab.features.lessons.visit import Visit
from svm_lab.runtime.i18n import _
from svm_lab.runtime.widget import Op

_LOOKING = ("hello", "seek", "release", "downloaded")


def places() -> list[str]:
    """Every step of the course in order, as "lesson/step"."""
    return [f"{name}/{step}" for name, lesson in course().items() for step in lesson.steps]


class Lessons(Board):
    def __init__(self) -> None:
        self._visits: dict[str, Visit] = {}
        self._predictions: dict[str, int] = {}
        self._solved: set[str] = set()
        self._facts: known.Facts = {}
        self._go(places()[0])

    @property
    def visit(self) -> Visit:
        return self._visits[self.place]

    @property
    def prose(self) -> Prose:
        lesson, step = self.place.split("/")
        return course()[lesson].prose(step)

    def _go(self, place: str) -> None:
        """A lesson's name alone goes to its first step. An unknown place is ignored."""
        found = next((p for p in places() if place in (p, p.partition("/")[0])), None)
        if found is None:
            return
        self.place, self._stroke = found, None
        if found not in self._visits:
            self._visits[found] = Visit(_step_at(found))
            if found in self._predictions:
                self.visit.reveal()
        self.history = self.visit.history
        self._cuts += 1

    def apply(self, op: Op) -> None:
        self._wanted = op.get("want")
        if op["type"] not in _LOOKING:
            self.visit.verdict = ""
        if not (self._navigate(op) or self._study(op) or self._point_at_demo(op)):
            super().apply(op)

    def _navigate(self, op: Op) -> bool:
        match op["type"]:
            case "go" | "visit":
                self._go(op["value"])
            case "set" if op["name"] == "lesson":
                self._go(op["value"])
            case "reset":
                del self._visits[self.place]
                self._predictions.pop(self.place, None)
                self._go(self.place)
            case "playground":
                self.hand_over(self.scene)
            case _:
                return False
        return True

    def _study(self, op: Op) -> bool:
        match op["type"]:
            case "set":
                self.visit.set(op["name"], op["value"], op.get("gesture"))
            case "act":
                self.visit.act(op["value"])
            case "threshold":
                self.visit.demo.threshold(op)
            case "predict" if self.place not in self._predictions:
                self._predictions[self.place] = int(op["value"])
                self.visit.reveal()
                self._cuts += 1
            case "check":
                self._film()  # The facts must be those of the scene as it is now.
                self.visit.check(self._facts, op.get("text", ""))
                if self.visit.verdict == RIGHT:
                    self._solved.add(self.place)
            case _:
                return False
        return True

    def _point_at_demo(self, op: Op) -> bool:
        demo = self.visit.demo
        if op["type"] == "press":
            self._stroke = None
            return demo.press(np.array(op["at"], float), op["reach"], self.scene)
        return op["type"] == "move" and demo.drag(np.array(op["at"], float))

    def restore(self, memento: str) -> None:
        try:
            saved = json.loads(memento)
            predictions = {str(place): int(k) for place, k in saved["predictions"].items()}
            solved, place = set(map(str, saved["solved"])), str(saved["place"])
        except (ValueError, TypeError, KeyError, AttributeError) as error:
            raise InputError("The saved settings are damaged.") from error
        self._visits, self._predictions, self._solved = {}, predictions, solved
        self._go(places()[0])
        self._go(place)

    def markup_key(self) -> object:
        return self.place

    def markup(self) -> str:
        name, everywhere = self.place.partition("/")[0], places()
        neighbours = ["", *everywhere, ""][everywhere.index(self.place) :]
        return self.render(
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

    def display(self) -> Json:
        display, demo = super().display(), self.visit.demo
        display["controls"]["values"] |= demo.settings | {"lesson": self.place.partition("/")[0]}
        progress = {"predictions": self._predictions, "solved": sorted(self._solved)}
        return display | {
            "roc": demo.roc.display() if demo.roc else None,
            "locked": self._is_locked,
            "address": self.place,
            "memento": json.dumps(progress | {"place": self.place}),
        }

    @property
    def _is_locked(self) -> bool:
        return bool(self.prose.options) and self.place not in self._predictions

    def _look(self) -> Any:
        return super()._look(), self.place, self.visit.demo.state(), self._flags()

    def _flags(self) -> list[str]:
        chosen = self._predictions.get(self.place)
        flags = ["locked" if self._is_locked else "unlocked", f"chose-{chosen}"]
        return [
            *flags,
            f"verdict-{self.visit.verdict}",
            *(f"done-{p}" for p in sorted(self._solved)),
        ]

    def _paint(self, frame: Frame) -> Json:
        demo = self.visit.demo
        frame = demo.substitute(frame)
        painted = demo.decorate(frame.to_json(), frame)
        facts = known.facts_of_frame(frame, self.visit.step.start) | demo.facts(frame)
        return self._with_facts(painted, facts)

    def _still(self, painted: Json, solved: FittedSVM | None) -> Json:
        facts = known.facts_of_vote(solved) if solved else {}
        model = self.scene.model
        if (
            not solved
            and model.hard_margin
            and model.kernel == "linear"
            and len(self.scene.points.labels) > 1
        ):
            painted["text"]["caution"] = _("No line separates these points.")  # Before C is taught.
        return super()._still(self._with_facts(painted, facts), solved)

    def _with_facts(self, painted: Json, own: known.Facts) -> Json:
        start, demo = self.visit.step.start, self.visit.demo
        self._facts = facts = known.facts_of_scene(self.scene, start) | demo.settings | own
        painted["text"] |= {f"fact-{slot}": known.shown(slot, facts) for slot in self.prose.slots}
        painted["flags"] += self._flags()
        wanted = ("model", "board", *self.visit.step.side)
        painted["figures"] = {name: painted["figures"].get(name) for name in wanted}
        return painted


def _step_at(place: str) -> Step:
    lesson, step = place.split("/")
    return course()[lesson].steps[step]

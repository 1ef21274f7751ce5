"""What every live widget has: markup, colours, and a way to refuse bad input."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from svm_core import InputError
from svm_lab.components.board.scene import Scene
from svm_lab.components.figures.parts import Json
from svm_lab.runtime.i18n import explain, language
from svm_lab.runtime.palette import PALETTE
from svm_lab.runtime.transfers import Transfers

Op = Mapping[str, Any]


class Widget(ABC):
    _refusal: dict[str, object] | None = None
    _rendered: tuple[object, Json] = (None, {})
    _handover: Scene | None = None

    @cached_property
    def transfers(self) -> Transfers:
        return Transfers()

    @abstractmethod
    def apply(self, op: Op) -> None:
        """Act on one thing that the user did, or raise InputError and change nothing."""

    @abstractmethod
    def markup(self) -> str:
        """The HTML that the other parts fill in."""

    @abstractmethod
    def display(self) -> dict[str, Any]:
        """What the browser should show now, in parts that change independently."""

    @abstractmethod
    def restore(self, memento: str) -> None:
        """Take up from the "memento" part of an earlier session in the same browser tab."""

    def markup_key(self) -> object:
        """The markup is rendered again when this changes, or the language."""
        return None

    def hand_over(self, scene: Scene) -> None:
        """Ask the page to go to the Playground with this scene."""
        self._handover = scene

    def take_handover(self) -> Scene | None:
        scene, self._handover = self._handover, None
        return scene

    def desert(self) -> None:  # noqa: B027 (most widgets have nothing to stop)
        """The tab was closed or reloaded. Stop any work that was for it alone."""

    def offer(self, name: str, content: str | bytes) -> None:
        """Have the browser save a file."""
        self.transfers.offer(name, content.encode() if isinstance(content, str) else content)

    def has_just_refused(self, op: Op) -> bool:
        """Whether the operation before this one was refused."""
        return self._refusal is not None and self._refusal["op"] == op["n"] - 1

    def handle(self, op: Op) -> None:
        if op["type"] == "downloaded":
            self.transfers.acknowledge(op["offer"])
        if op["type"] in ("set", "press", "dialog", "go") or "text" in op or "base64" in op:
            self._refusal = None
        try:
            if op["type"] == "piece":
                self.transfers.receive(op)
            else:
                self.apply(op)
        except InputError as error:
            self._refusal = {"op": op["n"], "text": explain(error)}

    def parts(self) -> dict[str, Any]:
        if self._rendered[0] != (key := (language.get(), self.markup_key())):
            self._rendered = key, {"html": self.markup(), "key": self.markup_key()}
        common: Json = {"palette": PALETTE, "markup": self._rendered[1], "refusal": self._refusal}
        common["leaving"] = self._handover is not None
        return common | self.display() | {"download": self.transfers.next_piece()}

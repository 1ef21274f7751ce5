"""What every live widget has: markup, colours, and a way to refuse bad input."""

import base64
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

from svm_core import InputError
from svm_core.formats.source import require_size
from svm_ui.figures.palette import PALETTE
from svm_ui.figures.parts import Json
from svm_ui.i18n import explain, language
from svm_ui.scene import Scene

Op = Mapping[str, Any]


def uploaded(op: Op) -> bytes:
    """The file that web/live/files.js sent. Of one that is too large, it sends only the size."""
    require_size(op["size"])
    return base64.b64decode(op["base64"])


class Widget(ABC):
    _refusal: dict[str, object] | None = None
    _rendered: tuple[object, Json] = (None, {})
    _handover: Scene | None = None
    _download: Json | None = None
    _offers = 0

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
        raw = content.encode() if isinstance(content, str) else content
        self._offers += 1  # The number tells a repeat from the file that was just saved.
        self._download = {
            "offer": self._offers,
            "name": name,
            "base64": base64.b64encode(raw).decode(),
        }

    def has_just_refused(self, op: Op) -> bool:
        """Whether the operation before this one was refused."""
        return self._refusal is not None and self._refusal["op"] == op["n"] - 1

    def handle(self, op: Op) -> None:
        if op["type"] == "downloaded" and op["offer"] == self._offers:
            self._download = None
        if op["type"] in ("set", "press", "dialog", "go") or "text" in op or "base64" in op:
            self._refusal = None
        try:
            self.apply(op)
        except InputError as error:
            self._refusal = {"op": op["n"], "text": explain(error)}

    def parts(self) -> dict[str, Any]:
        if self._rendered[0] != (key := (language.get(), self.markup_key())):
            self._rendered = key, {"html": self.markup(), "key": self.markup_key()}
        common: Json = {"palette": PALETTE, "markup": self._rendered[1], "refusal": self._refusal}
        common["leaving"] = self._handover is not None
        return common | self.display() | {"download": self._download}

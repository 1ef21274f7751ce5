"""What every live widget has: markup, colours, and a way to refuse bad input."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

from svm_core import InputError
from svm_ui.figures.palette import PALETTE
from svm_ui.i18n import explain, language

Op = Mapping[str, Any]


class Widget(ABC):
    _refusal: dict[str, object] | None = None
    _rendered = ("", "")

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

    def desert(self) -> None:  # noqa: B027 (most widgets have nothing to stop)
        """The tab was closed or reloaded. Stop any work that was for it alone."""

    def has_just_refused(self, op: Op) -> bool:
        """Whether the operation before this one was refused."""
        return self._refusal is not None and self._refusal["op"] == op["n"] - 1

    def handle(self, op: Op) -> None:
        if op["type"] in ("set", "press"):
            self._refusal = None
        try:
            self.apply(op)
        except InputError as error:
            self._refusal = {"op": op["n"], "text": explain(error)}

    def parts(self) -> dict[str, Any]:
        if self._rendered[0] != language.get():
            self._rendered = language.get(), self.markup()
        common = {"palette": PALETTE, "markup": self._rendered[1], "refusal": self._refusal}
        return common | self.display()

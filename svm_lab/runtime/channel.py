"""Numbered operations in, changed parts out.

The browser sends every operation that has not been acknowledged, so one that arrives twice is
skipped and one that goes missing comes again. It also lists the parts that it already has.
"""

import base64
import hashlib
import json
import secrets
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from threading import RLock
from typing import Any, ClassVar, Generic, TypeVar
from weakref import WeakValueDictionary

import numpy as np

from svm_core import InputError
from svm_lab.runtime.i18n import language
from svm_lab.runtime.widget import Widget

AnyWidget = TypeVar("AnyWidget", bound=Widget)


class Channel(Generic[AnyWidget]):
    """One visitor's connection to one widget. It lives as long as the visitor's session."""

    by_token: ClassVar[WeakValueDictionary[str, "Channel[Any]"]] = WeakValueDictionary()

    def __init__(self, widget: AnyWidget) -> None:
        self.widget = widget
        self.language = language.get()
        self.lock = RLock()  # The page's script and the socket run on different threads.
        self.token = secrets.token_urlsafe()
        self.by_token[self.token] = self
        self.answers = 0
        self._acknowledged = 0
        self._is_restored = False

    def answer(self, mail: Mapping[str, Any]) -> str:
        language.set(self.language)
        with self.lock:
            self.answers += 1
            self.restore_once(mail.get("memento"))
            for op in mail["ops"]:
                if op["n"] > self._acknowledged:
                    self._acknowledged = op["n"]
                    self.widget.handle(op)
            parts = ",".join(self._changed_parts(mail["have"]))
            return f'{{"ack":{self._acknowledged},"parts":{{{parts}}}}}'

    def restore_once(self, memento: str | None) -> None:
        with self.lock, suppress(InputError):  # A fresh start is all that is left to offer.
            is_first, self._is_restored = not self._is_restored, True
            if is_first and memento:
                self.widget.restore(memento)

    def run_unless_answered_since(self, answers: int, action: Callable[[], None]) -> None:
        with self.lock:
            if self.answers == answers:
                action()

    def _changed_parts(self, have: Mapping[str, str]) -> Iterator[str]:
        for name, value in self.widget.parts().items():
            text = encode(value)
            digest = digest_of(text)
            if have.get(name) != digest:
                yield f'"{name}":{{"digest":"{digest}","value":{text}}}'


def digest_of(text: str) -> str:
    """Python's own `hash` will not do: it cannot tell −1 from −2."""
    return hashlib.sha1(text.encode(), usedforsecurity=False).hexdigest()


def encode(value: object) -> str:
    """JSON, with arrays in Plotly's typed-array form, where NaN (a gap in a line) is legal."""
    return json.dumps(value, default=_typed_array, allow_nan=False, separators=(",", ":"))


def _typed_array(array: np.ndarray) -> dict[str, str]:
    dtype = "u1" if array.dtype == np.uint8 else "f4"
    return {"dtype": dtype, "bdata": base64.b64encode(array.astype(f"<{dtype}").tobytes()).decode()}

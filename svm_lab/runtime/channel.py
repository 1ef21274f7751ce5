"""Numbered actions in, changed parts out. Its other half is channel.js.

The browser sends every action that has not been acknowledged, so one that arrives twice is
skipped and one that goes missing comes again. It also lists the parts that it already has.
"""

import base64
import hashlib
import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from threading import RLock
from typing import Any, Generic, TypedDict, TypeVar

import msgspec
import numpy as np

from svm_core.errors import InputError
from svm_lab.runtime.i18n import _, language
from svm_lab.runtime.palette import PALETTE
from svm_lab.runtime.transfers import Download
from svm_lab.runtime.widget import Refusal, Widget

AnyWidget = TypeVar("AnyWidget", bound=Widget)


class Request(msgspec.Struct):
    actions: list[tuple[int, dict[str, Any]]]
    """Each with its number."""
    have: dict[str, str] = {}
    """The digest of each part that the browser has."""
    saved: str | None = None
    """The "saved" part that the host has kept from an earlier visit."""


class Markup(TypedDict):
    html: str
    key: str
    waiting: dict[str, str]
    """What to say while a reply is late."""


class CommonParts(TypedDict):
    """What every reply has besides the widget's own view."""

    palette: Mapping[str, tuple[str, str]]
    refusal: Refusal | None
    busy: bool
    """Whether the browser should ask again soon."""
    leaving: bool
    """Whether the host has another page to show."""
    download: Download | None


class Channel(Generic[AnyWidget]):
    """One visitor's connection to one widget."""

    def __init__(self, widget: AnyWidget, state_owner: "Channel[Any] | None" = None) -> None:
        """A widget that shows another's state names that one's channel as `state_owner`."""
        self.widget = widget
        self.language = language.get()
        self.lock = RLock()  # A host may call from several threads.
        self.answers = 0
        self._state_owner = state_owner
        self._acknowledged = 0
        self._is_restored = False
        self._markups: dict[tuple[str, str], Markup] = {}

    def answer(self, request: Request) -> str:
        """The reply as JSON: the last action's number, and each changed part with its digest."""
        language.set(self.language)
        with self.lock:
            self.answers += 1
            (self._state_owner or self).restore_once(request.saved)
            for number, fields in request.actions:
                if number > self._acknowledged:
                    self._acknowledged = number
                    self.widget.handle(number, fields)
            try:
                changed = list(_changed(self.parts(), request.have))
            except Exception as error:  # With no reply, the browser would ask again for ever.
                self.widget.refuse(self._acknowledged, error)
                changed = list(_changed({**self._common_parts(), "busy": False}, request.have))
            return f'{{"ack":{self._acknowledged},"parts":{{{",".join(changed)}}}}}'

    def restore_once(self, saved: str | None) -> None:
        with self.lock, suppress(InputError):  # A fresh start is all that is left to offer.
            is_first, self._is_restored = not self._is_restored, True
            if is_first and saved:
                self.widget.restore(saved)

    def parts(self) -> dict[str, Any]:
        """Let the widget catch up, and then gather all that the browser should show."""
        self.widget.update()
        return {"markup": self._markup(), **self._common_parts(), **self.widget.view()}

    def _markup(self) -> Markup:
        key = self.widget.markup_key()
        if (wanted := (language.get(), key)) not in self._markups:
            waiting = {"busy": _("Working…"), "offline": _("Waiting for the server…")}
            self._markups = {wanted: {"html": self.widget.markup(), "key": key, "waiting": waiting}}
        return self._markups[wanted]

    def _common_parts(self) -> CommonParts:
        return {
            "palette": PALETTE,
            "refusal": self.widget.refusal,
            "busy": bool(self.widget.jobs.running),
            "leaving": self.widget.host.scene_to_open is not None,
            "download": self.widget.transfers.next_piece(),
        }


def _changed(parts: Mapping[str, object], have: Mapping[str, str]) -> Iterator[str]:
    for name, value in parts.items():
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

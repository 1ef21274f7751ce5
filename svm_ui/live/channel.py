"""Numbered operations in, changed parts out.

The browser sends every operation that has not been acknowledged, so one that arrives twice is
skipped and one that goes missing comes again. It also lists the parts that it already has.
"""

import base64
import hashlib
import json
from collections.abc import Mapping
from threading import RLock
from typing import Any, Protocol

import numpy as np

Op = Mapping[str, Any]


class Widget(Protocol):
    def handle(self, op: Op) -> None:
        """Act on one thing that the user did."""

    def parts(self) -> Mapping[str, object]:
        """All that the browser should show now, in pieces that change independently."""


class Channel:
    """One visitor's connection to one widget."""

    def __init__(self, widget: Widget) -> None:
        self.widget = widget
        self.lock = RLock()  # Streamlit may start a run while the last one is still ending.
        self._client = ""
        self._acknowledged = 0

    def receive(self, mail: Mapping[str, Any]) -> None:
        with self.lock:
            if mail and mail["client"] != self._client:
                self._client, self._acknowledged = mail["client"], 0
            for op in mail.get("ops", ()):
                if op["n"] > self._acknowledged:
                    self._acknowledged = op["n"]
                    self.widget.handle(op)

    def reply(self, mail: Mapping[str, Any]) -> bytes:
        with self.lock:
            changed = {}
            for name, value in self.widget.parts().items():
                text = encode(value)
                digest = hashlib.sha1(text.encode(), usedforsecurity=False).hexdigest()
                if mail.get("have", {}).get(name) != digest:
                    changed[name] = f'"{name}":{{"digest":"{digest}","value":{text}}}'
            header = encode({"client": self._client, "ack": self._acknowledged})
        return f'{header[:-1]},"parts":{{{",".join(changed.values())}}}}}'.encode()


def encode(value: object) -> str:
    """JSON, with arrays in Plotly's typed-array form, where NaN (a gap in a line) is legal."""
    return json.dumps(value, default=_typed_array, allow_nan=False, separators=(",", ":"))


def _typed_array(array: np.ndarray) -> dict[str, str]:
    dtype = "u1" if array.dtype == np.uint8 else "f4"
    return {"dtype": dtype, "bdata": base64.b64encode(array.astype(f"<{dtype}").tobytes()).decode()}

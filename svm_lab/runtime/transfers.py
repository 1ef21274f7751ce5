"""Files to and from the browser, in pieces. Its other half is web/live/transfers.js.

On a slow network, one large message would hold up the socket's pings until it was closed.
"""

import base64
from collections.abc import Mapping
from typing import Any

from svm_core import InputError
from svm_core.formats.source import require_size

PIECE_BYTES = 2**19


class Transfers:
    def __init__(self) -> None:
        self._received = bytearray()
        self._offered: dict[str, bytes] = {}
        """By their names. The first is on its way."""
        self._offers = self._sent = 0

    @property
    def is_under_way(self) -> bool:
        return bool(self._received or self._offered)

    def drop(self) -> None:
        self._received, self._offered = bytearray(), {}

    def receive(self, op: Mapping[str, Any]) -> None:
        """One piece of an upload. A piece at the offset 0 starts a new one."""
        received, self._received = self._received, bytearray()
        require_size(op["size"])
        if not (offset := op.get("offset", 0)):
            received.clear()
        piece = base64.b64decode(op["base64"])
        if len(received) != offset or offset + len(piece) > op["size"]:
            raise _interrupted()
        received += piece
        self._received = received

    def uploaded(self, op: Mapping[str, Any]) -> bytes:
        """The whole file, given the operation that brings its last piece."""
        self.receive(op)
        content, self._received = bytes(self._received), bytearray()
        if len(content) != op["size"]:
            raise _interrupted()
        return content

    def offer(self, name: str, content: bytes) -> None:
        """It waits for a file that is part way down. A small one went with the last reply."""
        first = next(iter(self._offered), name)
        if first == name or len(self._offered[first]) <= PIECE_BYTES:
            self._start_next()
        self._offered[name] = content

    def _start_next(self) -> None:
        self._offered = dict(list(self._offered.items())[1:])
        self._offers += 1  # The number tells a repeat from the file that was just saved.
        self._sent = 0

    def next_piece(self) -> dict[str, Any] | None:
        if not self._offered:
            return None
        name, content = next(iter(self._offered.items()))
        piece = base64.b64encode(content[self._sent : self._sent + PIECE_BYTES]).decode()
        place = {"offset": self._sent, "size": len(content)}
        return {"offer": self._offers, "name": name, "base64": piece} | place

    def acknowledge(self, offer: int) -> None:
        if self._offered and offer == self._offers:
            self._sent += PIECE_BYTES
            if self._sent >= len(next(iter(self._offered.values()))):
                self._start_next()


def _interrupted() -> InputError:
    return InputError("The upload was interrupted. Choose the file again.")

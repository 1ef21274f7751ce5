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
        self._offered: tuple[str, bytes] | None = None
        self._offers = self._sent = 0

    @property
    def is_under_way(self) -> bool:
        return bool(self._received or self._offered)

    def drop(self) -> None:
        self._received, self._offered = bytearray(), None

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
        self._offers += 1  # The number tells a repeat from the file that was just saved.
        self._offered, self._sent = (name, content), 0

    def next_piece(self) -> dict[str, Any] | None:
        if self._offered is None:
            return None
        name, content = self._offered
        piece = base64.b64encode(content[self._sent : self._sent + PIECE_BYTES]).decode()
        place = {"offset": self._sent, "size": len(content)}
        return {"offer": self._offers, "name": name, "base64": piece} | place

    def acknowledge(self, offer: int) -> None:
        if self._offered and offer == self._offers:
            self._sent += PIECE_BYTES
            if self._sent >= len(self._offered[1]):
                self._offered = None


def _interrupted() -> InputError:
    return InputError("The upload was interrupted. Choose the file again.")

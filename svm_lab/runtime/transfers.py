"""Files to and from the browser, in pieces. Its other half is transfers.js.

On a slow network, one large message would hold up the socket's pings until it was closed.
"""

import base64
from dataclasses import dataclass
from typing import TypedDict

from svm_core.errors import InputError
from svm_core.formats.source import require_size
from svm_lab.runtime.actions import Position, action, automatic_action

PIECE_BYTES = 2**19


@dataclass(frozen=True)
class Piece:
    """Of an upload. The last one is the `file` argument of the action that wants the file."""

    name: str
    size: Position
    """Of the whole file."""
    offset: Position
    content: bytes


class Download(TypedDict):
    """One piece of a file for the browser to save."""

    number: int
    """It tells a repeat from the file that was just saved."""
    name: str
    size: int
    offset: int
    content: str
    """In base 64."""


class Transfers:
    def __init__(self) -> None:
        self._received = bytearray()
        self._downloads: dict[str, bytes] = {}
        """By their names. The first is on its way."""
        self._number = self._sent = 0

    @property
    def is_under_way(self) -> bool:
        return bool(self._received or self._downloads)

    def drop(self) -> None:
        self._received, self._downloads = bytearray(), {}

    @action
    def piece(self, file: Piece) -> None:
        """A piece at the offset 0 starts a new upload."""
        received, self._received = self._received, bytearray()
        require_size(file.size)
        if not file.offset:
            received.clear()
        if len(received) != file.offset or file.offset + len(file.content) > file.size:
            raise _interrupted()
        received += file.content
        self._received = received

    def uploaded(self, last: Piece) -> bytes:
        """The whole file, given its last piece."""
        self.piece(last)
        content, self._received = bytes(self._received), bytearray()
        if len(content) != last.size:
            raise _interrupted()
        return content

    def download(self, name: str, content: str | bytes) -> None:
        """Have the browser save a file, after any that is part way down."""
        first = next(iter(self._downloads), name)
        # A small one went whole with the last reply.
        if first == name or len(self._downloads[first]) <= PIECE_BYTES:
            self._start_next()
        self._downloads[name] = content.encode() if isinstance(content, str) else content

    def _start_next(self) -> None:
        self._downloads = dict(list(self._downloads.items())[1:])
        self._number += 1
        self._sent = 0

    def next_piece(self) -> Download | None:
        if not self._downloads:
            return None
        name, content = next(iter(self._downloads.items()))
        piece = base64.b64encode(content[self._sent : self._sent + PIECE_BYTES]).decode()
        return Download(
            number=self._number, name=name, size=len(content), offset=self._sent, content=piece
        )

    @automatic_action
    def downloaded(self, number: int) -> None:
        """The browser has the last piece that was sent of this file."""
        if self._downloads and number == self._number:
            self._sent += PIECE_BYTES
            if self._sent >= len(next(iter(self._downloads.values()))):
                self._start_next()


def _interrupted() -> InputError:
    return InputError("The upload was interrupted. Choose the file again.")

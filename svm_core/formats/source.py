"""From a path, bytes or an upload to bytes and text, within a limit."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import BinaryIO, NamedTuple

from svm_core.errors import InputError

Source = str | PathLike[str] | bytes | BinaryIO

MAX_MEGABYTES = 50
MAX_BYTES = MAX_MEGABYTES * 2**20

UNICODE = ("utf-8", "utf-8-sig", "utf-16")
ENCODINGS = (*UNICODE, "cp1252", "gb18030")
"""Those that are recognised unasked. GB18030 includes GBK."""


class Text(NamedTuple):
    text: str
    encoding: str


def read_bytes(source: Source, limit: int = MAX_BYTES) -> bytes:
    if isinstance(source, str | PathLike):
        with Path(source).open("rb") as file:
            content = file.read(limit + 1)
    elif isinstance(source, bytes):
        content = source
    else:
        source.seek(0)  # An upload may have been read before.
        content = source.read(limit + 1)
    require_size(len(content), limit)
    return content


def require_size(size: int, limit: int = MAX_BYTES) -> None:
    if size > limit:
        raise InputError("The file holds more than the limit of {limit} MB.", limit=limit // 2**20)


def is_zip(content: bytes) -> bool:
    return content.startswith(b"PK\x03\x04")


def decode(content: bytes, encoding: str | None = None, among: Sequence[str] = ENCODINGS) -> Text:
    """With no `encoding`, take the likeliest `among` these."""
    encoding = encoding or _likeliest(content, among)
    try:
        return Text(content.decode(encoding).removeprefix("\ufeff"), encoding)
    except UnicodeError:
        raise InputError(
            "This is not a text file in {encoding}. Choose its encoding, or save it as UTF-8.",
            encoding=encoding,
        ) from None


def _likeliest(content: bytes, among: Sequence[str]) -> str:
    if content.isascii() and b"\0" not in content:  # UTF-16 would have zero bytes.
        return "utf-8"
    import chardet  # noqa: PLC0415 (a model file is read without it)

    found = chardet.detect(
        content,
        include_encodings=["ascii", *among],
        no_match_encoding="utf-8",
        max_bytes=len(content) + 1,
        compat_names=False,
    )["encoding"]
    return "utf-8" if found in (None, "ascii", "utf-8-sig") else str(found)


def excerpt(text: str) -> str:
    """Short enough for a message."""
    return text if len(text) <= 40 else text[:39] + "…"


def listed(items: Sequence[object], most: int = 8) -> str:
    """The first few, and how many there are if that is not all."""
    first = ", ".join(excerpt(str(item)) for item in items[:most])
    return f"{first} … ({len(items):,})" if len(items) > most else first

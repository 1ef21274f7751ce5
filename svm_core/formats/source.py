"""From a path, bytes or an upload to bytes and text, within a limit."""

from os import PathLike
from pathlib import Path
from typing import BinaryIO

from charset_normalizer import CharsetMatch, from_bytes

from svm_core.errors import InputError

Source = str | PathLike[str] | bytes | BinaryIO

MAX_MEGABYTES = 50
MAX_BYTES = MAX_MEGABYTES * 2**20

# A file seldom fits the first three by chance, so they win if they fit at all. Between the last two
# the library judges by how messy the text looks, which flatters a stray Chinese character.
_HANDICAPS = {"utf_8": -400, "utf_16": -300, "gb2312": -200, "cp1252": 0, "gb18030": 0.05}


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


def decode(content: bytes) -> str:
    readings = from_bytes(content, cp_isolation=list(_HANDICAPS), threshold=100)
    match = min(readings, key=_doubt, default=None)
    if match is None or "\0" in str(match):
        raise InputError("This is not a text file in UTF-8, UTF-16, GBK or Windows-1252.")
    return str(match).removeprefix("\ufeff")


def _doubt(reading: CharsetMatch) -> float:
    return reading.chaos + min(_HANDICAPS[name] for name in reading.could_be_from_charset)


def excerpt(text: str) -> str:
    """Short enough for a message."""
    return text if len(text) <= 40 else text[:39] + "…"

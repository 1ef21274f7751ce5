"""The guesses about a file that its owner can overrule."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from svm_core.errors import Answer, InputError, Remark
from svm_core.formats.source import excerpt
from svm_core.formats.tables.limits import MAX_ROWS

_NAMED = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";", "point": "."}


@dataclass(frozen=True)
class ReadOptions:
    """None or nothing leaves a matter to be guessed. Rows count from 1, as in a spreadsheet."""

    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    """One character. A space stands for any run of spaces and tabs."""
    decimal: str | None = None
    header: bool | int | None = None
    """Whether there is one, or the number of its row."""
    keep_rows: Sequence[int] = ()
    skip_rows: Sequence[int] = ()
    missing: Sequence[str] = ()
    """More words that mean a missing value."""
    not_missing: Sequence[str] = ()
    text_columns: Sequence[str] = ()
    number_columns: Sequence[str] = ()

    def __post_init__(self) -> None:
        separator, header = self.separator, self.header
        is_one = separator is None or (len(separator) == 1 and separator not in '"\r\n\0')
        is_row = header in (None, True) or header is False or (type(header) is int and header > 0)
        self._require("separator", is_one, "tab, space, comma, semicolon, | …")
        self._require("decimal", self.decimal in (None, ".", ","), "point (.), comma (,)")
        self._require("header", is_row, "True, False, 1, 2, 3 …")
        self._require("encoding", _is_encoding(self.encoding), "utf-8, gbk, cp1252, big5 …")
        for name in LISTS:
            self._require(name, not isinstance(getattr(self, name), str | int), "[…]")

    def leaving_out(self, row: int) -> Answer:
        label = Remark("Leave row {row} out", row=row)
        return Answer(label, "skip_rows", [*self.skip_rows, int(row)])

    def _require(self, name: str, is_right: bool, allowed: str) -> None:
        if not is_right:
            raise _cannot_be(name, str(getattr(self, name)), allowed)


LISTS = ("keep_rows", "skip_rows", "missing", "not_missing", "text_columns", "number_columns")


def _is_encoding(name: str | None) -> bool:
    try:
        io.TextIOWrapper(io.BytesIO(), name or "utf-8")
    except (LookupError, ValueError):
        return False
    return True


def _cannot_be(name: str, value: str, allowed: str) -> InputError:
    return InputError(
        "{name} cannot be {value}. Allowed: {allowed}.",
        name=name,
        value=excerpt(value),
        allowed=allowed,
    )


def parse_option(name: str, text: str) -> Any:
    """An option's value, from the text that a command or the page was given."""
    if name in ("keep_rows", "skip_rows"):
        return _row_numbers(text)
    if name in LISTS:
        words = next(
            csv.reader([text[:10_000].replace("\r", " ").replace("\n", " ")], skipinitialspace=True)
        )
        return tuple(filter(None, map(str.strip, words)))
    if name == "header" and text:
        if not re.fullmatch(r"none|[1-9][0-9]{0,6}", text):
            raise _cannot_be(name, text, "none, 1, 2, 3 …")
        return text != "none" and int(text)
    return (_NAMED.get(text, text) if name in ("separator", "decimal") else text) or None


def option_text(value: object) -> str:
    """The reverse of `parse_option`."""
    if isinstance(value, list | tuple) and all(isinstance(item, int) for item in value):
        return _ranges(sorted(value))
    if isinstance(value, list | tuple):
        csv.writer(line := io.StringIO()).writerow(value)
        return line.getvalue().strip()
    if value is False:
        return "none"
    return next((name for name, mark in _NAMED.items() if mark == value), str(value or ""))


def _row_numbers(text: str) -> tuple[int, ...]:
    numbers: set[int] = set()
    for part in filter(None, re.split(r"[,，\s]+", text)):
        span = re.fullmatch(r"([0-9]{1,7})(?:[-–]([0-9]{1,7}))?", part)
        first, last = (int(span[1]), int(span[2] or span[1])) if span else (0, 0)
        if not 1 <= first <= last:
            raise InputError(
                "“{text}” is not a list of rows, such as 3, 10-12.", text=excerpt(text)
            )
        # A range that is meant to reach the end need not be spelt out far beyond it.
        numbers.update(range(first, min(last, first + 2 * MAX_ROWS) + 1))
    return tuple(sorted(numbers))


def _ranges(rows: list[int]) -> str:
    runs = (
        [row for _, row in run] for _, run in groupby(enumerate(rows), lambda at: at[1] - at[0])
    )
    return ",".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)

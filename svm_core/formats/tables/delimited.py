"""From CSV and its kin to cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

import pyarrow as pa
from pyarrow import csv as arrow_csv

from svm_core.errors import Checkpoint, InputError
from svm_core.formats.tables.cells import Cells
from svm_core.formats.tables.header import Expected
from svm_core.formats.tables.limits import MAX_CELLS, MAX_FEATURES, SPARE, require_shape
from svm_core.formats.tables.numbers import parse_number

SEPARATORS = ("\t", ";", "|", ",", "，", " ")
"""Where two explain a file equally well, the earlier wins."""

_EXCELS_HINT = re.compile(r'"?sep=([^"\r\n])"?[ \t]*(?=[\r\n])')
_LOOKS_UNSPLIT = r"[\t;|,，]|\d +\d"


def guess_separator(text: str, expected: Expected | None = None) -> str:
    """The one that splits the lines most evenly. In a model's later file, one that brings out the
    model's column names comes first."""
    if hint := _EXCELS_HINT.match(text):
        return hint[1]
    head = io.StringIO(text[: 2**17], newline="")
    lines = list(islice((one for one in head if one.strip() and one[:2] not in ("# ", "% ")), 400))
    usual = expected.separator if expected else None
    names = {name.casefold() for name in expected.names} if expected else set()

    def plausibility(separator: str) -> tuple[bool, float, bool, bool]:
        rows: list[list[str]] = []
        with suppress(csv.Error):
            rows.extend(_csv_reader(lines, separator))
        is_named = any(len(names & {cell.casefold() for cell in row}) > 1 for row in rows[:SPARE])
        evenness, length = _evenness(rows, separator, is_later=bool(expected))
        return is_named, round(evenness, 6), separator == usual, length > 1

    # One that is not in the file at all stands for a file of one column.
    sample = "".join(lines).replace("\t", "\t ")  # Tabs that line columns up count as spaces too.
    present = [one for one in SEPARATORS if one in sample]
    absent = [one for one in (usual or ",", *SEPARATORS) if one not in present]
    return max(present + absent[:1], key=plausibility)


def _evenness(rows: list[list[str]], separator: str, is_later: bool) -> tuple[float, int]:
    """The share of rows of the commonest length, less for cells that still hold a separator.
    And that length."""
    if not rows:
        return 0, 0
    lengths = Counter(map(len, rows))
    length, count = lengths.most_common(1)[0]
    # A few lines that stay whole are titles and notes, and do not count against it.
    share = count / (len(rows) - min(lengths[1] if length > 1 else 0, len(rows) / 4))
    # Only a model's later file is likely to be one column of phrases.
    marks = _LOOKS_UNSPLIT + "| " * (length == 1 and not is_later)
    if separator == "\t" and length > 1:
        marks = r"\d +[\d.]+ +\d"  # Between tabs, anything but a row of numbers may be a cell.
    cells = [cell.strip() for row in rows[:40] for cell in row[:10]]
    unsplit = sum(bool(re.search(marks, cell)) and not parse_number(cell) for cell in cells)
    return share * (1.2 - unsplit / max(len(cells), 1)), length


def split(text: str, separator: str, checkpoint: Checkpoint) -> Cells:
    if hint := _EXCELS_HINT.match(text):
        text = text[hint.end() :]
    return _split_evenly(text, separator) or _split_each(text, separator, checkpoint)


def _split_evenly(text: str, separator: str) -> Cells | None:
    """Arrow is far faster than `csv`, for the files that have one row of one length a line."""
    has_padded_quotes = '"' in text and ' "' in text  # Arrow would keep these marks as text.
    if separator == " " or not separator.isascii() or has_padded_quotes:
        return None
    content = text.rstrip("\r\n").encode() + b"\n"
    count = content.count(b"\n")
    if b"\r" in content:
        count += content.count(b"\r") - content.count(b"\r\n")
    width = content.count(separator.encode(), 0, content.find(b"\n")) + 1
    if width > MAX_FEATURES + SPARE or count * width > 2 * MAX_CELLS:
        return None
    try:
        table = arrow_csv.read_csv(
            pa.py_buffer(content),
            arrow_csv.ReadOptions(
                use_threads=False, block_size=len(content) + 1, autogenerate_column_names=True
            ),
            arrow_csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
            arrow_csv.ConvertOptions(column_types={f"f{k}": pa.string() for k in range(width)}),
        )
    except pa.ArrowInvalid:
        return None
    if len(table) != count or "\n" in str(table.columns[-1][-1]):
        return None  # A quotation mark was left open, and its cell took in a line's end.
    columns = (
        column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
        for column in table.columns
    )
    return Cells.of_columns(columns)


def _csv_reader(lines: Iterable[str], separator: str, strict: bool = False) -> Iterator[list[str]]:
    if separator == " ":
        # NumPy writes its header as a comment. A no-break space keeps the mark in the first cell.
        lines = (
            re.sub(r"^([#%]) +", "\\1\xa0", line.replace("\t", " ").strip()) + "\n"
            for line in lines
        )
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _split_each(text: str, separator: str, checkpoint: Checkpoint) -> Cells:
    records, numbers, width = [], [], 0
    for number, record in enumerate(_records(text, separator), start=1):
        if number % 256 == 0:
            checkpoint()
        if any(record):
            while len(record) > max(width, MAX_FEATURES) and not record[-1]:
                record.pop()  # Spreadsheets pad rows out to the last cell ever touched.
            records.append(record)
            numbers.append(number)
            width = max(width, len(record))
            require_shape(len(records), width, SPARE)
    return Cells.of_rows(records, numbers)


def _records(text: str, separator: str) -> Iterator[list[str]]:
    own_lines: list[str] = []
    count = 0

    def lines() -> Iterator[str]:
        for line in io.StringIO(text, newline=""):
            own_lines.append(line)
            yield line

    try:
        for record in _csv_reader(lines(), separator):
            if len(own_lines) > 1:
                _require_one_row(own_lines, record, separator)
            own_lines.clear()
            count += 1
            yield record
    except csv.Error:
        raise InputError(
            "In row {row}, a cell does not end. Is a quotation mark left open?", row=count + 1
        ) from None


def _require_one_row(lines: list[str], record: list[str], separator: str) -> None:
    """A cell may run over several lines if its quotation marks are in perfect order.

    Two stray marks are in order too, but then every line between them looks like a whole row.
    """
    next(_csv_reader(lines, separator, strict=True))

    def pattern(cells: list[str]) -> list[bool]:
        return [bool(parse_number(cell.strip())) for cell in cells]

    rows = _csv_reader((line.replace('"', "") for line in lines if line.strip()), separator)
    if any(own := pattern(record)) and all(pattern(row) == own for row in rows):
        raise csv.Error

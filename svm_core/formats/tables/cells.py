"""From a file to rows of text cells, each with the number that its owner sees beside it."""

import csv
import io
import re
import warnings
import zipfile
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime, time
from itertools import islice
from typing import Any, NamedTuple

from svm_core.errors import Cancelled, InputError, Remark
from svm_core.formats.source import require_size
from svm_core.formats.tables.limits import MAX_UNPACKED_BYTES, SPARE, require_shape
from svm_core.formats.tables.values import is_number

DELIMITERS = ("\t", ";", "|", ",", "，", " ")
"""Where two explain a file equally well, the earlier wins."""
_SAMPLE_LINES = 200
_MERGE = re.compile(rb'mergeCell ref="([A-Z]+)(\d+):[A-Z]+(\d+)"')


class Row(NamedTuple):
    number: int
    cells: list[str]


class Cells(NamedTuple):
    rows: list[Row]
    delimiter: str
    """Empty for a workbook."""
    remarks: list[Remark]


def text_cells(text: str, checkpoint: Callable[[], None]) -> Cells:
    if declared := re.match(r'"?sep=(.)"?[ \t]*(?=[\r\n])', text):  # Excel's hint.
        delimiter, text = declared[1], text[declared.end() :]
    else:
        head = io.StringIO(text[: 2**19], newline="")
        sample = list(islice(filter(str.strip, head), _SAMPLE_LINES))
        delimiter = max(DELIMITERS, key=lambda one: _plausibility(sample, one))
    rows = _collect(_records(io.StringIO(text, newline=""), delimiter), checkpoint)
    _require_closed_quotes(rows, delimiter)
    return Cells(rows, delimiter, [])


def _records(lines: Iterable[str], delimiter: str) -> Iterator[list[str]]:
    if delimiter == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        yield from reader
    except csv.Error:
        raise InputError(
            "Near line {line}, a cell does not end. Is a quotation mark left open?",
            line=reader.line_num,
        ) from None


def _plausibility(lines: list[str], delimiter: str) -> float:
    """The right delimiter gives rows of one width, with numbers in them."""
    try:
        rows = list(_records(lines, delimiter))
    except InputError:
        return 0
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0
    cells = [cell.strip() for row in rows for cell in row[:40] if cell.strip()]
    numbers = sum(map(is_number, cells)) / max(len(cells), 1)
    return round(max(widths.values()) / len(rows) * (0.2 + numbers), 6)


def _collect(records: Iterable[list[str]], checkpoint: Callable[[], None]) -> list[Row]:
    rows: list[Row] = []
    width = 0
    for number, record in enumerate(records, start=1):
        if number % 256 == 0:
            checkpoint()
        cells = list(map(str.strip, record))
        if any(cells):
            while len(cells) > max(width, SPARE) and not cells[-1]:
                cells.pop()  # Spreadsheets pad rows out to the last cell ever touched.
            rows.append(Row(number, cells))
            width = max(width, len(cells))
            require_shape(len(rows), width, SPARE)
    return rows


def _require_closed_quotes(rows: list[Row], delimiter: str) -> None:
    """An open quotation mark swallows the lines after it into one cell."""
    width = max((len(row.cells) for row in rows[:_SAMPLE_LINES]), default=0)
    for number, cells in rows:
        if "\n" in "".join(cells):
            later_lines = (line for cell in cells for line in cell.splitlines()[1:])
            if any(line.count(delimiter) >= max(width - 1, 2) for line in later_lines):
                raise InputError(
                    "Near line {line}, a cell does not end. Is a quotation mark left open?",
                    line=number,
                )


def workbook_cells(content: bytes, checkpoint: Callable[[], None]) -> Cells:
    """The first visible sheet that holds a table."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
        require_size(sum(member.file_size for member in archive.infolist()), MAX_UNPACKED_BYTES)
        return _first_table(content, archive, checkpoint)
    except (InputError, Cancelled):
        raise
    except Exception as error:  # The reader passes on whatever its zip and XML parsers raise.
        raise InputError("This is not an XLSX workbook, or it is damaged.") from error


def _first_table(content: bytes, archive: zipfile.ZipFile, checkpoint: Callable[[], None]) -> Cells:
    from openpyxl import load_workbook  # noqa: PLC0415 (slow to import, seldom needed)

    warnings.filterwarnings("ignore", module="openpyxl")  # About styles, which are not read.
    book = load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
    sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    for sheet in sheets:
        sheet.reset_dimensions()  # Some programs write a wrong size, which would cut rows off.
        records = islice(sheet.iter_rows(values_only=True), 2**20)
        rows = _collect((_texts(record) for record in records), checkpoint)
        if sum(sum(map(bool, row.cells)) > 1 for row in rows[:SPARE]) > 1:
            _fill_merged(rows, archive.read(sheet._worksheet_path), checkpoint)
            remark = Remark(
                "Read the sheet “{name}”, of {count} in the workbook.",
                name=sheet.title,
                count=len(sheets),
            )
            return Cells(rows, "", [remark] * (len(sheets) > 1))
    return Cells([], "", [])


def _fill_merged(rows: list[Row], sheet_xml: bytes, checkpoint: Callable[[], None]) -> None:
    """A cell merged down over several rows speaks for each. The quick reader omits merges."""
    from openpyxl.utils import column_index_from_string  # noqa: PLC0415

    numbers = [row.number for row in rows]
    for letters, top, bottom in _MERGE.findall(sheet_xml):
        checkpoint()
        k = column_index_from_string(letters.decode()) - 1
        merged = rows[bisect_left(numbers, int(top)) : bisect_right(numbers, int(bottom))]
        if merged and k < len(merged[0].cells):
            for _, cells in merged[1:]:
                cells.extend([""] * (k + 1 - len(cells)))
                cells[k] = merged[0].cells[k]


def _texts(record: tuple[Any, ...]) -> list[str]:
    if record.count(None) == len(record):
        return []
    return ["" if value is None else _text(value) for value in record]


def _text(value: Any) -> str:
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return str(value).upper() if isinstance(value, bool) else str(value)

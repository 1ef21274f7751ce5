"""Workbooks that open as they are meant: cells as typed, and text never a formula."""

import io
from collections.abc import Sequence
from datetime import datetime, time
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from svm_core.errors import Checkpoint, InputError
from svm_core.formats.source import excerpt
from svm_core.formats.tables.cells import Types
from svm_core.formats.tables.missing import MISSING_NUMBER
from svm_core.formats.tables.schema import BOOLEAN, DATE, NUMBER, TEXT

MAX_XLSX_CHARACTERS = 32_767

_PLAIN_NUMBER = r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?"


def with_numbers(texts: pd.Series, types: Types) -> Types:
    """Typed numbers become a workbook's numbers, if their whole column still looks as typed."""
    is_known = (types == TEXT) & ~texts.str.lower().isin(MISSING_NUMBER).to_numpy()
    known = texts[is_known]
    digits = known.str.replace(r"^[-0.]+|\.", "", regex=True).str.len()
    is_plain = known.str.fullmatch(_PLAIN_NUMBER).all() and (digits <= 15).all()
    return np.where(is_known & is_plain, NUMBER, types).astype(np.uint8)


def xlsx_bytes(
    frame: pd.DataFrame, types: Types | None = None, checkpoint: Checkpoint = lambda: None
) -> bytes:
    """`types` says how to store each cell of the text columns. By default they stay text."""
    from xlsxwriter import Workbook  # noqa: PLC0415 (slow to import, seldom needed)

    buffer = io.BytesIO()
    book = Workbook(buffer, {"in_memory": True, "nan_inf_to_errors": True})
    sheet = _Sheet(book)
    for k, name in enumerate(frame.columns):
        checkpoint()
        column = frame[name]
        own = np.full(len(frame), TEXT) if types is None else types[:, k]
        cells = column.astype(object).where(column.notna(), "").tolist()
        if is_numeric_dtype(column):
            own = np.full(len(frame), NUMBER)
        sheet.write_column(k, [name, *cells], [TEXT, *own.tolist()])
    book.close()
    return buffer.getvalue()


class _Sheet:
    def __init__(self, book: Any) -> None:
        self._book, self._sheet = book, book.add_worksheet()
        self._formats: dict[str, Any] = {}
        self._sheet.freeze_panes(1, 0)

    def write_column(self, k: int, cells: Sequence[Any], types: Sequence[int]) -> None:
        lengths = [len(cell) for cell in cells if isinstance(cell, str)]
        if max(lengths) > MAX_XLSX_CHARACTERS:
            raise InputError(
                "A cell in the column “{column}” has {count} characters, and a workbook's cell "
                "holds only {limit}. Save CSV instead.",
                column=excerpt(cells[0]),
                count=format(max(lengths), ","),
                limit=format(MAX_XLSX_CHARACTERS, ","),
            )
        self._sheet.set_column(k, k, min(max(max(lengths) + 3, 10), 40))
        for row, (cell, stored_as) in enumerate(zip(cells, types, strict=True)):
            if cell != "":
                self._write(row, k, cell, stored_as)

    def _write(self, row: int, k: int, cell: Any, stored_as: int) -> None:
        if stored_as == NUMBER:
            decimals = cell.partition(".")[2] if isinstance(cell, str) else ""
            shown = (
                "0." + "0" * len(decimals) if decimals.isdecimal() and decimals[-1] == "0" else ""
            )
            is_long = not decimals and isinstance(cell, str) and 11 < len(cell) <= 16
            self._sheet.write_number(row, k, float(cell), self._format("0" if is_long else shown))
        elif stored_as == BOOLEAN:
            self._sheet.write_boolean(row, k, cell == "TRUE")
        elif stored_as == DATE:
            parts = ["yyyy-mm-dd"] * ("-" in cell) + ["hh:mm:ss"] * (":" in cell)
            moment = (datetime if "-" in cell else time).fromisoformat(cell)
            self._sheet.write_datetime(row, k, moment, self._format(" ".join(parts)))
        elif cell.startswith("<r>") and cell.endswith("</r>"):
            # The writer would take this for its own markup, and put it into the file unescaped.
            self._sheet.write_rich_string(row, k, cell[0], cell[1], cell[2:])
        else:
            self._sheet.write_string(row, k, cell)

    def _format(self, pattern: str) -> Any:
        if pattern and pattern not in self._formats:
            self._formats[pattern] = self._book.add_format({"num_format": pattern})
        return self._formats.get(pattern)

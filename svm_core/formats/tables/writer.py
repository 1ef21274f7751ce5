"""Tables that a spreadsheet opens as they are meant: Chinese intact, and text never a formula."""

import io
import re
from typing import Any

import pandas as pd

from svm_core.formats.libsvm_data import NUMBER, exactly


def csv_bytes(frame: pd.DataFrame) -> bytes:
    """With the byte order mark by which Excel knows UTF-8."""
    safe = frame.copy()
    for name in frame.select_dtypes(exclude="number"):
        safe[name] = frame[name].map(_defused)
    header = [_defused(name) for name in frame.columns]
    text = safe.to_csv(index=False, header=header, lineterminator="\r\n", float_format=exactly)
    return str(text).encode("utf-8-sig")


def _defused(cell: Any) -> Any:
    is_formula = isinstance(cell, str) and re.match(r"[-+=@\t\r].", cell, re.DOTALL)
    return f"'{cell}" if is_formula and not re.fullmatch(NUMBER, cell) else cell


def xlsx_bytes(frame: pd.DataFrame) -> bytes:
    buffer = io.BytesIO()
    options = {"strings_to_formulas": False, "strings_to_urls": False, "in_memory": True}
    with pd.ExcelWriter(buffer, engine="xlsxwriter", engine_kwargs={"options": options}) as writer:
        sheet = writer.book.add_worksheet("Sheet1")
        # Left to itself, the writer still takes "{=…}" for a formula.
        sheet.add_write_handler(
            str, lambda own, *cell: own.write_string(*cell) if cell[2] else None
        )
        frame.to_excel(writer, sheet_name="Sheet1", index=False)
    return buffer.getvalue()

"""From a column of text to numbers or categories, with its missing values."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from svm_core.errors import InputError
from svm_core.formats.source import excerpt

MISSING = frozenset(
    ["", "na", "n/a", "n.a.", "nan", "null", "?", "??", "-", "--", "—", "–", ".", "missing", "<na>"]
) | {"#n/a", "#na", "\\n", "？", "－", "缺失", "空", "待预测", "待分类"}
# These may be real categories, so they count as missing only among numbers.
MISSING_NUMBER = MISSING | {
    "none",
    "nil",
    "unknown",
    "/",
    "无",
    "未知",
    "#div/0!",
    "#value!",
    "#num!",
}

_DOT = re.compile(r"[-+]?(\d+|[1-9]\d{0,2}(,\d{3})+|(?=\.\d))(\.\d*)?([eE][-+]?\d+)?", re.ASCII)
_COMMA = re.compile(r"[-+]?(\d+|[1-9]\d{0,2}(\.\d{3})+|(?=,\d))(,\d*)?([eE][-+]?\d+)?", re.ASCII)
_DRESSING = re.compile(r"[$€£¥] ?| ?[$€£¥%]$|(?<=\d)[ '’](?=\d{3}(?!\d))")


def _bare(cell: str) -> str:
    """Without a currency, a percent sign, spaces between thousands, or full-width forms."""
    text = _DRESSING.sub("", unicodedata.normalize("NFKC", cell).replace("−", "-"))
    return f"-{text[1:-1]}" if text.startswith("(") and text.endswith(")") else text


def is_number(cell: str) -> bool:
    text = _bare(cell)
    return bool(_DOT.fullmatch(text) or _COMMA.fullmatch(text))


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING_NUMBER


def decimal_marks(cells: Sequence[str]) -> set[str]:
    """The marks that some cell proves: 1,5 and 1.5 do, but 1,500 and 1.500 do not."""
    readings = {
        (bool(_DOT.fullmatch(text)), bool(_COMMA.fullmatch(text))) for text in map(_bare, cells)
    }
    return {"." if is_dot else "," for is_dot, is_comma in readings if is_dot != is_comma}


class Column:
    def __init__(self, name: str, cells: Sequence[str], rows: Sequence[int]) -> None:
        self._name, self._cells, self._rows = name, cells, rows

    def values(self, usual_mark: str | None) -> Any:
        """`usual_mark` is the file's decimal mark, if that is known."""
        if usual_mark != ",":
            with suppress(ValueError):  # Most columns are plain numbers, and this is quick.
                numbers = np.array([cell or "nan" for cell in self._cells], dtype=np.float64)
                if not np.isinf(numbers).any() and "_" not in "".join(self._cells):
                    return _narrowed(numbers)
        codes, distinct = pd.factorize(np.array(self._cells, dtype=object))
        if not self._is_numeric(distinct, np.bincount(codes)):
            return self.texts()
        mark = self._mark(distinct, usual_mark)
        return _narrowed(np.array([self._number(text, mark) for text in distinct])[codes])

    def texts(self) -> Any:
        blanks = MISSING - {"-"} if "+" in self._cells else MISSING
        return pd.array([None if c.lower() in blanks else c for c in self._cells], dtype="str")

    def _is_numeric(self, distinct: Any, counts: Any) -> bool:
        numeric = np.array([is_number(text) for text in distinct])
        words = ~numeric & ~np.array([is_missing(text) for text in distinct])
        if not words.any():
            return bool(numeric.any()) or all(text.lower() in MISSING for text in distinct)
        # Grades 1, 2, 3 and "other" are text, and so are tickets like 1601 and A/5 2151.
        # Measurements with a stray word are not.
        is_whole = all(text.isdigit() for text in distinct[numeric])
        is_measured = not is_whole or words.sum() <= 10 < numeric.sum()
        if is_measured and counts[numeric].sum() >= 2 * counts[words].sum():
            raise InputError(
                "Row {row}: “{cell}” is not a number, though the column “{column}” holds numbers. "
                "Correct it, or leave the cell empty.",
                **self._place(distinct[words][0]),
            )
        return False

    def _mark(self, distinct: Any, usual_mark: str | None) -> str:
        marks = decimal_marks(distinct)
        if len(marks) == 2:
            raise InputError(
                "Row {row}: “{cell}” has a decimal comma, but the column “{column}” also has "
                "decimal points. Use one or the other.",
                **self._place(next(text for text in distinct if decimal_marks([text]) == {","})),
            )
        doubtful = [text for text in distinct if "," in text]
        if doubtful and not marks and usual_mark is None:
            raise InputError(
                "Row {row}: the comma of “{cell}” in the column “{column}” could mark decimals or "
                "thousands. Save the file with decimal points and no thousands separators.",
                **self._place(doubtful[0]),
            )
        return next(iter(marks), usual_mark or ".")

    def _number(self, cell: str, mark: str) -> float:
        if is_missing(cell):
            return np.nan
        value = float(_bare(cell).replace("," if mark == "." else ".", "").replace(mark, "."))
        if np.isinf(value):
            raise InputError("Line {line}: a number is too large.", line=self._place(cell)["row"])
        return value / 100 if cell.endswith(("%", "％")) else value

    def _place(self, cell: str) -> dict[str, Any]:
        row = self._rows[self._cells.index(cell)]
        return {"row": row, "cell": excerpt(cell), "column": excerpt(self._name)}


def _narrowed(numbers: Any) -> Any:
    is_whole = (np.abs(numbers) < 2**53).all() and (numbers % 1 == 0).all()
    return numbers.astype(np.int64) if is_whole else numbers

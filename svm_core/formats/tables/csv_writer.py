"""CSV that a spreadsheet opens as it is meant: exact numbers, and text never a formula."""

import csv
import io
import math
import re
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from svm_core.formats.libsvm_data import exactly

_FORMULA_MARKS = "-+=@＝＋－＠"
_SIGNED_NUMBER = re.compile(r"[-+][$€£¥]?[\d.,' ]*([eE][-+]?\d+| ?[%€]| [^\W\d_]{1,3})?")


def csv_bytes(columns: Mapping[str, Any], separator: str = ",", decimal: str = ".") -> bytes:
    """Named columns, or a pandas frame. It starts with the mark by which Excel knows UTF-8."""
    escape = _formula_escaper(separator)

    def written(cell: Any) -> Any:
        if isinstance(cell, float):
            return "" if math.isnan(cell) else exactly(cell).replace(".", decimal)
        return escape(cell)

    cells = (map(written, np.asarray(column, dtype=object)) for _, column in columns.items())
    writer = csv.writer(text := io.StringIO(), delimiter=separator)
    writer.writerow(map(escape, columns))
    writer.writerows(zip(*cells, strict=True))
    return text.getvalue().encode("utf-8-sig")


def _formula_escaper(separator: str) -> Callable[[Any], Any]:
    """An apostrophe goes wherever a spreadsheet could take a formula to start.

    One that expects another separator ignores our quotation marks, and starts a cell after each
    of its own separators and each line break.
    """
    breaks = ",;\t\r\n".replace(separator, "")
    starts = re.compile(rf'(?:^|(?<=[{breaks}]))(?=[ "\t\r\n]{{0,99}}+[{_FORMULA_MARKS}])')

    def escape(cell: Any) -> Any:
        is_safe = not isinstance(cell, str) or _SIGNED_NUMBER.fullmatch(cell)
        return cell if is_safe else starts.sub("'", cell)

    return escape

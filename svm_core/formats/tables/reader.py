"""Read CSV, TSV, XLSX or LIBSVM into one kind of frame."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from svm_core.arrays import Ints
from svm_core.errors import InputError, Remark
from svm_core.formats.libsvm_data import NUMBER, data_of_text
from svm_core.formats.source import Source, decode, is_zip, read_bytes
from svm_core.formats.tables.cells import Cells, text_cells, workbook_cells
from svm_core.formats.tables.layout import lay_out
from svm_core.formats.tables.limits import require_shape
from svm_core.formats.tables.values import Column, decimal_marks

_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_LIBSVM_LINE = re.compile(
    rf"^[ \t]*{NUMBER}(?:[ \t]++(?:qid|\d++):\S++)++[ \t]*(?:#.*)?\r?$", re.MULTILINE
)


@dataclass(frozen=True, eq=False)
class Table:
    frame: pd.DataFrame
    rows: Ints
    """Each row's number in the file, as a spreadsheet shows it."""
    has_header: bool = True
    remarks: Sequence[Remark] = field(default_factory=tuple)
    is_sparse: bool = False
    """Whether a column that is absent means 0, as in LIBSVM's format."""

    @cached_property
    def missing(self) -> list[int]:
        """How many in each column."""
        return list(self.frame.isna().sum())


def read_table(source: Source, header: bool | None = None) -> pd.DataFrame:
    """A table as a frame of numeric and text columns, with NaN for what is missing."""
    return load_table(read_bytes(source), header).frame


def is_libsvm(content: bytes) -> bool:
    return not is_zip(content) and bool(_LIBSVM_LINE.search(decode(content)[: 2**17]))


def load_table(
    content: bytes,
    header: bool | None = None,
    checkpoint: Callable[[], None] = lambda: None,
    to_predict: bool = False,
) -> Table:
    """In a table `to_predict`, a doubtful column stays text: the model may have no use for it."""
    if content.startswith(_OLD_EXCEL):
        raise InputError("This is an old or password-protected workbook. Save it as XLSX or CSV.")
    if is_zip(content):
        return _from_cells(workbook_cells(content, checkpoint), header, checkpoint, to_predict)
    text = decode(content)
    if _LIBSVM_LINE.search(text[: 2**17]):
        return _from_libsvm(text)
    return _from_cells(text_cells(text, checkpoint), header, checkpoint, to_predict)


def _from_libsvm(text: str) -> Table:
    data = data_of_text(text, require_shape)
    frame = pd.DataFrame(data.X, columns=[f"x{index}" for index in data.indices])
    frame.insert(0, "label", data.y if (data.y % 1).any() else data.y.astype(np.int64))
    return Table(frame, data.lines, is_sparse=True)


def _from_cells(
    cells: Cells, header: bool | None, checkpoint: Callable[[], None], to_predict: bool
) -> Table:
    names, body, has_header, remarks = lay_out(cells.rows, cells.delimiter, header)
    require_shape(len(body), len(names))
    rows = [row.number for row in body]
    mark = _usual_mark([cell for row in body[:300] for cell in row.cells[:50]], cells.delimiter)
    columns: dict[str, object] = {}
    for k, texts in enumerate(zip(*(row.cells for row in body), strict=True)):
        checkpoint()
        if names[k] or any(texts):
            name = _unique(" ".join(names[k].split()) or _letters(k), columns)
            column = Column(name, texts, rows)
            try:
                columns[name] = column.values(mark)
            except InputError:
                if not to_predict:
                    raise
                columns[name] = column.texts()
    return Table(pd.DataFrame(columns), np.array(rows), has_header, cells.remarks + remarks)


def _usual_mark(sample: list[str], delimiter: str) -> str | None:
    marks = decimal_marks(list(set(sample)))
    if len(marks) == 1:
        return marks.pop()
    return "." if delimiter in (",", "") else None


def _letters(position: int) -> str:
    """A, B … Z, AA …, as a spreadsheet names its columns."""
    rest, last = divmod(position, 26)
    return (_letters(rest - 1) if rest else "") + chr(ord("A") + last)


def _unique(name: str, taken: dict[str, object]) -> str:
    candidates = (name if k == 1 else f"{name} ({k})" for k in range(1, len(taken) + 2))
    return next(candidate for candidate in candidates if candidate not in taken)

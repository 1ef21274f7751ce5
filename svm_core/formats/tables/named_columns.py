"""From ARFF and LIBSVM to cells. These formats name their columns, so no layout is guessed."""

import io
import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from svm_core.errors import InputError
from svm_core.formats.libsvm_data import data_of_text
from svm_core.formats.tables.cells import Cells
from svm_core.formats.tables.limits import require_shape
from svm_core.formats.tables.schema import NUMBER

_ARFF_CELL = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|[^,\s][^,\t]*+""")


def read_libsvm(text: str) -> tuple[list[str], Cells]:
    data = data_of_text(text, require_shape)
    columns = [pc.cast(pa.array(values), pa.string()) for values in (data.y, *data.X.T)]
    types = np.full((len(data.y), len(columns)), NUMBER, np.uint8)
    names = ["label", *(f"x{index}" for index in data.indices)]
    return names, Cells.of_columns(columns, data.lines, types=types)


def read_arff(text: str) -> tuple[list[str], Cells, list[str]]:
    """The columns' names, the cells, and the names of the nominal columns.

    SciPy reads the declarations. Its rows would lose the typed text and any surplus cell.
    """
    from scipy.io import arff  # noqa: PLC0415 (slow to import, seldom needed)

    lines = [line.strip() for line in io.StringIO(text, newline=None)]
    start = next((k for k, line in enumerate(lines, 1) if line.lower().startswith("@data")), 0)
    head = map(_for_scipy, lines[:start])
    try:
        meta = arff.loadarff(io.StringIO("\n".join([*head, ""])))[1]
    except Exception as error:  # SciPy passes on whatever its parsing runs into.
        raise InputError(
            "The attributes of this ARFF file could not be read. The reader said: {cause}",
            cause=str(error)[:160] or type(error).__name__,
        ) from error
    names = [name.strip("'\"") for name in meta.names()]
    nominal = [name for name, kind in zip(names, meta.types(), strict=True) if kind == "nominal"]
    rows = [k for k, line in enumerate(lines, 1) if k > start and line[:1] not in ("", "%")]
    require_shape(len(rows), len(names))
    records = [_arff_row(lines[row - 1], row, len(names)) for row in rows]
    return names, Cells.of_rows(records, rows), nominal


def _for_scipy(line: str) -> str:
    """It knows no double quotes, no strings, few dates and none of KEEL's additions.

    Strings and dates are told by their cells, like any other text.
    """
    line = re.sub(r'(?i)^(@attribute\s+)"([^"]*)"', r"\1'\2'", line)
    line = re.sub(r"(?i)^@(inputs?|outputs?)\b.*", "%", line)
    return re.sub(r"(?i)\s(string|date(\s+['\"]?[yMd].*)?)$", " real", line)


def _arff_row(line: str, row: int, width: int) -> list[str]:
    if line.startswith("{"):
        raise InputError("Row {row} is in ARFF's sparse form, which is not supported.", row=row)
    cells = [
        re.sub(r"\\(.)", r"\1", cell[1:-1]) if cell.startswith(("'", '"')) else cell
        for cell in _ARFF_CELL.findall(line)
    ]
    if len(cells) != width:
        raise InputError(
            "Row {row} has {count} cells, but the table has {width} columns. Look for a "
            "missing cell, or a separator inside one.",
            row=row,
            count=len(cells),
            width=width,
        )
    return cells

"""From ARFF and LIBSVM to cells. These formats name their columns, so no layout is guessed."""

import html
import io
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from svm_core.arrays import Ints
from svm_core.errors import InputError
from svm_core.formats.libsvm_data import data_of_text
from svm_core.formats.tables.cells import NUMBER, TEXT, Cells
from svm_core.formats.tables.limits import require_shape


def read_libsvm(text: str) -> tuple[list[str], Cells]:
    data = data_of_text(text, require_shape)
    return ["label", *(f"x{k}" for k in data.indices)], _cells([data.y, *data.X.T], data.lines)


def read_arff(text: str) -> tuple[list[str], Cells, list[str]]:
    """The columns' names, the cells, and the names of the nominal columns."""
    from scipy.io import arff  # noqa: PLC0415 (slow to import, seldom needed)

    lines = text.splitlines()
    rows = sum(line.lstrip()[:1] not in ("", "%", "@") for line in lines)
    require_shape(rows, sum(line.lstrip()[:2].lower() == "@a" for line in lines))
    # SciPy keeps categories as ASCII, so other letters go through it as HTML writes them.
    escaped = "\n".join(lines).replace("&", "&amp;").encode("ascii", "xmlcharrefreplace").decode()
    try:
        data, meta = arff.loadarff(io.StringIO(escaped + "\n"))
    except Exception as error:  # SciPy passes on whatever its parsing runs into.
        raise InputError(
            "This ARFF file could not be read. Sparse rows and string attributes are not "
            "supported. The reader said: {cause}",
            cause=html.unescape(str(error))[:160] or type(error).__name__,
        ) from error
    names = [html.unescape(name).strip("'\"") for name in meta.names()]
    nominal = [name for name, kind in zip(names, meta.types(), strict=True) if kind == "nominal"]
    return names, _cells([data[name] for name in meta.names()], np.arange(len(data)) + 1), nominal


def _cells(arrays: list[NDArray[Any]], rows: Ints) -> Cells:
    types = [NUMBER if array.dtype.kind == "f" else TEXT for array in arrays]
    each_row = np.tile(np.array(types, np.uint8), (len(rows), 1))
    return Cells.of_columns(map(_texts, arrays), rows, types=each_row)


def _texts(array: NDArray[Any]) -> pa.Array:
    if array.dtype.kind == "f":
        return pc.cast(pa.array(array, from_pandas=True), pa.string()).fill_null("")
    return pa.array([html.unescape(text) for text in array.astype(str)], pa.string())

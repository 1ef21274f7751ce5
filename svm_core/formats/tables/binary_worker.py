"""Read a workbook or a MATLAB file, as a program of its own. `binary.py` runs it and says why.

It takes the file on standard input and prints JSON. To start quickly, it imports nothing of ours.
"""

import io
import json
import math
import sys
import zipfile
from collections.abc import Iterable, Iterator
from datetime import date, time, timedelta
from typing import Any
from xml.etree import ElementTree

import python_calamine as calamine

Merge = tuple[tuple[int, int], tuple[int, int]]
"""The first and the last cell, as (row, column) from 0."""

_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def typed(value: object) -> tuple[str, str]:
    """A cell's text, and the letter for its type that cells.py knows."""
    match value:
        case bool():
            return str(value).upper(), "b"
        case float() if not math.isfinite(value):
            return str(value).replace("nan", ""), "t"
        case float() | int():
            return repr(value).removesuffix(".0"), "n"
        case date() | time():
            return str(value), "d"
        case timedelta():
            minutes, seconds = divmod(round(value.total_seconds()), 60)
            return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}", "t"
        case calamine.CellError():
            return value.value, "t"
    return str(value), "t"


def as_json(rows: Iterable[tuple[int, list[Any]]], most_rows: int) -> dict[str, Any]:
    """One row beyond the limit is enough to have the table refused."""
    found: dict[str, list[Any]] = {"rows": [], "texts": [], "types": []}
    for number, values in rows:
        if values.count("") < len(values) and len(found["rows"]) <= most_rows:
            texts, types = zip(*map(typed, values), strict=True)
            found["rows"].append(number)
            found["texts"].append(texts)
            found["types"].append("".join(types))
    return found


def read_workbook(content: bytes, wanted: str | None, most_rows: int) -> dict[str, Any]:
    book = calamine.load_workbook(io.BytesIO(content))
    is_ods = b"opendocument.spreadsheet" in content[:200]
    names = [
        sheet.name
        for sheet in book.sheets_metadata
        if sheet.typ == calamine.SheetTypeEnum.WorkSheet
        and (sheet.visible == calamine.SheetVisibleEnum.Visible or sheet.name == wanted)
    ]
    if wanted is not None and wanted not in names:
        return {"fault": "no such sheet", "names": names}
    sheets = [
        book.get_sheet_by_name(name, load_merged_cells=not is_ods)
        for name in ([wanted] if wanted else names)
    ]
    # A cover or a page of notes is small beside the table.
    sizes = [sum(len(row) - row.count("") for row in _values(sheet)) for sheet in sheets]
    sheet = next(one for one, size in zip(sheets, sizes, strict=True) if 2 * size >= max(sizes))
    top, left = sheet.start or (0, 0)
    values = _values(sheet)
    merges = ods_merges(content, sheet.name) if is_ods else sheet.merged_cell_ranges
    for (first, column), (last, _) in merges:
        # A cell merged down over several rows speaks for each of them.
        if first >= top and 0 <= column - left < sheet.width:
            for row in values[first - top + 1 : last - top + 1]:
                row[column - left] = values[first - top][column - left]
    rows = ([""] * left + row for row in values)  # Columns without a name keep their letters.
    table = as_json(enumerate(rows, start=top + 1), most_rows)
    return table | {"sheet": sheet.name, "names": names}


def _values(sheet: calamine.CalamineSheet) -> list[list[Any]]:
    return sheet.to_python(preserve_errors=True)


def ods_merges(content: bytes, name: str) -> Iterator[Merge]:
    """Calamine gives the merged ranges of every format but this one."""
    xml = zipfile.ZipFile(io.BytesIO(content)).read("content.xml")
    if b"number-rows-spanned" not in xml:
        return
    tables = ElementTree.fromstring(xml).iter(f"{_ODS}table")
    row = 0
    for line in next(t for t in tables if t.get(f"{_ODS}name") == name).iter(f"{_ODS}table-row"):
        column = 0
        for cell in line:
            if (span := int(cell.get(f"{_ODS}number-rows-spanned", 1))) > 1:
                yield (row, column), (row + span - 1, column)
            column += int(cell.get(f"{_ODS}number-columns-repeated", 1))
        row += int(line.get(f"{_ODS}number-rows-repeated", 1))


def read_matlab(content: bytes, most_rows: int) -> dict[str, Any]:
    import numpy as np  # noqa: PLC0415 (workbooks should not wait for these)
    from scipy import io as matlab  # noqa: PLC0415
    from scipy import sparse  # noqa: PLC0415

    names = [name for name, *_ in matlab.whosmat(io.BytesIO(content))]
    wanted = [next((n for n in pair if n in names), "") for pair in (("X", "x"), ("y", "Y"))]
    loaded = matlab.loadmat(io.BytesIO(content), variable_names=wanted)
    arrays = [loaded[name] for name in wanted if name]
    arrays = [array.toarray() if sparse.issparse(array) else array for array in arrays]
    fault = {"fault": "no X and y", "names": names}
    if not wanted[0] or arrays[0].ndim != 2 or arrays[0].dtype.kind not in "biuf":
        return fault
    X = arrays[0].astype(float)
    # The labels may be numbers, a char array, or a cell array of strings.
    targets = [[np.asarray(label).item() for label in y.ravel()] for y in arrays[1:]]
    if any(len(y) not in X.shape for y in targets):
        return fault
    if any(len(y) != len(X) for y in targets):
        X = X.T  # One example a column, as some courses have it.
    header = [f"x{k + 1}" for k in range(X.shape[1])] + ["y"] * len(targets)
    rows = (row.tolist() + [y[k] for y in targets] for k, row in enumerate(X[: most_rows + 1]))
    table = as_json(enumerate(rows, start=1), most_rows)
    return table | {"header": header, "names": [name for name in names if name not in wanted]}


def main() -> None:
    request, content = json.loads(sys.stdin.buffer.readline()), sys.stdin.buffer.read()
    try:
        if request["is_matlab"]:
            found = read_matlab(content, request["most_rows"])
        else:
            found = read_workbook(content, request["sheet"], request["most_rows"])
    except calamine.PasswordError:
        found = {"fault": "password"}
    except calamine.CalamineError as error:
        found = {"fault": "too large" if "limit exceeded" in str(error) else "damaged"}
    sys.stdout.write(json.dumps(found))


if __name__ == "__main__":
    main()

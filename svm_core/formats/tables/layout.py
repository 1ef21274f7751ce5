"""Which rows are the title, the header and the data. Whatever is left out is said."""

import re
from collections import Counter
from itertools import zip_longest
from typing import NamedTuple

from svm_core.errors import InputError, Remark
from svm_core.formats.tables.cells import Row
from svm_core.formats.tables.limits import SPARE
from svm_core.formats.tables.values import is_missing, is_number

_SUMMARY = re.compile(
    r"((grand )?totals?|sum|mean|average|median|maximum|minimum"
    r"|合计|总计|总分|标准差|(平均|最高|最低|最大|最小)[值分]?)[:：]?",
    re.IGNORECASE,
)


class Layout(NamedTuple):
    names: list[str]
    body: list[Row]
    """All of the same width as `names`."""
    has_header: bool
    remarks: list[Remark]


def lay_out(rows: list[Row], delimiter: str, header: bool | None) -> Layout:
    """`header` says whether there is one, or None to judge by the cells."""
    if not any(_filled(row) > 1 for row in rows):
        raise InputError("No table was found. It needs rows of at least two columns.")
    width = Counter(len(row.cells) for row in rows if len(row.cells) > 1).most_common(1)[0][0]
    numeric = _numeric_columns(rows, width)
    head, start = _find_header(rows, numeric, header)
    body = _without_footer([row for row in rows[start:] if not _is_aside(row, head)], numeric)
    if not body:
        raise InputError("The file has no rows.")
    names = _header_cells(head, body, delimiter) if head else [""] * max(width, *map(_reach, body))
    _require_even(body, len(names), delimiter)

    kept = {row.number for row in body} | {head.number if head else 0}
    skipped = [row.number for row in rows if row.number not in kept]
    remark = Remark("Left out as titles, notes or totals: rows {rows}.", rows=listed(skipped))
    for _, cells in body:
        cells[len(names) :] = [""] * (len(names) - len(cells))  # Cut or pad.
    return Layout(names, body, head is not None, [remark] * bool(skipped))


def listed(numbers: list[int]) -> str:
    first = ", ".join(map(str, numbers[:8]))
    return f"{first} … ({len(numbers)})" if len(numbers) > 8 else first


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _reach(row: Row) -> int:
    """Up to its last cell with something in it."""
    reach = len(row.cells)
    while not row.cells[reach - 1]:
        reach -= 1
    return reach


def _numeric_columns(rows: list[Row], width: int) -> set[int]:
    """Judged by the later rows, where no title or header can be."""
    full = [row.cells for row in rows[:200] if len(row.cells) >= width - 1 and _filled(row) > 1]
    found = set()
    for k, column in enumerate(zip_longest(*full[min(len(full) // 2, SPARE) :], fillvalue="")):
        known = [cell for cell in column[:30] if not is_missing(cell)]
        if known and 2 * sum(map(is_number, known)) >= len(known):
            found.add(k)
    return found


def _looks_like_data(row: Row, numeric: set[int]) -> bool:
    cells = [row.cells[k] if k < len(row.cells) else "" for k in numeric]
    numbers = sum(map(is_number, cells))
    return numbers > sum(not is_missing(cell) for cell in cells) - numbers


def _find_header(rows: list[Row], numeric: set[int], header: bool | None) -> tuple[Row | None, int]:
    """The header if there is one, and where the data starts."""
    top = rows[:SPARE]
    usual = max(map(_filled, rows[min(len(rows) // 2, SPARE) : 200]))
    wide = [k for k, row in enumerate(top) if 2 * _filled(row) > usual and _filled(row) > 1] or [0]
    if not numeric:
        first = max(wide, key=lambda k: min(_filled(top[k]), usual))
        has_header = not _recurs(rows[first], rows[first + 1 :]) if header is None else header
        return (rows[first], first + 1) if has_header else (None, first)

    data = [k for k in wide if _looks_like_data(top[k], numeric)] or [len(top)]
    start = next((k for k in data if not _is_worded(rows, k + 1, numeric, usual)), data[0])
    above = [k for k in wide if k < start]
    if above and header is not False:
        fullest = max(min(_filled(top[k]), usual) for k in above)
        lines = [k for k in above if min(_filled(top[k]), usual) == fullest]
        # A title cut into words is wider than the table, and a row of units comes second.
        best = min(lines, key=lambda k: (len(top[k].cells) > len(rows[-1].cells) + 1, k))
        if _is_data_with_gaps(top[best], numeric) and header is None:
            return None, best
        gappy = (k for k in range(best + 1, start) if not _is_units(top[k], numeric))
        return top[best], next(gappy, start)
    is_header = header
    if header is None:
        is_header = _counts_up(rows, start, numeric) or _names_an_end(rows[start:], numeric)
    start = min(start, len(rows) - 1)
    return (rows[start], start + 1) if is_header else (None, above[0] if above else start)


def _has_words(row: Row, numeric: set[int]) -> bool:
    own = (cell for k, cell in enumerate(row.cells) if k in numeric)
    return any(not (is_missing(cell) or is_number(cell)) for cell in own)


def _is_units(row: Row, numeric: set[int]) -> bool:
    own = (cell for k, cell in enumerate(row.cells) if k in numeric)
    return _has_words(row, numeric) and not any(map(is_number, own))


def _is_worded(rows: list[Row], k: int, numeric: set[int], usual: int) -> bool:
    """Whether row k is a full row of words, so that a number above it was part of a title."""
    if k >= len(rows) or _filled(rows[k]) <= _filled(rows[k - 1]):
        return False
    return _filled(rows[k]) >= usual and not any(map(is_number, rows[k].cells))


def _is_data_with_gaps(row: Row, numeric: set[int]) -> bool:
    return not _has_words(row, numeric) and len(numeric) > 1


def _recurs(row: Row, others: list[Row]) -> bool:
    """A header's words do not come again in their own columns."""
    return any(
        a == b != "" for other in others[:200] for a, b in zip(row.cells, other.cells, strict=False)
    )


def _counts_up(rows: list[Row], start: int, numeric: set[int]) -> bool:
    """Whether a row is like 0, 1, 2 or 2021, 2022, 2023, and the rows under it are not."""

    def is_counting(row: Row) -> bool:
        cells = [cell for k, cell in enumerate(row.cells) if k in numeric and cell.isdecimal()]
        return len(cells) >= max(2, len(numeric) - 1) and all(
            int(cell) == int(cells[0]) + k for k, cell in enumerate(cells)
        )

    if start >= len(rows) or not is_counting(first := rows[start]):
        return False
    below = rows[start + 1 : start + 200]
    words = Row(0, ["" if k in numeric else cell for k, cell in enumerate(first.cells)])
    has_own_words = any(words.cells) and not _recurs(words, below)
    is_from_zero = first.cells[:2] in (["0", "1"], ["", "0"]) and len(numeric) > 2
    return (has_own_words or is_from_zero) and not any(map(is_counting, below))


def _names_an_end(rows: list[Row], numeric: set[int]) -> bool:
    """Whether the first row is like 400, 410, label: a word over a column of numbers alone."""
    if not rows:
        return False
    ends = numeric & {0, len(rows[0].cells) - 1}
    return _has_words(rows[0], ends) and not any(_has_words(row, ends) for row in rows[1:200])


def _is_aside(row: Row, head: Row | None) -> bool:
    """A comment, or the header again where two files were joined."""
    return bool(head and row.cells == head.cells) or row.cells[0][:2] in ("#", "# ")


def _without_footer(body: list[Row], numeric: set[int]) -> list[Row]:
    def is_footer(row: Row) -> bool:
        first = next(filter(None, row.cells))
        is_note = _filled(row) == 1 or (bool(numeric) and not _looks_like_data(row, numeric))
        is_note &= not is_number(first) and (_has_words(row, numeric) or _filled(row) == 1)
        is_total = _SUMMARY.fullmatch(first) and not any(
            first in other.cells for other in body[:-3] if other is not row
        )
        return bool(is_total or (is_note and not any(map(is_number, row.cells[:1]))))

    end = len(body)
    while end > max(1, len(body) - SPARE) and is_footer(body[end - 1]):
        end -= 1
    return body[:end]


def _header_cells(head: Row, body: list[Row], delimiter: str) -> list[str]:
    names = [re.sub(r"^# *(?=\S)", "", head.cells[0]), *head.cells[1:]]
    if delimiter == " " and names[0] == "#" and len(names) > len(body[0].cells):
        names.pop(0)  # NumPy's comment mark.
    widest = max(map(_reach, body))
    if not delimiter:  # In a workbook every cell knows its column.
        return names + [""] * (widest - len(names))
    firsts = [row.cells[0] for row in body]
    is_named = not any(map(is_number, firsts)) or all(cell.isdecimal() for cell in firsts)
    is_short = all(len(row.cells) == len(names) + 1 for row in body) and widest > len(names)
    if is_short and is_named and len(set(firsts)) == len(firsts):
        return ["", *names]  # R writes no name over its row names.
    return names


def _require_even(body: list[Row], width: int, delimiter: str) -> None:
    """A row may leave off its last cell, as unlabelled ones do. Any other misfit may be shifted."""
    width_used = max(min(_reach(row), width) for row in body)
    shifted = _possibly_shifted(body, width_used)
    for row in body if delimiter else ():
        is_short = len(row.cells) < min(width_used, SPARE) - 1
        if delimiter == " " and len(row.cells) < width:
            is_short = len(row.cells) < width - 1 or not is_number(row.cells[-1])
        if is_short or _reach(row) > width or row.number in shifted:
            raise InputError(
                "Row {row} has {count} cells, but the table has {width} columns. Look for a "
                "missing cell, or a separator inside one.",
                row=row.number,
                count=len(row.cells),
                width=width,
            )


def _possibly_shifted(body: list[Row], width: int) -> set[int]:
    """Short rows among full ones, whose last cell would suit the last column too."""
    lasts = {row.cells[width - 1] for row in body if len(row.cells) >= width} - {""}
    end = max(k for k, row in enumerate(body) if len(row.cells) >= width)
    short = [row for row in body[:end] if len(row.cells) < width]
    takes_numbers = bool(short) and any(map(is_number, lasts))
    return {
        number
        for number, cells in short
        if cells[-1] in lasts or (takes_numbers and is_number(cells[-1]))
    }

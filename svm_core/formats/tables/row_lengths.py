"""In a text file, a row of the wrong length may have its cells in the wrong columns."""

import numpy as np

from svm_core.arrays import Bools
from svm_core.errors import Question
from svm_core.formats.tables.cells import Cells, is_among
from svm_core.formats.tables.numbers import parse_number
from svm_core.formats.tables.options import ReadOptions


def with_row_names(names: list[str], body: Cells) -> list[str]:
    """R writes no name over its row names, so that every row is one cell longer than the header."""
    if not (names and (body.lengths == len(names) + 1).all() and body.filled[:, len(names)].any()):
        return names
    firsts = body.columns[0].to_pylist()
    is_named = all(map(str.isdecimal, firsts)) or not any(map(parse_number, firsts))
    return ["", *names] if is_named and len(set(firsts)) == len(firsts) else names


def require_even(
    body: Cells, names: list[str], header_row: int | None, separator: str, options: ReadOptions
) -> None:
    """Only the last rows may leave off several cells. In any other, the cells may have shifted."""
    reach = body.filled.shape[1] - body.filled[:, ::-1].argmax(axis=1)
    width = len(names) or int(max(np.bincount(body.lengths).argmax(), body.lengths[0]))
    # Spaces cannot mark an empty cell, so more names than cells means a space in a name.
    is_misfit = (reach > width) | (separator == " " and body.lengths.max() < width)
    is_misfit |= _may_have_shifted(body, min(width, int(reach.max())))
    is_misfit &= ~np.isin(body.rows, options.keep_rows) | (reach > width)
    if header_row and is_misfit.all():
        raise Question(
            "Row {row} has {count} names, but the rows below have {width} cells. Look for a "
            "separator inside a name or a number.",
            [options.leaving_out(header_row)],
            row=header_row,
            count=width,
            width=int(reach.max()),
        )
    for first in np.flatnonzero(is_misfit)[:1]:
        raise Question(
            "Row {row} has {count} cells, but the table has {width} columns. Look for a "
            "missing cell, or a separator inside one.",
            [options.leaving_out(body.rows[first])],
            row=int(body.rows[first]),
            count=int(body.lengths[first]),
            width=width,
        )


def _may_have_shifted(body: Cells, width: int) -> Bools:
    """Short rows among full ones, unless only the last cell can be the one that is absent."""
    is_short = body.lengths < width
    is_short[np.flatnonzero(~is_short)[-1] :] = False
    one_short = np.flatnonzero(is_short & (body.lengths == width - 1))
    if len(one_short):
        lasts = set(body.columns[width - 1].unique().to_pylist()) - {""}
        is_number = body.numbers(width - 2).is_number
        suits_last = is_among(body.columns[width - 2], lasts)
        suits_last |= is_number & any(map(parse_number, lasts))
        is_stray = ~is_number & body.filled[:, width - 2] & is_number[body.lengths >= width].all()
        is_short[one_short] = (suits_last | is_stray)[one_short]
    return is_short

"""Totals and subtotals, known by their arithmetic and never by a word such as "Total"."""

from functools import partial
from itertools import chain, takewhile

import numpy as np

from svm_core.arrays import Bools, Floats, Ints
from svm_core.errors import Checkpoint
from svm_core.formats.tables.arithmetic import LIKELY, Arithmetic
from svm_core.formats.tables.cells import Cells

SURE = 6
"""The weight that proves a total on its own."""
_UNMARKED = 3
"""What a row needs on top, if it has no gap and no word of its own."""

_MOST_CLOSING_ROWS = 8


def find_totals(
    cells: Cells, values: Floats, sure: float, checkpoint: Checkpoint
) -> tuple[Bools, bool]:
    """Which rows are totals, and whether the last row may be one without being proven so.

    `values` has each cell's number, or NaN. `sure` is the weight that is taken as proof.
    """
    with np.errstate(all="ignore"):  # Huge numbers may overflow, and then simply do not match.
        rows = Arithmetic(cells, values)
        is_total = _totals_below(rows, sure, checkpoint)
        if not is_total.any() and rows.may_open_with_a_sum():
            # Totals that stand above their rows are found by reading upwards.
            upwards = Arithmetic(cells.upside_down(), values[::-1])
            is_total = _totals_below(upwards, sure, checkpoint)[::-1]
        return is_total, not is_total[-1] and _is_last_row_likely(rows, is_total)


def _is_last_row_likely(rows: Arithmetic, is_total: Bools) -> bool:
    """A small table adds up too easily for a doubt to be worth a question."""
    last, above = rows.count - 1, np.flatnonzero(~is_total[:-1])
    return len(above) >= 10 and rows.stands_out(last, above) and rows.weight(last, above) >= LIKELY


def _totals_below(rows: Arithmetic, sure: float, checkpoint: Checkpoint) -> Bools:
    is_total = np.zeros(rows.count, bool)
    is_total[_subtotals(rows, sure, checkpoint)] = True
    is_total[_closing_rows(rows, sure, is_total)] = True
    return is_total


def _subtotals(rows: Arithmetic, sure: float, checkpoint: Checkpoint) -> list[int]:
    """Rows that sum up the rows above them, back to an earlier such row."""
    first = int(rows.opens_with_a_grand_total())
    is_total, starts, proof = np.zeros(rows.count, bool), [first], 0.0
    while found := _next_subtotal(rows, starts, is_total):
        checkpoint()
        row, group, weight = found
        is_total[row] = True
        starts.append(row + 1)
        # Only what is beyond likely counts as proof, and few rows prove little.
        proof += np.clip(weight - LIKELY, 0, len(group) - 1)
    # Real subtotals go on down the table. A chance run of them ends early.
    if proof < sure - LIKELY * (2 * starts[-1] > rows.count):
        return []
    is_total[0] = first and rows.weight(0, np.flatnonzero(~is_total)[1:]) >= sure
    return np.flatnonzero(is_total).tolist()


def _next_subtotal(
    rows: Arithmetic, starts: list[int], is_total: Bools
) -> tuple[int, Ints, float] | None:
    start, is_first = starts[-1], len(starts) == 1
    # Right under a subtotal may stand a total of the last few groups.
    tries = [(start, earlier) for earlier in starts[-2 : -_MOST_CLOSING_ROWS - 2 : -1]]
    tries = tries if start < rows.count and rows.may_be_a_sum(start) else []
    for row, first in chain(tries, ((row, start) for row in rows.candidates(start))):
        group = first + np.flatnonzero(~is_total[first:row])
        # A row that merely repeats the first one is no total of it.
        is_repeat = is_first and len(group) == 1 and not rows.oddness(row, group, allowed_gaps=0)
        # Among totals that have gaps, a full row is data that happens to add up.
        is_fuller = not is_first and first == start and rows.is_fuller(row, start - 1)
        if not (is_repeat or is_fuller):
            # After one subtotal another is no surprise, and one of a single row proves nothing.
            needed: float = LIKELY - (not is_first or len(group) == 1)
            if not rows.stands_out(row, group):
                needed += _UNMARKED + 1 if len(group) > 2 else np.inf
            if (weight := rows.weight(row, group)) >= needed:
                return row, group, weight
    return None


def _closing_rows(rows: Arithmetic, sure: float, is_subtotal: Bools) -> list[int]:
    """A last sum or mean of all the rows, with any other statistics that stand beside it.

    The others prove nothing, since in a column of few values every one is a minimum or a median.
    """
    for end in range(rows.count - 1, max(rows.count - _MOST_CLOSING_ROWS, 3) - 1, -1):
        above, block = np.flatnonzero(~is_subtotal[:end]), range(end, rows.count)
        if not rows.stands_out(end, above):
            # A spreadsheet's automatic sum under columns of numbers has nothing to mark it.
            if len(block) == 1 and rows.weight(end, above) >= sure + _UNMARKED:
                return [end]
            continue
        if proven := [row for row in block if rows.weight(row, above) >= sure]:
            run = list(takewhile(partial(rows.is_statistic, group=above), block))
            if proven[0] in run:
                return run
    return []

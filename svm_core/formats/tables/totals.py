"""Totals and subtotals, known by their arithmetic and never by a word such as "Total".

Small numbers add up by chance, as 1, 2, 3 do. So a row's arithmetic is weighed, in digits: a match
that chance would bring once in a thousand tries is worth 3. `_Rows.weight` does the weighing.
"""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import partial
from itertools import chain, takewhile
from typing import Any

import numpy as np

from svm_core.arrays import Bools, Floats, Ints
from svm_core.errors import Checkpoint
from svm_core.formats.tables.cells import Cells, is_among

SURE = 6
"""The weight that proves a total on its own."""
_LIKELY = 3
"""The weight that a subtotal needs. Only what it has beyond that counts as proof."""
_UNEXPLAINED = -2
"""The weight of a number that is no statistic of its column."""

_MOST_CLOSING_ROWS = _MOST_COLUMNS = 8
_ROWS_AT_ONCE = 256

Statistic = Callable[[Floats], Any]


def _sample_deviation(values: Floats) -> float:
    return float(np.std(values, ddof=1)) if len(values) > 1 else np.nan


_SUM_OR_MEAN: list[Statistic] = [np.sum, np.mean]
"""A row of totals often has sums in some columns and means in others."""
_OTHERS: list[Statistic] = [np.min, np.max, np.median, np.std, _sample_deviation]


def find_totals(cells: Cells, values: Floats, sure: float, checkpoint: Checkpoint) -> Bools:
    """`values` has each cell's number, or NaN."""
    is_total = np.zeros(len(cells), bool)
    with np.errstate(all="ignore"):  # Huge numbers may overflow, and then simply do not match.
        rows = _Rows(cells, values)
        is_total[_subtotals(rows, sure, checkpoint)] = True
        is_total[_closing_rows(rows, sure, is_total)] = True
        if not is_total.any() and rows.may_open_with_a_sum():
            # Totals that stand above their rows are found by reading upwards.
            upwards = np.arange(len(cells))[::-1]
            rows = _Rows(cells.reordered(upwards), values[upwards])
            is_total[upwards[_subtotals(rows, sure, checkpoint)]] = True
    return is_total


def _subtotals(rows: "_Rows", sure: float, checkpoint: Checkpoint) -> list[int]:
    """Rows that stand out, and sum up the rows above them back to an earlier such row."""
    is_total, starts, proof = np.zeros(rows.count, bool), [0], 0.0
    while found := _next_subtotal(rows, starts, is_total):
        checkpoint()
        row, group, weight = found
        is_total[row] = True
        starts.append(row + 1)
        # Columns that rise in step can match with many digits, so few rows prove little.
        proof += np.clip(weight - _LIKELY, 0, len(group) - 1)
    return np.flatnonzero(is_total).tolist() if proof >= sure - _LIKELY else []


def _next_subtotal(
    rows: "_Rows", starts: list[int], is_total: Bools
) -> tuple[int, Ints, float] | None:
    start = starts[-1]
    # Right under a subtotal may stand a total of the last few groups.
    tries = [(start, earlier) for earlier in starts[-2 : -_MOST_CLOSING_ROWS - 2 : -1]]
    tries = tries if start < rows.count and rows.may_be_a_sum(start) else []
    for row, first in chain(tries, ((row, start) for row in rows.candidates(start))):
        group = first + np.flatnonzero(~is_total[first:row])
        # A row that repeats the first one is no total of it.
        if len(group) > (start == 0) and rows.stands_out(row, group):
            weight = rows.weight(row, group, _SUM_OR_MEAN)
            if weight >= _LIKELY - (start > 0):  # After one subtotal, another is no surprise.
                return row, group, weight
    return None


def _closing_rows(rows: "_Rows", sure: float, is_subtotal: Bools) -> list[int]:
    """The last few rows, if each is a statistic of all the rows above them."""
    best: tuple[float, list[int]] = (sure, [])
    for end in range(max(rows.count - _MOST_CLOSING_ROWS, 3), rows.count):
        above, block = np.flatnonzero(~is_subtotal[:end]), range(end, rows.count)
        weigh = partial(_closing_weight, rows, above)
        weights = list(takewhile(lambda weight: weight >= 1, map(weigh, block)))
        if len(weights) == len(block):
            best = max(best, (sum(weights), list(block)))
    return best[1]


def _closing_weight(rows: "_Rows", above: Ints, row: int) -> float:
    if rows.stands_out(row, above):
        choices = [_SUM_OR_MEAN, *([one] for one in _OTHERS)]
        return max(rows.weight(row, above, statistics) for statistics in choices)
    # A spreadsheet's automatic sum under columns of numbers has nothing to mark it.
    return 0 if rows.has_words(row) else rows.weight(row, above, [np.sum])


class _Rows:
    def __init__(self, cells: Cells, values: Floats) -> None:
        self._cells, self._values, self.count = cells, values, len(cells)
        self._is_number = ~np.isnan(values)
        addends = np.where(self._is_number, values, 0)
        self._running = np.cumsum(addends, axis=0)
        self._has_one_sign = (addends.min(axis=0) >= 0) | (addends.max(axis=0) <= 0)

    def weight(self, row: int, group: Ints, statistics: Sequence[Statistic]) -> float:
        """How strongly the row's numbers show that each is one of these statistics of the group."""
        columns = np.flatnonzero(self._is_number[row])
        if len(columns) > _MOST_COLUMNS:
            columns = columns[np.linspace(0, len(columns) - 1, _MOST_COLUMNS).astype(int)]
        digits, size = 0.0, 0.0
        for k in columns:
            value, others = float(self._values[row, k]), self._values[group, k]
            others = others[~np.isnan(others)]
            found = [_match(value, others, one) for one in statistics if len(others)]
            digits += max(
                (one for one in found if one is not None), default=_unmatched(value, others)
            )
            # A sum also shows itself by being far larger than what it sums.
            if found and found[0] and statistics[0] is np.sum:
                size = max(size, 2 * np.log2(abs(value) / np.abs(others).max()))
        # One gap may be a target that is left open. Further gaps are what totals have.
        gaps = float(np.clip(self._gaps(row, group) - 1, 0, 2))
        return digits + size + gaps * (digits > 0)

    def candidates(self, start: int) -> Iterator[int]:
        """The rows that come near the sum of those from `start` on, or near their mean."""
        before = self._running[start - 1] if start else 0
        for top in range(start + 1, self.count, _ROWS_AT_ONCE):
            values = self._values[top : top + _ROWS_AT_ONCE]
            sums = self._running[top - 1 : top - 1 + len(values)] - before
            is_near = _is_near(values, sums)
            is_candidate = (is_near & self._has_one_sign).any(axis=1) | _is_most(is_near, values)
            if top == start + 1:
                means = sums / np.arange(1, len(values) + 1)[:, None]
                filled = self._cells.filled[start : top + len(values)]
                has_gap = (filled[:-1] > filled[1:]).any(axis=1)
                is_candidate |= has_gap & _is_most(_is_near(values, means), values)
            yield from (top + np.flatnonzero(is_candidate)).tolist()

    def may_be_a_sum(self, row: int) -> bool:
        """A total of subtotals is larger than the last of them."""
        return bool((np.abs(self._values[row]) > np.abs(self._values[row - 1])).any())

    def may_open_with_a_sum(self) -> bool:
        below = np.vstack((self._running[2:_ROWS_AT_ONCE], self._running[-1])) - self._running[0]
        return bool((_is_near(self._values[:1], below) & self._has_one_sign).any())

    def has_words(self, row: int) -> bool:
        return bool((self._cells.filled[row] & ~self._is_number[row]).any())

    def _gaps(self, row: int, group: Ints) -> int:
        """How many cells it lacks that most of the group has."""
        blanks = np.flatnonzero(~self._cells.filled[row])
        return sum(self._cells.filled[group, k].mean() > 0.5 for k in blanks)

    def stands_out(self, row: int, group: Ints) -> bool:
        """Whether it has a gap, or a word that none of the group has."""
        words = np.flatnonzero(self._cells.filled[row] & ~self._is_number[row])
        columns = (self._cells.columns[k] for k in words)
        is_shared = (is_among(one.take(group), [one[row].as_py()]).any() for one in columns)
        return self._gaps(row, group) > 0 or not all(is_shared)


def _match(value: float, others: Floats, statistic: Statistic) -> float | None:
    """If the value is this statistic as far as its digits go, how many digits that proves."""
    last_place = _last_place(value)
    rounding = min(last_place, 1) / 2
    if statistic is np.sum and last_place < 1:
        rounding *= len(others) ** 0.5  # The addends may have been rounded for show, too.
    error = abs(value - float(statistic(others)))
    if not error <= min(rounding + 1e-12 * abs(value), 0.02 * abs(value)):
        return None
    if statistic is np.sum:  # It could have been any number of its size.
        return float(np.log10(1 + abs(value) / last_place))
    if repeats := np.count_nonzero(others == value):  # It is as likely as its repeats show.
        return float(np.log10(len(others) / repeats))
    # It could have been any of the usual values, unless it has more decimals than they.
    is_finer = last_place < min(map(_last_place, others[:20].tolist())) and len(others) > 2
    spread = 2 * np.ptp(np.percentile(others, (25, 75)))
    return float(np.log10(1 + spread / last_place)) + 2 * is_finer


def _unmatched(value: float, others: Floats) -> float:
    """A total may repeat its group's key, go on numbering the rows, or count them."""
    is_explained = len(others) and value in (others[-1], others[-1] + 1, len(others))
    return 0 if is_explained else _UNEXPLAINED


def _last_place(value: float) -> float:
    """Of its significant digits: 10 for 680, and 0.01 for 2.75."""
    return 10.0 ** int(Decimal(f"{value:.12g}").normalize().as_tuple().exponent)


def _is_near(values: Floats, results: Floats) -> Bools:
    return np.asarray(np.abs(values - results) < 0.02 * np.abs(values))


def _is_most(is_near: Bools, values: Floats) -> Bools:
    return np.asarray(2 * is_near.sum(axis=1) > (~np.isnan(values)).sum(axis=1))

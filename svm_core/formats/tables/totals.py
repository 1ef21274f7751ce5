"""Totals and subtotals, known by their arithmetic and never by a word such as "Total".

Small numbers add up by chance, as 1, 2, 3 do. So each rule asks for more than one equation.
"""

import re

import numpy as np
import pandas as pd

from svm_core.arrays import Bools, Floats, Ints
from svm_core.errors import Checkpoint
from svm_core.formats.tables.cells import Cells, is_among

_MOST_CLOSING_ROWS = 8
_ROWS_AT_ONCE = 256


def find_totals(cells: Cells, values: Floats, checkpoint: Checkpoint) -> Bools:
    """`values` has each cell's number, or NaN."""
    is_total = np.zeros(len(cells), bool)
    with np.errstate(all="ignore"):  # Huge numbers may overflow, and then simply do not match.
        arithmetic = _Arithmetic(cells, values)
        is_total[arithmetic.subtotals(checkpoint)] = True
        is_total[arithmetic.closing_rows(is_total)] = True
    return is_total


class _Arithmetic:
    def __init__(self, cells: Cells, values: Floats) -> None:
        self._cells, self._values = cells, values
        self._is_number = ~np.isnan(values)
        self._addends = np.where(self._is_number, values, 0)
        self._running = np.cumsum(self._addends, axis=0)
        self._counts = self._is_number.sum(axis=0)

    def subtotals(self, checkpoint: Checkpoint) -> list[int]:
        """Rows that stand out, and sum the rows above them back to the last such row."""
        found: list[int] = []
        groups: list[Ints] = []
        start = proof = 0
        while (row := self._next_subtotal(start, found)) is not None:
            checkpoint()
            groups.append(np.arange(start, row))
            found.append(row)
            proof += self._rows_summed(row, groups[-1]) - 1
            while self._sums_groups(found[-1] + 1, groups):
                found.append(found[-1] + 1)
            start = found[-1] + 1
        # A chance run of sums ends after a few rows. Real subtotals go on down the table.
        return found if proof >= (4 if 2 * start > len(self._cells) else 12) else []

    def _next_subtotal(self, start: int, found: list[int]) -> int | None:
        before = self._running[start - 1] if start else 0
        for top in range(start + 1, len(self._cells), _ROWS_AT_ONCE):
            values = self._values[top : top + _ROWS_AT_ONCE]
            sums = self._running[top - 1 : top - 1 + len(values)] - before
            for row in (top + np.flatnonzero(_is_nearly(values, sums))).tolist():
                group = np.arange(start, row)
                count = self._rows_summed(row, group)
                # A group of one row proves nothing, so its total must look like the last one.
                is_sum = count > 1 or (count and found and self._looks_like(row, found[-1], group))
                if is_sum and self._stands_out(row, group) and self._is_beyond_chance(row, group):
                    return int(row)
        return None

    def _sums_groups(self, row: int, groups: list[Ints]) -> bool:
        """Whether it is a total of the last few subtotals."""
        if row >= len(self._cells):
            return False
        latest = groups[:-_ROWS_AT_ONCE:-1]
        sums = np.cumsum(self._addends[[group[-1] + 1 for group in latest]], axis=0)
        counts = np.flatnonzero(_is_nearly(self._values[[row]], sums)) + 1
        spans = (np.concatenate(latest[:count]) for count in counts)
        return any(self._rows_summed(row, s) > 1 and self._stands_out(row, s) for s in spans)

    def closing_rows(self, is_subtotal: Bools) -> list[int]:
        """A last sum or mean of all the rows, with any other statistics that stand beside it."""
        count = len(self._cells)
        for end in range(count - 1, max(count - _MOST_CLOSING_ROWS, 3) - 1, -1):
            above, block = np.flatnonzero(~is_subtotal[:end]), range(end, count)
            if not self._stands_out(end, above) and self._has_words(end):
                break
            sums, counts = self._sums(above)
            proven = [
                row
                for row in block
                if self._is_sum(row, above, sums) or self._is_mean(row, above, sums / counts)
            ]
            if proven:
                strangers = (
                    r for r in block if r not in proven and not self._is_statistic(r, above)
                )
                run = list(range(end, next(strangers, count)))
                if proven[0] in run:
                    return run
        return []

    def _is_sum(self, row: int, above: Ints, sums: Floats) -> bool:
        """Most of its numbers are sums of three rows or more, or one is a sum of many."""
        is_sum = self._matches(row, sums, len(above))
        is_most = self._is_most(row, is_sum)
        if not is_sum.any() or self._rows_summed(row, above, needs_most=False) < (
            3 if is_most else 8
        ):
            return False
        is_marked = self._stands_out(row, above) or (is_most and not self._has_words(row))
        return is_marked and (len(above) >= 8 or self._is_beyond_chance(row, above))

    def _is_mean(self, row: int, above: Ints, means: Floats) -> bool:
        """A mean is an ordinary value, which takes many digits to prove."""
        is_mean = self._matches(row, means)
        is_exact = self._is_most(row, is_mean) and self._digits(row, is_mean) >= 6
        return is_exact and self._stands_out(row, above)

    def _sums(self, above: Ints) -> tuple[Floats, Floats]:
        """Each column's sum, and how many numbers went into it."""
        rest = np.ones(len(self._cells), bool)
        rest[above] = False  # These are few, so it is quicker to take them from the whole.
        sums = self._running[-1] - self._addends[rest].sum(axis=0)
        return sums, self._counts - self._is_number[rest].sum(axis=0)

    def _is_statistic(self, row: int, above: Ints) -> bool:
        known = pd.DataFrame(self._values[above])
        statistics = [known.sum(), known.count(), known.mean(), known.median(), known.min()]
        statistics += [known.max(), known.std(), known.std(ddof=0), known.var()]
        matches = (self._matches(row, one.to_numpy(float)) for one in statistics)
        return any(self._is_most(row, one) for one in matches) and self._stands_out(row, above)

    def _rows_summed(self, row: int, group: Ints, needs_most: bool = True) -> int:
        """How many of the group's numbers, zeros aside, add up to one of this row's."""
        addends = self._addends[group]
        is_sum = self._matches(row, addends.sum(axis=0), len(group))
        if needs_most and not self._is_most(row, is_sum):
            return 0
        counts = np.count_nonzero(addends, axis=0)
        # Numbers of both signs can sum to an ordinary value, which takes many digits to prove.
        if self._digits(row, is_sum) < 8:
            has_one_sign = (addends >= 0).all(axis=0) | (addends <= 0).all(axis=0)
            is_sum &= has_one_sign | (np.abs(self._addends[row]) > 2 * np.abs(addends).max(axis=0))
        return int(counts[is_sum].max(initial=0))

    def _matches(self, row: int, results: Floats, addends: int = 1) -> Bools:
        """Which of the row's numbers are these results, as far as their digits go."""
        values = self._values[row]
        matches: Bools = np.abs(values - results) <= 0.02 * np.abs(values)
        for k in np.flatnonzero(matches):
            decimals = len(repr(float(values[k])).removesuffix(".0").partition(".")[2])
            # The addends may have been rounded for show, too.
            rounding = 0.5 * 10.0**-decimals * (addends**0.5 if decimals else 1)
            matches[k] = abs(values[k] - results[k]) <= rounding + 1e-12 * abs(values[k])
        return matches

    def _is_most(self, row: int, matches: Bools) -> bool:
        return bool(2 * matches.sum() > self._is_number[row].sum())

    def _digits(self, row: int, columns: Bools) -> int:
        texts = (f"{value:.11e}".partition("e")[0] for value in self._values[row, columns])
        return sum(len(re.sub(r"\D", "", text).rstrip("0")) for text in texts)

    def _has_words(self, row: int) -> bool:
        return bool((self._cells.filled[row] & ~self._is_number[row]).any())

    def _stands_out(self, row: int, group: Ints) -> bool:
        """Whether it lacks a cell that most of the group has, or has a word that none has."""
        return self._has_gap(row, group) or bool(self._own_words(row, group))

    def _has_gap(self, row: int, group: Ints) -> bool:
        blanks = np.flatnonzero(~self._cells.filled[row])
        return bool((self._cells.filled[np.ix_(group, blanks)].mean(axis=0) > 0.5).any())

    def _is_beyond_chance(self, row: int, group: Ints) -> bool:
        """In a column of names every row has its own word, so a full row needs larger numbers."""
        is_sum = self._matches(row, self._addends[group].sum(axis=0), len(group))
        is_large = np.prod(np.abs(self._values[row, is_sum]).clip(1)) >= 100
        return bool(is_large or self._digits(row, is_sum) >= 4 or self._has_gap(row, group))

    def _own_words(self, row: int, group: Ints) -> set[str]:
        positions = np.flatnonzero(self._cells.filled[row] & ~self._is_number[row])
        cells = ((self._cells.columns[k], self._cells.columns[k][row].as_py()) for k in positions)
        return {word for column, word in cells if not is_among(column.take(group), [word]).any()}

    def _looks_like(self, row: int, total: int, group: Ints) -> bool:
        filled = self._cells.filled
        has_same_gaps = (filled[row] == filled[total]).all() and (filled[group] > filled[row]).any()
        words = [" ".join(self._own_words(k, group)).split() for k in (row, total)]
        return bool(has_same_gaps or set(words[0]) & set(words[1]))


def _is_nearly(values: Floats, sums: Floats) -> Bools:
    """A quick test of many rows: whether most numbers of each are close to its sums."""
    is_close = np.abs(values - sums) <= 0.02 * np.abs(values)
    is_most = 2 * is_close.sum(axis=1) > (~np.isnan(values)).sum(axis=1)
    return np.asarray(is_most & (is_close & (values != 0)).any(axis=1))

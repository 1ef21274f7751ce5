"""How strongly a row's numbers show that it sums up other rows.

Small numbers add up by chance, as 1, 2, 3 do. So the evidence is weighed, in digits: a match that
chance would bring once in a thousand tries is worth 3.
"""

from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from svm_core.arrays import Bools, Floats, Ints
from svm_core.formats.tables.cells import Cells, as_slice_if_possible, is_among

LIKELY = 3
"""The weight from which a row is taken seriously as a total."""
_UNEXPLAINED = -2
"""The weight of a number that is no statistic of its column."""
_MOST_COLUMNS = 8
_ROWS_AT_ONCE = 256

Statistic = Callable[[Floats], Any]


class Arithmetic:
    """A table's rows, with `values` holding each cell's number or NaN."""

    def __init__(self, cells: Cells, values: Floats) -> None:
        self._cells, self._values, self.count = cells, values, len(cells)
        self._is_number = ~np.isnan(values)
        addends = np.where(self._is_number, values, 0)
        self._running = np.cumsum(addends, axis=0)
        self._has_one_sign = (addends.min(axis=0) >= 0) | (addends.max(axis=0) <= 0)

    def _pairs(self, row: int, group: Ints) -> Iterator[tuple[float, Floats]]:
        """Some of the row's numbers, each with the group's numbers in its column."""
        columns = np.flatnonzero(self._is_number[row])
        if len(columns) > _MOST_COLUMNS:
            columns = columns[np.linspace(0, len(columns) - 1, _MOST_COLUMNS).astype(int)]
        rows = as_slice_if_possible(group)
        for k in columns:
            others = self._values[rows, k]
            yield float(self._values[row, k]), others[self._is_number[rows, k]]

    def weight(self, row: int, group: Ints) -> float:
        """How strongly the row shows that its numbers are the group's sums or means."""
        equations: list[tuple[Floats, float]] = []
        against = size = 0.0
        for value, others in self._pairs(row, group):
            found = {one: _match(value, others, one) for one in (np.sum, np.mean) if len(others)}
            if not (digits := [one for one in found.values() if one is not None]):
                against += _unmatched(value, others)
                continue
            equations.append((others[:_MOST_COLUMNS] / (value or 1), max(digits)))
            if found.get(np.sum):  # A sum also shows itself by being far larger than its parts.
                size = max(size, 2 * np.log2(abs(value) / np.abs(others).max()))
        weight = _independent(equations) + against + size
        return weight + (self.oddness(row, group) if weight > 1 else 0)

    def is_statistic(self, row: int, group: Ints) -> bool:
        """Whether it stands out, and most of its numbers are some statistic of their columns."""
        fits = [_is_a_statistic(value, others) for value, others in self._pairs(row, group)]
        is_summary = 2 * sum(fits) > len(fits) or self.weight(row, group) >= LIKELY
        return is_summary and self.stands_out(row, group)

    def candidates(self, start: int) -> Iterator[int]:
        """The rows that come near the sum of those from `start` on, or near their mean."""
        before = self._running[start - 1] if start else 0
        for top in range(start + 1, self.count, _ROWS_AT_ONCE):
            values = self._values[top : top + _ROWS_AT_ONCE]
            sums = self._running[top - 1 : top - 1 + len(values)] - before
            is_near = _is_near(values, sums)
            is_candidate = (is_near & self._has_one_sign).any(axis=1) | _is_most(is_near, values)
            if top == start + 1:
                means = sums / self._is_number[start : start + len(values)].cumsum(axis=0)
                is_candidate |= _is_most(_is_near(values, means, 0.005), values)
            yield from (top + np.flatnonzero(is_candidate)).tolist()

    def may_be_a_sum(self, row: int) -> bool:
        """A total of subtotals is larger than the last of them."""
        return bool((np.abs(self._values[row]) > np.abs(self._values[row - 1])).any())

    def may_open_with_a_sum(self) -> bool:
        below = np.vstack((self._running[2:_ROWS_AT_ONCE], self._running[-1])) - self._running[0]
        is_near = _is_near(self._values[:1], below) & self._has_one_sign
        return bool(is_near.any()) or self.opens_with_a_grand_total()

    def opens_with_a_grand_total(self) -> bool:
        """Subtotals count every row a second time, so it is half of all the rest."""
        half = (self._running[-1:] - self._running[0]) / 2
        return bool(_is_most(_is_near(self._values[:1], half), self._values[:1])[0])

    def _gaps(self, row: int, group: Ints) -> int:
        """How many cells it lacks that most of the group has."""
        blanks = np.flatnonzero(~self._cells.filled[row])
        return sum(self._cells.filled[group, k].mean() > 0.5 for k in blanks)

    def _own_words(self, row: int, group: Ints) -> Iterator[pa.Array]:
        """For each word that none of the group has, the group's cells in its column."""
        for k in np.flatnonzero(self._cells.filled[row] & ~self._is_number[row]):
            column = self._cells.columns[k]
            if not is_among(others := column.take(group), [column[row].as_py()]).any():
                yield others

    def stands_out(self, row: int, group: Ints) -> bool:
        """Whether it has a gap, or a word that none of the group has."""
        return self._gaps(row, group) > 0 or next(self._own_words(row, group), None) is not None

    def oddness(self, row: int, group: Ints, allowed_gaps: int = 1) -> int:
        """Up to 2, for gaps and for a new word among categories. One gap may be the target."""
        new = sum(4 * len(one.unique()) <= len(one) for one in self._own_words(row, group))
        return min(max(self._gaps(row, group) - allowed_gaps, 0) + 2 * new, 2)

    def is_fuller(self, row: int, other: int) -> bool:
        return bool(self._cells.filled[row].all() and not self._cells.filled[other].all())


def _independent(equations: list[tuple[Floats, float]]) -> float:
    """The digits of all, given each one's shares of its total. A price and its tax count once."""
    kept: list[tuple[Floats, float]] = []
    for shares, digits in sorted(equations, key=lambda equation: equation[1]):
        alike = (len(one) == len(shares) and np.allclose(one, shares, 0.01) for one, _ in kept)
        if len(shares) == 1 or not any(alike):
            kept.append((shares, digits))
    return sum(digits for _, digits in kept)


def _match(value: float, others: Floats, statistic: Statistic) -> float | None:
    """If the value is this statistic as far as its digits go, how many digits that proves."""
    last_place, error = _last_place(value), abs(value - float(statistic(others)))
    # A sum's parts may have been rounded for show, too.
    if not _is_rounding(error, value, len(others) if statistic is np.sum else 1):
        return None
    if statistic is np.sum:  # It could have been any number of its size.
        return float(np.log10(1 + abs(value) / max(last_place, 4 * error)))
    if repeats := np.count_nonzero(others == value):  # It is as likely as its repeats show.
        return float(np.log10(len(others) / repeats))
    # It could have been any of the usual values, unless it has more decimals than they.
    is_finer = last_place < min(map(_last_place, others[:20].tolist())) and len(others) > 2
    spread = 2 * np.ptp(np.percentile(others, (25, 75)))
    return float(np.log10(1 + spread / last_place)) + 2 * is_finer


def _is_rounding(error: float, value: float, roundings: int = 1) -> bool:
    allowed = min(_last_place(value), 1) / 2 * roundings**0.5 + 1e-12 * abs(value)
    return bool(error <= min(allowed, 0.02 * abs(value)))


def _is_a_statistic(value: float, others: Floats) -> bool:
    known = pd.Series(others)
    results = [*known.describe(), known.sum(), known.std(ddof=0), known.var(), known.var(ddof=0)]
    return any(abs(value - result) <= min(_last_place(value), 1) / 2 for result in results)


def _unmatched(value: float, others: Floats) -> float:
    """A total may repeat its group's key, go on numbering the rows, or count them."""
    is_explained = len(others) and value in (others[-1], others[-1] + 1, len(others))
    return 0 if is_explained else _UNEXPLAINED


def _last_place(value: float) -> float:
    """Of its significant digits: 10 for 680, and 0.01 for 2.75."""
    return 10.0 ** max(int(Decimal(f"{value:.12g}").normalize().as_tuple().exponent), -300)


def _is_near(values: Floats, results: Floats, share: float = 0.02) -> Bools:
    return np.asarray(np.abs(values - results) < share * np.abs(values))


def _is_most(is_near: Bools, values: Floats) -> Bools:
    return np.asarray(2 * is_near.sum(axis=1) > (~np.isnan(values)).sum(axis=1))

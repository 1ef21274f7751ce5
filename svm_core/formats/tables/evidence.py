"""Whether a row's cells are like the rest of their columns. The layout is decided from this."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import pyarrow.compute as pc

from svm_core.arrays import Bools, Floats, Ints
from svm_core.formats.tables.cells import Cells, is_among
from svm_core.formats.tables.limits import SPARE
from svm_core.formats.tables.missing import MISSING_NUMBER
from svm_core.formats.tables.numbers import Number, parse_number

_SAMPLE_ROWS = 60


@dataclass
class Votes:
    """Each cell of a row votes once, or not at all if its column tells nothing."""

    like: int = 0
    """Numbers of the column's size, and words that come again in their column."""
    odd: int = 0
    """Numbers far outside their column's range, and new words among numbers that have others."""
    new_categories: int = 0
    """Words that stand alone in a column where the others all repeat."""
    words_over_numbers: int = 0
    numbers: int = 0
    known_words: int = 0
    has_words: bool = False
    counts_up: bool = False
    """Whether its numbers rise in equal steps or are years in order, as in a header."""

    @property
    def unlike(self) -> int:
        return self.odd + self.new_categories + 2 * self.words_over_numbers


class Evidence:
    def __init__(self, cells: Cells) -> None:
        self.cells = cells
        self.filled = cells.filled.sum(axis=1)
        self.is_comment = np.array(pc.match_substring_regex(cells.columns[0], "^[#%][ \xa0]"), bool)
        if self.is_comment[1:].all():  # Then "# 12" is how this table numbers its rows.
            self.is_comment[:] = False
        self.usual = int(np.percentile(self.filled[~self.is_comment], 75, method="nearest"))
        """A row with this many filled cells is full."""
        self.usual_length = int(
            np.percentile(cells.lengths[~self.is_comment], 75, method="nearest")
        )
        full = np.flatnonzero((self.filled >= self.usual) & ~self.is_comment)
        self._later_full = self._sample(full[min(len(full) // 2, SPARE) :])
        self._full = full
        self._anywhere = self._sample(np.flatnonzero(~self.is_comment))
        self._clear_false_comments()

    def _clear_false_comments(self) -> None:
        """In a first column of text, "# 8 screw" may be a name, if the rest of its row is data."""
        if self.units[0] is None:
            for row in np.flatnonzero(self.is_comment & (self.cells.lengths == self.usual_length)):
                texts = list(enumerate(self.cells.row(int(row))))[1:]
                numbers = (self._number(k, text) for k, text in texts)
                words = (
                    text and text in self._anywhere.columns[k].to_pylist() for k, text in texts
                )
                self.is_comment[row] = not (any(numbers) or any(words))

    def _sample(self, positions: Ints) -> Cells:
        return self.cells.take(positions[:: len(positions) // _SAMPLE_ROWS + 1])

    @cached_property
    def units(self) -> list[str | None]:
        """For each column of numbers its unit, which is mostly "". For any other, None."""
        sample, found = self._later_full, list[str | None]()
        for k, column in enumerate(sample.columns):
            known = sum(text.lower() not in MISSING_NUMBER for text in column.to_pylist())
            numbers = sample.numbers(k)
            found.append(numbers.unit if 2 * numbers.is_number.sum() > known else None)
        return found

    @property
    def number_columns(self) -> int:
        return sum(unit is not None for unit in self.units)

    @cached_property
    def _sample_values(self) -> Floats:
        """[row, column]"""
        columns = range(len(self.units))
        return np.column_stack([self._anywhere.numbers(k).values(None) for k in columns])

    def copies_of(self, position: int) -> Bools:
        """The rows that equal this one, such as the header again where two files were joined."""
        same = np.ones(len(self.cells), bool)
        for column, text in zip(self.cells.columns, self.cells.row(position), strict=True):
            if same.sum() > 1:
                same &= is_among(column, [text])
        return same

    def votes(self, position: int) -> Votes:
        """A header may come again, and must not vouch for itself. Rows of data come again too."""
        copies = self.copies_of(position)
        votes = self._votes(position, ~copies)
        may_be_header = not votes.like and (self.number_columns or copies.mean() < 0.03)
        if copies.sum() == 1 or (may_be_header and votes.has_words):
            return votes
        return self._votes(position, np.arange(len(copies)) != position)

    def _votes(self, position: int, others: Bools) -> Votes:
        row = self.cells.row(position)
        numbers = [self._number(k, text) for k, text in enumerate(row)]
        is_other = np.isin(self._anywhere.rows, self.cells.rows[others])
        votes = Votes(counts_up=self._counts_up(numbers, is_other))
        for k, (text, number) in enumerate(zip(row, numbers, strict=True)):
            if number:
                values = self._sample_values[is_other, k]
                _add_number(votes, number.value, values[~np.isnan(values)])
            elif text.lower() not in MISSING_NUMBER:
                self._add_word(votes, k, text, others)
        return votes

    def _add_word(self, votes: Votes, k: int, word: str, others: Bools) -> None:
        votes.has_words = True
        if is_among(self.cells.columns[k], [word])[others].any():
            votes.like += 1
            votes.known_words += 1
        elif self.units[k] is None:
            counts = Counter(filter(None, self._anywhere.columns[k].to_pylist()))
            alone = sum(count == 1 for text, count in counts.items() if text != word)
            votes.new_categories += counts.total() > 4 and alone <= counts.total() / 10
        elif self._words_among_numbers[k] - {word}:
            votes.odd += 1
        else:
            votes.words_over_numbers += 1

    @cached_property
    def _words_among_numbers(self) -> list[set[str]]:
        """For each column. One word among decimals is a stray, and is not counted."""
        # Names and units at the top have no number at all.
        rows = (enumerate(self.cells.row(position)) for position in self._full[:SPARE])
        has_number = (any(self._number(k, text) for k, text in row) for row in rows)
        start = next((count for count, has_one in enumerate(has_number) if has_one), 0)
        sample, found = self._sample(self._full[max(start, 1) :]), []
        for k, column in enumerate(sample.columns):
            texts = column.filter(~sample.numbers(k).is_number).to_pylist()
            words = {text for text in texts if text.lower() not in MISSING_NUMBER}
            has_decimals = (self._sample_values[:, k] % 1 > 0).any()
            found.append(set() if has_decimals and len(words) == 1 else words)
        return found

    def _number(self, k: int, text: str) -> Number | None:
        number = parse_number(text) if self.units[k] is not None else None
        return number if number and number.unit in ("", self.units[k]) else None

    def _counts_up(self, numbers: list[Number | None], is_other: Bools) -> bool:
        """Two years in a row count, but two small numbers do that by chance."""
        columns = [k for k, number in enumerate(numbers) if number]
        own = [number.value for number in numbers if number]
        if not _is_a_series(own) or (len(own) == 2 and abs(own[0]) < 100):
            return False
        others = self._sample_values[is_other][:, columns].tolist()
        return 2 * sum(map(_is_a_series, others)) < len(others)


def _add_number(votes: Votes, value: float, others: Floats) -> None:
    if len(others) < 3:  # Too few to show a range, but they still show a size.
        is_odd = bool(others.any() and abs(value) / 100 > np.abs(others).max())
    else:
        low, high = float(others.min()), float(others.max())
        is_odd = not 2 * low - high <= value <= 2 * high - low
        is_odd |= value % 1 == 0 and np.mean(others % 1 == 0) <= 0.25 * votes.counts_up
    votes.numbers += 1
    votes.odd += is_odd
    votes.like += not (is_odd or votes.counts_up)


def _is_a_series(values: list[float]) -> bool:
    if len(set(values)) == len(values) > 2 and all(value in range(1900, 2100) for value in values):
        return values in (sorted(values), sorted(values, reverse=True))
    steps = {round(later - earlier, 9) for earlier, later in pairwise(values)}
    return steps == {1} or (len(values) > 2 and len(steps) == 1 and min(steps) > 0)

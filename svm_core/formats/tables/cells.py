"""A file's cells as their owner typed them, before anything is made of them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import zip_longest
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from svm_core.arrays import Bools, Ints
from svm_core.formats.tables.limits import SPARE, require_shape
from svm_core.formats.tables.numbers import Numbers, bytes_of, parse_numbers
from svm_core.formats.tables.schema import NUMBER, TEXT

Types = NDArray[np.uint8]


@dataclass(frozen=True, eq=False)
class Cells:
    columns: list[pa.Array]
    """Text without the spaces around it. An empty cell is ""."""
    rows: Ints
    """Each row's number, as a spreadsheet shows it."""
    lengths: Ints
    """How many cells each row had in the file."""
    types: Types
    """[row, column]"""
    _parsed: dict[tuple[int, str | None], Numbers] = field(default_factory=dict, init=False)

    @classmethod
    def of_columns(
        cls,
        columns: Iterable[pa.Array],
        rows: Ints | None = None,
        lengths: Ints | None = None,
        types: Types | None = None,
    ) -> Self:
        """Empty rows are dropped, and the others keep their numbers."""
        trimmed = list(map(_trimmed, columns))
        shape = len(trimmed[0]) if trimmed else 0, len(trimmed)
        cells = cls(
            trimmed,
            np.arange(shape[0]) + 1 if rows is None else rows,
            np.full(*shape) if lengths is None else lengths,
            np.full(shape, TEXT, np.uint8, "F") if types is None else types,
        )
        cells = cells.take(np.flatnonzero(cells.filled.any(axis=1)))
        require_shape(len(cells), shape[1], SPARE)
        return cells

    @classmethod
    def of_rows(
        cls, records: Sequence[Sequence[str]], rows: Sequence[int], types: Types | None = None
    ) -> Self:
        columns = (pa.array(texts, pa.string()) for texts in zip_longest(*records, fillvalue=""))
        lengths = np.array(list(map(len, records)), np.int64)
        return cls.of_columns(columns, np.array(rows, np.int64), lengths, types)

    def __len__(self) -> int:
        return len(self.rows)

    def row(self, position: int) -> list[str]:
        return [column[position].as_py() for column in self.columns]

    def take(self, positions: Ints) -> Self:
        """These rows, whose positions must ascend."""
        if len(positions) == len(self):
            return self
        return self._at(as_slice_if_possible(positions))

    def upside_down(self) -> Self:
        return self._at(np.arange(len(self))[::-1])

    def _at(self, positions: Ints | slice) -> Self:
        is_slice = isinstance(positions, slice)
        columns = [one[positions] if is_slice else one.take(positions) for one in self.columns]
        return type(self)(
            columns, self.rows[positions], self.lengths[positions], self.types[positions]
        )

    def select(self, positions: Sequence[int]) -> Self:
        """These columns."""
        if list(positions) == list(range(len(self.columns))):
            return self
        columns = [self.columns[k] for k in positions]
        return type(self)(columns, self.rows, self.lengths, self.types[:, positions])

    def without_cache(self) -> Self:
        """Parsed numbers take more memory than the cells, and are not needed for long."""
        return replace(self)

    @cached_property
    def filled(self) -> Bools:
        """[row, column]"""
        flags = [pc.binary_length(column).to_numpy() > 0 for column in self.columns]
        return np.array(flags, bool).reshape(len(self.columns), len(self)).T

    def numbers(self, column: int, unit: str | None = None) -> Numbers:
        if (column, unit) not in self._parsed:
            stored = self.types[:, column] == NUMBER
            self._parsed[column, unit] = parse_numbers(self.columns[column], stored, unit)
        return self._parsed[column, unit]


# With the no-break and Chinese spaces, and the NUL that fixed-width exports pad with.
_SPACES = " \t\r\n\xa0\u3000\u200b\ufeff\0"


def _trimmed(texts: pa.Array) -> pa.Array:
    may_have_spaces = bytes_of(texts).min(initial=127) <= ord(" ")
    return pc.utf8_trim(texts, _SPACES) if may_have_spaces else texts


def as_slice_if_possible(ascending: Ints) -> Ints | slice:
    """Indexing by a slice copies nothing."""
    is_run = len(ascending) and ascending[-1] - ascending[0] < len(ascending)
    return slice(ascending[0], ascending[-1] + 1) if is_run else ascending


def is_among(texts: pa.Array, words: Iterable[str]) -> Bools:
    return np.asarray(pc.is_in(texts, pa.array(list(words), pa.string())), bool)

"""What a saved model remembers of a table's columns. It needs no library that reads tables."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from svm_core.formats.tables.missing import MISSING_NUMBER

TEXT, NUMBER, DATE, BOOLEAN = b"tndb"
"""How a workbook stores a cell. In a text file, every cell is TEXT."""


@dataclass(frozen=True)
class Reading:
    """How a column's text becomes values."""

    is_number: bool = True
    decimal: str | None = None
    """None if no cell has needed one."""
    unit: str = ""
    missing: tuple[str, ...] = tuple(sorted(MISSING_NUMBER))
    """In lower case."""


def text_reading(missing: Iterable[str]) -> Reading:
    return Reading(is_number=False, missing=tuple(sorted(missing)))


def decimal_of(readings: Mapping[str, Reading]) -> str | None:
    """The mark of the first column that has one."""
    return next(filter(None, (reading.decimal for reading in readings.values())), None)


@dataclass(frozen=True)
class Feature:
    """A column that a model takes as input."""

    name: str
    fill: float | str = 0.0
    """Stands in for a missing value."""
    categories: tuple[str, ...] = ()
    """If there are any, each becomes a column of 0 and 1."""
    reading: Reading = field(default_factory=Reading)
    is_optional: bool = False
    """A column that was nearly empty in training may be absent from a later file."""

    @property
    def width(self) -> int:
        return len(self.categories) or 1

"""LIBSVM's rows: some leading numbers, then `index:value` for each feature that is not 0."""

import io
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from svm_core.arrays import Floats, Ints
from svm_core.errors import InputError
from svm_core.formats.source import Source, decode, excerpt, read_bytes

MAX_VALUES = 50_000_000
"""Rows times the largest index. The solver works on dense rows, of 8 bytes a value."""
MAX_MODEL_CLASSES = 1000

NUMBER = r"[-+]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?"
_FEATURE = rf"[0-9]++:{NUMBER}"

ShapeCheck = Callable[[int, int], None]
"""Given the rows and the largest index, it raises if they are too many."""


class Line(NamedTuple):
    number: int
    text: str


@dataclass(frozen=True, eq=False)
class LibsvmData:
    y: Floats
    table: Floats
    """Column i is index i. Index 0 is legal, though rare."""
    lines: Ints
    """Each row's line in the file."""

    @property
    def indices(self) -> range:
        return indices_of(self.table)

    @property
    def X(self) -> Floats:
        return columns_of(self.table, self.indices)

    def whole_labels(self) -> Ints:
        """LIBSVM would cut 1.2 and 1.9 down to one class without a word."""
        wrong = np.flatnonzero((self.y % 1 != 0) | (np.abs(self.y) >= 2**31))
        if len(wrong):
            raise InputError(
                "Line {line}: the class {label} is not a whole number within ±2³¹. "
                "For regression, use -s 3.",
                line=int(self.lines[wrong[0]]),
                label=exactly(self.y[wrong[0]]),
            )
        if (classes := len(np.unique(self.y))) > MAX_MODEL_CLASSES:
            raise InputError(
                "The labels take {count} values, and a model can have {limit} classes. "
                "For regression, use -s 3.",
                count=format(classes, ","),
                limit=format(MAX_MODEL_CLASSES, ","),
            )
        return self.y.astype(np.int64)


def indices_of(*tables: Floats) -> range:
    """The indices that cover all of these tables."""
    first = 0 if any(table[:, 0].any() for table in tables) else 1
    return range(first, max(2, *(table.shape[1] for table in tables)))


def columns_of(table: Floats, indices: range) -> Floats:
    """An index beyond the table's last was left out of its file, which means 0."""
    require_room(len(table), indices.stop - 1)
    return np.pad(table[:, indices.start :], ((0, 0), (0, indices.stop - table.shape[1])))


def require_room(rows: int, largest_index: int) -> None:
    if max(rows, 1) * largest_index > MAX_VALUES:
        raise InputError(
            "{rows} rows with indices up to {index} make more than the limit of {limit} values.",
            rows=format(rows, ","),
            index=excerpt(format(largest_index, ",")),
            limit=format(MAX_VALUES, ","),
        )


def read_data(source: Source) -> LibsvmData:
    r"""Read a data file in LIBSVM's format, as dense rows `X` and labels `y`.

    Parameters
    ----------
    source : path, bytes or open file

    Examples
    --------
    >>> data = read_data(b"1 1:0.5\n-1 2:3\n")
    >>> data.X.tolist(), data.y.tolist()
    ([[0.5, 0.0], [0.0, 3.0]], [1.0, -1.0])
    """
    return data_of_text(decode(read_bytes(source)).text)


def data_of_text(text: str, require_shape: ShapeCheck = require_room) -> LibsvmData:
    lines = list(content_lines(text))
    if not lines:
        raise InputError("The file has no rows.")
    require_shape(len(lines), 1)
    labels, table = parse_rows(lines, 1, require_shape)
    return LibsvmData(labels[:, 0], table, np.array([line.number for line in lines]))


def content_lines(text: str) -> Iterator[Line]:
    """Without comments and blank lines, which LIBSVM rejects but people leave."""
    # Line by line, so that a reader who has seen enough does not pay for the rest.
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8")
    stripped = (line.partition("#")[0].strip() for line in lines)
    return (Line(number, line) for number, line in enumerate(stripped, start=1) if line)


def parse_rows(
    lines: Sequence[Line], leading: int, require_shape: ShapeCheck = require_room
) -> tuple[Floats, Floats]:
    """Each line's leading numbers, and a table of its features by index."""
    shape = re.compile(rf"(?:{NUMBER}[ \t]++){{{leading}}}(?:{_FEATURE}[ \t]++)*+")
    for line in lines:
        if not shape.fullmatch(line.text + " "):
            raise _fault_in(line, leading)
    counts = np.array([line.text.count(":") for line in lines], dtype=np.int64)
    numbers = np.fromstring(" ".join(line.text for line in lines).replace(":", " "), sep=" ")
    sizes = leading + 2 * counts
    if not np.isfinite(numbers).all():
        row = np.cumsum(sizes).searchsorted(np.isfinite(numbers).argmin(), side="right")
        raise InputError("Line {line}: a number is too large.", line=lines[int(row)].number)

    heads = (np.cumsum(sizes) - sizes)[:, None] + np.arange(leading)
    indices, values = np.delete(numbers, heads.ravel()).reshape(-1, 2).T
    rows = np.repeat(np.arange(len(lines)), counts)
    _require_ascending(lines, rows, indices)
    require_shape(len(lines), largest := int(indices.max(initial=0)))
    table = np.zeros((len(lines), largest + 1))
    table[rows, indices.astype(np.int64)] = values
    return numbers[heads], table


def _require_ascending(lines: Sequence[Line], rows: Ints, indices: Floats) -> None:
    wrong = np.flatnonzero((np.diff(indices) <= 0) & (np.diff(rows) == 0))
    if len(wrong):
        raise InputError(
            "Line {line}: index {later} comes after {earlier}. Indices must ascend.",
            line=lines[rows[wrong[0]]].number,
            earlier=int(indices[wrong[0]]),
            later=int(indices[wrong[0] + 1]),
        )


def _fault_in(line: Line, leading: int) -> InputError:
    words = re.split(r"[ \t]+", line.text)
    for word in (words + [""] * leading)[:leading]:
        if not re.fullmatch(NUMBER, word):
            return InputError(
                "Line {line}: expected a label or coefficient, but “{word}” is not a number.",
                line=line.number,
                word=excerpt(word),
            )
    word = next(word for word in words[leading:] if not re.fullmatch(_FEATURE, word))
    return InputError(
        "Line {line}: “{word}” is not index:value, with a whole index and a finite value, "
        "such as 3:0.5.",
        line=line.number,
        word=excerpt(word),
    )


def exactly(value: float) -> str:
    """The shortest text that reads back as the same number."""
    return repr(float(value) + 0.0).removesuffix(".0")


def format_rows(heads: Floats, X: Floats, first_index: int = 1) -> str:
    lines = []
    for head, row in zip(heads.tolist(), X.tolist(), strict=True):
        features = (f"{k}:{exactly(value)}" for k, value in enumerate(row, first_index) if value)
        lines.append(" ".join([*map(exactly, head), *features]) + "\n")
    return "".join(lines)


def data_text(X: ArrayLike, y: ArrayLike, first_index: int = 1) -> str:
    r"""A data file in LIBSVM's format.

    Parameters
    ----------
    X : array [row, feature]
    y : array [row]
        Labels or targets, as numbers.
    first_index : int
        The index of X's first column.

    Examples
    --------
    >>> data_text([[0.5, 0], [0, 3]], [1, -1])
    '1 1:0.5\n-1 2:3\n'
    """
    rows, labels = np.asarray(X, dtype=np.float64), np.asarray(y, dtype=np.float64)
    if not (np.isfinite(rows).all() and np.isfinite(labels).all()):
        raise InputError("A LIBSVM file cannot hold missing or infinite values.")
    return format_rows(labels[:, None], rows, first_index)

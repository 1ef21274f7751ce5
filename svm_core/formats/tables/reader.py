"""From a file of any of our formats to a table: its cells, their layout, and their values."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from svm_core.arrays import Ints
from svm_core.errors import Checkpoint, InputError, LeftOutWarning, Remark
from svm_core.formats import file_types
from svm_core.formats.source import ENCODINGS, UNICODE, Source, decode, excerpt, listed, read_bytes
from svm_core.formats.tables import binary, delimited, named_columns
from svm_core.formats.tables.cells import Cells
from svm_core.formats.tables.columns import read_columns
from svm_core.formats.tables.header import Expected
from svm_core.formats.tables.layout import REASONS, Layout, LeftOut, lay_out, skip_rows
from svm_core.formats.tables.limits import require_shape
from svm_core.formats.tables.options import ReadOptions
from svm_core.formats.tables.schema import Reading, decimal_of


@dataclass(frozen=True)
class Format:
    """What the file turned out to be. None stands for what its format does not have."""

    name: str
    """One of "text", "workbook", "ARFF", "MATLAB" or "LIBSVM"."""
    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    sheets: Sequence[str] = ()
    unread: Sequence[str] = ()
    """The other variables of a MATLAB file."""
    nominal: Sequence[str] = ()
    """The columns that an ARFF file declares to be categories."""

    @property
    def delimiter(self) -> str | None:
        """What stands between its cells, whether or not that can be chosen."""
        return "," if self.name == "ARFF" else self.separator

    @property
    def has_layout(self) -> bool:
        return self.name in ("text", "workbook")


OnOpen = Callable[[Format], None]
"""It learns the format as soon as that is known, even if the table is then refused."""


@dataclass(frozen=True, eq=False)
class TypedTable:
    """The rows of data under their columns' names, with every cell as it was typed."""

    names: list[str]
    cells: Cells
    format: Format
    options: ReadOptions = field(default_factory=ReadOptions)
    header_row: int | None = None
    left_out: Sequence[LeftOut] = ()
    has_row_names: bool = False
    """Whether the header leaves just the first column without a name, as R and pandas do."""

    @property
    def has_names(self) -> bool:
        """If not, the names are only the columns' letters."""
        return self.header_row is not None or not self.format.has_layout

    def take(self, positions: Ints) -> Self:
        return replace(self, cells=self.cells.take(positions))

    def texts(self, name: str) -> pd.Series:
        return pd.Series(self.cells.columns[self.names.index(name)], dtype="str", name=name)

    @property
    def remarks(self) -> list[Remark]:
        """What of the file was not read, other than rows."""
        found = self.format
        sheet = Remark(
            "Read the sheet “{name}”. The others are: {others}.",
            name=found.sheet,
            others=listed([name for name in found.sheets if name != found.sheet]),
        )
        variables = Remark("Read X and y, and not {others}.", others=listed(found.unread))
        return [sheet] * (len(found.sheets) > 1) + [variables] * bool(found.unread)

    def left_out_lines(self) -> list[str]:
        rows = {key: [one.row for one in self.left_out if one.reason == key] for key in REASONS}
        return [
            f"Rows left out: {listed(own, 20)} ({REASONS[k]})" for k, own in rows.items() if own
        ]


@dataclass(frozen=True, eq=False)
class Table:
    typed: TypedTable
    frame: pd.DataFrame
    """Numbers and text, with NaN for what is missing."""
    readings: dict[str, Reading]

    @cached_property
    def missing(self) -> list[int]:
        """How many in each column."""
        return list(self.frame.isna().sum())

    @property
    def decimal(self) -> str | None:
        return decimal_of(self.readings)


def read_table(source: Source, header: bool | int | None = None, **options: Any) -> pd.DataFrame:
    r"""Read a table as a frame of numeric and text columns, with NaN for what is missing.

    The frame's `attrs` say what was guessed, and `attrs["left_out"]` lists the rows that were
    left out. A file that can be read in several ways raises a `Question` that names them.

    Parameters
    ----------
    source : path, bytes or open file
        CSV, TSV, XLSX, XLS, ODS, ARFF, MAT or LIBSVM.
    header : bool or int, optional
        Whether there is one, or its row, counting from 1.
    **options
        They overrule the other guesses: `sheet`, `encoding`, `separator`, `decimal`, `keep_rows`,
        `skip_rows`, `missing`, `not_missing`, `text_columns` and `number_columns`.

    Examples
    --------
    >>> from svm_core import read_table
    >>> frame = read_table(b"mass;kind\n150,5 g;pear\n90 g;plum\n")
    >>> frame["mass"].tolist(), frame.attrs["separator"]
    ([150.5, 90.0], ';')
    """
    table = load_table(read_bytes(source), ReadOptions(header=header, **options))
    typed = table.typed
    table.frame.attrs = {
        "sheet": typed.format.sheet,
        "sheets": list(typed.format.sheets),
        "encoding": typed.format.encoding,
        "separator": typed.format.separator,
        "decimal": table.decimal,
        "header": typed.header_row,
        "left_out": {one.row: str(REASONS[one.reason]) for one in typed.left_out},
    }
    if any(one.reason != "skipped" for one in typed.left_out):
        message = "; ".join(typed.left_out_lines()) + ". keep_rows puts them back."
        warnings.warn(message, LeftOutWarning, stacklevel=2)
    return table.frame


def load_table(
    content: bytes,
    options: ReadOptions | None = None,
    checkpoint: Checkpoint = lambda: None,
    on_open: OnOpen = lambda found: None,
) -> Table:
    typed = load_typed(content, options or ReadOptions(), None, checkpoint, on_open)
    options = typed.options
    nominal = [name for name in typed.format.nominal if name not in options.number_columns]
    require_columns(typed.names, [*options.text_columns, *options.number_columns])
    frame, readings = read_columns(
        typed.cells,
        typed.names,
        replace(options, text_columns=[*options.text_columns, *nominal]),
        typed.format.delimiter,
        checkpoint=checkpoint,
    )
    return Table(replace(typed, cells=typed.cells.without_cache()), frame, readings)


def require_columns(names: Sequence[str], wanted: Sequence[str]) -> None:
    for name in wanted:
        if name not in names:
            raise InputError(
                "There is no column called “{name}”. The columns are: {names}.",
                name=excerpt(name),
                names=listed(names, 30),
            )


def load_typed(
    content: bytes,
    options: ReadOptions,
    expected: Expected | None,
    checkpoint: Checkpoint,
    on_open: OnOpen,
) -> TypedTable:
    """`expected` is for a model's later file."""
    found, cells, names = _open(file_types.unpack(content), options, expected, checkpoint, on_open)
    on_open(found)
    if options.sheet is not None and found.sheet is None:
        raise InputError("Only a workbook has sheets, and this file is not one.")
    if found.has_layout:
        layout = lay_out(cells, options, found.separator, expected, checkpoint)
    else:
        cells, skipped = skip_rows(cells, options)
        layout = Layout(names, cells, None, skipped)
    if not len(cells := layout.cells):
        raise InputError("The table has no rows of data.")
    used = _named_columns(layout, found, by_position=bool(expected) and layout.header_row is None)
    require_shape(len(cells), len(used))
    left_out = sorted(layout.left_out)
    first, *others = (layout.names[k] for k in used.values())
    has_row_names = not first and bool(others) and all(others)
    cells = cells.select(list(used.values()))
    return TypedTable(list(used), cells, found, options, layout.header_row, left_out, has_row_names)


def _named_columns(layout: Layout, found: Format, by_position: bool) -> dict[str, int]:
    """Where columns go by position, one that happens to be empty must keep its place."""
    is_used = layout.cells.filled.any(axis=0) | np.array(list(map(bool, layout.names)))
    if by_position:
        first = 0 if found.separator else is_used.argmax()  # A sheet's table may start anywhere.
        is_used[first : layout.cells.lengths.max()] = True
    used: dict[str, int] = {}
    for k in np.flatnonzero(is_used).tolist():
        used[_unique(layout.names[k] or _letters(k), used)] = k
    return used


def _open(
    content: bytes,
    options: ReadOptions,
    expected: Expected | None,
    checkpoint: Checkpoint,
    on_open: OnOpen,
) -> tuple[Format, Cells, list[str]]:
    """The format, the cells, and the columns' names if the format gives any."""
    if file_types.is_workbook(content):
        sheet, cells, sheets = binary.read_workbook(content, options.sheet, checkpoint)
        return Format("workbook", sheet=sheet, sheets=sheets), cells, []
    if file_types.is_matlab(content):
        names, cells, unread = binary.read_matlab(content, checkpoint)
        return Format("MATLAB", unread=unread), cells, names
    file_types.require_plain_text(content)
    on_open(Format("text"))
    text, encoding = decode(content, options.encoding, _encodings_for(expected))
    if file_types.is_arff(text):
        names, cells, nominal = named_columns.read_arff(text)
        return Format("ARFF", encoding, nominal=nominal), cells, names
    is_all_zeros = expected and len(expected.names) > 1 and file_types.has_only_labels(text)
    if (is_all_zeros or file_types.is_libsvm(text)) and not options.separator:
        names, cells = named_columns.read_libsvm(text)
        return Format("LIBSVM"), cells, names
    separator = options.separator or delimited.guess_separator(text, expected)
    return Format("text", encoding, separator), delimited.split(text, separator, checkpoint), []


def _encodings_for(expected: Expected | None) -> Sequence[str]:
    """A row or two is little to judge by. The model's own words tell which alphabet to expect."""
    words = "".join([*expected.names, *expected.categories]) if expected else ""
    if words.isascii():
        return ENCODINGS
    is_western = len(words.encode("cp1252", "ignore")) == len(words)
    return (*UNICODE, "cp1252" if is_western else "gb18030")


def _letters(position: int) -> str:
    """A, B … Z, AA …, as a spreadsheet names its columns."""
    rest, last = divmod(position, 26)
    return (_letters(rest - 1) if rest else "") + chr(ord("A") + last)


def _unique(name: str, taken: dict[str, int]) -> str:
    candidates = (name if k == 1 else f"{name} ({k})" for k in range(1, len(taken) + 2))
    return next(candidate for candidate in candidates if candidate not in taken)

"""How each column is read. That is decided once, and a model saves it for its later files."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from svm_core.arrays import Bools, Floats
from svm_core.errors import Answer, Checkpoint, InputError, Question, Remark
from svm_core.formats.source import excerpt
from svm_core.formats.tables.cells import Cells, is_among
from svm_core.formats.tables.missing import ALSO_CATEGORIES, MISSING, MISSING_NUMBER
from svm_core.formats.tables.numbers import Numbers, is_currency
from svm_core.formats.tables.options import ReadOptions
from svm_core.formats.tables.schema import TEXT, Reading, text_reading


def read_columns(
    cells: Cells,
    names: list[str],
    options: ReadOptions,
    separator: str | None,
    saved: Mapping[str, Reading] | None = None,
    checkpoint: Checkpoint = lambda: None,
) -> tuple[pd.DataFrame, dict[str, Reading]]:
    """Numbers and text with NaN for what is missing, by the `saved` readings or by new ones."""
    columns = []
    for position, name in enumerate(names):
        checkpoint()
        columns.append(_Column(name, cells, position, options, saved[name] if saved else None))
    _settle_decimals([one for one in columns if one.reading.is_number], separator, bool(saved))
    frame = pd.DataFrame({column.name: column.values() for column in columns}, copy=False)
    return frame, {column.name: column.reading for column in columns}


def _settle_decimals(columns: list["_Column"], separator: str | None, is_later: bool) -> None:
    marks = set().union(*(column.marks for column in columns))
    # Between commas, decimal commas would put most numbers in quotes. Semicolons are mostly
    # chosen because the comma is taken.
    usual = marks or ({"."} if separator == "," else set())
    hinted = {","} if separator == ";" and not marks else set()
    saved = (one for one in columns if one.reading.decimal)
    is_contradicted = any((one.marks | hinted) - {one.reading.decimal} for one in saved)
    # In a later file the other rows may raise a question, but must never change a value. So
    # where the model has no mark, it is a point or it is asked about.
    for column in columns:
        column.settle_decimal(set() if is_later and usual != {"."} else usual, is_contradicted)


class _Column:
    def __init__(
        self, name: str, cells: Cells, position: int, options: ReadOptions, saved: Reading | None
    ) -> None:
        self.name, self._cells, self._position = name, cells, position
        self._texts, self._options, self._saved = cells.columns[position], options, saved
        self.reading = self._with_own_words(saved) if saved else self._decide()
        if self.reading.is_number:
            self._require_numbers()

    def _require_numbers(self) -> None:
        strays = self._strays(self.reading)
        if strays.any() and not (self._saved or self._is_number.any()):
            raise InputError("The column “{column}” has no numbers.", column=excerpt(self.name))
        if strays.any():
            raise self._not_a_number(int(strays.argmax()))
        if (bare := self._lacks_its_unit()).any():
            raise self._ask_unit(int(bare.argmax()))

    def _lacks_its_unit(self) -> Bools:
        """447 beside 6k may be on another scale. So may 75 beside 55%, but not 0.75."""
        unit, is_asked_for = self.reading.unit, self.name in self._options.number_columns
        if not unit or is_currency(unit) or (unit != "%" and (self._saved or is_asked_for)):
            return np.zeros(len(self._texts), bool)
        # A later workbook stores 150% as 1.5.
        is_stored = (self._cells.types[:, self._position] != TEXT) & bool(self._saved)
        is_large = np.abs(self._numbers.values(None)) > np.where(is_stored, 10, unit == "%")
        return np.asarray(
            is_large & ~self._numbers.has_unit & ~_is_missing(self._texts, self.reading)
        )

    @cached_property
    def _numbers(self) -> Numbers:
        return self._cells.numbers(self._position, self._saved.unit if self._saved else None)

    @cached_property
    def _is_number(self) -> Bools:
        return self._numbers.is_number

    @cached_property
    def marks(self) -> set[str]:
        return self._numbers.marks

    def _with_own_words(self, reading: Reading) -> Reading:
        more = {word.lower() for word in self._options.missing}
        fewer = {word.lower() for word in self._options.not_missing} - {""}
        words = {*reading.missing, *more} - (set() if reading.is_number else fewer)
        return replace(reading, missing=tuple(sorted(words)))

    def _strays(self, reading: Reading) -> Bools:
        """The cells that are neither a number nor missing."""
        is_word = ~self._is_number
        is_word[is_word] = ~_is_missing(self._texts.filter(is_word), reading)
        return is_word

    def _decide(self) -> Reading:
        if self.name not in self._options.text_columns:
            as_numbers = self._with_own_words(Reading(unit=self._numbers.unit))
            if self.name in self._options.number_columns or self._holds_numbers(as_numbers):
                return as_numbers
        return self._with_own_words(text_reading(MISSING - _lookalikes(self._texts)))

    def _holds_numbers(self, reading: Reading) -> bool:
        """Sizes 2, 3, 4 and "more" are text, and so are codes. Measurements with a stray word
        are numbers, and the word is asked about."""
        values = self._numbers.values(None)[self._is_number]
        if not len(values):
            return bool(_is_missing(self._texts, text_reading(MISSING)).all())
        is_whole = bool((values == np.floor(values)).all())
        if is_whole and self._has_codes(values):
            return False
        words = self._texts.filter(self._strays(reading))
        if not len(words):
            return True
        distinct = len(words.unique())
        is_slip = distinct == len(words) <= len(values) / 10
        is_varied = len(np.unique(values)) > 10
        is_measured = not is_whole or (distinct <= 10 and is_varied)
        is_mostly_numbers = len(values) >= 2 * len(words) or (distinct <= 2 and is_varied)
        return is_slip or (is_measured and is_mostly_numbers)

    def _has_codes(self, values: Floats) -> bool:
        """As numbers, 02100 would lose its zero, and an id of 18 digits its end."""
        lengths = pc.binary_length(self._texts).to_numpy()
        has_zero = np.asarray(pc.starts_with(self._texts, "0"), bool) & (lengths > 1)
        is_typed = self._cells.types[:, self._position] == TEXT
        typed = self._texts.filter(is_typed & (has_zero | (lengths > 15)))
        if not pc.any(pc.match_substring_regex(typed, r"^(0\d+|\d{16,})$")).as_py():
            return False
        # Instruments pad their readings: many short values, in no order.
        is_varied = len(np.unique(values)) > max(10, min(len(values), 100) / 2)
        return not (lengths.max() <= 3 and is_varied and (np.diff(values) < 0).any())

    def settle_decimal(self, usual: set[str], is_contradicted: bool) -> None:
        """The mark comes from the owner, the model, the column or the file, in that order.

        It matters only to cells like 1.500. If there is one and no clear mark, ask.
        """
        marks = set() if self._saved else self.marks
        if self._options.decimal:
            marks = {self._options.decimal}
        elif self.reading.decimal:
            marks = {".", ","} if is_contradicted else {self.reading.decimal}
        elif len(marks) == 2:
            raise self._ask_decimal(self._numbers.proves(","), is_mixed=True)
        marks = marks or usual
        if len(marks) != 1 and (doubtful := self._numbers.doubtful).any():
            raise self._ask_decimal(doubtful)
        self.reading = replace(self.reading, decimal=min(marks) if len(marks) == 1 else None)

    def values(self) -> Any:
        if not self.reading.is_number:
            is_missing = _is_missing(self._texts, self.reading)
            return pd.array(pc.if_else(is_missing, None, self._texts), dtype="str")
        values = self._numbers.values(self.reading.decimal)
        if set(self.reading.missing) - MISSING_NUMBER:  # Such as -999.
            values[_is_missing(self._texts, self.reading)] = np.nan
        return _narrowed(values)

    def _place(self, position: int) -> dict[str, Any]:
        row, cell = int(self._cells.rows[position]), self._texts[position].as_py()
        return {"row": row, "cell": excerpt(cell), "column": excerpt(self.name)}

    def _not_a_number(self, position: int) -> InputError:
        options, word = self._options, self._texts[position].as_py()
        as_missing = Remark("“{word}” means a missing value", word=excerpt(word))
        return Question(
            "Row {row}: “{cell}” is not a number, though the column “{column}” is read as numbers. "
            "Correct it, or say what it is.",
            [Answer(as_missing, "missing", [*options.missing, word]), *self._ways_out(position)],
            **self._place(position),
        )

    def _ask_unit(self, position: int) -> Question:
        unit, names = self.reading.unit, [*self._options.number_columns, self.name]
        the_same = Answer(Remark("It is in {unit} too", unit=unit), "number_columns", names)
        return Question(
            "Row {row}: “{cell}” has no unit, though the column “{column}” is in {unit}. "
            "Correct it, or say what it is.",
            [the_same] * (unit != "%") + self._ways_out(position),
            unit=unit,
            **self._place(position),
        )

    def _ways_out(self, position: int) -> list[Answer]:
        label = Remark("Read “{column}” as text", column=excerpt(self.name))
        as_text = Answer(label, "text_columns", [*self._options.text_columns, self.name])
        row = int(self._cells.rows[position])
        as_header = Answer(Remark("It names the columns"), "header", row)
        answers = [as_header] * (row == 1) + [as_text] * (not self._saved)
        return [*answers, self._options.leaving_out(row)]

    def _ask_decimal(self, cells: Bools, is_mixed: bool = False) -> Question:
        first = int(cells.argmax())
        answers = [
            Answer(Remark("A decimal point, as in 1,234.5"), "decimal", "."),
            Answer(Remark("A decimal comma, as in 1.234,5"), "decimal", ","),
        ]
        if is_mixed:
            return Question(
                "Row {row}: “{cell}” has a decimal comma, but the column “{column}” also has "
                "decimal points. Which does the file mean to use?",
                answers,
                **self._place(first),
            )
        return Question(
            "Row {row}: in the column “{column}”, the mark in “{cell}” could be for decimals or "
            "thousands. Which does the file use?",
            answers,
            **self._place(first),
        )


def _is_missing(texts: pa.Array, reading: Reading) -> Bools:
    return is_among(pc.utf8_lower(texts), reading.missing)


def _lookalikes(texts: pa.Array) -> set[str]:
    """The missing words that have the shape of most of the column's categories."""

    def shape(text: str) -> str:
        return re.sub("[a-z]", "a", re.sub("[A-Z]", "A", re.sub(r"[-+±]+", "+", text)))

    distinct = texts.unique().to_pylist()
    doubtful = [text for text in distinct if text.lower() in ALSO_CATEGORIES]
    shapes = [shape(text) for text in distinct if doubtful and text.lower() not in MISSING]
    return {text.lower() for text in doubtful if 2 * shapes.count(shape(text)) > len(shapes)}


def _narrowed(values: Floats) -> Any:
    is_whole = (values == np.floor(values)).all() and (np.abs(values) < 2**53).all()
    return values.astype(np.int64) if is_whole else values

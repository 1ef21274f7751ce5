"""Numbers as people type them. Each is read both ways: with a decimal point, and with a comma."""

import math
import re
import unicodedata
from collections import Counter
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from svm_core.arrays import Bools, Floats

_CURRENCY = r"[A-Z]{0,2}[$¢£¥\u20a0-\u20c0]|USD|EUR|GBP|CNY|RMB|JPY|INR|CHF|Rs\.?"
_UNIT = r"[%‰]|(?:[^\W\d_]|°)(?:[^\W\d_]|/(?:10+)?|[·^ ]){0,11}[23.]?"
_NUMBER = re.compile(
    rf"(?P<sign>[-+]?) ?(?:(?P<before>{_CURRENCY}) ?)?(?P<late_sign>-?)"
    r"(?P<digits>[0-9.,]++(?:[ '’][0-9]{3}(?![0-9])[0-9.,]*+)*+)(?P<exponent>[eE][-+]?[0-9]++)?"
    rf" ?(?P<after>{_CURRENCY}|{_UNIT})?"
)
# With a decimal point, commas may only separate thousands or lakhs. Swap the marks for a comma.
_DIGITS = re.compile(
    r"(?:[0-9]+|[1-9][0-9]{0,2}(?:,[0-9]{3})+|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}|(?=\.[0-9]))"
    r"(?:\.[0-9]*)?"
)
_SWAP_MARKS = str.maketrans(".,", ",.")
_PROBE = 100


class Number(NamedTuple):
    """1.5 is NaN with a decimal comma, and 1,5 with a point. 1.500 is a number both ways."""

    with_point: float
    with_comma: float
    unit: str

    @property
    def value(self) -> float:
        return self.with_comma if math.isnan(self.with_point) else self.with_point


def parse_number(text: str) -> Number | None:
    """It may have thousands separators, a currency, a unit, or an accountant's brackets."""
    text = unicodedata.normalize("NFKC", text).replace("−", "-")
    found = _NUMBER.fullmatch(f"-{text[1:-1]}" if text[:1] + text[-1:] == "()" else text)
    if not found:
        return None
    digits = re.sub("[ '’]", "", found["digits"])
    sign = -1 if "-" in found["sign"] + found["late_sign"] else 1
    unit = (found["before"] or "") + (found["after"] or "")
    unit = re.sub(r"(?<=[a-z]{2})s$", "", unit)  # 1 year, 6 years.

    def value(digits: str) -> float:
        if not _DIGITS.fullmatch(digits) or (found["exponent"] and "," in digits):
            return math.nan
        size = float(digits.replace(",", "") + (found["exponent"] or ""))
        return math.nan if math.isinf(size) else sign * size / (100 if unit == "%" else 1)

    number = Number(value(digits), value(digits.translate(_SWAP_MARKS)), unit)
    return None if math.isnan(number.value) else number


def is_currency(unit: str) -> bool:
    return bool(re.fullmatch(_CURRENCY, unit))


class Numbers(NamedTuple):
    """A column of `Number`. A cell that is none, or has another unit, is NaN both ways."""

    with_point: Floats
    with_comma: Floats
    unit: str = ""
    has_unit: Bools | np.bool_ = np.False_

    def _starting_with(self, decimal: str | None) -> tuple[Floats, Floats]:
        if decimal == ",":
            return self.with_comma, self.with_point
        return self.with_point, self.with_comma

    def values(self, decimal: str | None) -> Floats:
        """The mark decides only the cells that can be read both ways."""
        first, second = self._starting_with(decimal)
        return np.where(np.isnan(first), second, first)

    @property
    def is_number(self) -> Bools:
        return ~(np.isnan(self.with_point) & np.isnan(self.with_comma))

    def proves(self, decimal: str) -> Bools:
        """The cells that are numbers only with this mark."""
        own, other = self._starting_with(decimal)
        return np.isnan(other) & ~np.isnan(own)

    @property
    def marks(self) -> set[str]:
        return {mark for mark in ".," if self.proves(mark).any()}

    @property
    def doubtful(self) -> Bools:
        return np.abs(self.with_point - self.with_comma) > 0


def parse_numbers(texts: pa.Array, stored: Bools, unit: str | None = None) -> Numbers:
    """`stored` marks the cells that a workbook holds as numbers. `unit` defaults to the usual."""
    numbers = _parse_quickly(texts, unit) or _parse_each(texts, unit)
    if stored.any():
        return numbers._replace(with_comma=np.where(stored, numbers.with_point, numbers.with_comma))
    return numbers


def _parse_quickly(texts: pa.Array, unit: str | None) -> Numbers | None:
    """Arrow reads digits with one mark far faster. It serves if most cells are such."""
    has_commas = pc.any(pc.match_substring(texts[:_PROBE], ",")).as_py()
    marked = texts
    if has_commas:
        marked = pc.replace_substring(pc.replace_substring(texts, ".", "?"), ",", ".")
    order = slice(None, None, -1 if has_commas else 1)
    with suppress(pa.ArrowInvalid):
        # A cast that fails is slow, so try it on a few cells first.
        pc.cast(pc.replace_substring_regex(marked[:_PROBE], "^$", "0"), pa.float64())
        return Numbers(*_cast(marked)[order])
    is_plain = np.asarray(pc.match_substring_regex(marked, r"^-?\d+(\.\d+)?$"), bool)
    if 2 * is_plain.sum() <= len(is_plain):
        return None
    with_point, with_comma = _cast(pc.if_else(is_plain, marked, ""))[order]
    rest, has_unit = _parse_each(texts.filter(~is_plain), unit or ""), np.zeros(len(texts), bool)
    has_unit[~is_plain] = rest.has_unit
    with_point[~is_plain], with_comma[~is_plain] = rest[:2]
    return Numbers(with_point, with_comma, rest.unit, has_unit)


def bytes_of(texts: pa.Array) -> NDArray[np.int8]:
    """All the cells' bytes, to rule a character out at a glance. Beyond ASCII they are negative."""
    return np.frombuffer(texts.buffers()[2] or b"", np.int8)


def _cast(texts: pa.Array) -> tuple[Floats, Floats]:
    """With points as decimal marks, and with points between thousands."""
    lengths = pc.binary_length(texts).to_numpy()
    known = texts if lengths.all() else pc.if_else(lengths > 0, texts, "nan")
    values = pc.cast(known, pa.float64()).to_numpy()
    values = np.where(np.isinf(values), np.nan, values)
    if ord(".") not in bytes_of(texts):
        return values, values.copy()
    point = pc.find_substring(texts, ".").to_numpy()
    grouped = np.where(point < 0, values, np.nan)
    maybe = np.flatnonzero((point > 0) & (lengths - point == 4) & (np.abs(values) >= 1))
    if len(maybe):
        is_grouped = pc.match_substring_regex(texts.take(maybe), r"^[-+]?[1-9]\d{0,2}\.\d{3}$")
        maybe = maybe[np.asarray(is_grouped, bool)]
    grouped[maybe] = np.round(1000 * values[maybe])
    return values, grouped


def _parse_each(texts: pa.Array, unit: str | None) -> Numbers:
    encoded = texts.dictionary_encode()
    codes, parsed = encoded.indices.to_numpy(), list(map(parse_number, encoded.dictionary.tolist()))
    if unit is None:
        units: Counter[str] = Counter()
        for number, count in zip(parsed, np.bincount(codes), strict=True):
            if number:
                units[number.unit] += count
        unit = max(units, key=units.__getitem__, default="")

    def entry(number: Number | None) -> tuple[float, float, bool]:
        """Spreadsheets add a currency or a percent sign to plain numbers, as a format."""
        if number is None:
            return np.nan, np.nan, False
        is_format = not unit and (number.unit == "%" or is_currency(number.unit))
        is_known = is_format or number.unit in ("", unit)
        return (*number[:2], bool(number.unit)) if is_known else (np.nan, np.nan, False)

    with_point, with_comma, has_unit = np.reshape(list(map(entry, parsed)), (-1, 3))[codes].T
    return Numbers(with_point, with_comma, unit, has_unit > 0)

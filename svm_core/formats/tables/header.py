"""Which row names the columns. A row becomes the header only if it is unlike the rows below."""

import re
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from svm_core.errors import Answer, InputError, Question, Remark
from svm_core.formats.source import listed
from svm_core.formats.tables.cells import Cells
from svm_core.formats.tables.evidence import Evidence, Votes
from svm_core.formats.tables.limits import SPARE
from svm_core.formats.tables.missing import MISSING_NUMBER
from svm_core.formats.tables.numbers import parse_number

_MOST_TITLES = 5 * SPARE


class Expected(NamedTuple):
    """What a model knows of the files that it is given."""

    names: Collection[str]
    categories: Collection[str]
    separator: str | None


def find_header(
    evidence: Evidence, wanted: bool | int | None, expected: Expected | None
) -> int | None:
    """Its position, if there is one."""
    if wanted is False:
        return None
    if wanted is not None and wanted is not True:
        return _position_of(wanted, evidence.cells)
    found = _by_names(evidence, expected) if expected else _by_votes(evidence, bool(wanted))
    return _first_wide(evidence) if wanted and found is None else found


def names_in(cells: Cells, position: int) -> list[str]:
    first, *rest = cells.row(position)
    first = re.sub(r"^#(?!\s*(of\b|$))|^%\xa0", "", first)  # A header may be written as a comment.
    return [" ".join(text.split()) for text in (first, *rest)]


def _position_of(row: int, cells: Cells) -> int:
    if row not in cells.rows:
        raise InputError("Row {row} cannot be the header, since it is empty or left out.", row=row)
    return int(cells.rows.searchsorted(row))


def _is_wide(evidence: Evidence, position: int) -> bool:
    """Whether it has too many cells to be a title."""
    return bool(2 * evidence.filled[position] > evidence.usual)


def _first_wide(evidence: Evidence) -> int:
    return int(np.argmax((2 * evidence.filled > evidence.usual) & ~evidence.is_comment))


def _by_names(evidence: Evidence, expected: Expected) -> int | None:
    """In a model's later file the other rows have no say, so each row is read as it is alone."""
    cells, names = evidence.cells, {name.casefold() for name in expected.names}
    top = range(min(len(cells), _MOST_TITLES))
    matches = [len(names & {name.casefold() for name in names_in(cells, k)}) for k in top]
    if 2 * max(matches) > len(names):
        return int(np.argmax(matches))
    first, known = _first_wide(evidence), {word.casefold() for word in expected.categories}
    words = [text for text in cells.row(first) if text.lower() not in MISSING_NUMBER]
    is_data = not words or any(parse_number(word) or word.casefold() in known for word in words)
    return None if is_data else first


def _by_votes(evidence: Evidence, is_promised: bool) -> int | None:
    candidates = _rows_above_the_data(evidence)
    if not candidates:
        return None
    best = max(candidates, key=lambda k: _plausibility(evidence, k, candidates))
    if not (is_promised or _is_surely_names(evidence, best, candidates[best])):
        row = int(evidence.cells.rows[best])
        raise Question(
            "Does row {row} name the columns, or is it data? It holds: {cells}.",
            [
                Answer(Remark("It names the columns"), "header", row),
                Answer(Remark("It is data"), "header", False),
            ],
            row=row,
            cells=listed(evidence.cells.row(best)),
        )
    return best


def _rows_above_the_data(evidence: Evidence) -> dict[int, Votes]:
    """Those that are wide enough for a header."""
    found: dict[int, Votes] = {}
    for k in range(min(len(evidence.cells), _MOST_TITLES)):
        if not _is_wide(evidence, k) or (evidence.is_comment[k] and not _has_length(evidence, k)):
            continue
        votes = evidence.votes(k)
        # Under a row that will do for a header, only units or more names are not yet the data.
        is_settled = any(_is_complete(evidence, j) and not evidence.is_comment[j] for j in found)
        if _is_data(evidence, votes) or (is_settled and not votes.words_over_numbers):
            break
        if not (evidence.is_comment[k] and evidence.cells.row(k)[0].endswith(":")):
            found[k] = votes
    return found


def _is_data(evidence: Evidence, votes: Votes) -> bool:
    if votes.like or votes.unlike:
        return votes.like > votes.unlike and not votes.new_categories
    return not votes.counts_up and evidence.number_columns > 0


def _is_surely_names(evidence: Evidence, position: int, votes: Votes) -> bool:
    if not (votes.like or votes.unlike):
        return not evidence.number_columns
    if votes.words_over_numbers:
        return votes.unlike > votes.like
    # Without such a word, any likeness leaves a doubt. So do numbers, which data may have too,
    # unless they are a series, or many and all odd. pandas numbers nameless columns from 0.
    is_from_zero = next(filter(None, evidence.cells.row(position))) == "0"
    is_series = votes.counts_up and (votes.has_words or is_from_zero)
    are_names = votes.new_categories and (votes.numbers == 0 or votes.numbers >= 3)
    return not votes.like and bool(is_series or are_names)


def _has_length(evidence: Evidence, position: int) -> bool:
    """Whether it has as many cells as most rows, or one fewer or more, as R and editors write."""
    lengths = evidence.cells.lengths
    leeway = 0 if evidence.is_comment[position] else 1
    return bool(abs(lengths[position] - evidence.usual_length) <= leeway)


def _is_complete(evidence: Evidence, position: int) -> bool:
    return bool(evidence.filled[position] >= evidence.usual and _has_length(evidence, position))


def _plausibility(
    evidence: Evidence, position: int, candidates: Collection[int]
) -> tuple[int, ...]:
    """Titles and group names have fewer different words. Units come second."""
    cells, last = evidence.cells, max(candidates)
    words = min(len(set(cells.row(position)) - {""}), evidence.usual)
    has_gap_below = cells.rows[last] - cells.rows[position] > last - position
    is_plain = not evidence.is_comment[position]
    return _has_length(evidence, position), is_plain, words, not has_gap_below, -position

"""Which rows are the header and the data. Every other row is listed, and can be put back.

A row is left out only if it
- stands above the header, or repeats it;
- is a comment or a note, which `_is_note` defines; or
- is a total, by its arithmetic.
"""

import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from svm_core.arrays import Bools, Floats
from svm_core.errors import Answer, Checkpoint, InputError, Question, Remark
from svm_core.formats.source import listed
from svm_core.formats.tables.cells import Cells
from svm_core.formats.tables.evidence import Evidence
from svm_core.formats.tables.header import Expected, find_header, names_in
from svm_core.formats.tables.limits import SPARE
from svm_core.formats.tables.missing import MISSING_NUMBER
from svm_core.formats.tables.numbers import Numbers
from svm_core.formats.tables.options import ReadOptions
from svm_core.formats.tables.row_lengths import require_even, with_row_names
from svm_core.formats.tables.totals import SURE, find_totals

REASONS = {
    "title": Remark("above the header"),
    "header": Remark("the header again"),
    "note": Remark("a note"),
    "total": Remark("a total"),
    "skipped": Remark("left out on request"),
}


class LeftOut(NamedTuple):
    row: int
    reason: str
    """A key of `REASONS`."""
    text: str


@dataclass(frozen=True, eq=False)
class Layout:
    names: list[str]
    """One for each column of `cells`. A column that the header does not name has ""."""
    cells: Cells
    header_row: int | None
    left_out: list[LeftOut]


def skip_rows(cells: Cells, options: ReadOptions) -> tuple[Cells, list[LeftOut]]:
    is_skipped = np.isin(cells.rows, options.skip_rows)
    return cells.take(np.flatnonzero(~is_skipped)), _listed(cells, is_skipped, "skipped")


def lay_out(
    cells: Cells,
    options: ReadOptions,
    separator: str | None,
    expected: Expected | None,
    checkpoint: Checkpoint,
) -> Layout:
    """`separator` is None for a workbook, in which every cell knows its column."""
    whole = cells
    cells, left_out = skip_rows(whole, options)
    if not len(cells):
        raise InputError("No table was found. The file has no rows.")
    evidence = Evidence(cells)
    header = find_header(evidence, options.header, expected)
    reasons = _not_data(evidence, header, expected)
    is_header = np.arange(len(cells)) == header
    is_data = ~is_header
    for reason, rows in reasons.items():
        rows &= is_data & ~np.isin(cells.rows, options.keep_rows)
        left_out += _listed(cells, rows, reason)
        is_data &= ~rows
    body = cells.take(np.flatnonzero(is_data))
    if not len(body):
        raise InputError("The table has no rows of data.")

    is_total = _totals(body, whole, evidence, options, bool(expected), checkpoint)
    left_out += _listed(body, is_total, "total")
    body = body.take(np.flatnonzero(~is_total))
    names = [] if header is None else names_in(cells, header)[: cells.lengths[header]]
    header_row = None if header is None else int(cells.rows[header])
    if separator:
        names = with_row_names(names, body)
        require_even(body, names, header_row, separator, options)
    return Layout(names + [""] * (len(body.columns) - len(names)), body, header_row, left_out)


def _listed(cells: Cells, is_left_out: Bools, reason: str) -> list[LeftOut]:
    own = cells.take(np.flatnonzero(is_left_out))
    texts = zip(*(column.to_pylist() for column in own.columns[: 2 * SPARE]), strict=True)
    return [
        LeftOut(row, reason, " · ".join(filter(None, record))[:120])
        for row, record in zip(own.rows.tolist(), texts, strict=True)
    ]


def _not_data(
    evidence: Evidence, header: int | None, expected: Expected | None
) -> dict[str, Bools]:
    count = len(evidence.cells)
    is_note = evidence.is_comment | _notes(evidence, header, expected)
    if header is None:
        return {"note": is_note}
    is_title = np.arange(count) < header
    is_again = evidence.copies_of(header)
    if is_again.sum() > 1:
        votes = evidence.votes(header)
        is_again &= votes.has_words and votes.unlike > votes.like  # Or its copies may be data.
    return {"title": is_title, "header": is_again, "note": is_note}


def _notes(evidence: Evidence, header: int | None, expected: Expected | None) -> Bools:
    """They run from either end of the data inwards. Between them, only a lone cell can be one."""
    is_note = np.zeros(len(evidence.cells), bool)
    rows = np.flatnonzero(~evidence.is_comment)
    rows = rows if header is None else rows[rows > header]
    for run, may_be_units in ((rows, header is not None), (rows[::-1], False)):
        for row in run[: 5 * SPARE].tolist():
            if not _is_note(evidence, row, may_be_units, expected):
                break
            is_note[row] = True
    if evidence.usual > 2:
        for row in np.flatnonzero((evidence.filled == 1) & ~is_note)[: 50 * SPARE]:
            is_note[row] = _is_note(evidence, row, False, expected)
    return is_note


def _is_note(evidence: Evidence, row: int, may_be_units: bool, expected: Expected | None) -> bool:
    """A row with no known category, that is words alone or a label and a few figures.

    Only right under the header can a full row be one: units over the numbers, and nothing else.
    """
    is_full = evidence.filled[row] >= evidence.usual
    if is_full and not may_be_units:
        return False
    texts, votes = list(filter(None, evidence.cells.row(row))), evidence.votes(row)
    if votes.known_words or (expected and any(text in expected.categories for text in texts)):
        return False
    words = [text for text in texts if text.lower() not in MISSING_NUMBER]
    if may_be_units and votes.words_over_numbers == len(words) and not (expected and not words):
        return not any(re.match(r"[<>≤≥~]?\d", word) for word in words)
    if is_full or not votes.has_words:
        return False
    if len(texts) == 1 and not votes.words_over_numbers:
        is_remark = ":" in texts[0] or (" " in texts[0] and evidence.cells.lengths[row] == 1)
        return is_remark or (evidence.usual > 2 and not expected)
    is_labelled = not re.search(r"\d", texts[0]) and 2 * votes.words_over_numbers > votes.like
    return votes.words_over_numbers > 0 and (not votes.numbers or is_labelled)


def _totals(
    body: Cells,
    whole: Cells,
    evidence: Evidence,
    options: ReadOptions,
    is_later: bool,
    checkpoint: Checkpoint,
) -> Bools:
    """Among rows to predict a total does little harm, so there it takes twice the proof."""
    versions = [body]
    if options.skip_rows:  # A row that its owner has left out may still count in a total.
        versions.append(
            whole.take(np.flatnonzero(np.isin(whole.rows, [*body.rows, *options.skip_rows])))
        )
    is_total = np.zeros(len(body), bool)
    for cells in versions:
        values = _values(cells, evidence, options.decimal, checkpoint)
        found, is_in_doubt = find_totals(cells, values, SURE * (1 + is_later), checkpoint)
        is_total |= np.isin(body.rows, cells.rows[found])
        if is_in_doubt and cells is body and not (is_later or body.rows[-1] in options.keep_rows):
            raise _ask_about_last_row(body, options)
    return is_total & ~np.isin(body.rows, options.keep_rows)


def _ask_about_last_row(body: Cells, options: ReadOptions) -> Question:
    row = int(body.rows[-1])
    return Question(
        "Is row {row} data, or is it a total or a mean of the rows above? It holds: {cells}.",
        [
            Answer(Remark("It is data"), "keep_rows", [*options.keep_rows, row]),
            options.leaving_out(row),
        ],
        row=row,
        cells=listed(list(filter(None, body.row(len(body) - 1)))),
    )


def _values(
    cells: Cells, evidence: Evidence, decimal: str | None, checkpoint: Checkpoint
) -> Floats:
    """[row, column], with NaN outside the columns of numbers."""
    numbers: dict[int, Numbers] = {}
    for k, unit in enumerate(evidence.units):
        checkpoint()
        if unit is not None:
            numbers[k] = cells.numbers(k)
    marks = set().union(*(column.marks for column in numbers.values()))
    values = np.full(cells.types.shape, np.nan, order="F")
    for k, column in numbers.items():
        values[:, k] = column.values(decimal or ("," if marks == {","} else "."))
    return values

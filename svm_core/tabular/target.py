"""Which column is to be predicted. Where the table does not favour one, ask."""

import re

import pandas as pd
from pandas.api.types import is_numeric_dtype

from svm_core.errors import Answer, InputError, Question
from svm_core.formats.source import excerpt
from svm_core.formats.tables.reader import Table
from svm_core.preparation import is_nearly_empty
from svm_core.tabular.roles import is_id, is_quantity, words_of

# From the most telling to the least.
_NAMES = (
    r"label|target|y|outcome|diagnosis|survived|churn|标签|目标",
    r"class|species|类别|分类",
    r".* (label|class|target)|(label|class|target) .*|.*(类别|标签)",
    r"category|type|variety|result|quality|种类|品种|类型|结果",
)


def guess_target(table: Table) -> str:
    """By its last rows being left open, then by its name, then by its place."""
    frame = table.frame
    if frame.shape[1] < 2:
        raise InputError("A table to learn from needs two columns or more: a target and a feature.")
    varying = [name for name in frame if frame[name].nunique() > 1]
    usable = [n for n in varying if not (is_id(table, n) or is_nearly_empty(frame[n]))]
    usable = usable or list(frame.columns[-1:])
    open_ended = [name for name in usable if _has_open_end(frame[name])]
    named = _best_named(table, open_ended) or _best_named(table, varying)
    is_surely_named = named and _rank(named[0]) <= 1
    if named and (is_surely_named or not open_ended):
        candidates = named
    elif open_ended:
        candidates = [name for name in open_ended if name in named] or open_ended[-1:]
    else:
        candidates = _by_place(table, usable)
    if len(candidates) > 1:
        raise Question(
            "Which column should be predicted? The table does not favour one.",
            [Answer(excerpt(name), "target", name) for name in candidates[:8]],
        )
    return candidates[0]


def _rank(name: str) -> int:
    ranks = (k for k, pattern in enumerate(_NAMES) if re.fullmatch(pattern, words_of(name)))
    return next(ranks, len(_NAMES))


def _best_named(table: Table, names: list[str]) -> list[str]:
    columns = list(table.frame.columns)
    is_coordinate = {"x", "X"} & set(columns) and columns[-1].lower() != "y"
    ranks = {name: _rank(name) for name in names if not (is_coordinate and name.lower() == "y")}
    best = min(ranks.values(), default=len(_NAMES))
    is_named = table.typed.has_names and best < len(_NAMES)
    return [name for name, rank in ranks.items() if is_named and rank == best]


def _has_open_end(column: pd.Series) -> bool:
    missing = column.isna().to_numpy()
    return bool(missing[-1] and missing[missing.argmax() :].all())


def _by_place(table: Table, usable: list[str]) -> list[str]:
    """The last column, unless the first looks more like classes than it does."""
    frame, first, last = table.frame, usable[0], usable[-1]
    kinds = [_kind(frame[name]) for name in usable]
    if first == last or kinds[0] == "quantity" or table.typed.format.name == "ARFF":
        return [last]
    if kinds[-1] != "quantity" and kinds.count(kinds[-1]) == 1:
        return [last]
    is_one_of_a_kind = kinds.count(kinds[0]) == 1
    if is_one_of_a_kind and any(_separates(frame[name], frame[first]) for name in usable[1:-1]):
        return [first]
    is_simpler = frame[first].nunique() == 2 < frame[last].nunique() and kinds[-1] == kinds[0]
    is_doubtful = (is_one_of_a_kind and (kinds[0] == "text" or not table.typed.has_names)) or (
        is_simpler and not table.typed.has_names
    )
    return [first, last] if is_doubtful else [last]


def _kind(column: pd.Series) -> str:
    if not is_numeric_dtype(column):
        return "text"
    return "quantity" if is_quantity(column) else "numbered classes"


def _separates(column: pd.Series, classes: pd.Series) -> bool:
    """Whether the classes account for most of the column's variance."""
    if not is_numeric_dtype(column):
        return False
    scaled = column / column.abs().max()
    return bool(scaled.groupby(classes).transform("mean").var() > scaled.var() / 2)

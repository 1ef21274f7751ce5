"""Which column is to be predicted. Where the table does not favour one, ask."""

import re

import pandas as pd
from pandas.api.types import is_numeric_dtype

from svm_core.errors import Answer, InputError, Question
from svm_core.formats.source import excerpt
from svm_core.formats.tables.reader import Table
from svm_core.tabular.encoding import is_nearly_empty
from svm_core.tabular.roles import is_id, is_quantity, words_of

# From the surest sign of a target to the weakest.
_NAMES = (
    r"labels?|target|y|outcome|diagnosis|survived|churn|标签|目标",
    r"class|species|klasse|clase|classe|类别|分类|.* (label|target)|(label|target) .*|.*标签",
    r".* class|class .*|.*类别|category|type|kind|variety|result|quality|种类|品种|类型|结果",
)


def guess_target(table: Table) -> str:
    """Three signs point to it: a name, last rows that are left open, and its place.

    A sure sign decides. Otherwise the signs must agree.
    """
    frame = table.frame
    if frame.shape[1] < 2:
        raise InputError("A table to learn from needs two columns or more: a target and a feature.")
    varying = [name for name in frame if frame[name].nunique() > 1]
    usable = [name for name in varying if _may_be_a_target(table, name)] or list(frame.columns[-1:])
    open_ended = [name for name in usable if _unlabelled_rows(frame[name])]
    named = _best_named(table, varying)
    left_open = _best_named(table, open_ended) or open_ended[-1:]
    if named and all(_suits_its_place(table, name, usable) for name in named):
        is_beyond_doubt = _rank(named[0]) == 0 or set(named) & set(open_ended)
        candidates = named if is_beyond_doubt else named + left_open
    elif left_open and 2 <= _unlabelled_rows(frame[left_open[0]]) <= len(frame) / 2:
        candidates = left_open
    else:
        candidates = named + _by_place(table, usable) + left_open
    if len(candidates := sorted(set(candidates), key=list(frame).index)) > 1:
        raise Question(
            "Which column should be predicted? The table does not favour one.",
            [Answer(excerpt(name), "target", name) for name in candidates[:8]],
        )
    return str(candidates[0])


def _may_be_a_target(table: Table, name: str) -> bool:
    """A cluster_id of few values may be one. Comments, which most rows lack, may not."""
    column = table.frame[name]
    if column.isna().mean() > 0.5 and (is_nearly_empty(column) or not _unlabelled_rows(column)):
        return False
    return column.nunique() <= min(10, len(column) / 4) or not is_id(table, name)


def _suits_its_place(table: Table, name: str, usable: list[str]) -> bool:
    """A column called Class or Type may be just a feature, unless it stands at an end."""
    frame, last = table.frame, table.frame[usable[-1]]
    if _rank(name) == 0:  # In the middle it gives way only to classes at the end.
        return name in (usable[0], usable[-1]) or is_quantity(last) or last.nunique() > 5
    if name != usable[0]:
        return name == usable[-1]
    kinds = [_kind(frame[other]) for other in usable[1:]]
    if kinds and kinds.count(kinds[-1]) == 1 and (kinds[-1] == "text" or last.nunique() == 2):
        return False
    return _rank(name) == 1 or not is_quantity(last) or _separated(table, name, usable[1:]) > 1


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


def _unlabelled_rows(column: pd.Series) -> int:
    """How many are empty, if those are all at the end."""
    missing = column.isna().to_numpy()
    return int(missing.sum()) if missing[missing.argmax() :].all() else 0


def _by_place(table: Table, usable: list[str]) -> list[str]:
    """The last column, unless the first looks more like classes than it does."""
    frame, first, last = table.frame, usable[0], usable[-1]
    kinds = [_kind(frame[name]) for name in usable]
    if first == last or kinds[0] == "quantity" or table.typed.format.name == "ARFF":
        return [last]
    if kinds[-1] != "quantity" and kinds.count(kinds[-1]) == 1:
        return [last]
    is_one_of_a_kind = kinds.count(kinds[0]) == 1
    # Where no name points to the target, one separated column is too little: sex and height.
    needed = 2 if table.typed.has_names else 1
    if is_one_of_a_kind and _separated(table, first, usable[1:]) >= needed and len(usable) > 2:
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


def _separated(table: Table, classes: str, names: list[str]) -> int:
    """For how many of these columns the classes account for most of the variance."""
    numbers = table.frame[names].select_dtypes("number")
    scaled = numbers / numbers.abs().max()
    between = scaled.groupby(table.frame[classes]).transform("mean").var()
    return int((between > scaled.var() / 2).sum())

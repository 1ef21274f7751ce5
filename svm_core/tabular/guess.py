"""A first guess at the target, the task, and the columns that should not be features."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from svm_core.errors import InputError, Remark
from svm_core.formats.source import excerpt
from svm_core.formats.tables.limits import MAX_CLASSES
from svm_core.preparation import as_text, is_mostly_blank

# From the most telling to the least.
_TARGET_NAMES = (
    r"label|class|target|y|species|outcome|diagnosis|survived|类别|标签|分类|目标",
    r".*[ _.-](label|class|target)|(label|class|target)[ _.-].*|.*(类别|标签)",
    r"category|type|variety|result|quality|种类|品种|类型|结果",
)
_ID_NAMES = r"(.*[ _.-])?(id|no\.?|index|row)|#|unnamed: 0|.*(序号|编号|学号|行号)"


@dataclass(frozen=True)
class Choice:
    target: str
    is_regression: bool
    features: tuple[str, ...]
    merge_case: bool = True
    standardise: bool = True
    seed: int = 0


def guess_choice(
    frame: pd.DataFrame, target: str | None = None, is_regression: bool | None = None
) -> Choice:
    if target is None:
        target = guess_target(frame)
    elif target not in frame:
        raise InputError(
            "There is no column called “{name}”. The columns are: {names}.",
            name=excerpt(target),
            names=", ".join(map(excerpt, frame.columns[:30])),
        )
    if is_regression is None:
        is_regression = _is_quantity(frame[target])
    reasons = reasons_to_leave_out(frame, target, is_regression)
    features = tuple(name for name in frame if name != target and name not in reasons)
    return Choice(target, is_regression, features)


def guess_target(frame: pd.DataFrame) -> str:
    """By its name, and by last rows that are left open; else the last that can be a target."""
    varying = [name for name in frame.columns[::-1] if frame[name].nunique() > 1]
    usable = [n for n in varying if not _identifies(frame[n]) and frame[n].notna().mean() > 0.2]
    open_ended = [name for name in usable if _has_open_end(frame[name])]
    for rank, pattern in enumerate(_TARGET_NAMES):
        for name in open_ended if rank and open_ended else varying:
            is_coordinate = name.lower() == "y" and name != varying[0] and {"x", "X"} & set(varying)
            if re.fullmatch(pattern, name, re.IGNORECASE) and not is_coordinate:
                return str(name)
    first, last = frame.columns[0], (usable or [frame.columns[-1]])[0]
    is_first = first in usable and _is_quantity(frame[last]) and not is_numeric_dtype(frame[first])
    return str(open_ended[0] if open_ended else first if is_first else last)


def _has_open_end(column: pd.Series) -> bool:
    missing = column.isna().to_numpy()
    return bool(missing[-1] and missing[missing.argmax() :].all())


def _is_quantity(column: pd.Series) -> bool:
    known = column.dropna()
    if not is_numeric_dtype(known) or known.nunique() <= 2:
        return False
    is_few = known.nunique() <= min(MAX_CLASSES, max(3, len(known) / 10, min(10, len(known) / 2)))
    return not (is_few and (known % 1 == 0).all())


def reasons_to_leave_out(
    frame: pd.DataFrame, target: str, is_regression: bool
) -> dict[str, Remark]:
    labelled, reasons = frame[frame[target].notna()], {}
    classes = None if is_regression else pd.factorize(as_text(labelled[target]).str.casefold())[0]
    for name in frame.columns.drop(target):
        if labelled[name].nunique(dropna=not is_mostly_blank(labelled[name])) <= 1:
            reasons[name] = Remark("never varies")
        elif _identifies(frame[name]):
            reasons[name] = Remark("only names the rows")
        elif _gives_away(labelled[name], labelled[target], classes):
            reasons[name] = Remark("gives the target away")
    if len(reasons) == len(frame.columns) - 1:
        return {name: why for name, why in reasons.items() if not _is_an_axis(frame[name])}
    return reasons


def _is_an_axis(column: pd.Series) -> bool:
    """Years, or x = 1, 2, 3 …, only look like row numbers."""
    is_id = re.fullmatch(_ID_NAMES, str(column.name), re.IGNORECASE)
    return is_numeric_dtype(column) and _identifies(column) and not is_id


def _identifies(column: pd.Series) -> bool:
    """A row number, or text that is seldom the same twice."""
    known, distinct = column.dropna(), column.nunique()
    if not is_numeric_dtype(known):
        return bool(distinct > MAX_CLASSES or distinct > max(3, 0.7 * len(known)))
    if distinct < len(known) or len(known) < 3 or (known % 1).any():
        return False
    counts_by_one = np.mean(np.diff(np.sort(known)) == 1) > 0.8 and known.min() in (0, 1)
    is_called_so = re.fullmatch(_ID_NAMES, str(column.name), re.IGNORECASE)
    return bool(counts_by_one or is_called_so or (np.diff(known) == 1).all())


def _gives_away(column: pd.Series, target: pd.Series, classes: np.ndarray | None) -> bool:
    """Text whose every value has one class, or a number that is the target in disguise."""
    if classes is None:
        return bool(is_numeric_dtype(column) and column.equals(target))
    if is_numeric_dtype(column) and column.nunique() != classes.max() + 1:
        return False
    # Each class weighs the same, or any column would seem to predict a very common one.
    weights = 1 / np.bincount(classes)[classes]
    counts = pd.Series(weights).groupby([pd.factorize(column)[0], classes]).sum()
    if not is_mostly_blank(column):
        counts = counts.drop(-1, level=0, errors="ignore")
    return bool(counts.groupby(level=0).max().sum() >= 0.98 * counts.sum())

"""What a column is good for: a quantity or classes, a feature or only a name for each row."""

import re

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from svm_core.errors import Remark
from svm_core.formats.tables.limits import MAX_CLASSES
from svm_core.formats.tables.reader import Table
from svm_core.formats.tables.spellings import categories_of, positions_in
from svm_core.tabular.encoding import is_mostly_blank, is_nearly_empty

_ID_NAMES = r"(.* )?(id|uid|uuid|guid)|id .*|#|unnamed: 0|.*(序号|编号|学号|工号|行号|考号|id号)"
_JOINED_ID_NAMES = (
    r"(user|customer|passenger|patient|student|employee|row|case|sample|client|order)id"
)
_COUNTER_NAMES = r"(.* )?(no|index|idx|row|key|code|names)|.*(nr|num|number|nummer)"


def words_of(name: str) -> str:
    """CustomerId and customer_id are both "customer id"."""
    spaced = re.sub(r"(?<=[^A-Z\W])(?=[A-Z])|[_.-]", " ", name)
    return " ".join(spaced.lower().split())


def is_quantity(column: pd.Series) -> bool:
    """As against a few classes, which may be numbered."""
    known = column.dropna()
    if not is_numeric_dtype(known) or (distinct := known.nunique()) <= 2:
        return False
    is_few = distinct <= min(MAX_CLASSES, max(3, len(known) / 10, min(10, len(known) / 2)))
    return not (is_few and (known % 1 == 0).all())


def is_id(table: Table, name: str) -> bool:
    """By its name, by counting the rows, or by being text that is seldom the same twice."""
    known = table.frame[name].dropna()
    is_numeric = is_numeric_dtype(known)
    if len(known) < 3 or (is_numeric and (known % 1).any()):
        return False
    distinct = known.nunique()
    if _is_called_an_id(table, name):
        return bool(distinct > 2)
    is_seldom_the_same = bool(distinct > max(3, 0.7 * len(known)))
    if not (is_numeric and is_seldom_the_same):
        return is_seldom_the_same
    is_distinct = distinct == len(known)
    is_counting = np.mean(np.diff(known) == 1) > 0.9
    is_shuffled_count = is_distinct and known.min() in (0, 1) and known.max() < 1.2 * len(known)
    return bool(is_counting or is_shuffled_count or _is_serial_number(table, name, is_distinct))


def _is_serial_number(table: Table, name: str, is_distinct: bool) -> bool:
    """Whole numbers that do not count the rows need their name or their place to give them away."""
    known, typed = table.frame[name].dropna(), table.typed
    if name == typed.names[0] and (typed.has_row_names or not typed.has_names):
        return is_distinct if typed.has_names else bool(known.median() >= 100_000)
    # An air quality index or a Reynolds number is in no order, and has any length.
    is_long = known.min() >= 10_000
    has_one_length = is_long and len(str(known.min())) == len(str(known.max()))
    is_regular = is_distinct and (known.is_monotonic_increasing or has_one_length)
    words = words_of(name)
    return bool(
        re.fullmatch(_COUNTER_NAMES, words) and (is_regular or (is_long and "code" in words))
    )


def _is_called_an_id(table: Table, name: str) -> bool:
    pattern = f"{_ID_NAMES}|{_JOINED_ID_NAMES}"
    return table.typed.has_names and bool(re.fullmatch(pattern, words_of(name)))


def reasons_to_leave_out(table: Table, target: str, is_regression: bool) -> dict[str, Remark]:
    frame = table.frame
    labelled, reasons = frame[frame[target].notna()], {}
    classes = None if is_regression else _classes_of(labelled[target])
    only_features = []
    for name in frame.columns.drop(target):
        column = labelled[name]
        if column.nunique(dropna=not is_mostly_blank(column)) <= 1:
            reasons[name] = Remark("never varies")
        elif is_nearly_empty(column) and not is_numeric_dtype(column) and _is_free_text(column):
            reasons[name] = Remark("is nearly empty")
        elif is_id(table, name):
            reasons[name] = Remark("only names the rows")
            if is_numeric_dtype(column) and not _is_called_an_id(table, name):
                only_features.append(name)  # Years, or x = 1, 2, 3, only look like row numbers.
        elif _restates(frame, name, target, classes):
            reasons[name] = Remark("gives the target away")
            only_features.append(name)
    if len(reasons) == len(frame.columns) - 1:
        return {name: why for name, why in reasons.items() if name not in only_features}
    return reasons


def _is_free_text(column: pd.Series) -> bool:
    return bool(column.nunique() > 0.7 * column.count())


def _classes_of(column: pd.Series) -> np.ndarray:
    if is_numeric_dtype(column):
        return np.asarray(pd.factorize(column)[0])
    return positions_in(categories_of(column), column)


def _restates(frame: pd.DataFrame, name: str, target: str, classes: np.ndarray | None) -> bool:
    """Whether a column is the target in other words, and not merely a very good feature.

    It must tell the class without fail. It must also have one value for each class, or be named
    like the target, or be empty wherever the target is.
    """
    is_labelled = frame[target].notna()
    column, unlabelled = frame[name][is_labelled], frame[name][~is_labelled]
    if classes is None:
        return bool(column.equals(frame[target][is_labelled]))
    if unlabelled.notna().any() or not _determines(column, classes):
        return False
    is_one_to_one = _classes_of(column).max() == classes.max()
    is_namesake = bool(set(words_of(name).split()) & set(words_of(target).split()))
    is_text = not is_numeric_dtype(column)
    return bool(is_one_to_one or len(unlabelled) or (is_namesake and is_text))


def _determines(column: pd.Series, classes: np.ndarray) -> bool:
    """Whether its values repeat, and each goes with one class only."""
    if 2 * column.nunique() > column.count():
        return False
    values = _classes_of(column.fillna("") if is_mostly_blank(column) else column)
    pairs = (values * (classes.max() + 1) + classes)[values >= 0]
    return len(np.unique(pairs)) == int(values.max()) + 1


def features_that_determine_class(
    table: Table, target: str, features: tuple[str, ...]
) -> list[str]:
    """Text that tells the class without fail. Its owner knows whether it is fair to use."""
    labelled = table.frame[table.frame[target].notna()]
    classes = _classes_of(labelled[target])
    texts = (name for name in features if not table.readings[name].is_number)
    return [name for name in texts if _determines(labelled[name], classes)]

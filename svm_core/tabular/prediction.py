"""Apply a saved model to a table's rows, matching columns by name."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import is_numeric_dtype

from svm_core.arrays import Floats, Ints
from svm_core.errors import InputError, Remark
from svm_core.formats.bundle import Bundle
from svm_core.formats.source import excerpt
from svm_core.formats.tables.reader import Table
from svm_core.formats.tables.values import is_number
from svm_core.preparation import as_text, encode, remarks_on_gaps


@dataclass(frozen=True, eq=False)
class Predictions:
    frame: pd.DataFrame
    """The file's row numbers, the predictions, and then the rows as they were read."""
    values: NDArray[Any]
    remarks: list[Remark]


def predict_rows(
    bundle: Bundle, table: Table, positions: Ints | None = None, probabilities: bool = False
) -> Predictions:
    chosen = slice(None) if positions is None else positions
    frame, rows = named_for(bundle, table).iloc[chosen], table.rows[chosen]
    matched = _matched(bundle, frame, rows, table.is_sparse)
    raw = encode(bundle.features, matched)
    values = bundle.predict(raw)
    added: dict[str, Any] = {"#": rows, f"→ {bundle.target}": values}
    if probabilities:
        added |= _probabilities(bundle, raw)
    result = pd.concat([pd.DataFrame(added), frame.reset_index(drop=True)], axis=1)
    result.columns = _distinct(list(result.columns))
    return Predictions(result, values, _remarks(bundle, matched))


def named_for(bundle: Bundle, table: Table) -> pd.DataFrame:
    """With no header, columns go by position: as in training, less the target, or the features."""
    if table.has_header:
        return table.frame
    features = [feature.name for feature in bundle.features]
    trained_on = bundle.notes.get("columns")
    if not (isinstance(trained_on, list) and all(isinstance(name, str) for name in trained_on)):
        trained_on = [*features, bundle.target]
    for names in (trained_on, [name for name in trained_on if name != bundle.target], features):
        if len(set(names)) == len(names) == table.frame.shape[1]:
            return table.frame.set_axis(names, axis=1)
    raise InputError(
        "This table has no header, and its {count} columns do not match the model's: {names}.",
        count=table.frame.shape[1],
        names=", ".join(map(excerpt, features[:12])),
    )


def _probabilities(bundle: Bundle, raw: Floats) -> dict[str, Floats]:
    table = bundle.estimator.predict_proba(bundle.scaling.apply(raw))
    names = (bundle.class_names[label] for label in bundle.estimator.classes_.tolist())
    return {f"P({name})": column for name, column in zip(names, table.T, strict=True)}


def _distinct(names: list[str]) -> list[str]:
    seen: dict[str, None] = {}
    for name in names:
        while name in seen:
            name += "′"
        seen[name] = None
    return list(seen)


def _matched(bundle: Bundle, frame: pd.DataFrame, rows: Ints, is_sparse: bool) -> pd.DataFrame:
    """The model's columns, under its names for them. Case may differ."""
    own = {name.casefold(): name for name in frame} | {name: name for name in frame}
    columns, absent = {}, []
    for feature in bundle.features:
        name = own.get(feature.name, own.get(feature.name.casefold()))
        if name is None and not (is_sparse and feature.name[1:].isdecimal()):
            absent.append(excerpt(feature.name))
            continue
        column = pd.Series(0.0, frame.index) if name is None else frame[name]
        if not feature.categories and not is_numeric_dtype(column):
            column = _as_numbers(column, rows)
        columns[feature.name] = column
    if absent:
        raise InputError(
            "The model needs columns that this table lacks: {names}.", names=", ".join(absent[:12])
        )
    return pd.DataFrame(columns)


def _as_numbers(column: pd.Series, rows: Ints) -> pd.Series:
    numbers = pd.to_numeric(column, errors="coerce")
    wrong = np.flatnonzero(column.notna() & ~np.isfinite(numbers))
    if len(wrong):
        first = next((k for k in wrong if not is_number(column.iloc[k])), wrong[0])
        raise InputError(
            "Row {row}: “{cell}” is not a number, though the column “{column}” holds numbers. "
            "Correct it, or leave the cell empty.",
            row=int(rows[first]),
            cell=excerpt(column.iloc[first]),
            column=excerpt(str(column.name)),
        )
    return numbers


def _remarks(bundle: Bundle, matched: pd.DataFrame) -> list[Remark]:
    remarks = remarks_on_gaps(matched)
    for feature in bundle.features:
        if feature.categories:
            seen = as_text(matched[feature.name].dropna())
            if new := sorted(set(seen[feature.positions(seen) < 0])):
                remarks.append(
                    Remark(
                        "Training never saw these in “{column}”, so they count as none of its "
                        "categories: {names}.",
                        column=excerpt(feature.name),
                        names=", ".join(map(excerpt, new[:8])),
                    )
                )
    return remarks

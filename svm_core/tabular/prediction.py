"""Apply a model to a table's rows. Each column is read as it was in training."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Any, cast

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from svm_core.arrays import Floats
from svm_core.errors import Checkpoint, InputError, Remark
from svm_core.formats.bundle import Bundle
from svm_core.formats.source import excerpt, listed
from svm_core.formats.tables.columns import read_columns
from svm_core.formats.tables.csv_writer import csv_bytes
from svm_core.formats.tables.header import Expected
from svm_core.formats.tables.limits import MAX_CELLS
from svm_core.formats.tables.options import ReadOptions
from svm_core.formats.tables.reader import OnOpen, TypedTable, load_typed
from svm_core.formats.tables.schema import NUMBER, Reading, decimal_of
from svm_core.formats.tables.spellings import positions_in
from svm_core.formats.tables.writer import with_numbers, xlsx_bytes
from svm_core.models import FittedClassifier
from svm_core.tabular.encoding import encode, remarks_on_encoding


@dataclass(frozen=True, eq=False)
class Predictions:
    table: TypedTable
    """The rows that were predicted."""
    added: pd.DataFrame
    """Their numbers in the file, their predictions, and any probabilities."""
    target_type: int
    decimal: str | None
    """The mark by which the features were read."""
    truth: pd.Series
    """By position, for the rows whose target is given and can be scored."""
    remarks: list[Remark]

    @property
    def values(self) -> NDArray[Any]:
        return np.asarray(self.added.iloc[:, 1])

    @property
    def scored(self) -> tuple[NDArray[Any], NDArray[Any]]:
        """The targets that were given, and the predictions for their rows."""
        return self.truth.to_numpy(), self.values[self.truth.index]

    @cached_property
    def frame(self) -> pd.DataFrame:
        """What was added, and then the cells as they were typed."""
        frame = pd.concat([self.added, *map(self.table.texts, self.table.names)], axis=1)
        return frame.set_axis(_distinct(list(frame.columns)), axis=1)

    def csv_bytes(self) -> bytes:
        """A file with semicolons came from a spreadsheet that will need them again."""
        if self.table.format.separator != ";":
            return csv_bytes(self.frame)
        return csv_bytes(self.frame, ";", self.decimal or ".")

    def xlsx_bytes(self, checkpoint: Checkpoint = lambda: None) -> bytes:
        types = [np.full(len(self.added), self.target_type, np.uint8)] * self.added.shape[1]
        for name, own in zip(self.table.names, self.table.cells.types.T, strict=True):
            texts = self.table.texts(name)
            # Where 7.500 means thousands, it must not become a number with three decimals.
            is_text = self.decimal == "," and texts.str.contains(".", regex=False).any()
            is_text |= self.table.format.name == "workbook"
            types.append(own if is_text else with_numbers(texts, own))
        return xlsx_bytes(self.frame, np.column_stack(types), checkpoint)


def load_rows(
    bundle: Bundle,
    content: bytes,
    options: ReadOptions | None = None,
    checkpoint: Checkpoint = lambda: None,
    on_open: OnOpen = lambda found: None,
) -> TypedTable:
    """A later file. Its header is known by the model's names, and not guessed afresh."""
    categories = {name for feature in bundle.features for name in feature.categories}
    categories |= set(bundle.class_names.values())
    names = {feature.name for feature in bundle.features if not feature.is_optional}
    if not bundle.table.has_names:  # Then they are letters, which may be categories too.
        names -= {category.upper() for category in categories}
    expected = Expected(names, categories, bundle.table.separator)
    return load_typed(content, options or ReadOptions(), expected, checkpoint, on_open)


def unlabelled_rows(bundle: Bundle, table: TypedTable) -> TypedTable:
    """All of them, if the table lacks the model's target."""
    name = _own_names(bundle, table).get(bundle.target)
    if name is None:
        return table
    words = {*bundle.table.target_reading.missing, *map(str.lower, table.options.missing)}
    return table.take(np.flatnonzero(table.texts(name).str.lower().isin(words)))


def predict_rows(
    bundle: Bundle,
    table: TypedTable,
    probabilities: bool = False,
    checkpoint: Checkpoint = lambda: None,
) -> Predictions:
    own = _own_names(bundle, table)
    absent = _absent_columns(bundle, table, own)
    saved = {own[one.name]: one.reading for one in bundle.features if one.name in own}
    frame, readings = _read(table, saved)
    columns = {name: frame[own[name]] for name in own if own[name] in saved}
    frame = pd.DataFrame(columns | absent, frame.index)
    added = pd.concat(
        _predict_in_parts(bundle, frame, probabilities, checkpoint), ignore_index=True
    )
    added.insert(0, "#", table.cells.rows)
    truth, remarks = _truth(bundle, table, own.get(bundle.target))
    remarks += remarks_on_encoding(bundle.features, frame)
    if absent and table.format.name != "LIBSVM":
        names = listed(list(absent))
        remarks.append(Remark("Taken as empty, since the file lacks them: {names}.", names=names))
    stored_as = bundle.table.target_type if bundle.class_names else NUMBER
    return Predictions(table, added, stored_as, decimal_of(readings), truth, remarks)


def _predict_in_parts(
    bundle: Bundle, frame: pd.DataFrame, probabilities: bool, checkpoint: Checkpoint
) -> Iterator[pd.DataFrame]:
    """Encoded, many rows with many categories would not fit in memory at once."""
    step = min(5000, MAX_CELLS // len(bundle.scaling.mean) + 1)
    for start in range(0, len(frame), step):
        checkpoint()
        raw = encode(bundle.features, frame.iloc[start : start + step])
        columns = {f"→ {bundle.target}": bundle.predict(raw)}
        yield pd.DataFrame(columns | (_probabilities(bundle, raw) if probabilities else {}))


def _read(table: TypedTable, saved: dict[str, Reading]) -> tuple[pd.DataFrame, dict[str, Reading]]:
    cells = table.cells.select([table.names.index(name) for name in saved])
    return read_columns(
        cells.without_cache(), list(saved), table.options, table.format.delimiter, saved
    )


def _own_names(bundle: Bundle, table: TypedTable) -> dict[str, str]:
    """For each of the model's columns that the table has, the table's name for it."""
    wanted = [*(feature.name for feature in bundle.features), bundle.target]
    # A MATLAB file has names only for a model that was trained on one like it.
    is_foreign = table.format.name == "MATLAB" and "x1" not in bundle.table.columns
    if table.has_names and not is_foreign:
        return _by_name(wanted, table.names)
    return _by_position(bundle, wanted, table)


def _by_name(wanted: list[str], names: list[str]) -> dict[str, str]:
    """A name may be spelt otherwise, as a category may."""
    free = [name for name in names if name not in wanted]
    alike = zip(wanted, positions_in(free, pd.Series(wanted, dtype="str")), strict=True)
    return {name: free[k] for name, k in alike if k >= 0} | {n: n for n in wanted if n in names}


def _by_position(bundle: Bundle, wanted: list[str], table: TypedTable) -> dict[str, str]:
    features = wanted[:-1]
    trained_on = list(bundle.table.columns) or wanted
    orders = (trained_on, [name for name in trained_on if name != bundle.target], features)
    filled = [name for k, name in enumerate(table.names) if table.cells.filled[:, k].any()]
    for letters, names in product((table.names, filled), orders):
        if len(names) == len(letters):
            return {name: own for name, own in zip(names, letters, strict=True) if name in wanted}
    raise InputError(
        "This table has no header, and its {count} columns do not match the model's: {names}.",
        count=len(table.names),
        names=listed(features, 12),
    )


def _absent_columns(bundle: Bundle, table: TypedTable, own: dict[str, str]) -> dict[str, Any]:
    """The value to take for each. In LIBSVM's format, an index that never occurs means 0."""
    absent = [feature for feature in bundle.features if feature.name not in own]
    if table.format.name == "LIBSVM" and all(re.fullmatch(r"x\d+", one.name) for one in absent):
        return {one.name: "0" if one.categories else 0.0 for one in absent}
    needed = [one.name for one in absent if not one.is_optional]
    if needed or len(absent) == len(bundle.features):
        raise InputError(
            "The model needs columns that the rows to predict lack: {names}.",
            names=listed(needed or [one.name for one in absent], 12),
        )
    return {one.name: one.fill for one in absent}


def _truth(bundle: Bundle, table: TypedTable, name: str | None) -> tuple[pd.Series, list[Remark]]:
    """The targets that the table gives, in the model's own spelling."""
    nothing = pd.Series(dtype=float)
    if name is None:
        return nothing, []
    reading = bundle.table.target_reading
    if not bundle.class_names:
        try:
            return _read(table, {name: reading})[0][name].dropna(), []
        except InputError as error:
            cause = Remark(error.template, **error.values)  # The error would keep its frames.
            return nothing, [Remark("The targets could not be read, so nothing is scored."), cause]
    labels = _read(table, {name: replace(reading, is_number=False)})[0][name].dropna()
    classes = list(bundle.class_names.values())
    positions = positions_in(classes, labels)
    truth = pd.Series(np.array(classes, object)[positions], labels.index)[positions >= 0]
    unknown = Remark(
        "The model has no such classes in “{column}”, so their rows ({count}) are not scored: "
        "{names}. Its classes are: {classes}.",
        column=excerpt(name),
        count=len(labels) - len(truth),
        names=listed(sorted(set(labels[positions < 0]))),
        classes=listed(classes),
    )
    return truth, [unknown] * (len(truth) < len(labels))


def _probabilities(bundle: Bundle, raw: Floats) -> dict[str, Floats]:
    classifier = cast(FittedClassifier, bundle.fitted)
    table = classifier.predict_proba(bundle.scaling.apply(raw))
    names = (bundle.class_names[label] for label in classifier.classes.tolist())
    return {f"P({name})": column for name, column in zip(names, table.T, strict=True)}


def _distinct(names: list[str]) -> list[str]:
    seen: dict[str, None] = {}
    for name in names:
        while name in seen:
            name += "′"
        seen[name] = None
    return list(seen)

"""From a table's own columns to the numbers that a model sees. Only training rows teach it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from svm_core.arrays import Floats
from svm_core.errors import InputError, Remark
from svm_core.formats.source import excerpt, listed
from svm_core.formats.tables.limits import MAX_CELLS, MAX_FEATURES
from svm_core.formats.tables.schema import Feature, Reading
from svm_core.formats.tables.spellings import categories_of, merged_spellings, positions_in


def learn_feature(column: pd.Series, reading: Reading, merge: str = "rare") -> Feature:
    """Its categories come commonest first."""
    name, is_optional = str(column.name), is_nearly_empty(column)
    if reading.is_number:
        fill = float(column.median()) if column.notna().any() else 0.0
        return Feature(name, fill, (), reading, is_optional)
    texts = column.fillna("") if is_mostly_blank(column) else column
    categories = tuple(categories_of(texts, merge))
    return Feature(name, categories[0], categories, reading, is_optional)


def is_mostly_blank(column: pd.Series) -> bool:
    """In such text, as in a column of Y or nothing, a blank is a category of its own."""
    return not is_numeric_dtype(column) and bool(column.isna().mean() > 0.5)


def is_nearly_empty(column: pd.Series) -> bool:
    return bool(column.isna().mean() >= 0.8)


def within_limits(features: Sequence[Feature], rows: int) -> tuple[Feature, ...]:
    """If the encoded table would be too wide, the rarest categories go without a column."""
    room = min(MAX_FEATURES, MAX_CELLS // rows)
    if len(features) > room:
        raise InputError("The table has more than {limit} features.", limit=format(room, ","))
    widths = np.array([feature.width for feature in features])
    most = next(k for k in range(room, 0, -1) if np.minimum(widths, k).sum() <= room)
    return tuple(replace(one, categories=one.categories[:most]) for one in features)


def encode(features: Sequence[Feature], frame: pd.DataFrame) -> Floats:
    return np.hstack([encode_column(feature, frame[feature.name]) for feature in features])


def encode_column(feature: Feature, column: pd.Series) -> Floats:
    if not feature.categories:
        return np.asarray(column.fillna(feature.fill), dtype=np.float64)[:, None]
    positions = positions_in(feature.categories, column.fillna(feature.fill))
    return np.asarray(positions[:, None] == np.arange(feature.width), np.float64)


def remarks_on_encoding(features: Sequence[Feature], frame: pd.DataFrame) -> list[Remark]:
    """What `encode` does to these rows, beyond taking their values."""
    gaps = sum(int(frame[one.name].isna().sum()) for one in features if one.fill != "")
    filled = Remark(
        "Missing values filled in with the training rows' median or commonest category: {count}.",
        count=format(gaps, ","),
    )
    remarks = [filled] * bool(gaps)
    for feature in (one for one in features if one.categories):
        texts = frame[feature.name].dropna().drop_duplicates()
        remarks += remarks_on_spellings(feature.categories, texts)
        if new := sorted(texts[positions_in(feature.categories, texts) < 0]):
            remarks.append(
                Remark(
                    "In “{column}”, training saw these never or too seldom, so they count as none "
                    "of its categories: {names}.",
                    column=excerpt(feature.name),
                    names=listed(new),
                )
            )
    return remarks


def remarks_on_spellings(categories: Sequence[str], texts: pd.Series) -> list[Remark]:
    merged = [f"{own} → {usual}" for own, usual in merged_spellings(categories, texts).items()]
    remark = Remark(
        "Spellings merged in “{column}”: {names}.",
        column=excerpt(str(texts.name)),
        names=listed(merged, 12),
    )
    return [remark] * bool(merged)

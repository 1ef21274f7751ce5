"""When two spellings are one category. Labels and features follow the same rule.

Spacing, full-width letters and a final full stop never make a category of their own. Case, and 1
against 1.0, do so only if both spellings are common.
"""

import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from svm_core.arrays import Ints
from svm_core.formats.tables.numbers import parse_number

MERGES = ("rare", "all", "none")
"""Which spellings are merged into their commonest."""


def _tidied(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).split()).rstrip(".。 ") or text


def _folded(text: str) -> str:
    number = parse_number(text) if len(text) <= 15 else None  # Longer ones may differ unseen.
    return f"{number.value + 0.0}{number.unit}" if number else _tidied(text).casefold()


def categories_of(texts: pd.Series, merge: str = "rare") -> list[str]:
    """One spelling for each category, the commonest category first."""
    counts = sorted(texts.value_counts().items(), key=lambda item: (-item[1], item[0]))
    if merge == "none":
        return [text for text, _ in counts]
    sizes: Counter[str] = Counter()
    spelt: dict[str, str] = {}
    for text, count in counts:
        sizes[spelt.setdefault(_tidied(text), text)] += count
    categories: list[str] = []
    usual: dict[str, str] = {}
    for text, size in sizes.most_common():
        first = usual.setdefault(_folded(text), text)
        is_common = merge == "rare" and size >= max(3, sizes[first] / 3)
        if first == text or is_common:
            categories.append(text)
    return categories


def positions_in(categories: Sequence[str], texts: pd.Series) -> Ints:
    """For each text, the position of the category that is spelt most like it, or −1."""
    keys: tuple[Callable[[str], str], ...] = (str, _tidied, _folded)
    tables = [{key(name): k for k, name in reversed(list(enumerate(categories)))} for key in keys]

    def position(text: str) -> int:
        found = (table.get(key(text)) for key, table in zip(keys, tables, strict=True))
        return next((k for k in found if k is not None), -1)

    codes, distinct = pd.factorize(texts)
    return np.array([*map(position, distinct), -1], np.int64).take(np.asarray(codes, np.int64))


def merged_spellings(categories: Sequence[str], texts: pd.Series) -> dict[str, str]:
    """Those that are not a category themselves, and the one that each counts as."""
    distinct = texts.dropna().drop_duplicates()
    pairs = zip(distinct, positions_in(categories, distinct), strict=True)
    return {text: categories[k] for text, k in pairs if k >= 0 and text != categories[k]}


def has_variants(texts: pd.Series) -> bool:
    return len(categories_of(texts, "all")) < int(texts.nunique())

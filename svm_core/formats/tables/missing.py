"""The words that people type for a missing value. They are compared in lower case."""

MISSING = frozenset(
    ["", "na", "n/a", "n.a.", "nan", "null", "?", "??", "-", "--", "—", "–", ".", "missing", "<na>"]
) | {"#n/a", "#na", "\\n", "？", "－", "缺失", "空", "待预测", "待分类"}

MISSING_NUMBER = (
    MISSING
    | {"none", "nil", "unknown", "/", "无", "未知"}
    | {"#div/0!", "#value!", "#num!", "#ref!", "#name?", "#nv", "n.d.", ".."}
)
"""The further ones may be real categories, so they count only among numbers."""

ALSO_CATEGORIES = frozenset(["na", "-", "--"])
"""These are categories where the others look like them: NA beside EU, or − beside +."""

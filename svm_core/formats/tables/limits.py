"""How large a table may be."""

from svm_core.errors import InputError

MAX_ROWS = 50_000
MAX_FEATURES = 1000
MAX_CELLS = 10_000_000
MAX_CLASSES = 50

SPARE = 20
"""While a file is still being read, leave room for titles, a target and the like."""


def require_shape(rows: int, columns: int, spare_rows: int = 0) -> None:
    if rows > MAX_ROWS + spare_rows:
        raise InputError("The table has more than {limit} rows.", limit=format(MAX_ROWS, ","))
    if columns > MAX_FEATURES + SPARE:
        raise InputError(
            "The table has more than {limit} features.", limit=format(MAX_FEATURES, ",")
        )
    if (rows - spare_rows) * columns > MAX_CELLS:
        raise InputError("The table has more than {limit} cells.", limit=format(MAX_CELLS, ","))

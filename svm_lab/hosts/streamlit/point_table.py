"""The points as an editable table, for the keyboard."""

from typing import Any

import pandas as pd
import streamlit as st

from svm_core import InputError
from svm_core.datasets.plane import HALF_SIZE
from svm_lab.components.board.history import History
from svm_lab.components.board.parameters import CLASS_NAMES
from svm_lab.components.board.scene import Point, Points
from svm_lab.runtime.i18n import _, explain

_LABELS = {name: label for label, name in CLASS_NAMES.items()}


def point_table(history: History, key: str) -> None:
    """Edits accumulate over the table as it was opened; any other change opens it afresh."""
    opened = st.session_state.get(f"{key}.opened")
    editor_key = f"{key}.{opened['number']}" if opened else key
    if not opened or opened["shows"] != history.scene.points or editor_key not in st.session_state:
        number = opened["number"] + 1 if opened else 0
        points = history.scene.points
        opened = {"number": number, "table": to_table(points), "shows": points}
        st.session_state[f"{key}.opened"], editor_key = opened, f"{key}.{number}"

    trouble = st.empty()
    edited = st.data_editor(
        opened["table"],
        key=editor_key,
        num_rows="dynamic",
        width=520,
        height=280,
        hide_index=True,
        column_config={
            "x1": _coordinate("x₁", float(HALF_SIZE[0])),
            "x2": _coordinate("x₂", float(HALF_SIZE[1])),
            "label": st.column_config.SelectboxColumn(
                _("Class"), options=list(_LABELS), default="+1", required=True
            ),
        },
    )
    try:
        history.change(history.scene.with_points(from_table(edited)))
    except InputError as error:
        trouble.error(explain(error))
    opened["shows"] = history.scene.points
    st.caption(_("Arrow keys move and Enter edits. A new row counts once it is complete."))


def _coordinate(name: str, reach: float) -> Any:
    return st.column_config.NumberColumn(
        name, min_value=-reach, max_value=reach, step=0.001, required=True
    )


def to_table(points: Points) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "x1": points.X[:, 0],
            "x2": points.X[:, 1],
            "label": pd.array([CLASS_NAMES[row.label] for row in points.rows], dtype="string"),
        }
    )


def from_table(table: pd.DataFrame) -> tuple[Point, ...]:
    rows = table[["x1", "x2", "label"]].dropna().itertuples(index=False)
    return tuple(Point(round(float(x1), 3), round(float(x2), 3), _LABELS[y]) for x1, x2, y in rows)

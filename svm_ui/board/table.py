"""The points as an editable table, for the keyboard."""

import pandas as pd
import streamlit as st

from svm_core import InputError
from svm_ui.history import History
from svm_ui.i18n import _, explain
from svm_ui.scene import Point, Points

_LABELS = {"+1": 1, "−1": -1}


def point_table(history: History, key: str) -> None:
    """Edits accumulate over the table as it was opened; any other change opens it afresh."""
    opened = st.session_state.get(f"{key}.opened")
    editor_key = f"{key}.{opened['number']}" if opened else key
    if not opened or opened["shows"] != history.scene.points or editor_key not in st.session_state:
        number = opened["number"] + 1 if opened else 0
        points = history.scene.points
        opened = {"number": number, "table": to_table(points), "shows": points}
        st.session_state[f"{key}.opened"], editor_key = opened, f"{key}.{number}"

    st.caption(_("Arrow keys move and Enter edits. A new row counts once it is complete."))
    edited = st.data_editor(
        opened["table"],
        key=editor_key,
        num_rows="dynamic",
        width=520,
        hide_index=True,
        disabled=["point"],
        column_config={
            "point": st.column_config.NumberColumn(_("Point")),
            "x1": st.column_config.NumberColumn("x₁", step=0.001, required=True),
            "x2": st.column_config.NumberColumn("x₂", step=0.001, required=True),
            "label": st.column_config.SelectboxColumn(
                _("Class"), options=list(_LABELS), default="+1", required=True
            ),
        },
    )
    try:
        history.change(history.scene.with_points(from_table(edited)))
    except InputError as error:
        st.error(explain(error))
    # A deletion renumbers the points, so the table must be opened afresh.
    is_renumbered = edited["point"].count() < len(opened["table"])
    opened["shows"] = None if is_renumbered else history.scene.points


def to_table(points: Points) -> pd.DataFrame:
    names = {value: name for name, value in _LABELS.items()}
    return pd.DataFrame(
        {
            "point": pd.array(range(1, len(points) + 1), dtype="Int64"),
            "x1": points.X[:, 0],
            "x2": points.X[:, 1],
            "label": pd.array([names[row.label] for row in points.rows], dtype="string"),
        }
    )


def from_table(table: pd.DataFrame) -> tuple[Point, ...]:
    rows = table[["x1", "x2", "label"]].dropna().itertuples(index=False)
    return tuple(Point(round(float(x1), 3), round(float(x2), 3), _LABELS[y]) for x1, x2, y in rows)

"""The Playground: draw points, and watch SMO fit them."""

import streamlit as st

from svm_ui.board.table import point_table
from svm_ui.board.widget import Board
from svm_ui.i18n import _
from svm_ui.live.mount import live
from svm_ui.scene import Scene, Source


@st.fragment
def playground() -> None:
    with live("board", "playground", lambda: Board(Scene().generated(Source()))) as board:
        table = st.expander(_("Edit the points as a table"), key="table", on_change="rerun")
        if table.open:
            with table:
                point_table(board.history, key="points")


playground()

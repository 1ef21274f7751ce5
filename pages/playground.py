"""The Playground: draw points, and watch SMO fit them."""

import streamlit as st

from svm_lab.hosts.streamlit.mount import mount, playground
from svm_lab.hosts.streamlit.point_table import point_table
from svm_lab.runtime.i18n import _

channel = playground()
top = st.container()
table = st.expander(_("Edit the points as a table"), key="table", on_change="rerun")
if table.open:
    with table, channel.lock:
        point_table(channel.widget.board.history, key="points")
with top:
    mount("board", channel, rerun_on_change=bool(table.open))

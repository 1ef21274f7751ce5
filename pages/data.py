"""Your data: from a spreadsheet to a tuned model and predictions."""

import streamlit as st

from svm_lab.features.your_data.store import Store
from svm_lab.features.your_data.widget import YourData
from svm_lab.hosts.streamlit.mount import channel_for, mount


@st.cache_resource(show_spinner=False)
def shared_store() -> Store:
    """All visitors' tables count against one budget of memory."""
    return Store()


mount("data", channel_for("data", lambda host: YourData(host, shared_store())))

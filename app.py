"""SVM Lab's entry point: `streamlit run app.py`."""

import streamlit as st

from svm_ui import shell, visitor
from svm_ui.i18n import _
from svm_ui.live.socket import ROUTES


def main() -> None:
    visitor.choose_language()
    pages = [
        st.Page("pages/playground.py", title=_("Playground"), default=True),
        st.Page("pages/lessons.py", title=_("Lessons")),
        st.Page("pages/tuning.py", title=_("Tuning map")),
        st.Page("pages/chess.py", title=_("Chess")),
        st.Page("pages/data.py", title=_("Your data")),
    ]
    page = st.navigation(pages, position="top")
    visitor.language_switch()
    shell.prepare_page()
    page.run()


app = st.App(main, lifespan=shell.lifespan, routes=ROUTES)

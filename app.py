"""SVM Lab's entry point: `streamlit run app.py`."""

import streamlit as st

from svm_lab.hosts.streamlit import language, shell
from svm_lab.hosts.streamlit.routes import ROUTES
from svm_lab.runtime.i18n import _


def main() -> None:
    language.choose_language()
    pages = [
        st.Page("pages/playground.py", title=_("Playground"), default=True),
        st.Page("pages/lessons.py", title=_("Lessons")),
        st.Page("pages/tuning.py", title=_("Tuning map")),
        st.Page("pages/chess.py", title=_("Chess")),
        st.Page("pages/data.py", title=_("Your data")),
    ]
    page = st.navigation(pages, position="top")
    language.language_switch()
    shell.prepare_page()
    page.run()


app = st.App(main, lifespan=shell.lifespan, routes=ROUTES)

"""The visitor's language: the switch in the header, and the cookie that remembers it."""

import streamlit as st

from svm_lab.runtime.i18n import LANGUAGES, language

LANGUAGE_COOKIE = "svm-lab-language"


def choose_language() -> None:
    """The one on the switch; at first, the one last chosen in this browser, or else its own."""
    if st.session_state.get("language") not in LANGUAGES:
        wishes = (st.context.cookies.get(LANGUAGE_COOKIE), str(st.context.locale)[:2].lower(), "en")
        st.session_state["language"] = next(code for code in wishes if code in LANGUAGES)
    language.set(st.session_state["language"])


def language_switch() -> None:
    st.segmented_control(
        "Language / 语言",
        LANGUAGES,
        format_func=LANGUAGES.__getitem__,
        key="language",
        required=True,
        label_visibility="collapsed",
        on_change=lambda: st.session_state.update(has_chosen_language=True),
    )


def language_cookie() -> str:
    """Only a choice is kept. Otherwise the app goes on following the browser."""
    if not st.session_state.get("has_chosen_language"):
        return ""
    return f"{LANGUAGE_COOKIE}={language.get()}; max-age=31536000; samesite=lax"

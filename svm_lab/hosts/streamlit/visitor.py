"""What one visitor carries from page to page: the Playground's scene, and a language."""

from typing import Any

import streamlit as st

from svm_lab.components.board.scene import Scene, Source
from svm_lab.features.playground.widget import Playground
from svm_lab.hosts.streamlit.mount import LANGUAGE_COOKIE, channel_for
from svm_lab.runtime.channel import Channel
from svm_lab.runtime.i18n import LANGUAGES, language


def playground() -> Channel[Playground]:
    return channel_for("board", lambda: Playground(Scene().generated(Source())))


def follow_handover(channel: Channel[Any]) -> None:
    """If the widget has a scene for the Playground, go there with it."""
    with channel.lock:
        scene = channel.widget.take_handover()
    if scene:
        with playground().lock:
            playground().widget.history.change(scene)
        st.switch_page("pages/playground.py")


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

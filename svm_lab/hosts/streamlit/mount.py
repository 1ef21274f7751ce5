"""Put a live widget on a Streamlit page."""

import time
from collections.abc import Callable
from typing import Any, cast

import streamlit as st

from svm_lab.hosts.streamlit.routes import files_address
from svm_lab.runtime.channel import AnyWidget, Channel
from svm_lab.runtime.i18n import _, language

LANGUAGE_COOKIE = "svm-lab-language"

# Streamlit sends a component's script with every run, so it only loads the real ones.
_LOADER = """
const at = (path) => new URL(`{files}/${{path}}`, document.baseURI).href;
const {{ start }} = await import(at("runtime/start.js"));
export default await start(at("plotly.min.js"), "{kind}");
"""


@st.cache_resource(show_spinner=False)
def _component(kind: str) -> Callable[..., Any]:
    script = _LOADER.format(files=files_address(), kind=kind)
    # Shadow DOM would break Plotly's layers.
    return st.components.v2.component(f"svm_{kind}", js=script, isolate_styles=False)


def channel_for(key: str, create: Callable[[], AnyWidget]) -> Channel[AnyWidget]:
    """This visitor's widget, which outlives a visit to another page."""
    if f"{key}.channel" not in st.session_state:
        st.session_state[f"{key}.channel"] = Channel(create())
    return cast(Channel[AnyWidget], st.session_state[f"{key}.channel"])


def _language_cookie() -> str:
    """Only a choice is kept. Otherwise the app goes on following the browser."""
    is_chosen = st.session_state.get("has_chosen_language")
    return (
        f"{LANGUAGE_COOKIE}={language.get()}; max-age=31536000; samesite=lax" if is_chosen else ""
    )


def mount(
    kind: str, channel: Channel[Any], rerun_on_change: bool = False, memento_of: str = ""
) -> None:
    """Show a widget, which web/<kind>/main.js draws.

    Gestures do not rerun the page, unless `rerun_on_change` says that the page depends on them.
    `memento_of` names another kind of widget, whose stored state this one starts from.
    """
    channel.language = language.get()
    data = {
        "token": channel.token,
        "run": time.time(),  # This run may have changed the widget, so make the browser ask.
        "rerunOnChange": rerun_on_change,
        "storageKey": f"svm-lab {memento_of or kind}",
        "language": channel.language,
        "cookie": _language_cookie(),
        "statusTexts": {"busy": _("Working…"), "offline": _("Waiting for the server…")},
    }
    _component(kind)(key=kind, data=data, on_revision_change=lambda: None)

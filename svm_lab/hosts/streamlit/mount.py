"""Put a widget on a Streamlit page. Its other half is host.js."""

import time
from collections.abc import Callable
from typing import Any, cast

import streamlit as st

from svm_lab.components.board.scene import Scene
from svm_lab.features.playground.widget import Playground
from svm_lab.hosts.streamlit.host import StreamlitHost
from svm_lab.hosts.streamlit.language import language_cookie
from svm_lab.hosts.streamlit.routes import files_address, token_of
from svm_lab.runtime.channel import AnyWidget, Channel
from svm_lab.runtime.host import Host
from svm_lab.runtime.i18n import language

# Streamlit sends a component's script with every run, so it only loads the real ones.
_LOADER = """
const {{ start }} = await import(new URL("{files}/hosts/streamlit/host.js", document.baseURI));
export default await start("{feature}");
"""


@st.cache_resource(show_spinner=False)
def _component(feature: str) -> Callable[..., Any]:
    script = _LOADER.format(files=files_address(), feature=feature)
    # Shadow DOM would break Plotly's layers.
    return st.components.v2.component(f"svm_{feature}", js=script, isolate_styles=False)


def channel_for(
    name: str, create: Callable[[Host], AnyWidget], state_owner: Channel[Any] | None = None
) -> Channel[AnyWidget]:
    """This visitor's widget, which outlives a visit to another page."""
    if f"{name}.channel" not in st.session_state:
        st.session_state[f"{name}.channel"] = Channel(create(StreamlitHost()), state_owner)
    return cast(Channel[AnyWidget], st.session_state[f"{name}.channel"])


def playground() -> Channel[Playground]:
    """The other pages read its scene, or send it one."""
    return channel_for("board", Playground)


def mount(name: str, channel: Channel[Any], rerun_on_change: bool = False) -> None:
    """Show a widget, whose state the tab keeps under this name.

    Gestures do not rerun the page, unless `rerun_on_change` says that the page depends on them.
    """
    _follow_scene(channel)
    channel.language = language.get()
    data = {
        "token": token_of(channel),
        "run": time.time(),  # This run may have changed the widget, so make the browser ask.
        "rerunOnChange": rerun_on_change,
        "storageKey": f"svm-lab {name}",
        "language": channel.language,
        "cookie": language_cookie(),
    }
    feature = channel.widget.feature
    _component(feature)(key=name, data=data, on_revision_change=lambda: None)


def _follow_scene(channel: Channel[Any]) -> None:
    """If the widget has a scene for the Playground, go there with it."""
    host: Host = channel.widget.host
    with channel.lock:
        scene, host.scene_to_open = host.scene_to_open, None
    if isinstance(scene, Scene):
        with playground().lock:
            playground().widget.board.history.change(scene)
        st.switch_page("pages/playground.py")

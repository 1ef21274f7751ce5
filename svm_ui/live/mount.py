"""Put a live widget on a Streamlit page."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar, cast

import plotly
import streamlit as st
from streamlit.components.v1 import declare_component

from svm_ui.live.channel import Channel, Widget

WEB_FOLDER = Path(__file__).parents[1] / "web"
PLOTLY_FOLDER = Path(plotly.__file__).parent / "package_data"

AnyWidget = TypeVar("AnyWidget", bound=Widget)

# Streamlit sends a component's script with every reply, so it only loads the real ones.
_LOADER = """
const at = (path) => new URL(`component/${{path}}`, document.baseURI).href;
const {{ start }} = await import(at("{web}/live/start.js"));
export default await start(at("{plotly}/plotly.min.js"), "{kind}");
"""


@st.cache_resource(show_spinner=False)
def _component(kind: str) -> Callable[..., Any]:
    files = sorted(path for path in WEB_FOLDER.rglob("*") if path.is_file())
    version = hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()[:12]
    # Declaring a folder is how to have Streamlit serve it under any base path.
    script = _LOADER.format(
        web=declare_component(f"web-{version}", path=WEB_FOLDER).name,
        plotly=declare_component(f"plotly-{plotly.__version__}", path=PLOTLY_FOLDER).name,
        kind=kind,
    )
    # Shadow DOM would break Plotly's layers.
    return st.components.v2.component(f"svm_{kind}", js=script, isolate_styles=False)


@contextmanager
def live(kind: str, key: str, create: Callable[[], AnyWidget]) -> Iterator[AnyWidget]:
    """Show the visitor's widget, which web/<kind>/main.js draws. Use it inside a fragment.

    The `with` block gets the widget after the browser's operations and before the reply.
    """
    if f"{key}.channel" not in st.session_state:
        st.session_state[f"{key}.channel"] = Channel(create())
    channel: Channel = st.session_state[f"{key}.channel"]
    mail = st.session_state.get(key, {}).get("mail") or {}
    place = st.container()
    channel.receive(mail)
    with channel.lock:
        yield cast(AnyWidget, channel.widget)
    with place:
        _component(kind)(key=key, data=channel.reply(mail), on_mail_change=lambda: None)

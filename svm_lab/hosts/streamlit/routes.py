"""Our two additions to Streamlit's server: a WebSocket for actions, and the widgets' files.

Going through a Streamlit rerun costs each gesture about 30 ms, most of it in the browser. So a
widget is mounted by Streamlit, and then talks to its Channel directly.
"""

import hashlib
import secrets
from collections.abc import Callable
from functools import cache
from threading import Timer
from typing import Any
from weakref import WeakKeyDictionary, WeakValueDictionary

import msgspec
from starlette import requests, status
from starlette.concurrency import run_in_threadpool
from starlette.responses import FileResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from svm_lab.runtime.assets import browser_files
from svm_lab.runtime.channel import Channel, Request

UNKNOWN_TOKEN = 4001
"""The close code that makes socket.js ask Streamlit for a new session."""

GRACE_SECONDS = 3
"""Time for a dropped connection to come back before its long work is given up."""
RESUME_SECONDS = 120
"""The same for a file that is part way up or down."""

# Windows's registry often calls a script plain text, which a browser then refuses to run.
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}

# Weak, since a channel should live only as long as its visitor's session.
_channels: WeakValueDictionary[str, Channel[Any]] = WeakValueDictionary()
_tokens: WeakKeyDictionary[Channel[Any], str] = WeakKeyDictionary()


class _RequestWithToken(Request, kw_only=True):
    token: str


def token_of(channel: Channel[Any]) -> str:
    """A secret. Only the page that Streamlit gives it to can reach this visitor's widget."""
    token = _tokens.setdefault(channel, secrets.token_urlsafe())
    _channels[token] = channel
    return token


async def _answer_requests(socket: WebSocket) -> None:
    await socket.accept()
    channel = None
    try:
        while True:
            request = msgspec.convert(await socket.receive_json(), _RequestWithToken)
            if (channel := _channels.get(request.token)) is None:
                await socket.close(UNKNOWN_TOKEN)
                return
            await socket.send_text(await run_in_threadpool(channel.answer, request))
    except (ValueError, msgspec.ValidationError):  # It is not JSON, or not a request.
        await socket.close(status.WS_1007_INVALID_FRAME_PAYLOAD_DATA)
    except WebSocketDisconnect:
        pass
    if channel:
        _if_still_away(channel, GRACE_SECONDS, channel.widget.on_disconnect)
        if channel.widget.transfers.is_under_way:
            _if_still_away(channel, RESUME_SECONDS, channel.widget.transfers.drop)


def _if_still_away(channel: Channel[Any], seconds: float, clean_up: Callable[[], None]) -> None:
    answers = channel.answers

    def look_again() -> None:
        with channel.lock:
            if channel.answers == answers:
                clean_up()

    timer = Timer(seconds, look_again)
    timer.daemon = True
    timer.start()


@cache
def files_address() -> str:
    """It changes with the files, so a browser may keep what it finds there for ever."""
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in browser_files().values()))
    return f"live-files/{digest.hexdigest()[:12]}"


async def _send_file(request: requests.Request) -> Response:
    path = browser_files().get(request.path_params["name"])
    if path is None:
        return Response(status_code=404)
    headers = {"Cache-Control": "public, max-age=31536000, immutable"}
    return FileResponse(path, media_type=_MEDIA_TYPES[path.suffix], headers=headers)


# The prefix is the server's base path, if it has one.
ROUTES = [
    WebSocketRoute("/{prefix:path}live-widgets", _answer_requests),
    Route("/{prefix:path}live-files/{version}/{name:path}", _send_file),
]

"""The WebSocket that carries gestures.

Going through a Streamlit rerun costs each gesture about 30 ms, most of it in the browser. So a
widget is mounted by Streamlit, and then talks to its Channel directly.
"""

import hashlib
from collections.abc import Callable
from functools import cache
from threading import Timer
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from svm_lab.runtime.assets import browser_files
from svm_lab.runtime.channel import Channel

UNKNOWN_TOKEN = 4001
"""The close code that makes web/live/channel.js ask Streamlit for a new session."""

GRACE_SECONDS = 3
"""Time for a dropped connection to come back before its long work is given up."""
RESUME_SECONDS = 120
"""The same for a file that is part way up or down."""

# Windows's registry often calls a script plain text, which a browser then refuses to run.
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


async def _converse(socket: WebSocket) -> None:
    await socket.accept()
    channel = None
    try:
        while True:
            mail = await socket.receive_json()
            # Only the page that Streamlit gave the token to can reach a visitor's widget.
            channel = Channel.by_token.get(str(mail.get("token")))
            if channel is None:
                await socket.close(UNKNOWN_TOKEN)
                return
            await socket.send_text(await run_in_threadpool(channel.answer, mail))
    except WebSocketDisconnect:
        if channel:
            _if_still_away(channel, GRACE_SECONDS, channel.widget.desert)
            if channel.widget.transfers.is_under_way:
                _if_still_away(channel, RESUME_SECONDS, channel.widget.transfers.drop)


def _if_still_away(channel: Channel[Any], seconds: float, action: Callable[[], None]) -> None:
    timer = Timer(seconds, channel.run_unless_answered_since, [channel.answers, action])
    timer.daemon = True
    timer.start()


@cache
def files_address() -> str:
    """It changes with the files, so a browser may keep what it finds there for ever."""
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in browser_files().values()))
    return f"live-files/{digest.hexdigest()[:12]}"


async def _send_file(request: Request) -> Response:
    path = browser_files().get(request.path_params["name"])
    if path is None:
        return Response(status_code=404)
    headers = {"Cache-Control": "public, max-age=31536000, immutable"}
    return FileResponse(path, media_type=_MEDIA_TYPES[path.suffix], headers=headers)


# The prefix is the server's base path, if it has one.
ROUTES = [
    WebSocketRoute("/{prefix:path}live-widgets", _converse),
    Route("/{prefix:path}live-files/{version}/{name:path}", _send_file),
]

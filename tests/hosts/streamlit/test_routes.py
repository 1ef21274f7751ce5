"""What the server gives out besides Streamlit's own pages."""

import pytest
from websockets.exceptions import ConnectionClosedError
from websockets.sync.client import connect

from svm_lab.hosts.streamlit.routes import UNKNOWN_TOKEN


def test_only_the_browsers_files_are_served(browser, server):
    context = browser.new_context()
    script = context.request.get(f"{server}/live-files/any/runtime/widget.js")
    assert script.ok and script.headers["content-type"].startswith("text/javascript")
    for name in ("runtime/widget.py", "features/lessons/course/1-street/steps.toml", "runtime"):
        assert context.request.get(f"{server}/live-files/any/{name}").status == 404
    context.close()


@pytest.mark.parametrize(
    ("text", "code"),
    [("{", 1007), ('{"token": "x"}', 1007), ('{"token": "x", "actions": []}', UNKNOWN_TOKEN)],
)
def test_what_is_not_a_visitors_request_closes_the_socket(server, text, code):
    with connect(f"{server.replace('http', 'ws', 1)}/live-widgets", proxy=None) as socket:
        socket.send(text)
        with pytest.raises(ConnectionClosedError) as closed:
            socket.recv(30)
    assert closed.value.rcvd.code == code

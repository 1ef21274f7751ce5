"""Drive a widget with the actions that the browser sends."""

import itertools
import json
import weakref
from base64 import b64decode, b64encode

import numpy as np

from svm_lab.components.board.scene import Point, Scene
from svm_lab.features.playground.widget import Playground
from svm_lab.runtime.channel import Channel
from svm_lab.runtime.host import Host
from svm_lab.runtime.queues import QueuesByCost

numbers = itertools.count(1)
_channels = weakref.WeakKeyDictionary()
QUEUES = QueuesByCost(search_threads=2)


def host():
    """One with threads, as on a server."""
    return Host(QUEUES)


def playground(scene=None):
    return Playground(host(), scene)


def board_of(*rows, **settings):
    scene = Scene().with_points(tuple(Point(*row) for row in rows))
    return with_settings(playground(scene), **settings)


def example(**settings):
    return with_settings(playground(), **settings)


def with_settings(board, **settings):
    for name, value in settings.items():
        send(board, "set", name=name, value=value)
    return board


def send(widget, type, **arguments):
    """The arguments go through JSON, and a test's own mistake in them is not a mere refusal."""
    fields = json.loads(json.dumps({"type": type, **arguments}, default=lambda a: a.tolist()))
    widget.handle(next(numbers), fields)
    assert not (widget.refusal and widget.refusal["fault"]), widget.refusal


def parts(widget):
    """All that the next reply would show."""
    if widget not in _channels:  # By proxy, since some tests watch a widget's memory being freed.
        _channels[widget] = Channel(weakref.proxy(widget))
    return _channels[widget].parts()


def settled(widget):
    """The same, once all its jobs have ended."""
    while (shown := parts(widget))["busy"]:
        next(iter(widget.jobs.running.values())).future.exception()
    return shown


def piece(content, name="file", start=0, end=None):
    """The `file` argument of an upload. As it stands, the whole file in one piece."""
    encoded = b64encode(content[start:end]).decode()
    return {"name": name, "size": len(content), "offset": start, "content": encoded}


def stroke(board, tool, *path, label=1):
    gesture = str(next(numbers))
    send(board, "press", tool=tool, label=label, reach=0.15, at=path[0], gesture=gesture)
    for at in path[1:]:
        send(board, "move", at=at, gesture=gesture)
    send(board, "release", gesture=gesture)


def frame(board, step=None):
    if step is not None:
        send(board, "seek", step=step, want=[step])
    (only,) = parts(board)["playback"]["frames"].values()
    return only


def drawn(shown, name, figure="model"):
    (trace,) = (trace for trace in shown["figures"][figure]["data"] if trace["name"] == name)
    rows = np.column_stack((trace["x"], trace["y"]))
    return rows if np.isfinite(rows).any() else rows[:0]


def saved_file(widget):
    """The name and the bytes of the file that is coming down, fetched piece by piece."""
    name, content = parts(widget)["download"]["name"], b""
    while part := parts(widget)["download"]:
        assert part["offset"] == len(content)
        content += b64decode(part["content"])
        send(widget, "downloaded", number=part["number"])
    return name, content

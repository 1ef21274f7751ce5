"""Drive a live widget with the operations that the browser sends."""

import itertools
from base64 import b64decode

import numpy as np

from svm_lab.components.board.scene import Point, Scene, Source
from svm_lab.features.playground.widget import Playground

numbers = itertools.count(1)


def board_of(*rows, **settings):
    scene = Scene().with_points(tuple(Point(*row) for row in rows))
    return with_settings(Playground(scene), **settings)


def example(**settings):
    return with_settings(Playground(Scene().generated(Source())), **settings)


def with_settings(board, **settings):
    for name, value in settings.items():
        send(board, "set", name=name, value=value)
    return board


def send(board, type, **fields):
    board.handle({"n": next(numbers), "type": type, **fields})


def stroke(board, tool, *path, label=1):
    gesture = next(numbers)
    send(board, "press", tool=tool, label=label, reach=0.15, at=path[0], gesture=gesture)
    for at in path[1:]:
        send(board, "move", at=at, gesture=gesture)
    send(board, "release", gesture=gesture)


def frame(board, step=None):
    if step is not None:
        send(board, "seek", step=step, want=[step])
    (only,) = board.parts()["film"]["frames"].values()
    return only


def drawn(shown, name, figure="model"):
    (trace,) = (trace for trace in shown["figures"][figure]["data"] if trace["name"] == name)
    rows = np.column_stack((trace["x"], trace["y"]))
    return rows if np.isfinite(rows).any() else rows[:0]


def saved_file(widget):
    """The name and the bytes of the file on offer, fetched piece by piece."""
    name, content = widget.parts()["download"]["name"], b""
    while piece := widget.parts()["download"]:
        assert piece["offset"] == len(content)
        content += b64decode(piece["base64"])
        send(widget, "downloaded", offer=piece["offer"])
    return name, content

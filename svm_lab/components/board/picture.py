"""The board as a still picture: one figure over one image."""

from typing import TypedDict

from svm_lab.components.board.board import frame_of
from svm_lab.components.board.scene import OPTIMUM, Scene
from svm_lab.components.figures.parts import Json


class Picture(TypedDict):
    figure: Json
    shading: Json | None


def picture(scene: Scene) -> Picture:
    frame = frame_of(scene.with_view(step=OPTIMUM)).view()
    model, points = frame["figures"]["model"], frame["figures"]["board"]
    assert model and points
    return {
        "figure": model | {"data": model["data"] + points["data"]},
        "shading": frame.get("shading"),
    }

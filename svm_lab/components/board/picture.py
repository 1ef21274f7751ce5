"""The board as a still picture: one figure over one image."""

from svm_core import InputError
from svm_lab.components.board import solving
from svm_lab.components.board.frames import Frame, frame_without_model
from svm_lab.components.board.scene import OPTIMUM, Scene
from svm_lab.components.board.votes_frame import votes_frame
from svm_lab.components.figures.parts import Json


def picture(scene: Scene) -> Json:
    solved = solving.solve(scene.points, scene.model, scene.wants_probability)
    if isinstance(solved, InputError):
        frame = frame_without_model(scene, solved)
    elif fit := solving.submodel_for(solved, scene.run.versus):
        frame = Frame(scene, fit, None, OPTIMUM).to_json()
    else:
        frame = votes_frame(scene, solved)
    model, points = frame["figures"]["model"], frame["figures"]["board"]
    return {
        "figure": model | {"data": model["data"] + points["data"]},
        "shading": frame.get("shading"),
    }

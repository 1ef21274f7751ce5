"""What the presenter's keys do to a scene."""

import numpy as np

from svm_lab.components.board.parameters import PARAMETERS
from svm_lab.components.board.scene import Scene


def nudged(scene: Scene, name: str, by: int) -> Scene:
    """One notch up or down. "strength" is whichever of ε, ν and C comes first on the screen."""
    if name == "strength":
        name = next(filter(scene.applies, ("epsilon", "nu", "C")), "")
    if not name or not scene.applies(name):
        return scene
    parameter, value = PARAMETERS[name], scene.setting(name)
    if parameter.kind == "choice":
        choices = list(parameter.choices)
        return scene.with_setting(name, choices[(choices.index(value) + by) % len(choices)])
    moved = value * 2.0**by if parameter.kind == "log" else value + 0.05 * by
    return scene.with_setting(name, f"{np.clip(moved, *parameter.slider or parameter.limits):.4g}")

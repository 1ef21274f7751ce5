"""A demo is what one step adds to the board: controls, drawings, side figures and numbers."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, ClassVar

import numpy as np

from svm_core import InputError
from svm_core.arrays import Floats
from svm_core.datasets.plane import HALF_SIZE
from svm_core.readings import Readings
from svm_lab.components.board import solving
from svm_lab.components.board.frame_view import Overlay
from svm_lab.components.board.frames import Frame
from svm_lab.components.board.scene import Model, Points, Scene
from svm_lab.components.figures.parts import Json
from svm_lab.components.roc.panel import RocPanel
from svm_lab.features.lessons.facts import Facts
from svm_lab.runtime import markup
from svm_lab.runtime.parameter import Parameter


class Demo:
    """This one adds nothing. The others override what they need."""

    parameters: ClassVar[dict[str, Parameter]] = {}
    buttons: ClassVar[dict[str, str]] = {}
    """Their names and labels."""
    captions: ClassVar[dict[str, str]] = {}
    """For each side figure, and for "table"."""

    def __init__(self) -> None:
        self.settings = {name: parameter.default for name, parameter in self.parameters.items()}
        self.handles = np.empty((0, 2))
        """Spots on the board that can be dragged."""
        self.roc = RocPanel()
        self._held: int | None = None

    def state(self) -> object:
        """Changes whenever the pictures would."""
        return self.settings, self.handles.tolist()

    def set(self, name: str, value: Any, scene: Scene) -> None:
        self.settings[name] = value

    def press_button(self, name: str, scene: Scene) -> Scene:
        return scene

    def press(self, at: Floats, reach: float, scene: Scene) -> bool:
        """Whether the demo takes this gesture from the board's tools."""
        distances = np.linalg.norm(self.handles - at, axis=1)
        self._held = int(distances.argmin()) if (distances < 2 * reach).any() else None
        return self._held is not None

    def drag(self, to: Floats) -> bool:
        if self._held is not None:
            self.handles[self._held] = np.clip(to, 0.1 - HALF_SIZE, HALF_SIZE - 0.1)
        return self._held is not None

    def update(self, frame: Frame) -> None:
        """Follow a change of the board. The methods below this one only read."""

    def substitute(self, frame: Frame) -> Frame:
        """The frame to draw, if it is not the solver's."""
        return frame

    def layers(self, frame: Frame, usual: list[Json]) -> list[Json]:
        """What the board draws under the points."""
        return usual

    def figures(self, frame: Frame) -> dict[str, Json]:
        return {}

    def table(self, frame: Frame) -> str:
        return ""

    def facts(self, frame: Frame) -> Facts:
        return {}

    def overlay(self, frame: Frame) -> Overlay:
        layers = self.layers(frame, frame.layers())
        return Overlay(layers, self.figures(frame), html={"table": self.table(frame)})


def with_readings(frame: Frame, readings: Readings) -> Frame:
    return replace(frame, fit=frame.fit.with_readings(readings))


def html_table(
    head: Sequence[str], rows: Sequence[Sequence[str]], marked: Sequence[bool] = ()
) -> str:
    return markup.render("runtime/table.html", head=head, rows=rows, marked=marked)


@lru_cache(maxsize=16)
def sweep(
    points: Points, model: Model, name: str, values: tuple[float, ...]
) -> list[Readings | None]:
    """The fit at each value of one setting, where there is one."""
    changes: list[dict[str, Any]] = [{name: value} for value in values]
    fitted = (solving.solve_afresh(points, replace(model, **change)) for change in changes)
    return [None if isinstance(one, InputError) else one.submodels[0].readings for one in fitted]

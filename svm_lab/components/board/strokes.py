"""What each drawing tool does between pressing the pointer and letting go."""

from dataclasses import dataclass, field
from itertools import compress
from typing import Literal

import numpy as np

from svm_core.arrays import Floats
from svm_core.datasets.plane import HALF_SIZE
from svm_lab.components.board.parameters import MAX_POINTS
from svm_lab.components.board.picking import pick
from svm_lab.components.board.scene import Points, Scene, point_at

Tool = Literal["add", "spray", "move", "erase", "flip", "pair", ""]
"""A lesson may offer no tool at all."""

SPRAY_SPREAD = 0.25
SPRAY_SPACING = 0.12
_SPRAY_BURST = 3


@dataclass
class Stroke:
    tool: Tool
    label: int
    reach: float
    """How near a point the pointer must be, in board units. A finger reaches further."""
    at: Floats
    _held: int | None = None
    _grip: Floats = field(default_factory=lambda: np.zeros(2))
    _adds_on_release: bool = False
    _rng: np.random.Generator = field(default_factory=np.random.default_rng)

    def press(self, scene: Scene) -> Scene:
        rows, under = scene.points.rows, self._nearest(scene.points)
        match self.tool:
            case "add" | "move" if under is not None:
                # On a point, "add" waits: moving on is a drag, and letting go is a click.
                self._held, self._grip = under, scene.points.X[under] - self.at
                self._adds_on_release = self.tool == "add"
            case "add":
                added = self._add(scene, self.at[None])
                self._held = len(rows)
                return added
            case "spray":
                return self._spray(scene, np.tile(self.at, (_SPRAY_BURST, 1)))
            case "erase":
                return self._erase(scene, self.at)
            case "flip" if under is not None:
                cycle = sorted({-1, 1, *scene.points.labels})
                flipped = rows[under]._replace(label=cycle[cycle.index(rows[under].label) - 1])
                return scene.with_points((*rows[:under], flipped, *rows[under + 1 :]))
            case "pair" if under is not None:
                return pick(scene, under)
        return scene

    def move(self, scene: Scene, to: Floats) -> Scene:
        distance = float(np.linalg.norm(to - self.at))
        if self.tool == "erase":
            return self._erase(scene, to)
        if self.tool == "spray" and distance >= SPRAY_SPACING:
            path = np.linspace(self.at, to, int(distance / SPRAY_SPACING) + 1)[1:]
            self.at = to
            return self._spray(scene, path)
        rows, held = scene.points.rows, self._held
        if held is None or held >= len(rows):
            return scene
        if self._adds_on_release and distance < self.reach / 3:  # A hand is never quite still.
            return scene
        self._adds_on_release = False
        x1, x2 = (to + self._grip).tolist()
        moved = point_at(x1, x2, rows[held].label)
        return scene.with_points((*rows[:held], moved, *rows[held + 1 :])).with_view(dragged=held)

    def release(self, scene: Scene) -> Scene:
        return self._add(scene, self.at[None]) if self._adds_on_release else scene

    def _nearest(self, points: Points) -> int | None:
        distances = np.linalg.norm(points.X - self.at, axis=1)
        return int(distances.argmin()) if (distances <= self.reach).any() else None

    def _add(self, scene: Scene, spots: Floats) -> Scene:
        room = max(1, MAX_POINTS - len(scene.points))  # Fill up first; only then be refused.
        new = (point_at(x1, x2, self.label) for x1, x2 in spots[:room].tolist())
        return scene.with_points((*scene.points.rows, *new))

    def _spray(self, scene: Scene, path: Floats) -> Scene:
        spots = self._rng.normal(path, SPRAY_SPREAD)
        return self._add(scene, spots[(np.abs(spots) <= HALF_SIZE).all(axis=1)])

    def _erase(self, scene: Scene, to: Floats) -> Scene:
        """Wipe the whole way from the last position: a quick hand sends few events."""
        offsets, way = scene.points.X - self.at, to - self.at
        along = np.clip(offsets @ way / max(float(way @ way), 1e-12), 0, 1)
        spared = np.linalg.norm(offsets - np.outer(along, way), axis=1) > self.reach
        self.at = to
        return scene.with_points(tuple(compress(scene.points.rows, spared)))

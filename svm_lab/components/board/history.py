"""Undo and redo, a gesture at a time."""

from collections import deque
from dataclasses import replace

from svm_lab.components.board.scene import Scene

UNDO_DEPTH = 200


class History:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.past: deque[Scene] = deque(maxlen=UNDO_DEPTH)
        self.future: deque[Scene] = deque()
        self._gesture: object = None

    def change(self, scene: Scene, gesture: object = None) -> None:
        """Go to a scene. Changes with the same gesture, such as a drag's, are undone as one."""
        if replace(scene, view=self.scene.view) != self.scene:  # Looking around is not an edit.
            if gesture is None or gesture != self._gesture:
                self.past.append(self.scene)
            self._gesture = gesture
            self.future.clear()
        self.scene = scene

    def undo(self) -> None:
        self._travel(self.past, self.future)

    def redo(self) -> None:
        self._travel(self.future, self.past)

    def _travel(self, to: deque[Scene], leaving: deque[Scene]) -> None:
        if to:
            leaving.append(self.scene)
            scene = to.pop()
            own = {"step": scene.view.step, "demonstration": scene.view.demonstration}
            view = replace(self.scene.view, picked=None, **own)  # type: ignore[arg-type]
            self.scene, self._gesture = replace(scene, view=view), None

"""The tuning map's Python half. It reads the Playground's scene, and can hand one back."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from svm_core import InputError
from svm_lab.components.board.parameters import PARAMETERS
from svm_lab.components.board.picture import picture
from svm_lab.components.board.scene import Model, Points, Scene
from svm_lab.components.figures.parts import Json
from svm_lab.features.playground.widget import Playground
from svm_lab.features.tuning import charts
from svm_lab.features.tuning.survey import LOG2_C, LOG2_GAMMA, Survey, Verdict, plain_model, survey
from svm_lab.features.tuning.wall import wall, with_chosen
from svm_lab.runtime import markup
from svm_lab.runtime.channel import Channel
from svm_lab.runtime.i18n import N_, _, explain, language
from svm_lab.runtime.jobs import SHORT_JOBS, Errand
from svm_lab.runtime.numerals import number, percent
from svm_lab.runtime.parameter import Parameter
from svm_lab.runtime.widget import Op, Widget

KERNELS = PARAMETERS["kernel"].choices
VIEW = Parameter(
    "", "choice", "wall", N_("View"), N_("Both use the Playground's points."),
    choices={"wall": N_("C × γ, with the RBF kernel"), "kernels": N_("Four kernels")},
)  # fmt: skip
_SHARED = ("C", "gamma", "degree", "coef0")
_STORIES = {
    Verdict.UNDER: N_("It underfits: it is poor even on its own points. Raise C or γ."),
    Verdict.GOOD: N_("It fits well: cross-validation is within 3 points of the best, {best}."),
    Verdict.OVER: N_("It overfits: good on its own points, worse on held-out ones. Lower γ or C."),
}


class Request(NamedTuple):
    view: str
    points: Points
    model: Model


def _work(request: Request, cancel: Callable[[], bool]) -> list[Survey]:
    view, points, model = request
    if view == "wall":
        return [survey(points, model, LOG2_C, LOG2_GAMMA, cancel)]
    cell = np.log2([model.C]), np.log2([model.gamma])
    return [survey(points, replace(model, kernel=name), *cell, cancel) for name in KERNELS]


class TuningMap(Widget):
    def __init__(self, playground: Channel[Playground]) -> None:
        self._playground = playground
        self._view = VIEW.default
        self._own: dict[str, Any] = {}
        """The settings changed here, which the Playground does not see unless they are sent."""
        self._borrowed = playground.widget.scene.model
        self._cell: tuple[int, int] | None = None
        self._errands = {view: Errand[list[Survey]](SHORT_JOBS) for view in VIEW.choices}
        self._surveyed: Survey | None = None
        self._walls: dict[str, Json] = {}

    @property
    def _scene(self) -> Scene:
        scene = self._playground.widget.scene
        return replace(scene, model=plain_model(scene.model, **self._own)).restarted()

    @property
    def _errand(self) -> Errand[list[Survey]]:
        return self._errands[self._view]

    def _follow_playground(self) -> None:
        """A setting changed there since it was changed here is the later wish."""
        before, now = self._borrowed, self._playground.widget.scene.model
        self._own = {k: v for k, v in self._own.items() if getattr(before, k) == getattr(now, k)}
        self._borrowed = now

    def apply(self, op: Op) -> None:
        self._follow_playground()
        match op["type"]:
            case "set" if op["name"] == "view":
                self._view = VIEW.parse(op["value"])
            case "set" if op["name"] in _SHARED:
                self._own[op["name"]] = PARAMETERS[op["name"]].parse(op["value"])
            case "cell":
                x, y = op["at"]
                if op["figure"] != "wall":
                    x, y = (x - LOG2_GAMMA[0]) / 2, (y - LOG2_C[0]) / 2
                self._choose(round(y), round(x))
            case "nudge" if self._cell:
                self._choose(self._cell[0] + op["by"][1], self._cell[1] + op["by"][0])
            case "playground" if op.get("value") in KERNELS:
                self.hand_over(self._scene.with_setting("kernel", op["value"]))
            case "playground" if self._cell:
                self.hand_over(self._scene_at(self._cell))

    def _choose(self, i: int, j: int) -> None:
        if 0 <= i < len(LOG2_C) and 0 <= j < len(LOG2_GAMMA):
            self._cell = i, j

    def _scene_at(self, cell: tuple[int, int]) -> Scene:
        values = {"C": 2 ** LOG2_C[cell[0]], "gamma": 2 ** LOG2_GAMMA[cell[1]], "kernel": "rbf"}
        return self._scene.with_settings(values)

    def restore(self, memento: str) -> None:
        self._playground.restore_once(memento)

    def desert(self) -> None:
        for errand in self._errands.values():
            errand.cancel()

    def markup(self) -> str:
        return markup.render(
            "features/tuning/main.html", view=VIEW, parameters=PARAMETERS, shared=_SHARED
        )

    def display(self) -> Json:
        self._follow_playground()
        scene = self._scene
        model = scene.model
        if self._view == "wall":  # It does not depend on the settings that it varies.
            model = replace(model, kernel="rbf", C=1, gamma=1, degree=1, coef0=0)
        request = Request(self._view, scene.points, model)
        values = {name: scene.setting(name) for name in _SHARED} | {"view": self._view}
        parts: Json = {"controls": {"values": values, "hidden": [], "enabled": {}}}
        try:
            if request != self._errand.key:
                self._errand.start(request, lambda job: _work(request, job.is_abandoned))
            found = self._errand.result() if self._errand.is_done else None
        except InputError as error:
            return parts | {"busy": False, "page": {"text": {"trouble": explain(error)}}}
        if found is None:
            return parts | {"busy": True, "page": {"flags": ["working", self._view]}}
        shown = self._show_wall(found[0]) if self._view == "wall" else self._show_kernels(found)
        return parts | shown | {"busy": False}

    def _show_wall(self, found: Survey) -> Json:
        scene = self._scene
        if found is not self._surveyed:
            self._surveyed, self._cell, self._walls = found, found.best_cell, {}
        if language.get() not in self._walls:
            self._walls[language.get()] = wall(scene, found)
        assert self._cell
        cell, drawn = self._cell, self._walls[language.get()]
        chosen = self._scene_at(cell)
        text = _scores(found, cell, "") | {
            "chosen": f"C = {number(chosen.model.C)}, γ = {number(chosen.model.gamma)}",
            "story": _(_STORIES[Verdict(found.verdicts[cell])], best=percent(found.cv.best.score)),
        }
        figures = charts.heat_maps(found, cell) | charts.curves(found, cell)
        return {
            "page": {"text": text | self._method(found), "flags": ["wall"]},
            "mosaic": drawn["shading"],
            "figures": figures | {"wall": with_chosen(drawn["figure"], cell)},
            "pictures": {"large": picture(chosen)},
        }

    def _show_kernels(self, found: list[Survey]) -> Json:
        text = self._method(found[0])
        for name, one in zip(KERNELS, found, strict=True):
            text |= _scores(one, (0, 0), name)
        pictures = {name: picture(self._scene.with_setting("kernel", name)) for name in KERNELS}
        return {"page": {"text": text, "flags": ["kernels"]}, "pictures": pictures}

    def _method(self, found: Survey) -> dict[str, str]:
        method = _(
            "{measure} on the Playground's {count} points, in {folds} folds.",
            measure=self._scene.model.kind.task.validation.share_name(),
            count=format(len(self._scene.points), ","),
            folds=found.folds,
        )
        return {"method": method}


def _scores(found: Survey, cell: tuple[int, int], prefix: str) -> dict[str, str]:
    return {
        f"{prefix}cv": percent(found.cv.scores[cell]),
        f"{prefix}train": percent(found.train[cell]),
        f"{prefix}support": str(found.support[cell]),
    }

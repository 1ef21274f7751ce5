"""The tuning map's Python half. It reads the Playground's scene, and can hand one back."""

from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np

from svm_lab.components.board.board import Board
from svm_lab.components.board.parameters import PARAMETERS
from svm_lab.components.board.picture import Picture, picture
from svm_lab.components.board.scene import Model, Points, Scene
from svm_lab.components.figures.parts import Json
from svm_lab.components.search.heat_map import nearest_cell
from svm_lab.features.tuning import charts
from svm_lab.features.tuning.survey import LOG2_C, LOG2_GAMMA, Survey, Verdict, plain_model, survey
from svm_lab.features.tuning.wall import wall, with_chosen
from svm_lab.runtime import markup
from svm_lab.runtime.actions import ControlValue, Spot, action, one_of
from svm_lab.runtime.host import Host
from svm_lab.runtime.i18n import N_, _, explain, language
from svm_lab.runtime.jobs import JobName
from svm_lab.runtime.numerals import number, percent
from svm_lab.runtime.parameter import Parameter
from svm_lab.runtime.views import Section, View
from svm_lab.runtime.widget import Widget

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


class SurveyInput(NamedTuple):
    """All that a survey depends on."""

    view: str
    points: Points
    model: Model


def _work(wanted: SurveyInput, cancel: Callable[[], bool]) -> list[Survey]:
    view, points, model = wanted
    if view == "wall":
        return [survey(points, model, LOG2_C, LOG2_GAMMA, cancel)]
    cell = np.log2([model.C]), np.log2([model.gamma])
    return [survey(points, replace(model, kernel=name), *cell, cancel) for name in KERNELS]


class TuningView(View, total=False):
    """While a survey runs, the browser goes on showing the last figures."""

    page: Section
    wall_shading: Json
    figures: dict[str, Json]
    pictures: dict[str, Picture]


class TuningMap(Widget):
    feature = "tuning"

    def __init__(self, host: Host, source: Board) -> None:
        """`source` is the Playground's board, which is only read."""
        super().__init__(host)
        self._source = source
        self._source_scene = source.scene
        self._view = VIEW.default
        self._own: dict[str, Any] = {}
        """The settings changed here, which the Playground does not see unless they are sent."""
        self._cell: tuple[int, int] | None = None
        self._inputs: dict[str, SurveyInput] = {}
        """For each view, what was last asked for."""
        self.surveys: dict[str, list[Survey]] = {}
        """For each view, the answer once it has come."""
        self._walls: dict[str, Json] = {}
        """By language."""

    @property
    def _scene(self) -> Scene:
        scene = self._source_scene
        return replace(scene, model=plain_model(scene.model, **self._own)).restarted()

    def _follow_playground(self) -> None:
        """A setting changed there since it was changed here is the later wish."""
        before, self._source_scene = self._source_scene.model, self._source.scene
        now = self._source_scene.model
        self._own = {k: v for k, v in self._own.items() if getattr(before, k) == getattr(now, k)}

    def before_action(self, is_deliberate: bool) -> None:
        self._follow_playground()

    @action
    def set(self, name: Annotated[str, one_of(["view", *_SHARED])], value: ControlValue) -> None:
        if name == "view":
            self._view = VIEW.parse(value)
        else:
            self._own[name] = PARAMETERS[name].parse(value)

    @action
    def choose_cell(self, figure: Literal["wall", "cv", "train", "support"], at: Spot) -> None:
        if figure == "wall":  # Its axes count the cells.
            self._choose(round(at[1]), round(at[0]))
        elif "wall" in self.surveys and (cell := nearest_cell(self.surveys["wall"][0].cv, *at)):
            self._cell = self.surveys["wall"][0].position_of(cell)

    @action
    def move_cell(self, by: tuple[int, int]) -> None:
        """So many cells across, and so many up."""
        if self._cell:
            self._choose(self._cell[0] + by[1], self._cell[1] + by[0])

    @action
    def open_in_playground(self, kernel: Annotated[str, one_of(KERNELS)] | None = None) -> None:
        """One of the four kernels, or else the chosen cell."""
        if kernel:
            self.host.open_in_playground(self._scene.with_setting("kernel", kernel))
        elif self._cell:
            self.host.open_in_playground(self._scene_at(self._cell))

    def _choose(self, i: int, j: int) -> None:
        if 0 <= i < len(LOG2_C) and 0 <= j < len(LOG2_GAMMA):
            self._cell = i, j

    def _scene_at(self, cell: tuple[int, int]) -> Scene:
        values = {"C": 2 ** LOG2_C[cell[0]], "gamma": 2 ** LOG2_GAMMA[cell[1]], "kernel": "rbf"}
        return self._scene.with_settings(values)

    def update(self) -> None:
        self._follow_playground()
        view, scene = self._view, self._scene
        model = scene.model
        if view == "wall":  # It does not depend on the settings that it varies.
            model = replace(model, kernel="rbf", C=1, gamma=1, degree=1, coef0=0)
        wanted = SurveyInput(view, scene.points, model)
        if wanted != self._inputs.get(view):
            self.surveys.pop(view, None)
            self.jobs.restart(
                JobName(view),
                lambda job: _work(wanted, job.is_abandoned),
                lambda found: self._keep(view, found),
                shared_as=wanted,
            )
            self._inputs.pop(view, None)
            if JobName(view) in self.jobs.running:  # If the queue was full, ask again next time.
                self._inputs[view] = wanted
        super().update()
        if view == "wall" and view in self.surveys and language.get() not in self._walls:
            self._walls[language.get()] = wall(scene, self.surveys[view][0])

    def _keep(self, view: str, found: list[Survey]) -> None:
        self.surveys[view] = found
        if view == "wall":
            self._cell, self._walls = found[0].best_cell, {}

    def on_disconnect(self) -> None:
        for name in self.jobs.running:
            del self._inputs[name.kind]
        super().on_disconnect()

    def markup(self) -> str:
        return markup.render(
            "features/tuning/main.html", view=VIEW, parameters=PARAMETERS, shared=_SHARED
        )

    def view(self) -> TuningView:
        scene, shown = self._scene, self._survey_view()
        values = {name: scene.setting(name) for name in _SHARED} | {"view": self._view}
        shown["controls"] = {"values": values, "hidden": [], "enabled": {}}
        return shown

    def _survey_view(self) -> TuningView:
        if failure := self.jobs.failures.get(JobName(self._view)):
            return {"page": {"text": {"trouble": explain(failure.error)}}}
        if (found := self.surveys.get(self._view)) is None:
            return {"page": {"flags": ["working", self._view]}}
        return self._wall_view(found[0]) if self._view == "wall" else self._kernels_view(found)

    def _wall_view(self, found: Survey) -> TuningView:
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
            "wall_shading": drawn["shading"],
            "figures": figures | {"wall": with_chosen(drawn["figure"], cell)},
            "pictures": {"large": picture(chosen)},
        }

    def _kernels_view(self, found: list[Survey]) -> TuningView:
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

"""The chess page's Python half: its actions, and its view in sections."""

import json
from collections.abc import Sequence
from typing import Annotated, Literal

import numpy as np

from svm_core import InputError
from svm_core.chess import saved_model, tables
from svm_core.chess.experiment import Split, draws_by_rule
from svm_core.chess.krkopt import krkopt
from svm_core.search.refine import best_of
from svm_lab.components.roc.panel import RocPanel, RocView
from svm_lab.components.search.panel import SearchView
from svm_lab.features.chess.explorer import OPENING, Explorer, ExplorerView
from svm_lab.features.chess.runs import Plan, Runs
from svm_lab.features.chess.search_view import model_text, search_view
from svm_lab.features.chess.settings import SETTINGS
from svm_lab.runtime import markup
from svm_lab.runtime.actions import ControlValue, Spot, action, one_of
from svm_lab.runtime.host import Host
from svm_lab.runtime.numerals import percent
from svm_lab.runtime.transfers import Piece
from svm_lab.runtime.views import Section, View
from svm_lab.runtime.widget import Widget


class ChessView(View):
    search: SearchView
    result: Section
    roc: RocView | None
    explorer: ExplorerView


class ChessLab(Widget):
    feature = "chess"

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.values = {name: setting.default for name, setting in SETTINGS.items()}
        self.runs = Runs(self.jobs)
        self.explorer = Explorer()
        self.roc = RocPanel()
        self._is_model_typed = False

    def components(self) -> Sequence[object]:
        return self.explorer, self.roc

    @property
    def plan(self) -> Plan:
        return self._plan_with(self.values["distances"])

    def _plan_with(self, distances: bool) -> Plan:
        """What Run would do now, with or without the distance features."""
        values = self.values
        split = Split(values["seed"], int(values["train_size"]), distances)
        return Plan(split, values["rounds"], values["scoring"])

    @action
    def set(self, name: Annotated[str, one_of(SETTINGS)], value: ControlValue) -> None:
        parsed = SETTINGS[name].parse(value)
        if name == "distances":
            self.runs.recall(self._plan_with(distances=parsed))
        self._is_model_typed |= name in ("C", "gamma")
        self.values[name] = parsed

    @action
    def run(self) -> None:
        self.runs.search(self.plan)

    @action
    def cancel(self) -> None:
        self.runs.cancel()

    @action
    def train(self) -> None:
        # The click may have sent a typed value that was refused. The old one is not meant.
        if not self.refused_last_action:
            self.runs.fit(self.plan.split, self.values["C"], self.values["gamma"])

    @action
    def choose_cell(self, figure: str, at: Spot) -> None:
        runs = self.runs
        if cell := runs.panel.cell_at(figure, at):
            if runs.best and cell[:2] == best_of(runs.grids)[:2]:
                runs.cancel()
                runs.show_best()
            else:  # A cell means the rows that it was scored on.
                runs.fit((runs.plan or self.plan).split, cell.C, cell.gamma)
            self._is_model_typed = False

    @action
    def browse_mistakes(self, by: Literal[-1, 1]) -> None:
        if self.runs.model:
            self.explorer.browse(self.runs.model, by)

    @action
    def download_scores(self) -> None:
        if self.runs.model:
            self.transfers.download("krkopt-scores.csv", tables.scores_csv(self.runs.model))

    @action
    def download_grid(self) -> None:
        if self.runs.plan:
            content = tables.grid_csv(self.runs.panel.grids, self.runs.plan.scoring)
            self.transfers.download("krkopt-grid.csv", content)

    @action
    def download_model(self) -> None:
        if self.runs.model:
            self.transfers.download("krkopt-model.zip", saved_model.save(self.runs.model))

    @action
    def load_model(self, file: Piece) -> None:
        loaded = saved_model.load(self.transfers.uploaded(file))
        self.runs.cancel()
        self.runs.show_own(loaded)
        self._is_model_typed = False

    def update(self) -> None:
        """A new model resets the threshold, the list of mistakes, and C and γ unless typed."""
        super().update()
        model = self.runs.model
        if model and self.roc.curve is not model.curve:
            if not self._is_model_typed:
                C, gamma = (float(f"{value:.4g}") for value in (model.C, model.gamma))
                self.values |= {"C": C, "gamma": gamma}
            self.roc.curve, self.roc.threshold = model.curve, 0
            self.explorer.forget_mistakes()

    def on_disconnect(self) -> None:
        self.update()
        self.runs.cancel()

    def restore(self, saved: str) -> None:
        try:
            values = json.loads(saved)
            self.values = {name: setting.parse(values[name]) for name, setting in SETTINGS.items()}
        except (ValueError, TypeError, KeyError) as error:
            raise InputError("The saved settings are damaged.") from error

    def markup(self) -> str:
        is_draw, by_rule = krkopt().y > 0, draws_by_rule()
        return markup.render(
            "features/chess/main.html",
            settings=SETTINGS,
            example=OPENING,
            positions=format(len(is_draw), ","),
            draws=format(is_draw.sum(), ","),
            captures=format(by_rule.sum(), ","),
            stalemates=int((is_draw & ~by_rule).sum()),
            baseline=percent(float(np.mean(~is_draw)), 2),
            rule=percent(float(np.mean(by_rule == is_draw)), 2),
        )

    def view(self) -> ChessView:
        enabled = {"cancel": bool(self.jobs.running)}
        return {
            "controls": {"values": self.values, "hidden": [], "enabled": enabled},
            "search": search_view(self.runs),
            "result": self._result(),
            "roc": self.roc.view(),
            "explorer": self.explorer.view(self.runs.model),
            "saved": json.dumps(self.values),
        }

    def _result(self) -> Section:
        runs, text = self.runs, {}
        for name, distances in (("plain", False), ("with-distances", True)):
            best = runs.recent.get(self._plan_with(distances))
            text[name] = percent(best.test_accuracy if best else None, 2)
        if runs.model is None:
            return {"text": text, "flags": ["no-model"]}
        text |= model_text(runs.model, runs.is_searchs_choice)
        return {"text": text, "flags": ["model"]}

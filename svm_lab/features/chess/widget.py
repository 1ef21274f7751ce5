"""The chess page's Python half: it routes operations, and gathers the sections' displays."""

import json

import numpy as np

from svm_core import InputError
from svm_core.chess import saved_model, tables
from svm_core.chess.experiment import ChessModel, Split, draws_by_rule
from svm_core.chess.krkopt import krkopt
from svm_core.search.refine import best_of
from svm_lab.components.figures.parts import Json
from svm_lab.components.roc.panel import RocPanel
from svm_lab.components.search.heat_map import nearest_cell
from svm_lab.features.chess.explorer import OPENING, Explorer
from svm_lab.features.chess.runs import Plan, Runs
from svm_lab.features.chess.search_view import outcome_text, search_view
from svm_lab.features.chess.settings import SETTINGS
from svm_lab.runtime import markup
from svm_lab.runtime.numerals import percent
from svm_lab.runtime.widget import Op, Widget


class ChessLab(Widget):
    def __init__(self) -> None:
        self.values = {name: setting.default for name, setting in SETTINGS.items()}
        self.runs = Runs()
        self.explorer = Explorer()
        self.panel: RocPanel | None = None
        self._is_model_typed = False

    @property
    def plan(self) -> Plan:
        return self._plan_with(self.values["distances"])

    def apply(self, op: Op) -> None:
        outcome = self.runs.outcome
        match op["type"]:
            case "set":
                self._set(op["name"], op["value"])
            case "run":
                self.runs.search(self.plan)
            case "cancel":
                self.runs.cancel()
            case "train" if not self.has_just_refused(op):  # Not with the old value instead.
                self.runs.fit(self.plan.split, self.values["C"], self.values["gamma"])
            case "cell":
                self._train_cell(op["round"], *op["at"])
            case "threshold" if self.panel:
                self.panel.apply(op)
            case "touch" | "drop" | "previous-mistake" | "next-mistake":
                self._explore(op, outcome)
            case "download-scores" | "download-grid" | "download-model" | "load-model":
                self._file(op)

    def _set(self, name: str, raw: object) -> None:
        value = SETTINGS[name].parse(raw)
        if name == "distances":
            self.runs.recall(self._plan_with(distances=value))
        self._is_model_typed |= name in ("C", "gamma")
        self.values[name] = value

    def _plan_with(self, distances: bool) -> Plan:
        """What Run would do now, with or without the distance features."""
        values = self.values
        split = Split(values["seed"], int(values["train_size"]), distances)
        return Plan(split, values["rounds"], values["scoring"])

    def _train_cell(self, round_index: int, x: float, y: float) -> None:
        grids = self.runs.maps
        if round_index < len(grids) and (cell := nearest_cell(grids[round_index], x, y)):
            if self.runs.found and cell[:2] == best_of(grids)[:2]:
                self.runs.cancel()
                self.runs.show_best()
            else:  # A cell means the rows that it was scored on.
                self.runs.fit((self.runs.plan or self.plan).split, cell.C, cell.gamma)
            self._is_model_typed = False

    def _explore(self, op: Op, outcome: ChessModel | None) -> None:
        if op["type"] == "touch":
            self.explorer.touch(int(op["square"]))
        elif op["type"] == "drop":
            self.explorer.drop(int(op["square"]))
        elif outcome:
            self.explorer.browse(outcome, 1 if op["type"] == "next-mistake" else -1)

    def _file(self, op: Op) -> None:
        runs = self.runs
        match op["type"]:
            case "download-scores" if runs.outcome:
                self.offer("krkopt-scores.csv", tables.scores_csv(runs.outcome))
            case "download-grid" if runs.plan:
                self.offer("krkopt-grid.csv", tables.grid_csv(runs.grids, runs.plan.scoring))
            case "download-model" if runs.outcome:
                self.offer("krkopt-model.zip", saved_model.save(runs.outcome))
            case "load-model":
                runs.show_loaded(saved_model.load(self.transfers.uploaded(op)))
                self._is_model_typed = False

    def desert(self) -> None:
        self.runs.collect()
        self.runs.cancel()

    def restore(self, memento: str) -> None:
        try:
            saved = json.loads(memento)
            self.values = {name: setting.parse(saved[name]) for name, setting in SETTINGS.items()}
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

    def display(self) -> Json:
        self._catch_up()
        return {
            "controls": {
                "values": self.values,
                "hidden": [],
                "enabled": {"cancel": self.runs.is_busy},
            },
            "busy": self.runs.is_busy,
            "search": search_view(self.runs),
            "result": self._result(),
            "roc": self.panel.display() if self.panel else None,
            "explorer": self.explorer.display(self.runs.outcome),
            "memento": json.dumps(self.values),
        }

    def _catch_up(self) -> None:
        runs = self.runs
        runs.collect()
        if runs.outcome and not (self.panel and self.panel.curve is runs.outcome.curve):
            model = runs.outcome
            if not self._is_model_typed:
                self.values |= {"C": float(f"{model.C:.4g}"), "gamma": float(f"{model.gamma:.4g}")}
            self.panel = RocPanel(
                runs.outcome.curve, 0, bool(self.panel and self.panel.from_labels)
            )
            self.explorer.forget_mistakes()

    def _result(self) -> Json:
        runs, text = self.runs, {}
        for name, distances in (("plain", False), ("with-distances", True)):
            found = runs.recent.get(self._plan_with(distances))
            text[name] = percent(found.test_accuracy if found else None, 2)
        if runs.outcome is None:
            return {"text": text, "flags": ["no-model"]}
        text |= outcome_text(runs.outcome, runs.is_searchs_choice)
        return {"text": text, "flags": ["model"]}

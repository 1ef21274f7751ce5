"""The Your data page's Python half: it routes operations, and gathers the sections' displays."""

from dataclasses import replace
from typing import Any

from svm_core import InputError
from svm_core.formats.bundle import bundle_bytes, read_bundle
from svm_core.formats.source import require_size
from svm_core.formats.tables.writer import csv_bytes, xlsx_bytes
from svm_core.tabular.examples import example
from svm_core.tabular.problem import Problem
from svm_core.tabular.study import Trial
from svm_ui import markup
from svm_ui.figures.heat_map import nearest_cell
from svm_ui.figures.parts import Json
from svm_ui.i18n import N_, _
from svm_ui.live.widget import Op, Widget, uploaded
from svm_ui.own_data import model_views, table_views
from svm_ui.own_data.projection import axis_choices, scene_of
from svm_ui.own_data.session import Loaded, Session
from svm_ui.parameters import PARAMETERS
from svm_ui.roc_panel import RocPanel

EXAMPLES = {
    "fruit": N_("Fruit (synthetic)"),
    "iris": N_("Iris"),
    "wine": N_("Wine"),
    "breast_cancer": N_("Breast cancer"),
    "diabetes": N_("Diabetes"),
}


class YourData(Widget):
    def __init__(self) -> None:
        self.session = Session()
        self._picks = {"across": 0, "up": 1, "positive": 0}
        self._roc: tuple[Trial | None, int, RocPanel | None] = (None, 0, None)

    def apply(self, op: Op) -> None:
        session = self.session
        match op["type"]:
            case "set" if session.problem:
                self._set(session.problem, op["name"], op["value"])
            case "cancel":
                session.cancel()
            case "compare" if session.problem:
                session.compare()
            case "tune":
                session.tune()
            case "cell" if session.comparison:
                grids = model_views.maps(session)
                if op["round"] < len(grids) and (
                    cell := nearest_cell(grids[op["round"]], *op["at"])
                ):
                    session.fit(cell.C, cell.gamma)
            case "threshold" if panel := self._panel():
                panel.apply(op)
            case "playground" if session.problem and session.comparison:
                self.hand_over(scene_of(session.problem, self._pick("across"), self._pick("up")))
            case _:
                self._take_in(op)
                self._give_out(op)

    def _take_in(self, op: Op) -> None:
        session = self.session
        match op["type"]:
            case "upload":
                session.read(op["name"], uploaded(op))
            case "paste":
                require_size(len(op["text"]))
                session.read(_("Pasted cells"), op["text"].encode("utf-8-sig", "replace"))
            case "example" if op["value"] in EXAMPLES:
                session.cancel()
                session.adopt(Loaded(_(EXAMPLES[op["value"]]), example(op["value"])))
            case "upload-second":
                session.read_second(op["name"], uploaded(op))
            case "load-model":
                session.use_saved_model((op["name"], read_bundle(uploaded(op))))
            case "forget-model":
                session.use_saved_model(None)
            case "forget-second":
                session.forget_second()

    def _give_out(self, op: Op) -> None:
        predictions, bundle = self.session.predictions, self.session.bundle
        match op["type"]:
            case "download-xlsx" if predictions:
                self.offer("predictions.xlsx", xlsx_bytes(predictions.frame))
            case "download-csv" if predictions:
                self.offer("predictions.csv", csv_bytes(predictions.frame))
            case "download-model" if bundle:
                self.offer("model.zip", bundle_bytes(bundle))

    def _set(self, problem: Problem, name: str, value: Any) -> None:
        """Columns go by their positions, so that their names never become names of controls."""
        session, choice, columns = self.session, problem.choice, problem.table.frame.columns
        match name.split("-"):
            case ["target"]:
                session.guess(_at(columns, value))
            case ["task"]:
                session.guess(choice.target, value == "regress")
            case ["use", position]:
                used = set(choice.features) - {column := _at(columns, position)}
                used |= {column} - {choice.target} if value else set()
                session.choose(replace(choice, features=tuple(c for c in columns if c in used)))
            case ["standardise" | "merge_case"]:
                session.choose(replace(choice, **{name: bool(value)}))  # type: ignore[arg-type]
            case ["seed"]:
                session.choose(replace(choice, seed=PARAMETERS["seed"].parse(value)))
            case ["header"] if session.loaded and session.loaded.content:
                session.read(session.loaded.name, session.loaded.content, bool(value))
            case ["kernel"]:
                session.use_kernel(PARAMETERS["kernel"].parse(value))
            case _:
                self._picks[name] = int(value)

    def _pick(self, name: str) -> int:
        """Within what the present table offers."""
        problem = self.session.problem
        assert problem
        options = problem.class_names if name == "positive" else axis_choices(problem)
        return self._picks[name] % max(len(options), 1)

    def _panel(self) -> RocPanel | None:
        trial = self.session.trial
        if trial is None or trial.problem.choice.is_regression:
            return None
        if self._roc[:2] != (trial, position := self._pick("positive")):
            curve = trial.curve_for(list(trial.problem.class_names)[position])
            self._roc = trial, position, RocPanel(curve) if curve else None
        return self._roc[2]

    def restore(self, memento: str) -> None:
        """A table is not kept in the browser."""

    def desert(self) -> None:
        self.session.collect()
        self.session.cancel()
        self.session.is_deserted = True

    def markup(self) -> str:
        return markup.render("data.html", examples=EXAMPLES, parameters=PARAMETERS)

    def display(self) -> Json:
        session = self.session
        session.is_deserted = False
        session.collect()
        panel = self._panel()
        return {
            "busy": bool(session.tasks),
            "source": table_views.source(session),
            "columns": table_views.columns(session),
            "compare": model_views.comparison(session),
            "search": model_views.search(session),
            "result": model_views.result(session, panel),
            "roc": panel.display() if panel else None,
            "see": table_views.see(session),
            "predict": table_views.predictions(session),
            "controls": {
                "values": self._values(),
                "hidden": [],
                "enabled": {"cancel": bool(session.tasks)},
            },
        }

    def _values(self) -> Json:
        session, problem = self.session, self.session.problem
        if problem is None:
            return {}
        choice, columns = problem.choice, list(problem.table.frame.columns)
        used = set(choice.features)
        values = {f"use-{k}": name in used for k, name in enumerate(columns)}
        picks = {name: self._pick(name) for name in self._picks} if session.comparison else {}
        return (
            values
            | picks
            | {
                "target": columns.index(choice.target),
                "task": "regress" if choice.is_regression else "classify",
                "standardise": choice.standardise,
                "merge_case": choice.merge_case,
                "seed": choice.seed,
                "header": problem.table.has_header,
                "kernel": session.kernel,
            }
        )


def _at(columns: Any, position: Any) -> str:
    if not 0 <= int(position) < len(columns):
        raise InputError("The table has changed. Choose again.")
    return str(columns[int(position)])

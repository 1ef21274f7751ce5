"""The Your data page's Python half: it routes operations, and gathers the sections' displays."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any
from weakref import ref

from svm_core import InputError, Question
from svm_core.errors import Checkpoint, checkpoint_for
from svm_core.formats.bundle import bundle_bytes
from svm_core.formats.file_types import is_saved_model
from svm_core.formats.tables.options import ReadOptions
from svm_core.formats.tables.reader import Table
from svm_core.formats.tables.spellings import MERGES
from svm_core.tabular.examples import example
from svm_core.tabular.study import KernelChoice, TableModel
from svm_lab.components.board.parameters import PARAMETERS
from svm_lab.components.figures.parts import Json
from svm_lab.components.roc.panel import RocPanel
from svm_lab.components.search.heat_map import nearest_cell
from svm_lab.features.your_data import model_views, reading_panel, table_views
from svm_lab.features.your_data.examples import CARDS, dots
from svm_lab.features.your_data.projection import axis_choices, scene_of
from svm_lab.features.your_data.reading_panel import PANELS, Panel
from svm_lab.features.your_data.session import Session
from svm_lab.features.your_data.store import STORE, Store
from svm_lab.features.your_data.tasks import READ, Task
from svm_lab.features.your_data.workspace import File, Study
from svm_lab.runtime import markup
from svm_lab.runtime.i18n import _, language
from svm_lab.runtime.widget import Op, Widget


class YourData(Widget):
    def __init__(self, store: Store = STORE) -> None:
        self.session = Session(store)
        self._picks = {"across": 0, "up": 1, "positive": 0}
        # Weakly, since only the store may keep a model alive.
        self._roc: tuple[ref[TableModel], int, RocPanel | None] | None = None

    def apply(self, op: Op) -> None:
        self._take_in(op)
        self._give_out(op)
        if op["type"] == "set":
            self._set(op["name"], op["value"])
        elif study := self.session.workspace.study:
            self._work_on(study, op)

    def _take_in(self, op: Op) -> None:
        session = self.session
        match op["type"]:
            case "upload":
                self._open(File(op["name"], self.transfers.uploaded(op)))
            case "example" if op["value"] in CARDS:
                name = op["value"]
                session.read(File(_(CARDS[name].title), example(name, language.get())))
            case "upload-second":
                session.use_second_file(File(op["name"], self.transfers.uploaded(op)))
            case "load-model":
                session.load_model(op["name"], self.transfers.uploaded(op))
            case "show-saved" | "show-own":
                session.show_saved(op["type"] == "show-saved")
            case "answer":
                self._answer(*op["value"].split("-"))
            case "put-back" | "guess-again":
                self._reread(op["type"], *op["value"].split("-"))
            case "switch-kind" if table := session.workspace.table:
                self._switch_kind(table, _at(table.typed.names, op["value"]))
            case name if name in self._plain_actions:
                self._plain_actions[name]()

    def _open(self, file: File) -> None:
        if is_saved_model(file.content):
            self.session.load_model(file.name, file.content)
        else:
            self.session.read(file)

    @property
    def _plain_actions(self) -> dict[str, Callable[[], None]]:
        session = self.session
        return {
            "cancel": session.cancel,
            "compare": session.compare,
            "predict": session.predict,
            "forget-new": session.forget_new_file,
            "forget-model": session.forget_model,
            "forget-second": lambda: session.use_second_file(None),
        }

    def _answer(self, task: str, position: str) -> None:
        failure, workspace = self.session.tasks.failures.get(Task(task)), self.session.workspace
        if not (failure and isinstance(question := failure.error, Question)):
            return
        _label, option, value = _at(question.answers, position)
        if option == "target":
            self.session.override(target=value, is_regression=None)
            return
        is_second = task == "predict" and workspace.second_file
        which = "new_file" if task == "read" else "second_file" if is_second else "file"
        if file := getattr(workspace, which):
            self.session.reread(which, replace(file.options, **{option: value}))

    def _reread(self, action: str, which: str, row: str = "") -> None:
        if which in PANELS and (panel := Panel.of(self.session, which)):
            options = panel.with_rows_back(row) if action == "put-back" else ReadOptions()
            self.session.reread(which, options)

    def _switch_kind(self, table: Table, name: str) -> None:
        panel = Panel.of(self.session, "file")
        options = (
            panel.options if panel and READ in self.session.tasks.running else table.typed.options
        )
        texts, numbers = set(options.text_columns) - {name}, set(options.number_columns) - {name}
        (texts if table.readings[name].is_number else numbers).add(name)
        options = replace(options, text_columns=sorted(texts), number_columns=sorted(numbers))
        self.session.reread("file", options)

    def _give_out(self, op: Op) -> None:
        predictions, model = self.session.workspace.predictions, self.session.workspace.model
        cells = predictions.table.cells.types.size if predictions else 0
        match op["type"]:
            case "download-xlsx" if predictions:
                self._download("predictions.xlsx", cells / 1e5, predictions.xlsx_bytes)
            case "download-csv" if predictions:
                self._download("predictions.csv", cells / 1e6, lambda _: predictions.csv_bytes())
            case "download-model" if model:
                bundle = model.bundle
                self._download(
                    "model.zip", bundle.model.vectors.size / 1e6, lambda _: bundle_bytes(bundle)
                )

    def _download(self, name: str, seconds: float, make: Callable[[Checkpoint], bytes]) -> None:
        self.session.tasks.start(
            Task("download", name),
            seconds,
            lambda job: make(checkpoint_for(job.is_abandoned)),
            lambda content: self.offer(name, content),
        )

    def _work_on(self, study: Study, op: Op) -> None:
        match op["type"]:
            case "tune":
                self.session.tune()
            case "cell":
                grids = model_views.maps(self.session, study)
                if op["round"] < len(grids) and (
                    cell := nearest_cell(grids[op["round"]], *op["at"])
                ):
                    self.session.fit(cell.C, cell.gamma)
            case "threshold" if panel := self._roc_panel():
                panel.apply(op)
            case "playground":
                self.hand_over(scene_of(study.problem, self._pick("across"), self._pick("up")))

    def _set(self, name: str, value: Any) -> None:
        """Columns go by their positions, so that their names never become names of controls."""
        session, workspace = self.session, self.session.workspace
        match name.split("-"):
            case [which, option] if which in PANELS:
                if panel := Panel.of(session, which):
                    session.reread(which, panel.changed(option, value))
            case ["kernel"] if workspace.study:
                kernels = model_views.kernels_of(workspace.study)
                session.use_kernel(kernels.get(value, workspace.study.kernel))
            case ["degree"] if workspace.study:
                session.use_kernel(KernelChoice("poly", PARAMETERS["degree"].parse(value)))
            case [pick] if pick in self._picks:
                self._picks[pick] = int(value)
            case words if workspace.table:
                session.override(**self._overrides(workspace.table, words, value))

    def _overrides(self, table: Table, words: list[str], value: Any) -> dict[str, Any]:
        match words:
            case ["target"]:
                return {"target": _at(table.typed.names, value), "is_regression": None}
            case ["task"]:
                return {"is_regression": value == "regress"}
            case ["use", position]:
                use = self.session.workspace.overrides.use
                return {"use": {**use, _at(table.typed.names, position): bool(value)}}
            case ["standardise"]:
                return {"standardise": bool(value)}
            case ["spellings"] if value in MERGES:
                return {"spellings": value}
            case ["seed"]:
                return {"seed": PARAMETERS["seed"].parse(value)}
        return {}

    def _pick(self, name: str) -> int:
        """Within what the present table offers."""
        study = self.session.workspace.study
        assert study
        options = study.problem.class_names if name == "positive" else axis_choices(study.problem)
        return self._picks[name] % max(len(options), 1)

    def _roc_panel(self) -> RocPanel | None:
        trial = self.session.workspace.model
        if not isinstance(trial, TableModel) or trial.problem.choice.is_regression:
            return None
        position = self._pick("positive")
        if not (self._roc and self._roc[0]() is trial and self._roc[1] == position):
            curve = trial.curve_for(list(trial.problem.class_names)[position])
            self._roc = ref(trial), position, RocPanel(curve) if curve else None
        return self._roc[2]

    def restore(self, memento: str) -> None:
        """A table is not kept in the browser."""

    def desert(self) -> None:
        self.session.leave()

    def markup(self) -> str:
        return markup.render(
            "features/your_data/main.html",
            cards=CARDS,
            dots=dots,
            parameters=PARAMETERS,
            choices=reading_panel,
        )

    def display(self) -> Json:
        session = self.session
        session.tasks.collect()
        roc, is_busy = self._roc_panel(), bool(session.tasks.running)
        panels = {name: Panel.of(session, name) for name in PANELS}
        values = self._values()
        for panel in filter(None, panels.values()):
            values |= panel.values()
        return {name: panel.display() if panel else {} for name, panel in panels.items()} | {
            "busy": is_busy,
            "source": table_views.source(session),
            "columns": table_views.columns(session),
            "compare": model_views.comparison(session),
            "search": model_views.search(session),
            "result": model_views.result(session, roc),
            "roc": roc.display() if roc else None,
            "see": table_views.see(session),
            "predict": table_views.predictions(session),
            "controls": {"values": values, "hidden": [], "enabled": {"cancel": is_busy}},
        }

    def _values(self) -> Json:
        workspace = self.session.workspace
        table, choice, study = workspace.table, workspace.choice, workspace.study
        own = workspace.overrides
        values: Json = {
            "standardise": own.standardise,
            "spellings": own.spellings,
            "seed": own.seed,
        }
        values |= {"target": "", "task": ""}
        if table and choice:
            names, used = table.typed.names, set(choice.features)
            values |= {f"use-{k}": name in used for k, name in enumerate(names)}
            values["target"] = names.index(choice.target)
            values["task"] = "regress" if choice.is_regression else "classify"
        if study:
            values |= {name: self._pick(name) for name in self._picks}
            values |= {
                "kernel": "" if workspace.shows_saved else model_views.key_of(study.kernel),
                "degree": study.kernel.degree,
            }
        return values


def _at(items: Sequence[Any], position: Any) -> Any:
    if not (str(position).isdecimal() and int(position) < len(items)):
        raise InputError("The table has changed. Choose again.")
    return items[int(position)]

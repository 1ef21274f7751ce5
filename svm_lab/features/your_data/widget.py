"""The Your data page's Python half: its settings, and its view in sections."""

from collections.abc import Sequence
from typing import Any
from weakref import ref

from svm_core.formats.tables.spellings import MERGES
from svm_core.tabular.study import KernelChoice, TableModel
from svm_lab.components.board.parameters import PARAMETERS
from svm_lab.components.roc.panel import RocPanel, RocView
from svm_lab.components.search.panel import SearchView
from svm_lab.features.your_data import model_views, reading_panel, table_views
from svm_lab.features.your_data.examples import CARDS, dots
from svm_lab.features.your_data.files import Files
from svm_lab.features.your_data.projection import axis_choices, scene_of
from svm_lab.features.your_data.reading_panel import PANELS, Panel
from svm_lab.features.your_data.session import Session, item_at
from svm_lab.features.your_data.store import Store
from svm_lab.runtime import markup
from svm_lab.runtime.actions import BadAction, ControlValue, Spot, action
from svm_lab.runtime.host import Host
from svm_lab.runtime.views import Section, View
from svm_lab.runtime.widget import Widget


class YourDataView(View):
    file: Section
    new_file: Section
    second_file: Section
    source: Section
    columns: Section
    compare: Section
    search: SearchView
    result: Section
    roc: RocView | None
    see: Section
    predict: Section


class YourData(Widget):
    feature = "your_data"

    def __init__(self, host: Host, store: Store) -> None:
        super().__init__(host)
        self.session = Session(store, self.jobs)
        self.roc = RocPanel()
        self._files = Files(self.session, self.transfers)
        self._picks = {"across": 0, "up": 1, "positive": 0}
        self._curve_of: tuple[ref[TableModel], int] | None = None
        """The ROC curve's model and class. Only the store may keep a model alive."""

    def components(self) -> Sequence[object]:
        return self.session, self._files, self.roc

    @action
    def choose_cell(self, figure: str, at: Spot) -> None:
        study = self.session.workspace.study
        if study and (cell := model_views.search_panel(self.session, study).cell_at(figure, at)):
            self.session.fit(cell.C, cell.gamma)

    @action
    def open_in_playground(self) -> None:
        if study := self.session.workspace.study:
            axes = self._pick("across"), self._pick("up")
            self.host.open_in_playground(scene_of(study.problem, *axes))

    @action
    def set(self, name: str, value: ControlValue) -> None:
        """Columns go by their positions, so that their names never become names of controls."""
        session, study = self.session, self.session.workspace.study
        match name.split("-"):
            case [which, option] if which in PANELS:
                if panel := Panel.of(session, which):
                    session.reread(which, panel.changed(option, str(value)))
            case ["kernel"] if study:
                session.use_kernel(model_views.kernels_of(study).get(str(value), study.kernel))
            case ["degree"] if study:
                session.use_kernel(KernelChoice("poly", PARAMETERS["degree"].parse(value)))
            case ["kernel" | "degree"]:
                pass  # The models went while the click was on its way.
            case [pick] if pick in self._picks and str(value).isdecimal():
                self._picks[pick] = int(value)
            case words:
                table = session.workspace.table
                overrides = self._overrides(table.typed.names if table else (), words, value)
                if table:
                    session.override(**overrides)

    def _overrides(self, columns: Sequence[str], words: list[str], value: Any) -> dict[str, Any]:
        match words, value:
            case ["target"], _:
                return {"target": item_at(columns, value), "is_regression": None}
            case ["task"], "classify" | "regress":
                return {"is_regression": value == "regress"}
            case ["use", position], bool():
                use = self.session.workspace.overrides.use
                return {"use": {**use, item_at(columns, position): value}}
            case ["standardise"], bool():
                return {"standardise": value}
            case ["spellings"], _ if value in MERGES:
                return {"spellings": value}
            case ["seed"], _:
                return {"seed": PARAMETERS["seed"].parse(value)}
        raise BadAction(f"Your data cannot set {'-'.join(words)!r} to {value!r}.")

    def _pick(self, name: str) -> int:
        """Within what the present table offers."""
        study = self.session.workspace.study
        assert study
        options = study.problem.class_names if name == "positive" else axis_choices(study.problem)
        return self._picks[name] % max(len(options), 1)

    def update(self) -> None:
        """The ROC panel starts afresh for another model or another class."""
        super().update()
        table_model = self.session.workspace.model
        if not isinstance(table_model, TableModel) or table_model.problem.choice.is_regression:
            self.roc, self._curve_of = RocPanel(), None
            return
        position, before = self._pick("positive"), self._curve_of
        if not (before and before[0]() is table_model and before[1] == position):
            self.roc = RocPanel(
                table_model.curve_for(list(table_model.problem.class_names)[position])
            )
            self._curve_of = ref(table_model), position

    def on_disconnect(self) -> None:
        self.session.leave()

    def markup(self) -> str:
        return markup.render(
            "features/your_data/main.html",
            cards=CARDS,
            dots=dots,
            parameters=PARAMETERS,
            choices=reading_panel,
        )

    def view(self) -> YourDataView:
        session, values = self.session, self._values()
        panels = {name: panel for name in PANELS if (panel := Panel.of(session, name))}
        for panel in panels.values():
            values |= panel.values()
        readings = {name: panel.view() for name, panel in panels.items()}
        enabled = {"cancel": bool(self.jobs.running)}
        return {
            "file": readings.get("file", {}),
            "new_file": readings.get("new_file", {}),
            "second_file": readings.get("second_file", {}),
            "source": table_views.source(session),
            "columns": table_views.columns(session),
            "compare": model_views.comparison(session),
            "search": model_views.search(session),
            "result": model_views.result(session, self.roc.curve),
            "roc": self.roc.view(),
            "see": table_views.see(session),
            "predict": table_views.predictions(session),
            "controls": {"values": values, "hidden": [], "enabled": enabled},
        }

    def _values(self) -> dict[str, Any]:
        workspace = self.session.workspace
        table, choice, study = workspace.table, workspace.choice, workspace.study
        own = workspace.overrides
        values: dict[str, Any] = {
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

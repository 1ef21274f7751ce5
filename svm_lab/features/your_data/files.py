"""The actions that bring files in, change how they are read, and take files away."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Annotated

from svm_core.errors import Checkpoint, Question, checkpoint_for
from svm_core.formats.bundle import bundle_bytes
from svm_core.formats.file_types import is_saved_model
from svm_core.formats.tables.options import ReadOptions
from svm_core.tabular.examples import example
from svm_lab.features.your_data.examples import CARDS
from svm_lab.features.your_data.reading_panel import Panel, PanelName
from svm_lab.features.your_data.session import READ, Session, item_at
from svm_lab.features.your_data.workspace import File
from svm_lab.runtime.actions import Position, action, one_of
from svm_lab.runtime.i18n import _, language
from svm_lab.runtime.jobs import JobName
from svm_lab.runtime.transfers import Piece, Transfers


@dataclass
class Files:
    session: Session
    transfers: Transfers

    @action
    def upload(self, file: Piece) -> None:
        content = self.transfers.uploaded(file)
        if is_saved_model(content):
            self.session.load_model(file.name, content)
        else:
            self.session.read(File(file.name, content))

    @action
    def open_example(self, name: Annotated[str, one_of(CARDS)]) -> None:
        self.session.read(File(_(CARDS[name].title), example(name, language.get())))

    @action
    def upload_second(self, file: Piece) -> None:
        self.session.use_second_file(File(file.name, self.transfers.uploaded(file)))

    @action
    def forget_second(self) -> None:
        self.session.use_second_file(None)

    @action
    def load_model(self, file: Piece) -> None:
        self.session.load_model(file.name, self.transfers.uploaded(file))

    @action
    def answer(self, job: str, position: Position) -> None:
        """Answer the question that this kind of job stopped at."""
        failure, workspace = self.session.jobs.failures.get(JobName(job)), self.session.workspace
        if not (failure and isinstance(question := failure.error, Question)):
            return
        _label, option, value = item_at(question.answers, position)
        if option == "target":
            self.session.override(target=value, is_regression=None)
            return
        is_second = job == "predict" and workspace.second_file
        which = "new_file" if job == "read" else "second_file" if is_second else "file"
        if file := getattr(workspace, which):
            self.session.reread(which, replace(file.options, **{option: value}))

    @action
    def put_back(self, panel: PanelName, row: int | None = None) -> None:
        """A row that was left out, or all of them."""
        if found := Panel.of(self.session, panel):
            self.session.reread(panel, found.with_rows_back(row))

    @action
    def guess_again(self, panel: PanelName) -> None:
        if Panel.of(self.session, panel):
            self.session.reread(panel, ReadOptions())

    @action
    def switch_kind(self, column: Position) -> None:
        """Read a column of numbers as text, or one of text as numbers."""
        table, panel = self.session.workspace.table, Panel.of(self.session, "file")
        if not (table and panel):
            return
        name = item_at(table.typed.names, column)
        options = panel.options if READ in self.session.jobs.running else table.typed.options
        texts, numbers = set(options.text_columns) - {name}, set(options.number_columns) - {name}
        (texts if table.readings[name].is_number else numbers).add(name)
        options = replace(options, text_columns=sorted(texts), number_columns=sorted(numbers))
        self.session.reread("file", options)

    @action
    def download_xlsx(self) -> None:
        if found := self.session.workspace.predictions:
            self._download("predictions.xlsx", found.xlsx_bytes, found.table.cells.types.size / 1e5)

    @action
    def download_csv(self) -> None:
        if found := self.session.workspace.predictions:
            seconds = found.table.cells.types.size / 1e6
            self._download("predictions.csv", lambda _: found.csv_bytes(), seconds)

    @action
    def download_model(self) -> None:
        if model := self.session.workspace.model:
            bundle = model.bundle
            seconds = bundle.model.vectors.size / 1e6
            self._download("model.zip", lambda _: bundle_bytes(bundle), seconds)

    def _download(self, name: str, make: Callable[[Checkpoint], bytes], seconds: float) -> None:
        self.session.jobs.restart(
            JobName("download", name),
            lambda job: make(checkpoint_for(job.is_abandoned)),
            lambda content: self.transfers.download(name, content),
            seconds,
        )

"""What a visitor can do on the page. Each step changes the workspace, and may start jobs."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import fields, replace
from typing import Any

from svm_core import InputError
from svm_core.errors import checkpoint_for
from svm_core.formats.bundle import Bundle, read_bundle
from svm_core.formats.tables.options import ReadOptions
from svm_core.formats.tables.reader import Table, load_table
from svm_core.search.grid import Grid
from svm_core.search.refine import cell_count
from svm_core.tabular import study as models
from svm_core.tabular.choice import Overrides, choose
from svm_core.tabular.prediction import Predictions, load_rows, predict_rows, unlabelled_rows
from svm_core.tabular.problem import Problem
from svm_core.tabular.study import KernelChoice, TableModel
from svm_lab.features.your_data.store import Store
from svm_lab.features.your_data.workspace import File, SavedModel, Study, Tuning, Workspace
from svm_lab.runtime.actions import action
from svm_lab.runtime.jobs import Job, JobName, JobTracker

READ, CHOOSE, COMPARE, LOAD, PREDICT = map(
    JobName, ("read", "choose", "compare", "load", "predict")
)


class Session:
    def __init__(self, store: Store, jobs: JobTracker) -> None:
        self._store = store
        self.jobs = jobs

    @property
    def workspace(self) -> Workspace:
        return self._store.get(self)

    def _change(self, **changes: Any) -> None:
        """Predictions always belong to the model and the rows on show, so they are made anew."""
        before = self.workspace
        after = replace(replace(before, **changes), was_cleared=False)
        is_stale = any(
            getattr(after, name) is not getattr(before, name)
            for name in ("model", "second_file", "table")
        )
        self._store.put(self, replace(after, predictions=None) if is_stale else after)
        if is_stale:
            self.predict()

    @action
    def cancel(self) -> None:
        """The cells that a search has finished stay, if there is room for them."""
        self.jobs.collect()
        for name, job in list(self.jobs.running.items()):
            grids, study = job.progress, self.workspace.study
            self.jobs.cancel(name)
            match name:
                case JobName("tune", KernelChoice() as kernel) if study and grids:
                    with suppress(InputError):
                        self._keep(kernel, study.tuning_of(kernel)._replace(grids=tuple(grids)))
                case JobName("read"):
                    self._change(new_file=None)

    def leave(self) -> None:
        self.cancel()
        self._store.leave(self)

    # The table.

    def read(self, file: File) -> None:
        def work(job: Job[Table]) -> Table:
            checkpoint = checkpoint_for(job.is_abandoned)
            return load_table(file.content, file.options, checkpoint, job.report)

        self._change(new_file=file)
        self.jobs.restart(
            READ, work, lambda table: self._adopt(file, table), _seconds_to_read(file)
        )

    @action
    def forget_new_file(self) -> None:
        self.jobs.cancel(READ)
        self._change(new_file=None)

    def _adopt(self, file: File, table: Table) -> None:
        before = self.workspace
        if before.rereads:  # The visitor's choices and other files outlast a change of options.
            self._change(file=file, table=table, new_file=None, choice=None, study=None)
        elif before.shows_saved and before.saved and _is_for(before.saved.bundle, table):
            self._change(new_file=None, second_file=file)
            return
        else:
            fresh = Workspace(file, table, saved=before.saved)
            self._change(**{field.name: getattr(fresh, field.name) for field in fields(fresh)})
        self._choose(self.workspace.overrides)

    def override(self, **changes: Any) -> None:
        self._change(shows_saved=False)
        self._choose(replace(self.workspace.overrides, **changes))

    def _choose(self, overrides: Overrides) -> None:
        before, choice = self.workspace, None
        assert before.table
        self.jobs.cancel(CHOOSE)
        try:
            choice = choose(before.table, overrides.within(before.table.typed.names))
        except InputError as error:
            self.jobs.fail(CHOOSE, error)
        if choice and choice == before.choice:
            self._change(overrides=overrides)
            return
        self.jobs.cancel(*self.jobs.of_kind("compare", "try", "tune", "fit"))
        # Switching standardisation is a thing to try, so the other way's models are kept.
        flipped = replace(choice, standardise=not choice.standardise) if choice else None
        studies = (before.study, before.other_study) if before.choice else ()
        study, other = (
            next((one for one in studies if one and one.problem.choice == wanted), None)
            for wanted in (choice, flipped)
        )
        self._change(overrides=overrides, choice=choice, study=study, other_study=other)
        self.compare()

    # The models.

    @action
    def compare(self) -> None:
        workspace = self.workspace
        if not (workspace.table and workspace.choice) or workspace.study:
            return
        problem = Problem(workspace.table, workspace.choice)

        def work(job: Job[Study]) -> Study:
            untuned = models.compare(problem, job.is_abandoned, job.report)
            return Study(problem, untuned, models.best_kernel(untuned))

        try:
            seconds = len(models.KERNELS) * models.seconds_for_a_cell(problem)
        except InputError as error:
            self.jobs.fail(COMPARE, error)
        else:
            self.jobs.restart(COMPARE, work, lambda study: self._change(study=study), seconds)

    @property
    def _study(self) -> Study:
        study = self.workspace.study
        assert study
        return study

    def use_kernel(self, kernel: KernelChoice) -> None:
        """A degree that is new gets its place in the comparison."""
        problem = self._study.problem
        self._change(study=replace(self._study, kernel=kernel), shows_saved=False)

        def finish(found: dict[KernelChoice, TableModel | InputError]) -> None:
            self._change(study=replace(self._study, untuned={**self._study.untuned, **found}))

        if kernel not in self._study.untuned:
            self.jobs.restart(
                JobName("try", kernel),
                lambda job: models.compare(problem, job.is_abandoned, kernels=[kernel]),
                finish,
                models.seconds_for_a_cell(problem),
            )

    @action
    def tune(self) -> None:
        """A kernel that is tuned already goes back to its best cell."""
        if not self.workspace.study:
            return
        problem, kernel, tuning = self._study.problem, self._study.kernel, self._study.tuning
        self.jobs.cancel(JobName("fit", kernel))
        self._keep(kernel, tuning._replace(clicked=None), shows_saved=False)
        if tuning.best or JobName("tune", kernel) in self.jobs.running:
            return

        def work(job: Job[Any]) -> tuple[list[Grid], TableModel]:
            return models.tune(
                problem, kernel, job.is_abandoned, job.report, self.jobs.runner.search_threads
            )

        def finish(found: tuple[list[Grid], TableModel]) -> None:
            self._keep(kernel, Tuning(tuple(found[0]), found[1]))

        cells = cell_count(2, models.first_grid(problem, kernel))
        self.jobs.restart(
            JobName("tune", kernel), work, finish, cells * models.seconds_for_a_cell(problem)
        )

    def fit(self, C: float, gamma: float) -> None:
        problem, kernel = self._study.problem, self._study.kernel
        self._change(shows_saved=False)

        def finish(table_model: TableModel) -> None:
            self._keep(kernel, self._study.tuning_of(kernel)._replace(clicked=table_model))

        self.jobs.restart(
            JobName("fit", kernel),
            lambda job: models.train_and_test(problem, kernel, C, gamma, job.is_abandoned),
            finish,
            # Alone, a cell gains nothing from its neighbours, and a large C is slow.
            models.seconds_for_a_cell(problem) * max(C, 1) ** 0.25,
        )

    def _keep(self, kernel: KernelChoice, tuning: Tuning, **changes: Any) -> None:
        self._change(study=self._study.with_tuning(kernel, tuning), **changes)

    def load_model(self, name: str, content: bytes) -> None:
        def finish(bundle: Bundle) -> None:
            self._change(saved=SavedModel(name, bundle), shows_saved=True)

        self.jobs.restart(LOAD, lambda job: read_bundle(content), finish, len(content) / 5e6)

    @action
    def show_saved(self, is_shown: bool) -> None:
        self._change(shows_saved=is_shown and self.workspace.saved is not None)

    @action
    def forget_model(self) -> None:
        self._change(saved=None, shows_saved=False)

    # The predictions.

    def use_second_file(self, file: File | None) -> None:
        self._change(second_file=file)

    @action
    def predict(self) -> None:
        """A second file's rows, or else those of the table that have no target."""
        failed = [name for name in self.jobs.failures if name.kind in ("download", "load")]
        self.jobs.cancel(PREDICT, *failed)
        workspace = self.workspace
        model, second, table = workspace.model, workspace.second_file, workspace.table
        if model is None or not (source := second or workspace.file):
            return

        def work(job: Job[Any]) -> Predictions | None:
            bundle, checkpoint = model.bundle, checkpoint_for(job.is_abandoned)
            if second:
                rows = load_rows(bundle, second.content, second.options, checkpoint, job.report)
            else:
                assert table
                rows = unlabelled_rows(bundle, table.typed)
            return predict_rows(bundle, rows, checkpoint=checkpoint) if len(rows.cells) else None

        def finish(predictions: Predictions | None) -> None:
            self._change(predictions=predictions)

        self.jobs.restart(PREDICT, work, finish, _seconds_to_predict(source, model))

    def reread(self, which: str, options: ReadOptions) -> None:
        """`which` is the file's field in the workspace."""
        file = getattr(self.workspace, which)._replace(options=options)
        if which == "second_file":
            self.use_second_file(file)
        else:
            self.read(file)


def item_at(items: Sequence[Any], position: object) -> Any:
    """The browser names columns and answers by their positions, which may be out of date."""
    if not (str(position).isdecimal() and int(str(position)) < len(items)):
        raise InputError("The table has changed. Choose again.")
    return items[int(str(position))]


def _seconds_to_read(file: File) -> float:
    """A workbook or an archive holds far more cells to the byte than text does."""
    is_packed = file.content.startswith((b"PK", b"\x1f\x8b", b"\xd0\xcf", b"MATLAB"))
    return len(file.content) / (2e6 if is_packed else 2e7)


def _seconds_to_predict(file: File, model: SavedModel | TableModel) -> float:
    """Each value in the file meets each support vector, and each row is voted on by each pair."""
    if isinstance(model, SavedModel):
        support, classes = len(model.bundle.model.coef), len(model.bundle.class_names)
    else:
        support, classes = len(model.svm.support), len(model.problem.class_names)
    return _seconds_to_read(file) * (1 + support / 2000 + classes**2 / 100)


def _is_for(bundle: Bundle, table: Table) -> bool:
    """Whether a table has a model's features and no target, and so is meant to be predicted."""
    frame = table.frame
    has_features = all(one.name in frame or one.is_optional for one in bundle.features)
    return has_features and (bundle.target not in frame or frame[bundle.target].isna().all())

"""What a visitor can do on the page. Each step changes the workspace, and may start tasks."""

from collections.abc import Hashable
from dataclasses import replace
from typing import Any

from svm_core import InputError
from svm_core.errors import checkpoint_for
from svm_core.formats.tables.options import ReadOptions
from svm_core.formats.tables.reader import Table, load_table
from svm_core.search.grid import Grid
from svm_core.search.refine import cell_count
from svm_core.tabular import study as models
from svm_core.tabular.choice import Choice, Overrides, choose
from svm_core.tabular.prediction import Predictions, load_rows, predict_rows, unlabelled_rows
from svm_core.tabular.problem import Problem
from svm_core.tabular.study import KernelChoice, Trial
from svm_ui.jobs import SEARCH_THREADS, Job
from svm_ui.own_data.store import Store
from svm_ui.own_data.tasks import Tasks
from svm_ui.own_data.workspace import File, SavedModel, Study, Tuning, Workspace


class Session:
    """Tasks are named "read", "choose", "compare", "predict" and "download <file>", or for one
    kernel ("try", kernel), ("tune", kernel) and ("fit", kernel)."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.tasks = Tasks()

    @property
    def workspace(self) -> Workspace:
        return self._store.get(self)

    def _change(self, **changes: Any) -> None:
        """Predictions always belong to the model and the rows on show, so they are made anew."""
        before = self.workspace
        after = replace(before, was_cleared=False, **changes)
        is_stale = any(
            getattr(after, name) is not getattr(before, name)
            for name in ("model", "second_file", "table")
        )
        self._store.put(self, replace(after, predictions=None) if is_stale else after)
        if is_stale:
            self.predict()

    def cancel(self) -> None:
        """The cells that a search has finished stay."""
        self.tasks.collect()
        for name, errand in list(self.tasks.running.items()):
            grids, study = errand.progress, self.workspace.study
            self.tasks.cancel(name)
            match name:
                case ("tune", KernelChoice() as kernel) if study and grids:
                    tuning = study.tunings.get(kernel, Tuning())
                    self._change(
                        study=study.with_tuning(kernel, tuning._replace(grids=tuple(grids)))
                    )
                case "read":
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
        self.tasks.start(
            "read", _seconds_to_read(file), work, lambda table: self._adopt(file, table)
        )

    def forget_new_file(self) -> None:
        self.tasks.cancel("read")
        self._change(new_file=None)

    def _adopt(self, file: File, table: Table) -> None:
        """Read again, a file keeps what the visitor chose for the columns that are still there."""
        before, names = self.workspace, table.typed.names
        changes: dict[str, Any] = {
            "overrides": Overrides(),
            "second_file": None,
            "shows_saved": False,
        }
        if before.file and before.file.content is file.content:
            own = before.overrides
            use = {name: is_used for name, is_used in own.use.items() if name in names}
            if own.target is not None and own.target not in names:
                own = replace(own, target=None, is_regression=None)
            changes = {"overrides": replace(own, use=use)}
        self._change(file=file, table=table, new_file=None, choice=None, study=None, **changes)
        self._choose(self.workspace.overrides)

    def override(self, **changes: Any) -> None:
        self._change(shows_saved=False)
        self._choose(replace(self.workspace.overrides, **changes))

    def _choose(self, overrides: Overrides) -> None:
        before, choice = self.workspace, None
        assert before.table
        self.tasks.cancel("choose")
        try:
            choice = choose(before.table, overrides)
        except InputError as error:
            self.tasks.fail("choose", error)
        if choice and choice == before.choice:
            self._change(overrides=overrides)
            return
        self.tasks.cancel("compare", *self._kernel_tasks())
        scores = _scores_to_compare(before.study, choice)
        self._change(overrides=overrides, choice=choice, study=None, other_scaling=scores)
        self.compare()

    def _kernel_tasks(self) -> list[Hashable]:
        names = (*self.tasks.running, *self.tasks.troubles)
        return [name for name in names if isinstance(name, tuple)]

    # The models.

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
            self.tasks.fail("compare", error)
        else:
            self.tasks.start("compare", seconds, work, lambda study: self._change(study=study))

    @property
    def _study(self) -> Study:
        study = self.workspace.study
        assert study
        return study

    def use_kernel(self, kernel: KernelChoice) -> None:
        """A degree that is new gets its place in the comparison."""
        problem = self._study.problem
        self._change(study=replace(self._study, kernel=kernel), shows_saved=False)

        def finish(found: dict[KernelChoice, Trial | InputError]) -> None:
            self._change(study=replace(self._study, untuned={**self._study.untuned, **found}))

        if kernel not in self._study.untuned:
            self.tasks.start(
                ("try", kernel),
                models.seconds_for_a_cell(problem),
                lambda job: models.compare(problem, job.is_abandoned, kernels=[kernel]),
                finish,
            )

    def tune(self) -> None:
        """A kernel that is tuned already goes back to its best cell."""
        problem, kernel, tuning = self._study.problem, self._study.kernel, self._study.tuning
        self.tasks.cancel(("fit", kernel))
        self._keep(kernel, tuning._replace(clicked=None), shows_saved=False)
        if tuning.best or ("tune", kernel) in self.tasks.running:
            return

        def work(job: Job[Any]) -> tuple[list[Grid], Trial]:
            return models.tune(problem, kernel, job.is_abandoned, job.report, SEARCH_THREADS)

        def finish(found: tuple[list[Grid], Trial]) -> None:
            self._keep(kernel, Tuning(tuple(found[0]), found[1]))

        cells = cell_count(2, models.first_grid(problem, kernel))
        self.tasks.start(("tune", kernel), cells * models.seconds_for_a_cell(problem), work, finish)

    def fit(self, C: float, gamma: float) -> None:
        problem, kernel = self._study.problem, self._study.kernel
        self._change(shows_saved=False)

        def finish(trial: Trial) -> None:
            self._keep(kernel, self._study.tunings.get(kernel, Tuning())._replace(clicked=trial))

        self.tasks.start(
            ("fit", kernel),
            # Alone, a cell gains nothing from its neighbours, and a large C is slow.
            models.seconds_for_a_cell(problem) * max(C, 1) ** 0.25,
            lambda job: models.try_one(problem, kernel, C, gamma, job.is_abandoned),
            finish,
        )

    def _keep(self, kernel: KernelChoice, tuning: Tuning, **changes: Any) -> None:
        self._change(study=self._study.with_tuning(kernel, tuning), **changes)

    def load_model(self, saved: SavedModel) -> None:
        self._change(saved=saved, shows_saved=True)

    def show_saved(self, is_shown: bool) -> None:
        self._change(shows_saved=is_shown and self.workspace.saved is not None)

    def forget_model(self) -> None:
        self._change(saved=None, shows_saved=False)

    # The predictions.

    def use_second_file(self, file: File | None) -> None:
        self._change(second_file=file)

    def predict(self) -> None:
        """A second file's rows, or else those of the table that have no target."""
        self.tasks.cancel(
            "predict", *(name for name in self.tasks.troubles if "download" in str(name))
        )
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

        self.tasks.start("predict", _seconds_to_read(source), work, finish)

    def reread(self, which: str, options: ReadOptions) -> None:
        """`which` is the file's field in the workspace."""
        file = getattr(self.workspace, which)._replace(options=options)
        if which == "second_file":
            self.use_second_file(file)
        else:
            self.read(file)


def _seconds_to_read(file: File) -> float:
    """A workbook or an archive holds far more cells to the byte than text does."""
    is_packed = file.content.startswith((b"PK", b"\x1f\x8b", b"\xd0\xcf", b"MATLAB"))
    return len(file.content) / (2e6 if is_packed else 2e7)


def _scores_to_compare(before: Study | None, choice: Choice | None) -> dict[KernelChoice, float]:
    """The last scores, if only standardisation has been switched."""
    if not (before and choice):
        return {}
    if replace(choice, standardise=not choice.standardise) != before.problem.choice:
        return {}
    return {k: one.cv_score for k, one in before.untuned.items() if isinstance(one, Trial)}

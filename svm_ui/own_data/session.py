"""One visitor's table and all that follows from it. Long work runs in pools shared with others."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from threading import Lock
from typing import Any
from weakref import WeakSet

from svm_core import Cancelled, InputError
from svm_core.errors import checkpoint_for
from svm_core.formats.bundle import Bundle
from svm_core.formats.tables.reader import Table, load_table
from svm_core.search.grid import Grid
from svm_core.tabular import study
from svm_core.tabular.guess import Choice, guess_choice, reasons_to_leave_out
from svm_core.tabular.prediction import Predictions, predict_rows
from svm_core.tabular.problem import Problem
from svm_core.tabular.study import Trial
from svm_ui.jobs import LARGE_FITS, SEARCH_THREADS, SEARCHES, SHORT_JOBS, Errand, Job, Pool

Comparison = dict[str, Trial | InputError]

MAX_HELD_CELLS = 20_000_000
_FEW_ROWS = 2000
_HOLDERS: WeakSet["Session"] = WeakSet()
_HOLDERS_LOCK = Lock()


@dataclass(frozen=True, eq=False)
class Loaded:
    name: str
    table: Table
    content: bytes | None = None
    """Kept so that it can be read again, with or without a header."""


@dataclass(eq=False)
class Session:
    loaded: Loaded | None = None
    problem: Problem | None = None
    left_out: dict[str, Any] = field(default_factory=dict)
    comparison: Comparison = field(default_factory=dict)
    other_scaling: Comparison = field(default_factory=dict)
    """The same comparison with standardisation switched the other way, if that was just done."""
    kernel: str = "rbf"
    grids: list[Grid] = field(default_factory=list)
    trial: Trial | None = None
    """The model on show."""
    is_own_cell: bool = False
    saved_model: tuple[str, Bundle] | None = None
    second: Loaded | None = None
    predictions: Predictions | None = None
    troubles: dict[str, InputError] = field(default_factory=dict)
    """By the name of the task that failed."""
    is_deserted: bool = False
    tasks: dict[str, tuple[Errand[Any], Callable[[Any], None]]] = field(default_factory=dict)

    def _start(
        self, name: str, work: Callable[[Job[Any]], Any], finish: Callable[[Any], None]
    ) -> None:
        errand: Errand[Any] = Errand(self._pool_for(name))
        errand.start(object(), work)  # A key of its own: visitors never share results.
        self.cancel(name)
        self.troubles.pop(name, None)
        self.tasks[name] = errand, finish

    def _pool_for(self, task: str) -> Pool:
        if task == "tune":
            return SEARCHES
        is_large = self.problem and len(self.problem.labelled) > _FEW_ROWS
        return LARGE_FITS if is_large and task in ("compare", "fit") else SHORT_JOBS

    def cancel(self, *names: str) -> None:
        for name in set(names or self.tasks) & self.tasks.keys():
            self.tasks.pop(name)[0].cancel()

    def collect(self) -> None:
        """Take in whatever has finished, which may start more."""
        if "tune" in self.tasks:
            self.grids = self.tasks["tune"][0].progress or []
        while done := [name for name, (errand, _) in self.tasks.items() if errand.is_done]:
            errand, finish = self.tasks.pop(done[0])
            try:
                finish(errand.result())
            except InputError as error:
                self.troubles[done[0]] = error.with_traceback(None)
            except (ValueError, ArithmeticError, MemoryError, Cancelled):
                logging.getLogger(__name__).exception("Work on a table failed.")
                self.troubles[done[0]] = InputError(
                    "The computation failed; the server's log says why."
                )

    def read(self, name: str, content: bytes, header: bool | None = None) -> None:
        """The table on show stays until the new one has been read."""
        self._start("read", lambda job: _read(name, content, header, job), self.adopt)

    def adopt(self, loaded: Loaded) -> None:
        is_read_again = loaded.content and self.loaded and self.loaded.content is loaded.content
        self._hold(loaded=loaded, second=self.second if is_read_again else None)
        self.troubles.pop("read", None)
        self.guess()

    @property
    def _cells(self) -> int:
        tables = sum(one.table.frame.size for one in (self.loaded, self.second) if one)
        return tables + (self.saved_model[1].model.vectors.size if self.saved_model else 0)

    def _hold(self, **files: Any) -> None:
        """Keep these, if all visitors' files fit together. Those of closed tabs go first."""
        with _HOLDERS_LOCK:
            others = [other for other in _HOLDERS if other is not self]
            wanted = replace(self, **files)._cells
            excess = sum(other._cells for other in others) + wanted - MAX_HELD_CELLS
            for other in others:
                if excess > 0 and other.is_deserted:
                    excess -= other._cells
                    other._clear()
            if excess > 0:
                raise InputError("The server's memory is full of other people's tables. Try later.")
            vars(self).update(files)
            _HOLDERS.add(self)

    def _clear(self) -> None:
        vars(self).update(vars(Session()))

    def guess(self, target: str | None = None, is_regression: bool | None = None) -> None:
        assert self.loaded
        frame = self.loaded.table.frame
        choice = guess_choice(frame, target, is_regression)
        if self.problem and self.problem.table is self.loaded.table:
            choice = self._with_own_choices(choice, self.problem)
        self.left_out = reasons_to_leave_out(frame, choice.target, choice.is_regression)
        self.choose(choice)

    def _with_own_choices(self, guessed: Choice, before: Problem) -> Choice:
        """A new target or task changes what was guessed, and not what the visitor chose."""
        columns, chosen = before.table.frame.columns, set(before.choice.features)
        ticked = chosen & self.left_out.keys()
        unticked = set(columns) - chosen - self.left_out.keys() - {before.choice.target}
        used = (set(guessed.features) | ticked) - unticked - {guessed.target}
        return replace(
            before.choice,
            target=guessed.target,
            is_regression=guessed.is_regression,
            features=tuple(name for name in columns if name in used),
        )

    def choose(self, choice: Choice) -> None:
        assert self.loaded
        before, table = self.problem, self.loaded.table
        is_flipped = (
            before
            and before.table is table
            and (replace(before.choice, standardise=not before.choice.standardise) == choice)
        )
        self.other_scaling = self.comparison if is_flipped else {}
        self.problem = Problem(table, choice)
        self.compare()

    def compare(self) -> None:
        problem = self.problem
        assert problem
        self.cancel("tune", "fit")
        self.comparison, self.grids = {}, []
        self.troubles = {name: e for name, e in self.troubles.items() if name == "read"}
        self._show(None)
        self._start(
            "compare",
            lambda job: study.compare(problem, job.is_abandoned, job.report),
            self._compared,
        )

    def _compared(self, comparison: Comparison) -> None:
        self.comparison = comparison
        trials = {name: one for name, one in comparison.items() if isinstance(one, Trial)}
        self.use_kernel(
            max(trials, key=lambda name: (trials[name].cv_score, name == "rbf"), default="rbf")
        )

    def use_kernel(self, kernel: str) -> None:
        self.cancel("tune", "fit")
        self.kernel, self.grids = kernel, []
        untuned = self.comparison.get(kernel)
        self._show(untuned if isinstance(untuned, Trial) else None)

    def tune(self) -> None:
        problem, kernel = self.problem, self.kernel
        if problem is None or not self.comparison or "tune" in self.tasks:
            return

        def work(job: Job[Any]) -> tuple[list[Grid], Trial]:
            return study.tune(problem, kernel, job.is_abandoned, job.report, SEARCH_THREADS)

        self._start("tune", work, self._tuned)

    def _tuned(self, found: tuple[list[Grid], Trial]) -> None:
        self.grids = found[0]
        self._show(found[1])

    def fit(self, C: float, gamma: float) -> None:
        problem, kernel = self.problem, self.kernel
        assert problem
        self._start(
            "fit",
            lambda job: study.try_one(problem, kernel, C, gamma, job.is_abandoned),
            lambda trial: self._show(trial, is_own_cell=True),
        )

    def _show(self, trial: Trial | None, is_own_cell: bool = False) -> None:
        self.trial, self.is_own_cell = trial, is_own_cell
        self.predict()

    @property
    def bundle(self) -> Bundle | None:
        if self.saved_model:
            return self.saved_model[1]
        return self.trial.bundle if self.trial else None

    def read_second(self, name: str, content: bytes) -> None:
        def finish(loaded: Loaded) -> None:
            self._hold(second=loaded)
            self.predict()

        self._start(
            "read-second", lambda job: _read(name, content, None, job, to_predict=True), finish
        )

    def forget_second(self) -> None:
        self.cancel("read-second")
        self.troubles.pop("read-second", None)
        self.second = None
        self.predict()

    def use_saved_model(self, saved: tuple[str, Bundle] | None) -> None:
        self._hold(saved_model=saved)
        self.predict()

    def predict(self) -> None:
        """A second file's rows, or else those of the first that have no target."""
        self.cancel("predict")
        self.troubles.pop("predict", None)
        self.predictions, bundle, source = None, self.bundle, self.second or self.loaded
        if bundle is None or source is None:
            return
        frame, rows = source.table.frame, None
        if self.second is None and bundle.target in frame:
            rows = frame[bundle.target].isna().to_numpy().nonzero()[0]
        if rows is None or len(rows):
            self._start(
                "predict",
                lambda job: predict_rows(bundle, source.table, rows),
                lambda found: setattr(self, "predictions", found),
            )


def _read(
    name: str, content: bytes, header: bool | None, job: Job[Any], to_predict: bool = False
) -> Loaded:
    table = load_table(content, header, checkpoint_for(job.is_abandoned), to_predict)
    return Loaded(name, table, content)

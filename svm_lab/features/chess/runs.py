"""One visitor's searches and fits, which run in pools shared with all the others."""

import logging
from dataclasses import dataclass, field
from typing import NamedTuple

from svm_core.chess import experiment
from svm_core.chess.experiment import ChessModel, Split
from svm_core.search.grid import Grid
from svm_core.search.refine import COARSE
from svm_lab.runtime.jobs import SEARCH_THREADS, SHORT_JOBS, Job, Result, pool_for

RECENT = 4
"""How many finished searches a visitor keeps."""


class Plan(NamedTuple):
    split: Split
    rounds: int
    scoring: str

    @property
    def seconds(self) -> float:
        """Roughly what its search costs."""
        return 2 * self.rounds * (self.split.train_size / 5000) ** 2


def _search(plan: Plan, job: Job[ChessModel]) -> ChessModel:
    return experiment.run(
        plan.split,
        plan.rounds,
        job.is_abandoned,
        scoring=plan.scoring,
        n_jobs=SEARCH_THREADS,
        progress=job.report,
    )


@dataclass(eq=False)
class Runs:
    plan: Plan | None = None
    """That of the search on show, which may be running, finished or cancelled."""
    grids: tuple[Grid, ...] = ()
    found: ChessModel | None = None
    outcome: ChessModel | None = None
    """The model on show: the search's best, or one that the visitor asked for."""
    is_searchs_choice: bool = False
    has_own_model: bool = False
    """Whether the visitor has asked for a model since the search began. It then stays on show."""
    has_failed: bool = False
    recent: dict[Plan, ChessModel] = field(default_factory=dict)
    search_job: Job[ChessModel] | None = None
    fit_job: Job[ChessModel] | None = None

    @property
    def is_busy(self) -> bool:
        return bool(self.search_job or self.fit_job)

    @property
    def maps(self) -> tuple[Grid, ...]:
        """The grids to show and click on. Before any cell is solved, the first one, empty."""
        return self.grids or (COARSE,)

    def recall(self, plan: Plan) -> None:
        """Show this plan's search, running it only if it is not a recent one."""
        if plan not in self.recent:
            self.search(plan)
            return
        self.cancel()
        self.plan, self.found, self.has_failed = plan, self.recent[plan], False
        self.grids = tuple(self.found.grids)
        self.show_best()

    def show_best(self) -> None:
        if self.found:
            self.outcome, self.is_searchs_choice = self.found, True

    def show_loaded(self, outcome: ChessModel) -> None:
        self.cancel()
        self.outcome, self.is_searchs_choice, self.has_own_model = outcome, False, True

    def search(self, plan: Plan) -> None:
        if self.search_job and plan == self.plan:
            return
        job = pool_for(plan.seconds).join(plan, lambda job: _search(plan, job), self, plan.seconds)
        self.cancel()
        self.plan, self.grids, self.found, self.search_job = plan, (), None, job
        self.has_own_model = self.has_failed = False

    def fit(self, split: Split, C: float, gamma: float) -> None:
        job = SHORT_JOBS.join(
            (split, C, gamma),
            lambda job: experiment.train_and_test(split, C, gamma, job.is_abandoned),
            self,
        )
        if self.fit_job and self.fit_job is not job:
            SHORT_JOBS.leave(self.fit_job, self)
        self.fit_job, self.has_own_model, self.has_failed = job, True, False

    def cancel(self) -> None:
        if self.search_job and self.plan:
            pool_for(self.plan.seconds).leave(self.search_job, self)
        if self.fit_job:
            SHORT_JOBS.leave(self.fit_job, self)
        self.search_job = self.fit_job = None

    def collect(self) -> None:
        """Take in whatever has been computed since the last look."""
        if search := self.search_job:
            is_done = search.future.done()
            self.grids = tuple(search.progress or ())
            if is_done:
                self.search_job, self.found = None, self._result_of(search)
                if self.found and self.plan:
                    self.recent = dict([*self.recent.items(), (self.plan, self.found)][-RECENT:])
                if not self.has_own_model:
                    self.show_best()
        if (fit := self.fit_job) and fit.future.done():
            self.fit_job = None
            if outcome := self._result_of(fit):
                self.outcome, self.is_searchs_choice = outcome, False

    def _result_of(self, job: Job[Result]) -> Result | None:
        if error := job.future.exception():
            logging.getLogger(__name__).error("A chess run failed.", exc_info=error)
            self.has_failed = True
            return None
        return job.future.result()

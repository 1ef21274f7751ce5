"""One visitor's searches and fits, which run in pools shared with all the others."""

from dataclasses import dataclass
from time import perf_counter
from typing import NamedTuple

from joblib import cpu_count

from svm_core.chess import experiment
from svm_core.chess.experiment import Outcome, Split
from svm_core.search.grid import Grid
from svm_core.search.refine import best_of
from svm_ui.jobs import Job, Pool

# Single fits have their own queue, so that a click never waits behind someone's search.
SEARCHES, FITS = Pool(most_queued=16), Pool(most_queued=64)


class Plan(NamedTuple):
    split: Split
    rounds: int
    scoring: str


class Found(NamedTuple):
    grids: list[Grid]
    seconds: float
    outcome: Outcome


def _search(plan: Plan, job: Job[Found]) -> Found:
    start = perf_counter()
    grids = experiment.search(
        plan.split,
        plan.rounds,
        scoring=plan.scoring,
        n_jobs=min(cpu_count(), 4),
        progress=lambda grids: setattr(job, "progress", grids),
        cancel=job.is_abandoned,
    )
    seconds, best = perf_counter() - start, best_of(grids)
    return Found(grids, seconds, experiment.train_and_test(plan.split, best.C, best.gamma))


@dataclass(eq=False)
class Runs:
    plan: Plan | None = None
    """That of the search on show, which may be running, finished or cancelled."""
    grids: tuple[Grid, ...] = ()
    found: Found | None = None
    outcome: Outcome | None = None
    """The model on show: the search's best, or one that the visitor asked for."""
    is_searchs_choice: bool = False
    search_job: Job[Found] | None = None
    fit_job: Job[Outcome] | None = None

    def search(self, plan: Plan) -> None:
        if self.search_job and plan == self.plan:
            return
        job = SEARCHES.join(plan, lambda job: _search(plan, job), self)
        self.cancel()
        self.plan, self.grids, self.found, self.search_job = plan, (), None, job

    def fit(self, split: Split, C: float, gamma: float) -> None:
        job = FITS.join(
            (split, C, gamma), lambda _: experiment.train_and_test(split, C, gamma), self
        )
        if self.fit_job and self.fit_job is not job:
            FITS.leave(self.fit_job, self)
        self.fit_job = job

    def cancel(self) -> None:
        if self.search_job:
            SEARCHES.leave(self.search_job, self)
        if self.fit_job:
            FITS.leave(self.fit_job, self)
        self.search_job = self.fit_job = None

    def collect(self) -> None:
        """Take in whatever has been computed since the last look."""
        if search := self.search_job:
            is_done = search.future.done()
            self.grids = tuple(search.progress or ())
            if is_done:
                self.search_job = None
                self.found = search.future.result()
                self.outcome, self.is_searchs_choice = self.found.outcome, True
        if (fit := self.fit_job) and fit.future.done():
            self.fit_job = None
            self.outcome, self.is_searchs_choice = fit.future.result(), False

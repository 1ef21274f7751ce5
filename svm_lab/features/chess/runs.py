"""One visitor's searches and fits, and the model on show."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from svm_core.chess import experiment
from svm_core.chess.experiment import ChessModel, Split
from svm_core.search.grid import Grid
from svm_core.search.refine import COARSE
from svm_lab.components.search.panel import SearchPanel
from svm_lab.runtime.jobs import Job, JobName, JobTracker

RECENT = 4
"""How many finished searches a visitor keeps."""

SEARCH, FIT = JobName("search"), JobName("fit")


class Plan(NamedTuple):
    split: Split
    rounds: int
    scoring: str

    @property
    def seconds(self) -> float:
        """Roughly what its search costs."""
        return 2 * self.rounds * (self.split.train_size / 5000) ** 2


def _search(plan: Plan, threads: int, job: Job[Any]) -> ChessModel:
    return experiment.run(
        plan.split,
        plan.rounds,
        job.is_abandoned,
        scoring=plan.scoring,
        n_jobs=threads,
        progress=job.report,
    )


@dataclass(eq=False)
class Runs:
    jobs: JobTracker
    plan: Plan | None = None
    """That of the search on show, which may be running, finished or cancelled."""
    grids: tuple[Grid, ...] = ()
    """Of that search, once it has finished or was cancelled."""
    found: ChessModel | None = None
    outcome: ChessModel | None = None
    """The model on show: the search's best, or one that the visitor asked for."""
    is_searchs_choice: bool = False
    has_own_model: bool = False
    """Whether the visitor has asked for a model since the search began. It then stays on show."""
    recent: dict[Plan, ChessModel] = field(default_factory=dict)

    @property
    def panel(self) -> SearchPanel:
        own = self.outcome if self.outcome and not self.is_searchs_choice else None
        return SearchPanel(
            COARSE,
            self.plan.rounds if self.plan else 1,
            self.grids,
            self.jobs.running.get(SEARCH),
            is_fitting=FIT in self.jobs.running,
            own_choice=(own.C, own.gamma) if own else None,
        )

    def recall(self, plan: Plan) -> None:
        """Show this plan's search, running it only if it is not a recent one."""
        if plan not in self.recent:
            self.search(plan)
            return
        self.cancel()
        self.plan, self.found = plan, self.recent[plan]
        self.grids = tuple(self.found.grids)
        self.show_best()

    def show_best(self) -> None:
        if self.found:
            self.outcome, self.is_searchs_choice = self.found, True

    def show_own(self, outcome: ChessModel) -> None:
        self.outcome, self.is_searchs_choice, self.has_own_model = outcome, False, True

    def search(self, plan: Plan) -> None:
        if SEARCH in self.jobs.running and plan == self.plan:
            return
        self.cancel()
        work = partial(_search, plan, self.jobs.runner.search_threads)
        self.jobs.start(
            SEARCH, work, partial(self._keep, plan), plan.seconds, shared_as=plan, wait_seconds=0
        )
        self._raise_if_turned_away(SEARCH)
        self.plan, self.grids, self.found, self.has_own_model = plan, (), None, False

    def _keep(self, plan: Plan, found: ChessModel) -> None:
        self.found, self.grids = found, tuple(found.grids)
        self.recent = dict([*self.recent.items(), (plan, found)][-RECENT:])
        if not self.has_own_model:
            self.show_best()

    def fit(self, split: Split, C: float, gamma: float) -> None:
        self.jobs.failures.clear()
        self.jobs.start(
            FIT,
            lambda job: experiment.train_and_test(split, C, gamma, job.is_abandoned),
            self.show_own,
            shared_as=(split, C, gamma),
            wait_seconds=0,
        )
        self._raise_if_turned_away(FIT)
        self.has_own_model = True

    def _raise_if_turned_away(self, name: JobName) -> None:
        """When the server's queue is full, the page keeps what it shows."""
        if failure := self.jobs.failures.pop(name, None):
            raise failure.error

    def cancel(self) -> None:
        """The cells that a search has finished stay."""
        if search := self.jobs.running.get(SEARCH):
            self.grids = tuple(search.progress or ())
        self.jobs.cancel(SEARCH, FIT)

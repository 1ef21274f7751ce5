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
    best: ChessModel | None = None
    model: ChessModel | None = None
    """The model on show: the search's best, or one that the visitor asked for."""
    is_searchs_choice: bool = False
    has_own_model: bool = False
    """Whether the visitor has asked for a model since the search began. It then stays on show."""
    recent: dict[Plan, ChessModel] = field(default_factory=dict)

    @property
    def panel(self) -> SearchPanel:
        own = self.model if self.model and not self.is_searchs_choice else None
        return SearchPanel(
            COARSE,
            self.plan.rounds if self.plan else 1,
            self._finished_grids(),
            self.jobs.running.get(SEARCH),
            is_fitting=FIT in self.jobs.running,
            own_choice=(own.C, own.gamma) if own else None,
        )

    def _finished_grids(self) -> tuple[Grid, ...]:
        """The cells that a search has solved stay, even if it fails or is cancelled."""
        search = self.jobs.running.get(SEARCH) or self.jobs.failures.get(SEARCH)
        return tuple(search.progress or ()) if search else self.grids

    def recall(self, plan: Plan) -> None:
        """Show this plan's search, running it only if it is not a recent one."""
        if plan not in self.recent:
            self.search(plan)
            return
        self.cancel()
        self.plan, self.best = plan, self.recent[plan]
        self.grids = tuple(self.best.grids)
        self.show_best()

    def show_best(self) -> None:
        if self.best:
            self.model, self.is_searchs_choice = self.best, True

    def show_own(self, model: ChessModel) -> None:
        self.model, self.is_searchs_choice, self.has_own_model = model, False, True

    def search(self, plan: Plan) -> None:
        if SEARCH in self.jobs.running and plan == self.plan:
            return
        work = partial(_search, plan, self.jobs.runner.search_threads)
        self.jobs.start(SEARCH, work, partial(self._keep, plan), plan.seconds, shared_as=plan)
        self.jobs.cancel(FIT)
        self.plan, self.grids, self.best, self.has_own_model = plan, (), None, False

    def _keep(self, plan: Plan, best: ChessModel) -> None:
        self.best, self.grids = best, tuple(best.grids)
        self.recent = dict([*self.recent.items(), (plan, best)][-RECENT:])
        if not self.has_own_model:
            self.show_best()

    def fit(self, split: Split, C: float, gamma: float) -> None:
        self.jobs.start(
            FIT,
            lambda job: experiment.train_and_test(split, C, gamma, job.is_abandoned),
            self.show_own,
            shared_as=(split, C, gamma),
        )
        self.has_own_model = True

    def cancel(self) -> None:
        self.grids = self._finished_grids()
        self.jobs.cancel(SEARCH, FIT)

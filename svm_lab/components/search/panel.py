"""A grid search as a page shows it: a heat map for each round, its progress, and clicks on it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from svm_core.search.grid import Cell, Grid
from svm_core.search.refine import cell_count, finished_count
from svm_lab.components.search.heat_map import heat_map, nearest_cell
from svm_lab.runtime.actions import Spot
from svm_lab.runtime.i18n import _
from svm_lab.runtime.jobs import Job
from svm_lab.runtime.views import Section


class SearchView(Section):
    progress: float
    """The share of the cells that are solved."""


@dataclass(frozen=True)
class SearchPanel:
    """A widget makes one from its state whenever it needs one."""

    first_grid: Grid
    rounds: int
    kept: Sequence[Grid] = ()
    """The grids of a search that has finished or was cancelled."""
    job: Job[Any] | None = None
    """The search, while it runs. It reports its grids as its progress."""
    is_fitting: bool = False
    """Whether one cell's model is being trained."""
    own_choice: tuple[float, float] | None = None
    """C and γ of a model that the user chose."""
    is_r2: bool = False

    @property
    def grids(self) -> Sequence[Grid]:
        """Before any cell is solved, the first one, empty."""
        return (self.job.progress if self.job else self.kept) or [self.first_grid]

    @property
    def _maps(self) -> dict[str, Grid]:
        return {f"round-{k}": grid for k, grid in enumerate(self.grids, start=1)}

    @property
    def finished(self) -> int:
        return finished_count(self.grids)

    @property
    def total(self) -> int:
        return cell_count(self.rounds, self.first_grid)

    def cell_at(self, figure: str, at: Spot) -> Cell | None:
        grid = self._maps.get(figure)
        return nearest_cell(grid, *at) if grid else None

    def activity(self) -> str:
        """What is going on, or nothing if all is quiet."""
        if self.job and self.job.has_started:
            return _("Solved {count} of {total} cells…", count=self.finished, total=self.total)
        if self.job:
            return _("Waiting for other searches to finish…")
        return _("Training and testing…") if self.is_fitting else ""

    def view(self, text: dict[str, str], flags: list[str]) -> SearchView:
        """With the page's own words and flags."""
        own = None
        if self.own_choice:
            C, gamma = self.own_choice
            own = math.log2(gamma), math.log2(C)
        figures = {name: heat_map(grid, own, self.is_r2) for name, grid in self._maps.items()}
        return {
            "figures": figures,
            "text": text,
            "flags": [*figures, *flags],
            "progress": self.finished / self.total,
        }

"""All that one visitor has on the page, as one frozen value. The store holds it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from svm_core import InputError
from svm_core.formats.bundle import Bundle
from svm_core.formats.tables.options import ReadOptions
from svm_core.formats.tables.reader import Table
from svm_core.search.grid import Grid
from svm_core.tabular.choice import Choice, Overrides
from svm_core.tabular.prediction import Predictions
from svm_core.tabular.problem import Problem
from svm_core.tabular.study import KernelChoice, TableModel


class File(NamedTuple):
    """It is kept so that it can be read again with other options."""

    name: str
    content: bytes
    options: ReadOptions = ReadOptions()


class SavedModel(NamedTuple):
    name: str
    bundle: Bundle


class Tuning(NamedTuple):
    grids: tuple[Grid, ...] = ()
    best: TableModel | None = None
    clicked: TableModel | None = None
    """The model of a cell that the visitor chose after the search."""


@dataclass(frozen=True, eq=False)
class Study:
    """The models of one choice of target, features and split."""

    problem: Problem
    untuned: Mapping[KernelChoice, TableModel | InputError]
    kernel: KernelChoice
    """The one on show."""
    tunings: Mapping[KernelChoice, Tuning] = field(default_factory=dict)

    def tuning_of(self, kernel: KernelChoice) -> Tuning:
        return self.tunings.get(kernel, Tuning())

    @property
    def tuning(self) -> Tuning:
        return self.tuning_of(self.kernel)

    def best_of(self, kernel: KernelChoice) -> TableModel | None:
        """The grids need not hold C = 1, so a search can end below where it began."""
        candidates = (self.tuning_of(kernel).best, self.untuned.get(kernel))
        fitted = (one for one in candidates if isinstance(one, TableModel))
        return max(fitted, key=lambda one: round(one.cv_score, 9), default=None)

    @property
    def table_model(self) -> TableModel | None:
        return self.tuning.clicked or self.best_of(self.kernel)

    def with_tuning(self, kernel: KernelChoice, tuning: Tuning) -> Self:
        return replace(self, tunings={**self.tunings, kernel: tuning})


@dataclass(frozen=True, eq=False)
class Workspace:
    file: File | None = None
    table: Table | None = None
    new_file: File | None = None
    """It is being read, or was refused. Until it has been read, `file` stays on show."""
    overrides: Overrides = field(default_factory=Overrides)
    choice: Choice | None = None
    study: Study | None = None
    other_study: Study | None = None
    """The same with standardisation the other way, if that has been tried."""
    saved: SavedModel | None = None
    shows_saved: bool = False
    second_file: File | None = None
    predictions: Predictions | None = None
    was_cleared: bool = False
    """Whether the store dropped everything while the visitor was away."""

    @property
    def rereads(self) -> bool:
        """Whether the new file is the one on show, with other options."""
        return bool(self.file and self.new_file and self.file.content is self.new_file.content)

    @property
    def model(self) -> SavedModel | TableModel | None:
        """The one on show. Only it predicts, and only it is saved."""
        if self.shows_saved:
            return self.saved
        return self.study.table_model if self.study else None

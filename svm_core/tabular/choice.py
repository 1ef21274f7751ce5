"""What to learn from a table: the guesses, with whatever its owner has said instead."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from svm_core.errors import Answer, Question, Remark
from svm_core.formats.source import excerpt
from svm_core.formats.tables.reader import Table, require_columns
from svm_core.tabular.roles import is_quantity, reasons_to_leave_out
from svm_core.tabular.target import guess_target


@dataclass(frozen=True)
class Overrides:
    """None leaves a matter to be guessed."""

    target: str | None = None
    is_regression: bool | None = None
    use: Mapping[str, bool] = field(default_factory=dict)
    """For some columns, whether they are features."""
    spellings: str = "rare"
    standardise: bool = True
    seed: int = 0

    def within(self, names: Collection[str]) -> Self:
        """Without what it says of other columns than these."""
        own = replace(self, use={name: use for name, use in self.use.items() if name in names})
        is_known = self.target is None or self.target in names
        return own if is_known else replace(own, target=None, is_regression=None)


@dataclass(frozen=True)
class Choice:
    target: str
    is_regression: bool
    features: tuple[str, ...]
    spellings: str = "rare"
    """Which of them to merge: one of `MERGES`."""
    standardise: bool = True
    seed: int = 0
    doubts: Mapping[str, Remark] = field(default_factory=dict, compare=False)
    """Why some columns would not be features, unless they were asked for."""


def choose(table: Table, overrides: Overrides | None = None) -> Choice:
    own, names = overrides or Overrides(), table.typed.names
    target = guess_target(table) if own.target is None else own.target
    require_columns(names, [target, *own.use])
    is_regression = own.is_regression
    if is_regression is None:
        is_regression = is_quantity(table.frame[target])
    if not is_regression:
        _ask_about_a_missing_class(table, target)
    doubts = reasons_to_leave_out(table, target, is_regression)
    features = tuple(n for n in names if n != target and own.use.get(n, n not in doubts))
    return Choice(target, is_regression, features, own.spellings, own.standardise, own.seed, doubts)


def _ask_about_a_missing_class(table: Table, target: str) -> None:
    """A word like NA, spread through the labels and as common as a class, may be a class."""
    column, options = table.frame[target], table.typed.options
    if table.readings[target].is_number or column.isna().all():
        return
    before_the_end = slice(column.last_valid_index())
    words = table.typed.texts(target)[before_the_end][column[before_the_end].isna()]
    words = words[~words.isin(["", "?", "？", *options.missing])].value_counts()
    least = max(3, len(column) / 20, column.value_counts().min() / 2)
    for word in words.index[words >= least][:1]:
        raise Question(
            "In “{column}”, is “{word}” a class, or does it mean that the class is not known?",
            [
                Answer(Remark("It is a class"), "not_missing", [*options.not_missing, word]),
                Answer(Remark("The class is not known"), "missing", [*options.missing, word]),
            ],
            column=excerpt(target),
            word=word,
        )

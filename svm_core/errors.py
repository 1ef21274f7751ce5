"""Errors and warnings that name their cause and cure."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

Checkpoint = Callable[[], None]
"""Long work calls this now and then. It may raise `Cancelled`."""


class Remark:
    """Something to tell the user. The template and its values stay apart, to be translated."""

    def __init__(self, template: str, **values: object) -> None:
        self.template = template
        self.values = values

    def __str__(self) -> str:
        return self.template.format(**self.values)


class InputError(Remark, ValueError):
    """Bad input."""


class Answer(NamedTuple):
    """One way to settle a question: giving this option this value."""

    label: Remark | str
    option: str
    value: object


class Question(InputError):
    """The input can be taken in several ways, and its owner must choose among the `answers`."""

    def __init__(self, template: str, answers: Sequence[Answer], **values: object) -> None:
        super().__init__(template, **values)
        self.answers = answers

    def __str__(self) -> str:
        return self.with_answers(lambda option, value: f"{option}={value!r}")

    def with_answers(self, spell: Callable[[str, object], str]) -> str:
        """The question, and a line for each answer with its option as `spell` writes it."""
        lines = (f"  {spell(option, value)}: {label}" for label, option, value in self.answers)
        return "\n".join([super().__str__(), *lines])


class LeftOutWarning(UserWarning):
    """`read_table` left some rows of the file out of the table."""


class NotSeparableError(InputError):
    """A hard margin was asked for, and none exists."""


class IndefiniteKernelWarning(UserWarning):
    """The kernel matrix has a negative eigenvalue, so the dual problem is not convex."""


class Cancelled(Exception):
    """The caller's cancel hook stopped the work."""


def checkpoint_for(cancel: Callable[[], bool]) -> Checkpoint:
    """A function for long work to call now and then, which raises once `cancel` says yes."""

    def checkpoint() -> None:
        if cancel():
            raise Cancelled

    return checkpoint

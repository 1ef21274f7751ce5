"""Errors and warnings that name their cause and cure."""

from collections.abc import Callable


class Remark:
    """Something to tell the user. The template and its values stay apart, to be translated."""

    def __init__(self, template: str, **values: object) -> None:
        self.template = template
        self.values = values

    def __str__(self) -> str:
        return self.template.format(**self.values)


class InputError(Remark, ValueError):
    """Bad input."""


class NotSeparableError(InputError):
    """A hard margin was asked for, and none exists."""


class IndefiniteKernelWarning(UserWarning):
    """The kernel matrix has a negative eigenvalue, so the dual problem is not convex."""


class Cancelled(Exception):
    """The caller's cancel hook stopped the work."""


def checkpoint_for(cancel: Callable[[], bool]) -> Callable[[], None]:
    """A function for long work to call now and then, which raises once `cancel` says yes."""

    def checkpoint() -> None:
        if cancel():
            raise Cancelled

    return checkpoint

"""Errors and warnings that name their cause and cure."""

from collections.abc import Callable


class InputError(ValueError):
    """Bad input. The template and its values stay apart so that a UI can translate it."""

    def __init__(self, template: str, **values: object) -> None:
        super().__init__(template)
        self.template = template
        self.values = values

    def __str__(self) -> str:
        return self.template.format(**self.values)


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

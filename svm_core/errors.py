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
    """Bad input, with its cause and its cure.

    Parameters
    ----------
    template : str
        The message, with a {name} for each value.
    **values
        They are kept apart from the template, so that it can be translated.

    Examples
    --------
    >>> from svm_core import SVC, InputError
    >>> try:
    ...     SVC(C=-1).fit([[0], [1]], [0, 1])
    ... except InputError as error:
    ...     print(error, error.values["name"])
    C cannot be -1. Allowed: > 0. C
    """


class Answer(NamedTuple):
    """One way to settle a question: giving this option this value."""

    label: Remark | str
    option: str
    value: object


class Question(InputError):
    r"""The input can be taken in several ways, and its owner must choose.

    Parameters
    ----------
    template, **values
        As for `InputError`.
    answers : list of Answer
        Each has a `label`, and the `option` and `value` that settle the question that way.

    Examples
    --------
    >>> from svm_core import Question, read_table
    >>> try:
    ...     read_table(b"pay;class\n19.000;a\n950;b\n")
    ... except Question as question:
    ...     print(sorted((answer.option, answer.value) for answer in question.answers))
    [('decimal', ','), ('decimal', '.')]
    """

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
    r"""`read_table` left some rows of the file out of the table.

    Examples
    --------
    >>> import warnings
    >>> from svm_core import LeftOutWarning, read_table
    >>> with warnings.catch_warnings(action="ignore", category=LeftOutWarning):
    ...     frame = read_table(b"Survey\nname,mass,size\na,1,3\nb,2,5\nc,4,1\n")
    >>> frame.attrs["left_out"]
    {1: 'above the header'}
    """


class NotSeparableError(InputError):
    """A hard margin was asked for, and none exists.

    Examples
    --------
    >>> from svm_core import SVC, NotSeparableError
    >>> try:
    ...     SVC(kernel="linear", C=float("inf")).fit([[0], [1], [2]], [0, 1, 0])
    ... except NotSeparableError:
    ...     print("No line separates these.")
    No line separates these.
    """


class IndefiniteKernelWarning(UserWarning):
    """The kernel matrix has a negative eigenvalue, so the dual problem is not convex.

    Examples
    --------
    >>> import warnings
    >>> from svm_core import SVC
    >>> with warnings.catch_warnings(record=True, action="always") as caught:
    ...     model = SVC(kernel="sigmoid", gamma=1).fit([[1], [2]], [0, 1])
    >>> caught[0].category.__name__
    'IndefiniteKernelWarning'
    """


class Cancelled(Exception):
    """The caller's cancel hook stopped the work.

    Examples
    --------
    >>> from svm_core import SVC, Cancelled, grid_search
    >>> X, y = [[0], [1], [4], [5]], [0, 0, 1, 1]
    >>> try:
    ...     grid_search(SVC(), X, y, [0], [0], cv=2, cancel=lambda: True)
    ... except Cancelled:
    ...     print("Stopped.")
    Stopped.
    """


def checkpoint_for(cancel: Callable[[], bool]) -> Checkpoint:
    """A function for long work to call now and then, which raises once `cancel` says yes."""

    def checkpoint() -> None:
        if cancel():
            raise Cancelled

    return checkpoint

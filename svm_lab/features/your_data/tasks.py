"""One visitor's work in the shared pools, by name, and why any of it failed."""

import logging
from collections.abc import Callable
from typing import Any, NamedTuple

from svm_core import InputError
from svm_lab.runtime.jobs import Errand, Job, pool_for


class Task(NamedTuple):
    kind: str
    subject: object = None
    """The kernel or the file, where several tasks of a kind can run together."""


class Failure(NamedTuple):
    error: InputError
    progress: Any = None
    """What the task had last reported."""


class Tasks:
    def __init__(self) -> None:
        self.running: dict[Task, Errand[Any]] = {}
        self.failures: dict[Task, Failure] = {}
        self._finishes: dict[Task, Callable[[Any], None]] = {}

    def of_kind(self, *kinds: str) -> list[Task]:
        """Those that are running or have failed."""
        return [task for task in (*self.running, *self.failures) if task.kind in kinds]

    def start(
        self,
        task: Task,
        seconds: float,
        work: Callable[[Job[Any]], Any],
        finish: Callable[[Any], None],
    ) -> None:
        """It replaces any earlier run of the task. `collect` hands its result to `finish`."""
        self.cancel(task)
        errand: Errand[Any] = Errand(pool_for(seconds))
        try:
            # A key of its own, since visitors never share results.
            errand.start(object(), work, seconds, visitor=self)
        except InputError as error:
            self.fail(task, error)
        else:
            self.running[task], self._finishes[task] = errand, finish

    def cancel(self, *tasks: Task) -> None:
        for task in tasks:
            self.failures.pop(task, None)
            self._finishes.pop(task, None)
            if errand := self.running.pop(task, None):
                errand.cancel()

    def collect(self) -> None:
        """Take in whatever has finished, which may start more."""
        while task := next((task for task, own in self.running.items() if own.is_done), None):
            errand, finish = self.running.pop(task), self._finishes.pop(task)
            try:
                finish(errand.result())
            except InputError as error:
                self.fail(task, error, errand.progress)
            except Exception:  # One table must not jam the page.
                logging.getLogger(__name__).exception("Work on a table failed.")
                self.fail(task, InputError("The computation failed; the server's log says why."))

    def fail(self, task: Task, error: InputError, progress: Any = None) -> None:
        error.__cause__ = error.__context__ = None  # Their frames would keep the table in memory.
        self.failures[task] = Failure(error.with_traceback(None), progress)


READ, CHOOSE, COMPARE, LOAD, PREDICT = map(Task, ("read", "choose", "compare", "load", "predict"))

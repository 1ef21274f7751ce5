"""One visitor's work in the shared pools, by name, and why any of it failed."""

import logging
from collections.abc import Callable, Hashable
from typing import Any

from svm_core import InputError
from svm_ui.jobs import Errand, Job, pool_for


class Tasks:
    def __init__(self) -> None:
        self.running: dict[Hashable, Errand[Any]] = {}
        self.troubles: dict[Hashable, InputError] = {}
        self.last_progress: dict[Hashable, Any] = {}
        """What a task that failed had last reported."""
        self._finishes: dict[Hashable, Callable[[Any], None]] = {}

    def start(
        self,
        name: Hashable,
        seconds: float,
        work: Callable[[Job[Any]], Any],
        finish: Callable[[Any], None],
    ) -> None:
        """It replaces any task of this name. `collect` hands its result to `finish`."""
        self.cancel(name)
        errand: Errand[Any] = Errand(pool_for(seconds))
        try:
            # A key of its own, since visitors never share results.
            errand.start(object(), work, seconds, visitor=self)
        except InputError as error:
            self.fail(name, error)
        else:
            self.running[name], self._finishes[name] = errand, finish

    def cancel(self, *names: Hashable) -> None:
        for name in names:
            for table in (self.troubles, self.last_progress, self._finishes):
                table.pop(name, None)
            if errand := self.running.pop(name, None):
                errand.cancel()

    def collect(self) -> None:
        """Take in whatever has finished, which may start more."""
        while done := [name for name, errand in self.running.items() if errand.is_done]:
            name = done[0]
            errand, finish = self.running.pop(name), self._finishes.pop(name)
            try:
                finish(errand.result())
            except InputError as error:
                self.fail(name, error)
                self.last_progress[name] = errand.progress
            except Exception:  # One table must not jam the page.
                logging.getLogger(__name__).exception("Work on a table failed.")
                self.fail(name, InputError("The computation failed; the server's log says why."))

    def fail(self, name: Hashable, error: InputError) -> None:
        error.__cause__ = error.__context__ = None  # Their frames would keep the table in memory.
        self.troubles[name] = error.with_traceback(None)

"""Long work. A host's runner does it, and each widget's tracker takes in the results."""

import logging
from collections.abc import Callable, Hashable
from concurrent.futures import Future, wait
from threading import main_thread
from typing import Any, Generic, NamedTuple, TypeVar
from weakref import WeakSet

from svm_core.errors import InputError

Result = TypeVar("Result")

WAIT_SECONDS = 0.4
"""Most work is done by then, and so shows in the very next reply."""


class Job(Generic[Result]):
    """One run of some work. It goes on for as long as anyone is waiting for it."""

    def __init__(self, work: Callable[["Job[Result]"], Result], seconds: float = 0) -> None:
        self.work = work
        self.seconds = seconds
        """An estimate of its cost."""
        self.future: Future[Result] = Future()
        self.progress: Any = None
        """Whatever the work last reported."""
        self.has_started = False
        self.waiting: WeakSet[object] = WeakSet()

    def report(self, progress: Any) -> None:
        self.progress = progress

    def is_abandoned(self) -> bool:
        return not self.waiting or not main_thread().is_alive()

    def run(self) -> None:
        try:
            self.future.set_result(self.work(self))
        except Exception as error:  # It goes to whoever asks for the result.
            self.future.set_exception(error)


class JobRunner:
    """This one needs no threads: it does each job at once. queues.py has one for a server."""

    search_threads = 1
    """How many threads one grid search may use."""

    def join(self, key: Hashable, job: Job[Result], visitor: object) -> Job[Result]:
        """Have a job run, and return it, or else an unfinished one that has the same key."""
        job.waiting.add(visitor)
        job.has_started = True
        job.run()
        return job

    def leave(self, job: Job[Any], visitor: object) -> None:
        job.waiting.discard(visitor)


class JobName(NamedTuple):
    kind: str
    subject: object = None
    """The kernel or the file, where several jobs of one kind can run together."""


class Failure(NamedTuple):
    error: InputError
    progress: Any = None
    """What the job had last reported."""


class JobTracker:
    """One widget's running jobs by name, and why any of them failed."""

    def __init__(self, runner: JobRunner) -> None:
        self.runner = runner
        self.running: dict[JobName, Job[Any]] = {}
        self.failures: dict[JobName, Failure] = {}
        self._on_results: dict[JobName, Callable[[Any], None]] = {}

    def of_kind(self, *kinds: str) -> list[JobName]:
        """Those that are running or have failed."""
        return [name for name in (*self.running, *self.failures) if name.kind in kinds]

    def start(
        self,
        name: JobName,
        work: Callable[[Job[Any]], Result],
        on_result: Callable[[Result], None],
        seconds: float = 0,
        shared_as: Hashable = None,
    ) -> None:
        """Replace any job of this name. `collect` will hand the result to `on_result`.

        `seconds` is an estimate of the cost. Visitors whose jobs have the same `shared_as` share
        one run. If the runner has no room, this raises InputError and changes nothing.
        """
        job = self.runner.join(shared_as or object(), Job(work, seconds), self)
        if job is not self.running.get(name):
            self.cancel(name)
        self.running[name], self._on_results[name] = job, on_result

    def restart(
        self,
        name: JobName,
        work: Callable[[Job[Any]], Result],
        on_result: Callable[[Result], None],
        seconds: float = 0,
        shared_as: Hashable = None,
    ) -> None:
        """Like `start`, for work whose input has changed. It waits a moment for the result.

        The earlier job is out of date, so it ends either way, and no room counts as a failure.
        """
        self.cancel(name)
        try:
            self.start(name, work, on_result, seconds, shared_as)
        except InputError as error:
            self.fail(name, error)
        else:
            wait([self.running[name].future], WAIT_SECONDS)

    def cancel(self, *names: JobName) -> None:
        for name in names:
            self.failures.pop(name, None)
            self._on_results.pop(name, None)
            if job := self.running.pop(name, None):
                self.runner.leave(job, self)

    def cancel_all(self) -> None:
        self.cancel(*self.running)

    def collect(self) -> None:
        """Take in whatever has finished, which may start more."""
        while name := next((name for name, job in self.running.items() if job.future.done()), None):
            job, on_result = self.running.pop(name), self._on_results.pop(name)
            self.runner.leave(job, self)
            try:
                on_result(job.future.result())
            except InputError as error:
                self.fail(name, error, job.progress)
            except Exception:  # One job must not jam the page.
                logging.getLogger(__name__).exception("A job failed.")
                self.fail(name, unexpected_failure(), job.progress)

    def fail(self, name: JobName, error: InputError, progress: Any = None) -> None:
        error.__cause__ = error.__context__ = None  # Their frames would keep the data in memory.
        self.failures[name] = Failure(error.with_traceback(None), progress)


def unexpected_failure() -> InputError:
    return InputError("The computation failed; the server's log says why.")

"""Long work, done off the page's thread in a queue that all visitors share."""

from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from threading import RLock, main_thread
from typing import Any, Generic, TypeVar
from weakref import WeakSet

from svm_core import InputError

Result = TypeVar("Result")


class Job(Generic[Result]):
    """One run. It goes on for as long as anyone is waiting for it."""

    future: Future[Result]

    def __init__(self) -> None:
        self.progress: Any = None
        """Whatever the work last reported."""
        self.waiting: WeakSet[object] = WeakSet()

    def is_abandoned(self) -> bool:
        return not self.waiting or not main_thread().is_alive()


class Pool:
    """Runs a job or two at a time. Identical requests share a job until it ends."""

    def __init__(self, most_queued: int, workers: int = 1) -> None:
        self._worker = ThreadPoolExecutor(workers)
        self._most_queued = most_queued
        self._jobs: dict[Hashable, Job[Any]] = {}
        self._lock = RLock()

    def join(
        self, key: Hashable, work: Callable[[Job[Result]], Result], who: object
    ) -> Job[Result]:
        with self._lock:
            for stale in [job for job in self._jobs.values() if not job.waiting]:
                stale.future.cancel()
            self._jobs = {k: j for k, j in self._jobs.items() if j.waiting and not j.future.done()}
            if key in self._jobs:
                self._jobs[key].waiting.add(who)
                return self._jobs[key]
            if len(self._jobs) >= self._most_queued:
                raise InputError("The server is busy with other people's runs. Try again shortly.")
            job: Job[Result] = Job()
            job.waiting.add(who)
            job.future = self._worker.submit(work, job)
            self._jobs[key] = job
            return job

    def leave(self, job: Job[Any], who: object) -> None:
        with self._lock:
            job.waiting.discard(who)
            if not job.waiting:
                job.future.cancel()


class Errand(Generic[Result]):
    """One widget's latest request of a pool. Asking for something else gives up the last."""

    PATIENCE = 0.6
    """Seconds to wait before answering "not yet". Most work is done by then."""

    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._key: Hashable = None
        self.job: Job[Result] | None = None

    def result_for(self, key: Hashable, work: Callable[[Job[Result]], Result]) -> Result | None:
        """None while it is running. It raises what the work raised."""
        if self.job is None or key != self._key:
            self.cancel()
            self.job, self._key = self._pool.join(key, work, self), key
            wait([self.job.future], self.PATIENCE)
        return self.job.future.result() if self.job.future.done() else None

    def cancel(self) -> None:
        if self.job:
            self._pool.leave(self.job, self)
        self.job = None

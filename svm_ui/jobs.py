"""Long work, done off the page's thread in a queue that all visitors share."""

from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from threading import Event, RLock, Semaphore, Thread, main_thread
from typing import Any, Generic, TypeVar
from weakref import WeakSet

from joblib import cpu_count

from svm_core import InputError

Result = TypeVar("Result")


class Job(Generic[Result]):
    """One run. It goes on for as long as anyone is waiting for it."""

    future: Future[Result]

    def __init__(self) -> None:
        self.progress: Any = None
        """Whatever the work last reported."""
        self.has_started = False
        self.waiting: WeakSet[object] = WeakSet()

    def report(self, progress: Any) -> None:
        self.progress = progress

    def is_abandoned(self) -> bool:
        return not self.waiting or not main_thread().is_alive()


class Pool:
    """Runs a job or two at a time. Identical requests share a job until it ends.

    A job that outlasts its turn goes on in overtime, and gives up its place to the next.
    """

    OVERTIME_PLACES = 2

    def __init__(self, most_queued: int, places: int = 1, turn: float = 15) -> None:
        self._threads = ThreadPoolExecutor(places + self.OVERTIME_PLACES)
        self._places, self._overtime = Semaphore(places), Semaphore(self.OVERTIME_PLACES)
        self._most_queued, self._turn = most_queued, turn
        self._jobs: dict[Hashable, Job[Any]] = {}
        self._lock = RLock()

    def _run(self, work: Callable[[Job[Result]], Result], job: Job[Result]) -> Result:
        held, has_ended = [self._places], Event()

        def go_into_overtime() -> None:
            while not has_ended.wait(self._turn):
                if self._overtime.acquire(blocking=False):
                    held.pop().release()
                    held.append(self._overtime)
                    return

        timekeeper = Thread(target=go_into_overtime)
        self._places.acquire()
        try:
            job.has_started = True
            timekeeper.start()
            return work(job)
        finally:
            has_ended.set()
            timekeeper.join()
            held.pop().release()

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
            job.future = self._threads.submit(self._run, work, job)
            self._jobs[key] = job
            return job

    def leave(self, job: Job[Any], who: object) -> None:
        with self._lock:
            job.waiting.discard(who)
            if not job.waiting:
                job.future.cancel()


# Each size of job has its own queue, so that a click never waits behind someone's long work.
SHORT_JOBS = Pool(most_queued=128, places=2, turn=2)
LARGE_FITS = Pool(most_queued=64, turn=2)
SEARCHES = Pool(most_queued=16)
SEARCH_THREADS = min(cpu_count(), 4)


class Errand(Generic[Result]):
    """One widget's latest request of a pool. Asking for something else gives up the last."""

    PATIENCE = 0.4
    """Seconds to wait before answering "not yet". Most work is done by then."""

    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self.key: Hashable = None
        self.job: Job[Result] | None = None

    def start(self, key: Hashable, work: Callable[[Job[Result]], Result]) -> None:
        self.cancel()
        self.job, self.key = self._pool.join(key, work, self), key
        wait([self.job.future], self.PATIENCE)

    @property
    def is_done(self) -> bool:
        return bool(self.job and self.job.future.done())

    @property
    def is_queued(self) -> bool:
        return bool(self.job and not self.job.has_started)

    @property
    def progress(self) -> Any:
        return self.job and self.job.progress

    def result(self) -> Result:
        """It raises what the work raised."""
        assert self.job
        return self.job.future.result()

    def cancel(self) -> None:
        if self.job:
            self._pool.leave(self.job, self)
        self.job = self.key = None

"""Long work, done off the page's thread in a queue that all visitors share."""

import time
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from threading import Event, RLock, Semaphore, Thread, main_thread
from typing import Any, Generic, TypeVar
from weakref import WeakSet

from svm_core import InputError
from svm_core.threads import thread_count

Result = TypeVar("Result")


class Job(Generic[Result]):
    """One run. It goes on for as long as anyone is waiting for it."""

    def __init__(self, work: Callable[["Job[Result]"], Result], visitor: int, due: float) -> None:
        self.work, self.visitor, self.due = work, visitor, due
        self.future: Future[Result] = Future()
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

    The next to run is the one that would be done first if each visitor had a computer to
    themselves. So cheap work goes ahead of costly work, and nobody gains by asking for more.
    A job that outlasts its turn goes on in overtime, and gives up its place to the next.
    """

    OVERTIME_PLACES = 2

    def __init__(self, most_queued: int, places: int = 1, turn: float = 15) -> None:
        self._threads = ThreadPoolExecutor(places + self.OVERTIME_PLACES)
        self._places, self._overtime = Semaphore(places), Semaphore(self.OVERTIME_PLACES)
        self._most_queued, self._most_each, self._turn = most_queued, places, turn
        self._jobs: dict[Hashable, Job[Any]] = {}
        self._lock = RLock()

    @contextmanager
    def _place(self) -> Iterator[None]:
        held, has_ended = [self._places], Event()

        def go_into_overtime() -> None:
            while not has_ended.wait(self._turn):
                if self._overtime.acquire(blocking=False):
                    held.pop().release()
                    held.append(self._overtime)
                    return

        timekeeper = Thread(target=go_into_overtime)
        self._places.acquire()
        timekeeper.start()
        try:
            yield
        finally:
            has_ended.set()
            timekeeper.join()
            held.pop().release()

    def _run_next(self) -> None:
        with self._place():
            with self._lock:
                self._drop_ended()
                if not (queued := self._ready()):
                    return
                job = min(queued, key=lambda job: job.due)
                job.has_started = job.future.set_running_or_notify_cancel()
            try:
                job.future.set_result(job.work(job))
            except Exception as error:  # It goes to whoever asks for the result.
                job.future.set_exception(error)
        with self._lock:
            self._drop_ended()
            if self._ready():  # It may have waited for this job of its own visitor.
                self._threads.submit(self._run_next)

    def _ready(self) -> list[Job[Any]]:
        """The queued jobs, less those whose visitor would otherwise fill the overtime too."""
        running = Counter(job.visitor for job in self._jobs.values() if job.has_started)
        queued = (job for job in self._jobs.values() if not job.has_started)
        return [job for job in queued if running[job.visitor] < self._most_each]

    def _drop_ended(self) -> None:
        """A job holds its visitor's data, so the pool must not keep one that is over."""
        with self._lock:
            for key, job in list(self._jobs.items()):
                if not job.waiting or job.future.done():
                    self._jobs.pop(key).future.cancel()

    def join(
        self,
        key: Hashable,
        work: Callable[[Job[Result]], Result],
        who: object,
        seconds: float = 0,
        visitor: object = None,
    ) -> Job[Result]:
        """`seconds` is the work's estimated cost. Several of `who` may wait for one `visitor`."""
        with self._lock:
            self._drop_ended()
            if key not in self._jobs:
                if len(self._jobs) >= self._most_queued:
                    raise InputError(
                        "The server is busy with other people's runs. Try again shortly."
                    )
                owner = id(visitor or who)
                own = (job.due for job in self._jobs.values() if job.visitor == owner)
                self._jobs[key] = Job(work, owner, max([time.monotonic(), *own]) + seconds)
                self._threads.submit(self._run_next)
            self._jobs[key].waiting.add(who)
            return self._jobs[key]

    def leave(self, job: Job[Any], who: object) -> None:
        with self._lock:
            job.waiting.discard(who)
            self._drop_ended()


# Each size of job has its own queue, so that a click never waits behind someone's long work.
SHORT_JOBS = Pool(most_queued=128, places=2, turn=2)
MEDIUM_JOBS = Pool(most_queued=64, turn=5)
LONG_JOBS = Pool(most_queued=16)
SEARCH_THREADS = min(thread_count(-1), 4)


def pool_for(seconds: float) -> Pool:
    """By the work's estimated cost."""
    return SHORT_JOBS if seconds < 1.5 else MEDIUM_JOBS if seconds < 30 else LONG_JOBS


class Errand(Generic[Result]):
    """One widget's latest request of a pool. Asking for something else gives up the last."""

    PATIENCE = 0.4
    """Seconds to wait before answering "not yet". Most work is done by then."""

    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self.key: Hashable = None
        self.job: Job[Result] | None = None

    def start(
        self,
        key: Hashable,
        work: Callable[[Job[Result]], Result],
        seconds: float = 0,
        visitor: object = None,
    ) -> None:
        self.cancel()
        self.job, self.key = self._pool.join(key, work, self, seconds, visitor), key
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

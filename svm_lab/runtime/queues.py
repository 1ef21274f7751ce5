"""A job runner for a server, whose visitors must share a few cores fairly.

A plain executor serves requests in the order that they come, so one visitor's large table would
keep a whole class waiting. These queues decide the order, and executors only lend the threads.
"""

import time
from collections import Counter
from collections.abc import Hashable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event, RLock, Semaphore, Thread
from typing import Any, NamedTuple

from svm_core.errors import InputError
from svm_lab.runtime.jobs import Job, JobRunner, Result


class _Entry(NamedTuple):
    job: Job[Any]
    owner: int
    """The id of the visitor who asked first."""
    due: float
    """When it would be done, if that visitor had a computer to themselves."""


class FairQueue(JobRunner):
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
        self._entries: dict[Hashable, _Entry] = {}
        self._lock = RLock()

    def join(self, key: Hashable, job: Job[Result], visitor: object) -> Job[Result]:
        with self._lock:
            self._drop_ended()
            if key not in self._entries:
                if len(self._entries) >= self._most_queued:
                    raise InputError(
                        "The server is busy with other people's runs. Try again shortly."
                    )
                own = (one.due for one in self._entries.values() if one.owner == id(visitor))
                due = max([time.monotonic(), *own]) + job.seconds
                self._entries[key] = _Entry(job, id(visitor), due)
                self._threads.submit(self._run_next)
            self._entries[key].job.waiting.add(visitor)
            return self._entries[key].job

    def leave(self, job: Job[Any], visitor: object) -> None:
        with self._lock:
            job.waiting.discard(visitor)
            self._drop_ended()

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
                if not (ready := self._ready()):
                    return
                job = min(ready, key=lambda entry: entry.due).job
                job.has_started = job.future.set_running_or_notify_cancel()
            job.run()
        with self._lock:
            self._drop_ended()
            if self._ready():  # It may have waited for this job of its own visitor.
                self._threads.submit(self._run_next)

    def _ready(self) -> list[_Entry]:
        """The queued jobs, less those whose visitor would otherwise fill the overtime too."""
        running = Counter(one.owner for one in self._entries.values() if one.job.has_started)
        queued = (one for one in self._entries.values() if not one.job.has_started)
        return [one for one in queued if running[one.owner] < self._most_each]

    def _drop_ended(self) -> None:
        """A job holds its visitor's data, so the queue must not keep one that is over."""
        for key, (job, _owner, _due) in list(self._entries.items()):
            if not job.waiting or job.future.done():
                self._entries.pop(key).job.future.cancel()


class QueuesByCost(JobRunner):
    """Each size of job has its own queue, so that a click never waits behind long work."""

    def __init__(self, search_threads: int = 1) -> None:
        self.search_threads = search_threads
        self.short = FairQueue(most_queued=128, places=2, turn=2)
        self.medium = FairQueue(most_queued=64, turn=5)
        self.long = FairQueue(most_queued=16)

    def queue_for(self, seconds: float) -> FairQueue:
        return self.short if seconds < 1.5 else self.medium if seconds < 30 else self.long

    def join(self, key: Hashable, job: Job[Result], visitor: object) -> Job[Result]:
        return self.queue_for(job.seconds).join(key, job, visitor)

    def leave(self, job: Job[Any], visitor: object) -> None:
        self.queue_for(job.seconds).leave(job, visitor)

import time
from threading import Event

import pytest

from svm_core import InputError
from svm_lab.runtime.jobs import Job
from svm_lab.runtime.queues import FairQueue


class Visitor:
    pass


def join(queue, key, work, visitor, seconds=0):
    return queue.join(key, Job(work, seconds), visitor)


@pytest.fixture
def gate():
    event = Event()
    yield event
    event.set()


def test_identical_requests_share_a_run_that_outlives_one_cancel(gate):
    queue, first, second = FairQueue(4), Visitor(), Visitor()
    job = join(queue, "same", lambda job: gate.wait(), first)
    assert join(queue, "same", lambda job: "never run", second) is job
    queue.leave(job, first)
    assert not job.is_abandoned()
    del second
    assert job.is_abandoned()


def test_a_finished_or_abandoned_run_is_not_reused(gate):
    queue, visitor = FairQueue(4), Visitor()
    finished = join(queue, "same", lambda job: 1, visitor)
    finished.future.result()
    abandoned = join(queue, "same", lambda job: gate.wait(), visitor)
    queue.leave(abandoned, visitor)
    fresh = join(queue, "same", lambda job: 3, visitor)
    gate.set()
    assert (abandoned is finished, fresh.future.result()) == (False, 3)


def test_the_queue_is_bounded(gate):
    queue, visitor = FairQueue(2), Visitor()
    _, queued = (join(queue, key, lambda job: gate.wait(), visitor) for key in "ab")
    with pytest.raises(InputError, match="busy"):
        join(queue, "c", lambda job: None, visitor)
    queue.leave(queued, visitor)
    assert queued.is_abandoned()
    assert not join(queue, "c", lambda job: None, visitor).future.done()


def test_an_endless_job_does_not_hold_up_the_next():
    queue, release, visitor = FairQueue(most_queued=4, turn=0.01), Event(), Event()
    endless = join(queue, "endless", lambda job: release.wait(30), other := Visitor())
    assert other in endless.waiting
    assert join(queue, "next", lambda job: 7, visitor).future.result(30) == 7
    assert not endless.future.done()
    release.set()


def test_a_long_job_goes_into_overtime_as_soon_as_there_is_room(gate):
    queue, early, visitor = FairQueue(most_queued=8, turn=0.01), Event(), Visitor()
    others = [Visitor() for _ in range(FairQueue.OVERTIME_PLACES + 1)]
    for key in range(FairQueue.OVERTIME_PLACES):
        join(queue, key, lambda job: early.wait(30), others[key])
    join(queue, "late", lambda job: (time.sleep(0.1), early.set(), gate.wait(30)), others[-1])
    assert join(queue, "next", lambda job: 7, visitor).future.result(20) == 7


def test_cheap_work_goes_first_and_nobody_gains_by_asking_for_more(gate):
    queue, order = FairQueue(8, turn=30), []
    first, greedy, modest, costly = (Visitor() for _ in range(4))
    started = Event()
    join(queue, "blocker", lambda job: (started.set(), gate.wait(30)), first)
    started.wait(30)
    requests = [("costly", costly, 900), *((f"greedy {k}", greedy, 100) for k in range(3))]
    queued = [
        join(queue, name, lambda job, name=name: order.append(name), visitor, seconds)
        for name, visitor, seconds in [*requests, ("modest", modest, 150)]
    ]
    gate.set()
    for job in queued:
        job.future.result(30)
    assert order == ["greedy 0", "modest", "greedy 1", "greedy 2", "costly"]


def test_one_visitor_cannot_take_every_place(gate):
    queue, greedy, modest = FairQueue(8, turn=0.01), Visitor(), Visitor()
    own = [join(queue, key, lambda job: gate.wait(30), greedy) for key in range(4)]
    time.sleep(0.1)
    assert join(queue, "next", lambda job: 7, modest, 1000).future.result(20) == 7
    gate.set()
    assert all(job.future.result(20) for job in own)

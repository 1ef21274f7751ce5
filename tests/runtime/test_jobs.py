"""The tracker, with each kind of runner."""

from threading import Event

import pytest

from svm_core import InputError
from svm_lab.runtime.jobs import JobName, JobRunner, JobTracker
from svm_lab.runtime.queues import FairQueue, QueuesByCost

NAME = JobName("sum")


@pytest.fixture(params=[JobRunner, QueuesByCost])
def tracker(request):
    return JobTracker(request.param())


def finish(tracker):
    for job in tracker.running.values():
        job.future.exception(30)
    tracker.collect()


def test_a_result_arrives_only_when_it_is_collected_and_only_the_latest(tracker):
    results = []
    for value in (1, 2):
        tracker.start(NAME, lambda job, value=value: value, results.append)
    assert results == []
    finish(tracker)
    assert (results, tracker.running) == ([2], {})


def test_a_failure_keeps_its_reason_and_its_progress(tracker):
    def work(job):
        job.report("half")
        raise InputError("No such column.")

    tracker.start(NAME, work, print)
    tracker.start(JobName("crash"), lambda job: 1 / 0, print)
    finish(tracker)
    assert (str(tracker.failures[NAME].error), tracker.failures[NAME].progress) == (
        "No such column.",
        "half",
    )
    assert "log says why" in str(tracker.failures[JobName("crash")].error)


def test_only_jobs_that_ask_for_it_are_shared_and_a_full_queue_is_a_failure(monkeypatch):
    monkeypatch.setattr("svm_lab.runtime.jobs.WAIT_SECONDS", 0)
    queue, gate = FairQueue(most_queued=2), Event()
    trackers = [JobTracker(queue) for _ in range(4)]
    for one, key in zip(trackers, ("same", "same", None, None), strict=True):
        one.restart(NAME, lambda job: gate.wait(30), print, shared_as=key)
    first, second, own = (one.running[NAME] for one in trackers[:3])
    trackers[0].cancel_all()
    gate.set()
    assert first is second is not own and not second.is_abandoned()
    assert "busy" in str(trackers[3].failures[NAME].error)

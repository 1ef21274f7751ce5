"""The Your data page on a shared server: memory, queues and large files."""

from base64 import b64decode
from dataclasses import replace

import numpy as np
import pandas as pd

from svm_core.tabular import study as models
from svm_core.tabular.examples import example
from svm_core.tabular.problem import Problem
from svm_lab.features.your_data.store import Store, bytes_in
from svm_lab.features.your_data.widget import YourData
from tests.core.test_choice import blobs
from tests.driving import QUEUES, host, parts, piece
from tests.features.test_your_data import held, opened, send


def categorical(seed):
    """Small as a file, and fifty times wider once it is encoded."""
    codes = np.random.default_rng(seed).integers(0, 50, (300, 20))
    return pd.DataFrame(codes).map("c{}".format).add_prefix("f").assign(label=["a", "b"] * 150)


def test_the_budget_counts_encoded_arrays_and_models():
    workspace = held(opened(categorical(0)))
    arrays = [workspace.study.problem.X]
    arrays += [trial.svm.support.vectors for trial in workspace.study.untuned.values()]
    assert 1 < bytes_in(workspace) / sum(array.nbytes for array in arrays) < 2.5


def test_closed_tabs_give_up_their_memory_and_open_ones_never_do():
    size = bytes_in(held(opened(categorical(0))))
    store = Store(max_bytes=int(3.5 * size), max_absent_bytes=int(1.5 * size))
    present, closed = opened(categorical(0), store), []
    for seed in range(4):
        closed.append(opened(categorical(seed), store))
        closed[-1].on_disconnect()
        assert store.size < 3.5 * size
    assert "cleared" in parts(closed[0])["source"]["flags"]
    assert held(present).model and held(closed[-1]).model and opened(categorical(5), store)

    others = [opened(categorical(seed), store) for seed in (6, 7)]
    assert "memory is full" in parts(others[-1])["compare"]["text"]["trouble"]
    assert held(others[-1]).table and held(present).model


def test_many_classes_count_as_costly_work():
    def queue(frame):
        table = held(page := opened(frame.assign(a=1, b=2))).table  # Read, but nothing to fit.
        choice = replace(held(page).choice, features=("a", "b"))
        return QUEUES.queue_for(4 * models.seconds_for_a_cell(Problem(table, choice)))

    assert queue(blobs(2000)) is QUEUES.short
    assert queue(blobs(2000).assign(label=np.arange(2000) % 50)) is not QUEUES.short


def test_an_upload_in_pieces():
    page, content = YourData(host(), Store()), example("iris")

    def send_piece(type, start, end):
        return send(page, type, file=piece(content, "f", start, end))

    send_piece("piece", 0, 1000)
    assert "interrupted" in send_piece("upload", 2000, None)["refusal"]["text"]
    send_piece("piece", 0, 500)
    send_piece("piece", 0, 1000)
    send_piece("upload", 1000, None)
    assert held(page).file.content == content and not page.transfers.is_under_way


def test_tabs_that_close_together_give_up_their_memory():
    store = Store(max_absent_bytes=1000)
    pages = [opened("iris", store) for _ in range(3)]
    size = store.size
    for page in pages:
        page.on_disconnect()
    assert store.size < size / 2 and held(pages[-1]).model


def test_a_second_download_waits_for_the_first():
    page, large = YourData(host(), Store()), bytes(range(256)) * 5000
    page.transfers.download("large", large)
    page.transfers.download("small", b"x")
    files = {}
    while part := page.transfers.next_piece():
        files[part["name"]] = files.get(part["name"], b"") + b64decode(part["content"])
        page.transfers.downloaded(part["number"])
    assert files == {"large": large, "small": b"x"}

"""The chess page's Python half."""

import io
from base64 import b64decode
from dataclasses import replace
from threading import Event

import numpy as np
import pandas as pd
import pytest

from svm_core import roc
from svm_core.chess.endgame import Position
from svm_core.search.refine import COARSE, best_of
from svm_lab.components.roc.panel import RocPanel
from svm_lab.features.chess.widget import ChessLab
from svm_lab.runtime.channel import encode
from svm_lab.runtime.host import Host
from svm_lab.runtime.queues import FairQueue
from tests import driving
from tests.driving import host, parts, piece, saved_file, settled


def send(lab, type, **fields):
    """Do one thing, and wait for any work that it starts."""
    driving.send(lab, type, **fields)
    return settled(lab)


@pytest.fixture
def lab():
    lab = ChessLab(host())
    send(lab, "set", name="train_size", value="1000")
    send(lab, "run")
    return lab


def download(lab, what):
    send(lab, f"download-{what}")
    return pd.read_csv(io.BytesIO(saved_file(lab)[1]))


def test_the_downloads_are_what_the_page_shows(lab):
    grid, scores, text = (
        download(lab, "grid"),
        download(lab, "scores"),
        parts(lab)["result"]["text"],
    )
    test = scores[scores["set"] == "test"]
    assert (len(grid), len(test)) == (231, 27_056)
    assert f"{grid['cv_accuracy'].max():.2%}" in parts(lab)["search"]["text"]["status"]
    assert text["test-accuracy"] == f"{(np.sign(test['score']) == test['label']).mean():.2%}"
    number = send(lab, "download-grid")["download"]["number"]
    assert send(lab, "downloaded", number=number - 1)["download"]["number"] == number
    assert send(lab, "downloaded", number=number)["download"] is None


def test_a_cell_trains_on_the_rows_it_was_scored_on(lab):
    send(lab, "set", name="train_size", value="500")
    text = send(lab, "choose-cell", figure="round-1", at=(-2.8, 5.3))["result"]["text"]
    assert text["model"].startswith("C = 32, γ = 0.125, trained on 1,000 rows")
    assert "Do not let these test results choose" in text["origin"]
    assert "round-2" in parts(lab)["search"]["figures"]


def test_distances_are_worth_something(lab):
    text = send(lab, "set", name="distances", value=True)["result"]["text"]
    assert float(text["with-distances"][:-1]) > float(text["plain"][:-1])


def test_every_browsed_mistake_is_one(lab):
    for by in (1, 1, -1, -1):
        text = send(lab, "browse-mistakes", by=by)["explorer"]["text"]
        assert text["truth"] != text["verdict"]
        assert "never saw" in text["row"]


def test_positions_are_reflected_or_explained():
    lab = ChessLab(host())
    lab.explorer.position = Position(47, 56, 55)  # f8, h1, g8
    assert "side by side" in parts(lab)["explorer"]["text"]["why"]
    text = send(lab, "touch", square=63)["explorer"]["text"]
    assert text["why"] == "Checkmate."
    assert "king c1, rook a8, Black's king a1" in text["row"]
    assert "share a square" in send(lab, "drop", square=56)["refusal"]["text"]


@pytest.mark.parametrize("scores", [[-2, -1, 1, 2], [2, 1, -1, -2], [0, 0, 0, 0], [5, 6, 7, 8]])
def test_the_roc_panel_takes_any_scores(scores):
    panel = RocPanel(roc([0, 0, 1, 1], scores), from_labels=True)
    panel.point_at_curve((1, 1))
    assert [panel.view()["text"][name] for name in ("tp", "fp")] == ["2", "2"]
    panel.move_threshold(1e9)
    assert panel.view()["text"]["precision"] == "—"
    assert "NaN" not in encode(panel.view())


def test_a_finishing_search_leaves_the_students_choices_alone():
    lab = ChessLab(host())
    lab.values["train_size"] = "1000"
    lab.handle(1, {"type": "run"})
    lab.handle(1, {"type": "set", "name": "C", "value": "7"})
    reply = send(lab, "train")
    assert reply["controls"]["values"]["C"] == 7
    assert reply["result"]["text"]["model"].startswith("C = 7,")
    assert "231 cells" in reply["search"]["text"]["status"]


def test_a_failure_is_not_called_a_cancellation(monkeypatch):
    def fail(*args, **options):
        raise MemoryError

    monkeypatch.setattr("svm_core.chess.experiment.run", fail)
    lab = ChessLab(host())
    lab.handle(1, {"type": "run"})
    assert "failed" in settled(lab)["search"]["text"]["status"]


def test_a_failed_search_keeps_the_cells_that_it_solved(monkeypatch):
    def fail(*args, progress, **options):
        progress([replace(COARSE, scores=np.full_like(COARSE.scores, 0.9))])
        raise MemoryError

    monkeypatch.setattr("svm_core.chess.experiment.run", fail)
    assert send(ChessLab(host()), "run")["search"]["progress"] == COARSE.scores.size / 231


def test_asking_again_or_being_turned_away_leaves_the_running_jobs_alone(monkeypatch):
    gate, lab = Event(), ChessLab(Host(FairQueue(most_queued=2)))
    for name in ("run", "train_and_test"):
        monkeypatch.setattr(f"svm_core.chess.experiment.{name}", lambda *_, **__: gate.wait(30))
    for action in ("run", "train"):
        driving.send(lab, action)
    before = dict(lab.jobs.running)
    for action, fields in (("train", {}), ("set", {"name": "seed", "value": 1}), ("run", {})):
        driving.send(lab, action, **fields)
    gate.set()
    assert "busy" in lab.refusal["text"] and lab.jobs.running == before and len(before) == 2


def test_going_back_needs_no_new_search(lab):
    best = lab.runs.model
    send(lab, "set", name="distances", value=True)
    send(lab, "set", name="distances", value=False)
    assert lab.runs.model is best
    send(lab, "choose-cell", figure="round-1", at=(-15, -5))
    cell = best_of(lab.runs.grids)
    shown = send(lab, "choose-cell", figure="round-2", at=(cell.log2_gamma, cell.log2_C))
    assert lab.runs.model is best
    assert "Chosen by cross-validation" in shown["result"]["text"]["origin"]


def test_a_refused_value_trains_nothing():
    lab = ChessLab(host())
    lab.handle(1, {"type": "set", "name": "C", "value": "0"})
    lab.handle(1, {"type": "train"})
    assert not lab.jobs.running and "C must be" in parts(lab)["refusal"]["text"]
    assert send(lab, "set", name="C", value="2^5")["controls"]["values"]["C"] == 32


def upload(lab, content):
    return send(lab, "load-model", file=piece(content))


def test_a_saved_model_loads_in_place_of_training(lab):
    saved = b64decode(send(lab, "download-model")["download"]["content"])
    fresh = ChessLab(host())
    assert "Loaded" in upload(fresh, saved)["result"]["text"]["origin"]
    assert fresh.runs.model.split == lab.runs.model.split
    assert fresh.runs.model.scores == pytest.approx(lab.runs.model.scores, abs=1e-8)
    assert "damaged" in upload(fresh, saved[:-99])["refusal"]["text"]
    assert fresh.runs.model.is_loaded

"""Links, scene files, exports and the gallery. The samples in tests/data must open for ever."""

import hashlib
import io
import json
import socket
import zlib
from base64 import urlsafe_b64encode
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from svm_core.formats.bundle import read_bundle
from svm_lab.components.board import solving
from svm_lab.components.board.gallery import GALLERY
from svm_lab.components.board.scene import Source, example_points
from svm_lab.components.board.scene_file import from_fragment, to_json
from svm_lab.features.playground.offline import _steps_to_keep
from svm_lab.features.playground.widget import Playground
from svm_lab.hosts.streamlit import network
from svm_lab.hosts.streamlit.host import StreamlitHost
from tests.driving import (
    board_of,
    example,
    frame,
    parts,
    piece,
    saved_file,
    send,
    stroke,
    with_settings,
)

SAMPLES = Path(__file__).parents[1] / "data"


def open_file(board, content):
    send(board, "open-scene", file=piece(content))


def downloaded(board, what):
    send(board, f"download-{what}")
    return saved_file(board)[1]


def test_a_version_1_link_opens_whole():
    board = board_of()
    send(board, "open-address", fragment=(SAMPLES / "scene-v1.link").read_text().strip())
    scene, model = board.scene, board.scene.model
    assert (len(scene.points), len(scene.test_points), scene.view.presenter) == (12, 400, True)
    assert (model.kernel, model.degree, model.C, model.weight_2, model.blend) == (
        "poly",
        2,
        8,
        3,
        "sum",
    )
    assert (frame(board)["step"], frame(board)["pair"]) == (1, (0, 2))


def test_the_examples_that_links_name_never_change():
    for name, digest in json.loads((SAMPLES / "examples-v1.json").read_text()).items():
        rows = [points.rows for points in example_points(Source(dataset=name, size=20, seed=5))]
        assert hashlib.sha256(repr(rows).encode()).hexdigest().startswith(digest), name


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_version_1_file_opens_whole(encoding):
    board = example()
    open_file(board, (SAMPLES / "scene-v1.json").read_text().encode(encoding))
    assert board.scene.points.rows == ((-1, 0.5, -1), (1.25, -0.5, 1))
    shown = frame(board)
    assert (shown["text"]["name1"], shown["values"]["own0"].tolist()) == ("桃", [120, 187.5])


def test_a_version_1_model_opens_whole():
    bundle = read_bundle(SAMPLES / "model-v1.zip")
    assert [feature.name for feature in bundle.features] == ["a", "b", "colour"]
    assert bundle.predict(np.array([[0, 0, 1, 0, 0], [3, 0, 0, 1, 0]])).tolist() == ["no", "yes"]


def test_a_drawing_goes_through_a_link_and_a_file():
    board = example(kernel="poly", panel="gap")
    stroke(board, "spray", (0, 0), (2, 1))
    frame(board, step=3)
    assert from_fragment(parts(board)["address"]) == board.scene
    other = board_of()
    open_file(other, downloaded(board, "scene"))
    assert other.scene == board.scene


def test_a_crowded_drawing_is_left_to_the_file():
    board = example(size=1500)
    assert len(parts(board)["address"]) < 700
    stroke(board, "erase", (0, 0), (1, 1))
    send(board, "open-dialog", name="share", page="http://localhost/")
    assert (parts(board)["address"], "too-large" in parts(board)["share"]["flags"]) == ("", True)


def link_to(text):
    return "scene=" + urlsafe_b64encode(zlib.compress(text.encode())).decode()


GOOD = to_json(example().scene)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (GOOD.replace('"version":1', '"version":2'), "newer"),
        (GOOD[:-40], "damaged"),
        (GOOD.replace('"rbf"', '"eval"'), "Kernel cannot be eval"),
        (GOOD.replace('"step":-1', '"step":"x"'), "damaged"),
        (GOOD.replace('"chosen":[]', '"chosen":[[0,[1.5,2]]]'), "damaged"),
        (GOOD.replace('"points":[[', '"points":[[NaN,0,1],['), "Point 1"),
        (GOOD.replace('"origin":null', '"origin":[[["a",0,0],["b",0,1]],[],0]'), "damaged"),
        ("[" * 100_000, "damaged"),
        (GOOD + " " * 2**21, "limit of 1 MB"),
    ],
    ids=range(9),
)
def test_a_bad_scene_is_explained_and_the_board_stays(text, cause):
    board = board_of((0, 0, 1))
    before = board.scene
    for bring in (
        lambda: open_file(board, text.encode()),
        lambda: send(board, "open-address", fragment=link_to(text)),
    ):
        bring()
        assert cause in parts(board)["refusal"]["text"]
        assert board.scene == before


def test_a_link_cut_short_says_so():
    board = example()
    send(board, "open-address", fragment=parts(board)["address"][:-9])
    assert "cut short" in parts(board)["refusal"]["text"]


@pytest.mark.parametrize(
    ("listening", "page", "expected"),
    [
        ("localhost", "http://localhost:8501/", []),
        ("localhost", "https://uni.example/lab/", ["https://uni.example/lab/"]),
        (
            "0.0.0.0",
            "http://localhost:8501/lab/",
            ["http://192.168.1.7:8501/lab/", "http://172.17.0.1:8501/lab/"],
        ),
        ("0.0.0.0", "http://10.1.2.3:8501/", ["http://10.1.2.3:8501/"]),
    ],
)
def test_the_qr_code_has_an_address_that_others_can_reach(monkeypatch, listening, page, expected):
    addresses = {
        "lo": "127.0.0.1",
        "docker": "172.17.0.1",
        "wifi": "192.168.1.7",
        "off": "10.0.0.9",
    }
    entries = {n: [SimpleNamespace(family=socket.AF_INET, address=a)] for n, a in addresses.items()}
    states = {name: SimpleNamespace(isup=name != "off") for name in addresses}
    monkeypatch.setattr(network.psutil, "net_if_addrs", lambda: entries)
    monkeypatch.setattr(network.psutil, "net_if_stats", lambda: states)
    monkeypatch.setattr(network.config, "get_option", lambda name: listening)
    assert network.reachable_addresses(page) == expected


@pytest.mark.parametrize(
    "settings", [{}, {"task": "regress"}, {"dataset": "three", "versus": "1,2"}]
)
def test_the_tables_are_what_the_board_shows(settings):
    board = example(**settings)
    values = frame(board, step=4)["values"]
    points, steps = (
        pd.read_csv(io.BytesIO(downloaded(board, name))) for name in ("points", "steps")
    )
    for column, name in (("alpha", "alpha"), ("xi", "slack")):
        assert_allclose(points[column], values[name][points["point"] - 1])
    fourth = steps.iloc[3]
    assert [float(str(fourth[k]).rstrip("*")) - 1 for k in "ij"] == list(
        frame(board, step=4)["pair"]
    )
    assert steps["dual"].is_monotonic_increasing


def test_a_long_run_keeps_its_start_and_its_end():
    steps = _steps_to_keep(100_000, 60)
    assert (len(steps), steps[:5], steps[-1]) == (300, [0, 1, 2, 3, 4], 100_000)
    assert (np.diff(steps) > 0).all()


def shown(name, **changes):
    board = example()
    send(board, "demonstrate", name=name)
    return frame(with_settings(board, **changes))


def share(text):
    return float(text.rstrip("%"))


def test_the_gallery_shows_what_it_says():
    for name, demonstration in GALLERY.items():
        assert demonstration.notice in shown(name)["text"]["story"]
    width = [float(shown("outlier", hard_margin=hard)["text"]["width"]) for hard in (True, False)]
    assert 10 * width[0] < width[1]
    assert (
        share(shown("xor")["text"]["train"])
        == 100
        > 30 + share(shown("xor", kernel="linear")["text"]["train"])
    )
    assert (
        share(shown("islands")["text"]["train"])
        == 100
        > 20 + share(shown("islands")["text"]["test"])
    )
    assert (
        share(shown("stiff")["text"]["train"]) < 80 < share(shown("stiff", gamma=1)["text"]["test"])
    )
    assert (shown("imbalance")["values"]["f"] < 0).all()
    assert "indefinite" in shown("false-kernel")["flags"]
    assert share(shown("false-kernel")["text"]["train"]) < 70
    assert share(shown("units")["text"]["test"]) + 15 < share(
        shown("units", stretch=1)["text"]["test"]
    )
    for gamma, is_inside in ((0.5, False), (0.05, True)):
        shading = shown("ring", gamma=gamma)["shading"]["hues"]
        assert shading[36, 48] == is_inside
    board = example()
    send(board, "demonstrate", name="zigzag")
    assert 2000 < len(solving.trace_of(board.scene, solving.only_fit(board.scene))) < 100_000


@pytest.mark.parametrize("page", ["http://[", "http://localhost:port/", "http://a/" + "b" * 5000])
def test_a_bad_page_address_is_refused_and_the_board_goes_on(page):
    board = Playground(StreamlitHost())
    board.handle(1, {"type": "open-dialog", "name": "share", "page": page})
    assert parts(board)["refusal"]["fault"] and parts(board)["share"] == {}
    send(board, "set", name="size", value=9)
    assert parts(board)["refusal"] is None and len(board.scene.points) == 9

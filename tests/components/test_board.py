"""The board's Python half, driven by the operations that the browser sends."""

import itertools
import json

import numpy as np
import plotly.graph_objects as go
import pytest
from numpy.testing import assert_allclose
from sklearn import svm

from svm_core import InputError
from svm_lab.components.board.parameters import MAX_POINTS, PARAMETERS
from svm_lab.hosts.streamlit.point_table import from_table, to_table
from svm_lab.runtime.channel import encode
from svm_lab.runtime.numerals import number
from svm_lab.runtime.palette import PALETTE
from tests.driving import (
    board_of,
    drawn,
    example,
    frame,
    parts,
    send,
    stroke,
    with_settings,
)


def test_each_tool():
    board = board_of((0, 0, 1), (1, 0, -1), (2, 0, -1))
    stroke(board, "add", (0, 2), label=-1)
    stroke(board, "add", (0.05, 0), (1, 1), (-1.95, 1))
    stroke(board, "flip", (0, 2))
    assert board.scene.points.rows == ((-2, 1, 1), (1, 0, -1), (2, 0, -1), (0, 2, 1))
    stroke(board, "erase", (0.5, 0), (3, 0))
    stroke(board, "move", (0, 2), (9, 9))
    assert board.scene.points.rows == ((-2, 1, 1), (4, 3, 1))
    stroke(board, "spray", (-1, 0), (1, 0), label=-1)
    assert (board.scene.points.y == -1).sum() > 10


def test_a_click_on_a_point_adds_another():
    board = board_of((0, 0, 1))
    stroke(board, "add", (0, 0), (0.01, 0), label=-1)
    assert board.scene.points.rows == ((0, 0, 1), (0, 0, -1))


def test_undo_takes_back_whole_gestures():
    board = example()
    scenes = [board.scene]
    for act in (
        lambda: stroke(board, "spray", (0, 0), (1, 1), (2, 0)),
        lambda: [send(board, "set", name="C", value=C, gesture="slide") for C in (3, 4, 5)],
        lambda: send(board, "set", name="dataset", value="xor"),
        lambda: send(board, "clear"),
    ):
        act()
        scenes.append(board.scene)
    for expected in scenes[-2::-1]:
        send(board, "undo")
        assert board.scene == expected
    for expected in scenes[1:]:
        send(board, "redo")
        assert board.scene == expected


def test_the_board_fills_up_and_then_says_so():
    board = example(size=MAX_POINTS - 2)
    stroke(board, "spray", (0, 0), (2, 0))
    assert len(board.scene.points) == MAX_POINTS
    assert "2,000 points" in parts(board)["refusal"]["text"]


@pytest.mark.parametrize("typed", ["", "abc", "nan", "inf", "-1", "1e99", "1,5"])
def test_a_bad_value_is_explained_and_changes_nothing(typed):
    board = example()
    before = board.scene
    send(board, "set", name="C", value=typed)
    assert board.scene == before
    assert parts(board)["refusal"]["text"].startswith("C must be a number from 0.001")


@pytest.mark.parametrize(
    ("rows", "sentence"),
    [
        ((), "Click on the board"),
        (((0, 0, 1),), "Choose −1"),
        (((0, 0, 1), (0, 0, -1)), "no hard margin"),
    ],
)
def test_no_model_gives_a_sentence_and_keeps_the_points(rows, sentence):
    shown = frame(board_of(*rows, hard_margin=True), step=3)
    assert sentence in shown["text"]["caution"]
    assert shown["points"] == len(rows)
    assert shown["text"]["width"] == "—"


def test_linear_readouts_and_slack_by_hand():
    board = board_of((-2, 0, -1), (2, 0, 1), (-2, 1, -1), (2, 1, 1), (1, 0.5, 1))
    shown = frame(with_settings(board, kernel="linear", C=0.05))
    w, b = shown["text"]["w"], shown["text"]["b"]
    reference = svm.SVC(kernel="linear", C=0.05).fit(board.scene.points.X, board.scene.points.y)
    assert (w, b) == ("(0.35, 0)", number(reference.intercept_[0]))
    assert shown["text"]["width"] == number(2 / 0.35)
    starts, feet, _ = drawn(shown, "slack").reshape(-1, 3, 2).transpose(1, 0, 2)
    assert len(feet) > 0
    assert_allclose(feet[:, 1], starts[:, 1], atol=1e-6)
    assert_allclose(reference.decision_function(feet), np.sign(starts[:, 0]), atol=1e-3)


@pytest.mark.parametrize(
    "settings",
    [{"kernel": "linear"}, {"kernel": "poly"}, {"gamma": 1}, {"gamma": 100}, {"C": 1000}],
)
def test_lines_lie_where_scikit_learn_puts_them(settings):
    board = example(**settings)
    model, points, shown = board.scene.model, board.scene.points, frame(board)
    reference = svm.SVC(kernel=model.kernel, C=model.C, gamma=model.gamma, coef0=1, tol=1e-7)
    f = reference.fit(points.X, points.y).decision_function
    pixel = 8 / 700
    around = 2 * pixel * np.array([(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)])
    for name, level in (("boundary", 0), ("margin+1", 1), ("margin-1", -1)):
        line = drawn(shown, name)
        line = line[np.isfinite(line[:, 0])]
        nearby = np.array([f(line + offset) for offset in around]) if len(line) else np.ones((1, 0))
        assert ((nearby.min(axis=0) <= level + 2e-3) & (nearby.max(axis=0) >= level - 2e-3)).all()
    assert len(drawn(shown, "boundary")) > 10
    assert_allclose(drawn(shown, "support"), points.X[np.sort(reference.support_)])


def test_undefined_quantities_are_dashes():
    start = frame(example(), step=0)
    assert (start["text"]["width"], start["text"]["train"]) == ("—", "—")
    assert len(drawn(start, "boundary")) == 0
    early = frame(example(hard_margin=True, gamma=2, panel="gap"), step=1)
    assert "—" in early["text"]["caption"]
    backwards = [(x, 0, -1 if x < 2 else 1) for x in (1, 1.2, 1.4, 2.6, 2.8, 3)]
    sigmoid = frame(board_of(*backwards, kernel="sigmoid", gamma=0.5, coef0=0, C=1))
    assert sigmoid["text"]["width"] == "—"
    assert "indefinite" in sigmoid["flags"]


def test_w_of_zero_draws_no_noise():
    shown = frame(board_of((1, 1, 1), (-1, -1, 1), (1, -1, -1), (-1, 1, -1), kernel="linear"))
    assert len(drawn(shown, "boundary")) == 0
    assert "no boundary" in shown["text"]["caution"]


def test_a_step_is_told_with_its_numbers():
    shown = frame(board_of((0, 0, -1), (2, 0, 1), kernel="linear", C=0.25), step=1)
    assert "(E = −1), and point 1 (E = 1)" in shown["text"]["story"]
    assert "α₁ went from 0 to 0.25, clipped at H = 0.25 (α₁ wanted 0.5)" in shown["text"]["story"]


def test_two_picked_points_take_the_next_step():
    board = board_of((0, 0, -1), (2, 0, 1), (0, 2, -1), (2, 2, 1))
    frame(board, step=0)
    stroke(board, "pair", (2, 2))
    assert "Point 4 is chosen" in frame(board)["text"]["story"]
    stroke(board, "pair", (0, 2))
    assert (frame(board)["step"], frame(board)["pair"]) == (1, (3, 2))


def test_past_the_cap_the_end_is_the_fast_solvers():
    board = example(dataset="overlapping", kernel="linear", C=1e6)
    assert "100,000+" in frame(board, step=5)["text"]["position"]
    end = frame(board, step=parts(board)["playback"]["last"])
    assert "fast solver" in end["text"]["story"]
    assert (end["values"]["case"] < 3).all()


def corners():
    ends = [PARAMETERS[name].limits for name in ("C", "gamma")]
    for C, gamma in itertools.product(*ends):
        yield {"kernel": "linear", "C": C}
        yield {"kernel": "rbf", "C": C, "gamma": gamma}
        for coef0 in PARAMETERS["coef0"].limits:
            yield {"kernel": "sigmoid", "C": C, "gamma": gamma, "coef0": coef0}
            yield {"kernel": "poly", "C": C, "gamma": gamma, "coef0": coef0, "degree": 8}


@pytest.mark.parametrize("hard_margin", [False, True])
def test_every_end_of_every_control_gives_a_frame(hard_margin):
    for settings, panel in zip(corners(), itertools.cycle(PARAMETERS["panel"].choices)):
        board = example(size=30, noise=1, hard_margin=hard_margin, panel=panel, **settings)
        for step in (None, 0, 2):
            shown = frame(board, step)
            assert "nan" not in " ".join(shown["text"].values()).lower()
            assert json.loads(encode(shown))["points"] == 30


@pytest.mark.parametrize("panel", PARAMETERS["panel"].choices)
def test_figures_are_valid_plotly(panel):
    def coloured(value):
        if isinstance(value, dict):
            return {key: coloured(item) for key, item in value.items()}
        if isinstance(value, list):
            return [coloured(item) for item in value]
        return PALETTE[value[1:]][0] if isinstance(value, str) and value[:1] == "$" else value

    for figure in frame(example(panel=panel, show_test=True), step=4)["figures"].values():
        assert go.Figure(coloured(figure)).data


def test_the_table_round_trips_and_checks_its_rows():
    scene = example().scene
    table = to_table(scene.points)
    assert from_table(table) == scene.points.rows
    table.loc[2, "x1"] = 40
    with pytest.raises(InputError, match="Point 3 needs x₁ within ±4"):
        scene.with_points(from_table(table))


@pytest.mark.parametrize(
    ("value", "text"),
    [(0.123456, "0.123"), (-0.0, "0"), (-1234.5, "−1234"), (2.5e-7, "2.5×10⁻⁷"), (np.inf, "—")],
)
def test_numbers(value, text):
    assert number(value) == text


def test_a_faint_boundary_is_still_a_boundary():
    board = example(
        dataset="circles", size=10, kernel="poly", degree=2, coef0=0, C=0.01, gamma=0.01
    )
    assert len(drawn(frame(board), "boundary")) > 0


def test_a_reduced_C_is_the_one_drawn_and_traced():
    board = example(dataset="xor", size=20, kernel="poly", degree=5, coef0=0, C=1000, gamma=100)
    send(board, "set", name="noise", value=1)
    assert "too large" in frame(board)["text"]["caution"]
    assert (frame(board)["values"]["case"] == 2).any()
    assert "too large" in frame(board, step=1)["text"]["caution"]


def test_different_scenes_never_share_frames():
    playbacks = [parts(example(kernel="poly", coef0=coef0))["playback"] for coef0 in (-1, -2)]
    assert playbacks[0]["run"] != playbacks[1]["run"]
    assert playbacks[0]["appearance"] != playbacks[1]["appearance"]

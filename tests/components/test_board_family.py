"""The board's other tasks, and the ways to carry a scene into other tools and back."""

import itertools
import json
from base64 import b64decode
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import svm

from svm_core.estimators.conversion import fitted_estimator
from svm_core.formats.libsvm_data import indices_of, read_data
from svm_core.formats.libsvm_model_file import read_model
from svm_lab.components.board import solving
from svm_lab.components.board.parameters import PARAMETERS
from svm_lab.runtime.channel import encode
from tests.driving import (
    drawn,
    example,
    frame,
    parts,
    send,
    stroke,
)

SCENES = [
    {},
    {"kernel": "linear", "dataset": "separable", "hard_margin": True},
    {"dataset": "imbalanced", "weight_plus": 9, "kernel": "poly", "show_probability": True},
    {"dataset": "five", "noise": 0.8},
    {"dataset": "three", "use_nu": True, "nu": 0.33},
    {"task": "regress"},
    {"task": "regress", "use_nu": True, "nu": 0.33, "kernel": "poly"},
    {"task": "novelty", "nu": 0.22},
    {"blend": "sum", "second": "poly"},
    {"task": "regress", "blend": "wrapped", "stretch": 2},
]


def downloaded(board, what):
    send(board, f"download-{what}")
    file = parts(board)["download"]
    Path(file["name"]).write_bytes(b64decode(file["content"]))
    return file["name"]


def scores(model, X):
    model.decision_function_shape = "ovo"
    return getattr(model, "decision_function", model.predict)(X)


@pytest.mark.parametrize("settings", SCENES)
def test_both_exports_give_the_boards_model(libsvm, settings):
    board = example(**settings)
    scene = board.scene
    ours = fitted_estimator(solving.solve(scene.points, scene.model))
    X, _ = solving.data_of(scene.points, scene.model)
    script = {}
    exec(Path(downloaded(board, "script")).read_text(), script)
    assert_allclose(scores(script["model"], X), scores(ours, X), atol=5e-3)
    assert ("calibrated" in script) == scene.wants_probability

    send(board, "open-dialog", name="take", page="")
    data = read_data(downloaded(board, "data"))
    libsvm(parts(board)["take"]["text"]["command"])
    theirs = read_model("points.txt.model")
    if scene.model.has_plain_kernel:
        assert_allclose(scores(theirs.estimator(), X), scores(ours, X), atol=5e-3)
        assert_array_equal(theirs.label[2:], read_model(downloaded(board, "model")).label[2:])
    else:
        fitted = theirs.estimator(indices_of(data.table))
        assert_allclose(scores(fitted, data.table[:, 1:]), scores(ours, X), atol=5e-3)


@pytest.mark.parametrize("settings", [s for s in SCENES[2:] if "blend" not in s])
def test_an_exported_command_pastes_back(settings):
    board = example(**settings)
    before = board.scene.model
    send(board, "open-dialog", name="take", page="")
    command = parts(board)["take"]["text"]["command"]
    send(board, "apply-options", text="-s 3 -t 0 -c 7" if before.task == "regress" else "-t 0")
    send(board, "apply-options", text=command)
    assert parts(board)["take"]["text"]["command"].split("-e")[0] == command.split("-e")[0]
    assert (board.scene.model.kind, parts(board)["refusal"]) == (before.kind, None)


def test_pasted_options_are_explained_and_take_libsvms_defaults():
    board = example()
    send(board, "open-dialog", name="take", page="")
    send(
        board,
        "apply-options",
        text="$ ./svm-train –t 1 -h 0 -m 50 -e 0.1 -p 2 -v 3 -w-1 2 -q heart",
    )
    model, told = board.scene.model, parts(board)["take"]["html"]["explained"]
    assert (model.C, model.gamma, model.coef0, model.weight_minus) == (1, 0.5, 0, 2)
    for words in ("-h 0", "-m 50", "-e 0.1", "do not use it", "accuracy is", "class -1", "Quiet"):
        assert words in told


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("-c 3 -z 1", "-z is not"),
        ("-c 3 -t 4", "-t 4"),
        ("-s 1 -w1 2", "only with -s 0"),
        ("-c 3 -w7 2", "-w7"),
        ("-t 0 -c 1e9", "C must be"),
        ("-c 3 file -g 2", "-g comes after"),
        ("c=3", "start with a hyphen"),
    ],
)
def test_wrong_options_are_named_and_change_nothing(text, cause):
    board = example()
    before = board.scene
    send(board, "apply-options", text=text)
    assert cause in parts(board)["refusal"]["text"]
    assert board.scene == before


def test_the_tube_and_both_slacks_are_scikit_learns():
    board = example(task="regress", epsilon=0.2)
    shown, (x, y) = frame(board), board.scene.points.X.T
    f = svm.SVR(C=2, gamma=0.3, epsilon=0.2, tol=1e-7).fit(x[:, None], y).predict
    curve = drawn(shown, "curve")
    assert_allclose(curve[:, 1], f(curve[:, :1]), atol=2e-3)
    for name, side in (("slack", 1), ("slack*", -1)):
        starts, feet, _ = drawn(shown, name).reshape(-1, 3, 2).transpose(1, 0, 2)
        assert len(starts) == np.sum(side * (y - f(x[:, None])) > 0.202) > 0
        assert_allclose(feet[:, 1], f(starts[:, :1]) + side * 0.2, atol=2e-3)


def test_the_shading_is_the_vote():
    board = example(dataset="five", kernel="linear", noise=1)
    points, shading = board.scene.points, frame(board)["shading"]
    reference = svm.SVC(kernel="linear", C=2, tol=1e-7).fit(points.X, points.y)
    height, width = shading["hues"].shape
    cells = np.stack(np.meshgrid(np.linspace(-4, 4, width), np.linspace(3, -3, height)), axis=-1)
    is_tied = shading["hues"].ravel() == 5
    winners = reference.classes_[shading["hues"].ravel()[~is_tied]]
    assert np.mean(winners == reference.predict(cells.reshape(-1, 2)[~is_tied])) > 0.998
    assert is_tied.any()


def test_one_pair_of_classes_has_margins_and_steps():
    board = example(dataset="three", versus="1,2")
    y = board.scene.points.y
    assert np.isnan(frame(board)["values"]["alpha"]).tolist() == (y == -1).tolist()
    assert set(y[list(frame(board, step=1)["pair"])]) == {1, 2}


def test_the_dotted_lines_are_where_the_probabilities_are():
    board = example(use_nu=True, show_probability=True)
    model = solving.solve(board.scene.points, board.scene.model, True)
    for p in (0.1, 0.5, 0.9):
        line = drawn(frame(board), f"p{p}")
        assert_allclose(model.predict_proba(line[np.isfinite(line[:, 0])])[:, 1], p, atol=5e-3)


def test_a_new_task_replaces_an_example_but_never_a_drawing():
    assert example(task="regress").scene.source.dataset == "wave"
    board = example()
    stroke(board, "add", (3.9, -2.9))
    drawing = board.scene.points
    for task in ("regress", "novelty", "classify"):
        send(board, "set", name="task", value=task)
    assert board.scene.points == drawing


def test_a_picked_pair_in_regression_moves_the_right_variables():
    board = example(task="regress")
    X = board.scene.points.X
    frame(board, step=0)
    for row in (X[:, 1].argmax(), X[:, 1].argmin()):
        stroke(board, "pair", tuple(X[row]))
    story = frame(board)["text"]["story"]
    assert story.count("went from 0") == 2
    assert story.count("α*") >= 1


def test_a_pair_that_nu_forbids_is_refused_and_not_kept():
    board = example(use_nu=True)
    frame(board, step=0)
    for row in (0, 1):
        stroke(board, "pair", tuple(board.scene.points.X[row]))
    assert "one side" in parts(board)["refusal"]["text"]
    assert board.scene.run.chosen == ()


def test_an_infeasible_nu_is_told_its_limit():
    assert "at most 0.2," in frame(example(dataset="imbalanced", use_nu=True))["text"]["caution"]


@pytest.mark.parametrize("kernel", PARAMETERS["kernel"].choices)
@pytest.mark.parametrize(
    ("settings", "names"),
    [
        ({"use_nu": True, "show_probability": True}, ("nu", "gamma")),
        ({"dataset": "three", "versus": "1,2"}, ("C", "weight_2", "stretch")),
        ({"dataset": "three", "use_nu": True, "show_probability": True}, ("nu", "gamma")),
        ({"task": "regress"}, ("C", "epsilon", "gamma")),
        ({"task": "regress", "use_nu": True}, ("C", "nu", "gamma")),
        ({"task": "novelty"}, ("nu", "gamma")),
    ],
)
def test_every_end_of_every_slider_gives_a_frame(kernel, settings, names):
    corners = itertools.product(*(PARAMETERS[name].limits for name in names))
    for ends, panel in zip(corners, itertools.cycle(PARAMETERS["panel"].choices)):
        values = dict(zip(names, ends, strict=True))
        board = example(**settings, size=18, kernel=kernel, panel=panel, **values)
        for step in (None, 0, 2):
            shown = frame(board, step)
            assert "nan" not in " ".join(shown["text"].values()).lower()
            assert shown["text"]["caution"] or shown["text"]["support"].isdigit()
            assert json.loads(encode(shown))["points"] == 18


@pytest.mark.parametrize("task", ["classify", "regress", "novelty"])
@pytest.mark.parametrize("what", ["script", "data", "model", "run", "points", "steps"])
def test_an_empty_board_has_nothing_to_export_and_says_so(task, what):
    board = example(task=task)
    send(board, "clear")
    send(board, "open-dialog", name="take", page="")
    send(board, f"download-{what}")
    assert parts(board)["refusal"]["text"] and parts(board)["download"] is None

"""The tuning map's numbers, names and pictures."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import svm
from sklearn.model_selection import GridSearchCV, StratifiedKFold

from svm_lab.features.tuning.survey import LOG2_C, LOG2_GAMMA, Verdict
from svm_lab.features.tuning.widget import TuningMap
from svm_lab.runtime.channel import encode
from tests import driving
from tests.driving import board_of, drawn, example, host, send


def settled(tuning):
    reply = driving.settled(tuning)
    assert encode(reply)
    return reply


def surveyed(board):
    tuning = TuningMap(host(), board.board)
    settled(tuning)
    return tuning, tuning.surveys["wall"][0]


def test_the_numbers_are_scikit_learns_and_name_the_corners():
    board = example(size=130)
    _, found = surveyed(board)
    X, y = board.scene.points.X, board.scene.points.y
    cells, folds = (
        {"C": 2**LOG2_C, "gamma": 2**LOG2_GAMMA},
        StratifiedKFold(shuffle=True, random_state=0),
    )
    theirs = GridSearchCV(svm.SVC(), cells, cv=folds).fit(X, y).cv_results_["mean_test_score"]
    assert_allclose(found.cv.scores.ravel(), theirs, atol=0.01)
    one = svm.SVC(C=8, gamma=0.5, tol=1e-6).fit(X, y)
    assert (found.train[3, 3], found.support[3, 3]) == (one.score(X, y), len(one.support_))
    assert (found.verdicts[0, 0], found.verdicts[-1, -1]) == (Verdict.UNDER, Verdict.OVER)


def test_a_tile_is_its_cells_boundary_and_a_click_sends_it():
    board = example()
    tuning, _ = surveyed(board)
    send(tuning, "choose-cell", figure="wall", at=(3.2, 4.9))
    send(tuning, "open-in-playground")
    scene = tuning.host.scene_to_open
    assert (scene.model.C, scene.model.gamma, scene.points) == (128, 0.5, board.scene.points)
    lines = drawn(settled(tuning), "boundaries", "wall") - (3, 5)
    own = lines[(np.abs(lines) < 0.5).all(axis=1)] * (8 * 88 / 80, 6 * 68 / 60)
    f = svm.SVC(C=128, gamma=0.5).fit(scene.points.X, scene.points.y).decision_function(own)
    assert len(own) > 50
    assert np.abs(f).max() < 0.02


@pytest.mark.parametrize("settings", [{"dataset": "three"}, {"task": "regress", "use_nu": True}])
def test_both_views_work_for_other_tasks(settings):
    tuning, found = surveyed(example(size=24, **settings))
    assert found.cv.best.score > 0.7
    send(tuning, "set", name="view", value="kernels")
    assert len(settled(tuning)["pictures"]) == 4


@pytest.mark.parametrize(
    ("board", "cause"),
    [
        (lambda: example(task="novelty"), "no C"),
        (board_of, "two points of each class"),
        (lambda: board_of((0, 0, 1), (1, 0, 1), (2, 0, -1)), "class −1"),
    ],
)
def test_points_that_cannot_be_scored_are_explained(board, cause):
    assert cause in settled(TuningMap(host(), board().board))["page"]["text"]["trouble"]


def test_the_cell_outlasts_the_other_view_and_the_playgrounds_later_setting_wins():
    board = example()
    tuning, _ = surveyed(board)
    send(tuning, "choose-cell", figure="wall", at=[6, 0])
    chosen = settled(tuning)["page"]["text"]["chosen"]
    for name, value in (("view", "kernels"), ("C", 100), ("gamma", 3), ("view", "wall")):
        send(tuning, "set", name=name, value=value)
        settled(tuning)
    send(board, "set", name="C", value=0.5)
    reply = settled(tuning)
    assert reply["page"]["text"]["chosen"] == chosen
    assert [reply["controls"]["values"][name] for name in ("C", "gamma")] == [0.5, 3]

import hashlib

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import metrics, svm

from svm_core import Cancelled
from svm_core.chess import experiment
from svm_core.chess.endgame import ILLEGAL, Position, fault, into_triangle, moves_to_mate
from svm_core.chess.experiment import Split
from svm_core.chess.krkopt import krkopt

UCI_SHA256 = "497b61d20d3d9e2ce310f9f4d2ca92dbdb0691d9e449d983ec6f7baf387dc7a9"


def position(*names):
    return Position(*(8 * "abcdefgh".index(file) + int(rank) - 1 for file, rank in names))


def test_the_data_is_ucis_byte_for_byte():
    assert hashlib.sha256(krkopt().text().encode()).hexdigest() == UCI_SHA256


def test_every_legal_position_reflects_onto_a_row_with_its_result():
    table = moves_to_mate()
    legal = np.argwhere(table != ILLEGAL)
    reflected = into_triangle(legal)
    assert (table[tuple(reflected.T)] == table[tuple(legal.T)]).all()
    assert len(np.unique(reflected, axis=0)) == 28_056


def test_positions_by_hand():
    data = krkopt()
    assert data.line(data.row_of(position("f8", "h1", "h8"))) == "c,1,a,8,a,1,zero"
    assert fault(position("a1", "c3", "b2")).name == "KINGS_TOUCH"
    assert fault(position("a1", "c3", "c3")).name == "SHARED_SQUARE"
    features = data.features(distances=True)[data.row_of(position("a1", "b3", "c2"))]
    assert features.tolist() == [1, 1, 2, 3, 3, 2, 2, 2, 1]


def test_one_rule_misses_only_the_stalemates():
    by_rule, is_draw = experiment.draws_by_rule(), krkopt().y > 0
    assert (by_rule.sum(), (is_draw & ~by_rule).sum(), (by_rule & ~is_draw).sum()) == (2787, 9, 0)


def test_the_scaler_learns_from_the_training_rows_alone():
    split = Split(seed=3, train_size=500)
    X = split.features()
    assert sorted([*split.train, *split.test]) == list(range(28_056))
    assert_allclose([X[split.train].mean(axis=0) + 1, X[split.train].std(axis=0)], 1)
    assert np.abs(X.mean(axis=0)).max() > 0.01


def test_one_model_agrees_with_scikit_learn():
    split = Split()
    outcome = experiment.train_and_test(split, C=128, gamma=0.125)
    reference = svm.SVC(C=128, gamma=0.125).fit(*split.training_set())
    scores, y = reference.decision_function(split.features()[split.test]), krkopt().y[split.test]
    assert outcome.curve.auc == pytest.approx(metrics.roc_auc_score(y, scores), abs=1e-5)
    assert len(outcome.mistakes) == pytest.approx((np.sign(scores) != y).sum(), abs=2)


def test_a_single_fit_can_be_cancelled():
    with pytest.raises(Cancelled):
        experiment.train_and_test(Split(), C=1, gamma=1, cancel=lambda: True)

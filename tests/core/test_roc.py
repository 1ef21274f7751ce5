import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn import metrics

from svm_core import InputError, roc


def test_by_hand():
    curve = roc(["n", "p", "n", "p", "p", "n"], [1, 2, 3, 4, 5, 0])
    assert curve.auc == pytest.approx(8 / 9)
    assert (curve.eer, curve.eer_threshold) == pytest.approx((1 / 3, 3))
    assert curve.at(3) == (2, 1, 1, 2)
    assert curve.at(3.5).precision == 1
    assert curve.at(99).precision is None


def test_eer_is_interpolated_across_a_tie():
    # The curve runs straight from (0, ½) to (½, 1), and meets FPR = FNR half way.
    curve = roc([1, 1, 0, 0], [3, 1, 1, -1])
    assert (curve.auc, curve.eer, curve.eer_threshold) == (0.875, 0.25, 2)


@pytest.mark.parametrize(
    ("scores", "auc", "eer"), [([0, 1], 1, 0), ([1, 0], 0, 1), ([7, 7], 0.5, 0.5)]
)
def test_extremes(scores, auc, eer):
    curve = roc([0, 1], scores)
    assert (curve.auc, curve.eer) == (auc, eer)
    assert np.isfinite(curve.eer_threshold)


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(st.booleans(), st.integers(-3, 3))), st.integers(-4, 4))
def test_agrees_with_scikit_learn_under_ties(rows, threshold):
    y, scores = np.array([(0, 0), (1, 1), *rows]).T
    curve = roc(y, scores)
    assert_allclose(
        [curve.fpr, curve.tpr], metrics.roc_curve(y, scores, drop_intermediate=False)[:2]
    )
    assert curve.auc == pytest.approx(metrics.roc_auc_score(y, scores))
    assert curve.at(threshold) == tuple(
        metrics.confusion_matrix(y, scores >= threshold).ravel()[::-1]
    )


@pytest.mark.parametrize(
    ("y", "scores"),
    [([1, 1], [0, 1]), ([0, 1, 2], [0, 1, 2]), ([0, 1], [0]), ([0, 1], [0, np.nan]), ([], [])],
)
def test_bad_input(y, scores):
    with pytest.raises(InputError):
        roc(y, scores)

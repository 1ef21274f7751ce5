import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import svm
from sklearn.datasets import make_moons
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GridSearchCV, KFold, ShuffleSplit

from svm_core import SVC, Cancelled, InputError, grid_search
from svm_core.models import SVCSettings
from svm_core.models.training_set import prepare
from svm_core.search.column import solve_column
from svm_core.search.folds import make_folds
from svm_core.search.grid import Grid
from svm_core.search.refine import best_of, cell_count, refined_search
from svm_core.solver.gram import Gram

X, y = make_moons((300, 100), noise=0.3, random_state=0)
LOG2_C, LOG2_GAMMA = [6, -3, 0, 3], [-3, 0, 4]


@pytest.mark.parametrize(
    ("params", "cv", "scoring"),
    [
        ({}, 5, "accuracy"),
        ({}, 3, "roc_auc"),
        ({"class_weight": "balanced"}, KFold(4, shuffle=True, random_state=0), "balanced_accuracy"),
        (
            {"kernel": "linear"},
            ShuffleSplit(2, train_size=0.5, test_size=0.2, random_state=0),
            "roc_auc",
        ),
    ],
)
def test_every_cell_agrees_with_scikit_learn(params, cv, scoring):
    cells = {"C": np.exp2(LOG2_C), "gamma": np.exp2(LOG2_GAMMA)}
    theirs = GridSearchCV(svm.SVC(tol=1e-6, **params), cells, cv=cv, scoring=scoring).fit(X, y)
    ours = grid_search(SVC(tol=1e-6, **params), X, y, LOG2_C, LOG2_GAMMA, cv, scoring)
    assert_allclose(ours.scores.ravel(), theirs.cv_results_["mean_test_score"], atol=1e-3)


def test_warm_starts_do_not_carry_single_precision_into_a_large_C():
    X, y = make_moons(1500, noise=0.3, random_state=0)
    model, seen = SVCSettings(gamma=0.5), []
    data = prepare(model, X, y)
    folds = make_folds(data, 3, "accuracy")
    gram = Gram(data.space.kernel, data.space.points, 200)
    Cs = 4.0 ** np.arange(10)
    folds = [replace(fold, score=lambda f: seen.append(f[:, 0]) or 0.0) for fold in folds]
    list(solve_column(model, gram, data.subproblems, folds, Cs, model.solver_options()))
    for fold, f in zip(folds, seen[-3:], strict=True):
        exact = SVC(gamma=0.5, C=Cs[-1], tol=1e-5).fit(X, y, fold.weights)
        assert np.median(np.abs(f - exact.decision_function(X[fold.test]))) < 2e-3


@pytest.mark.parametrize("options", [{"n_jobs": 2}, {"n_jobs": 7}, {"memory_mb": 0.3}])
def test_jobs_and_memory_change_nothing(options):
    model = SVC(tol=1e-6)
    expected = grid_search(model, X, y, LOG2_C, LOG2_GAMMA).scores
    assert_array_equal(grid_search(model, X, y, LOG2_C, LOG2_GAMMA, **options).scores, expected)


def test_jobs_share_one_memory_budget():
    X, y = make_moons(4000, noise=0.3, random_state=0)
    grid_search(SVC(), X[:1100], y[:1100], [0, 9], [0])
    tracemalloc.start()
    grid_search(SVC(), X, y, [0], [0, 1, 2], n_jobs=2, memory_mb=30)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 33 * 2**20


def test_ties_go_to_the_smaller_gamma_then_the_smaller_C():
    scores = np.array([[0.1 + 0.2, 0.2], [0.3, 0.3], [0.3, 0.3]])
    assert Grid(np.array([0, 2, 1]), np.array([5, 4]), scores).best[:2] == (1, 4)


def test_rounds_recentre_and_shrink():
    counts = []
    grids = refined_search(SVC(), X[::4], y[::4], 3, lambda grids: counts.append(len(grids)))
    assert len(counts) == cell_count(3) == 110 + 2 * 121
    for k, reach in ((1, 2), (2, 0.4)):
        best = best_of(grids[:k])
        assert_allclose(grids[k].log2_C, best.log2_C + np.linspace(-reach, reach, 11), atol=1e-9)
        assert grids[k].log2_gamma[5] == best.log2_gamma


@pytest.mark.parametrize("jobs", [1, 2])
def test_cancel_stops_the_search(jobs):
    done = []
    with pytest.raises(Cancelled):
        grid_search(
            SVC(),
            X,
            y,
            LOG2_C,
            LOG2_GAMMA,
            n_jobs=jobs,
            progress=done.append,
            cancel=lambda: bool(done),
        )
    assert 0 < len(done[0].cells()) <= jobs


def test_unconverged_cells_are_reported():
    with pytest.warns(ConvergenceWarning, match="1 cells"):
        grid_search(SVC(max_iter=3), X, y, [0], [0])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cv": 3}, "Class 1 has 1 rows"),
        ({"cv": KFold(7)}, "no row of class 1"),
        ({"scoring": "f1"}, "no scoring called f1"),
    ],
)
def test_a_class_smaller_than_the_folds_is_named(options, message):
    with pytest.raises(InputError, match=message):
        grid_search(SVC(), [[0], [1], [2], [3], [4], [5], [9]], [-1] * 6 + [1], [0], [0], **options)

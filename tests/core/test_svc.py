"""SVC on problems solvable by hand, and beside scikit-learn."""

import pickle
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import svm
from sklearn.datasets import make_classification, make_moons
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.metrics.pairwise import laplacian_kernel, rbf_kernel

from svm_core import SVC, InputError, NotSeparableError


def noisy(rows, features=5):
    return make_classification(rows, features, flip_y=0.05, random_state=0)


def test_two_points_by_hand():
    model = SVC(kernel="linear", C=np.inf).fit([[1, 1], [3, 3]], ["no", "yes"])
    assert_allclose(model.coef_, [[0.5, 0.5]])
    assert_allclose(model.intercept_, [-2])
    assert_allclose(model.dual_coef_, [[-0.25, 0.25]])
    assert model.predict([[0, 0], [2, 2], [4, 4]]).tolist() == ["no", "yes", "yes"]


def test_xor_by_hand():
    X, y = [[1, 1], [-1, -1], [1, -1], [-1, 1]], [1, 1, -1, -1]
    model = SVC(kernel="poly", degree=2, gamma=1, coef0=1, C=np.inf, tol=1e-9).fit(X, y)
    assert_allclose(np.abs(model.dual_coef_), 1 / 8)
    assert_allclose(model.decision_function([[2, 3], [0.5, -4]]), [6, -2])


@pytest.mark.parametrize("rows", [40, 700])
@pytest.mark.parametrize(
    "params",
    [
        {"kernel": "linear"},
        {"kernel": "poly", "coef0": 1.0, "C": 3.0},
        {"kernel": "rbf", "C": 100.0},
        {"kernel": "rbf", "gamma": "auto", "class_weight": "balanced"},
        {"kernel": "rbf", "class_weight": {0: 5}},
        {"kernel": laplacian_kernel},
    ],
)
def test_agrees_with_scikit_learn(params, rows):
    X, y = noisy(rows)
    ours, theirs = (Model(tol=1e-7, **params).fit(X, y) for Model in (SVC, svm.SVC))
    assert_allclose(ours.decision_function(X + 0.1), theirs.decision_function(X + 0.1), atol=2e-3)
    assert_array_equal(ours.support_, theirs.support_)
    assert_array_equal(ours.n_support_, theirs.n_support_)
    assert_allclose(ours.intercept_, theirs.intercept_, atol=2e-3)


@pytest.mark.filterwarnings("ignore::svm_core.IndefiniteKernelWarning")
def test_sigmoid_agrees_with_scikit_learn():
    X, y = noisy(100)
    ours, theirs = (M(kernel="sigmoid", gamma=0.05, tol=1e-6).fit(X, y) for M in (SVC, svm.SVC))
    assert_allclose(ours.decision_function(X), theirs.decision_function(X), atol=1e-3)


def test_many_features_agree_with_scikit_learn():
    X, y = noisy(400, 40)
    ours, theirs = (Model(tol=1e-6).fit(X, y) for Model in (SVC, svm.SVC))
    assert_allclose(ours.decision_function(X), theirs.decision_function(X), atol=1e-4)


def test_sample_weights_agree_with_scikit_learn():
    X, y = noisy(300)
    weights = np.random.default_rng(0).uniform(0.1, 5, len(y))
    ours, theirs = (Model(tol=1e-6).fit(X, y, weights) for Model in (SVC, svm.SVC))
    assert_allclose(ours.decision_function(X), theirs.decision_function(X), atol=1e-4)


def test_precomputed_is_the_named_kernel():
    X, y = noisy(400)
    named = SVC(gamma=0.3, tol=1e-8).fit(X[:300], y[:300])
    given = SVC(kernel="precomputed", tol=1e-8).fit(rbf_kernel(X[:300], gamma=0.3), y[:300])
    scores = given.decision_function(rbf_kernel(X[300:], X[:300], gamma=0.3))
    assert_allclose(scores, named.decision_function(X[300:]), atol=1e-6)


@pytest.mark.parametrize("shrinking", [True, False])
@pytest.mark.parametrize("cache_size", [0.05, 2])
def test_a_small_cache_changes_nothing(cache_size, shrinking):
    X, y = noisy(1500)
    small = SVC(C=10, tol=1e-5, cache_size=cache_size, shrinking=shrinking).fit(X, y)
    roomy = SVC(C=10, tol=1e-5).fit(X, y)
    assert_allclose(small.decision_function(X), roomy.decision_function(X), atol=1e-3)


@pytest.mark.parametrize("kernel", ["rbf", rbf_kernel])
def test_memory_stays_within_cache_size(kernel):
    X, y = make_moons(6000, noise=0.3, random_state=0)  # The whole matrix would be 275 MB.
    SVC(kernel=kernel).fit(X[:500], y[:500])
    tracemalloc.start()
    SVC(kernel=kernel, cache_size=20).fit(X, y).decision_function(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 22 * 2**20


@pytest.mark.parametrize("rows", [30, 3000])
@pytest.mark.parametrize("kernel", ["linear", "poly"])
def test_hard_margin_refuses_overlap(kernel, rows):
    rng = np.random.default_rng(0)
    with pytest.raises(NotSeparableError, match="finite C"):
        SVC(kernel=kernel, C=np.inf).fit(rng.normal(size=(rows, 2)), np.arange(rows) % 2)


def test_hard_margin_finds_a_thin_street():
    X = [[0, 0], [0, 1], [1e-4, 0], [1e-4, 1], [-1, 0], [1, 1]]
    model = SVC(kernel="linear", C=np.inf).fit(X, [0, 0, 1, 1, 0, 1])
    assert_allclose(2 / np.linalg.norm(model.coef_), 1e-4, rtol=1e-3)


def test_max_iter_is_never_silent():
    with pytest.warns(ConvergenceWarning, match="after 5 steps"):
        model = SVC(max_iter=5).fit(*noisy(300))
    assert not model.converged_
    assert model.n_iter_ == 5


@pytest.mark.parametrize(
    "params",
    [{"C": 0}, {"C": np.nan}, {"gamma": -1}, {"kernel": "cubic"}, {"degree": 2.5}, {"tol": 0}],
)
def test_bad_parameters_are_named(params):
    with pytest.raises(InputError, match=next(iter(params))):
        SVC(**params).fit(*noisy(20))


@pytest.mark.parametrize(
    ("kernel", "message"),
    [
        (lambda A, B: np.ones(3), "shape"),
        (lambda A, B: np.full((len(A), len(B)), np.nan), "not numbers"),
        (lambda A, B: A[:, :1] + 0 * B[:, 0], "symmetric"),
    ],
)
def test_bad_kernels_are_refused(kernel, message):
    with pytest.raises(InputError, match=message):
        SVC(kernel=kernel).fit(*noisy(20))


def test_a_failed_refit_leaves_no_model():
    X, y = noisy(40)
    model = SVC(kernel="linear").fit(X, y).set_params(C=np.inf)
    with pytest.raises(NotSeparableError):
        model.fit([[0], [0]], ["a", "b"])
    with pytest.raises(NotFittedError):
        model.predict([[0]])


def test_errors_survive_pickling():
    error = pickle.loads(pickle.dumps(InputError("{count} rows", count=3)))
    assert str(error) == "3 rows"

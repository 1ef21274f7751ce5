"""The other SVMs, several classes and probabilities: by hand, and beside scikit-learn."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import svm
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import make_blobs, make_friedman1, make_moons
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import svm_core
from svm_core import (
    SVC,
    SVR,
    InputError,
    KernelLDA,
    NuSVC,
    NuSVR,
    OneClassSVM,
    grid_search,
    trace_smo,
)
from svm_core.models.probability import fit_sigmoid, probabilities

NAMES = ["SVC", "NuSVC", "SVR", "NuSVR", "OneClassSVM"]


def data(name, rows, classes=2):
    if name.endswith("R"):
        X, y = make_friedman1(rows, 5, noise=1, random_state=0)
        return X, y / 5
    return make_blobs(rows, 3, centers=classes, cluster_std=3.5, random_state=2)


def scores(model, X):
    return getattr(model, "decision_function", model.predict)(X)


def test_the_flattest_line_in_the_tube_by_hand():
    model = SVR(kernel="linear", C=100, epsilon=0.5).fit([[0], [1], [2]], [0, 2, 4])
    assert_allclose([model.coef_[0, 0], model.intercept_[0]], [1.5, 0.5])
    assert_allclose(model.dual_coef_, [[-0.75, 0.75]])


@pytest.mark.parametrize("rows", [40, 600])
@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
@pytest.mark.parametrize("name", NAMES[1:])
def test_agrees_with_scikit_learn(name, kernel, rows):
    X, y = data(name, rows)
    X = (X - X.mean(axis=0)) / X.std(axis=0) / 2 + 0.7
    params = {"kernel": kernel, "coef0": 1.0, "gamma": 0.2, "nu": 0.61, "tol": 1e-7}
    if name == "SVR":
        del params["nu"]
    ours, theirs = (getattr(m, name)(**params).fit(X, y) for m in (svm_core, svm))
    expected = scores(theirs, X + 0.1)
    assert_allclose(scores(ours, X + 0.1), expected, atol=2e-3 * np.abs(expected).max())
    assert_allclose(ours.intercept_, theirs.intercept_, atol=2e-3, rtol=2e-3)
    assert len(np.setxor1d(ours.support_, theirs.support_)) <= rows / 200
    assert_allclose(scores(pickle.loads(pickle.dumps(ours)), X), scores(ours, X))


@pytest.mark.parametrize("name", ["SVR", "OneClassSVM"])
def test_sample_weights_agree_with_scikit_learn(name):
    X, y = data(name, 200)
    weights = np.random.default_rng(0).uniform(0.2, 3, 200)
    ours, theirs = (getattr(m, name)(tol=1e-7).fit(X, y, weights) for m in (svm_core, svm))
    assert_allclose(scores(ours, X), scores(theirs, X), atol=1e-3)


@pytest.mark.parametrize(
    ("name", "params"),
    [
        ("SVC", {"class_weight": "balanced", "break_ties": True}),
        ("SVC", {"kernel": "linear", "decision_function_shape": "ovo"}),
        ("NuSVC", {"nu": 0.6, "decision_function_shape": "ovo"}),
    ],
)
def test_several_classes_agree_with_scikit_learn(name, params):
    X, y = data(name, 203, classes=4)
    y = np.array(list("dbca"))[y]
    ours, theirs = (getattr(m, name)(tol=1e-8, **params).fit(X, y) for m in (svm_core, svm))
    assert_array_equal(ours.predict(X * 1.3), theirs.predict(X * 1.3))
    assert_allclose(ours.decision_function(X), theirs.decision_function(X), atol=2e-3)
    for attribute in ("support_", "n_support_", "dual_coef_", "intercept_", "coef_"):
        if hasattr(theirs, attribute):
            assert_allclose(getattr(ours, attribute), getattr(theirs, attribute), atol=5e-3)


@pytest.mark.parametrize("nu", [0.2, 0.5, 0.9])
@pytest.mark.parametrize("Model", [NuSVC, NuSVR, OneClassSVM])
def test_nu_lies_between_the_shares_at_the_bound_and_of_support_vectors(Model, nu):
    X, y = data(Model.__name__, 200)
    alpha = np.abs(Model(nu=nu).fit(X, y).dual_coef_[0])
    assert np.mean(alpha == alpha.max()) * len(alpha) <= nu * 200 + 1e-9 <= len(alpha) + 1e-6


@pytest.mark.parametrize("rows", [100, 1500])
def test_rounding_makes_no_outliers(rows):
    X, _ = data("OneClassSVM", rows)
    assert np.mean(OneClassSVM(nu=0.02, gamma=0.3).fit_predict(X) < 0) <= 0.02


@pytest.mark.parametrize("selection", ["second-order", "most-violating", "random"])
@pytest.mark.parametrize("name", NAMES[1:])
def test_a_trace_climbs_to_the_fit_and_closes_the_gap(name, selection):
    X, y = data(name, 50)
    model = getattr(svm_core, name)(kernel="linear", tol=1e-5).fit(X + 9, y)
    trace = trace_smo(model, X + 9, y, selection)
    end = trace[-1]
    f = ((X + 9) @ (end.coef @ (X + 9)) + end.b) / (end.level if name == "NuSVC" else 1)
    assert trace.converged
    assert_allclose(f, scores(model, X + 9), atol=2e-3)
    assert (np.diff(trace.duals) >= -1e-9).all()
    assert (trace.primals >= trace.duals - 1e-7).all()
    assert end.primal == pytest.approx(end.dual, rel=1e-3)
    changed = np.flatnonzero(trace[1].alpha != trace[0].alpha)
    assert changed.tolist() == sorted(trace[1].pair)


def test_a_trace_follows_one_pair_of_several_classes():
    X, y = data("SVC", 90, classes=3)
    model = SVC(tol=1e-6).fit(X, y)
    assert -trace_smo(model, X, y, classes=(0, 2))[-1].b == pytest.approx(
        model.intercept_[1], abs=1e-4
    )
    with pytest.raises(InputError, match="classes="):
        trace_smo(model, X, y)


def test_a_nu_step_needs_two_points_of_one_side():
    with pytest.raises(InputError, match="one side"):
        trace_smo(NuSVC(), [[0], [1], [2], [3]], [0, 0, 1, 1], pairs=[(0, 3)])


def test_the_sigmoid_is_the_most_likely_one():
    rng = np.random.default_rng(0)
    signs = rng.choice([-1.0, 1.0], 300, p=[0.7, 0.3])
    f = signs + rng.normal(0, 1.2, 300)
    counts = (signs > 0).sum(), (signs < 0).sum()
    targets = np.where(signs > 0, (counts[0] + 1) / (counts[0] + 2), 1 / (counts[1] + 2))
    soft = np.tile(f, 2)[:, None], np.repeat([1, 0], 300), np.append(targets, 1 - targets)
    reference = LogisticRegression(C=1e12, tol=1e-10).fit(*soft)
    expected = reference.coef_[0, 0], reference.intercept_[0]
    assert_allclose(fit_sigmoid(f, signs, np.ones(300)), expected, atol=1e-4)


def test_coupling_recovers_consistent_probabilities():
    p = np.array([0.1, 0.2, 0.3, 0.4])
    i, j = np.triu_indices(4, 1)
    coupled = probabilities(np.log(p[j] / p[i])[None], np.tile([1.0, 0], (6, 1)), np.arange(4))
    assert_allclose(coupled[0], p, atol=3e-3)


@pytest.mark.parametrize("name", ["SVC", "NuSVC"])
def test_probabilities_are_close_to_scikit_learns_calibration(name):
    X, y = make_moons(1000, noise=0.35, random_state=0)
    ours = getattr(svm_core, name)(probability=True, random_state=0).fit(X, y)
    theirs = CalibratedClassifierCV(getattr(svm, name)(), ensemble=False).fit(X, y)
    assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=0.03)


@pytest.mark.parametrize(
    ("name", "classes", "scoring"),
    [
        ("SVC", 4, "accuracy"),
        ("SVC", 3, "balanced_accuracy"),
        ("SVR", 0, "neg_mean_squared_error"),
        ("NuSVR", 0, "neg_mean_squared_error"),
    ],
)
def test_the_search_agrees_with_scikit_learn(name, classes, scoring):
    X, y = data(name, 150, classes)
    log2_C, log2_gamma = [-2, 0, 2, 6], [-5, -1]
    cells = {"C": np.exp2(log2_C), "gamma": np.exp2(log2_gamma)}
    theirs = GridSearchCV(getattr(svm, name)(tol=1e-7), cells, cv=3, scoring=scoring).fit(X, y)
    ours = grid_search(getattr(svm_core, name)(tol=1e-7), X, y, log2_C, log2_gamma, 3, scoring)
    assert_allclose(ours.scores.ravel(), theirs.cv_results_["mean_test_score"], atol=1e-3)


@pytest.mark.parametrize("Model", [SVC, NuSVC, SVR, NuSVR, OneClassSVM, KernelLDA])
def test_works_in_a_pipeline_under_a_search(Model):
    X, y = data(Model.__name__, 90)
    pipeline = make_pipeline(StandardScaler(), Model())
    scoring = "accuracy" if Model is OneClassSVM else None
    name = f"{Model.__name__.lower()}__gamma"
    search = GridSearchCV(pipeline, {name: [0.1, 100]}, cv=3, scoring=scoring, error_score="raise")
    assert search.fit(X, y).best_params_ == {name: 0.1}


def expected_failures(estimator):
    if getattr(estimator, "probability", False):
        reason = "Calibration deals rows into folds, so a repeated row can land in several."
        return {"check_sample_weight_equivalence_on_dense_data": reason}
    return {}


# Weights equal repeats only for a fixed γ ("scale" counts each row once), and to within tol.
EXACT = {"gamma": 0.5, "tol": 1e-9}


@parametrize_with_checks(
    [
        *(Model(**EXACT) for Model in (SVC, SVR, NuSVR, OneClassSVM)),
        NuSVC(nu=0.3, **EXACT),
        SVC(kernel="precomputed", tol=1e-9),
        SVC(probability=True, **EXACT),
        KernelLDA(),
    ],
    expected_failed_checks=expected_failures,
    xfail_strict=True,
)
@pytest.mark.filterwarnings("ignore")
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


def test_many_classes_score_the_same_when_their_matrix_does_not_fit():
    X, y = data("SVC", 420, classes=7)
    roomy, tight = (
        grid_search(SVC(tol=1e-6), X, y, [-1, 1, 3], [-2], cv=3, memory_mb=megabytes).scores
        for megabytes in (100, 0.2)
    )
    assert_allclose(tight, roomy, atol=1e-12)

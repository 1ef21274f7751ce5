"""Inputs that trouble other SVM libraries, and others of each one's kind."""

import json
import warnings
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import make_blobs, make_moons
from sklearn.exceptions import ConvergenceWarning

import svm_core
from svm_core import (
    SVC,
    IndefiniteKernelWarning,
    InputError,
    NuSVC,
    NuSVR,
    OneClassSVM,
    grid_search,
    roc,
    trace_smo,
)

CASES = json.loads((Path(__file__).parents[1] / "data/hard-inputs.json").read_text("utf-8"))
BY_ID = {case["id"]: case for case in CASES}
FITTED = {
    name: case
    for name, case in BY_ID.items()
    if case["estimator"] and name != "nu-svc-class-weight-ignored"
}


def fit(case):
    params = dict(case["params"])
    if "class_weight" in params:
        params["class_weight"] = {int(k): v for k, v in params["class_weight"].items()}
    Model = getattr(svm_core, case["estimator"])
    return Model(**params).fit(case["X"], case["y"], **case.get("fit_params", {}))


def alpha_of(model, count):
    alpha = np.zeros(count)
    alpha[model.support_] = np.abs(model.dual_coef_[0])
    return alpha


MEASURES = {
    "decision": lambda model, X: model.decision_function(X),
    "predict": lambda model, X: model.predict(X),
    "alpha": lambda model, X: alpha_of(model, len(X)),
    "unscaled_alpha": lambda model, X: alpha_of(model, len(X)) / np.abs(model.dual_coef_).max(),
    "alpha_over_nu_n": lambda model, X: alpha_of(model, len(X)) / (model.nu * len(X)),
    "decision_over_nu_n": lambda model, X: model.decision_function(X) / (model.nu * len(X)),
    "w": lambda model, X: model.coef_[0],
    "b": lambda model, X: model.intercept_[0],
    "boundary_x": lambda model, X: -model.intercept_[0] / model.coef_[0, 0],
}


@pytest.mark.filterwarnings("ignore::svm_core.IndefiniteKernelWarning")
@pytest.mark.parametrize("case", FITTED.values(), ids=FITTED)
def test_known_answer(case):
    expected = case["expected"]
    if expected.get("error"):
        with pytest.raises(InputError, match=r"two classes|above 0|at most 0.5,"):
            fit(case)
        return
    model = fit(case)
    assert model.converged_
    for name in expected.keys() & MEASURES.keys():
        actual = MEASURES[name](model, case["X"])
        assert_allclose(actual, expected[name], atol=expected.get("tol", 1e-3), err_msg=name)
    if "dual_objective" in expected:
        dual = trace_smo(model, case["X"], case["y"])[-1].dual
        assert -dual == pytest.approx(expected["dual_objective"], abs=expected["tol"])


def test_scale_keeps_scikit_learns_definition():
    assert fit(BY_ID["gamma-scale-constant-column"]).gamma_ == pytest.approx(4.882122e-07)


def test_an_indefinite_kernel_is_reported():
    with pytest.warns(IndefiniteKernelWarning, match="PSD"):
        fit(BY_ID["sigmoid-not-psd"])


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("features", [2, 20])
def test_distance_from_the_origin_changes_nothing(kernel, features):
    X, y = make_blobs(200, features, centers=2, cluster_std=8, random_state=1)
    model = SVC(kernel=kernel, gamma=0.01, tol=1e-6)
    near = model.fit(X, y).decision_function(X)
    assert_allclose(model.fit(X + 1e8, y).decision_function(X + 1e8), near, atol=1e-4)


def test_one_wild_row_does_not_blur_the_rest():
    X, y = make_moons(300, noise=0.3, random_state=0)
    model = SVC(kernel="linear", C=10, tol=1e-5)
    without = model.fit(X, y).decision_function(X)
    model.fit(np.vstack([X, [0, -1e8]]), np.append(y, 1))
    assert model.converged_
    assert_allclose(model.decision_function(X), without, atol=1e-3)


@pytest.mark.parametrize("rows", [100, 2000])
@pytest.mark.parametrize(("C", "scale"), [(1e8, 1), (1, 1e4), (1e-8, 1e8), (1e20, 1e-6)])
def test_huge_C_or_scale_reaches_the_least_hinge_loss(C, scale, rows):
    X, y = make_moons(rows, noise=0.3, random_state=0)
    limit = SVC(kernel="linear", C=1e5, tol=1e-5).fit(X, y).decision_function(X)
    model = SVC(kernel="linear", C=C).fit(X * scale, y)
    assert model.converged_
    assert_allclose(model.decision_function(X * scale), limit, atol=0.05)


@pytest.mark.parametrize("C", [1e16, 1e300])
def test_C_beyond_floating_point_gives_the_limit_and_says_so(C):
    case = BY_ID["huge-C-overlap"]
    with pytest.warns(ConvergenceWarning, match="too large for floating point"):
        model = SVC(kernel="linear", C=C).fit(case["X"], case["y"])
    assert not model.converged_
    assert_allclose(model.decision_function(case["X"]), case["expected"]["decision"], atol=2e-3)


def test_an_unreachable_tolerance_ends_with_a_warning():
    X, y = make_moons(400, noise=0.3, random_state=0)
    with pytest.warns(ConvergenceWarning, match="tol"):
        model = SVC(C=100, tol=1e-18).fit(X, y)
    reference = SVC(C=100, tol=1e-8).fit(X, y)
    assert_allclose(model.decision_function(X), reference.decision_function(X), atol=1e-5)


def test_overflow_is_refused():
    with pytest.raises(InputError, match="overflow"):
        SVC(kernel="poly", degree=40, gamma=1).fit([[1e9], [-2e9]], [0, 1])


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf", "sigmoid"])
def test_identical_rows_predict_the_majority(kernel):
    with warnings.catch_warnings(action="ignore", category=IndefiniteKernelWarning):
        model = SVC(kernel=kernel).fit(np.zeros((500, 2)), np.arange(500) % 5 == 0)
    assert_allclose(model.decision_function([[0, 0]]), -1)


def test_zero_weights_are_deleted_rows():
    X, y = make_moons(120, noise=0.3, random_state=0)
    weights = np.arange(120) % 3 > 0
    weighted = SVC(class_weight="balanced").fit(X, y, weights)
    deleted = SVC(class_weight="balanced").fit(X[weights], y[weights])
    assert_array_equal(weighted.decision_function(X), deleted.decision_function(X))
    assert_array_equal(X[weighted.support_], deleted.support_vectors_)


@pytest.mark.parametrize(("weight", "C"), [(1e30, 1), (1e300, 1), (1e300, 1e10)])
def test_one_enormous_weight(weight, C):
    model = SVC(kernel="linear", C=C).fit([[0], [1], [2]], [0, 1, 0], [weight, 1, 1])
    assert_allclose(model.decision_function([[0], [1], [2]]), -1, atol=1e-3)


def test_a_far_row_does_not_hide_the_hard_margin():
    model = SVC(kernel="linear", C=np.inf).fit([[0], [1], [1e7]], [0, 1, 1])
    assert_allclose(model.decision_function([[0], [1]]), [-1, 1], atol=1e-3)


def test_a_little_asymmetry_is_found():
    K = np.eye(1000)
    K[1, 2] = 0.5
    with pytest.raises(InputError, match="symmetric"):
        SVC(kernel="precomputed").fit(K, np.arange(1000) % 2)


def test_nu_svc_has_no_class_weight_to_ignore():
    case = BY_ID["nu-svc-class-weight-ignored"]
    with pytest.raises(TypeError, match="class_weight"):
        fit(case)
    model = NuSVC(kernel="linear", nu=0.6).fit(case["X"], case["y"])
    for name in ("unscaled_alpha", "w", "b"):
        assert_allclose(MEASURES[name](model, case["X"]), case["expected"][name], atol=1e-3)


def test_every_pair_of_classes_limits_nu():
    with pytest.raises(InputError, match=r"at most 0\.4,"):
        NuSVC(nu=0.45).fit(np.arange(14.0)[:, None], [0] * 4 + [1] * 8 + [2] * 2)


def test_nu_at_its_limit_survives_the_folds_of_calibration():
    case = BY_ID["nu-at-feasibility-limit"]
    model = NuSVC(kernel="linear", probability=True, random_state=0).fit(case["X"], case["y"])
    assert (np.diff(model.predict_proba(case["X"])[:, 1]) > 0).all()


@pytest.mark.parametrize("rows", [40, 1500])
def test_a_nu_that_leaves_no_margin_is_refused(rows):
    with pytest.raises(InputError, match="Raise ν"):
        NuSVC(kernel="linear", nu=0.05).fit(*make_moons(rows, noise=0.4, random_state=0))


def test_a_thin_margin_is_solved_as_exactly_as_a_wide_one():
    X, y = make_moons(200, noise=0.3, random_state=0)
    model = NuSVC(nu=0.15).fit(X, y)
    C = np.abs(model.dual_coef_).max()
    assert C > 1000
    exact = SVC(C=C, tol=1e-6).fit(X, y)
    assert_allclose(model.decision_function(X), exact.decision_function(X), atol=0.02, rtol=0.01)


@pytest.mark.parametrize("scale", [1e-6, 1e6])
@pytest.mark.parametrize("model", [NuSVC(kernel="linear"), OneClassSVM(kernel="linear")])
def test_the_scale_of_features_does_not_change_a_nu_model(model, scale):
    X, y = make_moons(100, noise=0.2, random_state=0)
    usual = model.fit(X + 3, y).coef_
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        scaled = model.fit((X + 3) * scale, y).coef_
    assert_allclose(scaled / np.linalg.norm(scaled), usual / np.linalg.norm(usual), atol=0.01)


@pytest.mark.parametrize(("scale", "offset"), [(1e-7, 0), (1, 1e12)])
def test_tiny_or_offset_targets_are_fitted_like_any_others(scale, offset):
    X = np.linspace(0, 6, 80)[:, None]
    y = np.sin(X[:, 0])
    usual = NuSVR().fit(X, y).predict(X)
    fitted = NuSVR(C=scale).fit(X, y * scale + offset).predict(X)
    assert_allclose((fitted - offset) / scale, usual, atol=5e-3)


@pytest.mark.parametrize("seed", range(8))
def test_probabilities_never_fall_as_the_score_rises(seed):
    model = fit(BY_ID["proba-contradicts-predict"]).set_params(random_state=seed)
    X = np.linspace(-1, 6, 50)[:, None]
    model.fit([[0], [1], [4], [5]], [-1, -1, 1, 1])
    order = model.decision_function(X).argsort()
    assert (np.diff(model.predict_proba(X)[order, 1]) >= 0).all()


def test_scores_favour_the_greater_label_whichever_comes_first():
    case = BY_ID["label-order-flips-sign"]
    model = SVC(**case["params"]).fit(case["X"][::-1], case["y"][::-1])
    assert roc(case["y"], model.decision_function(case["X"])).auc == 1


def test_a_tied_vote_goes_to_the_first_class():
    case = BY_ID["ovo-vote-tie"]
    model, expected = fit(case).set_params(decision_function_shape="ovo"), case["expected"]
    scores = model.decision_function(case["X_test"])[0]
    assert_allclose(scores, list(expected["pairwise"].values()), atol=expected["tol"])
    assert model.predict(case["X_test"]).tolist() == expected["predict_sorted_order"]


def test_a_class_smaller_than_the_folds_is_named():
    case = BY_ID["cv-class-smaller-than-k"]
    with pytest.raises(InputError, match="Class 1 has 1 rows"):
        grid_search(SVC(**case["params"]), case["X"], case["y"], [0], [0], cv=3)


@pytest.mark.parametrize(("rows", "C"), [(150, 2**-8), (1500, 2**-13)])
def test_rounding_does_not_choose_b_when_every_alpha_is_at_C(rows, C):
    y = (np.arange(rows) < rows * 4 / 15) * 1
    for seed in range(8):
        X = np.random.default_rng(seed).normal(size=(rows, 2)) + 2 * y[:, None]
        assert SVC(class_weight="balanced", C=C, gamma=0.5).fit(X, y).score(X, y) > 0.8


def test_an_exact_w_of_zero():
    with pytest.raises(InputError, match="Raise ν"):
        NuSVC(kernel="linear").fit([[0], [2], [-1], [2], [1], [0]], [0, 1] * 3)
    assert (OneClassSVM(kernel="linear").fit_predict([[-1], [1], [2], [-2]]) == 1).all()

"""Every identity and claim in the lessons, checked on the numbers that the lesson shows."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize
from sklearn.metrics import balanced_accuracy_score, roc_auc_score

from svm_core import SVC, KernelLDA, mercer_check, trace_smo
from svm_core.kernels import RBF
from svm_lab.components.board.solving import only_fit
from svm_lab.features.lessons.demos.duality import objectives
from svm_lab.features.lessons.demos.lift import Plane, lifted
from svm_lab.features.lessons.demos.soft_margin import LOSSES
from tests.driving import (
    drawn,
    frame,
    send,
    stroke,
    with_settings,
)
from tests.features.test_lessons import at, facts

near = lambda value, tolerance=1e-3: pytest.approx(value, abs=tolerance)  # noqa: E731


def readings_of(lessons):
    return only_fit(lessons.board.scene).readings


def test_no_line_beats_the_svm():
    lessons = at("1-street/which-line")
    for end in np.random.default_rng(0).uniform(-2.5, 2.5, (40, 2)):
        stroke(lessons, "", lessons.visit.demo.handles[0].copy(), end)
        assert facts(lessons)["own_width"] <= facts(lessons)["width"]


@pytest.mark.parametrize("scale", [0.25, 1, 4])
def test_rescaling_changes_the_scores_and_not_the_street(scale):
    lessons = with_settings(at("1-street/rescale"), scale=scale)
    assert facts(lessons)["nearest_score"] == near(scale)
    assert facts(lessons)["street"] == near(readings_of(lessons).width)


def test_the_projection_is_two_over_the_norm():
    known = facts(at("1-street/width"))
    assert known["projected"] == near(2 / np.hypot(known["w1"], known["w2"])) == known["width"]


def test_only_support_vectors_matter():
    lessons = at("1-street/support")
    after = facts(lessons)
    send(lessons, "undo")
    assert after["points"] == after["support"] < facts(lessons)["points"]
    assert [after[k] for k in ("w1", "w2", "b")] == near(
        [facts(lessons)[k] for k in ("w1", "w2", "b")]
    )


def test_a_dragged_point_passes_through_the_three_cases():
    lessons, seen = at("2-soft-margin/three-cases"), []
    for x in np.linspace(2.6, -1, 40):
        stroke(lessons, "move", lessons.board.scene.points.X[0], (x, 0.4))
        known = facts(lessons)
        seen.append(known["its_case"])
        assert known["its_slack"] == near(max(0, 1 - known["its_margin"]), 2e-3)
    assert list(dict.fromkeys(seen)) == ["α = 0", "0 < α < C", "α = C"]


def test_a_larger_C_trades_slack_for_norm_up_to_the_hard_margin():
    lessons = at("2-soft-margin/sweep")
    path = [facts(with_settings(lessons, C=C)) for C in np.geomspace(0.01, 1e4, 13)]
    assert (np.diff([known["slack"] for known in path]) <= 1e-3).all()
    assert (np.diff([known["half_norm"] for known in path]) >= -1e-3).all()
    assert facts(with_settings(lessons, hard_margin=True))["width"] == near(path[-1]["width"])


def test_each_surrogate_is_convex_and_above_the_zero_one_loss():
    margins = np.linspace(-5, 5, 201)
    zero_one, *surrogates = (loss(margins) for loss in LOSSES.values())
    assert all((s >= zero_one).all() and (np.diff(s, 2) > -1e-9).all() for s in surrogates)
    known = facts(at("2-soft-margin/losses"))
    assert known["hinge"] == near(known["slack"])


def test_the_l2_ball_finds_the_svm_and_the_l1_ball_drops_a_feature():
    lessons = at("2-soft-margin/norms")
    known = facts(lessons)
    assert (known["lp_w1"], known["lp_w2"]) == near((known["w1"], known["w2"]), 3e-3)
    assert facts(with_settings(lessons, p=1))["lp_w2"] == 0


def test_the_plane_cuts_the_bowl_in_the_boundary():
    lessons = at("3-kernels/lift")
    stroke(lessons, "move", lessons.board.scene.points.X[0], (1.4, 0.6))
    readings, shown = readings_of(lessons), frame(lessons)
    plane = Plane.of(readings)
    cut = plane.cut()
    assert_allclose(cut @ plane.w + plane.b, 0, atol=1e-9)
    assert_allclose(cut, lifted(cut[:, :2]), atol=1e-9)
    assert_allclose(readings.f(cut[:, :2]), 0, atol=1e-9)
    assert_allclose(drawn(shown, "cut", "lift"), lessons.visit.demo.seen(cut))
    boundary = drawn(shown, "boundary")
    assert_allclose(plane.above(boundary), lifted(boundary), atol=2e-3)
    flat = SVC(kernel="linear", C=10, tol=1e-6).fit(lifted(readings.X), readings.y)
    assert_allclose(flat.coef_[0], plane.w, atol=1e-3)


@pytest.mark.parametrize("degree", range(1, 9))
def test_the_long_way_equals_the_kernel(degree):
    known = facts(with_settings(at("3-kernels/trick"), degree=degree))
    assert known["long_way"] == pytest.approx(known["short_way"]) == (known["dot"] + 1) ** degree


def test_gamma_is_one_over_twice_the_squared_width_and_a_large_one_overfits():
    lessons = at("3-kernels/four")
    wild = facts(lessons)
    assert RBF(20.0)(np.zeros((1, 1)), np.array([[wild["sigma"]]])) == near(np.exp(-0.5))
    assert facts(with_settings(lessons, gamma=0.2))["test"] > wild["test"] + 0.05


@pytest.mark.parametrize("blend", ["sum", "product", "wrapped"])
def test_the_closure_rules_keep_mercers_condition(blend):
    lessons = with_settings(at("3-kernels/mercer"), blend=blend, blend_weight=0.7, second="poly")
    readings = readings_of(lessons)
    assert facts(lessons)["negatives"] == 0
    assert mercer_check(readings.kernel, readings.X).is_psd


def test_no_gamma_mends_a_stretched_axis():
    lessons = at("3-kernels/scaling")
    plain = facts(with_settings(at("3-kernels/scaling"), stretch=1))["test"]
    tried = [
        facts(with_settings(lessons, gamma=gamma))["test"] for gamma in (0.01, 0.1, 1, 10, 100)
    ]
    assert max(tried) < plain - 0.08


def test_weak_duality_and_the_gap_as_a_sum_of_products():
    lessons, rng = at("4-duality/kkt"), np.random.default_rng(0)
    for _ in range(60):
        send(lessons, "set", name=f"alpha{rng.integers(1, 5)}", value=rng.random())
        known, values = facts(lessons), frame(lessons)["values"]
        alpha, margins = values["alpha"], values["y"] * values["f"]
        slack = np.maximum(0, 1 - margins)
        assert alpha @ values["y"] == near(0, 1e-9)
        assert known["dual"] <= known["optimum"] + 1e-6 <= known["primal"] + 1e-3
        assert alpha @ (margins - 1 + slack) + (1 - alpha) @ slack == near(known["gap"])
    send(lessons, "press-button", name="solve")
    assert (facts(lessons)["gap"], facts(lessons)["violators"]) == (near(0), 0)


def test_the_dual_function_is_the_lagrangians_minimum():
    readings = replace(readings_of(at("4-duality/dual")), alpha=np.array([0.6, 0.3, 0, 0.5, 0.4]))
    X, y, alpha = readings.X, readings.y, readings.alpha

    def lagrangian(v):
        w, b, slack = v[:2], v[2], v[3:]
        return w @ w / 2 + slack.sum() - (1 - alpha) @ slack - alpha @ (y * (X @ w + b) - 1 + slack)

    best = minimize(lagrangian, np.zeros(8))
    assert (best.fun, *best.x[:2]) == near((objectives(readings)[0], *readings.w))


def test_free_support_vectors_give_b_and_the_mean_of_all_does_not():
    known = facts(at("4-duality/bias"))
    assert known["free_y"] - known["free_sum"] == near(known["b"])
    assert abs(known["mean_b"] - known["b"]) > 0.05


def test_the_formulas_of_a_step():
    readings = readings_of(at("5-smo/race"))
    X, y, K, C = readings.X, readings.y, readings.kernel(readings.X, readings.X), 1
    trace = trace_smo(SVC(gamma=0.3, C=C), X, y, "random")
    for before, after in zip(trace, list(trace)[1:], strict=False):
        (i, j), step, alpha = after.pair, after.step, before.alpha
        E = K @ before.coef + before.b - y
        eta, d, s = K[i, i] + K[j, j] - 2 * K[i, j], alpha[j] - alpha[i], alpha[i] + alpha[j]
        L, H = (max(0, d), min(C, C + d)) if y[i] != y[j] else (max(0, s - C), min(C, s))
        top = alpha[j] + y[j] * (E[i] - E[j]) / eta
        t = y[j] * (after.alpha[j] - alpha[j])
        assert (step.eta, step.L, step.H, step.clipped) == near(
            (eta, L, H, np.clip(top, L, H)), 1e-7
        )
        assert after.dual - before.dual == near(t * (E[i] - E[j]) - eta * t**2 / 2, 1e-9)


def test_the_first_step_of_the_race_moves_two_alphas():
    known = facts(at("5-smo/race"))
    assert (known["step"], known["support"]) == (1, 2)
    assert known["second_order"] < known["most_violating"] < known["random"]


def test_a_wider_tube_has_fewer_support_vectors():
    lessons = at("6-beyond/tube")
    assert facts(lessons)["support"] < facts(with_settings(lessons, epsilon=0.1))["support"]


def test_regressions_b_and_its_indifference_to_how_far_out():
    lessons = at("6-beyond/two-slacks")
    readings, slope = readings_of(lessons), facts(lessons)["w1"]
    free = readings.cases == 1
    implied = readings.y - np.sign(readings.coef) * readings.level - (readings.scores - readings.b)
    assert free.any()
    assert implied[free] == near(readings.b)
    spot = lessons.board.scene.points.X[readings.margins.argmax()]
    stroke(lessons, "move", spot, (spot[0], 3))
    assert facts(lessons)["w1"] == near(slope)


@pytest.mark.parametrize("task", ["classify", "regress", "novelty"])
def test_nu_runs_between_the_two_shares(task):
    lessons = with_settings(at("6-beyond/nu"), task=task)
    for nu in (0.1, 0.35, 0.6, 1):
        known = facts(with_settings(lessons, nu=nu))
        assert known["slack_share"] <= nu <= known["support_share"]


def test_the_vote_has_its_grey_patch():
    assert (frame(at("6-beyond/votes"))["shading"]["hues"] == 5).mean() > 0.02


def test_the_bumps_add_up_to_f():
    shown = frame(with_settings(at("7-methods/bumps"), bumps=16))
    assert_allclose(drawn(shown, "sum"), drawn(shown, "whole"), atol=1e-9)


def test_the_formula_of_kernel_lda():
    lessons = at("7-methods/lda")
    readings = readings_of(lessons)
    K, y = readings.kernel(readings.X, readings.X), readings.y
    means = np.array([K[y == label].mean(axis=0) for label in (-1, 1)])
    apart = K - means[(y > 0) * 1]
    ridge = KernelLDA().alpha * (K.trace() - K.sum() / len(K))
    c = np.linalg.lstsq(apart.T @ apart + ridge * K, means[1] - means[0], rcond=1e-12)[0]
    assert np.corrcoef(K @ c, frame(lessons)["values"]["f"])[0, 1] > 1 - 1e-6
    assert facts(lessons)["lda_test"] < 0.6 < 0.95 < facts(lessons)["kernel_lda_test"]


def test_ninety_percent_finds_nothing():
    known = facts(at("8-judging/ninety"))
    assert (known["accuracy"], known["recall"]) == (0.9, 0)


def test_auc_is_a_chance_and_labels_give_balanced_accuracy():
    lessons = at("8-judging/auc")
    test, known = lessons.board.scene.test_points, facts(lessons)
    f = readings_of(lessons).f(test.X)
    assert known["auc"] == near(np.mean(f[test.y > 0, None] > f[test.y < 0]), 1e-9)
    labels = np.sign(f)
    assert (
        known["label_auc"]
        == near(roc_auc_score(test.y, labels))
        == balanced_accuracy_score(test.y, labels)
    )
    weighted = facts(with_settings(lessons, weight_plus=9))
    assert weighted["auc"] == near(known["auc"], 0.01)


def test_C_moves_the_score_much_and_the_distance_little():
    lessons = at("8-judging/probe")
    low, high = facts(lessons), facts(with_settings(lessons, C=1))
    assert low["score"] < high["score"] / 1.5
    assert low["distance"] == near(high["distance"], 0.25)

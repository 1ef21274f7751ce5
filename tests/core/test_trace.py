import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import make_moons
from sklearn.metrics.pairwise import rbf_kernel

from svm_core import SVC, InputError, NotSeparableError, trace_smo

X, labels = make_moons(60, noise=0.25, random_state=0)
y = 2 * labels - 1
K = rbf_kernel(X, gamma=1)
MODEL = SVC(C=2, gamma=1)


def test_one_clipped_step_by_hand():
    trace = trace_smo(SVC(kernel="linear", C=0.25), [[0], [2]], [-1, 1])
    start, end = trace
    assert (start.pair, start.dual, start.b) == (None, 0, 0)
    assert end.pair == (1, 0)
    step = end.step
    assert (step.errors, step.eta, step.L, step.H) == ((-1, 1), 4, 0, 0.25)
    assert (step.unclipped, step.clipped, step.was_clipped) == (0.5, 0.25, True)
    assert (end.b, end.dual, end.primal) == (-0.5, 0.375, 0.375)


@pytest.mark.parametrize("selection", ["second-order", "most-violating", "random"])
def test_each_step_follows_platts_formulas(selection):
    states = list(trace_smo(MODEL, X, y, selection, max_steps=80))
    for old, new in zip(states, states[1:], strict=False):  # noqa: RUF007
        (i, j), step, a = new.pair, new.step, old.alpha
        E = K @ (a * y) + old.b - y
        eta = K[i, i] + K[j, j] - 2 * K[i, j]
        if y[i] == y[j]:
            L, H = max(0, a[i] + a[j] - 2), min(2, a[i] + a[j])
        else:
            L, H = max(0, a[j] - a[i]), min(2, 2 + a[j] - a[i])
        unclipped = a[j] + y[j] * (E[i] - E[j]) / eta
        assert_allclose(
            [*step.errors, step.eta, step.L, step.H, step.unclipped, new.alpha[j]],
            [E[i], E[j], eta, L, H, unclipped, np.clip(unclipped, L, H)],
            atol=1e-8,
        )
        assert step.reason == selection
        assert_array_equal(np.delete(new.alpha, [i, j]), np.delete(a, [i, j]))


@pytest.mark.parametrize("selection", ["second-order", "most-violating"])
def test_rules_choose_what_they_claim(selection):
    trace = trace_smo(MODEL, X, y, selection)
    for k in range(1, 30):
        a, (i, j) = trace[k - 1].alpha, trace[k].pair
        E = K @ (a * y) - y
        may_rise, may_fall = np.where(y > 0, a < 2, a > 0), np.where(y > 0, a > 0, a < 2)
        merit = E - E[i]
        if selection == "second-order":
            merit = merit * abs(merit) / np.maximum(2 - 2 * K[i], 1e-12)
        assert E[i] == pytest.approx(E[may_rise].min())
        assert merit[j] == pytest.approx(merit[may_fall].max())


def test_all_rules_reach_the_same_optimum():
    duals = [trace_smo(MODEL, X, y, rule)[-1].dual for rule in ("second-order", "random")]
    assert duals[0] == pytest.approx(duals[1], rel=1e-5)


def test_given_pairs_overrule_the_rule():
    plain = trace_smo(MODEL, X, y)
    steered = trace_smo(MODEL, X, y, pairs={3: (7, 8)})
    assert [steered[k].pair for k in (1, 2, 3, 4)] == [*(plain[k].pair for k in (1, 2, 3)), (7, 8)]
    assert steered[4].step.reason == "given"
    assert steered.converged
    assert trace_smo(MODEL, X, y, pairs=[(0, 1), (2, 3)])[2].pair == (2, 3)


@pytest.mark.parametrize("pair", [(1, 1), (0, 60), (-1, 2)])
def test_impossible_pairs_are_refused(pair):
    with pytest.raises(InputError, match="two different"):
        trace_smo(MODEL, X, y, pairs=[pair])


def test_a_trace_stops_at_its_cap():
    trace = trace_smo(SVC(kernel="linear", C=1e9), X, y)
    assert (len(trace), trace.converged) == (100_001, False)
    assert trace[54_321].alpha @ y == pytest.approx(0, abs=1e-6)


def test_hard_margin_primal_is_infinite_until_feasible():
    trace = trace_smo(SVC(C=np.inf, gamma=4), X, y)
    assert trace[1].primal == np.inf
    assert trace[-1].dual <= trace[-1].primal < 1.01 * trace[-1].dual
    with pytest.raises(NotSeparableError):
        trace_smo(SVC(C=np.inf, kernel="linear"), X, y)


def test_zero_curvature_runs_to_the_bound():
    step = trace_smo(SVC(kernel="linear"), [[1], [1]], [0, 1])[1].step
    assert (step.eta, step.unclipped, step.after) == (0, np.inf, (1, 1))


def test_rows_keep_their_numbers_when_some_weigh_nothing():
    trace = trace_smo(SVC(), [[5], [0], [1]], [0, 0, 1], sample_weight=[0, 1, 1])
    assert trace[1].pair == (2, 1)
    assert trace[1].alpha.tolist() == [0, 1, 1]

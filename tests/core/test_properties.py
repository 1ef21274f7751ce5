"""What must hold on any input, checked from the definitions."""

import warnings

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.metrics.pairwise import pairwise_kernels

from svm_core import SVC, InputError, trace_smo

seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)
pytestmark = pytest.mark.filterwarnings("ignore::svm_core.IndefiniteKernelWarning")
TOL = 1e-6


@st.composite
def problems(draw, kernels=("linear", "poly", "rbf")):
    """Points on a coarse lattice, where duplicates, ties and collinear triples are common."""
    coordinate = st.integers(-6, 6).map(lambda k: k / 2)
    X = np.array(draw(st.lists(st.tuples(coordinate, coordinate), min_size=2, max_size=25)))
    labels = st.lists(st.sampled_from([-1, 1]), min_size=len(X) - 2, max_size=len(X) - 2)
    model = SVC(
        kernel=draw(st.sampled_from(kernels)),
        C=draw(st.sampled_from([0.01, 0.1, 1, 10])),
        gamma=draw(st.sampled_from([0.05, 0.3])),
        coef0=1,
        degree=2,
        tol=TOL,
    )
    return model, X, np.array([-1, 1, *draw(labels)])


def gram(model, X):
    params = {"gamma": model.gamma, "coef0": model.coef0, "degree": model.degree}
    return pairwise_kernels(X, metric=model.kernel, filter_params=True, **params)


@seeded
@given(problems(), st.sampled_from(["second-order", "most-violating", "random"]))
def test_every_state_is_feasible_and_bracketed(problem, selection):
    model, X, y = problem
    trace, K = trace_smo(model, X, y, selection, max_steps=60), gram(model, X)
    assert (np.diff(trace.duals) >= -1e-9).all()
    for state in trace:
        coef = state.alpha * y
        assert ((state.alpha >= 0) & (state.alpha <= model.C)).all()
        assert abs(coef.sum()) < 1e-9
        slack = np.maximum(0, 1 - y * (K @ coef + state.b))
        assert state.dual == pytest.approx(state.alpha.sum() - coef @ K @ coef / 2, abs=1e-8)
        assert state.primal == pytest.approx(coef @ K @ coef / 2 + model.C * slack.sum(), abs=1e-7)
        assert state.primal >= state.dual - 1e-8


@seeded
@given(problems(("linear", "poly", "rbf", "sigmoid")))
def test_fit_satisfies_kkt(problem):
    model, X, y = problem
    margins = y * model.fit(X, y).decision_function(X)
    alpha = np.zeros(len(y))
    alpha[model.support_] = np.abs(model.dual_coef_[0])
    assert abs(alpha @ y) < 1e-9
    assert alpha.max() <= model.C
    assert (margins[alpha < model.C] >= 1 - 2 * TOL).all()
    assert (margins[alpha > 0] <= 1 + 2 * TOL).all()


@seeded
@given(problems(("linear", "poly", "rbf", "sigmoid")))
def test_a_finished_trace_is_the_fit(problem):
    model, X, y = problem
    trace = trace_smo(model, X, y)
    assert trace.converged
    traced = gram(model, X) @ (trace[-1].alpha * y) + trace[-1].b
    assert_allclose(traced, model.fit(X, y).decision_function(X), atol=1e-3)


@seeded
@given(
    problems(("linear", "poly", "rbf", "sigmoid")),
    st.sampled_from([1e-12, 1e3, 1e9, 1e15, np.inf]),
    st.sampled_from([1e-9, 1e-3, 1, 1e3, 1e9]),
)
def test_extremes_give_a_finite_model_or_say_why_not(problem, C, scale):
    model, X, y = problem
    with warnings.catch_warnings(record=True, action="always") as caught:
        try:
            model.set_params(C=C, tol=1e-3).fit(X * scale, y)
        except InputError:
            assert np.isinf(C)
            return
    assert np.isfinite(model.decision_function(X * scale)).all()
    assert model.converged_ != any(w.category.__name__ == "ConvergenceWarning" for w in caught)
    assert model.n_iter_ < 10**6

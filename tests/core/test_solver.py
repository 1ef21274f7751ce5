"""The solver's parts, and the general problems that it leaves room for."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import svm
from sklearn.datasets import make_moons
from sklearn.metrics.pairwise import pairwise_kernels

from svm_core import kernels
from svm_core.solver import cholesky
from svm_core.solver.gram import Gram
from svm_core.solver.problem import DualProblem
from svm_core.solver.solve import solve

rng = np.random.default_rng(0)


@pytest.mark.parametrize("features", [1, 2, 7, 30])
@pytest.mark.parametrize("name", ["linear", "poly", "rbf", "sigmoid"])
def test_kernels_match_scikit_learn(name, features):
    A, B = rng.normal(size=(9, features)), rng.normal(size=(700, features))
    params = {"gamma": 0.2, "coef0": 0.7, "degree": 5}
    kernel = kernels.by_name(name, **params)
    expected = pairwise_kernels(A, B, name, filter_params=True, **params)
    assert_allclose(kernel(A, B), expected, rtol=1e-11, atol=1e-14)
    assert_allclose(kernel.diagonal(A), kernel(A, A).diagonal())


def test_gaussians_are_exact_to_the_last_digits():
    x = np.linspace(0, 15, 20_001)
    assert_allclose(kernels.RBF(1.0)(np.zeros((1, 1)), x[:, None])[0], np.exp(-x * x), rtol=1e-15)


@pytest.mark.parametrize("position", [0, 3, 7])
def test_cholesky_gains_and_loses_a_variable(position):
    root = rng.normal(size=(8, 12))
    A, R = root @ root.T, np.zeros((8, 8))
    for size in range(8):
        cholesky.append(R, size, A[size, : size + 1].copy(), 0.0)
    cholesky.remove(R, 8, position, np.empty(8))
    rest = np.delete(np.arange(8), position)
    assert_allclose(R[:7, :7].T @ R[:7, :7], A[np.ix_(rest, rest)], atol=1e-12)


@pytest.mark.parametrize("rows", [50, 400])
def test_two_variables_a_row_and_a_sum_for_each_sign(rows):
    """ν-SVR needs both at once."""
    X, _ = make_moons(rows, noise=0.2, random_state=0)
    z, C, nu = np.sin(3 * X[:, 0]) + rng.normal(0, 0.2, rows), 50.0, 0.4
    signs = np.repeat([1.0, -1.0], rows)
    problem = DualProblem(
        target=np.tile(z, 2),
        lower=np.minimum(0, C * signs),
        upper=np.maximum(0, C * signs),
        start=signs * C * nu / 2,
        rows=np.tile(np.arange(rows), 2),
        groups=np.array([0, rows, 2 * rows]),
    )
    kernel = kernels.RBF(1.0)
    solution = solve(problem, Gram(kernel, X, 200), tol=1e-6)
    f = kernel(X, X) @ solution.state.coef.reshape(2, rows).sum(axis=0) + np.mean(solution.biases)
    assert_allclose(f, svm.NuSVR(C=C, nu=nu, gamma=1, tol=1e-6).fit(X, z).predict(X), atol=2e-3)

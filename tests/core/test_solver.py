"""The solver's parts."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics.pairwise import pairwise_kernels

from svm_core import kernels
from svm_core.solver import cholesky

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

"""Kernels built from parts, Mercer's condition, and kernel LDA."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import svm
from sklearn.datasets import load_iris, make_circles
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import PolynomialFeatures

from svm_core import SVC, InputError, KernelLDA, mercer_check
from svm_core.kernels import RBF, Linear, Polynomial, Sigmoid

X, y = make_circles(120, noise=0.1, factor=0.4, random_state=0)


def test_a_built_kernel_is_its_formula_and_trains():
    kernel = (2 * RBF(1.0) + Linear() * Polynomial(1, 1, 2)).wrapped(lambda X: 2 + X[:, 0])
    g = 2 + X[:, 0]
    K = np.outer(g, g) * (2 * rbf_kernel(X, gamma=1) + X @ X.T * (X @ X.T + 1) ** 2)
    assert_allclose(kernel(X, X), K)
    assert kernel.is_mercer
    assert mercer_check(kernel, X).is_psd
    expected = svm.SVC(kernel="precomputed", tol=1e-7).fit(K, y).decision_function(K)
    assert_allclose(
        SVC(kernel=kernel, tol=1e-7).fit(X, y).decision_function(X), expected, atol=1e-3
    )


@pytest.mark.parametrize("kernel", [RBF(1.0) - Linear(), Sigmoid(1, 0), -1 * Linear()])
def test_differences_and_tanh_are_no_kernels(kernel):
    assert not kernel.is_mercer
    assert not mercer_check(kernel, X).is_psd


def test_the_spectrum_by_hand():
    assert_allclose(
        mercer_check(Linear(), [[3, 0], [0, 1], [0, 1]]).eigenvalues, [9, 2, 0], atol=1e-12
    )


def test_linear_kernel_lda_is_lda():
    flowers, kinds = (part[20:] for part in load_iris(return_X_y=True))
    ours = KernelLDA(kernel="linear", alpha=1e-8).fit(flowers, kinds)
    theirs = LinearDiscriminantAnalysis(solver="eigen").fit(flowers, kinds)
    centred = theirs.transform(flowers) - theirs.transform(flowers).mean(axis=0)
    assert_allclose(np.abs(ours.transform(flowers)), np.abs(centred), atol=1e-3)
    assert_allclose(ours.explained_variance_ratio_, theirs.explained_variance_ratio_, atol=1e-5)
    assert_array_equal(ours.predict(flowers + 0.2), theirs.predict(flowers + 0.2))


def test_kernel_lda_is_lda_on_the_lifted_points():
    lift = PolynomialFeatures(2, include_bias=False).fit_transform
    ours = KernelLDA(kernel="poly", degree=2, coef0=1, alpha=1e-9).fit(X, y)
    theirs = LinearDiscriminantAnalysis(solver="eigen").fit(lift(X), y)
    assert_allclose(ours.decision_function(X), theirs.decision_function(lift(X)), atol=1e-3)


def test_kernel_lda_refuses_what_is_no_kernel():
    with pytest.raises(InputError, match="positive semi-definite"):
        KernelLDA(kernel=-1 * Linear()).fit(X, y)

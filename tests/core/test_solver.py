"""The solver's parts."""

import doctest
import inspect
import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics.pairwise import pairwise_kernels

from svm_core import jit, kernels
from svm_core.solver import cholesky, newton, selection, step
from svm_core.solver.problem import State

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


def test_the_examples_in_the_kernels_docstrings_run():
    failed, attempted = doctest.testmod(kernels)
    assert attempted > 0
    assert failed == 0


def test_a_group_with_no_member_in_the_basis_is_left_alone():
    values = np.array([1.0, 3.0])
    newton._centre(values, np.array([0, 1]), np.array([0, 2, 4]))
    assert values.tolist() == [-1.0, 1.0]


def test_each_lesson_mark_names_the_value_that_its_line_computes():
    source = inspect.getsource(inspect.unwrap(step.pair_step))
    shown = source.split("# lesson: begin\n")[1].split("# lesson: end")[0]
    marked = re.findall(r"(\w+) = .*  # lesson: (\w+)", shown)
    assert marked == [(name, name) for name in ("eta", "unclipped", "low", "high", "clipped")]


@pytest.mark.skipif(not jit.HAS_NUMBA, reason="Nothing is compiled.")
def test_the_loops_of_a_pair_step_are_vectorised():
    """A harmless-looking edit can prevent it, and make every fit several times slower."""
    from llvmlite.binding import get_host_cpu_features  # noqa: PLC0415 (comes with Numba)

    if not get_host_cpu_features().get("avx2"):
        pytest.skip("The compiler's choice is known only for processors with AVX2.")
    K, ones = np.eye(2), np.ones(2)
    state = State(np.zeros(2), np.zeros(2), -ones, ones, np.array([0, 2]))
    for function, arguments in (
        (selection.extremes, (state, 0)),
        (selection.best_partner, (K, ones, state, 0, 0)),
        (step.pair_step, (K, state, 0, 1)),
    ):
        fresh = jit.numba.jit(**function.targetoptions)(function.py_func)  # Cached code has no IR.
        fresh(*arguments)
        assert re.search(r"load <\d+ x double>", fresh.inspect_llvm(fresh.signatures[0])), function


SOLVE_EACH_FORMULATION = """
import numpy as np
from svm_core import formulations, jit, kernels
from svm_core.solver.gram import Gram
from svm_core.solver.solve import solve

scores = []
for count in (60, 400):
    X, ones = np.random.default_rng(0).normal(size=(count, 2)), np.ones(count)
    targets = np.sin(3 * X[:, 0]) + X[:, 1]
    for formulation in (
        formulations.c_svc(np.sign(targets), 1000 * ones),
        formulations.nu_svc(np.sign(targets), ones, 0.3),
        formulations.nu_svr(targets, ones, 0.5),
    ):
        solution = solve(formulation.problem, Gram(kernels.RBF(1.0), X, 200), 1e-7)
        assert solution.converged is True  # A NumPy bool could not go into JSON.
        scores += (solution.state.errors + solution.biases[0]).tolist()
"""


def test_the_solver_gives_the_same_answers_without_numba_and_platformdirs():
    block = "import sys; sys.modules['numba'] = sys.modules['platformdirs'] = None"
    script = f"{block}\n{SOLVE_EACH_FORMULATION}\nassert not jit.HAS_NUMBA\nprint(scores)"
    command = [sys.executable, "-W", "error::RuntimeWarning", "-c", script]
    printed = subprocess.check_output(command, cwd=Path(kernels.__file__).parents[1])
    here = {}
    exec(SOLVE_EACH_FORMULATION, here)
    assert_allclose(json.loads(printed), here["scores"], atol=1e-5)

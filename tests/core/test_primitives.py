"""Each primitive's compiled form agrees with its NumPy definition."""

import copy
import runpy
from functools import cache
from types import FunctionType
from unittest.mock import patch

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from svm_core import jit, primitives
from svm_core.primitives import (
    argmax,
    argmin,
    as_number,
    each,
    each_between,
    index_of,
    max_of,
    maximum,
    minimum,
    none_yet,
    sum_of,
    where,
)

pytestmark = pytest.mark.skipif(not jit.HAS_NUMBA, reason="There is only one form.")

with patch.object(jit, "HAS_NUMBA", False):
    DEFINITIONS = runpy.run_path(primitives.__file__)


def whole_array_cases(n):
    rng = np.random.default_rng(n)
    normal, rows = rng.normal, rng.integers(9, size=n)
    some_infinite = np.where(rng.random(n) < 0.3, -np.inf, normal(size=n))
    return [
        ("dot", normal(size=n), normal(size=n)),
        ("add_scaled", normal(size=n), 0.3, normal(size=n)),
        ("add_rows", normal(size=7), normal(size=(9, 7)), rows, normal(size=n)),
        ("add_rows", normal(size=7), normal(size=(9, 7)).astype("f4"), rows, normal(size=n)),
        ("first_minimum", np.append(rows, np.inf)),
        ("first_minimum", np.full(n + 1, np.inf)),
        ("diagonal_of", normal(size=(n, n))),
        ("take_block", normal(size=(9, 9)), rows, rows[:3].copy(), np.empty((n, min(n, 3)))),
        ("assign_pairs", np.zeros(9), rows, (rows + 1) % 9, normal(size=n), normal(size=n)),
        ("mark_largest", some_infinite, 4, rng.random(n) < 0.1),
        ("gaussians", normal(size=(3, 6)), normal(size=(6, n)), 9.0, np.empty((3, n))),
        ("gaussians_from_products", normal(size=(3, n)), np.ones(3), 99 * rng.random(n), 3.0),
        *(("raise_affine", normal(size=n), 0.5, 1.0, degree) for degree in (0, 3, 6)),
    ]


@pytest.mark.parametrize("n", [0, 1, 5, 70, 600])
def test_operations_on_whole_arrays(n):
    for name, *arguments in whole_array_cases(n):
        theirs = copy.deepcopy(arguments)
        result, expected = getattr(primitives, name)(*arguments), DEFINITIONS[name](*theirs)
        if expected is not None:
            assert_allclose(result, expected, rtol=1e-10, err_msg=name)
        for changed, wanted in zip(arguments, theirs, strict=True):
            assert_allclose(changed, wanted, rtol=1e-10, err_msg=name)


@cache
def both_forms(function):
    """The function compiled, and as it runs with the NumPy definitions."""
    return jit.numba.njit(function), FunctionType(function.__code__, DEFINITIONS)


def loop_bodies(values, other):
    out, total, largest = np.empty(len(values)), 0.0, -np.inf
    for t in each(len(values)):
        out[t] = where(values[t] > 0, minimum(values[t], other[t]), maximum(other[t], 0.0))
    for t in each_between(2, len(values)):
        total += sum_of(as_number(t) * values[t])
        largest = max(largest, max_of(values[t]))
    return out, (total, largest, where(total > 0, 1.0, 2.0))


@pytest.mark.parametrize("n", [2, 3, 70])
def test_a_loop_body_means_the_same_for_an_index_and_for_a_slice(n):
    values, other = np.random.default_rng(n).normal(size=(2, n))
    by_index, by_slice = (form(values, other) for form in both_forms(loop_bodies))
    assert_array_equal(by_index[0], by_slice[0])
    assert_allclose(by_index[1], by_slice[1])


def best_indices(scores, allowed, start):
    lowest = highest = none_yet(len(scores))
    for t in each_between(start, len(scores)):
        lowest = argmin(scores[t], t, allowed[t], lowest)
        highest = argmax(scores[t], t, allowed[t], highest)
    return index_of(lowest), index_of(highest)


@pytest.mark.parametrize("n", [1, 2, 63, 64, 65])
def test_argmax_and_argmin_agree_even_on_ties_and_near_ties(n):
    rng, (compiled, definition) = np.random.default_rng(n), both_forms(best_indices)
    for share_allowed in (0.0, 0.1, 0.5, 1.0) * 20:
        scores = rng.choice([-2.5, -0.1, 0.1, 7.0], n) * (1 + rng.integers(200, size=n) * 2.0**-52)
        case = scores, rng.random(n) < share_allowed, int(rng.integers(n + 1))
        assert compiled(*case) == definition(*case)


def test_no_primitive_is_left_untested():
    two_forms = {name for name, value in vars(primitives).items() if hasattr(value, "py_func")}
    tested = {name for name, *_ in whole_array_cases(0)}
    tested |= {*loop_bodies.__code__.co_names, *best_indices.__code__.co_names}
    assert two_forms
    assert two_forms <= tested

"""The plain models: without other libraries, and beside the scikit-learn code that they replace."""

import os
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal, assert_equal
from sklearn import model_selection
from sklearn.datasets import make_blobs
from sklearn.preprocessing import StandardScaler

import svm_core
from svm_core import InputError, grid_search, models, roc
from svm_core.kernels import RBF
from svm_core.models.lda import _solve_in_place
from svm_core.scaling import Scaling
from svm_core.splits import k_fold, repeated_k_fold

X, y = make_blobs((23, 8, 12), cluster_std=3, random_state=0)
SVMS = ["SVC", "NuSVC", "SVR", "NuSVR", "OneClassSVM"]


def test_the_mathematics_needs_numpy_alone():
    here = Path(__file__).parent
    environment = os.environ | {"PYTHONPATH": str(here.parents[1])}
    command = [sys.executable, here / "numpy_alone.py"]
    child = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert child.stdout == "done\n", child.stderr


def test_exports_are_listed_before_they_are_loaded():
    assert set(svm_core.__all__) <= set(dir(svm_core))
    assert not hasattr(svm_core, "SVM")


@pytest.mark.parametrize("name", [*SVMS, "KernelLDA"])
def test_an_estimator_and_its_settings_have_the_same_parameters(name):
    estimator = getattr(svm_core, name)()
    params = estimator.get_params()
    params.pop("decision_function_shape", None)
    assert vars(estimator.settings_class()) == params


def test_an_estimator_keeps_no_rows_but_its_support_vectors():
    rows, labels = make_blobs(500, 10, centers=2, random_state=0)
    assert len(pickle.dumps(svm_core.SVC().fit(rows, labels))) < rows.nbytes / 4


@pytest.mark.parametrize("kernel", ["linear", "rbf", "precomputed"])
def test_submodels_speak_of_the_callers_rows(kernel):
    rows = RBF(0.1)(X, X) if kernel == "precomputed" else X
    weights = np.arange(len(y)) % 4
    model = models.fit(models.SVCSettings(kernel=kernel), rows, y, weights)
    for k, pair in enumerate(model.submodels):
        assert_array_equal(pair.rows, np.flatnonzero(np.isin(y, pair.labels) & (weights > 0)))
        assert_allclose(pair.readings.scores, model.pair_scores(rows)[pair.rows, k], atol=1e-9)
        assert_array_equal(pair.readings.limits, weights[pair.rows])


@pytest.mark.parametrize(
    ("rows", "labels", "message"),
    [
        ([0, 1], [0, 1], "2D array"),
        ([[1j], [1]], [0, 1], "real numbers"),
        ([[np.nan], [1]], [0, 1], "X contains NaN"),
        ([[0], [1]], [0, 1, 1], "each of 2 rows"),
        ([[0], [1]], None, "each of 2 rows"),
        ([[0], [1]], [0, np.nan], "y contains NaN"),
        ([[0], [1]], [0, 0.5], "Use regression"),
    ],
)
def test_malformed_arrays_are_refused(rows, labels, message):
    with pytest.raises(ValueError, match=message):
        models.fit(models.SVCSettings(), rows, labels)


def test_rows_of_another_width_are_refused():
    with pytest.raises(ValueError, match="takes 2"):
        models.fit(models.SVRSettings(), X, y).predict([[1]])


@pytest.mark.parametrize("folds", [2, 5, 8])
@pytest.mark.parametrize("kind", ["KFold", "StratifiedKFold"])
def test_folds_are_scikit_learns(kind, folds):
    stratify = kind != "KFold"
    for labels in (y, 2 - y, np.sort(y), np.array(list("bca"))[y]):
        plain = getattr(model_selection, kind)(folds)
        assert_equal(k_fold(labels, folds, stratify), list(plain.split(X, labels)))
        repeated = getattr(model_selection, f"Repeated{kind}")
        theirs = repeated(n_splits=folds, n_repeats=3, random_state=0).split(X, labels)
        assert_equal(repeated_k_fold(labels, folds, stratify, 3, seed=0), list(theirs))


def test_every_form_of_cv_gives_the_same_scores():
    splitter = model_selection.StratifiedKFold(5)
    expected = grid_search(svm_core.SVC(), X, y, [0, 3], [-4, 0], 5).scores
    for cv in (5, None, splitter, splitter.split(X, y), list(splitter.split(X, y))):
        found = grid_search(models.SVCSettings(), X, y, [0, 3], [-4, 0], cv, n_jobs=-1)
        assert_array_equal(found.scores, expected)


@pytest.mark.parametrize("options", [{"cv": 1}, {"cv": 44}, {"cv": "5"}, {"n_jobs": 0}])
def test_impossible_folds_and_jobs_are_refused(options):
    with pytest.raises(ValueError, match=r"folds|cv must|n_jobs"):
        grid_search(models.SVRSettings(), X, y, [0], [0], **options)


def test_scaling_is_scikit_learns_to_the_last_digit():
    table = np.column_stack((X, X[:, 0] + 1e9, np.full(len(X), 0.1), np.zeros(len(X))))
    ours, theirs = Scaling.learn(table), StandardScaler().fit(table)
    assert_array_equal([ours.mean, ours.deviation], [theirs.mean_, theirs.scale_])


def test_lda_solves_a_system_of_several_blocks():
    rng = np.random.default_rng(0)
    points, B = rng.normal(size=(600, 2)), rng.normal(size=(600, 2))
    A = RBF(1.0)(points, points) + 1e-3 * np.eye(600)
    assert_allclose(A @ _solve_in_place(A.copy(), B), B, atol=1e-8)


@pytest.mark.parametrize("missing", [None, np.nan, pd.NA])
def test_roc_refuses_a_missing_label(missing):
    with pytest.raises(InputError, match="missing"):
        roc(np.array(["a", "b", missing], dtype=object), [0, 1, 2])


def test_a_regressor_keeps_its_epsilon_without_its_submodels():
    estimator = svm_core.NuSVR().fit(X, X[:, 0])
    assert estimator.model_.epsilon == estimator.epsilon_ > 0


def test_targets_held_as_objects_are_read_like_any_others():
    for settings in (models.SVCSettings(), models.SVRSettings()):
        plain, boxed = (models.fit(settings, X, own) for own in (y, y.astype(object)))
        assert_array_equal(plain.predict(X), boxed.predict(X))


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        ([np.nan, 1], "NaN"),
        ([None, "a"], "missing"),
        ([np.nan, "a"], "missing"),
        ([0.5, 1], "fract"),
    ],
)
def test_objects_that_are_no_classes_are_refused(labels, cause):
    with pytest.raises(ValueError, match=cause):
        models.fit(models.SVCSettings(), [[0], [1]], np.array(labels, object))

"""Every record of a kind of model agrees with the other tables that describe that model."""

import pytest
from sklearn import svm

from svm_core.datasets.plane import NAMES_BY_TASK
from svm_core.formats.libsvm_options import parse_options
from svm_lab.components.board import solving
from svm_lab.components.board.kinds import KINDS
from svm_lab.components.board.scene import Scene, Source
from svm_lab.features.playground.export import Export

each_kind = pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.sklearn_name)


def example_of(kind):
    return Scene().generated(Source()).with_settings({"task": kind.task.name, **kind.chosen_by})


@each_kind
def test_its_settings_choose_it_with_data_that_suits(kind):
    scene = example_of(kind)
    assert scene.model.kind is kind
    assert kind.task.first_dataset in NAMES_BY_TASK[kind.task.name]
    assert solving.data_of(scene.points, scene.model)[0].shape[1] == kind.task.features


@each_kind
def test_it_offers_the_controls_that_scikit_learns_model_takes(kind):
    scene, theirs = example_of(kind), getattr(svm, kind.sklearn_name)().get_params()
    names = {"C", "nu", "epsilon"}
    assert set(filter(scene.applies, names)) == names & theirs.keys()


@each_kind
def test_it_is_exported_as_the_type_that_it_is_pasted_as(kind):
    options = parse_options(Export(example_of(kind)).command().split()[1:])
    assert options["-s"] == kind.libsvm_type


@each_kind
def test_its_constraint_has_an_edge_and_a_name_for_each_alpha(kind):
    readings, constraint = solving.only_fit(example_of(kind)).readings, kind.task.constraint
    alphas = len(readings.alpha) // len(readings.y)
    assert len(constraint.edges) == 1 + len(constraint.extra_alphas(readings)) == alphas

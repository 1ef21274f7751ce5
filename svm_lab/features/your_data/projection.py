"""Two dimensions of a table, as a scene for the Playground."""

import numpy as np

from svm_core import InputError
from svm_core.arrays import Floats, Ints
from svm_core.datasets.plane import HALF_SIZE, LABELS, Sample
from svm_core.scaling import Scaling
from svm_core.tabular.problem import Problem
from svm_lab.components.board.parameters import MAX_POINTS
from svm_lab.components.board.scene import Axis, Model, Origin, Points, Scene

COMPONENTS = ("PC1", "PC2")


def axis_choices(problem: Problem) -> list[str]:
    """The two principal components, then each numeric feature."""
    numeric = [feature.name for feature in problem.features if not feature.categories]
    return [*COMPONENTS, *numeric]


def scene_of(problem: Problem, across: int, up: int) -> Scene:
    """The axes are positions in `axis_choices`. In regression, the target goes up."""
    is_regression, names = problem.choice.is_regression, axis_choices(problem)
    if across == up and not is_regression:
        raise InputError("Choose two different axes.")
    second = problem.truth if is_regression else _values(problem, up)
    own_units = np.column_stack((_values(problem, across), second))
    scaling = Scaling.learn(own_units[problem.train])
    spots, (labels, class_names) = scaling.apply(own_units), _labels(problem)
    fits = (np.abs(spots) <= HALF_SIZE).all(axis=1) & (labels != 0)
    train, test = (_sample(rows[fits[rows]]) for rows in (problem.train, problem.test))
    titles = names[across], problem.choice.target if is_regression else names[up]
    axes = tuple(map(Axis, titles, scaling.mean, scaling.deviation))
    return Scene(
        points=Points.of(Sample(spots[train], labels[train])),
        test_points=Points.of(Sample(spots[test], labels[test])),
        model=Model(task="regress" if is_regression else "classify", C=1, gamma=0.5),
        origin=Origin(axes, class_names, len(spots) - len(train) - len(test)),
    )


def _values(problem: Problem, axis: int) -> Floats:
    if axis >= len(COMPONENTS):
        starts = np.cumsum([0, *(feature.width for feature in problem.features)])
        numeric = [k for k, f in zip(starts, problem.features, strict=False) if not f.categories]
        return problem.scaling.undo(problem.X)[:, numeric[axis - len(COMPONENTS)]]
    if axis >= problem.X.shape[1]:
        raise InputError("A second principal component needs at least two features.")
    centred = problem.X - problem.X[problem.train].mean(axis=0)
    direction = np.linalg.eigh(centred[problem.train].T @ centred[problem.train])[1][:, -1 - axis]
    return np.asarray(centred @ direction * np.sign(direction[np.abs(direction).argmax()]))


def _labels(problem: Problem) -> tuple[Ints, tuple[str, ...]]:
    """The board's labels for the five largest classes, and 0 for the others."""
    if problem.choice.is_regression:
        return np.ones(len(problem.truth), np.int64), ()
    classes, counts = np.unique(problem.truth, return_counts=True)
    kept = np.sort(classes[np.argsort(-counts, kind="stable")[: len(LABELS)]])
    labels = (problem.truth[:, None] == kept) @ np.array(sorted(LABELS)[: len(kept)])
    return labels, tuple(problem.class_names[label] for label in kept.tolist())


def _sample(rows: Ints) -> Ints:
    return np.sort(np.random.default_rng(0).permutation(rows)[:MAX_POINTS])

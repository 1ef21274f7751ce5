"""Problems in the plane, sized for a board of 8 × 6 about the origin."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from svm_core.arrays import Floats, Ints
from svm_core.errors import InputError

HALF_SIZE = np.array([4.0, 3.0])
TEST_SIZE = 400

LABELS = (1, -1, 2, 3, 4)

# A shape puts a point for each label, with noise from 0 to 1.
Shape = Callable[[Generator, Ints, float], Floats]


class Sample(NamedTuple):
    X: Floats
    y: Ints


def _blur(rng: Generator, points: Floats, deviation: float) -> Floats:
    return points + rng.normal(0, deviation, points.shape)


def _separable(rng: Generator, y: Ints, noise: float) -> Floats:
    """Noise narrows the street between the classes, but never closes it."""
    across = y * (0.7 - 0.6 * noise + np.abs(rng.normal(0.3, 0.7, len(y))))
    along = rng.normal(0, 1.1, len(y))
    return np.outer(across, (0.8, 0.6)) + np.outer(along, (-0.6, 0.8))


def _overlapping(rng: Generator, y: Ints, noise: float) -> Floats:
    return _blur(rng, np.outer(y, (1.0, 0.6)), 0.7 + 0.8 * noise)


def _moons(rng: Generator, y: Ints, noise: float) -> Floats:
    angle = rng.uniform(0, np.pi, len(y))
    moon = 2 * np.column_stack((np.cos(angle) - 0.5, np.sin(angle) - 0.25))
    return _blur(rng, moon * y[:, None], noise)


def _polar(radius: Floats, angle: Floats) -> Floats:
    return np.column_stack((radius * np.cos(angle), radius * np.sin(angle)))


def _circles(rng: Generator, y: Ints, noise: float) -> Floats:
    rings = _polar(np.where(y > 0, 0.9, 2.2), rng.uniform(0, 2 * np.pi, len(y)))
    return _blur(rng, rings, 0.7 * noise)


def _xor(rng: Generator, y: Ints, noise: float) -> Floats:
    side = rng.choice((-1, 1), len(y))
    corners = np.column_stack((side, side * y)) * rng.uniform(0.3, 2.5, (len(y), 2))
    return _blur(rng, corners, 0.8 * noise)


def _spiral(rng: Generator, y: Ints, noise: float) -> Floats:
    progress = np.sqrt(rng.uniform(0.02, 1, len(y)))
    return _blur(rng, _polar(2.8 * progress * y, 2.6 * np.pi * progress), 0.4 * noise)


def _checkerboard(rng: Generator, y: Ints, noise: float) -> Floats:
    row = rng.integers(0, 3, len(y))
    column = 2 * rng.integers(0, 2, len(y)) + (row + (y > 0)) % 2
    inside = np.column_stack((column - 2, row - 1.5)) + rng.uniform(0.05, 0.95, (len(y), 2))
    return _blur(rng, 1.8 * inside, 0.5 * noise)


def _clusters(count: int) -> Shape:
    def shape(rng: Generator, y: Ints, noise: float) -> Floats:
        angle = 0.5 + 2 * np.pi / count * np.argmax(y[:, None] == LABELS, axis=1)
        return _blur(rng, _polar(np.full(len(y), 1.7), angle) * (1.3, 1), 0.3 + 0.9 * noise)

    return shape


def _curve(function: Callable[[Floats], Floats], wild: float = 0.0) -> Shape:
    """Points (x, y) about y = function(x). A share `wild` of them stray far."""

    def shape(rng: Generator, y: Ints, noise: float) -> Floats:
        x = rng.uniform(-3.8, 3.8, len(y))
        spread = np.where(rng.random(len(y)) < wild, 2.5, noise)
        return np.column_stack((x, function(x) + rng.normal(0, spread)))

    return shape


def _cloud(rng: Generator, y: Ints, noise: float) -> Floats:
    return rng.normal(0, 0.6 + 0.8 * noise, (len(y), 2)) @ [[1.2, 0.4], [0, 0.7]] + (0.5, 0.3)


def _islands(rng: Generator, y: Ints, noise: float) -> Floats:
    return _blur(rng, np.outer(rng.choice((-1, 1), len(y)), (1.9, 0.9)), 0.3 + 0.7 * noise)


def _ring(rng: Generator, y: Ints, noise: float) -> Floats:
    return _circles(rng, -np.ones_like(y), noise)


_CURVES: dict[str, Shape] = {
    "wave": _curve(lambda x: 1.5 * np.sin(1.3 * x)),
    "line": _curve(lambda x: 0.5 * x + 0.3),
    "line-outliers": _curve(lambda x: 0.5 * x + 0.3, wild=0.15),
    "peak": _curve(lambda x: 3 * np.sinc(x * 0.8) - 0.8),
    "step": _curve(lambda x: 1.3 * np.sign(x)),
}
_CLOUDS: dict[str, Shape] = {"cloud": _cloud, "islands": _islands, "ring": _ring}
_CLASSES: dict[str, Shape] = {
    "separable": _separable,
    "overlapping": _overlapping,
    "outlier": _separable,
    "imbalanced": _overlapping,
    "moons": _moons,
    "circles": _circles,
    "xor": _xor,
    "spiral": _spiral,
    "checkerboard": _checkerboard,
    "three": _clusters(3),
    "five": _clusters(5),
}
_SHAPES = _CLASSES | _CURVES | _CLOUDS
NAMES_BY_TASK = {"classify": (*_CLASSES, "iris"), "regress": (*_CURVES,), "novelty": (*_CLOUDS,)}
NAMES = (*_SHAPES, "iris")


def generate(name: str, size: int, noise: float, seed: int) -> tuple[Sample, Sample]:
    """Training points, and unseen test points from the same source. Iris has a fixed size."""
    if name not in NAMES:
        raise InputError("There is no data set called {name}.", name=name)
    train_rng, test_rng = np.random.default_rng(seed).spawn(2)
    if name == "iris":
        return _iris(train_rng)
    train = _draw(name, train_rng, size, noise)
    if name == "outlier":
        # A +1 at the very edge of the −1 class: still separable, but only just.
        negatives = train.X[train.y < 0]
        train.X[0] = negatives[(negatives @ (0.8, 0.6)).argmax()] + (0.12, 0.09)
    return train, _draw(name, test_rng, TEST_SIZE, noise)


def _draw(name: str, rng: Generator, size: int, noise: float) -> Sample:
    cycles = {"imbalanced": (1, *[-1] * 9), "three": LABELS[:3], "five": LABELS}
    y = np.resize(cycles.get(name, LABELS[:2]) if name in _CLASSES else 1, size)
    X = _SHAPES[name](rng, y, noise)
    # Draw again what fell off the board: clipping would line points up along its edge.
    while (outside := (np.abs(X) > HALF_SIZE - 0.1).any(axis=1)).any():
        X[outside] = _SHAPES[name](rng, y[outside], noise)
    return Sample(X, y)


def _iris(rng: Generator) -> tuple[Sample, Sample]:
    """Fisher's petal length and width, standardised: virginica (+1) against versicolor.

    The measurements come from scikit-learn's files, so this is the one example that needs it.
    """
    from sklearn.datasets import load_iris  # noqa: PLC0415 (the other examples need only NumPy)

    iris = load_iris()
    X, y = iris.data[50:, 2:], 2 * iris.target[50:] - 3
    train, test = np.split(rng.permutation(len(y)), [70])
    X = (X - X[train].mean(axis=0)) / X[train].std(axis=0)
    return Sample(X[train], y[train]), Sample(X[test], y[test])

"""What rows, labels and weights a model accepts."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from svm_core.arrays import Floats, Ints
from svm_core.errors import InputError
from svm_core.models.parameters import is_finite


def check_rows(X: ArrayLike, width: int | None = None) -> Floats:
    """X as a matrix of finite numbers, with `width` columns if that is given."""
    given = np.asarray(X)
    if given.ndim != 2 or given.size == 0 or given.dtype.kind == "c":
        raise ValueError("X must be a dense 2D array of real numbers, with a row for each point.")
    if width not in (None, given.shape[1]):
        raise ValueError(f"X has {given.shape[1]} features, but the model takes {width}.")
    rows = given.astype(np.float64, copy=False)
    if not np.isfinite(rows).all():
        raise ValueError("X contains NaN or infinity.")
    return rows


def check_targets(y: ArrayLike | None, count: int) -> NDArray[Any]:
    targets = np.asarray(y)
    if targets.shape != (count,):
        raise ValueError(f"y has shape {targets.shape}. Give one value for each of {count} rows.")
    if targets.dtype == object and not all(isinstance(one, str) for one in targets):
        if not all(isinstance(one, Real) for one in targets):
            raise ValueError("y must be all numbers or all text, with no missing value.")
        targets = np.array(targets.tolist())
    if targets.dtype.kind == "f" and not np.isfinite(targets).all():
        raise ValueError("y contains NaN or infinity.")
    return targets


def check_weights(sample_weight: ArrayLike | None, count: int) -> Floats:
    if sample_weight is None:
        return np.ones(count)
    weights = np.asarray(sample_weight, dtype=np.float64)
    if weights.ndim == 0:
        weights = np.full(count, weights)
    if weights.shape != (count,):
        raise InputError(
            "sample_weight has shape {shape}. Give one weight for each of the {count} rows.",
            shape=weights.shape,
            count=count,
        )
    if not (np.isfinite(weights) & (weights >= 0)).all() or not weights.any():
        raise InputError("Sample weights must be finite, not negative, and not all zero.")
    return weights


def encode_labels(y: NDArray[Any]) -> tuple[NDArray[Any], Ints]:
    """The sorted classes, and each row's position among them."""
    classes = np.unique(y)
    if classes.dtype.kind == "f" and (classes % 1).any():
        raise ValueError("Classes cannot be fractions. Use regression for such targets.")
    if len(classes) < 2:
        raise InputError(
            "Training needs two classes, but only one class is present: {label}.",
            label=classes[0],
        )
    return classes, classes.searchsorted(y)


def class_weights(
    class_weight: Mapping[Any, float] | str, classes: NDArray[Any], totals: Floats
) -> Floats:
    """Each class's multiplier of C. `totals` holds the classes' summed sample weights."""
    if isinstance(class_weight, str):
        balanced: Floats = totals.mean() / totals
        return balanced
    labels = classes.tolist()
    unknown = [label for label in class_weight if label not in labels]
    # A fold may lack a class. But a stray key while some class has none is a misspelling.
    if unknown and any(label not in class_weight for label in labels):
        raise InputError(
            "class_weight names {label}, which is not one of the classes {classes}.",
            label=repr(unknown[0]),
            classes=labels,
        )
    if not all(is_finite(weight) and weight > 0 for weight in class_weight.values()):
        raise InputError("Every class weight must be a finite number above 0.")
    return np.array([class_weight.get(label, 1.0) for label in labels], dtype=np.float64)

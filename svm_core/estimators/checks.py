"""What parameters, labels and weights an estimator accepts."""

import math
from collections.abc import Callable, Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from svm_core.arrays import Floats, Ints
from svm_core.errors import InputError

KERNEL_NAMES = ("linear", "poly", "rbf", "sigmoid", "precomputed")


def _finite(value: Any) -> bool:
    return isinstance(value, Real) and math.isfinite(value)


def _one_of(value: Any, *names: str) -> bool:
    return isinstance(value, str) and value in names


# Each parameter's test, and what to tell someone who fails it.
_RULES: dict[str, tuple[Callable[[Any], bool], str]] = {
    "C": (lambda v: isinstance(v, Real) and float(v) > 0, "> 0"),
    "nu": (lambda v: _finite(v) and 0 < v <= 1, "0 < nu ≤ 1"),
    "epsilon": (lambda v: _finite(v) and 0 <= v < 1e90, "≥ 0"),
    "alpha": (lambda v: _finite(v) and v > 0, "> 0"),
    "n_components": (lambda v: v is None or (isinstance(v, Integral) and int(v) > 0), "1, 2 …"),
    "probability": (lambda v: v in (True, False), "True, False"),
    "break_ties": (lambda v: v in (True, False), "True, False"),
    "decision_function_shape": (lambda v: _one_of(v, "ovr", "ovo"), "ovr, ovo"),
    "kernel": (lambda v: callable(v) or _one_of(v, *KERNEL_NAMES), f"{KERNEL_NAMES}, callable"),
    "degree": (lambda v: isinstance(v, Integral) and int(v) >= 0, "0, 1, 2 …"),
    "gamma": (lambda v: _one_of(v, "scale", "auto") or (_finite(v) and v >= 0), "≥ 0, scale, auto"),
    "coef0": (_finite, "−∞ < coef0 < ∞"),
    "shrinking": (lambda v: v in (True, False), "True, False"),
    "tol": (lambda v: _finite(v) and v > 0, "> 0"),
    "cache_size": (lambda v: _finite(v) and v > 0, "> 0"),
    "class_weight": (
        lambda v: v is None or isinstance(v, Mapping) or _one_of(v, "balanced"),
        "None, balanced, dict",
    ),
    "max_iter": (lambda v: isinstance(v, Integral) and int(v) >= -1, "−1, 0, 1 …"),
}


def check_parameters(estimator: object) -> None:
    for name, value in vars(estimator).items():
        if name in _RULES and not _RULES[name][0](value):
            raise InputError(
                "{name} cannot be {value}. Allowed: {allowed}.",
                name=name,
                value=repr(value),
                allowed=_RULES[name][1],
            )


def check_data(estimator: Any, X: ArrayLike, y: Any, **options: bool) -> tuple[Floats, Any]:
    """scikit-learn's `validate_data`, which takes longer than a small fit, only where needed."""
    is_plain = _is_plain(X, 2, "f") and _is_plain(y, 1, "biuf") and len(X) == len(y)  # type: ignore[arg-type]
    if not is_plain or hasattr(estimator, "feature_names_in_"):
        return validate_data(estimator, X, y, dtype=np.float64, **options)  # type: ignore[no-any-return]
    rows = np.asarray(X, dtype=np.float64)
    estimator.n_features_in_ = rows.shape[1]
    return rows, y


def _is_plain(array: Any, dimensions: int, kinds: str) -> bool:
    is_array = type(array) is np.ndarray and array.ndim == dimensions and array.size > 0
    return is_array and array.dtype.kind in kinds and bool(np.isfinite(array).all())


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
    if y.dtype.kind not in "biuU":  # These types can only be classes, and the check is slow.
        check_classification_targets(y)
    classes = np.unique(y)
    if len(classes) < 2:
        raise InputError(
            "Training needs two classes, but only one class is present: {label}.",
            label=classes[0],
        )
    return classes, classes.searchsorted(y)


def class_weights(
    class_weight: Mapping[Any, float] | str | None, classes: NDArray[Any], totals: Floats
) -> Floats:
    """Each class's multiplier of C. `totals` holds the classes' summed sample weights."""
    if class_weight is None:
        return np.ones(len(classes))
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
    if not all(_finite(weight) and weight > 0 for weight in class_weight.values()):
        raise InputError("Every class weight must be a finite number above 0.")
    return np.array([class_weight.get(label, 1.0) for label in labels], dtype=np.float64)

"""Every parameter of a model: the values that it allows, and what `help()` says of it."""

import inspect
import math
import textwrap
from collections.abc import Callable, Mapping
from numbers import Integral, Real
from typing import Any, NamedTuple, TypeVar

from svm_core.errors import InputError

KERNEL_NAMES = ("linear", "poly", "rbf", "sigmoid", "precomputed")

Class = TypeVar("Class", bound=type)

# The built-in types come first, because testing for an abstract one is slow beside a small fit.
_REAL, _WHOLE = (float, int, Real), (int, Integral)


def is_finite(value: Any) -> bool:
    return isinstance(value, _REAL) and math.isfinite(value)


def _is_positive(value: Any) -> bool:
    return is_finite(value) and bool(value > 0)


def _is_flag(value: Any) -> bool:
    return value in (True, False)


def _is_one_of(value: Any, *names: str) -> bool:
    return isinstance(value, str) and value in names


class Parameter(NamedTuple):
    is_allowed: Callable[[Any], bool]
    allowed: str
    """What to tell someone who gives another value."""
    meaning: str


PARAMETERS = {
    "C": Parameter(
        lambda v: isinstance(v, _REAL) and float(v) > 0,
        "> 0",
        "The price of a unit of slack. For a classifier, inf asks for the hard margin.",
    ),
    "nu": Parameter(
        lambda v: is_finite(v) and 0 < v <= 1,
        "0 < nu ≤ 1",
        "At most this share of the rows have slack, and at least this share are support vectors.",
    ),
    "epsilon": Parameter(
        lambda v: is_finite(v) and 0 <= v < 1e90, "≥ 0", "Errors up to this size cost nothing."
    ),
    "alpha": Parameter(
        _is_positive,
        "> 0",
        "The share of the rows' total variance that is added to the within-class scatter.",
    ),
    "n_components": Parameter(
        lambda v: v is None or (isinstance(v, _WHOLE) and int(v) > 0),
        "1, 2 …",
        "How many discriminants `transform` gives. None means one fewer than the classes.",
    ),
    "kernel": Parameter(
        lambda v: callable(v) or _is_one_of(v, *KERNEL_NAMES),
        f"{KERNEL_NAMES}, callable",
        'One of "linear", "poly", "rbf", "sigmoid" and "precomputed", a kernel from '
        "`svm_core.kernels`, or a function from two sets of rows to their kernel matrix.",
    ),
    "degree": Parameter(
        lambda v: isinstance(v, _WHOLE) and int(v) >= 0, "0, 1, 2 …", 'The power in "poly".'
    ),
    "gamma": Parameter(
        lambda v: _is_one_of(v, "scale", "auto") or (is_finite(v) and v >= 0),
        "≥ 0, scale, auto",
        'The γ of "rbf", "poly" and "sigmoid". "scale" is 1 / (features · variance of X), and '
        '"auto" is 1 / features.',
    ),
    "coef0": Parameter(is_finite, "−∞ < coef0 < ∞", 'Added to γ x·z in "poly" and "sigmoid".'),
    "class_weight": Parameter(
        lambda v: v is None or isinstance(v, Mapping) or _is_one_of(v, "balanced"),
        "None, balanced, dict",
        'A dict of each class\'s multiple of C, or "balanced" to give the classes equal totals.',
    ),
    "probability": Parameter(
        _is_flag, "True, False", "Whether to fit the sigmoids that `predict_proba` needs."
    ),
    "random_state": Parameter(
        lambda v: True,
        "",
        "A seed or a RandomState, for the folds that the sigmoids are fitted on.",
    ),
    "break_ties": Parameter(
        _is_flag,
        "True, False",
        "Whether a tied vote goes to the class with the higher scores, and not to the first.",
    ),
    "decision_function_shape": Parameter(
        lambda v: _is_one_of(v, "ovr", "ovo"),
        "ovr, ovo",
        'With several classes, "ovr" gives a score for each class and "ovo" one for each pair.',
    ),
    "tol": Parameter(_is_positive, "> 0", "The largest KKT violation that the solver may leave."),
    "max_iter": Parameter(
        lambda v: isinstance(v, _WHOLE) and int(v) >= -1,
        "−1, 0, 1 …",
        "The most steps that the solver may take. −1 allows max(10⁷, 100·rows).",
    ),
    "cache_size": Parameter(_is_positive, "> 0", "Megabytes for kernel values."),
    "shrinking": Parameter(
        _is_flag,
        "True, False",
        "Whether to set settled rows aside when the cache is too small for all of them.",
    ),
}


def check_parameters(values: Mapping[str, Any]) -> None:
    for name, value in values.items():
        if name in PARAMETERS and not PARAMETERS[name].is_allowed(value):
            raise InputError(
                "{name} cannot be {value}. Allowed: {allowed}.",
                name=name,
                value=repr(value),
                allowed=PARAMETERS[name].allowed,
            )


def document_parameters(cls: Class) -> Class:
    """List the constructor's parameters in the class's docstring, before its examples."""
    lines = ["Parameters", "----------"]
    for name, parameter in inspect.signature(cls).parameters.items():
        lines.append(f"{name} : default {parameter.default!r}")
        lines.append(textwrap.indent(textwrap.fill(PARAMETERS[name].meaning, 88), "    "))
    summary, heading, examples = inspect.cleandoc(cls.__doc__ or "").partition("Examples\n")
    cls.__doc__ = summary + "\n".join(lines) + "\n\n" + heading + examples
    return cls

"""The board's kernel, built from its settings: as an object, and as Python for an export."""

import numpy as np

from svm_core.arrays import Floats
from svm_core.kernels import Constant, Kernel, Stretched, by_name
from svm_lab.components.board.scene import Model

_SOURCES = {
    "linear": "A @ B.T",
    "poly": "({gamma} * A @ B.T + {coef0}) ** {degree}",
    "rbf": "np.exp(-{gamma} * ((A[:, None] - B) ** 2).sum(axis=2))",
    "sigmoid": "np.tanh({gamma} * A @ B.T + {coef0})",
}


def _squared_length(X: Floats) -> Floats:
    return np.asarray((X**2).sum(axis=1))


def _bell(X: Floats) -> Floats:
    return np.exp(-_squared_length(X) / 8)


def kernel_of(model: Model) -> Kernel:
    kernel, second = (
        by_name(name, model.gamma, model.coef0, model.degree)
        for name in (model.kernel, model.second)
    )
    match model.blend:
        case "sum":
            kernel = kernel + model.blend_weight * second
        case "product":
            kernel = kernel * second
        case "lifted":
            kernel = kernel + Constant(1).wrapped(_squared_length)
        case "wrapped":
            kernel = kernel.wrapped(_bell)
    return kernel if model.stretch == 1 else Stretched(kernel, model.stretch)


def kernel_source(model: Model) -> str:
    first, second = (_SOURCES[name].format(**vars(model)) for name in (model.kernel, model.second))
    lines = [f"K = {first}"]
    if model.stretch != 1:
        lines[:0] = ["A, B = A.copy(), B.copy()", *(f"{M}[:, 0] *= {model.stretch}" for M in "AB")]
    lines += {
        "none": [],
        "sum": [f"K += {model.blend_weight} * ({second})"],
        "product": [f"K *= {second}"],
        "lifted": ["K += np.outer((A**2).sum(axis=1), (B**2).sum(axis=1))"],
        "wrapped": ["K *= np.outer(*(np.exp(-(M**2).sum(axis=1) / 8) for M in (A, B)))"],
    }[model.blend]
    return "\n    ".join(["def kernel(A, B):", *lines, "return K"])

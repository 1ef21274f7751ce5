"""Kernel values that the solver cannot work with."""

import numpy as np

from svm_core.arrays import Floats
from svm_core.errors import InputError


def require_finite(values: Floats) -> Floats:
    # The solver squares its errors, so values must stay well short of overflow.
    if not np.abs(values).max(initial=0.0) < 1e100:
        raise InputError(
            "The kernel's values overflow or are not numbers. "
            "Scale the features, or lower γ or the degree."
        )
    return values


def require_symmetric(K: Floats) -> None:
    """Compares Kv with Kᵀv, which reads a large matrix in order and copies none of it."""
    probe = np.cos(np.arange(len(K)) ** 2.0)
    left, right = probe @ K, K @ probe
    if np.abs(left - right).max() > 1e-5 * (np.abs(right).max() + np.abs(K.diagonal()).max()):
        raise InputError("The kernel matrix is not symmetric: K(x, z) must equal K(z, x).")

"""Decorators that compile a function if Numba is installed, and otherwise leave it to NumPy."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np

try:
    import numba

    from svm_core.jit_cache import keep_on_disk

    HAS_NUMBA = not getattr(numba.config, "DISABLE_JIT", False)
except ImportError:
    HAS_NUMBA = False

Function = TypeVar("Function", bound=Callable[..., Any])


def _compiler(**options: Any) -> Callable[[Function], Function]:
    def decorate(function: Function) -> Function:
        if HAS_NUMBA:
            jit = numba.njit(**{"nogil": True, "error_model": "numpy"} | options)
            return cast(Function, keep_on_disk(jit(function)))
        # Compiled code overflows and divides by zero in silence, and the solver checks the
        # results. An inlined helper is always inside another function, which silences NumPy.
        return function if options.get("forceinline") else np.errstate(all="ignore")(function)

    return decorate


# Strict IEEE arithmetic: bounds may be infinite, and the solver compares with them exactly.
compiled = _compiler(_nrt=True)

# The same, for a function that is over in microseconds. It keeps Python's lock, because getting
# that back from another thread would take longer.
compiled_brief = _compiler(_nrt=True, nogil=False)

# The same, for a function that makes no array. Without reference counting, a slice is free.
compiled_lean = _compiler(_nrt=False)

# For inner loops over finite numbers: sums may be reordered, which lets them use SIMD.
compiled_sum = _compiler(fastmath={"reassoc", "contract"}, forceinline=True, _nrt=False)

# For small helpers, which must be inlined into the calling loop if that is to use SIMD.
compiled_inline = _compiler(fastmath={"contract"}, forceinline=True)

# The same, but inlined before any optimisation. Optimised on its own first, `argmax` takes a form
# that the compiler cannot vectorise.
compiled_in_caller = _compiler(inline="always", forceinline=True)


def accelerated_by(compiled_form: Callable[..., Any]) -> Callable[[Function], Function]:
    """With Numba, replace the decorated NumPy definition by its compiled form, for every caller."""

    def choose(definition: Function) -> Function:
        return cast(Function, compiled_form) if HAS_NUMBA else definition

    return choose

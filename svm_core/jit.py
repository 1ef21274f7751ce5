"""Numba compilation with a disk cache that notices every edit."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from platformdirs import user_cache_path

Function = TypeVar("Function", bound=Callable[..., Any])


def _cache_folder() -> str:
    # Numba checks only the file that defines a function, and would miss an edited callee.
    sources = sorted(Path(__file__).parent.rglob("*.py"))
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources))
    root = numba.config.CACHE_DIR or user_cache_path("svm-lab")
    return str(Path(root) / digest.hexdigest()[:16])


_CACHE_FOLDER = _cache_folder()


def _compiler(**options: Any) -> Callable[[Function], Function]:
    def decorate(function: Function) -> Function:
        # Numba reads this global while it decorates; other libraries keep their own folder.
        config: Any = numba.config
        theirs, config.CACHE_DIR = config.CACHE_DIR, _CACHE_FOLDER
        try:
            jit = numba.njit(**{"cache": True, "nogil": True, "error_model": "numpy"} | options)
            return cast(Function, jit(function))
        finally:
            config.CACHE_DIR = theirs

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

# For small helpers, which must melt into the calling loop if that is to use SIMD.
compiled_inline = _compiler(fastmath={"contract"}, forceinline=True)

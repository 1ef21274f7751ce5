"""The mathematics of SVM Lab. Nothing here knows about the user interface.

The estimators need scikit-learn, and `read_table` needs pandas. Names load on first use, so that
the rest, with the plain models of `svm_core.models`, runs where there is only NumPy.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

from svm_core.errors import (
    Cancelled,
    IndefiniteKernelWarning,
    InputError,
    LeftOutWarning,
    NotSeparableError,
    Question,
)

# Not left for later: importing the module svm_core.roc would then hide the function of that name.
from svm_core.roc import roc

__all__ = [
    "SVC",
    "SVR",
    "Cancelled",
    "IndefiniteKernelWarning",
    "InputError",
    "KernelLDA",
    "LeftOutWarning",
    "NotSeparableError",
    "NuSVC",
    "NuSVR",
    "OneClassSVM",
    "Question",
    "Trace",
    "grid_search",
    "mercer_check",
    "read_table",
    "roc",
    "trace_smo",
]

_MODULES = {
    "KernelLDA": "estimators.lda",
    "OneClassSVM": "estimators.one_class",
    "SVC": "estimators.svc",
    "NuSVC": "estimators.svc",
    "SVR": "estimators.svr",
    "NuSVR": "estimators.svr",
    "read_table": "formats.tables.reader",
    "mercer_check": "mercer",
    "grid_search": "search.grid",
    "Trace": "trace",
    "trace_smo": "trace",
}

if TYPE_CHECKING:
    from svm_core.estimators.lda import KernelLDA
    from svm_core.estimators.one_class import OneClassSVM
    from svm_core.estimators.svc import SVC, NuSVC
    from svm_core.estimators.svr import SVR, NuSVR
    from svm_core.formats.tables.reader import read_table
    from svm_core.mercer import mercer_check
    from svm_core.search.grid import grid_search
    from svm_core.trace import Trace, trace_smo
else:

    def __getattr__(name: str) -> object:
        if name in ("kernels", "models"):
            return import_module(f"{__name__}.{name}")
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
        return value


def __dir__() -> list[str]:
    """`help` loads every name that is listed, so leave out those whose library is missing."""
    needs = {"estimators": "sklearn", "formats": "pandas"}
    missing = tuple(package for package, library in needs.items() if not find_spec(library))
    lazy = [name for name, module in _MODULES.items() if not module.startswith(missing)]
    return sorted({*globals(), *lazy})

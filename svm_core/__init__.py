"""The mathematics of SVM Lab. Nothing here knows about the user interface."""

from svm_core.errors import Cancelled, IndefiniteKernelWarning, InputError, NotSeparableError
from svm_core.estimators.svc import SVC
from svm_core.roc import roc
from svm_core.search.grid import grid_search
from svm_core.trace import Trace, trace_smo

__all__ = [
    "SVC",
    "Cancelled",
    "IndefiniteKernelWarning",
    "InputError",
    "NotSeparableError",
    "Trace",
    "grid_search",
    "roc",
    "trace_smo",
]

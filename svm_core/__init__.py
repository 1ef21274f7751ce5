"""The mathematics of SVM Lab. Nothing here knows about the user interface."""

from svm_core.errors import IndefiniteKernelWarning, InputError, NotSeparableError
from svm_core.estimators.svc import SVC
from svm_core.trace import Trace, trace_smo

__all__ = [
    "SVC",
    "IndefiniteKernelWarning",
    "InputError",
    "NotSeparableError",
    "Trace",
    "trace_smo",
]

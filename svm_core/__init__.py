"""The mathematics of SVM Lab. Nothing here knows about the user interface."""

from svm_core.errors import (
    Cancelled,
    IndefiniteKernelWarning,
    InputError,
    LeftOutWarning,
    NotSeparableError,
    Question,
)
from svm_core.estimators.lda import KernelLDA
from svm_core.estimators.one_class import OneClassSVM
from svm_core.estimators.svc import SVC, NuSVC
from svm_core.estimators.svr import SVR, NuSVR
from svm_core.formats.tables.reader import read_table
from svm_core.mercer import mercer_check
from svm_core.roc import roc
from svm_core.search.grid import grid_search
from svm_core.trace import Trace, trace_smo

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

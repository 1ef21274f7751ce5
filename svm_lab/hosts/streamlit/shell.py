"""What surrounds every page: its styling, and a solver that is ready."""

import sys
from collections.abc import AsyncIterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import asynccontextmanager
from functools import cache
from itertools import product
from pathlib import Path

import streamlit as st
from threadpoolctl import threadpool_limits

from svm_core import grid_search, trace_smo
from svm_core.datasets.plane import generate
from svm_core.jit import HAS_NUMBA
from svm_core.models import NuSVRSettings, SVCSettings, fit
from svm_lab.runtime.i18n import _

_HERE = Path(__file__).parent


def _compile() -> None:
    """Use each compiled function once, so that no gesture has to wait for the compiler."""
    # Our matrices are small: more BLAS threads would only spin, and starve other visitors.
    threadpool_limits(1)
    if not HAS_NUMBA:
        return
    for size, kernel in product((30, 300), ("rbf", "poly")):
        X, y = generate("three", size, 0.3, 0)[0]
        fit(SVCSettings(kernel=kernel, probability=True), X, y).predict_proba(X)
        fit(NuSVRSettings(kernel=kernel), X[:, :1], X[:, 1]).predict(X[:, :1])
    X, y = generate("moons", 300, 0.3, 0)[0]
    trace_smo(SVCSettings(), X, y)[-1]
    # Enough rows to be cached in single precision.
    grid_search(SVCSettings(), *generate("moons", 1100, 0.3, 0)[0], [-1, 0], [0], cv=2)


@cache
def _compilation() -> Future[None]:
    return ThreadPoolExecutor(1).submit(_compile)


@asynccontextmanager
async def lifespan(_app: st.App) -> AsyncIterator[None]:
    """Start on the solver while the browser is still opening."""
    # A busy thread hands Python's lock on this often. By default, one long job makes all wait.
    # Windows waits in whole milliseconds, and would round anything less down to no wait at all.
    sys.setswitchinterval(0.001 if sys.platform == "win32" else 0.0005)
    _compilation()
    yield


def prepare_page() -> None:
    st.set_page_config(page_title="SVM Lab", page_icon=_HERE / "icon.svg", layout="wide")
    st.logo(_HERE / "logo.svg", size="large")
    st.html(_HERE / "page.css")
    if HAS_NUMBA and not _compilation().done():
        message = _(
            "Preparing the solver. The first start compiles it for this computer; "
            "later starts are quick."
        )
        with st.spinner(message, show_time=True):
            _compilation().result()

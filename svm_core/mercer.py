"""Mercer's condition: a true kernel's Gram matrix has no negative eigenvalue, on any points."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from svm_core.arrays import EPSILON, Floats
from svm_core.errors import InputError
from svm_core.kernels import Custom
from svm_core.models.checks import check_rows
from svm_core.models.settings import KernelFunction
from svm_core.solver.kernel_checks import require_finite, require_symmetric

MAX_ROWS = 5000


class Spectrum(NamedTuple):
    eigenvalues: Floats
    """The largest first."""

    @property
    def negatives(self) -> int:
        """How many lie further below 0 than rounding can explain."""
        rounding = 100 * EPSILON * len(self.eigenvalues) * np.abs(self.eigenvalues).max()
        return int((self.eigenvalues < -rounding).sum())

    @property
    def is_psd(self) -> bool:
        """False proves that the function is no kernel. True speaks only for these points."""
        return self.negatives == 0


def mercer_check(kernel: KernelFunction, X: ArrayLike) -> Spectrum:
    """The eigenvalues of a function's Gram matrix. A negative one proves that it is no kernel.

    Parameters
    ----------
    kernel : function
        From two sets of rows to their matrix, such as a kernel of `svm_core.kernels`.
    X : array [row, feature]
        Up to 5,000 rows to try it on.

    Examples
    --------
    >>> from svm_core import mercer_check
    >>> from svm_core.kernels import Linear
    >>> spectrum = mercer_check(-1 * Linear(), [[3, 0], [0, 1]])
    >>> spectrum.eigenvalues, spectrum.is_psd
    (array([-1., -9.]), False)
    """
    rows = check_rows(X)
    if len(rows) > MAX_ROWS:
        raise InputError("The Mercer check takes at most {limit} rows.", limit=MAX_ROWS)
    K = require_finite(Custom(kernel)(rows, rows))
    require_symmetric(K)
    return Spectrum(np.linalg.eigvalsh(K)[::-1].astype(np.float64))

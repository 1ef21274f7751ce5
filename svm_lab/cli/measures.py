"""How good predictions are, in LIBSVM's words."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def accuracy(truth: NDArray[Any], predicted: NDArray[Any]) -> str:
    return f"Accuracy = {100 * np.mean(truth == predicted):g}%"


def accuracy_with_counts(truth: NDArray[Any], predicted: NDArray[Any]) -> str:
    return f"{accuracy(truth, predicted)} ({np.sum(truth == predicted)}/{len(truth)})"


def regression_errors(truth: NDArray[Any], predicted: NDArray[Any]) -> list[str]:
    is_varied = np.ptp(truth) > 0 and np.ptp(predicted) > 0
    correlation = np.corrcoef(truth, predicted)[0, 1] if is_varied else np.nan
    return [
        f"Mean squared error = {np.mean((truth - predicted) ** 2):g}",
        f"Squared correlation coefficient = {correlation**2:g}",
    ]

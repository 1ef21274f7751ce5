"""One model beside scikit-learn's: python -m benchmarks.fit [small large predict]"""

import sys
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from statistics import geometric_mean
from typing import Any

import numpy as np
from sklearn import svm
from sklearn.datasets import make_classification, make_moons
from sklearn.preprocessing import scale
from threadpoolctl import threadpool_limits

from benchmarks.timing import best_seconds
from svm_core import SVC, IndefiniteKernelWarning
from svm_core.arrays import Floats, Ints

# Features, noise and parameters. A large C on noisy data is the ill-conditioned case.
CASES: list[tuple[int, float, dict[str, Any]]] = [
    (2, 0.08, {"C": 1}),
    (2, 0.3, {"C": 1}),
    (2, 0.3, {"C": 1000}),
    (10, 0.03, {"C": 1}),
    (10, 0.03, {"C": 100}),
    (20, 0.03, {"C": 10}),
    (100, 0.03, {"C": 1}),
    (20, 0.03, {"kernel": "linear"}),
    (10, 0.03, {"kernel": "poly", "coef0": 1}),
    (10, 0.03, {"kernel": "sigmoid"}),
]
SIZES = {"small": (20, 100, 500), "large": (2000, 6000, 20_000), "predict": (2000,)}


def data(rows: int, features: int, noise: float) -> tuple[Floats, Ints]:
    if features == 2:
        X, y = make_moons(rows, noise=noise, random_state=1)
    else:
        informative = features // 2
        X, y = make_classification(
            rows, features, n_informative=informative, flip_y=noise, random_state=1
        )
    return scale(X), y


def ratios(part: str) -> Iterator[float]:
    for rows in SIZES[part]:
        for features, noise, params in CASES:
            X, y = data(rows, features, noise)
            unseen = np.random.default_rng(0).normal(size=(20_000, features))
            models = svm.SVC(**params), SVC(**params)
            jobs: list[Callable[[], object]] = [partial(model.fit, X, y) for model in models]
            if part == "predict":
                jobs = [partial(model.fit(X, y).decision_function, unseen) for model in models]
            theirs, ours = (best_seconds(job, 0.1 if part == "small" else 0.5) for job in jobs)
            agreement = np.mean(models[0].predict(X[:2000]) == models[1].predict(X[:2000]))
            print(
                f"{rows:>6} × {features:<4}{params!s:<33}{theirs * 1e3:>10.2f} ms"
                f"{ours * 1e3:>10.2f} ms{theirs / ours:>8.1f}×   {agreement:.1%} agree",
                flush=True,
            )
            yield theirs / ours


def main() -> None:
    warnings.simplefilter("ignore", IndefiniteKernelWarning)
    for _, _, params in CASES:  # Load the compiled code.
        SVC(**params).fit(*data(600, 20, 0.1))
    with threadpool_limits(1):
        for part in sys.argv[1:] or SIZES:
            print(f"\n{part:<46}{'scikit-learn':>13}{'ours':>13}")
            found = list(ratios(part))
            print(f"geometric mean {geometric_mean(found):.1f}×, worst {min(found):.1f}×")


if __name__ == "__main__":
    main()

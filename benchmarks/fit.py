"""Each model beside scikit-learn's: python -m benchmarks.fit [small large predict] [SVR …]"""

import sys
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from statistics import geometric_mean
from typing import Any

import numpy as np
from sklearn import svm
from sklearn.datasets import make_classification, make_moons
from sklearn.preprocessing import scale
from threadpoolctl import threadpool_limits

import svm_core
from benchmarks.timing import best_seconds
from svm_core.arrays import Floats

Case = tuple[int, float, dict[str, Any]]


def _cases(easy: dict[str, Any], hard: dict[str, Any]) -> list[Case]:
    kernels: list[Case] = [
        (20, 0.03, {"kernel": "linear"}),
        (10, 0.03, {"kernel": "poly", "coef0": 1}),
    ]
    by_width = [(2, 0.3, easy), (2, 0.08, hard), (10, 0.03, easy), (20, 0.03, hard)]
    return [*by_width, (100, 0.03, easy), *((n, noise, easy | p) for n, noise, p in kernels)]


# Features, noise and parameters. A large C on noisy data is the ill-conditioned case.
CASES: dict[str, list[Case]] = {
    "SVC": [
        *_cases({"C": 1}, {"C": 10}),
        (2, 0.3, {"C": 1000}),
        (10, 0.03, {"C": 100}),
        (10, 0.03, {"kernel": "sigmoid"}),
    ],
    "NuSVC": _cases({"nu": 0.7}, {"nu": 0.3}),
    "SVR": _cases({"C": 1}, {"C": 10}),
    "NuSVR": _cases({"nu": 0.5}, {"nu": 0.2, "C": 10}),
    "OneClassSVM": _cases({"nu": 0.5}, {"nu": 0.05}),
    "SVC-3-classes": _cases({"C": 1}, {"C": 10})[2:],
    "SVC-10-classes": _cases({"C": 1}, {"C": 10})[2:],
    "SVC-probability": _cases({"probability": True}, {"probability": True, "C": 10})[:5],
}
SIZES = {"small": (20, 100, 500), "large": (2000, 6000, 20_000), "predict": (2000,)}


def data(model: str, rows: int, features: int, noise: float) -> tuple[Floats, Floats]:
    if model.endswith("SVR"):
        rng = np.random.default_rng(1)
        X, slopes = rng.normal(size=(rows, features)), rng.normal(size=(2, features))
        u, v = slopes @ X.T / np.sqrt(features)
        return X, np.sin(2 * u) + v + rng.normal(0, 0.1 + noise, rows)
    if features == 2:
        X, y = make_moons(rows, noise=noise, random_state=1)
    else:
        classes = int(model.split("-")[1]) if model.endswith("classes") else 2
        options = {"n_informative": features // 2, "n_classes": classes, "flip_y": noise}
        X, y = make_classification(rows, features, random_state=1, **options)
    return scale(X) + (model == "OneClassSVM"), y  # The linear one needs the origin outside.


def ratios(name: str, part: str) -> Iterator[float]:
    for rows in SIZES[part]:
        for features, noise, params in CASES[name]:
            X, y = data(name, rows, features, noise)
            models = [
                getattr(library, name.split("-", maxsplit=1)[0])(**params)
                for library in (svm, svm_core)
            ]
            jobs: list[Callable[[], object]] = [partial(model.fit, X, y) for model in models]
            if part == "predict":
                unseen = np.random.default_rng(0).normal(size=(20_000, features))
                jobs = [partial(model.fit(X, y).predict, unseen) for model in models]
            theirs, ours = (best_seconds(job, 0.05 if part == "small" else 0.3) for job in jobs)
            agreement = np.mean(np.ptp([m.predict(X[:500]) for m in models], axis=0) < 0.01)
            print(
                f"{rows:>6} × {features:<4}{params!s:<46}{theirs * 1e3:>10.2f} ms"
                f"{ours * 1e3:>10.2f} ms{theirs / ours:>8.1f}×   {agreement:.1%} agree",
                flush=True,
            )
            yield theirs / ours


def main() -> None:
    warnings.simplefilter("ignore")
    for name, rows in product(CASES, (100, 1200)):  # Load the compiled code.
        for features, noise, params in CASES[name]:
            X, y = data(name, rows, features, noise)
            getattr(svm_core, name.partition("-")[0])(**params).fit(X, y).predict(X)
    with threadpool_limits(1):
        for part in [part for part in SIZES if part in sys.argv] or SIZES:
            for name in [name for name in CASES if name in sys.argv] or CASES:
                print(f"\n{name + ', ' + part:<59}{'scikit-learn':>13}{'ours':>13}")
                found = list(ratios(name, part))
                print(f"geometric mean {geometric_mean(found):.1f}×, worst {min(found):.1f}×")


if __name__ == "__main__":
    main()

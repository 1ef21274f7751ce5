"""The two-round search beside GridSearchCV(SVC()), on the same cells and folds.

python -m benchmarks.search [--seeds 0 1 2] [--generated] [--libsvm-file FILE] [--svm-train]
"""

import argparse
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median
from typing import TypeVar

import numpy as np
from sklearn import svm
from sklearn.datasets import dump_svmlight_file, load_svmlight_file, make_classification
from sklearn.model_selection import GridSearchCV
from sklearn.preprocessing import scale
from threadpoolctl import threadpool_limits

from svm_core import SVC, grid_search
from svm_core.arrays import Floats, Ints
from svm_core.chess.experiment import FOLDS, Split
from svm_core.search.grid import Grid
from svm_core.search.refine import best_of, refined_search

Result = TypeVar("Result")


def timed(work: Callable[[], Result]) -> tuple[float, Result]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def scikit_learn(X: Floats, y: Ints, grids: Sequence[Grid]) -> float:
    """Score the same cells, and return the largest difference from ours."""
    worst = 0.0
    for grid in grids:
        cells = {"C": 2.0**grid.log2_C, "gamma": 2.0**grid.log2_gamma}
        peer = GridSearchCV(svm.SVC(), cells, cv=FOLDS, refit=False).fit(X, y)
        scores = peer.cv_results_["mean_test_score"].reshape(grid.scores.shape)
        worst = max(worst, float(np.abs(scores - grid.scores).max()))
    return worst


def svm_train(X: Floats, y: Ints, grids: Sequence[Grid]) -> None:
    """LIBSVM's own program on the same cells. It draws its own stratified folds."""
    with tempfile.TemporaryDirectory() as folder:
        data = str(Path(folder) / "data")
        dump_svmlight_file(X, y, data, zero_based=False)
        for cell in (cell for grid in grids for cell in grid.cells()):
            flags = f"-q -m 200 -v {FOLDS} -c {cell.C} -g {cell.gamma}".split()
            subprocess.run(["svm-train", *flags, data], check=True, capture_output=True)


def ours(X: Floats, y: Ints, jobs: int) -> tuple[float, list[Grid]]:
    runs = [timed(lambda: refined_search(SVC(), X, y, cv=FOLDS, n_jobs=jobs)) for _ in range(3)]
    return median(seconds for seconds, _ in runs), runs[0][1]


def compare(name: str, X: Floats, y: Ints, with_svm_train: bool) -> None:
    (one_core, grids), (two_cores, _) = ours(X, y, 1), ours(X, y, 2)
    best = best_of(grids)
    print(f"{name}: best at log2 C = {best.log2_C:g}, log2 gamma = {best.log2_gamma:g}")
    print(f"  ours {one_core:.2f} s; two cores {two_cores:.2f} s, {one_core / two_cores:.2f}×")
    peer, worst = timed(lambda: scikit_learn(X, y, grids))
    print(f"  scikit-learn {peer:.0f} s, {peer / one_core:.1f}×; within {100 * worst:.2f} points")
    if with_svm_train:
        peer, _ = timed(lambda: svm_train(X, y, grids))
        print(f"  svm-train {peer:.0f} s, {peer / one_core:.1f}×")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="*", default=[0, 1, 2], help="of chess splits")
    parser.add_argument("--generated", action="store_true", help="also 2,000 × 10 noisy rows")
    parser.add_argument("--libsvm-file", type=Path, help="also this data, such as svmguide1")
    parser.add_argument("--svm-train", action="store_true", help="also time LIBSVM's program")
    options = parser.parse_args()

    data = {f"chess, seed {seed}": Split(seed).training_set() for seed in options.seeds}
    if options.generated:
        X, y = make_classification(2000, 10, n_informative=5, flip_y=0.03, random_state=0)
        data["generated"] = scale(X), y
    if options.libsvm_file:
        X, y = load_svmlight_file(options.libsvm_file)
        order = np.random.default_rng(0).permutation(len(y))
        data[options.libsvm_file.name] = scale(X.toarray())[order], y[order]

    grid_search(SVC(), *Split(train_size=1500).training_set(), [0, 12], [0])  # Load compiled code.
    with threadpool_limits(1):
        for name, (X, y) in data.items():
            compare(name, X, y, options.svm_train)


if __name__ == "__main__":
    main()

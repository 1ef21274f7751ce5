"""A table of 5,000 × 20: python -m benchmarks.table [--search]"""

import io
import sys
import time
import warnings

import pandas as pd
from sklearn import svm
from sklearn.datasets import make_classification, make_friedman1
from sklearn.model_selection import GridSearchCV
from threadpoolctl import threadpool_limits

from benchmarks.browser import ROOT, chromium, serving, streamlit_run
from svm_core.formats.tables.reader import load_table
from svm_core.tabular import study
from svm_core.tabular.choice import choose
from svm_core.tabular.problem import Problem

ROWS, FEATURES, CORES = 5000, 20, 2


def table(classes: int, rows: int = ROWS) -> pd.DataFrame:
    """With 0 classes, a regression."""
    X, y = make_friedman1(rows, FEATURES, noise=1, random_state=1)
    if classes:
        options = {"n_informative": 10, "n_classes": classes, "flip_y": 0.03, "random_state": 1}
        X, y = make_classification(rows, FEATURES, **options)
    return pd.DataFrame(X.round(4)).add_prefix("f").assign(label=y)


def saved(frame: pd.DataFrame, kind: str) -> bytes:
    buffer = io.BytesIO()
    (frame.to_csv if kind == "csv" else frame.to_excel)(buffer, index=False)
    return buffer.getvalue()


def time_the_page() -> None:
    cases = [
        (2, "csv", 1500),
        (2, "csv", ROWS),
        (2, "xlsx", ROWS),
        (4, "csv", ROWS),
        (0, "csv", ROWS),
    ]
    with serving(streamlit_run(ROOT / "app.py")) as url, chromium() as browser:
        for classes, kind, rows in [*cases, (2, "csv", 10 * ROWS)]:
            page, content = browser.new_page(), saved(table(classes, rows), kind)
            page.goto(f"{url}/data")
            page.wait_for_selector(".welcome", timeout=120_000)
            start = time.perf_counter()
            page.set_input_files(
                "[data-upload=upload]", {"name": kind, "mimeType": "", "buffer": content}
            )
            page.wait_for_selector(".comparison", timeout=600_000)
            task = f"{classes} classes" if classes else "regression"
            print(f"{rows} rows, {task}, {kind}: {time.perf_counter() - start:.2f} s", flush=True)
            page.close()


def time_the_search() -> None:
    loaded = load_table(saved(table(2), "csv"))
    problem = Problem(loaded, choose(loaded))
    study.compare(problem, lambda: False)  # Load the compiled code.
    start = time.perf_counter()
    grids, _ = study.tune(problem, study.KernelChoice("rbf"), lambda: False, n_jobs=CORES)
    ours, start, worst = time.perf_counter() - start, time.perf_counter(), 0.0
    for grid in grids:
        cells = {"C": 2**grid.log2_C, "gamma": 2**grid.log2_gamma}
        search = GridSearchCV(svm.SVC(), cells, cv=problem.folds, n_jobs=CORES, refit=False)
        search.fit(problem.X[problem.train], problem.y[problem.train])
        worst = max(worst, abs(search.cv_results_["mean_test_score"] - grid.scores.ravel()).max())
    theirs = time.perf_counter() - start
    print(f"Search: {ours:.1f} s against {theirs:.0f} s, {theirs / ours:.1f}×")
    print(f"Largest difference in a cell: {100 * worst:.2f} points")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    with threadpool_limits(1):
        time_the_search() if "--search" in sys.argv else time_the_page()

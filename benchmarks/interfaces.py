"""Commands and Python calls beside their peers: python -m benchmarks.interfaces"""

import io
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd
from sklearn import svm
from sklearn.datasets import load_svmlight_file
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV
from threadpoolctl import threadpool_limits

import svm_core
from benchmarks.browser import ROOT
from benchmarks.fit import data
from benchmarks.table import saved, table
from benchmarks.timing import best_seconds
from svm_core.formats.libsvm_data import data_text, read_data

SVM_LAB = [sys.executable, "-c", "from svm_lab.cli.main import main; main()"]


def report(name: str, ours: float, theirs: float) -> None:
    print(f"{name:<50}{ours:>9.3f} s against {theirs:>8.3f} s{theirs / ours:>8.2f}×", flush=True)


def beside(name: str, ours: Callable[[], object], theirs: Callable[[], object]) -> None:
    ours()
    report(name, best_seconds(ours, 0.3), best_seconds(theirs, 0.3))


def run(*command: str | Path) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, cwd=ROOT)
    return time.perf_counter() - start


def time_commands(folder: Path) -> None:
    rows_file, model, output = folder / "rows", folder / "model", folder / "output"
    for rows in (300, 300, 5000, 50_000):  # The first run may have to compile.
        rows_file.write_text(data_text(*data("SVC", rows, 20, 0.03)))
        theirs = run("svm-train", rows_file, model), run("svm-predict", rows_file, model, output)
        report(f"svm-lab train, {rows} rows", run(*SVM_LAB, "train", rows_file, model), theirs[0])
        predict = run(*SVM_LAB, "predict", rows_file, model, output)
        report(f"svm-lab predict, {rows} rows", predict, theirs[1])


def from_bytes(read: Callable[[io.BytesIO], object], content: bytes) -> Callable[[], object]:
    return lambda: read(io.BytesIO(content))


def time_readers(rows: int) -> None:
    frame = table(2, rows)
    for kind, peer in (("csv", pd.read_csv), ("xlsx", partial(pd.read_excel, engine="openpyxl"))):
        content = saved(frame, kind)
        ours = partial(svm_core.read_table, content)
        beside(f"read_table, {rows} rows, {kind}; pandas", ours, from_bytes(peer, content))
    content = data_text(frame.iloc[:, :-1], frame["label"]).encode()
    theirs = from_bytes(load_svmlight_file, content)
    beside(f"read_data, {rows} rows; scikit-learn", partial(read_data, content), theirs)
    scores = frame["label"], frame["f0"]
    beside(f"roc, {rows} rows", lambda: svm_core.roc(*scores).auc, partial(roc_auc_score, *scores))


def time_searches(name: str, rows: int) -> None:
    (X, y), log2_C, log2_gamma = data(name, rows, 10, 0.03), range(-3, 8, 2), range(-7, 2, 2)
    ours, theirs = (getattr(library, name.partition("-")[0])() for library in (svm_core, svm))
    cells = {"C": [2.0**k for k in log2_C], "gamma": [2.0**k for k in log2_gamma]}
    search = partial(svm_core.grid_search, ours, X, y, log2_C, log2_gamma)
    beside(
        f"grid_search, 30 cells, {name}, {rows} rows",
        search,
        partial(GridSearchCV(theirs, cells).fit, X, y),
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        time_commands(Path(folder))
    with threadpool_limits(1):
        for rows in (5000, 50_000):
            time_readers(rows)
        for name in ("SVC-3-classes", "SVR"):
            for rows in (200, 2000):
                time_searches(name, rows)


if __name__ == "__main__":
    main()

"""`svm-lab train`: svm-train's arguments and defaults, on our solver."""

import sys
from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import is_regressor

from svm_core import InputError, OneClassSVM
from svm_core.arrays import Floats, Ints
from svm_core.estimators.classifier import Classifier
from svm_core.estimators.svm import SupportVectorMachine
from svm_core.formats.libsvm_data import LibsvmData, read_data
from svm_core.formats.libsvm_model import LibsvmModel
from svm_core.formats.libsvm_model_file import model_text
from svm_core.formats.libsvm_options import Options, parse_options
from svm_core.search.held_out import held_out_predictions
from svm_ui.commands import measures
from svm_ui.commands.files import about, require_apart, write_whole


def run(arguments: Namespace) -> None:
    options = parse_options(arguments.words)
    if len(options.files) not in (1, 2):
        raise ValueError("Usage: svm-lab train [options] DATA [MODEL]. Try --help.")
    if options.machine is OneClassSVM and options["-b"]:
        raise ValueError("-b 1 is not offered for a one-class SVM.")
    source = Path(options.files[0])
    with about(source):
        data = read_data(source)
        y = data.whole_labels() if issubclass(options.machine, Classifier) else data.y
        X = data.table[:, _serials(data)] if options.kernel == "precomputed" else data.X
    estimator = options.estimator(data.table.shape[1] - 1, np.unique(y).tolist())
    for label in options.weights.keys() - set(y):
        print(f"svm-lab: warning: -w{label} names no class of {source}.", file=sys.stderr)
    if options["-v"]:
        _cross_validate(estimator, X, y, int(options["-v"]))
        return

    output = Path(options.files[1] if len(options.files) == 2 else f"{source.name}.model")
    require_apart(output, source)
    model = _fit(estimator, X, y, options, data.indices.start)
    if options.kernel == "precomputed":
        serials = _serials(data)[model.vectors.astype(np.int64) - 1]
        model = replace(model, vectors=serials.astype(np.float64))
    write_whole(output, model_text(model).encode())
    if not options.is_quiet:
        print(f"optimization finished, #iter = {np.sum(estimator.n_iter_)}")
        print(f"Total nSV = {len(model.coef)}\nSaved {output}")


def _serials(data: LibsvmData) -> Ints:
    """With a precomputed kernel, index 0 says which column is the row's own."""
    serials = data.table[:, 0]
    wrong = np.flatnonzero((serials < 1) | (serials >= data.table.shape[1]) | (serials % 1 != 0))
    if len(wrong):
        raise InputError(
            "Line {line}: with a precomputed kernel, a row starts with 0: and its serial number.",
            line=int(data.lines[wrong[0]]),
        )
    return serials.astype(np.int64)


def _cross_validate(model: SupportVectorMachine, X: Floats, y: NDArray[Any], folds: int) -> None:
    predicted = held_out_predictions(model, X, y, folds)
    is_regression = is_regressor(model)
    lines = measures.regression_errors(y, predicted) if is_regression else []
    for line in lines or [measures.accuracy(y, predicted)]:
        print("Cross Validation", line)


def _fit(
    estimator: SupportVectorMachine, X: Floats, y: NDArray[Any], options: Options, first_index: int
) -> LibsvmModel:
    estimator.fit(X, y)
    if isinstance(estimator, Classifier):
        estimator.precedence_ = _as_libsvm_lists(y)
    model = LibsvmModel.of(estimator, first_index)
    if options["-b"] and is_regressor(estimator):
        return replace(model, probA=np.array([_laplace_scale(estimator, X, y)]))
    return model


def _as_libsvm_lists(y: Ints) -> Ints:
    """By first appearance, which decides tied votes. Only −1 and +1 always put +1 first."""
    labels, first_rows = np.unique(y, return_index=True)
    return np.array([1, 0]) if labels.tolist() == [-1, 1] else np.argsort(first_rows)


def _laplace_scale(estimator: SupportVectorMachine, X: Floats, y: Floats) -> float:
    """The mean held-out error, without those beyond five of the distribution's deviations."""
    errors = np.abs(y - held_out_predictions(estimator, X, y, 5))
    return float(errors[errors <= 5 * np.sqrt(2) * errors.mean()].mean())

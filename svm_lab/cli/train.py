"""`svm-lab train`: svm-train's arguments and defaults, on our solver."""

import sys
from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svm_core import InputError
from svm_core.arrays import Floats, Ints
from svm_core.estimators.conversion import estimator_for
from svm_core.estimators.svm import SVMAdapter
from svm_core.formats.bundle import bundle_bytes
from svm_core.formats.file_types import is_libsvm, unpack
from svm_core.formats.libsvm_data import LibsvmData, data_of_text
from svm_core.formats.libsvm_model import LibsvmModel
from svm_core.formats.libsvm_model_file import MAX_MODEL_BYTES, model_text
from svm_core.formats.libsvm_options import Options, options_of, parse_options
from svm_core.formats.source import read_bytes, require_size
from svm_core.models import FittedClassifier
from svm_core.models.settings import ClassifierSettings, OneClassSettings, RegressorSettings
from svm_core.search.held_out import held_out_predictions
from svm_core.tabular.problem import Problem
from svm_lab.cli import measures, tables
from svm_lab.cli.files import about, require_apart, write_whole


def run(arguments: Namespace) -> None:
    options = parse_options(arguments.words)
    if len(options.files) not in (1, 2):
        raise ValueError("Usage: svm-lab train [options] DATA [MODEL]. Try --help.")
    if options.svm_type is OneClassSettings and options["-b"]:
        raise ValueError("-b 1 is not offered for a one-class SVM.")
    source = Path(options.files[0])
    with about(source):
        content = unpack(read_bytes(source))
        text = tables.plain_text(content, arguments)
        if is_libsvm(text) and not tables.has_table_options(arguments):
            _train_on_rows(data_of_text(text), options)
        else:
            _train_on_table(*tables.problem_of(content, arguments, options))


def _train_on_rows(data: LibsvmData, options: Options) -> None:
    y = data.whole_labels() if issubclass(options.svm_type, ClassifierSettings) else data.y
    X = data.table[:, _serials(data)] if options.kernel == "precomputed" else data.X
    estimator = _estimator(options, data.table.shape[1] - 1, y)
    if options["-v"]:
        _report_folds(estimator, y, held_out_predictions(estimator, X, y, int(options["-v"])))
        return
    output = _output(options, ".model")
    model = _fit(estimator, X, y, options, data.indices.start)
    if options.kernel == "precomputed":
        serials = _serials(data)[model.vectors.astype(np.int64) - 1]
        model = replace(model, vectors=serials.astype(np.float64))
    content = model_text(model).encode()
    require_size(len(content), MAX_MODEL_BYTES)  # Never save what `predict` would refuse.
    _save(output, content, estimator, options)


def _train_on_table(problem: Problem, options: Options) -> None:
    X, y = problem.X, problem.y
    tables.describe(problem, options.is_quiet)
    estimator = _estimator(options, X.shape[1], y)
    if options["-v"]:
        predicted = held_out_predictions(estimator, X, y, int(options["-v"]))
        _report_folds(estimator, problem.truth, problem.target_scaling.undo(predicted))
        return
    output = _output(options, ".zip")
    bundle = problem.bundle(
        _fit(estimator, X, y, options, 1), options=" ".join(options_of(estimator.model_.settings))
    )
    _save(output, bundle_bytes(bundle), estimator, options)


def _estimator(options: Options, largest_index: int, y: NDArray[Any]) -> SVMAdapter:
    for label in options.weights.keys() - set(y):
        print(f"svm-lab: warning: -w{label} names no class of the data.", file=sys.stderr)
    return estimator_for(options.settings(largest_index, np.unique(y).tolist()))


def _output(options: Options, suffix: str) -> Path:
    source, *named = map(Path, options.files)
    output = named[0] if named else Path(source.name + suffix)
    require_apart(output, source)
    return output


def _save(output: Path, content: bytes, fitted: SVMAdapter, options: Options) -> None:
    write_whole(output, content)
    if not options.is_quiet:
        print(f"optimization finished, #iter = {np.sum(fitted.n_iter_)}")
        print(f"Total nSV = {len(fitted.support_)}\nSaved {output}")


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


def _report_folds(model: SVMAdapter, y: NDArray[Any], predicted: NDArray[Any]) -> None:
    is_regression = issubclass(model.settings_class, RegressorSettings)
    lines = measures.regression_errors(y, predicted) if is_regression else []
    for line in lines or [measures.accuracy(y, predicted)]:
        print("Cross Validation", line)


def _fit(
    estimator: SVMAdapter, X: Floats, y: NDArray[Any], options: Options, first_index: int
) -> LibsvmModel:
    fitted = estimator.fit(X, y).model_  # Unlike the plain `fit`, this warns of trouble.
    if isinstance(fitted, FittedClassifier):
        fitted = replace(fitted, precedence=_as_libsvm_lists(y))
    model = LibsvmModel.of(fitted, first_index)
    if options["-b"] and isinstance(fitted.settings, RegressorSettings):
        return replace(model, probA=np.array([_laplace_scale(estimator, X, y)]))
    return model


def _as_libsvm_lists(y: Ints) -> Ints:
    """By first appearance, which decides tied votes. Only −1 and +1 always put +1 first."""
    labels, first_rows = np.unique(y, return_index=True)
    return np.array([1, 0]) if labels.tolist() == [-1, 1] else np.argsort(first_rows)


def _laplace_scale(estimator: SVMAdapter, X: Floats, y: Floats) -> float:
    """The mean held-out error, without those beyond five of the distribution's deviations."""
    errors = np.abs(y - held_out_predictions(estimator, X, y, 5))
    return float(errors[errors <= 5 * np.sqrt(2) * errors.mean()].mean())

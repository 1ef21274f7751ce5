"""`svm-lab predict`: svm-predict's arguments and output, for LIBSVM models and our zips."""

import re
from argparse import Namespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svm_core import InputError
from svm_core.arrays import Floats
from svm_core.formats.bundle import Bundle, read_bundle
from svm_core.formats.file_types import has_only_labels, is_libsvm, unpack
from svm_core.formats.libsvm_data import LibsvmData, columns_of, data_of_text, exactly, indices_of
from svm_core.formats.libsvm_model import LibsvmModel
from svm_core.formats.libsvm_model_file import MAX_MODEL_BYTES, read_model
from svm_core.formats.source import is_zip, read_bytes
from svm_core.models import FittedClassifier, FittedRegressor, FittedSVM
from svm_lab.cli import measures, tables
from svm_lab.cli.files import about, require_apart, write_whole


def run(options: Namespace) -> None:
    require_apart(options.output, options.data, options.model)
    with about(options.model):
        content = read_bytes(options.model, MAX_MODEL_BYTES)
        bundle = read_bundle(content) if is_zip(content) else None
        model = bundle.model if bundle else read_model(content)
        if options.b and not (len(model.probA) or len(model.prob_density_marks)):
            raise InputError("This model has no probabilities. Train it with -b 1.")
    with about(options.data):
        content = unpack(read_bytes(options.data))
        text = tables.plain_text(content, options)
        if bundle and not _takes_as_rows(bundle, text, options):
            tables.predict(bundle, content, options)
            return
        data = _libsvm_rows(text, options)
        fitted, X = _with_bundle(bundle, data) if bundle else _with_model(model, data)

    predicted, lines = fitted.predict(X), None
    if bundle and isinstance(fitted, FittedRegressor):
        predicted = bundle.decode(predicted)
    elif options.b and not isinstance(fitted, FittedRegressor):
        predicted, lines = _with_probabilities(model, fitted, X)
    write_whole(options.output, ("\n".join(lines or map(exactly, predicted)) + "\n").encode())
    if not options.q:
        _report(model, fitted, data.y, predicted, options.b)


def _takes_as_rows(bundle: Bundle, text: str, options: Namespace) -> bool:
    """LIBSVM rows can go by position, unless the features are categories or are named x1, x2 …

    Single numbers are labels whose features are all 0, except to a model of one feature.
    """
    is_rows = is_libsvm(text) or (len(bundle.features) > 1 and has_only_labels(text))
    is_plain = not any(f.categories or re.fullmatch(r"x\d+", f.name) for f in bundle.features)
    return is_rows and is_plain and not tables.has_table_options(options)


def _libsvm_rows(text: str, options: Namespace) -> LibsvmData:
    if tables.has_table_options(options):
        raise InputError("The options for tables need a model zip.")
    if not (re.search(r"\s\d+:", text) or has_only_labels(text)):
        raise InputError(
            "This is not in LIBSVM's format. A table needs a model zip, with column names."
        )
    return data_of_text(text)


def _with_model(model: LibsvmModel, data: LibsvmData) -> tuple[FittedSVM, Floats]:
    """A feature that training never saw still counts in an RBF distance, so widen both."""
    if model.kernel["kernel"] != "precomputed":
        indices = indices_of(model.vectors, data.table)
        return model.fitted(indices), columns_of(data.table, indices)
    fitted = model.fitted(data.indices)
    return fitted, columns_of(data.table, range(1, fitted.support.width + 1))


def _with_bundle(bundle: Bundle, data: LibsvmData) -> tuple[FittedSVM, Floats]:
    indices = range(1, len(bundle.scaling.mean) + 1)
    if data.indices.start < 1 or data.indices.stop > indices.stop:
        raise InputError("The model takes the indices 1 to {count}.", count=len(indices))
    return bundle.fitted, bundle.scaling.apply(columns_of(data.table, indices))


def _with_probabilities(
    model: LibsvmModel, fitted: FittedSVM, X: Floats
) -> tuple[NDArray[Any], list[str]]:
    if isinstance(fitted, FittedClassifier):
        labels, table = model.label, fitted.predict_proba(X)[:, fitted.precedence]
        predicted = labels[table.argmax(axis=1)]  # As in LIBSVM, this overrules the vote.
    else:
        normal = model.normal_probability(fitted.decision_function(X))
        labels, table = np.array([1, -1]), np.column_stack((normal, 1 - normal))
        predicted = fitted.predict(X)
    rows = zip(predicted.tolist(), table.tolist(), strict=True)
    lines = [" ".join([str(label), *(f"{p:g}" for p in row)]) for label, row in rows]
    return predicted, [" ".join(["labels", *map(str, labels)]), *lines]


def _report(
    model: LibsvmModel, fitted: FittedSVM, truth: Floats, predicted: NDArray[Any], b: bool
) -> None:
    if not isinstance(fitted, FittedRegressor):
        print(measures.accuracy_with_counts(truth, predicted), "(classification)")
        return
    if b:
        print(f"target = prediction + z, where z is Laplace with sigma={model.probA[0]:g}")
    for line in measures.regression_errors(truth, predicted):
        print(line, "(regression)")

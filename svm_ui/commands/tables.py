"""`svm-lab train` and `predict` on tables, through the code of the Your data page."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.base import is_regressor

from svm_core import InputError, OneClassSVM
from svm_core.errors import Remark
from svm_core.formats.bundle import Bundle
from svm_core.formats.libsvm_options import Options
from svm_core.formats.tables.reader import Table
from svm_core.formats.tables.writer import csv_bytes, xlsx_bytes
from svm_core.preparation import as_text
from svm_core.tabular.guess import guess_choice, reasons_to_leave_out
from svm_core.tabular.prediction import named_for, predict_rows
from svm_core.tabular.problem import Problem
from svm_ui.commands import measures

_EPSILON_SVR = 3


def problem_of(table: Table, options: Options, target: str | None) -> tuple[Problem, Options]:
    """Every labelled row trains. Without -s, the target decides between C-SVC and ε-SVR."""
    if options.machine is OneClassSVM or options.kernel == "precomputed":
        raise InputError("-s 2 and -t 4 take a LIBSVM file, not a table.")
    is_settled = "-s" in options.given or options.weights
    choice = guess_choice(
        table.frame, target, is_regressor(options.machine()) if is_settled else None
    )
    if choice.is_regression and not is_settled:
        options = replace(options, given=options.given | {"-s": _EPSILON_SVR})
    return Problem(table, choice, holds_out=False), options


def describe(problem: Problem) -> list[str]:
    table, choice = problem.table, problem.choice
    left_out = reasons_to_leave_out(table.frame, choice.target, choice.is_regression)
    classes = ", ".join(f"{label} = {name}" for label, name in problem.class_names.items())
    return [
        f"Target: {choice.target} ({classes or 'regression, standardised'})",
        f"Features, standardised: {', '.join(choice.features)}",
        *(f"Left out: {name} ({reason})" for name, reason in left_out.items()),
        f"Rows: {len(problem.labelled)} to train on, {len(problem.unlabelled)} with no target",
        *(["No header was found, so the columns are named by letters."] * (not table.has_header)),
        *_lines([*table.remarks, *problem.remarks]),
    ]


def _lines(remarks: Iterable[Remark]) -> list[str]:
    return list(map(str, remarks))


def predict(bundle: Bundle, table: Table, output: Path, b: bool) -> tuple[bytes, list[str]]:
    """The output file, and what to say about it."""
    found = predict_rows(bundle, table, probabilities=b and bool(bundle.class_names))
    content = (xlsx_bytes if output.suffix.lower() == ".xlsx" else csv_bytes)(found.frame)
    said = [f"Predicted {bundle.target} for {len(found.frame)} rows."]
    said += _lines([*table.remarks, *found.remarks])
    frame = named_for(bundle, table)
    if bundle.target not in frame or not (known := frame[bundle.target].notna()).any():
        return content, said
    truth, predicted = frame[bundle.target][known], found.values[known.to_numpy()]
    if bundle.class_names:
        names = np.array(as_text(truth).str.casefold()), np.char.lower(predicted.astype(str))
        said.append(measures.accuracy_with_counts(*names))
    elif truth.dtype.kind in "if":
        said += measures.regression_errors(truth.to_numpy(), predicted)
    return content, said

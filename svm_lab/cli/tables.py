"""`svm-lab train` and `predict` on tables, through the code of the Your data page."""

import sys
from argparse import Namespace
from dataclasses import fields, replace
from typing import Any

from svm_core import InputError
from svm_core.formats import file_types
from svm_core.formats.bundle import Bundle
from svm_core.formats.libsvm_options import Options
from svm_core.formats.source import decode
from svm_core.formats.tables.options import LISTS, ReadOptions, option_text, parse_option
from svm_core.formats.tables.reader import TypedTable, load_table, require_columns
from svm_core.formats.tables.spellings import MERGES
from svm_core.models.settings import OneClassSettings, RegressorSettings
from svm_core.tabular.choice import Overrides, choose
from svm_core.tabular.prediction import load_rows, predict_rows
from svm_core.tabular.problem import Problem
from svm_lab.cli import measures
from svm_lab.cli.files import write_whole

_EPSILON_SVR = 3


def plain_text(content: bytes, arguments: Namespace) -> str:
    """Empty for a workbook or a MATLAB file."""
    if file_types.is_workbook(content) or file_types.is_matlab(content):
        return ""
    file_types.require_plain_text(content)
    return decode(content, read_options(arguments).encoding).text


def has_table_options(arguments: Namespace) -> bool:
    """Those that a LIBSVM file, which is used as it is, would ignore."""
    names = {field.name for field in fields(ReadOptions)} - {"encoding"}
    names |= {"target", "features", "use", "ignore", "spellings"}
    return any(getattr(arguments, name, None) for name in names)


def read_options(arguments: Namespace) -> ReadOptions:
    """A list grows when its flag is repeated. Of any other flag the last counts."""
    values: dict[str, Any] = {}
    for name in (field.name for field in fields(ReadOptions)):
        if texts := getattr(arguments, name, None):
            values[name] = parse_option(name, ",".join(texts) if name in LISTS else texts[-1])
    return ReadOptions(**values)


def problem_of(content: bytes, arguments: Namespace, options: Options) -> tuple[Problem, Options]:
    """Every labelled row trains. Without -s, the target decides between C-SVC and ε-SVR."""
    table = load_table(content, read_options(arguments))
    if options.svm_type is OneClassSettings or options.kernel == "precomputed":
        raise InputError("-s 2 and -t 4 take a LIBSVM file, not a table.")
    is_settled = "-s" in options.given or options.weights
    overrides = _overrides(arguments, table.typed.names)
    if is_settled:
        overrides = replace(
            overrides, is_regression=issubclass(options.svm_type, RegressorSettings)
        )
    choice = choose(table, overrides)
    if choice.is_regression and not is_settled:
        options = replace(options, given=options.given | {"-s": _EPSILON_SVR})
    return Problem(table, choice, holds_out=False), options


def _overrides(arguments: Namespace, columns: list[str]) -> Overrides:
    def names(texts: list[str]) -> list[str]:
        lists = (
            [text] if text in columns else parse_option("text_columns", text) for text in texts
        )
        found = [name for one in lists for name in one]
        require_columns(columns, found)
        return found

    use = dict.fromkeys(columns if arguments.features else (), False)
    use |= dict.fromkeys(names(arguments.features + arguments.use), True)
    use |= dict.fromkeys(names(arguments.ignore), False)
    spellings = arguments.spellings[-1] if arguments.spellings else MERGES[0]
    if spellings not in MERGES:
        raise ValueError(f"--spellings takes one of: {', '.join(MERGES)}.")
    target = arguments.target[-1] if arguments.target else None
    return Overrides(target, use=use, spellings=spellings)


def describe(problem: Problem, is_quiet: bool) -> None:
    table, choice = problem.table, problem.choice
    _describe_reading(table.typed, table.decimal, is_quiet)
    if is_quiet:
        return
    classes = ", ".join(f"{label} = {name}" for label, name in problem.class_names.items())
    print(f"Target: {choice.target} ({classes or 'regression, standardised'})")
    print(f"Features: {', '.join(choice.features)}")
    for name, doubt in choice.doubts.items():
        if name not in choice.features:
            print(f"Left out: {name} ({doubt}). --use puts it back.")
    print(f"Rows: {len(problem.labelled)} to train on, {len(problem.unlabelled)} with no target")
    for remark in problem.remarks:
        print(remark)


def _describe_reading(table: TypedTable, decimal: str | None, is_quiet: bool) -> None:
    """Rows that were left out are named even under -q."""
    if not is_quiet:
        found = table.format
        header = (table.header_row or False) if found.has_layout else None
        guesses = {"sheet": found.sheet, "encoding": found.encoding, "separator": found.separator}
        guesses |= {"decimal": decimal, "header": None if header is None else option_text(header)}
        said = (f"{name} {option_text(value)}" for name, value in guesses.items() if value)
        print(f"Read as {', '.join([found.name, *said])}", *table.remarks, sep="\n")
    if lines := table.left_out_lines():
        print(
            *lines,
            "--keep-rows puts rows back.",
            sep="\n",
            file=sys.stderr if is_quiet else sys.stdout,
        )


def predict(bundle: Bundle, content: bytes, arguments: Namespace) -> None:
    table = load_rows(bundle, content, read_options(arguments))
    found = predict_rows(bundle, table, probabilities=arguments.b and bool(bundle.class_names))
    is_xlsx = arguments.output.suffix.lower() == ".xlsx"
    write_whole(arguments.output, found.xlsx_bytes() if is_xlsx else found.csv_bytes())
    _describe_reading(table, found.decimal, arguments.q)
    if arguments.q:
        return
    print(f"Predicted {bundle.target} for {len(found.values)} rows.", *found.remarks, sep="\n")
    truth, predicted = found.scored
    if len(truth) and bundle.class_names:
        print(measures.accuracy_with_counts(truth, predicted))
    elif len(truth):
        print(*measures.regression_errors(truth, predicted), sep="\n")

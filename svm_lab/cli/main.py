"""The `svm-lab` command's arguments. Each command's work is in the module of its name."""

import argparse
import gc
import io
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from types import ModuleType


class _PrintVersion(argparse.Action):
    """argparse's own would have every command look the version up on the disk."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        print("svm-lab", import_module("importlib.metadata").version("svm-lab"))
        parser.exit()


def _port(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= 65535):
        raise argparse.ArgumentTypeError("a port is a number from 1 to 65535")
    return int(text)


def _add_krkopt(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--seed", type=int, default=0, metavar="N", help="of the random split (default: 0)")
    add("--train-size", type=int, default=5000, metavar="N", help="200 to 25000 (default: 5000)")
    add("--rounds", type=int, default=2, metavar="N", help="of the search (default: 2)")
    add("--jobs", type=int, default=-1, metavar="N", help="cores to use (default: all)")
    add("--scoring", choices=("accuracy", "balanced_accuracy", "roc_auc"), default="accuracy")
    add("--distances", action="store_true", help="add the pieces' distances as features")
    add("--json", action="store_true", help="print the results as JSON")
    add("--write-data", type=Path, metavar="FILE", help="write the data set, and stop")


_READING = {
    "sheet": ("NAME", "of a workbook"),
    "encoding": ("NAME", "such as utf-8, gbk or cp1252"),
    "separator": ("CHAR", "or tab, space, comma, semicolon"),
    "decimal": ("MARK", "point or comma"),
    "header": ("ROW", "the number of the row that names the columns, or none"),
    "keep_rows": ("ROWS", "put back rows that were left out, as in 3,10-12"),
    "skip_rows": ("ROWS", "leave rows out"),
    "missing": ("WORDS", "more words for a missing value, as in absent,-999"),
}
_LEARNING = {
    "not_missing": ("WORDS", "words such as NA that are categories"),
    "text_columns": ("NAMES", "read these columns as text"),
    "number_columns": ("NAMES", "read these columns as numbers"),
    "target": ("NAME", "the column to predict; -s chooses the task"),
    "features": ("NAMES", "learn from just these columns"),
    "use": ("NAMES", "learn from these columns too"),
    "ignore": ("NAMES", "do not learn from these columns"),
    "spellings": ("WHICH", "merge rare (the default), all or none of Yes, yes and YES"),
}


def _add_table_options(
    parser: argparse.ArgumentParser, options: dict[str, tuple[str, str]]
) -> None:
    group = parser.add_argument_group("for a table, to overrule a guess")
    for name, (metavar, text) in options.items():
        flag = "--" + name.replace("_", "-")
        group.add_argument(flag, action="append", default=[], metavar=metavar, help=text)


_TRAIN_HELP = """\
usage: svm-lab train [options] DATA [MODEL]

DATA is a LIBSVM file, which is used as it is and gives DATA.model; or a table (CSV, TSV, XLSX, XLS,
ODS, ARFF, MAT), which is standardised and gives DATA.zip. The options and defaults are svm-train's.
  -s N    0 C-SVC (default), 1 nu-SVC, 2 one-class, 3 epsilon-SVR, 4 nu-SVR
  -t N    0 linear, 1 polynomial, 2 RBF (default), 3 sigmoid, 4 precomputed
  -c X    C (1)                    -n X    nu (0.5)         -p X    epsilon (0.1)
  -g X    gamma (1 / features)     -d N    degree (3)       -r X    coef0 (0)
  -e X    tolerance (0.001)        -m X    cache MB (100)   -h 0|1  shrinking (1)
  -wi X   multiply C by X for the class i, as in -w1 5
  -b 0|1  fit probabilities (0)
  -v N    cross-validate in N folds, and save no model
  -q      quiet
"""


def _add_predict(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-b", type=int, choices=(0, 1), default=0, help="1 writes probabilities too")
    add("-q", action="store_true", help="quiet")
    for name in ("data", "model", "output"):
        add(name, type=Path, metavar=name.upper())
    _add_table_options(parser, _READING)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="svm-lab", description="Start SVM Lab in the browser.")
    add = parser.add_argument
    add("--version", action=_PrintVersion, nargs=0, help="show the version and exit")
    add("--host", default="localhost", help="address to listen on (default: this computer only)")
    add("--port", type=_port, help="default: 8501, or the next one free")
    add("--no-browser", action="store_true", help="do not open a browser")
    commands = parser.add_subparsers(dest="command", title="or, without the browser")
    _add_krkopt(commands.add_parser("krkopt", help="run the chess experiment"))
    commands.add_parser("train", help="train a model, with the options of svm-train")
    _add_predict(commands.add_parser("predict", help="apply a model, as svm-predict does"))
    return parser


def _parse(words: Sequence[str]) -> argparse.Namespace:
    if list(words[:1]) != ["train"]:
        return _parser().parse_args(words)
    # LIBSVM's flags are beyond argparse: -h is not help, and -w-1 is one flag.
    own = argparse.ArgumentParser(
        "svm-lab train", argparse.SUPPRESS, add_help=False, allow_abbrev=False
    )
    _add_table_options(own, _READING | _LEARNING)
    if "--help" in words or len(words) == 1:
        print(_TRAIN_HELP, own.format_help(), sep="\n", end="")
        sys.exit(0 if "--help" in words else 2)
    options, rest = own.parse_known_args(words[1:])
    return argparse.Namespace(command="train", words=rest, **vars(options))


def _load(command: str) -> ModuleType:
    """Imported late, so that --help is instant. Libraries make no garbage worth collecting."""
    gc.disable()
    try:
        return import_module(f"svm_lab.cli.{command}")
    finally:
        gc.freeze()
        gc.enable()


def main(arguments: Sequence[str] | None = None) -> None:
    options = _parse(sys.argv[1:] if arguments is None else arguments)
    if options.command:
        if isinstance(sys.stdout, io.TextIOWrapper):  # A console may lack a column name's letters.
            sys.stdout.reconfigure(errors="backslashreplace")
        warnings.formatwarning = lambda message, *_, **__: f"svm-lab: warning: {message}\n"
    try:
        _load(options.command or "serve").run(options)
    except (ValueError, OSError) as error:
        sys.exit(f"svm-lab: {error}")
    except KeyboardInterrupt:
        sys.exit(130)

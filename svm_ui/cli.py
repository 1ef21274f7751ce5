"""The `svm-lab` command's arguments. The work is in svm_ui/commands."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path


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


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="svm-lab", description="Start SVM Lab in the browser.")
    add = parser.add_argument
    add("--host", default="localhost", help="address to listen on (default: this computer only)")
    add("--port", type=_port, help="default: 8501, or the next one free")
    add("--no-browser", action="store_true", help="do not open a browser")
    commands = parser.add_subparsers(dest="command", title="or, without the browser")
    _add_krkopt(commands.add_parser("krkopt", help="run the chess experiment"))
    return parser


def main(arguments: Sequence[str] | None = None) -> None:
    options = _parser().parse_args(arguments)
    try:
        # Imported late, so that --help is instant.
        import_module(f"svm_ui.commands.{options.command or 'serve'}").run(options)
    except (ValueError, OSError) as error:
        sys.exit(f"svm-lab: {error}")
    except KeyboardInterrupt:
        sys.exit(130)

"""The `svm-lab` command."""

import argparse
from collections.abc import Sequence
from pathlib import Path


def _app_path() -> Path:
    """A wheel carries app.py inside this package; in a checkout it lies beside it."""
    package = Path(__file__).parent
    installed = package / "site" / "app.py"
    return installed if installed.exists() else package.parent / "app.py"


def _port(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= 65535):
        raise argparse.ArgumentTypeError("a port is a number from 1 to 65535")
    return int(text)


def _serve(options: argparse.Namespace) -> None:
    from streamlit.web.cli import main as streamlit  # noqa: PLC0415 (--help should be instant)

    arguments = ["run", str(_app_path()), f"--server.address={options.host}"]
    if options.port:
        arguments.append(f"--server.port={options.port}")
    if options.no_browser:
        arguments.append("--server.headless=true")
    streamlit(arguments, prog_name="streamlit")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="svm-lab", description="Start SVM Lab in the browser.")
    parser.add_argument(
        "--host", default="localhost", help="address to listen on (default: this computer only)"
    )
    parser.add_argument("--port", type=_port, help="default: 8501, or the next one free")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.set_defaults(run=_serve)
    return parser


def main(arguments: Sequence[str] | None = None) -> None:
    options = _parser().parse_args(arguments)
    options.run(options)

"""`svm-lab`: start the app."""

from argparse import Namespace
from pathlib import Path

from streamlit.web.cli import main as streamlit


def _app_path() -> Path:
    """A wheel carries app.py inside this package; in a checkout it lies beside it."""
    package = Path(__file__).parents[1]
    installed = package / "site" / "app.py"
    return installed if installed.exists() else package.parent / "app.py"


def run(options: Namespace) -> None:
    arguments = ["run", str(_app_path()), f"--server.address={options.host}"]
    if options.port:
        arguments.append(f"--server.port={options.port}")
    if options.no_browser:
        arguments.append("--server.headless=true")
    streamlit(arguments, prog_name="streamlit")

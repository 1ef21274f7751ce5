"""`svm-lab`: start the app."""

from argparse import Namespace
from pathlib import Path
from socket import gethostname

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
        if options.host in ("0.0.0.0", "::"):
            # Left to name itself, Streamlit would ask a service on the internet for our address.
            arguments.append(f"--browser.serverAddress={gethostname()}")
    streamlit(arguments, prog_name="streamlit")

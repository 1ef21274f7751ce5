"""Start the Streamlit server with our app."""

from pathlib import Path
from socket import gethostname

from streamlit.web.cli import main as streamlit


def _app_path() -> Path:
    """A wheel carries app.py inside this package; in a checkout it lies beside it."""
    here = Path(__file__).parent
    installed = here / "app" / "app.py"
    return installed if installed.exists() else here.parents[2] / "app.py"


def serve(host: str, port: int | None, open_browser: bool) -> None:
    arguments = ["run", str(_app_path()), f"--server.address={host}"]
    if port:
        arguments.append(f"--server.port={port}")
    if not open_browser:
        arguments.append("--server.headless=true")
        if host in ("0.0.0.0", "::"):
            # Left to name itself, Streamlit would ask a service on the internet for our address.
            arguments.append(f"--browser.serverAddress={gethostname()}")
    streamlit(arguments, prog_name="streamlit")

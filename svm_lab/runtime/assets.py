"""The files that a host must make available to the browser."""

from functools import cache
from importlib.resources import files
from pathlib import Path

PACKAGE_FOLDER = Path(__file__).parents[1]
PLOTLY_SCRIPT = Path(str(files("plotly"))) / "package_data" / "plotly.min.js"


@cache
def browser_files() -> dict[str, Path]:
    """By their addresses. The Python and the lessons lie among them, and are not included."""
    paths = sorted(p for p in PACKAGE_FOLDER.rglob("*") if p.suffix in (".js", ".css", ".svg"))
    own = {path.relative_to(PACKAGE_FOLDER).as_posix(): path for path in paths}
    return own | {"plotly.min.js": PLOTLY_SCRIPT}

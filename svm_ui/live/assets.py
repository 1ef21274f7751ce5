"""Where the browser's files lie."""

from importlib.resources import files
from pathlib import Path

WEB_FOLDER = Path(__file__).parents[1] / "web"
PLOTLY_FOLDER = Path(str(files("plotly"))) / "package_data"

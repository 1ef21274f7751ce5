"""A run as one HTML file that needs no server: the board's own code, with its frames inside."""

import base64
import gzip
import json
import posixpath
import re
from dataclasses import replace

import numpy as np

from svm_core import Trace
from svm_core.models import Submodel
from svm_lab.components.board.board import render_with_board
from svm_lab.components.board.frames import Frame
from svm_lab.components.board.parameters import PARAMETERS
from svm_lab.components.board.scene import Scene
from svm_lab.runtime.assets import PACKAGE_FOLDER, PLOTLY_SCRIPT
from svm_lab.runtime.channel import encode
from svm_lab.runtime.i18n import _, language
from svm_lab.runtime.palette import PALETTE

MOST_FRAMES, LEAST_FRAMES = 300, 40
_POINT_FRAMES = 60_000
"""Frames times points: a crowded board gets fewer frames."""

_IMPORT = re.compile(r'(?<=from ")\.[^"]+(?=")')
_CSS_IMPORT = re.compile(r'@import "(.+?)";')


def offline_page(scene: Scene, fit: Submodel, trace: Trace) -> str:
    steps = _steps_to_keep(len(trace) - trace.converged, len(scene.points))
    frames = [Frame(scene, fit, trace, step) for step in steps]
    recording = {
        "palette": PALETTE,
        "panel": scene.view.panel,
        "frames": [frame.view() for frame in frames],
        "panels": {name: _panels(frames, name) for name in PARAMETERS["panel"].choices},
    }
    modules: dict[str, str] = {}
    _gather("features/playground/offline.js", modules)
    thinned = _(
        "Showing {shown} of this run's {count} steps.", shown=len(steps) - 1, count=steps[-1]
    )
    return render_with_board(
        "features/playground/offline.html",
        language=language.get(),
        scene=scene,
        tools=(),
        note=thinned * (len(steps) <= steps[-1]),
        css=_style_sheet("features/playground/offline.css"),
        plotly=PLOTLY_SCRIPT.read_text("utf-8").replace("</script", r"<\/script"),
        import_map=json.dumps({"imports": modules}),
        recording=_base64(gzip.compress(encode(recording).encode(), compresslevel=3)),
    )


def _steps_to_keep(last: int, points: int) -> list[int]:
    """All of a short run. Of a long one, its early steps, where most happens, then ever fewer."""
    count = int(np.clip(_POINT_FRAMES // points, LEAST_FRAMES, MOST_FRAMES))
    if last < count:
        return list(range(last + 1))
    skipped = np.geomspace(1, last - count + 2, count).round().astype(int) - 1
    return list(map(int, np.arange(count) + skipped))


def _panels(frames: list[Frame], name: str) -> list[object]:
    return [replace(f, scene=f.scene.with_view(panel=name)).panel_json() for f in frames]


def _gather(path: str, modules: dict[str, str]) -> None:
    """A module and all that it imports, as data URLs. These cannot import by relative paths."""

    def by_full_name(relative: re.Match[str]) -> str:
        imported = posixpath.normpath(posixpath.join(posixpath.dirname(path), relative[0]))
        if imported not in modules:
            _gather(imported, modules)
        return imported

    source = _IMPORT.sub(by_full_name, (PACKAGE_FOLDER / path).read_text("utf-8"))
    modules[path] = f"data:text/javascript;charset=utf-8;base64,{_base64(source.encode())}"


def _style_sheet(path: str) -> str:
    text, folder = (PACKAGE_FOLDER / path).read_text("utf-8"), posixpath.dirname(path)
    return _CSS_IMPORT.sub(lambda found: _style_sheet(f"{folder}/{found[1]}"), text)


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()

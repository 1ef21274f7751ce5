"""A Scene as versioned JSON: in a file, in the browser tab, and compressed in a link."""

import base64
import json
import math
import zlib
from typing import Any

from svm_core import InputError
from svm_core.formats.source import decode, require_size
from svm_lab.components.board.scene import (
    OPTIMUM,
    Axis,
    Model,
    Origin,
    Point,
    Points,
    Run,
    Scene,
    Source,
    View,
    example_points,
)

FORMAT, VERSION = "svm-lab scene", 1
MAX_FILE_BYTES = 2**20
MAX_LINK_CHARACTERS = 8000
LINK_PREFIX = "scene="

_AS_GENERATED = "as generated"
"""In place of an example's untouched points, which keeps a link short enough for a QR code."""


def to_json(scene: Scene, brief: bool = False) -> str:
    data: dict[str, Any] = {"format": FORMAT, "version": VERSION}
    data |= {name: vars(getattr(scene, name)) for name in ("source", "model", "run")}
    data["view"] = vars(scene.view) | {"picked": None, "dragged": None}
    for name, usual in zip(("points", "test_points"), example_points(scene.source), strict=True):
        own = getattr(scene, name)
        data[name] = _AS_GENERATED if brief and len(own) and own == usual else own.rows
    return json.dumps(data | {"origin": scene.origin}, separators=(",", ":"))


def from_json(text: str) -> Scene:
    require_size(len(text), MAX_FILE_BYTES)
    try:
        data = json.loads(text)
        if data.get("version", VERSION) > VERSION:
            raise InputError("This scene was saved by a newer SVM Lab. Update to open it.")
        return _scene(data)
    except InputError:
        raise
    except (
        ValueError,
        TypeError,
        KeyError,
        AttributeError,
        OverflowError,
        RecursionError,
    ) as error:
        raise InputError("This is not a scene from SVM Lab, or it is damaged.") from error


def from_file(content: bytes) -> Scene:
    require_size(len(content), MAX_FILE_BYTES)
    return from_json(decode(content).text)


def _scene(data: dict[str, Any]) -> Scene:
    source = Source(**data["source"])
    train, test = (
        usual if data[name] == _AS_GENERATED else Points(tuple(map(_point, data[name])))
        for name, usual in zip(("points", "test_points"), example_points(source), strict=True)
    )
    chosen = tuple((_count(k), (_count(i), _count(j))) for k, (i, j) in data["run"]["chosen"])
    step = data["view"]["step"]
    place = {"step": OPTIMUM if step == OPTIMUM else _count(step), "picked": None, "dragged": None}
    run, view = Run(**data["run"] | {"chosen": chosen}), View(**data["view"] | place)
    return Scene(
        train, test, source, Model(**data["model"]), run, view, _origin(data.get("origin"))
    )


def _point(row: list[Any]) -> Point:
    x1, x2, label = row
    return Point(float(x1), float(x2), int(label) if label == int(label) else 0)


def _count(value: Any) -> int:
    if not (isinstance(value, int) and 0 <= value < 2**31):
        raise ValueError("Not a count.")
    return value


def _origin(stored: Any) -> Origin | None:
    if stored is None:
        return None
    (across, up), class_names, left_out = stored
    axes = tuple(Axis(str(name), float(mean), float(size)) for name, mean, size in (across, up))
    if not all(
        math.isfinite(a.mean) and abs(a.mean) / 1e16 + 1e-300 < a.deviation < 1e200 for a in axes
    ):
        raise ValueError("Not an axis.")
    return Origin(axes, tuple(map(str, class_names)), _count(left_out))


def to_fragment(brief_json: str) -> str:
    """Empty if the scene is too large for a link."""
    if len(brief_json) > 4 * MAX_LINK_CHARACTERS:
        return ""
    packed = base64.urlsafe_b64encode(zlib.compress(brief_json.encode())).decode().rstrip("=")
    return LINK_PREFIX + packed if len(packed) <= MAX_LINK_CHARACTERS else ""


def from_fragment(fragment: str) -> Scene:
    require_size(len(fragment), MAX_FILE_BYTES)
    unpacker = zlib.decompressobj()
    try:
        packed = base64.urlsafe_b64decode(fragment.removeprefix(LINK_PREFIX) + "==")
        text = unpacker.decompress(packed, MAX_FILE_BYTES + 1).decode()
    except (ValueError, zlib.error):
        text = ""
    if not (unpacker.eof or len(text) > MAX_FILE_BYTES):
        raise InputError("This link is damaged or cut short. Ask for it again.")
    return from_json(text)

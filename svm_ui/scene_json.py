"""A Scene as JSON, which the browser keeps so that a reload or a restart loses nothing."""

import json
from dataclasses import asdict

from svm_core import InputError
from svm_ui.scene import Model, Point, Points, Run, Scene, Source, View

_SETTINGS = ("source", "model", "run", "view")


def to_json(scene: Scene) -> str:
    settings = {name: asdict(getattr(scene, name)) for name in _SETTINGS}
    points = {"points": scene.points.rows, "test_points": scene.test_points.rows}
    return json.dumps(settings | points, separators=(",", ":"))


def from_json(text: str) -> Scene:
    try:
        data = json.loads(text)
        chosen = tuple((step, (i, j)) for step, (i, j) in data["run"]["chosen"])
        return Scene(
            points=Points(tuple(Point(*row) for row in data["points"])),
            test_points=Points(tuple(Point(*row) for row in data["test_points"])),
            source=Source(**data["source"]),
            model=Model(**data["model"]),
            run=Run(**data["run"] | {"chosen": chosen}),
            view=View(**data["view"]),
        )
    except (ValueError, TypeError, KeyError) as error:
        raise InputError("The saved scene is damaged.") from error

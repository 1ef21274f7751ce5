"""A frame as the browser gets it, and what a lesson may add to it. painter.js paints it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NotRequired, TypedDict

from svm_core.arrays import Floats
from svm_core.formats.source import excerpt
from svm_lab.components.board.parameters import CLASS_NAMES
from svm_lab.components.board.scene import OPTIMUM, Scene
from svm_lab.components.board.scene_figures import on_board, points_figure
from svm_lab.components.figures.parts import Json
from svm_lab.runtime import views
from svm_lab.runtime.i18n import _


class FrameView(TypedDict):
    step: int
    points: int
    figures: dict[str, Json | None]
    text: dict[str, str]
    html: dict[str, str]
    flags: list[str]
    spots: dict[str, Floats | None]
    """Where each point lies in each figure."""
    shading: NotRequired[Json | None]
    pair: NotRequired[Sequence[int]]
    """The points to ring."""
    values: NotRequired[Mapping[str, Floats | None]]
    """What hovering tells about each point."""
    cases: NotRequired[Sequence[str]]
    """What each value of "case" means."""


@dataclass(frozen=True)
class Overlay:
    """What a board's holder adds to a frame. Where a field is None, the frame uses its own."""

    layers: list[Json] | None = None
    """What is drawn under the points."""
    figures: Mapping[str, Json] = field(default_factory=dict)
    text: Mapping[str, str] = field(default_factory=dict)
    html: Mapping[str, str] = field(default_factory=dict)
    flags: Sequence[str] = ()
    ringed: Sequence[int] | None = None
    values: Mapping[str, Floats] | None = None
    sides: Collection[str] = ("strip", "panel")
    """The names of the figures to show beside the board."""


NO_OVERLAY = Overlay()


def frame_view(
    scene: Scene,
    overlay: Overlay,
    layers: list[Json],
    text: Mapping[str, str],
    flags: Sequence[str] = (),
    sides: Mapping[str, Json | None] | None = None,
    classes_in_play: Sequence[int] = tuple(CLASS_NAMES),
) -> FrameView:
    """What every kind of frame has: the board's two figures, those beside it, and its words."""
    beside = {**(sides or {}), **overlay.figures}
    return {
        "step": OPTIMUM,
        "points": len(scene.points),
        "figures": {
            "model": on_board(scene, layers),
            "board": points_figure(scene, classes_in_play),
            **{name: beside[name] for name in overlay.sides if name in beside},
        },
        "text": {**text, **_scene_text(scene), **overlay.text},
        "html": dict(overlay.html),
        "flags": [*_scene_flags(scene), *flags, *overlay.flags],
        "spots": {"board": scene.points.X},
    }


def _scene_flags(scene: Scene) -> list[str]:
    """What the page shows or hides for this scene, with or without a model."""
    labels = {-1, 1, *scene.points.labels}
    flags = {
        scene.model.task: True,
        "test-points": scene.view.show_test and len(scene.test_points) > 0,
        "many-classes": len(labels) > 2,
        "built-kernel": not scene.model.has_plain_kernel,
    }
    return views.flags(flags) + [f"class{label}" for label in sorted(labels)]


def _scene_text(scene: Scene) -> dict[str, str]:
    text = {f"name{label}": excerpt(scene.class_name(label)) for label in CLASS_NAMES}
    if origin := scene.origin:
        text |= {f"axis{k}": excerpt(own.name) for k, own in enumerate(origin.axes)}
        text["origin"] = _("From your table, standardised. This is a different, 2D model.")
        if origin.left_out:
            text["origin"] += " " + _(
                "Rows off the board, or beyond five classes or 2,000 points: {count}.",
                count=format(origin.left_out, ","),
            )
    return text


def own_units(scene: Scene) -> dict[str, Floats]:
    """For hovering, if the points came from a table."""
    axes = scene.origin.axes if scene.origin else ()
    return {f"own{k}": a.mean + a.deviation * scene.points.X[:, k] for k, a in enumerate(axes)}

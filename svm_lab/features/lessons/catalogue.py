"""The lessons on disk: a folder each, with steps.toml and a Markdown file for each language."""

import tomllib
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from svm_lab.components.board.scene import OPTIMUM, Point, Scene, Source
from svm_lab.features.lessons.checks import Check
from svm_lab.features.lessons.prose import Prose, read_prose
from svm_lab.runtime.i18n import language

COURSE_FOLDER = Path(__file__).parent / "course"


@dataclass(frozen=True, eq=False)
class Step:
    """One table of steps.toml. docs/lessons.md explains each field."""

    name: str
    scene: dict[str, Any] = field(default_factory=dict)
    points: list[list[Any]] | None = None
    start_at: int = OPTIMUM
    demo: str = "plain"
    demo_settings: dict[str, Any] = field(default_factory=dict)
    reveal: dict[str, Any] = field(default_factory=dict)
    controls: list[str] = field(default_factory=list)
    tools: list[str] = field(default_factory=list)
    side: list[str] = field(default_factory=list)
    show: list[str] = field(default_factory=lambda: ["board", "legend"])
    checks: list[str] = field(default_factory=list)

    @cached_property
    def start(self) -> Scene:
        scene = Scene().generated(Source()).with_settings(self.scene)
        if self.points is not None:
            scene = scene.with_points(()).with_points(tuple(Point(*row) for row in self.points))
        return scene.with_view(step=self.start_at)

    @cached_property
    def parsed_checks(self) -> list[Check]:
        return [Check.parse(text) for text in self.checks]

    @property
    def asks_for_number(self) -> bool:
        return any(check.left == "answer" for check in self.parsed_checks)


@dataclass(frozen=True, eq=False)
class Lesson:
    folder: Path

    @cached_property
    def steps(self) -> dict[str, Step]:
        tables = tomllib.loads((self.folder / "steps.toml").read_text("utf-8-sig"))
        shared = tables.pop("all", {})
        return {
            name: Step(
                name, **shared | own | {"scene": shared.get("scene", {}) | own.get("scene", {})}
            )
            for name, own in tables.items()
        }

    @property
    def title(self) -> str:
        return _text(self.folder, language.get())[0]

    def prose(self, step: str) -> Prose:
        return _text(self.folder, language.get())[1][step]


@cache
def _text(folder: Path, code: str) -> tuple[str, dict[str, Prose]]:
    """A lecturer's own lesson may come in one language only."""
    own = folder / f"{code}.md"
    return read_prose((own if own.exists() else min(folder.glob("*.md"))).read_text("utf-8-sig"))


@cache
def course() -> dict[str, Lesson]:
    folders = [path.parent for path in COURSE_FOLDER.glob("*/steps.toml")]
    folders.sort(key=lambda folder: folder.name.partition("-")[0].zfill(4))
    return {folder.name: Lesson(folder) for folder in folders}

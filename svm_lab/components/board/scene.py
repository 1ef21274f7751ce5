"""A Scene is the board's whole state, as one frozen and validated value."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from svm_core import InputError
from svm_core.arrays import Floats
from svm_core.datasets.plane import HALF_SIZE, LABELS, Sample, generate
from svm_lab.components.board.kinds import Kind, kind_of
from svm_lab.components.board.parameters import (
    CLASS_NAMES,
    MAX_POINTS,
    PARAMETERS,
    WEIGHTS,
    default,
)

OPTIMUM = -1
"""In place of a step number: the fast solver's result."""


class Point(NamedTuple):
    x1: float
    x2: float
    label: int


def point_at(x1: float, x2: float, label: int) -> Point:
    """The nearest spot on the board, to the three decimals that the point table shows."""
    half_width, half_height = HALF_SIZE.tolist()
    x1, x2 = min(max(x1, -half_width), half_width), min(max(x2, -half_height), half_height)
    return Point(round(x1, 3), round(x2, 3), label)


@dataclass(frozen=True)
class Points:
    rows: tuple[Point, ...] = ()

    def __post_init__(self) -> None:
        if len(self.rows) > MAX_POINTS:
            raise InputError(
                "The board takes {limit} points at most. Erase some to add more.",
                limit=format(MAX_POINTS, ","),
            )
        half_width, half_height = HALF_SIZE.tolist()
        for row, (x1, x2, label) in enumerate(self.rows, start=1):
            if not (abs(x1) <= half_width and abs(x2) <= half_height and label in LABELS):
                raise InputError(
                    "Point {row} needs x₁ within ±{x1:g}, x₂ within ±{x2:g}, "
                    "and class −1, +1, 2, 3 or 4.",
                    row=row,
                    x1=half_width,
                    x2=half_height,
                )

    @classmethod
    def of(cls, sample: Sample) -> "Points":
        rows = zip(sample.X.tolist(), sample.y.tolist(), strict=True)
        return cls(tuple(point_at(x1, x2, label) for (x1, x2), label in rows))

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def X(self) -> Floats:
        return np.array([row[:2] for row in self.rows], dtype=float).reshape(-1, 2)

    @cached_property
    def y(self) -> Floats:
        return np.array([row.label for row in self.rows], dtype=float)

    @cached_property
    def labels(self) -> list[int]:
        return sorted({row.label for row in self.rows})


class _Settings:
    """A group of settings, each checked against the parameter table."""

    def __post_init__(self) -> None:
        for name in (f.name for f in fields(self) if f.name in PARAMETERS):  # type: ignore[arg-type]
            object.__setattr__(self, name, PARAMETERS[name].parse(getattr(self, name)))


@dataclass(frozen=True)
class Source(_Settings):
    """The generator that the points came from, before any editing."""

    dataset: str = default("dataset")
    size: int = default("size")
    noise: float = default("noise")
    seed: int = default("seed")


@lru_cache(maxsize=64)
def example_points(source: Source) -> tuple[Points, Points]:
    """For training, and for the test."""
    if source.dataset == "blank":
        return Points(), Points()
    train, test = generate(source.dataset, source.size, source.noise, source.seed)
    return Points.of(train), Points.of(test)


@dataclass(frozen=True)
class Model(_Settings):
    task: str = default("task")
    use_nu: bool = default("use_nu")
    C: float = default("C")
    hard_margin: bool = default("hard_margin")
    nu: float = default("nu")
    epsilon: float = default("epsilon")
    weight_plus: float = 1.0
    weight_minus: float = 1.0
    weight_2: float = 1.0
    weight_3: float = 1.0
    weight_4: float = 1.0
    kernel: str = default("kernel")
    gamma: float = default("gamma")
    degree: int = default("degree")
    coef0: float = default("coef0")
    blend: str = default("blend")
    second: str = default("second")
    blend_weight: float = default("blend_weight")
    stretch: float = default("stretch")

    @property
    def kind(self) -> Kind:
        return kind_of(vars(self))

    @property
    def bound(self) -> float:
        return math.inf if self.hard_margin and "hard_margin" in self.kind.settings else self.C

    @property
    def kernel_names(self) -> tuple[str, ...]:
        return (self.kernel, self.second) if self.blend in ("sum", "product") else (self.kernel,)

    @property
    def has_plain_kernel(self) -> bool:
        return self.blend == "none" and self.stretch == 1

    def weight_of(self, label: int) -> float:
        return float(getattr(self, WEIGHTS[label]))


@dataclass(frozen=True)
class Run(_Settings):
    selection: str = default("selection")
    versus: str = default("versus")
    chosen: tuple[tuple[int, tuple[int, int]], ...] = ()
    """The student's own pairs, each with the step that it starts from."""


@dataclass(frozen=True)
class View(_Settings):
    step: int = OPTIMUM
    picked: int | None = None
    """The first point of a pair that is being chosen."""
    dragged: int | None = None
    """The point that was last dragged."""
    panel: str = default("panel")
    show_shading: bool = default("show_shading")
    show_support: bool = default("show_support")
    show_slack: bool = default("show_slack")
    show_test: bool = default("show_test")
    show_probability: bool = default("show_probability")
    presenter: bool = default("presenter")
    demonstration: str = default("demonstration")


class Axis(NamedTuple):
    """A coordinate x on the board stands for mean + x·deviation."""

    name: str
    mean: float
    deviation: float


class Origin(NamedTuple):
    """What the points were, if they came from a table."""

    axes: tuple[Axis, ...]
    class_names: tuple[str, ...]
    """For the labels in ascending order."""
    left_out: int


@dataclass(frozen=True)
class Scene:
    points: Points = field(default_factory=Points)
    test_points: Points = field(default_factory=Points)
    source: Source = field(default_factory=lambda: Source(dataset="blank"))
    model: Model = field(default_factory=Model)
    run: Run = field(default_factory=Run)
    view: View = field(default_factory=View)
    origin: Origin | None = None

    def setting(self, name: str) -> Any:
        return getattr(getattr(self, PARAMETERS[name].part), name)

    def applies(self, name: str) -> bool:
        return PARAMETERS[name].applies(self)

    @property
    def wants_probability(self) -> bool:
        return self.view.show_probability and self.applies("show_probability")

    def class_name(self, label: int) -> str:
        own = dict(
            zip(sorted(LABELS), self.origin.class_names if self.origin else (), strict=False)
        )
        return own.get(label, CLASS_NAMES[label])

    def with_setting(self, name: str, value: Any) -> "Scene":
        part = PARAMETERS[name].part
        settings = replace(getattr(self, part), **{name: value})
        if settings == getattr(self, part):
            return self
        if part == "source":
            return self.generated(settings)
        changed = replace(self, **{part: settings})
        if name == "task":
            return changed._for_new_task()
        if name == "selection":
            return changed.restarted(min(self.view.step, 0))
        return changed if part == "view" else changed.restarted()

    def with_settings(self, values: Mapping[str, Any]) -> "Scene":
        """The task goes first, since changing it can replace the data."""
        scene = self
        for name in sorted(values, key=lambda name: name != "task"):
            scene = scene.with_setting(name, values[name])
        return scene

    def _for_new_task(self) -> "Scene":
        """An untouched example gives way to one that suits. Someone's own work stays."""
        if self.source.dataset != "blank" and example_points(self.source)[0] == self.points:
            return self.generated(replace(self.source, dataset=self.model.kind.task.first_dataset))
        if self.origin:
            return self.restarted()
        source = replace(self.source, dataset="blank")
        return replace(self, source=source, test_points=Points()).restarted()

    def with_points(self, rows: tuple[Point, ...]) -> "Scene":
        if rows == self.points.rows:
            return self
        if not rows:  # The test points belonged to an example that is now gone.
            return self.generated(replace(self.source, dataset="blank"))
        return replace(self, points=Points(rows)).restarted()

    def generated(self, source: Source) -> "Scene":
        train, test = example_points(source)
        fresh = replace(self, source=source, points=train, test_points=test, origin=None)
        fresh = replace(fresh, run=replace(self.run, versus="all"))
        return fresh.with_view(demonstration="").restarted()

    def with_view(self, **changes: Any) -> "Scene":
        return replace(self, view=replace(self.view, **changes))

    def with_pair(self, i: int, j: int) -> "Scene":
        """Take this pair next. Pairs chosen for later steps belonged to another future."""
        step = max(self.view.step, 0)
        chosen = (*(entry for entry in self.run.chosen if entry[0] < step), (step, (i, j)))
        steered = replace(self, run=replace(self.run, chosen=chosen))
        return steered.with_view(step=step + 1, picked=None)

    def restarted(self, step: int = OPTIMUM) -> "Scene":
        return replace(self, run=replace(self.run, chosen=())).with_view(step=step, picked=None)

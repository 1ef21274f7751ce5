"""The cards of the empty page. Each shows two columns of its table."""

from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from svm_core.formats.tables.reader import load_table
from svm_core.tabular.examples import example
from svm_lab.runtime.i18n import N_
from svm_lab.runtime.palette import CLASS_COLOURS


class Card(NamedTuple):
    title: str
    lesson: str
    across: int
    up: int
    """The positions of the two columns in its picture."""


CARDS = {
    "fruit": Card(
        N_("Fruit (synthetic)"),
        N_("Four kinds of fruit. The last eight rows have no class, and the model fills them in."),
        2,
        3,
    ),
    "iris": Card(
        N_("Iris"), N_("The classic first table: one species stands apart, and two overlap."), 2, 1
    ),
    "wine": Card(
        N_("Wine"),
        N_("Thirteen features on very different scales. See what standardising is worth."),
        0,
        6,
    ),
    "breast_cancer": Card(
        N_("Breast cancer"),
        N_("Two classes, and two kinds of mistake. Move the threshold along the ROC curve."),
        0,
        1,
    ),
    "diabetes": Card(
        N_("Diabetes"), N_("Regression: the target is a number, and the score is R²."), 2, -1
    ),
}


@cache
def dots(name: str) -> list[tuple[str, str]]:
    """For each class, an SVG path of dots in a box of 100 by 60, and its colour."""
    frame, card = load_table(example(name)).frame.dropna(), CARDS[name]
    spots = frame.iloc[:, [card.across, card.up]].to_numpy(float)
    spots = (spots - spots.min(axis=0)) / np.ptp(spots, axis=0) * (90, -50) + (5, 55)
    classes = np.zeros(len(frame)) if card.up == -1 else pd.factorize(frame.iloc[:, -1])[0]
    return [
        ("".join(f"M{x:.1f} {y:.1f}h0" for x, y in spots[classes == k]), colour.removeprefix("$"))
        for k, colour in enumerate(CLASS_COLOURS.values())
    ]

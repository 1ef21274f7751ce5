"""The survey as numbers: three heat maps, and the scores along one row and one column."""

import numpy as np

from svm_core.arrays import Floats
from svm_lab.components.figures.parts import Json, axis, lines
from svm_lab.components.figures.sketch import chart
from svm_lab.components.search.heat_map import cell_map
from svm_lab.features.tuning.survey import Survey
from svm_lab.runtime.numerals import number


def heat_maps(survey: Survey, cell: tuple[int, int]) -> dict[str, Json]:
    grid = survey.cv
    own = float(grid.log2_gamma[cell[1]]), float(grid.log2_C[cell[0]])
    shared = (max(min(grid.scores.min(), survey.train.min()), 0), 1.0)
    tables = {
        "cv": (100 * grid.scores, np.multiply(100, shared)),
        "train": (100 * survey.train, np.multiply(100, shared)),
        "support": (survey.support.astype(float), (0, survey.support.max())),
    }
    return {
        name: cell_map(grid, values, tuple(span), np.char.mod("%.0f", values).tolist(), own)
        for name, (values, span) in tables.items()
    }


def curves(survey: Survey, cell: tuple[int, int]) -> dict[str, Json]:
    (i, j), grid, train = cell, survey.cv, survey.train
    low = max(min(grid.scores.min(), train.min()), 0) - 0.03
    return {
        "row": _curves(grid.log2_gamma, train[i], grid.scores[i], j, "γ", low),
        "column": _curves(grid.log2_C, train[:, j], grid.scores[:, j], i, "C", low),
    }


def _curves(exponents: Floats, train: Floats, cv: Floats, at: int, title: str, low: float) -> Json:
    traces = [
        lines("chosen", [(exponents[at], -9), (exponents[at], 2)], "$rule", 8),
        lines("train", np.column_stack((exponents, train)), "$slack", 2.5, "6px,3px"),
        lines("cv", np.column_stack((exponents, cv)), "$accent", 3),
    ]
    ticks = {
        "tickvals": exponents[::2].tolist(),
        "ticktext": [number(2**e, 2) for e in exponents[::2]],
    }
    xaxis = axis(exponents[0] - 0.5, exponents[-1] + 0.5, title, **ticks)
    return chart(traces, xaxis, axis(low, 1.03, tickformat=".0%", nticks=4))

"""One-vs-one on the board: every pair's boundary, and the regions that their votes make."""

from typing import Any

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.models import FittedClassifier
from svm_core.models.one_vs_one import count_votes, winners
from svm_core.models.probability import probabilities
from svm_lab.components.board.figures.field import Field, image
from svm_lab.components.figures.parts import Json, lines
from svm_lab.runtime.palette import CLASS_COLOURS

_GAP = np.full((1, 2), np.nan)


class Votes:
    def __init__(self, model: FittedClassifier) -> None:
        self._model, self._pairs = model, [pair.readings for pair in model.submodels]
        self._fields = [Field(readings) for readings in self._pairs]

    def lines(self) -> list[Json]:
        """A pair's boundary is bold where crossing it changes the winner."""
        whole = [field.level_line(0) for field in self._fields]
        deciding = [self._deciding_part(k, line) for k, line in enumerate(whole)]
        return [
            lines(name, np.vstack([row for part in parts for row in (part, _GAP)]), colour, width)
            for name, parts, colour, width in (
                ("pair-boundaries", whole, "$muted", 0.7),
                ("boundary", deciding, "$ink", 3),
            )
        ]

    def _deciding_part(self, pair: int, line: Floats) -> Floats:
        scores = np.column_stack([readings.f(np.nan_to_num(line)) for readings in self._pairs])
        outcomes = []
        for side in (-1, 1):
            scores[:, pair] = side
            outcomes.append(winners(scores, self._model.precedence))
        return np.where((outcomes[0] != outcomes[1])[:, None], line, np.nan)

    def shading(self) -> Json:
        model, shape = self._model, self._fields[0].pixels.shape
        scores = np.column_stack([field.pixels.ravel() for field in self._fields])
        colours = [CLASS_COLOURS[label] for label in model.classes.tolist()]
        if model.sigmoids is not None:
            table = probabilities(scores, model.sigmoids, model.precedence)
            chance = 1 / len(colours)
            hues, strengths = table.argmax(axis=1), (table.max(axis=1) - chance) / (1 - chance)
        else:
            hues = winners(scores, model.precedence)
            is_tied = _is_tied(count_votes(scores, model.precedence))
            hues, strengths = np.where(is_tied, len(colours), hues), np.where(is_tied, 0.9, 0.55)
        return image([*colours, "$muted"], hues.reshape(shape), strengths.reshape(shape))


def _is_tied(votes: Ints) -> Any:
    return (votes == votes.max(axis=1, keepdims=True)).sum(axis=1) > 1

"""A regression on its test rows."""

import numpy as np

from svm_core.arrays import Floats
from svm_lab.components.figures.parts import Json, axis, figure, guide, lines, markers
from svm_lab.runtime.i18n import _

_MARGIN = (62, 12, 8, 44)
_CELLS = 150


def against_truth(truth: Floats, predicted: Floats) -> Json:
    span = _span(np.append(truth, predicted))
    traces = [
        lines("exact", np.column_stack((span, span)), "$muted", 1.5, "5px,4px"),
        _dots(truth, predicted),
    ]
    return figure(traces, axis(*span, _("true value")), axis(*span, _("prediction")), _MARGIN)


def residuals(truth: Floats, predicted: Floats) -> Json:
    errors = truth - predicted
    xaxis, yaxis = (
        axis(*_span(predicted), _("prediction")),
        axis(*_span(np.append(errors, -errors)), _("residual")),
    )
    return figure([_dots(predicted, errors)], xaxis, yaxis, _MARGIN, guide("y", 0))


def _span(values: Floats) -> tuple[float, float]:
    room = 0.05 * float(np.ptp(values)) or 1.0
    return float(values.min()) - room, float(values.max()) + room


def _dots(x: Floats, y: Floats) -> Json:
    """Thousands of marks would be slow, so those that others would hide are left out."""
    spots = np.column_stack((x, y))
    cells = ((spots - spots.min(axis=0)) / (np.ptp(spots, axis=0) + 1e-300) * _CELLS).round()
    shown = spots[np.unique(cells, axis=0, return_index=True)[1]]
    # As lists they keep their digits: arrays travel in single precision.
    exact = {"x": shown[:, 0].tolist(), "y": shown[:, 1].tolist()}
    return markers("rows", shown, "$accent", 7 if len(shown) < 400 else 4, opacity=0.7) | exact

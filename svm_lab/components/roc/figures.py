"""Three views of one threshold: the ROC curve, the scores, and the two error rates.

Each figure's last trace is the threshold's mark, so a drag redraws nothing else.
"""

import numpy as np

from svm_core.arrays import Floats
from svm_core.roc import Roc
from svm_lab.components.figures.parts import Json, axis, figure, lines, markers, round_up
from svm_lab.runtime.i18n import _

_MARGIN = (58, 12, 8, 44)
_BINS = 60


def score_range(curve: Roc) -> tuple[float, float]:
    """All scores and 0, with a little room at each end."""
    low, high = min(curve.thresholds[-1], 0), max(curve.thresholds[1], 0)
    room = 0.03 * (high - low) or 1
    return float(low - room), float(high + room)


def overlap_range(curve: Roc) -> tuple[float, float]:
    """Where the classes meet, and as much again around it. Far scores would squash that."""
    lowest_positive = curve.thresholds[np.argmax(curve.tpr == 1)]
    highest_negative = curve.thresholds[np.argmax(curve.fpr > 0)]
    low, high = sorted((lowest_positive, highest_negative))
    least, most = curve.thresholds[-1], curve.thresholds[1]
    room = max((high - low) / 2, (most - least) / 20) or 1
    return float(max(least - room / 10, low - room)), float(min(most + room / 10, high + room))


def corner_size(curve: Roc) -> float:
    return min(0.5, round_up(max(2.5 * curve.eer, 0.005)))


def roc_figure(curve: Roc, threshold: float, size: float, from_labels: bool) -> Json:
    """The top left square of this size: 1 for the whole curve."""
    now, default = curve.at(threshold), curve.at(0)
    eer = (curve.eer, 1 - curve.eer)
    traces = [
        lines("chance", [(0, 0), (1, 1)], "$rule", 1.5),
        lines("equal-errors", [(0, 1), (1, 0)], "$muted", 1.2, "5px,4px"),
        lines("roc", _thinned(np.column_stack((curve.fpr, curve.tpr)), size / 500), "$accent", 3),
        markers("eer", eer, "$ink", 11, "diamond"),
    ]
    if from_labels:
        corners = [(0, 0), (default.fpr, default.tpr), (1, 1)]
        marks = markers("from-labels", corners, "$slack", 9, "square")
        traces.append(
            lines("from-labels", corners, "$slack", 2) | marks | {"mode": "lines+markers"}
        )
    traces.append(markers("now", (now.fpr, now.tpr), "$pair", 18, "circle-open", ("$pair", 3.5)))
    pad, ticks = 0.06 * size, {"tickformat": ".3~%", "dtick": round_up(size / 4)}
    xaxis = axis(-pad, size + pad, _("False positive rate"), **ticks)
    yaxis = axis(1 - size - pad, 1 + pad, _("True positive rate"), **ticks)
    return figure(traces, xaxis, yaxis, _MARGIN)


def histograms(curve: Roc, threshold: float) -> Json:
    """Counts on a log scale, on which the few rows in the overlap can still be seen."""
    edges = np.linspace(*overlap_range(curve), _BINS + 1)
    floor, tallest, traces = 0.6, 1.0, []
    for counts_above, name in (
        (curve.false_positives, "negative"),
        (curve.true_positives, "positive"),
    ):
        counts = np.histogram(curve.thresholds[1:], edges, weights=np.diff(counts_above))[0]
        heights = np.maximum([0, *np.repeat(counts, 2), 0], floor)
        outline = np.column_stack((np.repeat(edges, 2), heights))
        traces.append(
            lines(name, outline, f"${name}", 1.5, fill="toself", fillcolor=f"${name}-wash")
        )
        tallest = max(tallest, counts.max())
    return _against_threshold(traces, curve, threshold, (floor, 1.5 * tallest), _("Rows"), ",d")


def error_rates(curve: Roc, threshold: float) -> Json:
    at = np.linspace(*overlap_range(curve), 500)
    rows = np.searchsorted(-curve.thresholds, -at, side="right") - 1
    floor = 0.5 / max(curve.positives, curve.negatives)  # Under any rate but 0.
    rates = np.maximum([curve.fpr[rows], 1 - curve.tpr[rows]], floor / 10)
    traces = [
        lines("fpr", np.column_stack((at, rates[0])), "$negative", 2.5, "7px,3px"),
        lines("fnr", np.column_stack((at, rates[1])), "$positive", 2.5),
        markers("eer", (curve.eer_threshold, max(curve.eer, floor)), "$ink", 11, "diamond"),
    ]
    return _against_threshold(traces, curve, threshold, (floor, 1.5), _("Error rate"), ".3~%")


def _against_threshold(
    traces: list[Json],
    curve: Roc,
    threshold: float,
    heights: tuple[float, float],
    title: str,
    tick_format: str,
) -> Json:
    cursor = lines("threshold", [(threshold, height) for height in heights], "$pair", 3.5)
    low, high = np.log10(heights)
    yaxis = axis(low, high, title, type="log", dtick=1, tickformat=tick_format)
    return figure([*traces, cursor], axis(*overlap_range(curve), _("Score f(x)")), yaxis, _MARGIN)


def _thinned(points: Floats, grain: float) -> Floats:
    """Keep a line's corners, less those too close to their neighbours to be seen."""
    moves = np.diff(points, axis=0)
    turns = np.abs(moves[1:, 0] * moves[:-1, 1] - moves[1:, 1] * moves[:-1, 0]) > 1e-15
    kept = points[np.concatenate(([True], turns, [True]))]
    is_far = (np.diff((kept / grain).round(), axis=0) != 0).any(axis=1)
    return kept[np.concatenate(([True], is_far[1:] | is_far[:-1], [True]))]

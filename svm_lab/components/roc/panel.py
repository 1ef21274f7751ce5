"""A threshold to drag, with all that depends on it.

To use it, list it in a widget's `components`, include panel.html, and connect panel.js.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from svm_core.roc import Roc
from svm_lab.components.roc.figures import (
    corner_size,
    error_rates,
    histograms,
    overlap_range,
    roc_figure,
    score_range,
)
from svm_lab.runtime.actions import Finite, Spot, action
from svm_lab.runtime.i18n import _
from svm_lab.runtime.numerals import number, percent
from svm_lab.runtime.views import Section


class RocView(Section):
    slider: tuple[float, float, float]
    """Its two ends and its value."""
    fromLabels: bool


@dataclass
class RocPanel:
    curve: Roc | None = None
    """The panel is hidden while there is none."""
    threshold: float = 0.0
    from_labels: bool = False

    @action
    def move_threshold(self, score: Finite | Literal["eer"]) -> None:
        if self.curve:
            wanted = self.curve.eer_threshold if score == "eer" else score
            self.threshold = float(np.clip(wanted, *score_range(self.curve)))

    @action
    def point_at_curve(self, rates: Spot) -> None:
        """Go to the threshold whose FPR and TPR are nearest to these."""
        if curve := self.curve:
            distances = np.hypot(curve.fpr - rates[0], curve.tpr - rates[1])
            self.move_threshold(curve.thresholds[distances.argmin()])

    @action
    def overlay_labels(self, is_shown: bool) -> None:
        """Show or hide the "curve" that predicted labels would give."""
        self.from_labels = is_shown

    def view(self) -> RocView | None:
        curve, threshold = self.curve, self.threshold
        if curve is None:
            return None
        low, high = overlap_range(curve)
        return {
            "figures": {
                "roc": roc_figure(curve, threshold, 1, self.from_labels),
                "corner": roc_figure(curve, threshold, corner_size(curve), self.from_labels),
                "histograms": histograms(curve, threshold),
                "rates": error_rates(curve, threshold),
            },
            "text": self._text(curve),
            "slider": (low, high, threshold),
            "fromLabels": self.from_labels,
        }

    def _text(self, curve: Roc) -> dict[str, str]:
        now = curve.at(self.threshold)
        counts = {name: format(count, ",") for name, count in now._asdict().items()}
        rates = {
            "tpr": now.tpr,
            "fnr": 1 - now.tpr,
            "fpr": now.fpr,
            "tnr": 1 - now.fpr,
            "precision": now.precision,
            "accuracy": now.accuracy,
        }
        lesson = _(
            "Predicted labels keep one threshold and forget the rest, so their “curve” has three "
            "points. Its area, {area}, is only the balanced accuracy. The true AUC is {auc}.",
            area=format(curve.at(0).balanced_accuracy, ".4f"),
            auc=format(curve.auc, ".4f"),
        )
        words = {"threshold": number(self.threshold), "lesson": lesson if self.from_labels else ""}
        return counts | {name: percent(rate, 2) for name, rate in rates.items()} | words

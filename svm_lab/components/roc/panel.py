"""A threshold to drag, with all that depends on it. Any live widget can hold one.

Include templates/roc_panel.html, connect web/roc/panel.js, and pass "threshold" operations here.
"""

from dataclasses import dataclass

import numpy as np

from svm_core.roc import Roc
from svm_lab.components.figures.parts import Json
from svm_lab.components.roc.figures import (
    corner_size,
    error_rates,
    histograms,
    overlap_range,
    roc_figure,
    score_range,
)
from svm_lab.runtime.i18n import _
from svm_lab.runtime.numerals import number, percent
from svm_lab.runtime.widget import Op


@dataclass
class RocPanel:
    curve: Roc
    threshold: float = 0.0
    from_labels: bool = False

    def apply(self, op: Op) -> None:
        curve = self.curve
        if "from_labels" in op:
            self.from_labels = bool(op["from_labels"])
        elif "rates" in op:
            fpr, tpr = op["rates"]
            self._move_to(curve.thresholds[np.hypot(curve.fpr - fpr, curve.tpr - tpr).argmin()])
        else:
            self._move_to(curve.eer_threshold if op["score"] == "eer" else float(op["score"]))

    def _move_to(self, threshold: float) -> None:
        self.threshold = float(np.clip(threshold, *score_range(self.curve)))

    def display(self) -> Json:
        curve, threshold = self.curve, self.threshold
        return {
            "figures": {
                "roc": roc_figure(curve, threshold, 1, self.from_labels),
                "corner": roc_figure(curve, threshold, corner_size(curve), self.from_labels),
                "histograms": histograms(curve, threshold),
                "rates": error_rates(curve, threshold),
            },
            "text": self._text(),
            "slider": [*overlap_range(curve), threshold],
            "fromLabels": self.from_labels,
        }

    def _text(self) -> dict[str, str]:
        curve, now = self.curve, self.curve.at(self.threshold)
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

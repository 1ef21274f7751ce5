"""A confusion matrix for any number of classes."""

from collections.abc import Sequence

import numpy as np

from svm_core.arrays import Ints
from svm_lab.components.figures.parts import Json, axis, figure, plain_label
from svm_lab.runtime.i18n import _


def confusion_figure(truth: Ints, predicted: Ints, names: Sequence[str]) -> Json:
    """The classes are given by their positions in `names`. Right is blue, and wrong is pink."""
    size = len(names)
    counts = np.bincount(truth * size + predicted, minlength=size**2).reshape(size, size)
    shares = np.sqrt(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1))
    cells = {
        "type": "heatmap",
        "name": "counts",
        "z": list(np.where(np.eye(size) > 0, shares, -shares)),
        "zmin": -1,
        "zmax": 1,
        "colorscale": [[0, "$slack"], [0.5, "$wash"], [1, "$hot"]],
        "showscale": False,
        "text": [[str(count or "") for count in row] for row in counts.tolist()],
        "texttemplate": "%{text}",
        "textfont": {"color": "$ink"} | ({"size": 16} if size <= 8 else {}),
        "xgap": 2,
        "ygap": 2,
    }
    labels = [plain_label(name) for name in names]
    ticks = {"tickvals": list(range(size)), "ticktext": labels, "showgrid": False, "ticks": ""}
    xaxis = axis(-0.5, size - 0.5, _("predicted class"), automargin=True, **ticks)
    yaxis = axis(size - 0.5, -0.5, _("true class"), automargin=True, **ticks)
    return figure([cells], xaxis, yaxis, (50, 6, 6, 44))

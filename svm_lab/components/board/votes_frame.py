"""The frame for several classes at once: who wins the vote where."""

from dataclasses import dataclass

import numpy as np

from svm_core.models import FittedClassifier
from svm_core.models.one_vs_one import count_votes
from svm_lab.components.board import narration
from svm_lab.components.board.figures.votes import Votes
from svm_lab.components.board.frame_view import (
    NO_OVERLAY,
    FrameView,
    Overlay,
    frame_view,
    own_units,
)
from svm_lab.components.board.scene import OPTIMUM, Points, Scene
from svm_lab.components.board.scene_figures import point_size
from svm_lab.components.figures.confusion import confusion_figure
from svm_lab.components.figures.parts import Json, markers
from svm_lab.runtime import views
from svm_lab.runtime.i18n import _
from svm_lab.runtime.numerals import DASH, number, percent


@dataclass
class VotesFrame:
    scene: Scene
    fitted: FittedClassifier
    step: int = OPTIMUM

    def view(self, overlay: Overlay = NO_OVERLAY) -> FrameView:
        scene, model = self.scene, self.fitted
        points, view = scene.points, scene.view
        votes = Votes(model)
        layers = votes.lines()
        if view.show_support:
            size = 1.8 * point_size(len(points))
            rings = model.support.vectors
            layers.append(markers("support", rings, "$ink", size, "circle-open", ("$ink", 1)))
        truth, predicted = (
            model.classes.searchsorted(y) for y in (points.y, model.predict(points.X))
        )
        names = [scene.class_name(label) for label in model.classes]
        flags = {
            "votes": True,
            "boundary": True,
            "ties": view.show_shading and not model.settings.probability,
            "any-support": view.show_support,
            "indefinite": any(fit.is_indefinite for fit in model.submodels),
        }
        sides = {"panel": confusion_figure(truth, predicted, names)}
        return {
            **frame_view(scene, overlay, layers, _text(scene, model), views.flags(flags), sides),
            "shading": votes.shading() if view.show_shading else None,
            "values": _values(points, model, truth) | own_units(scene),
        }


def _values(points: Points, model: FittedClassifier, truth: np.ndarray) -> Json:
    rows = np.arange(len(points))
    tally = count_votes(model.pair_scores(points.X), model.precedence)
    values = {"votes": tally[rows, truth].astype(float)}
    if model.settings.probability:
        values["own-p"] = model.predict_proba(points.X)[rows, truth]
    return values


def _text(scene: Scene, model: FittedClassifier) -> dict[str, str]:
    fits = model.submodels
    train, test = (
        percent(float(np.mean(model.predict(points.X) == points.y))) if len(points) else DASH
        for points in (scene.points, scene.test_points)
    )
    story = _(
        "{classes} classes make {pairs} pairs, each with an SVM of its own, and a point goes to "
        "the class with the most votes. Choose a pair on the right to see its margins and steps.",
        classes=len(model.classes),
        pairs=len(fits),
    )
    if model.settings.probability:
        story += " " + _("The shading shows the likeliest class, and pales where it is unsure.")
    cautions = (narration.caution(scene.model, fit, fit.readings, False) for fit in fits)
    return {
        "train": train,
        "test": test,
        "support": str(len(model.support)),
        "slack": number(sum(fit.readings.slack.sum() for fit in fits)),
        "story": narration.of_demonstration(scene) or story,
        "position": _("All pairs"),
        "caption": _("The training points, by true class and by vote."),
        "caution": next(filter(None, cautions), ""),
    }

"""The student as the selection rule: two clicks choose the next step's pair."""

from svm_core import InputError
from svm_core.models import Submodel
from svm_lab.components.board import solving
from svm_lab.components.board.scene import Scene


def pick(scene: Scene, row: int) -> Scene:
    fitted = solving.solve(scene.points, scene.model, scene.wants_probability)
    fit = None if isinstance(fitted, InputError) else solving.submodel_for(fitted, scene.run.versus)
    if fit is None:
        return scene
    if row not in fit.rows:
        raise InputError("That point's class takes no part in this pair's SVM.")
    first = scene.view.picked
    if first is None or first == row:
        return scene.with_view(picked=row if first is None else None)
    steered = scene.with_pair(*_variables(scene, fit, first, row))
    solving.trace_of(steered, fit)  # If the pair is not allowed, this refuses it before it is kept.
    return steered


def _variables(scene: Scene, fit: Submodel, i: int, j: int) -> tuple[int, int]:
    """In regression a point has two: take the one in use, or else the one on its side of f."""
    if not scene.model.kind.task.constraint.extra_alphas(fit.readings):
        return i, j
    trace, count = solving.trace_of(scene, fit), len(scene.points)
    readings = fit.readings_at(trace[min(max(scene.view.step, 0), len(trace) - 1)])
    is_starred = [(readings.coef[row] or readings.margins[row]) < 0 for row in (i, j)]
    if scene.model.kind.same_side_pairs:
        is_starred[1] = is_starred[0]
    return i + count * bool(is_starred[0]), j + count * bool(is_starred[1])

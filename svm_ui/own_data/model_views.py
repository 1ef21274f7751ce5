"""What the page shows of models: the kernels side by side, the search, and the test."""

import math
from typing import Any

import numpy as np

from svm_core.search.grid import Grid
from svm_core.search.refine import best_of, cell_count, finished_count
from svm_core.tabular import study
from svm_core.tabular.study import Trial
from svm_ui import markup
from svm_ui.figures.confusion import confusion_figure
from svm_ui.figures.heat_map import heat_map
from svm_ui.figures.parts import Json
from svm_ui.figures.residuals import against_truth, residuals
from svm_ui.i18n import _, explain
from svm_ui.numerals import DASH, number, percent
from svm_ui.own_data.session import Session
from svm_ui.own_data.table_views import options, trouble
from svm_ui.parameters import PARAMETERS
from svm_ui.roc_panel import RocPanel

_KERNELS = PARAMETERS["kernel"].choices


def _score(value: float | None, session: Session) -> str:
    if session.problem and session.problem.choice.is_regression:
        return number(None if value is None else round(value, 3))
    return percent(value)


def comparison(session: Session) -> Json:
    problem = session.problem
    if problem is None:
        return {}
    text = {"trouble": trouble(session, "compare")}
    if not session.comparison:
        state = "working" if "compare" in session.tasks else "" if text["trouble"] else "stopped"
        return {"text": text | {"working": _comparing(session)}, "flags": ["table", state]}
    is_regression = problem.choice.is_regression
    rows = [_kernel_row(name, session) for name in session.comparison]
    cv, test = study.baseline(problem)
    name = _("Always the mean") if is_regression else _("Always the largest class")
    rows.append(
        {"label": name, "bar": cv, "cells": [_score(cv, session), _score(test, session), DASH]}
    )
    text["method"] = _(
        "{measure}, at C = 1 and γ = {gamma}. The polynomial has degree 3 and coef0 = 1. "
        "Choose by the cross-validated score, which never saw the test rows.",
        measure="R²" if is_regression else _("Accuracy"),
        gamma=number(study.usual_gamma(problem)),
    )
    other = _("Unstandardised") if problem.choice.standardise else _("Standardised")
    html = markup.render(
        "data/comparison.html", rows=rows, other=other * bool(session.other_scaling)
    )
    return {"text": text, "html": {"kernels": html}, "flags": ["table"]}


def _comparing(session: Session) -> str:
    if "compare" not in session.tasks:
        return ""
    errand = session.tasks["compare"][0]
    if errand.is_queued:
        return _("Waiting for other visitors' tables…")
    return _("Training and testing: {count} of 4 kernels done…", count=errand.progress or 0)


def _kernel_row(kernel: str, session: Session) -> dict[str, Any]:
    trial, other = session.comparison[kernel], session.other_scaling.get(kernel)
    row: dict[str, Any] = {"kernel": kernel, "label": _(_KERNELS[kernel])}
    if not isinstance(trial, Trial):
        return row | {"bar": 0, "cells": [DASH] * 3, "caution": explain(trial)}
    scores = [_score(value, session) for value in (trial.cv_score, trial.test_score)]
    return row | {
        "bar": max(trial.cv_score, 0),
        "cells": [*scores, format(len(trial.model.support_), ",")],
        "other": _score(other.cv_score, session) if isinstance(other, Trial) else DASH,
        "caution": "" if trial.model.converged_ else _("The solver stopped short of the optimum."),
    }


def maps(session: Session) -> list[Grid]:
    """Before any cell is solved, the first grid, empty."""
    assert session.problem
    return session.grids or [study.first_grid(session.problem, session.kernel)]


def search(session: Session) -> Json:
    if not (session.problem and session.comparison):
        return {"figures": {}, "progress": 0}
    grids, trial = maps(session), session.trial
    finished, total = finished_count(grids), cell_count(2, grids[0])
    own = None
    if trial and session.is_own_cell:
        own = math.log2(trial.model.gamma_), math.log2(trial.model.C)
    is_r2 = session.problem.choice.is_regression
    figures = {f"round-{k}": heat_map(grid, own, is_r2) for k, grid in enumerate(grids, start=1)}
    text = {
        "status": trouble(session, "tune", "fit") or _status(session, finished, total),
        "button": _("Tune the {kernel} kernel", kernel=_(_KERNELS[session.kernel])),
    }
    return {
        "figures": figures,
        "text": text,
        "flags": ["ready", *figures],
        "progress": finished / total,
    }


def _status(session: Session, finished: int, total: int) -> str:
    if "tune" in session.tasks:
        if session.tasks["tune"][0].is_queued:
            return _("Waiting for another visitor's search to finish…")
        return _("Solved {count} of {total} cells…", count=finished, total=total)
    if "fit" in session.tasks:
        return _("Training and testing…")
    if finished < total:
        return _("Cancelled after {count} cells.", count=finished) if finished else ""
    return _(
        "The best of {total} cells scores {score}.",
        total=total,
        score=_score(best_of(session.grids).score, session),
    )


def result(session: Session, panel: RocPanel | None) -> Json:
    trial = session.trial
    if trial is None:
        return {"figures": {}}
    model, names = trial.model, trial.problem.class_names
    settings = f"C = {number(model.C)}"
    if model.kernel != "linear":
        settings += f", γ = {number(model.gamma_)}"
    text = {
        "model": _(
            "{kernel} kernel, {settings}, with {support} support vectors.",
            kernel=_(_KERNELS[model.kernel]),
            settings=settings,
            support=format(len(model.support_), ","),
        ),
        "caution": "" if model.converged_ else _("The solver stopped short of the optimum."),
        "cv": _score(trial.cv_score, session),
        "test": _score(trial.test_score, session),
    }
    if not names:
        errors = trial.truth - trial.predicted
        text |= {
            "rmse": number(float(np.mean(errors**2)) ** 0.5),
            "mae": number(float(np.abs(errors).mean())),
        }
        figures = {
            "fit": against_truth(trial.truth, trial.predicted),
            "residuals": residuals(trial.truth, trial.predicted),
        }
        return {"text": text, "figures": figures, "flags": ["ready", "regress"]}
    truth, predicted = (model.classes_.searchsorted(y) for y in (trial.truth, trial.predicted))
    if panel:
        text |= {"auc": format(panel.curve.auc, ".4f"), "eer": percent(panel.curve.eer, 2)}
    return {
        "text": text,
        "html": {"classes": options(names.values())},
        "figures": {"confusion": confusion_figure(truth, predicted, list(names.values()))},
        "flags": ["ready", "classify", "curve" if panel else "no-curve"],
    }

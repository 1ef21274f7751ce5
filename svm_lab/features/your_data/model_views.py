"""What the page shows of models: the kernels side by side, the search, and the test."""

from typing import Any

import numpy as np

from svm_core.formats.bundle import Bundle
from svm_core.roc import Roc
from svm_core.tabular import study as models
from svm_core.tabular.problem import Problem
from svm_core.tabular.study import KernelChoice, TableModel
from svm_lab.components.board.parameters import PARAMETERS
from svm_lab.components.figures.confusion import confusion_figure
from svm_lab.components.search.panel import SearchPanel, SearchView
from svm_lab.features.your_data.residuals import against_truth, residuals
from svm_lab.features.your_data.session import COMPARE, Session
from svm_lab.features.your_data.workspace import Study
from svm_lab.runtime import markup, views
from svm_lab.runtime.i18n import _, explain
from svm_lab.runtime.jobs import JobName
from svm_lab.runtime.numerals import DASH, number, percent
from svm_lab.runtime.views import Section

_KERNELS = PARAMETERS["kernel"].choices


def key_of(kernel: KernelChoice) -> str:
    """The value of its radio button."""
    return f"poly-{kernel.degree}" if kernel.name == "poly" else kernel.name


def kernels_of(study: Study) -> dict[str, KernelChoice]:
    return {key_of(kernel): kernel for kernel in sorted({*study.untuned, study.kernel})}


def _name(kernel: KernelChoice) -> str:
    if kernel.name == "poly":
        return _("Polynomial, degree {degree}", degree=kernel.degree)
    return _(_KERNELS.get(kernel.name, kernel.name))


def _settings(kernel: str, C: float | None, gamma: float) -> str:
    parts = [f"C = {number(C)}"] * (C is not None) + [f"γ = {number(gamma)}"] * (kernel != "linear")
    return ", ".join(parts)


def _describe(kernel: KernelChoice, C: float | None, gamma: float, support: int) -> str:
    settings = ", ".join(filter(None, [_name(kernel), _settings(kernel.name, C, gamma)]))
    return _(
        "{model}, with {support} support vectors.", model=settings, support=format(support, ",")
    )


def describe_model(table_model: TableModel) -> str:
    return _describe(
        table_model.kernel, table_model.C, table_model.gamma, len(table_model.svm.support)
    )


def describe_saved(bundle: Bundle) -> str:
    own, C = bundle.model.kernel, bundle.notes.get("C")
    kernel = KernelChoice(own["kernel"], own["degree"])
    return _describe(
        kernel, C if isinstance(C, float) else None, own["gamma"], len(bundle.model.coef)
    )


def _score(value: float | None, problem: Problem) -> str:
    if problem.choice.is_regression:
        return number(None if value is None else round(value, 3))
    return percent(value)


def _trouble(session: Session, *jobs: JobName) -> str:
    failures = session.jobs.failures
    return " ".join(explain(failures[name].error) for name in jobs if name in failures)


def comparison(session: Session) -> Section:
    workspace, study = session.workspace, session.workspace.study
    if workspace.choice is None:
        return {}
    text = {"trouble": _trouble(session, COMPARE)}
    if study is None:
        is_working = COMPARE in session.jobs.running
        state = "working" if is_working else "" if text["trouble"] else "stopped"
        return {"text": text | {"working": _comparing(session)}, "flags": ["table", state]}
    problem, is_regression = study.problem, study.problem.choice.is_regression
    cv, test = models.baseline(problem)
    baseline = {
        "label": _("Always the mean") if is_regression else _("Always the largest class"),
        "bar": cv,
        "untuned": [_score(cv, problem), _score(test, problem), DASH],
    }
    text["method"] = _(
        "{measure}, at C = 1 and γ = {gamma} until a kernel is tuned. The polynomial has "
        "coef0 = 1. Choose by the cross-validated score, which never saw the test rows.",
        measure="R²" if is_regression else _("Accuracy"),
        gamma=number(models.usual_gamma(problem)),
    )
    other = _("Unstandardised") if problem.choice.standardise else _("Standardised")
    html = markup.render(
        "features/your_data/comparison.html",
        rows=[
            *(_kernel_row(session, study, kernel) for kernel in kernels_of(study).values()),
            baseline,
        ],
        other=other * bool(workspace.other_study),
        is_tuned=any(tuning.best for tuning in study.tunings.values()),
    )
    return {"text": text, "html": {"kernels": html}, "flags": ["table", "ready"]}


def _comparing(session: Session) -> str:
    job = session.jobs.running.get(COMPARE)
    if job is None:
        return ""
    if not job.has_started:
        return _("Waiting for other visitors' tables…")
    return _("Training and testing: {count} of 4 kernels done…", count=job.progress or 0)


def _kernel_row(session: Session, study: Study, kernel: KernelChoice) -> dict[str, Any]:
    problem, table_model = study.problem, study.untuned.get(kernel)
    row: dict[str, Any] = {"kernel": key_of(kernel), "label": _name(kernel), "bar": 0}
    other_study = session.workspace.other_study
    other = other_study.untuned.get(kernel) if other_study else None
    row["other"] = _score(other.cv_score if isinstance(other, TableModel) else None, problem)
    if isinstance(table_model, TableModel):
        row["bar"] = max(table_model.cv_score, 0)
        row["untuned"] = [*_scores(table_model), format(len(table_model.svm.support), ",")]
        if not table_model.svm.converged:
            row["caution"] = _("The solver stopped short of the optimum.")
    else:
        row["untuned"] = ["…" if JobName("try", kernel) in session.jobs.running else DASH] * 3
        row["caution"] = (
            explain(table_model) if table_model else _trouble(session, JobName("try", kernel))
        )
    if study.tuning_of(kernel).best and (best := study.best_of(kernel)):
        row["tuned"] = [*_scores(best), _settings(kernel.name, best.C, best.gamma)]
        row["tuned_bar"] = max(best.cv_score, 0)
    return row


def _scores(table_model: TableModel) -> list[str]:
    return [
        _score(value, table_model.problem)
        for value in (table_model.cv_score, table_model.test_score)
    ]


def search_panel(session: Session, study: Study) -> SearchPanel:
    running, clicked = session.jobs.running, study.tuning.clicked
    return SearchPanel(
        models.first_grid(study.problem, study.kernel),
        rounds=2,
        kept=study.tuning.grids,
        job=running.get(JobName("tune", study.kernel)),
        is_fitting=JobName("fit", study.kernel) in running,
        own_choice=(clicked.C, clicked.gamma) if clicked else None,
        is_r2=study.problem.choice.is_regression,
    )


def search(session: Session) -> SearchView:
    study = session.workspace.study
    if study is None or session.workspace.shows_saved:
        return {"figures": {}, "progress": 0}
    panel, tuning, kernel = search_panel(session, study), study.tuning, study.kernel
    trouble = _trouble(session, JobName("tune", kernel), JobName("fit", kernel))
    text = {
        "status": trouble or panel.activity() or _status(study, panel.finished, panel.total),
        "heading": _("Tune C") if kernel.name == "linear" else _("Tune C and γ"),
        "kernel": _name(kernel),
        "button": _("Back to the best model") if tuning.best else _("Tune this kernel"),
        "measure": _("The numbers are R².") if panel.is_r2 else _("Accuracy is in percent."),
    }
    flags = {
        "ready": True,
        "to-tune": tuning.clicked or not tuning.best,
        "running": panel.activity(),
    }
    return panel.view(text, views.flags(flags))


def _status(study: Study, finished: int, total: int) -> str:
    if not study.tuning.best:
        return _("Cancelled after {count} cells.", count=finished) if finished else ""
    score = _score(study.tuning.best.cv_score, study.problem)
    best = _("The best of {total} cells scores {score}.", total=total, score=score)
    if study.best_of(study.kernel) is study.tuning.best:
        return best
    return " ".join([best, _("The untuned model scores higher, so that one is kept.")])


def result(session: Session, curve: Roc | None) -> Section:
    table_model = session.workspace.model
    if not isinstance(table_model, TableModel):
        return {"figures": {}}
    names = table_model.problem.class_names
    text = {
        "model": describe_model(table_model),
        "caution": ""
        if table_model.svm.converged
        else _("The solver stopped short of the optimum."),
        "cv": _score(table_model.cv_score, table_model.problem),
        "test": _score(table_model.test_score, table_model.problem),
    }
    if not names:
        errors = table_model.truth - table_model.predicted
        text |= {
            "rmse": number(float(np.mean(errors**2)) ** 0.5),
            "mae": number(float(np.abs(errors).mean())),
        }
        figures = {
            "fit": against_truth(table_model.truth, table_model.predicted),
            "residuals": residuals(table_model.truth, table_model.predicted),
        }
        return {"text": text, "figures": figures, "flags": ["ready", "regress"]}
    truth, predicted = (
        np.searchsorted(list(names), y) for y in (table_model.truth, table_model.predicted)
    )
    if curve:
        text |= {"auc": format(curve.auc, ".4f"), "eer": percent(curve.eer, 2)}
    return {
        "text": text,
        "html": {"classes": markup.options(names.values())},
        "figures": {"confusion": confusion_figure(truth, predicted, list(names.values()))},
        "flags": ["ready", "classify", "curve" if curve else "no-curve"],
    }

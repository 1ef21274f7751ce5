"""What the page shows of tables: the source, its columns, the way to the board, and predictions."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from svm_core.errors import Remark
from svm_core.formats.source import excerpt, listed
from svm_core.formats.tables.reader import Table
from svm_core.tabular.choice import Choice
from svm_core.tabular.prediction import Predictions
from svm_lab.features.your_data.model_views import describe_model, describe_saved
from svm_lab.features.your_data.projection import axis_choices
from svm_lab.features.your_data.reading_panel import trouble
from svm_lab.features.your_data.session import CHOOSE, LOAD, READ, Session
from svm_lab.features.your_data.workspace import SavedModel, Workspace
from svm_lab.runtime import markup, views
from svm_lab.runtime.i18n import _, explain
from svm_lab.runtime.numerals import number, percent
from svm_lab.runtime.views import Section

_FIRST_ROWS, _LAST_ROWS = 4, 2
_PREDICTIONS_SHOWN, _COLUMNS_SHOWN = 12, 12


def _remarks(remarks: Iterable[Remark]) -> str:
    return markup.render("features/your_data/remarks.html", remarks=map(explain, remarks))


def source(session: Session) -> Section:
    workspace, why = session.workspace, trouble(session, READ)
    flags = {
        "empty": not (workspace.file or workspace.saved),
        "started": workspace.file or workspace.saved,
        "reading": READ in session.jobs.running,
        "refused": workspace.new_file and why and not workspace.rereads,
        "cleared": workspace.was_cleared,
    }
    name = excerpt(workspace.new_file.name) if workspace.new_file else ""
    return {
        "text": {"name": name},
        "html": {"trouble": "" if workspace.rereads else why},
        "flags": views.flags(flags),
    }


def columns(session: Session) -> Section:
    workspace = session.workspace
    file, table, choice = workspace.file, workspace.table, workspace.choice
    if not (file and table):
        return {}
    problem = workspace.study.problem if workspace.study else None
    reread = trouble(session, READ) if workspace.rereads else ""
    has_variants = (problem and problem.has_variants) or workspace.overrides.spellings != "rare"
    return {
        "text": {"name": excerpt(file.name), "account": _account(workspace, table)},
        "html": {
            "targets": markup.options(table.typed.names),
            "trouble": trouble(session, CHOOSE),
            "reread": reread,
            "preview": _preview(table, choice),
            "remarks": _remarks([*table.typed.remarks, *(problem.remarks if problem else ())]),
        },
        "flags": views.flags({"table": True, "spellings": has_variants, "reread": reread}),
    }


def _account(workspace: Workspace, table: Table) -> str:
    rows = len(table.frame)
    if workspace.choice is None:
        return _("{rows} rows.", rows=rows)
    counts = {"rows": rows, "unlabelled": table.frame[workspace.choice.target].isna().sum()}
    if workspace.study is None:
        return _("{rows} rows, of which {unlabelled} have no target.", **counts)
    return _(
        "{rows} rows: {train} to train on, {test} to test on, and {unlabelled} with no target, "
        "to predict.",
        train=len(workspace.study.problem.train),
        test=len(workspace.study.problem.test),
        **counts,
    )


def _preview(table: Table, choice: Choice | None) -> str:
    cells, count = table.typed.cells, len(table.frame)
    shown = sorted({*range(min(_FIRST_ROWS, count)), *range(max(count - _LAST_ROWS, 0), count)})
    used = set(choice.features if choice else ())
    heads = [
        {
            "name": excerpt(name),
            "reading": table.readings[name],
            "missing": missing,
            "role": _role(name, choice, used),
            "reason": explain(choice.doubts[name]) if choice and name in choice.doubts else "",
        }
        for name, missing in zip(table.typed.names, table.missing, strict=True)
    ]
    rows = [(cells.rows[k], list(map(excerpt, cells.row(k)))) for k in shown]
    gap = _FIRST_ROWS if len(shown) < count else 0
    return markup.render("features/your_data/preview.html", heads=heads, rows=rows, gap=gap)


def _role(name: str, choice: Choice | None, used: set[str]) -> str:
    if choice is None:
        return "undecided"
    return "target" if name == choice.target else "used" if name in used else "unused"


def see(session: Session) -> Section:
    study = session.workspace.study
    if study is None or session.workspace.shows_saved:
        return {}
    flags = ["ready"] + ["two-axes"] * (not study.problem.choice.is_regression)
    return {"html": {"axes": markup.options(axis_choices(study.problem))}, "flags": flags}


def predictions(session: Session) -> Section:
    workspace, jobs = session.workspace, session.jobs
    model, saved, found = workspace.model, workspace.saved, workspace.predictions
    own_jobs = jobs.of_kind("predict", "download")
    html = {"trouble": "".join(trouble(session, job) for job in own_jobs)}
    html["load"] = trouble(session, LOAD)
    text = {"model": _model(workspace), "saved": excerpt(saved.name) if saved else ""}
    if workspace.second_file:
        text["file"] = _("The rows of {name}.", name=excerpt(workspace.second_file.name))
    if found:
        html |= {"table": _first_predictions(found), "remarks": _remarks(found.remarks)}
        shown = min(len(found.values), _PREDICTIONS_SHOWN)
        text["count"] = _("Showing {shown} of {count}.", shown=shown, count=len(found.values))
        text["score"] = _score(found)
    is_working = any(job in jobs.running for job in (*own_jobs, LOAD))
    is_idle = model and not (found or html["trouble"] or is_working)
    has_rows = workspace.second_file or _has_open_rows(workspace)
    flags = {
        "section": model or saved or workspace.second_file,
        "model": model,
        "saved-aside": saved and not workspace.shows_saved,
        "saved-on-show": workspace.shows_saved,
        "own-aside": workspace.shows_saved and workspace.study,
        "second": workspace.second_file,
        "predictions": found,
        "working": is_working,
        "stopped": is_idle and has_rows,
        "nothing": is_idle and not has_rows and workspace.table,
        "no-table": is_idle and not has_rows and not workspace.table,
    }
    return {"text": text, "html": html, "flags": views.flags(flags)}


def _has_open_rows(workspace: Workspace) -> bool:
    model, table = workspace.model, workspace.table
    if not (model and table):
        return False
    target = model.bundle.target if isinstance(model, SavedModel) else model.problem.choice.target
    return target in table.frame and bool(table.frame[target].isna().any())


def _model(workspace: Workspace) -> str:
    model = workspace.model
    if not isinstance(model, SavedModel):
        return _("With the model above: {model}", model=describe_model(model)) if model else ""
    return _(
        "With the saved model {name}, which predicts “{target}” from {features}. {model}",
        name=excerpt(model.name),
        target=excerpt(model.bundle.target),
        features=listed([feature.name for feature in model.bundle.features]),
        model=describe_saved(model.bundle),
    )


def _first_predictions(found: Predictions) -> str:
    head = found.frame.iloc[:_PREDICTIONS_SHOWN, :_COLUMNS_SHOWN]
    rows = [list(map(_cell, row)) for row in head.to_numpy(dtype=object)]
    names = [_("row"), *map(excerpt, head.columns[1:])]
    return markup.render("runtime/table.html", head=names, rows=rows, marked=())


def _cell(value: Any) -> str:
    return excerpt(value) if isinstance(value, str) else f"{value:.7g}"


def _score(found: Predictions) -> str:
    truth, predicted = found.scored
    if not len(truth):
        return ""
    if predicted.dtype.kind == "f":
        error = number(float(np.abs(truth - predicted).mean()))
        return _(
            "On the {count} rows that give their target, the mean absolute error is {error}.",
            count=len(truth),
            error=error,
        )
    return _(
        "It gets {right} of the {count} rows with a known class right: {share}.",
        count=len(truth),
        right=np.sum(truth == predicted),
        share=percent(float(np.mean(truth == predicted))),
    )

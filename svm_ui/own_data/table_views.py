"""What the page shows of tables: the source, its columns, the way to the board, and predictions."""

from collections.abc import Iterable
from typing import Any

import pandas as pd
from pandas.api.types import is_numeric_dtype

from svm_core.errors import Remark
from svm_core.formats.source import excerpt
from svm_ui import markup
from svm_ui.figures.parts import Json
from svm_ui.i18n import _, explain
from svm_ui.own_data.projection import axis_choices
from svm_ui.own_data.session import Session

_FIRST_ROWS, _LAST_ROWS = 4, 2
_PREDICTIONS_SHOWN, _COLUMNS_SHOWN = 12, 12


def trouble(session: Session, *tasks: str) -> str:
    return " ".join(explain(session.troubles[task]) for task in tasks if task in session.troubles)


def options(names: Iterable[str]) -> str:
    return markup.render("data/options.html", names=map(excerpt, names))


def _remarks(remarks: Iterable[Remark]) -> str:
    return markup.render("data/remarks.html", remarks=map(explain, remarks))


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return excerpt(value)
    return "" if pd.isna(value) else f"{value:.10g}"


def source(session: Session) -> Json:
    flags = ["reading"] * ("read" in session.tasks) + ["empty"] * (session.loaded is None)
    return {"text": {"trouble": trouble(session, "read")}, "flags": flags}


def columns(session: Session) -> Json:
    problem, loaded = session.problem, session.loaded
    if problem is None or loaded is None:
        return {}
    table, is_sound = problem.table, bool(session.comparison)
    counts = {"rows": len(table.frame), "unlabelled": len(problem.unlabelled)}
    account = _("{rows} rows, of which {unlabelled} have no target.", **counts)
    if is_sound:
        account = _(
            "{rows} rows: {train} to train on, {test} to test on, and {unlabelled} with no target, "
            "to predict.",
            train=len(problem.train),
            test=len(problem.test),
            **counts,
        )
    flags = {
        "table": True,
        "from-file": loaded.content is not None and not table.is_sparse,
        "spellings": is_sound and not problem.choice.is_regression and bool(problem.spellings),
    }
    return {
        "text": {"name": excerpt(loaded.name), "account": account},
        "html": {
            "targets": options(table.frame.columns),
            "preview": _preview(session),
            "remarks": _remarks([*table.remarks, *(problem.remarks if is_sound else ())]),
        },
        "flags": [name for name, is_on in flags.items() if is_on],
    }


def _preview(session: Session) -> str:
    assert session.problem
    table, choice = session.problem.table, session.problem.choice
    count, used = len(table.frame), set(choice.features)
    shown = sorted({*range(min(_FIRST_ROWS, count)), *range(max(count - _LAST_ROWS, 0), count)})
    heads = [
        {
            "name": excerpt(name),
            "kind": _("number") if is_numeric_dtype(table.frame.dtypes.iloc[k]) else _("text"),
            "missing": table.missing[k],
            "role": "target" if name == choice.target else "used" if name in used else "unused",
            "reason": explain(session.left_out[name]) if name in session.left_out else "",
        }
        for k, name in enumerate(table.frame.columns)
    ]
    cells = table.frame.iloc[shown].to_numpy(dtype=object)
    rows = [(table.rows[k], list(map(_cell, row))) for k, row in zip(shown, cells, strict=True)]
    gap = _FIRST_ROWS if len(shown) < count else 0
    return markup.render("data/preview.html", heads=heads, rows=rows, gap=gap)


def see(session: Session) -> Json:
    if not (session.problem and session.comparison):
        return {}
    axes = options(axis_choices(session.problem))
    flags = ["ready"] + ["two-axes"] * (not session.problem.choice.is_regression)
    return {"html": {"axes": axes}, "flags": flags}


def predictions(session: Session) -> Json:
    found, text, html = session.predictions, {}, {}
    text["trouble"] = trouble(session, "read-second", "predict")
    if session.saved_model:
        text["model"] = _("Using the saved model {name}.", name=excerpt(session.saved_model[0]))
    if session.second:
        text["file"] = _("Predicting the rows of {name}.", name=excerpt(session.second.name))
    if found:
        head = found.frame.iloc[:_PREDICTIONS_SHOWN, :_COLUMNS_SHOWN]
        rows = [list(map(_cell, row)) for row in head.to_numpy(dtype=object)]
        names = [_("row"), *map(excerpt, head.columns[1:])]
        html["table"] = markup.render("table.html", head=names, rows=rows, marked=())
        html["remarks"] = _remarks(found.remarks)
        text["count"] = _("Showing {shown} of {count}.", shown=len(head), count=len(found.frame))
    flags = {
        "model": session.bundle is not None,
        "saved": session.saved_model is not None,
        "second": session.second is not None,
        "predictions": found is not None,
        "nothing": session.bundle and not (found or text["trouble"] or session.tasks),
    }
    return {"text": text, "html": html, "flags": [name for name, is_on in flags.items() if is_on]}

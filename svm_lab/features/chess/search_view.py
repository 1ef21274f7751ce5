"""What the page shows of a search and its result."""

from svm_core.chess.experiment import ChessModel
from svm_core.search.refine import (
    best_of,
)
from svm_lab.components.search.panel import SearchPanel, SearchView
from svm_lab.features.chess.runs import FIT, SEARCH, Runs
from svm_lab.features.chess.settings import SETTINGS
from svm_lab.runtime.i18n import _, explain
from svm_lab.runtime.numerals import number, percent


def search_view(runs: Runs) -> SearchView:
    panel = runs.panel
    text = {"status": panel.activity() or _status(runs, panel), "measure": _measure(runs)}
    return panel.view(text, ["cells"] * bool(panel.finished))


def _measure(runs: Runs) -> str:
    if runs.plan is None:
        return ""
    return _(
        "{measure} in percent, by 5-fold cross-validation on {rows} training rows (seed {seed}).",
        measure=_(SETTINGS["scoring"].choices[runs.plan.scoring]),
        rows=format(runs.plan.split.train_size, ","),
        seed=runs.plan.split.seed,
    )


def _status(runs: Runs, panel: SearchPanel) -> str:
    if failure := runs.jobs.failures.get(FIT) or runs.jobs.failures.get(SEARCH):
        return _("{reason} Try fewer training rows.", reason=explain(failure.error))
    if runs.best:
        best = best_of(runs.best.grids)
        return _(
            "{total} cells in {seconds} s. "
            "The best is C\u00a0=\u00a0{C}, γ\u00a0=\u00a0{gamma}, with {score}.",
            total=panel.total,
            seconds=format(runs.best.search_seconds, ".1f"),
            C=number(best.C),
            gamma=number(best.gamma),
            score=percent(best.score, 2),
        )
    return _("Cancelled after {count} cells.", count=panel.finished) if runs.plan else ""


def model_text(model: ChessModel, is_searchs_choice: bool) -> dict[str, str]:
    split, curve = model.split, model.curve
    facts = {
        "C": number(model.C),
        "gamma": number(model.gamma),
        "train": format(len(split.train), ","),
        "seed": split.seed,
        "features": model.svm.support.width,
        "support": format(len(model.svm.support), ","),
        "test": format(len(split.test), ","),
    }
    story = _(
        "C = {C}, γ = {gamma}, trained on {train} rows (seed {seed}) of {features} features, with "
        "{support} support vectors. Tested on the other {test}.",
        **facts,
    )
    origin = _("Chosen by cross-validation, which never saw the test rows.")
    if not is_searchs_choice:
        origin = _(
            "Your own choice. Do not let these test results choose the model: "
            "the score of a model picked that way flatters it."
        )
    if model.is_loaded:
        origin = _("Loaded from a file, with its scaling and its split.")
    if not model.svm.converged:
        origin = _("The solver stopped short of the optimum. Lower C.")
    return {
        "model": story,
        "origin": origin,
        "test-accuracy": percent(model.test_accuracy, 2),
        "auc": format(curve.auc, ".4f"),
        "eer": percent(curve.eer, 2),
        "eer-threshold": _("at the threshold {value}", value=number(curve.eer_threshold)),
    }

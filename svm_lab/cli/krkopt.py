"""`svm-lab krkopt`: the chess experiment in a terminal."""

import json
from argparse import Namespace
from typing import Any

from tqdm import tqdm

from svm_core import grid_search
from svm_core.chess import experiment
from svm_core.chess.krkopt import krkopt
from svm_core.models import SVCSettings
from svm_core.search.grid import Grid
from svm_core.search.refine import best_of, cell_count, finished_count
from svm_lab.cli.files import write_whole

_REPORT = """\
Trained on {n_train:,} positions and tested on {n_test:,} (seed {seed}).
Best of {cells} cells in {search_seconds:.1f} s: C = {C:.6g}, gamma = {gamma:.6g}
Cross-validated accuracy  {cv_accuracy:.2%}
Test accuracy             {test_accuracy:.2%}
AUC                       {auc:.4f}
EER                       {eer:.2%}, at the threshold {eer_threshold:.3f}"""


def run(options: Namespace) -> None:
    if options.write_data:
        write_whole(options.write_data, krkopt().text().encode("ascii"))
        return
    results = _experiment(options)
    print(json.dumps(results, indent=2) if options.json else _REPORT.format(**results))


def _experiment(options: Namespace) -> dict[str, Any]:
    split = experiment.Split(options.seed, options.train_size, options.distances)
    model = _run_with_bar(split, options)
    best = best_of(model.grids)
    cv_accuracy = best.score
    if options.scoring != "accuracy":
        one_cell = [best.log2_C], [best.log2_gamma]
        cv_accuracy = grid_search(
            SVCSettings(), *split.training_set(), *one_cell, experiment.FOLDS
        ).best.score
    return {
        "C": best.C,
        "gamma": best.gamma,
        "scoring": options.scoring,
        "cv_score": best.score,
        "cv_accuracy": cv_accuracy,
        "test_accuracy": model.test_accuracy,
        "auc": model.curve.auc,
        "eer": model.curve.eer,
        "eer_threshold": model.curve.eer_threshold,
        "n_train": len(split.train),
        "n_test": len(split.test),
        "n_support": len(model.svm.support),
        "seed": split.seed,
        "cells": cell_count(options.rounds),
        "search_seconds": model.search_seconds,
    }


def _run_with_bar(split: experiment.Split, options: Namespace) -> experiment.ChessModel:
    with tqdm(total=cell_count(options.rounds), unit="cell", leave=False, disable=None) as bar:

        def advance(grids: list[Grid]) -> None:
            with bar.get_lock():
                bar.update(finished_count(grids) - bar.n)

        return experiment.run(
            split, options.rounds, scoring=options.scoring, n_jobs=options.jobs, progress=advance
        )

"""Dividing rows into folds."""

import numpy as np
from numpy.random import RandomState
from numpy.typing import ArrayLike

from svm_core.arrays import Ints

Splits = list[tuple[Ints, Ints]]
"""For each fold, the rows that train and the rows that are held out."""


def k_fold(y: ArrayLike, folds: int, stratify: bool, rng: RandomState | None = None) -> Splits:
    """The splits of scikit-learn's KFold or StratifiedKFold. Only an `rng` shuffles the rows."""
    labels = np.asarray(y)
    if not 2 <= folds <= len(labels):
        raise ValueError(f"{len(labels)} rows cannot be divided into {folds} folds.")
    if stratify:
        return splits_of(_stratified_folds(labels, folds, rng))
    fold_of = np.empty(len(labels), np.int64)
    order = rng.permutation(len(labels)) if rng else slice(None)
    fold_of[order] = np.sort(np.arange(len(labels)) % folds)
    return splits_of(fold_of)


def repeated_k_fold(y: ArrayLike, folds: int, stratify: bool, repeats: int, seed: int) -> Splits:
    """The splits of scikit-learn's RepeatedKFold or RepeatedStratifiedKFold."""
    rng = RandomState(seed)
    return [split for _ in range(repeats) for split in k_fold(y, folds, stratify, rng)]


def _stratified_folds(labels: np.ndarray, folds: int, rng: RandomState | None) -> Ints:
    """The classes, in order of appearance, share one round robin over the folds."""
    _, first_rows, codes = np.unique(labels, return_index=True, return_inverse=True)
    fold_of, dealt = np.empty(len(labels), np.int64), 0
    for code in np.argsort(first_rows):
        rows = np.flatnonzero(codes == code)
        own = np.sort((dealt + np.arange(len(rows))) % folds)
        fold_of[rows] = rng.permutation(own) if rng else own
        dealt += len(rows)
    return fold_of


def deal_folds(labels: np.ndarray, rng: RandomState, count: int) -> Ints:
    """Each row's fold: shuffled, then dealt out class by class so that every fold has its share."""
    shuffled = rng.permutation(len(labels))
    folds = np.empty(len(labels), np.int64)
    folds[shuffled[np.argsort(labels[shuffled], kind="stable")]] = np.arange(len(labels)) % count
    return folds


def splits_of(fold_of: Ints) -> Splits:
    """From each row's fold. A row of fold −1 is never held out."""
    used = np.unique(fold_of[fold_of >= 0])
    return [(np.flatnonzero(fold_of != k), np.flatnonzero(fold_of == k)) for k in used]

"""Several classes from two-class models: one for each pair, and a vote.

Pairs run (0, 1), (0, 2) … (1, 2) …, and here a pair's score favours its *later* class.
"""

from functools import cache

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.jit import compiled
from svm_core.primitives import each


@cache
def pairs_of(classes: int) -> Ints:
    return np.column_stack(np.triu_indices(classes, 1))


def count_votes(scores: Floats, precedence: Ints) -> Ints:
    """Votes [row, class] from scores [row, pair]. `precedence` lists the classes in some order.

    A score of exactly 0 goes to whichever of its two classes is listed later.
    """
    return _count(scores, pairs_of(len(precedence)), np.argsort(precedence))


@compiled
def _count(scores: Floats, pairs: Ints, rank: Ints) -> Ints:
    votes = np.zeros((len(scores), len(rank)), np.int64)
    for row in each(len(scores)):
        for k in range(len(pairs)):
            i, j, score = pairs[k, 0], pairs[k, 1], scores[row, k]
            later_wins = (score > 0) | ((score == 0) & (rank[j] > rank[i]))
            votes[row, j] += later_wins
            votes[row, i] += ~later_wins
    return votes


def winners(scores: Floats, precedence: Ints) -> Ints:
    """The class with the most votes. A tie goes to the one listed first."""
    return np.asarray(precedence[count_votes(scores, precedence)[:, precedence].argmax(axis=1)])


def one_vs_rest(scores: Floats, classes: int) -> Floats:
    """Each class's votes, plus its summed scores squeezed into ±⅓: enough only to break ties."""
    earlier, later = np.eye(classes)[pairs_of(classes).T]
    totals = scores @ (later - earlier)
    return np.asarray(count_votes(scores, np.arange(classes)) + totals / (3 * (np.abs(totals) + 1)))


def elect(scores: Floats, precedence: Ints, break_ties: bool) -> Ints:
    """`winners`, but with `break_ties` a tie goes to the class with the higher summed scores."""
    if break_ties and len(precedence) > 2:
        return np.asarray(one_vs_rest(scores, len(precedence)).argmax(axis=1))
    return winners(scores, precedence)


def join_pairs(by_class: list[Floats]) -> Floats:
    """Add up each pair's two halves.

    by_class[c] is what class c's support vectors contribute, with a column for each other class.
    """
    shares = np.stack(by_class, axis=1)
    i, j = pairs_of(len(by_class)).T
    return np.asarray(shares[:, i, j - 1] + shares[:, j, i])

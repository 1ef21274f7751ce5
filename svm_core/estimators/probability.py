"""From scores to probabilities: a sigmoid for each pair of classes, then coupling."""

import math

import numpy as np

from svm_core.arrays import Floats, Ints
from svm_core.estimators.one_vs_one import pairs_of
from svm_core.jit import compiled
from svm_core.primitives import dot

FOLDS = 5
_LEAST = 1e-7


def deal_folds(labels: Floats, rng: np.random.RandomState, count: int = FOLDS) -> Ints:
    """Each row's fold: shuffled, then dealt out class by class so that every fold has its share."""
    shuffled = rng.permutation(len(labels))
    folds = np.empty(len(labels), np.int64)
    folds[shuffled[np.argsort(labels[shuffled], kind="stable")]] = np.arange(len(labels)) % count
    return folds


def fit_sigmoid(scores: Floats, signs: Floats, weights: Floats) -> tuple[float, float]:
    """Platt scaling: the slope and shift of P(+1) = 1 / (1 + exp(−slope·f − shift)).

    Held-out scores of a few rows can point the wrong way by chance. The slope is then 0: the
    scores have shown nothing, and a probability must never fall as the score rises.
    """
    positives, negatives = float(weights[signs > 0].sum()), float(weights[signs < 0].sum())
    # Targets short of 0 and 1 keep the sigmoid from turning into a step on separable scores.
    targets = np.where(signs > 0, (positives + 1) / (positives + 2), 1 / (negatives + 2))
    mean = float(np.average(targets, weights=weights))
    shift = math.log(mean / (1 - mean))
    if (weights * (targets - mean)) @ (scores - scores[0]) <= 0:
        return 0.0, shift
    scale = float(np.abs(scores).max())
    slope, shift = _maximise_likelihood(scores / scale, targets, weights, shift)
    return slope / scale, shift


@compiled
def _maximise_likelihood(
    scores: Floats, targets: Floats, weights: Floats, shift: float
) -> tuple[float, float]:
    """Newton's method in two unknowns, halving any step that does not help."""
    slope, loss = 0.0, _loss(scores, targets, weights, 0.0, shift)
    for _ in range(100):
        g_slope = g_shift = h_mixed = 0.0
        h_slope = h_shift = 1e-12
        for t, f in enumerate(scores):
            p = 1 / (1 + math.exp(-slope * f - shift))
            error, bend = weights[t] * (p - targets[t]), weights[t] * p * (1 - p)
            g_slope, g_shift = g_slope + error * f, g_shift + error
            h_slope, h_mixed, h_shift = h_slope + bend * f * f, h_mixed + bend * f, h_shift + bend
        determinant = h_slope * h_shift - h_mixed**2
        d_slope = (h_mixed * g_shift - h_shift * g_slope) / determinant
        d_shift = (h_mixed * g_slope - h_slope * g_shift) / determinant
        if not -(g_slope * d_slope + g_shift * d_shift) > 1e-12 * loss:
            break
        for _ in range(40):
            lower = _loss(scores, targets, weights, slope + d_slope, shift + d_shift)
            if lower < loss:
                slope, shift, loss = slope + d_slope, shift + d_shift, lower
                break
            d_slope, d_shift = d_slope / 2, d_shift / 2
    return slope, shift


@compiled
def _loss(scores: Floats, targets: Floats, weights: Floats, slope: float, shift: float) -> float:
    total = 0.0
    for t, f in enumerate(scores):
        z = slope * f + shift
        total += weights[t] * (max(z, 0.0) + math.log1p(math.exp(-abs(z))) - targets[t] * z)
    return total


def probability_of(scores: Floats, sigmoid: Floats) -> Floats:
    """Of the later class. `sigmoid` is the slope and the shift."""
    logistic = 0.5 + 0.5 * np.tanh((scores * sigmoid[0] + sigmoid[1]) / 2)
    return np.asarray(np.clip(logistic, _LEAST, 1 - _LEAST))


def probabilities(scores: Floats, sigmoids: Floats, precedence: Ints) -> Floats:
    """[row, class], from scores [row, pair] and each pair's slope and shift."""
    later = probability_of(scores, sigmoids.T)
    if len(precedence) == 2:
        return np.hstack((1 - later, later))
    return _couple(later, pairs_of(len(precedence)), precedence)


@compiled
def _couple(later: Floats, pairs: Ints, order: Ints) -> Floats:
    """Wu, Lin and Weng's second method: the p that makes pᵢ/(pᵢ + pⱼ) most like each pair's."""
    k = len(order)
    result = np.full((len(later), k), 1 / k)
    Q = np.empty((k, k))
    for row in range(len(later)):
        Q[:] = 0.0
        for pair in range(len(pairs)):
            i, j, r = pairs[pair, 0], pairs[pair, 1], later[row, pair]
            Q[i, i] += r**2
            Q[j, j] += (1 - r) ** 2
            Q[i, j] = Q[j, i] = -r * (1 - r)
        _minimise_on_simplex(Q, result[row], order)
    return result


@compiled
def _minimise_on_simplex(Q: Floats, p: Floats, order: Ints) -> None:
    """Lower pᵀQp a class at a time. LIBSVM's order and stopping rule give LIBSVM's digits."""
    k = len(p)
    Qp = np.empty(k)
    for _ in range(max(100, k)):
        for t in range(k):
            Qp[t] = dot(Q[t], p)
        pQp, worst = dot(p, Qp), 0.0
        for t in range(k):
            worst = max(worst, abs(Qp[t] - pQp))
        if worst < 0.005 / k:
            return
        for t in order:
            change = (dot(p, Qp) - Qp[t]) / Q[t, t]
            p[t] += change
            for s in range(k):  # Back onto the simplex.
                p[s] /= 1 + change
                Qp[s] = (Qp[s] + change * Q[t, s]) / (1 + change)

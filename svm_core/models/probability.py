"""From scores to probabilities: a sigmoid for each pair of classes, then coupling."""

import math

import numpy as np

from svm_core.arrays import Bools, Floats, Ints
from svm_core.jit import compiled, compiled_lean
from svm_core.models.one_vs_one import pairs_of
from svm_core.primitives import each, maximum, sum_of, where

_LEAST = 1e-7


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
        for t in each(len(scores)):
            f = scores[t]
            p = 1 / (1 + np.exp(-slope * f - shift))
            error, bend = weights[t] * (p - targets[t]), weights[t] * p * (1 - p)
            g_slope, g_shift = g_slope + sum_of(error * f), g_shift + sum_of(error)
            h_slope, h_shift = h_slope + sum_of(bend * f * f), h_shift + sum_of(bend)
            h_mixed += sum_of(bend * f)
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
    return float(slope), float(shift)


@compiled
def _loss(scores: Floats, targets: Floats, weights: Floats, slope: float, shift: float) -> float:
    total = 0.0
    for t in each(len(scores)):
        z = slope * scores[t] + shift
        total += sum_of(weights[t] * (maximum(z, 0.0) + np.log1p(np.exp(-abs(z))) - targets[t] * z))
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
    k = len(precedence)
    result = np.empty((len(later), k))
    height = min(512, 2**21 // k**2 + 1)  # Coupling keeps k² numbers for each row.
    for start in range(0, len(later), height):
        rows = slice(start, start + height)
        result[rows] = _couple(later[rows].T.copy(), pairs_of(k), precedence).T
    return result


@compiled
def _couple(later: Floats, pairs: Ints, order: Ints) -> Floats:
    """Wu, Lin and Weng's second method: the p that makes pᵢ/(pᵢ + pⱼ) most like each pair's.

    From here on the last index is the row, so that many rows are solved side by side.
    """
    k, rows = len(order), later.shape[1]
    Q = np.zeros((k, k, rows))
    for pair in range(len(pairs)):
        i, j = pairs[pair, 0], pairs[pair, 1]
        for row in each(rows):
            r = later[pair, row]
            Q[i, i, row] += r**2
            Q[j, j, row] += (1 - r) ** 2
            Q[i, j, row] = Q[j, i, row] = -r * (1 - r)
    return _minimise_on_simplex(Q, order)


@compiled
def _minimise_on_simplex(Q: Floats, order: Ints) -> Floats:
    """Lower pᵀQp a class at a time. LIBSVM's order and stopping rule give LIBSVM's digits."""
    k, _, rows = Q.shape
    p, Qp = np.full((k, rows), 1 / k), np.empty((k, rows))
    pQp, change = np.empty(rows), np.empty(rows)
    for _ in range(max(100, k)):
        for t in range(k):
            _dot_by_row(Q[t], p, out=Qp[t])
        _dot_by_row(p, Qp, out=pQp)
        is_unsolved = _is_any_apart(Qp, pQp, 0.005 / k)
        if not is_unsolved.any():
            break
        for t in order:
            _dot_by_row(p, Qp, out=pQp)
            for row in each(rows):
                change[row] = where(is_unsolved[row], (pQp[row] - Qp[t, row]) / Q[t, t, row], 0.0)
                p[t, row] += change[row]
            for s in range(k):  # Back onto the simplex.
                for row in each(rows):
                    p[s, row] /= 1 + change[row]
                    Qp[s, row] = (Qp[s, row] + change[row] * Q[t, s, row]) / (1 + change[row])
    return p


@compiled_lean
def _dot_by_row(a: Floats, b: Floats, out: Floats) -> None:
    out[:] = 0.0
    for t in range(len(a)):
        for row in each(len(out)):
            out[row] += a[t, row] * b[t, row]


@compiled
def _is_any_apart(values: Floats, centres: Floats, distance: float) -> Bools:
    found = np.zeros(len(centres), np.bool_)
    for t in range(len(values)):
        for row in each(len(centres)):
            found[row] |= abs(values[t, row] - centres[row]) >= distance
    return found

"""Give sets of tests their whole points, and map each card's total to a calibrated prediction.

A set of tests parts the rows into cells. Its exact fit needs only each cell's weight and sum of targets.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import entr, expit, logit

from var_widget.arrays import Array, FloatArray, IntArray

MOST_POINTS = 10  # for one condition
RIDGE = 1.0  # in rows. It keeps the risks finite where a condition parts the classes perfectly
PRICE_OF_A_POINT = 1e-5  # in mean loss, so that a card uses large numbers only where they fit better
LONGEST_STEP = 2.0  # in log odds, since a full Newton step overshoots where a class is rare


@dataclass(frozen=True)
class Link:
    """A loss, as the generalised linear model that minimises it. `z` is the linear prediction."""

    of_mean: Callable[[FloatArray], FloatArray]
    mean: Callable[[FloatArray], FloatArray]
    variance: Callable[[FloatArray], FloatArray]  # given the mean
    loss: Callable[[FloatArray, FloatArray, FloatArray], FloatArray]  # of a cell: z, weight, sum of targets
    constant: Callable[[float, float], float]  # the best constant's loss, from the mean and the variance


LOG_LOSS = Link(
    of_mean=logit,
    mean=expit,
    variance=lambda risk: risk * (1 - risk),
    loss=lambda z, weight, positives: weight * np.logaddexp(0, z) - positives * z,
    constant=lambda risk, _: float(entr(risk) + entr(1 - risk)),
)


def whole_points(link: Link, design: FloatArray, sums: FloatArray, signs: IntArray) -> IntArray:
    """[set, line]: the small whole numbers whose best multiple is nearest to each set's exact fit.

    A test gets no points if its coefficient is too small for one, or is against its sign.
    """
    fitted, curvature = _fit(link, design, sums, np.ones(design.shape[:2]), tolerance=0.05)
    # The curvature that is left when the intercept is free to follow.
    curvature = curvature[:, 1:, 1:] - curvature[:, 1:, :1] * curvature[:, :1, 1:] / curvature[:, :1, :1]
    exact = fitted[:, 1:]
    allowed = np.where(exact * signs >= 0, exact, 0)
    scales = np.arange(1, MOST_POINTS + 0.5, 0.25)[:, None]
    unit = np.abs(allowed).max(axis=1, keepdims=True).clip(1e-6)
    tried = np.rint((allowed / unit)[:, None] * scales)  # [set, scale, line]
    bent = tried @ curvature
    gain = np.vecdot(bent, exact[:, None]) ** 2 / np.vecdot(bent, tried).clip(1e-12) / 2
    price = PRICE_OF_A_POINT * sums[0].sum(axis=1, keepdims=True) * np.abs(tried).max(axis=2)
    return tried[np.arange(len(tried)), (gain - price).argmax(axis=1)].astype(np.int64)


def calibrate(
    link: Link, design: FloatArray, sums: FloatArray, points: IntArray
) -> tuple[FloatArray, FloatArray, FloatArray]:
    """Each card's intercept and slope on its total, and its mean loss with them."""
    totals = (points[:, None].astype(float) @ design)[:, 0].astype(np.intp)
    ladder = np.arange(totals.min(), totals.max() + 1)
    bins = (totals - ladder[0] + len(ladder) * np.arange(len(totals))[:, None]).ravel()
    merged: Array = np.array([np.bincount(bins, each.ravel(), len(totals) * len(ladder)) for each in sums])
    merged = merged.reshape(2, len(totals), -1)
    # In units of the largest points, the slope is on the scale of a coefficient.
    unit = np.abs(points).max(axis=1, keepdims=True).clip(1)
    ridge = ((points / unit) ** 2).sum(axis=1, keepdims=True).clip(1)
    fitted, _ = _fit(link, (ladder / unit)[:, None], merged, ridge, tolerance=1e-6)
    intercept, slope = fitted[:, :1], fitted[:, 1:] / unit
    loss = link.loss(intercept + slope * ladder, *merged).sum(axis=1) / merged[0].sum(axis=1)
    return intercept[:, 0], slope[:, 0], loss


def _fit(
    link: Link, design: FloatArray, sums: FloatArray, ridge: FloatArray, tolerance: float
) -> tuple[FloatArray, FloatArray]:
    """Newton's method for all the sets at once: the intercept and coefficients, and the loss's curvature."""
    weight, targets = sums
    design = np.concatenate([np.ones_like(design[:, :1]), design], axis=1)
    penalty = RIDGE * np.pad(ridge, ((0, 0), (1, 0)))
    fitted, diagonal = np.zeros(design.shape[:2]), np.arange(design.shape[1])
    fitted[:, 0] = link.of_mean(targets.sum(axis=1) / weight.sum(axis=1))
    for _ in range(100):
        mean = link.mean((fitted[:, None] @ design)[:, 0])
        gradient = design @ (targets - weight * mean)[..., None] - (penalty * fitted)[..., None]
        curvature = (design * (weight * link.variance(mean))[:, None]) @ design.mT
        curvature[:, diagonal, diagonal] += penalty + 1e-9
        step = np.linalg.solve(curvature, gradient)[..., 0]
        longest = np.abs(step).max(axis=1, keepdims=True)
        fitted += step / (longest / LONGEST_STEP).clip(1)
        if longest.max() < tolerance:
            break
    return fitted, curvature

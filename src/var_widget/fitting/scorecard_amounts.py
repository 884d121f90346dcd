"""Give sets of tests the round amounts that predict a quantity by ridge regression."""

import math
from collections.abc import Sequence

import numpy as np

from var_widget.arrays import Array, FloatArray, IntArray
from var_widget.data.quantity import Unit
from var_widget.fitting.scorecard_beam import Moments, propose
from var_widget.scorecards.cards import Cards

# A point is a power of ten of at most this share of the best card's RMSE, so rounding costs next to nothing.
POINT = 0.1
# The ridge, in rows, where the tests explain half of the variance. On five real tables cut to 250 rows,
# values from 10 to 25 predicted fresh rows best.
RIDGE = 15.0
LEAST_ERROR = 1e-10  # as a share of the variance, below which an error is only rounding


def shrinking(moments: Moments, n_rows: float) -> Moments:
    """With a ridge that grows with the noise, since amounts fitted to few noisy rows come out too large."""
    n_tests = len(moments.tests)
    explained = 0.0
    for sets in propose(moments, np.arange(n_tests), np.zeros(n_tests, np.intp), 8, 4, 0.0):
        own = moments.with_target[sets[0]]
        explained = float(own @ np.linalg.solve(moments.tests[np.ix_(sets[0], sets[0])], own))
    noise = max(0.0, moments.target - explained) / max(explained, moments.target / 10)
    return moments.with_ridge(RIDGE * noise / n_rows)


def with_amounts(
    moments: Moments, passing: FloatArray, proposed: Sequence[IntArray], signs: IntArray, unit: Unit
) -> tuple[Cards, FloatArray]:
    """A card for each set, and its mean squared error in the terms of `moments`, whose target is in `unit`.

    `passing` is the share of the weight that passes each test, and `proposed` has [set, line] for each size.
    """

    def padded(parts: Sequence[Array]) -> FloatArray:
        most = max(sets.shape[1] for sets in proposed)
        return np.concatenate([np.pad(part, ((0, 0), (0, most - part.shape[1]))) for part in parts])

    def gram(sets: IntArray) -> FloatArray:
        return moments.tests[sets[:, :, None], sets[:, None]]

    def error(fitted: Array) -> FloatArray:
        spread = (gram(tests) @ fitted[..., None])[..., 0]
        return moments.target + np.vecdot(
            fitted, spread - moments.ridge * fitted - 2 * moments.with_target[tests]
        )

    tests = padded(proposed).astype(np.intp)
    exact = padded([np.linalg.solve(gram(s), moments.with_target[s][..., None])[..., 0] for s in proposed])
    exact[exact * signs[tests] < 0] = 0
    rmse = unit.deviation * math.sqrt(max(error(exact).min(), LEAST_ERROR))
    power = math.floor(math.log10(POINT * rmse))
    point = float(f"1e{power}")
    points = np.rint(exact * (unit.deviation / point)).astype(np.int64)
    base = unit.mean - point * np.vecdot(points, passing[tests])
    intercept = np.array([round(each, 1 - power) for each in base.tolist()])
    cards = Cards(tests, points, intercept, np.full(len(tests), point))
    return cards, error(points * (point / unit.deviation))

"""How far the scores on one sample of rows stray from the truth, for all the models at once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from var_widget.analysis.expected.halved_errors import sums_on_halves, with_sums
from var_widget.analysis.expected.quantities import Quantity
from var_widget.analysis.metrics import Scorer
from var_widget.arrays import Array, BoolArray, FloatArray
from var_widget.core.family import Family

CONFIDENCE = 0.95
RESAMPLES = 63
DRAWS = 2000
USUAL, ERRATIC = 1.25, 2.0  # standard errors, as multiples of the median one among models of a kind
PARTS = 8  # that a sample of models is cut into, to see how its largest error grows with its size


def resampled(quantity: Quantity, family: Family, scorers: Sequence[Scorer] = ()) -> Array:
    """[term, resample, model]: errors like those that the rows' own sampling leaves in the terms.

    A score on a random half of the rows strays from the score on all of them as far as that strays from the
    truth. So this is a bootstrap whose weights are 0 or 2, which lets models reuse their predictions.
    `scorers` are rows that stand in for the quantity's own.
    """
    scorers = scorers or quantity.scorers
    rows = scorers[0].rows
    errors = np.empty((len(quantity.sizes), RESAMPLES, len(family)))
    halves = rows.derived("halves", lambda: _halves(len(rows)))
    sums = sums_on_halves(family, scorers, halves) if family.is_quantity else None
    for number, half in enumerate(halves):
        halved = [replace(scorer, mask=scorer.included & half) for scorer in scorers]
        asked = family if sums is None else with_sums(family, halved, sums[number])
        errors[:, number] = quantity.terms(asked, halved)
    known = np.isfinite(errors)
    means = errors.sum(axis=1, where=known, keepdims=True) / known.sum(axis=1, keepdims=True).clip(1)
    return np.where(known, errors - means, 0).astype(np.float32)


def unseen_tail(quantity: Quantity, model: Family, train: Sequence[Scorer], test_share: float) -> FloatArray:
    """[term]: the standard error that the training rows show and the test rows do not.

    A few huge errors can decide a quantity's score. Test rows that happen to have none of them show both
    too good a score and too little noise, and the training rows have had more chances to meet one.
    """
    seen, trained = (resampled(quantity, model, each)[:, :, 0].std(axis=1) for each in ((), train))
    return np.sqrt((trained**2 * (1 - test_share) / test_share - seen**2).clip(0))


def _halves(n_rows: int) -> BoolArray:
    return np.random.default_rng(0).integers(2, size=(RESAMPLES, n_rows), dtype=bool)


@cache
def mixing() -> Array:
    """[draw, resample]: weights that blend the resamples into many more errors of the same covariance."""
    weights = np.random.default_rng(0).standard_normal((DRAWS, RESAMPLES)) / np.sqrt(RESAMPLES - 1)
    return weights.astype(np.float32)


def usual_limits(spreads: Array, kinds: Sequence[slice], totals: Sequence[int]) -> FloatArray:
    """[term, kind]: from [term, model] standard errors, the greatest that a kind's own margin allows for.

    One erratic model would widen the margin of all. So a model above the limit gets a wider one of its own.
    There is no limit where no model is erratic, or where not all were resampled.
    """
    limits = np.full((len(spreads), len(kinds)), np.inf)
    for kind, (part, total) in enumerate(zip(kinds, totals, strict=True)):
        if (own := spreads[:, part]).shape[1] == total:
            usual = np.quantile(own, 0.5, axis=1, method="lower")
            limits[:, kind] = np.where(
                (usual > 0) & (own.max(axis=1) > ERRATIC * usual), USUAL * usual, np.inf
            )
    return limits


def highest(draws: Array, total: int) -> FloatArray:
    """From [model, draw], each draw's highest error among the `total` models that these are a sample of.

    The highest of m independent errors grows as the square root of log m, and that of models that share
    their errors levels off sooner. So the growth seen within the sample is carried on at the former pace.
    """
    top, size = draws.max(axis=0).astype(float), len(draws)
    if total <= size:
        return top
    of_parts = draws[: size // PARTS * PARTS].reshape(PARTS, -1, len(top)).max(axis=1)
    part, sample, whole = np.sqrt(np.log([size // PARTS, size, total]))
    return top + (top.mean() - of_parts.mean()) * (whole - sample) / (sample - part)


@dataclass(frozen=True)
class Extremes:
    """[term, kind, draw]: the highest and the lowest error among all the models of each kind."""

    high: FloatArray
    low: FloatArray

    @classmethod
    def of(cls, errors: Array, kinds: Sequence[slice], totals: Sequence[int]) -> "Extremes":
        high, low = np.empty((2, len(errors), len(kinds), DRAWS))
        for term, own in enumerate(errors):
            for kind, (part, total) in enumerate(zip(kinds, totals, strict=True)):
                draws = own[:, part].T @ mixing().T
                high[term, kind] = highest(draws, total)
                low[term, kind] = -highest(np.negative(draws, out=draws), total)
        return cls(high, low)

    def times(self, scales: FloatArray) -> "Extremes":
        """For a model whose errors are [term, kind] times as large."""
        return Extremes(self.high * scales[:, :, None], self.low * scales[:, :, None])

    def margins(self, confidence: float) -> FloatArray:
        """[term, kind]: half-widths that hold for every model and term at once."""
        return together(np.maximum(self.high, -self.low), confidence)


def together(errors: FloatArray, confidence: float) -> FloatArray:
    """Bounds on [..., draw] the errors, in proportion to their sizes, that hold for all of them at once."""
    scale = np.quantile(errors, 0.9, axis=-1, keepdims=True).clip(1e-12)
    worst = (errors / scale).reshape(-1, errors.shape[-1]).max(axis=0)
    return scale[..., 0] * np.quantile(worst, confidence)

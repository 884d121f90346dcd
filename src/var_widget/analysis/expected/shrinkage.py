"""The part of each model's test score that is likely to be real: an empirical Bayes estimate.

Among models of one kind, it keeps what their training scores predict of their test scores, and of the rest
as much as is not noise. Where the models are overfitted, nothing is assumed of their training scores.
"""

from dataclasses import dataclass

import numpy as np

from var_widget.analysis.expected.panel import LEAST_OF_A_KIND
from var_widget.arrays import Array, FloatArray

# What is believed, before the test rows speak, of the gain on new rows for each point gained in training.
SLOPE, SLOPE_SPREAD = 0.5, 0.3
LEAST_SLOPE = 0.3  # below which the test rows' say falls no further
# And the odds that a training row is as good as a test row at telling apart models of one kind, kinds of
# model, and groups of rows.
SCORE_ODDS, KIND_ODDS, DIFFERENCE_ODDS = 6.0, 1.0, 0.5
# A search ends on the models that its rows flatter most. So of what a training score gains within this many
# standard errors of the best one, this share is taken for luck.
LUCKY_REACH, LUCKY_SHARE = 3.0, 0.5
OVERFITTED = 3.5  # standard errors by which a kind's training scores then lead its test scores
SCATTER_DOUBT = 1.15  # the slopes and shares are estimates too, which leaves a gap less certain
SCATTER_DRAWS = 8  # pairs of them, over which a gap is averaged
TINY = 1e-20  # a variance that is only rounding


@dataclass(frozen=True)
class TrainingLuck:
    """The part of the best training scores that is not expected to last."""

    sign: int = 0  # 1 if higher is better, -1 if lower is, and 0 if training aims at neither
    edge: float = 0.0  # where the best scores begin, times `sign`
    reach: float = 0.0

    @classmethod
    def fit(cls, train: FloatArray, sign: int, standard_error: float) -> "TrainingLuck":
        reach = LUCKY_REACH * standard_error
        return cls(sign, float(np.nanmax(sign * train)) - reach, reach)

    def remove(self, train: FloatArray) -> FloatArray:
        if not self.sign:
            return train
        return train - self.sign * LUCKY_SHARE * (self.sign * train - self.edge).clip(0, self.reach)


@dataclass(frozen=True)
class Shrinkage:
    """For one term and one kind of model."""

    test_mean: float = 0.0
    train_mean: float | None = None
    slope: float = 0.0
    real: float = 1.0  # the share of what the slope leaves unexplained that is not noise
    most: float = 0.0  # that noise can have moved one model against the others
    luck: TrainingLuck = TrainingLuck()

    @classmethod
    def fit(
        cls,
        test: FloatArray,
        train: FloatArray | None,
        errors: Array,
        test_share: float,
        most: float,
        sign: int,
    ) -> "Shrinkage":
        """`errors` is [resample, model], and `test_share` the test rows' share of all the rows.

        `sign` is as in `TrainingLuck`.
        """
        known = np.isfinite(test)
        if known.sum() < 2:
            return cls()
        test_mean, errors = float(test[known].mean()), errors[:, known].astype(float)
        shared = errors.mean(axis=1, keepdims=True)
        y, errors = test[known] - test_mean, errors - shared
        if train is None or np.isfinite(train[known]).sum() < LEAST_OF_A_KIND:
            return cls(test_mean, None, 0.0, _real_share(y, errors), most)
        luck = TrainingLuck.fit(train, sign, errors.std() * np.sqrt(test_share / (1 - test_share)))
        train = luck.remove(train)[known]
        train_mean = float(np.nanmean(train))
        x = np.nan_to_num(train - train_mean)
        if x @ x <= TINY:
            return cls(test_mean, train_mean, 0.0, _real_share(y, errors), most, luck)
        seen, stray = y @ x / (x @ x), errors @ x / (x @ x)
        y, errors = y - seen * x, errors - np.outer(stray, x)
        doubt = np.mean(stray**2) + np.mean(y**2) / (x @ x)
        trust = SLOPE_SPREAD**2 / (doubt + SLOPE_SPREAD**2)  # in the slope that is seen
        # A score's slope can pass 1, since a poor model's training score is often the more flattered.
        steepest = np.inf if sign else 1
        if sign * (train_mean - test_mean) > OVERFITTED * shared.std() / np.sqrt(1 - test_share):
            # A training score may now be a good sign or a bad one, and only the test rows can say which.
            slope = float(np.clip(trust * seen, -1, steepest))
            return cls(test_mean, train_mean, slope, _real_share(y, errors), most, luck)
        slope = float(np.clip(trust * seen + (1 - trust) * SLOPE, 0, steepest))
        # The less of a training gain lasts, the less there is left for test rows to find.
        lasting = test_share * (np.clip(slope, LEAST_SLOPE, 1) if sign else 1)
        real = _real_share(
            y, errors, lasting / (lasting + 1 - test_share), SCORE_ODDS if sign else DIFFERENCE_ODDS
        )
        return cls(test_mean, train_mean, slope, real, most, luck)

    def apply(self, test: FloatArray, train: FloatArray | None) -> FloatArray:
        """A model that stands far from the rest keeps its lead, less what noise can explain."""
        move = self.test_mean - test
        if train is not None and self.train_mean is not None:
            move += self.slope * np.nan_to_num(self.luck.remove(train) - self.train_mean)
        move *= 1 - self.real
        return test + move.clip(-self.most, self.most)


def _real_share(residuals: FloatArray, errors: FloatArray, least: float = 0.0, odds: float = 0.0) -> float:
    """The posterior mean share of the residuals' variance that is not noise.

    `least` is what that share would be if training rows were as good as test rows, which has these `odds`.
    Models share most of their errors, so thousands of them may tell as little as a handful of free ones.
    """
    noise = np.mean(errors**2)
    if noise < TINY:
        return 1.0
    gram = errors @ errors.T
    freedom = np.trace(gram) ** 2 / np.sum(gram**2)
    shares = np.geomspace(1e-4, max(1 - least, 1e-4), 400)  # that are noise; their logarithm has a flat prior
    fit = freedom / 2 * (np.log(shares) - shares * np.mean(residuals**2) / noise)
    prior = np.ones(len(shares))
    prior[-1] += len(shares) * odds
    return 1 - float(np.average(shares, weights=prior * np.exp(fit - fit.max())))


def shifts_of_kinds(fits: list[Shrinkage], errors: FloatArray, test_share: float) -> FloatArray:
    """What to add to each kind's scores, since a whole kind can be lucky on the test rows.

    `errors` is [resample, kind]. Training rows count as far as the test rows agree, so not at all where
    one kind is overfitted.
    """
    if any(fit.train_mean is None for fit in fits):
        return np.zeros(len(fits))
    apart = np.array([fit.test_mean - (fit.train_mean or 0) for fit in fits])
    apart, errors = apart - apart.mean(), errors - errors.mean(axis=1, keepdims=True)
    return (_real_share(apart, errors, test_share, KIND_ODDS) - 1) * apart


@dataclass(frozen=True)
class SharedDifferences:
    """For one kind of model, what is likely of the differences between groups that all its models share."""

    shift: FloatArray  # [term] to add to those of the test rows
    scatter: FloatArray  # [draw, term]: ways in which the truth may still lie to either side

    @classmethod
    def fit(
        cls, fits: list[Shrinkage], errors: Array, has_train: bool, test_share: float
    ) -> "SharedDifferences":
        """`errors` is [term, resample, model]. Training rows count as far as the test rows agree."""
        shared = errors.mean(axis=2, dtype=float)
        spread = shared.std(axis=1).clip(1e-12)
        apart = np.array([fit.test_mean - (fit.train_mean or 0) for fit in fits])
        real = (
            _real_share(apart / spread, shared.T / spread, test_share, DIFFERENCE_ODDS) if has_train else 1.0
        )
        own = errors[:, :, 0] - shared
        own *= np.sqrt([fit.real for fit in fits])[:, None]
        scatter = (np.sqrt(real) * shared + own)[:, :SCATTER_DRAWS]
        noise = ((errors - shared[:, :, None]) ** 2).mean(axis=(1, 2))
        wanted = real * spread**2 + noise * [fit.real for fit in fits]
        scatter *= SCATTER_DOUBT * np.sqrt(wanted / (scatter**2).mean(axis=1).clip(TINY))[:, None]
        return cls((real - 1) * apart, np.hstack([scatter, -scatter]).T)

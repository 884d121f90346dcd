"""One column's noise, measured once, and all that follows from it for any of the set's models."""

from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist

import numpy as np

from var_widget.analysis.expected import noise
from var_widget.analysis.expected.panel import Kinds, Panel
from var_widget.analysis.expected.quantities import Interval, Measured, Quantity
from var_widget.analysis.expected.shrinkage import SharedDifferences, Shrinkage, shifts_of_kinds
from var_widget.analysis.metrics import Scorer, tidy
from var_widget.arrays import CHUNK, Array, FloatArray, IntArray, chunks
from var_widget.core.family import Family
from var_widget.core.subset import ModelSubset

TERMS_AT_ONCE = 30_000_000  # models times terms
# The sizes of set whose intervals have a ceiling. A smaller one gains nothing, and a larger one would wait.
CEILING_SIZES = range(100, 250_000)
CEILING_RISK = 0.2  # its share of an interval's risk


@dataclass(frozen=True)
class Contender:
    """One side of a difference."""

    model: Family  # which holds only it
    picked: bool  # from the set, which a reference is not


class Study:
    def __init__(self, quantity: Quantity, train: tuple[Scorer, ...], kinds: Kinds, family: Family) -> None:
        """`train` is the training rows' counterparts of the quantity's scorers, if they have them."""
        self.quantity, self._train, self._kinds, self._family = quantity, train, kinds, family
        self._panel: Panel = kinds.panel(family)
        panel, order = self._panel, self._panel.order
        self._errors = noise.resampled(quantity, panel.family)[:, :, order]
        spreads = self._errors.std(axis=1)
        self._limits = noise.usual_limits(spreads, panel.kinds, panel.totals)
        of_models = np.repeat(self._limits, [part.stop - part.start for part in panel.kinds], axis=1)
        self._scales = (spreads / of_models).clip(1)  # [term, model]: above 1 for the erratic ones
        usual = self._errors / self._scales[:, None].astype(np.float32)
        self._extremes = noise.Extremes.of(usual, panel.kinds, panel.totals)
        self._test = quantity.terms(panel.family, quantity.scorers)[:, order]
        self._leads: dict[tuple[int, bool], Array] = {}
        trained = quantity.terms(panel.family, train)[:, order] if train else None
        n_test, n_train = (sum(each.effective_rows for each in side) for side in (quantity.scorers, train))
        share = n_test / (n_test + n_train)
        self._fits = [self._fit(kind, part, trained, share) for kind, part in enumerate(panel.kinds)]
        self._tail = np.zeros(len(self._test))
        if train and family.is_quantity:
            steady = order[[self._scales.max(axis=0).argmin()]]
            self._tail = noise.unseen_tail(quantity, panel.family.take(steady), train, share)
        self._shifts = np.zeros(len(panel.kinds))
        if quantity.trained_towards:
            shared = np.column_stack(
                [self._errors[0][:, part].mean(axis=1, dtype=float) for part in panel.kinds]
            )
            self._shifts = shifts_of_kinds([fits[0] for fits, _ in self._fits], shared, share)

    @property
    def nbytes(self) -> int:
        return self._errors.nbytes + 2 * self._extremes.high.nbytes

    def _fit(
        self, kind: int, part: slice, trained: FloatArray | None, share: float
    ) -> tuple[list[Shrinkage], SharedDifferences | None]:
        fits = []
        for term, errors in enumerate(self._errors[:, :, part]):
            above = self._extremes.high[term, kind] - noise.mixing() @ errors.mean(axis=1)
            train = None if trained is None else trained[term, part]
            most, sign = np.quantile(above, 0.95), self.quantity.trained_towards
            fits.append(Shrinkage.fit(self._test[term, part], train, errors, share, most, sign))
        if not self.quantity.signed:
            return fits, None
        has_train = all(fit.train_mean is not None for fit in fits)
        return fits, SharedDifferences.fit(fits, self._errors[:, :, part], has_train, share)

    # Expected values

    def expected(self, family: Family, positions: IntArray | None = None) -> FloatArray:
        """For the set's models at these ascending positions, or for all."""
        size, most = len(family if positions is None else positions), TERMS_AT_ONCE // len(self._test)
        if size <= most:
            return self._expected(ModelSubset.of(family, positions), positions)
        every = np.arange(size) if positions is None else positions
        parts = (every[part] for part in chunks(size, most))
        return np.concatenate([self._expected(ModelSubset(family.take(own), None), own) for own in parts])

    def _expected(self, some: ModelSubset, positions: IntArray | None) -> FloatArray:
        def terms(scorers: tuple[Scorer, ...]) -> FloatArray:
            found = self.quantity.terms(some.family, scorers)
            return found if some.positions is None else found[:, some.positions]

        test, train = terms(self.quantity.scorers), terms(self._train) if self._train else None
        kinds, values = self._kinds.at(slice(None) if positions is None else positions), np.empty(len(some))
        for part in chunks(len(some), CHUNK // min(len(test), 8)):
            for kind in [0] if kinds is None else np.unique(kinds[part]):
                own = part if kinds is None else part.start + np.flatnonzero(kinds[part] == kind)
                values[own] = self._shrunk(kind, test[:, own], None if train is None else train[:, own])
        return np.multiply(
            tidy(values.clip(*self.quantity.limits, out=values)), self.quantity.unit, out=values
        )

    def _shrunk(self, kind: int, test: FloatArray, train: FloatArray | None) -> FloatArray:
        fits, shared = self._fits[kind]
        terms = np.array(
            [fit.apply(test[t], None if train is None else train[t]) for t, fit in enumerate(fits)]
        )
        if shared is None:
            return self.quantity.value(terms) + self._shifts[kind]
        # A difference that is 0 at a best guess still leaves a gap, on whichever side the truth lies.
        total = sum(self.quantity.value(terms + (shared.shift + way)[:, None]) for way in shared.scatter)
        seen = self.quantity.value(test)
        return np.where(
            np.isnan(seen) | self.quantity.is_even(test, train), seen, total / len(shared.scatter)
        )

    # Intervals

    def _widened(self, margins: FloatArray, confidence: float) -> FloatArray:
        """[term, ...] Resampling sees no noise where a few rows all agree. Wilson's interval does."""
        if np.isinf(self.quantity.limits).any():  # it is no share of rows
            return margins
        z = NormalDist().inv_cdf((1 + confidence) / 2)
        return np.hypot(margins.T, z**2 / (self.quantity.sizes + z**2)).T

    def _margins(self, positions: IntArray, confidence: float) -> FloatArray:
        """[term, model], for the models at these positions."""
        unseen = NormalDist().inv_cdf((1 + confidence) / 2) * self._tail[:, None]
        margins, kinds = np.hypot(self._extremes.margins(confidence), unseen), self._kinds.at(positions)
        margins = margins[:, np.zeros(len(positions), np.intp) if kinds is None else kinds]
        for place in self._erratic:
            margins[:, positions == self._panel.positions[place]] *= self._scales[:, [place]]
        return self._widened(margins, confidence)

    @property
    def _erratic(self) -> IntArray:
        """Their places in the panel."""
        return np.flatnonzero(self._scales.max(axis=0) > 1)

    def reach(self, confidence: float) -> FloatArray:
        """For each of the set's models, how far from the truth its value may be."""
        panel, kinds = self._panel, self._kinds.at(slice(None))
        steady = [part.start + self._scales[:, part].max(axis=0).argmin() for part in panel.kinds]
        positions = panel.positions[[*steady, *self._erratic]]
        found = np.array([self.quantity.reach(own) for own in self._margins(positions, confidence).T])
        reach = np.full(len(self._family), found[0]) if kinds is None else found[kinds]
        reach[positions] = found
        return self.quantity.unit * reach

    def _terms(self, model: Family) -> FloatArray:
        return self.quantity.terms(model, self.quantity.scorers)[:, 0]

    def intervals(self, models: Family, positions: IntArray, confidence: float) -> FloatArray:
        """[model, 2]: the low and high ends for `models`, which are the set's at these positions."""
        sign, risk = self.quantity.trained_towards, 1 - confidence
        share = CEILING_RISK if sign and len(self._family) in CEILING_SIZES else 0
        terms = self.quantity.terms(models, self.quantity.scorers)
        margins = self._margins(positions, 1 - (1 - share) * risk)
        ends = np.array(
            [self.quantity.interval(Measured(*own)) for own in zip(terms.T, margins.T, strict=True)]
        )
        if share:
            ends = sign * np.minimum(sign * ends, self._ceiling(share * risk))
        return self.quantity.unit * ends

    def _ceiling(self, risk: float) -> float:
        """A score, times its sign, that no model's true one exceeds.

        The truly best model is one model, whichever it is, so it needs only one model's margin. And its test
        score is at most the best of all.
        """
        spread = np.hypot(np.quantile(self._errors[0].std(axis=0, ddof=1), 0.9), self._tail)
        return self._best_test + float(
            self._widened(NormalDist().inv_cdf(1 - risk) * spread, 1 - 2 * risk)[0]
        )

    @cached_property
    def _best_test(self) -> float:
        scores = self.quantity.trained_towards * self.quantity.terms(self._family, self.quantity.scorers)[0]
        return float(np.fmax.reduce(scores))

    def difference(self, a: Contender, b: Contender, confidence: float) -> Interval:
        """For a's value less b's, whichever of the set's models they are."""
        own = [noise.resampled(self.quantity, side.model)[:, :, 0] for side in (a, b)]
        one, other = (
            self._extremes.times((errors.std(axis=1)[:, None] / self._limits).clip(1))
            if side.picked
            else noise.Extremes.of(errors[:, :, None], [slice(1)], [1])
            for side, errors in zip((a, b), own, strict=True)
        )
        apart = np.maximum(
            one.high.max(axis=1) - other.low.min(axis=1), other.high.max(axis=1) - one.low.min(axis=1)
        )
        # Models that are much alike have a narrower bound, by Bonferroni, for a tenth of the risk.
        risk, pairs = 1 - confidence, sum(self._panel.totals) ** (a.picked + b.picked)
        z = -NormalDist().inv_cdf(risk / 20 / len(apart) / pairs)
        close = z * (own[0] - own[1]).std(axis=1, ddof=1)
        margins = self._widened(np.minimum(noise.together(apart, 1 - 0.9 * risk), close), confidence)
        first, second = (
            Measured(self._terms(side.model), self._widened(ends.margins(confidence).max(axis=1), confidence))
            for side, ends in ((a, one), (b, other))
        )
        return Interval(
            *(self.quantity.unit * end for end in self.quantity.difference(first, second, margins))
        )

    def lead(self, sign: int, of_all: bool) -> float:
        """How far the best test score can lead that of the truly best model, for a score.

        `sign` is 1 if higher is better. With `of_all` it is for the whole set, and else for any part of it.
        """
        scores = np.nan_to_num(sign * self._test[0], nan=-np.inf)
        if (key := (sign, of_all)) not in self._leads:
            luck = (self._extremes.high if sign > 0 else -self._extremes.low)[0].max(axis=0)
            luck = luck * (self._scales[0, scores.argmax()] if of_all else self._scales[0].max())
            ahead = luck.astype(np.float32) - sign * self._errors[0].T @ noise.mixing().T
            self._leads[key] = np.quantile(ahead, noise.CONFIDENCE, axis=1).clip(0)
        leads = self._leads[key]
        could_be_best = scores + leads >= scores.max() if of_all else scores >= scores.min()
        return self.quantity.unit * float(
            self._widened(leads[could_be_best].max(keepdims=True), noise.CONFIDENCE)[0]
        )

"""The Rashomon importance distribution (Donnelly, Katta, Rudin and Browne, 2023)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from var_widget.analysis.reliance import from_rise
from var_widget.arrays import Array, FloatArray
from var_widget.core.family import Family
from var_widget.data.scores import Threshold
from var_widget.fitting.again import ADDER, Searcher
from var_widget.fitting.problem import Bound
from var_widget.progress import progress_line

QUANTILES = {"q05": 0.05, "q25": 0.25, "q50": 0.5, "q75": 0.75, "q95": 0.95}
MOST_MODELS = 1_000_000  # of one resample; of more, a uniform sample is scored
MOST_VALUES = 2_000  # that are kept for one feature and resample; of more, evenly spaced quantiles


@dataclass(frozen=True)
class Distribution:
    """Of one feature's importance, over the good models of one resample or of several."""

    values: FloatArray  # ascending
    shares: FloatArray
    mean: float
    share_positive: float

    @classmethod
    def of(cls, rises: Array, unit: float = 1.0) -> "Distribution":
        """From each model's `switch_rise`, and the importance that a rise of 1 stands for."""
        distinct, counts = np.unique(rises, return_counts=True)
        values, shares = distinct * unit, counts / len(rises)
        whole = cls(values, shares, float(values @ shares), float(shares[values > 0].sum()))
        if len(values) <= MOST_VALUES:
            return whole
        kept = whole.quantiles((np.arange(MOST_VALUES) + 0.5) / MOST_VALUES)
        return replace(whole, values=kept, shares=np.full(MOST_VALUES, 1 / MOST_VALUES))

    @classmethod
    def pooled(cls, parts: Sequence["Distribution"]) -> "Distribution":
        """Each part counts equally, however many models it has."""
        values, which = np.unique(np.concatenate([part.values for part in parts]), return_inverse=True)
        shares = np.bincount(which, np.concatenate([part.shares for part in parts])) / len(parts)
        mean, positive = np.mean([(part.mean, min(part.share_positive, 1.0)) for part in parts], axis=0)
        return cls(values, shares, float(mean), float(positive))

    def quantiles(self, levels: FloatArray) -> FloatArray:
        return self.values[np.searchsorted(self.shares.cumsum(), levels - 1e-12)]


@dataclass(frozen=True, eq=False)
class Resampler:
    """Finds the set again on bootstrap resamples of its training rows, with the same tests."""

    searcher: Searcher
    bound: Bound | None  # of the trees, counted from each resample's own best
    threshold: Threshold | None
    features: Sequence[tuple[str, ...]]
    seed: int

    @classmethod
    def of(
        cls, searcher: Searcher, threshold: Threshold | None, features: Sequence[tuple[str, ...]], seed: int
    ) -> "Resampler":
        trees = searcher.recipe.trees
        bound = Bound(trees.bound_name, trees.bound_value) if trees else None
        if bound and bound.name == "rashomon_bound":
            bound = Bound(ADDER, searcher.slack)
        return cls(searcher, bound, threshold, features, seed)

    def resample(self, number: int) -> list[Distribution]:
        """For each feature. The same number gives the same resample."""
        rng, rows = np.random.default_rng([self.seed, number]), self.searcher.rows
        live = np.flatnonzero(rows.weights())
        times_drawn = np.bincount(rng.choice(len(live), len(live)), minlength=len(live))
        searcher = self.searcher.on_rows(np.repeat(live, times_drawn))
        family: Family | None = None
        if np.ptp(searcher.rows.outcome):
            family = searcher.trees(self.bound) if self.bound else searcher.scorecards()
        if family is None:  # the one good model is a constant
            return [Distribution.of(np.zeros(1))] * len(self.features)
        if len(family) > MOST_MODELS:
            family = family.take(np.sort(rng.choice(len(family), MOST_MODELS, replace=False)))
        family = family.with_threshold(self.threshold) if self.threshold else family
        unit = from_rise(np.ones(1), np.ones(1), searcher.rows, "difference").item()
        return [Distribution.of(rise, unit) for rise in family.switch_rises(searcher.rows, self.features)]


def distribution_table(resampler: Resampler, count: int, n_jobs: int | None, progress: bool) -> pd.DataFrame:
    from joblib import Parallel, delayed

    found = list[list[Distribution]]()
    with progress_line(progress) as show:
        show(f"Resamples: 0 of {count:,}")
        for each in Parallel(n_jobs, return_as="generator")(map(delayed(resampler.resample), range(count))):
            found.append(each)
            show(f"Resamples: {len(found):,} of {count:,}")
    levels = np.array(list(QUANTILES.values()))
    pooled = map(Distribution.pooled, zip(*found, strict=True))
    return pd.DataFrame(
        [(each.mean, *each.quantiles(levels), each.share_positive) for each in pooled],
        pd.Index(["+".join(together) for together in resampler.features], name="feature"),
        pd.Index(["mean", *QUANTILES, "share_positive"], name=resampler.searcher.caveat),
    )

"""How each group's rates, and the gaps between groups, vary over some models."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from var_widget.analysis import gaps
from var_widget.analysis.gaps import Cause, Rate, Tallies
from var_widget.analysis.metrics import Confusion, Scorer
from var_widget.analysis.spread import Spread, spread, spread_of, spread_of_counted
from var_widget.analysis.votes import fingerprints
from var_widget.arrays import CHUNK, Array, IntArray, by_chunks, count_codes, examples
from var_widget.core.subset import ModelSubset
from var_widget.data.rows import Rows

MANY = 500_000  # models, from which it pays to look for those that predict alike
PROBE = 10_000


@dataclass(frozen=True)
class Survey:
    rates: dict[Rate, dict[Scorer, Spread]]  # without those that rest on no rows
    measures: dict[str, Spread]  # without those that no model has
    causes: dict[str, Cause]  # of each measure, going by the models' mean rates


def survey(groups: Sequence[Scorer], some: ModelSubset) -> Survey:
    some, repeats = _without_repeats(some, groups[0].rows)
    tallies, n_classes = Tallies(some.family, some.positions), len(some.family.classes)
    rates: dict[Rate, dict[Scorer, Spread]] = {}
    for label, own in gaps.rates_by_class(groups[0], n_classes).items():
        for group in groups:
            for rate, found in _spreads(
                [rate for rate in own if rate.size(group)], label, group, tallies, repeats
            ).items():
                rates.setdefault(rate, {})[group] = found
    compared = {
        name: contrasts
        for name in gaps.measures_for(groups[0])
        if (contrasts := gaps.contrasts(name, groups, n_classes))
    }
    # Seven digits are more than a chart shows, and they halve the time that millions of models take.
    brief = len(some) > CHUNK and not some.family.is_quantity
    values = gaps.measures(compared, tallies, np.float32 if brief else np.float64)
    causes = {
        name: gaps.cause(
            name, {each: [rates[each.rate][group].mean for group in each.groups] for each in own}
        )
        for name, own in compared.items()
        if all(group in rates.get(each.rate, ()) for each in own for group in each.groups)
    }
    return Survey(
        rates,
        {name: varying for name, each in values.items() if (varying := _spread(each, repeats))},
        {name: cause for name, cause in causes.items() if cause},
    )


def _without_repeats(some: ModelSubset, rows: Rows) -> tuple[ModelSubset, IntArray | None]:
    """Where many models predict alike: one for each way of predicting, and how many it stands for."""
    family = some.family
    if family.is_quantity or len(some) < MANY:
        return some, None
    positions = some.pick(np.arange(len(family), dtype=np.min_scalar_type(len(family))))
    probed = np.sort(np.random.default_rng(0).choice(positions, min(len(some), PROBE), replace=False))
    # With few repeats in a sample, looking for them all would cost more than it saves.
    if len(np.unique(fingerprints(family.take(probed.astype(np.intp)), rows))) > 0.8 * len(probed):
        return some, None
    way = pd.factorize(some.pick(fingerprints(family, rows)), size_hint=CHUNK)[0]
    kept = examples(way)
    order = np.argsort(kept)
    return ModelSubset.of(family, positions[kept[order]].astype(np.intp)), np.bincount(way)[order]


def _spread(values: Array, repeats: IntArray | None) -> Spread | None:
    """Of the models that have a value."""
    if repeats is None:
        return spread_of(known) if len(known := _known(values)) else None
    has = ~np.isnan(values)
    return spread_of_counted(values[has], repeats[has]) if has.any() else None


def _known(values: Array) -> Array:
    return values[~np.isnan(values)] if np.isnan(values.min()) else values


def _spreads(
    rates: list[Rate], label: int | None, group: Scorer, tallies: Tallies, repeats: IntArray | None
) -> dict[Rate, Spread]:
    if repeats is not None:
        return {
            rate: spread_of_counted(tallies.of(rate, group) / rate.total(group), repeats) for rate in rates
        }
    distinct = None if label is None else _distinct(tallies.confusion(group, label))
    if distinct is None:
        # A model of a quantity has no error on a group of which it refuses a row.
        sums = {rate: _known(tallies.of(rate, group)) for rate in rates}
        return {rate: spread(each, rate.total(group)) for rate, each in sums.items() if len(each)}
    counts, models = distinct
    return {
        rate: spread_of_counted(rate.count(counts, np.int64) / rate.total(group), models) for rate in rates
    }


def _distinct(counts: Confusion) -> tuple[Confusion, IntArray] | None:
    """Each confusion that occurs, and how many models have it. None unless there are fewer than models."""
    width = int(counts.negatives) + 1
    size = (int(counts.positives) + 1) * width
    if counts.tp.dtype.kind == "f" or size > len(counts.tp):
        return None
    code = np.min_scalar_type(size)
    codes = by_chunks(
        len(counts.tp), code, lambda part: counts.tp[part].astype(code) * width + counts.fp[part]
    )
    models = count_codes(codes, size)
    tp, fp = np.divmod(np.flatnonzero(models), width)
    return replace(counts, tp=tp, fp=fp), models[models > 0]

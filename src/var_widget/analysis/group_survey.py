"""How each group's rates, and the gaps between groups, vary over some models."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from var_widget.analysis import gaps
from var_widget.analysis.gaps import Cause, Rate, Tallies
from var_widget.analysis.metrics import Confusion, Scorer
from var_widget.analysis.spread import Spread, spread, spread_of, spread_of_counted
from var_widget.arrays import CHUNK, Array, IntArray, by_chunks, count_codes
from var_widget.core.subset import ModelSubset


@dataclass(frozen=True)
class Survey:
    rates: dict[Rate, dict[Scorer, Spread]]  # without those that rest on no rows
    measures: dict[str, Spread]  # without those that no model has
    causes: dict[str, Cause]  # of each measure, going by the models' mean rates


def survey(groups: Sequence[Scorer], some: ModelSubset) -> Survey:
    tallies, n_classes = Tallies(some.family, some.positions), len(some.family.classes)
    rates: dict[Rate, dict[Scorer, Spread]] = {}
    for label, own in gaps.rates_by_class(groups[0], n_classes).items():
        for group in groups:
            for rate, found in _spreads(
                [rate for rate in own if rate.size(group)], label, group, tallies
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
    known = {name: _known(each) for name, each in values.items()}
    return Survey(
        rates,
        {name: spread_of(each) for name, each in known.items() if len(each)},
        {name: cause for name, cause in causes.items() if cause},
    )


def _known(values: Array) -> Array:
    return values[~np.isnan(values)] if np.isnan(values.min()) else values


def _spreads(rates: list[Rate], label: int | None, group: Scorer, tallies: Tallies) -> dict[Rate, Spread]:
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

"""One model's rates in each group, and its gaps, with their intervals."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from var_widget.analysis import gaps
from var_widget.analysis.catalog import METRICS
from var_widget.analysis.expected.columns import Expected
from var_widget.analysis.expected.panel import Kinds
from var_widget.analysis.gaps import ERRORS, Rate, group_of
from var_widget.analysis.groups import Gap
from var_widget.analysis.means import mean_with_interval
from var_widget.analysis.metrics import Scorer
from var_widget.contenders import contender, gap_column, studied
from var_widget.core.family import Family
from var_widget.data.quantity import RESIDUALS
from var_widget.data.tables import plain
from var_widget.estimates import read_confidence
from var_widget.model_table import ModelTable
from var_widget.names import listing, one_of


def read_grouping(table: ModelTable, grouping: str | None, data: str | None) -> tuple[Scorer, ...]:
    """The groups of a `groups=` argument, which may be left out where there is only one grouping."""
    table.require_family("Comparing groups")
    dataset = table.dataset(data)
    known = {name: groups for name, groups in dataset.groupings.items() if name is not None}
    if not known:
        raise ValueError(f"The {dataset.rows.what} has no groups. Add some with add_groups.")
    if grouping is None and len(known) > 1:
        raise ValueError(f"The set has the groupings {listing(known)}. Name the one that you mean.")
    return known[one_of("grouping", next(iter(known)) if grouping is None else grouping, known)]


def share_interval(share: float, rows: int, confidence: float) -> tuple[float, float]:
    """Clopper and Pearson's, for a share of this many equally weighted rows."""
    from scipy.special import betaincinv

    hits, tail = share * rows, (1 - confidence) / 2
    low = betaincinv(hits, rows - hits + 1, tail) if share > 0 else 0
    return float(low), float(betaincinv(hits + 1, rows - hits, 1 - tail) if share < 1 else 1)


def rate_with_interval(rate: Rate, group: Scorer, model: Family, confidence: float) -> tuple[float, ...]:
    """The value, and the low and high end. All are NaN for a rate of no rows."""
    if not rate.size(group):
        return np.nan, np.nan, np.nan
    value = float(rate.of(group, model)[0])
    if (target := group.rows.target) is not None:
        predicted, own = next(model.scores(group.rows)), group.included
        assert predicted is not None
        errors = RESIDUALS[ERRORS[rate.name]](target[own] - predicted[own, 0])
        mean = mean_with_interval(errors, group.rows.weights()[own], confidence)
        return value, max(value - mean.reach, METRICS[rate.name].limits[0]), value + mean.reach
    return value, *share_interval(value, replace(group, mask=rate.base(group)).effective_rows, confidence)


def group_rates(
    table: ModelTable, key: Any, grouping: str | None, data: str | None, confidence: Any
) -> pd.DataFrame:
    groups, model = read_grouping(table, grouping, data), contender(table, key).model
    confidence, records = read_confidence(confidence), []
    for rates in gaps.rates_by_class(groups[0], len(model.classes)).values():
        for rate in rates:
            for group in groups:
                found = rate_with_interval(rate, group, model, confidence)
                about = _label(rate, model), rate.size(group)
                records.append(
                    (rate.name, group_of(group).value, *about, *found, gaps.is_counted(rate, group))
                )
    frame = pd.DataFrame(
        records, columns=["rate", "group", "label", "rows", "value", "low", "high", "counted"]
    )
    frame["label"] = np.array([record[2] for record in records], object)
    if (reference := group_of(groups[0]).reference) is not None:
        own = frame["value"].where(frame["group"] == reference)
        base = own.groupby(np.arange(len(frame)) // len(groups)).transform("max")
        frame = frame.assign(difference=frame["value"] - base, ratio=frame["value"] / base.where(base > 0))
    if model.is_quantity:  # residuals have a sign, so their ratio means nothing
        frame = frame.drop(columns=["label", "ratio"], errors="ignore")
    return frame.set_index(["rate", "group"])


def group_gaps(
    table: ModelTable, key: Any, grouping: str | None, data: str | None, confidence: Any
) -> pd.DataFrame:
    groups, model = read_grouping(table, grouping, data), contender(table, key).model
    confidence, numbers, words = read_confidence(confidence), {}, {}
    for name in gaps.measures_for(groups[0]):
        found = measure_one(table, key, gap_column(table, name, groups), confidence)
        numbers[name], behind = [np.nan] * 4, list[Any]([None] * 4)
        if found is not None:
            numbers[name], cause = [found.value, found.expected, found.low, found.high], found.cause
            sides = (None if side is None else group_of(side).value for side in (cause.higher, cause.lower))
            behind = [cause.rate.name, _label(cause.rate, model), *sides]
        words[name] = [*behind, _left_out(name, groups, len(model.classes))]
    frames = (
        pd.DataFrame.from_dict(numbers, "index", float, ["value", "expected", "low", "high"]),
        pd.DataFrame.from_dict(words, "index", object, ["rate", "label", "higher", "lower", "left_out"]),
    )
    return pd.concat(frames, axis=1).rename_axis("gap").drop(columns=["label"] * model.is_quantity)


def _left_out(name: str, groups: Sequence[Scorer], n_classes: int) -> tuple[str, ...]:
    """The groups that have too few rows for some rate of this measure."""
    rates = gaps.rates_in(name, groups[0], n_classes)
    return tuple(group_of(each).value for each in groups if not all(gaps.is_counted(r, each) for r in rates))


class OneGap(NamedTuple):
    value: float
    expected: float  # NaN on the training rows
    low: float
    high: float
    cause: gaps.Cause


def measure_one(table: ModelTable, key: Any, spec: Gap, confidence: float) -> OneGap | None:
    """For a model that is held, or a reference. None where it has no value."""
    model, family = contender(table, key).model, table.require_family("group_gaps")
    cause = gaps.cause(spec.gap, {each: each.rates(model)[:, 0] for each in spec.contrasts(model)})
    # A reference was not picked from among others, so it is studied as a set of one.
    is_reference = isinstance(key, str)
    study = (
        Expected(spec, (), Kinds(None)).study(model) if is_reference else studied(table, spec).study(family)
    )
    if cause is None or study is None:
        return None
    value = expected = float(spec.compute(model)[0])
    position = np.zeros(1, np.intp) if is_reference else table.positions(key)
    low, high = study.intervals(model, position, confidence)[0].tolist()
    if spec.data == "train":
        return OneGap(value, np.nan, low, high, cause)
    if not is_reference:
        expected = float(study.expected(family, position)[0])
    return OneGap(value, expected, min(low, expected), max(high, expected), cause)


def _label(rate: Rate, model: Family) -> Any:
    return None if rate.label is None else plain(model.classes[rate.label])

"""Model class reliance: the least and greatest reliance among good models."""

import warnings
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from var_widget.analysis.alike import Given, strata
from var_widget.analysis.confidence import loss_margin, outer_bounds
from var_widget.analysis.metrics import Scorer
from var_widget.analysis.reliance import conditional, from_rise, rise_within, row_losses
from var_widget.arrays import BoolArray, FloatArray, IntArray, chunks
from var_widget.core.family import Extreme, Family
from var_widget.core.subset import ModelSubset
from var_widget.data.rows import Rows
from var_widget.names import listing


class Interval(NamedTuple):
    """The ends, and the indices in the source of the models there. Undefined ends are NaN, with no model."""

    lower: float
    upper: float
    lower_model: int | None
    upper_model: int | None


class LossBound(NamedTuple):
    """The keywords of `RashomonSet.mcr` that say which models are good."""

    epsilon: Any
    reference: int | None  # a model's index
    max_loss: Any


UNDEFINED = Interval(np.nan, np.nan, None, None)


def within_bound(family: Family, rows: Rows, epsilon: Any, reference: int | None, max_loss: Any) -> BoolArray:
    """Which held models have a loss of at most `max_loss`, and at most `epsilon` above the reference's."""
    for name, value in (("epsilon", epsilon), ("max_loss", max_loss)):
        if value is not None and (not isinstance(value, int | float | np.number) or not value >= 0):
            raise ValueError(f"{name} must be a number of at least 0, not {value!r}.")
    if reference is not None and epsilon is None:
        raise ValueError("reference= needs epsilon=: how far above its loss a model may be.")
    errors, total = Scorer(rows, None).wrong(family), rows.total
    most = np.inf if max_loss is None else max_loss * total
    if epsilon is not None:
        base = errors.min() if reference is None else row_losses(family, rows, reference) @ rows.weights()
        most = min(most, float(base) + epsilon * total)
    # The margin keeps a model that is exactly at the bound, whatever rounding did to the bound.
    limit = min(most + 1e-12 * (total if rows.target is None else most), errors.max().item())
    good = errors <= (limit if errors.dtype.kind == "f" else int(limit))
    if not good.any():
        raise ValueError(
            f"No model has a loss of at most {most / total:.6g} on the {rows.what}. "
            f"The lowest is {errors.min() / total:.6g}."
        )
    return good


def maybe_within_bound(
    family: Family, rows: Rows, epsilon: Any, reference: int | None, max_loss: Any, tail: float
) -> BoolArray:
    """Which held models may be `within_bound` in the population, each but for a chance of `tail`."""
    errors, good = Scorer(rows, None).wrong(family).astype(float), np.ones(len(family), bool)
    if reference is not None:
        if not len(held := np.flatnonzero(family.indices_at(None) == reference)):
            raise ValueError(f"With confidence=, the reference must be held, and model {reference} is not.")
        reference = int(held[0])
    if max_loss is not None:
        good &= errors - loss_margin(family, rows, tail, None) <= max_loss * rows.total
    if epsilon is not None:
        if reference is None:
            # The lowest of many losses is too low by luck, which calls for a wider margin.
            reference, tail = int(errors.argmin()), tail / (1 + np.log(len(family)))
        good &= (
            errors - errors[reference] - loss_margin(family, rows, tail, reference) <= epsilon * rows.total
        )
    return good


def mcr_table(
    family: Family,
    rows: Rows,
    features: Sequence[tuple[str, ...]],
    kind: str,
    given: Given,
    positions: IntArray | None,
    bound: LossBound,
    confidence: float | None,
) -> tuple[pd.DataFrame, bool]:
    """The result of `RashomonSet.mcr`, and whether it covers the whole source."""
    if idle := [name for together in features for name in together if name not in family.features]:
        warnings.warn(
            f"No model could use {listing(dict.fromkeys(idle))}: it was left out, or got no test. "
            "Its row says nothing of whether a good model could rely on it.",
            stacklevel=3,
        )
    if confidence is not None and positions is None and len(family) < family.total:
        positions = np.arange(len(family))  # a model that is not held has no standard error
    good = positions
    if is_bounded := any(each is not None for each in bound):
        good = _among(positions, within_bound(family, rows, *bound))
    found = as_frame(list(intervals(family, rows, features, kind, good, given)), features)
    if confidence is not None:
        # Each end can be missed through its model's reliance or, under a bound, through that model's loss.
        tail = (1 - confidence) / (4 if is_bounded else 2)
        maybe = positions
        if good is not None and is_bounded:
            maybe = np.union1d(good, _among(positions, maybe_within_bound(family, rows, *bound, tail)))
        some = ModelSubset.of(family, maybe)
        ends = [
            outer_bounds(some, rows, each, strata(family, rows, each, given), kind, tail) for each in features
        ]
        found["lower_bound"], found["upper_bound"] = np.reshape(ends, (-1, 2)).T
    return found, covers_source(family, good)


def _among(positions: IntArray | None, good: BoolArray) -> IntArray:
    positions = np.flatnonzero(good) if positions is None else positions[good[positions]]
    if not len(positions):
        raise ValueError("None of the given models is within the bound on loss.")
    return positions


def covers_source(family: Family, positions: IntArray | None) -> bool:
    """Whether `intervals` takes in the models that are not held."""
    return positions is None and family.searchable


def as_frame(found: Sequence[Interval], features: Sequence[tuple[str, ...]]) -> pd.DataFrame:
    index = pd.Index(["+".join(together) for together in features], name="feature")
    table = pd.DataFrame(list(found), index, columns=Interval._fields, dtype=object)
    model = "Int64" if table["lower_model"].isna().any() else "int64"
    return table.astype({"lower": float, "upper": float, "lower_model": model, "upper_model": model})


def intervals(
    family: Family,
    rows: Rows,
    features: Sequence[tuple[str, ...]],
    kind: str,
    positions: IntArray | None,
    given: Given = None,
) -> Iterator[Interval]:
    """Over the held models at these positions; with None, over the whole source if it can be searched."""
    if covers_source(family, positions):
        switches = [
            each
            if (own := strata(family, rows, each, given)) is None
            else conditional(family, rows, each, own)
            for each in features
        ]
        for ends in family.extremes(rows, switches, by_ratio=kind == "ratio"):
            yield UNDEFINED if ends is None else _between(*ends, rows, kind)
        return
    some = ModelSubset.of(family, positions)
    for values in reliances(some, rows, features, kind, given):
        yield interval_of(values, some)


def reliances(
    some: ModelSubset, rows: Rows, features: Sequence[tuple[str, ...]], kind: str, given: Given = None
) -> Iterator[FloatArray]:
    errors = some.pick(Scorer(rows, None).wrong(some.family))
    for together in features:
        rise = rise_within(some.family, rows, together, strata(some.family, rows, together, given))
        yield from_rise(some.pick(rise), errors, rows, kind)


def interval_of(values: FloatArray, some: ModelSubset) -> Interval:
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    if np.isnan(low):
        return UNDEFINED
    return Interval(
        float(low), float(high), *(some.index_at(int((values == end).argmax())) for end in (low, high))
    )


def histogram(values: FloatArray, over: Interval, bins: int) -> IntArray:
    """How many of the values lie in each of equal parts of an interval that holds all but the NaNs."""
    counts, width = np.zeros(bins + 2, np.int64), over.upper - over.lower
    for part in chunks(len(values)):
        places = (values[part] - over.lower) * (bins / width if width > 0 else 0)
        counts += np.bincount(np.fmin(places, bins + 1, out=places).astype(np.intp), minlength=bins + 2)
    counts[bins - 1] += counts[bins]  # the upper end itself
    return counts[:bins]


def _between(low: Extreme, high: Extreme, rows: Rows, kind: str) -> Interval:
    rise, errors = np.array([low.rise, high.rise], float), np.array([low.errors, high.errors], float)
    lower, upper = from_rise(rows.without_noise(rise), errors, rows, kind).tolist()
    return UNDEFINED if np.isnan(lower) else Interval(lower, upper, low.index, high.index)

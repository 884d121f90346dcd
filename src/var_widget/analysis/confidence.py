"""Bounds on model class reliance that allow for the sampling of rows.

The true lower end belongs to one model, so it lies above the least of the models' own lower bounds as often
as that one model's bound holds (Fisher, Rudin and Dominici, 2019). The number of models costs nothing.
A standard error comes from the spread between disjoint batches of the rows, which works for any loss.
"""

from collections.abc import Collection, Iterable

import numpy as np
from scipy.special import stdtrit

from var_widget.analysis.metrics import Scorer
from var_widget.analysis.reliance import from_rise, rise_within
from var_widget.arrays import Array, BoolArray, FloatArray, IntArray, offsets, ratio
from var_widget.core.family import Family
from var_widget.core.subset import ModelSubset
from var_widget.data.rows import Rows

BATCHES = 20
LEAST_SHARED = 5  # rows of one stratum in a batch, so that they can switch among themselves


def batches(rows: Rows, stratum: IntArray | None) -> list[BoolArray]:
    """Disjoint random parts of the rows. A small stratum stays whole, and a large one is shared out."""
    rng = np.random.default_rng(0)
    live = rng.permutation(np.flatnonzero(rows.weights()))
    own = np.zeros(len(live), np.intp) if stratum is None else stratum[live]
    live, own = live[np.argsort(own, kind="stable")], np.sort(own)
    sizes = np.bincount(own)
    n_pieces = np.clip(sizes // LEAST_SHARED, 1, BATCHES) * (sizes > 0)
    piece = offsets(n_pieces)[own] + (np.arange(len(live)) - offsets(sizes)[own]) % n_pieces[own]
    if piece.max() < 1:
        raise ValueError(f"confidence= needs at least {2 * LEAST_SHARED} rows that weigh more than 0.")
    batch = np.full(len(rows), -1)
    batch[live] = piece % BATCHES
    return [batch == number for number in range(batch.max() + 1)]


def margin(parts: Iterable[Array], tail: float) -> FloatArray:
    """How far the sum of some independent parts may be off in one direction, but for a chance of `tail`."""
    total, squares, count = np.zeros(1), np.zeros(1), 0
    for part in parts:
        total, squares, count = total + part, squares + np.square(part, dtype=float), count + 1
    variance = (count * squares - total**2).clip(0) / (count - 1)
    return stdtrit(count - 1, 1 - tail) * np.sqrt(variance)


def outer_bounds(
    some: ModelSubset, rows: Rows, features: Collection[str], stratum: IntArray | None, kind: str, tail: float
) -> tuple[float, float]:
    """Below the least true reliance and above the greatest, each but for a chance of `tail`."""

    def sums(part: Rows, own: IntArray | None) -> tuple[Array, Array]:
        rise, errors = rise_within(some.family, part, features, own), Scorer(part, None).wrong(some.family)
        return some.pick(rise), some.pick(errors)

    rise, errors = sums(rows, stratum)
    values = from_rise(rise, errors, rows, kind)
    # Either kind is a ratio of two sums over rows, whose error is that of top - ratio * bottom.
    slope = values - 1 if kind == "ratio" else values

    def residual(mask: BoolArray) -> FloatArray:
        part = rows.only(mask)
        top, bottom = sums(part, None if stratum is None else stratum[mask])
        return top / max(1, len(part) - 1) - slope * (bottom if kind == "ratio" else part.total)

    off = ratio(
        margin(map(residual, batches(rows, stratum)), tail), errors if kind == "ratio" else rows.total
    )
    lower = np.fmin.reduce(values - off)
    return float(max(lower, 0.0) if kind == "ratio" else lower), float(np.fmax.reduce(values + off))


def loss_margin(family: Family, rows: Rows, tail: float, reference: int | None) -> FloatArray:
    """For each model, how far its total loss may be overstated: alone, or beside the one at a position."""

    def residual(mask: BoolArray) -> FloatArray:
        errors = Scorer(rows.only(mask), None).wrong(family).astype(float)
        return (errors if reference is None else errors - errors[reference]) - mean * rows.weight_of(mask)

    mean = Scorer(rows, None).wrong(family) / rows.total
    mean = mean if reference is None else mean - mean[reference]
    return margin(map(residual, batches(rows, None)), tail)

"""Where models disagree, and which ones never do.

Two labels differ or do not. Two values of a quantity differ by the distance between them.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from var_widget.analysis.columns import ColumnInfo, ColumnSpec
from var_widget.analysis.metrics import Scorer
from var_widget.arrays import Array, BoolArray, FloatArray, IntArray, chunks
from var_widget.core.family import Family
from var_widget.core.subset import ModelSubset
from var_widget.core.value_range import ValueRange
from var_widget.data.rows import Rows

# By whether the models have an objective.
REFERENCE_RULES = {True: "best objective", False: "lowest loss"}
SAME_VALUE = 1e-9  # of a quantity's standard deviation: predictions that are closer differ only by rounding


def reference_index(family: Family, rows: Rows) -> int:
    """The source's model of best objective; with no objective, the held model of lowest loss on the rows."""
    best = family.best(1)
    if best is None:
        loss = np.nan_to_num(Scorer(rows, None).wrong(family), nan=np.inf)
        best = family.indices_at(np.array([loss.argmin()]))
    return int(best[0])


def reference_rule(family: Family) -> str:
    """What `reference_index` goes by, in words."""
    return REFERENCE_RULES[family.best(1) is not None]


def differences(family: Family, rows: Rows, index: int) -> Array:
    """For each model, the weight of the rows on which it differs from the source's model at this index.

    For a quantity, it is the weighted sum of the distances, and NaN if either model refuses a row.
    """
    if not family.is_quantity:
        return family.tally(rows, _dissent(family, rows, index))
    values = family.values(rows, index)
    if np.isnan(values).any():
        return np.full(len(family), np.nan)
    as_predicted = rows.derived(("target", values.tobytes()), lambda: replace(rows, target=values))
    distances = family.residual_sum(as_predicted, "absolute", np.ones(len(rows), bool))
    # Rounding leaves a model slightly apart even from itself.
    return np.where(distances <= same_value(rows) * rows.total, 0.0, distances)


def vote_table(family: Family, rows: Rows, positions: IntArray | None) -> pd.DataFrame:
    """By row, the share of some models that predict each label, or the range of their values."""
    if family.is_quantity:
        found = family.value_range(rows, positions)
        return pd.DataFrame({"mean": found.mean, "min": found.low, "max": found.high}, rows.table.index)
    shares = family.votes(rows, positions) / len(family if positions is None else positions)
    return pd.DataFrame(shares.T, index=rows.table.index, columns=family.classes)


def multiplicity(family: Family, rows: Rows, index: int, positions: IntArray | None) -> dict[str, float]:
    """The predictive multiplicity of some models about a reference, and the accuracy of their vote."""
    some = ModelSubset.of(family, positions)
    if family.is_quantity:
        return about_values(some, some.family.value_range(rows, some.positions), rows, index)
    return about_votes(some, some.family.votes(rows, some.positions), rows, index)


def about_votes(some: ModelSubset, votes: IntArray, rows: Rows, index: int) -> dict[str, float]:
    """`multiplicity`, from the models' votes. A model that refuses a row neither votes nor differs."""
    dissent = _dissent(some.family, rows, index)
    return {
        "ambiguity": rows.share((votes * dissent).any(axis=0)),
        "discrepancy": float(some.pick(some.family.tally(rows, dissent)).max()) / rows.total,
        "majority_acc": rows.share((votes.argmax(axis=0) == rows.y) & votes.any(axis=0)),
    }


def about_values(some: ModelSubset, found: ValueRange, rows: Rows, index: int) -> dict[str, float]:
    """`multiplicity` for a quantity. A figure is NaN where it needs a value that a model refuses."""
    own = some.family.values(rows, index)
    farthest = np.maximum(found.high - own, own - found.low)
    return {
        "ambiguity": float(np.average(farthest, weights=rows.weight)),
        "discrepancy": float(some.pick(differences(some.family, rows, index)).max()) / rows.total,
        "ensemble_rmse": rmse_of(found.mean, rows),
    }


def rmse_of(values: FloatArray, rows: Rows) -> float:
    assert rows.target is not None
    return float(np.average((rows.target - values) ** 2, weights=rows.weight)) ** 0.5


def same_value(rows: Rows) -> float:
    """The distance within which two predictions of the rows' quantity count as equal."""
    assert rows.target is not None
    return SAME_VALUE * (rows.variance() ** 0.5 or float(np.abs(rows.target).max()) or 1.0)


def _dissent(family: Family, rows: Rows, index: int) -> BoolArray:
    """[class, row]: whether predicting that class differs from the model at this index."""
    return family.predictions(rows, index) != np.arange(len(family.classes))[:, None]


def disagreement_columns(family: Family, splits: tuple[Rows, ...]) -> list[ColumnSpec]:
    """`splits` are the training and the test rows, or the one of them that there is."""
    by_objective, all_held = family.best(1) is not None, len(family) == family.total
    return [Disagreement(splits, by_objective), Equivalents(splits, all_held), Simplest(splits, all_held)]


@dataclass(frozen=True)
class Disagreement(ColumnSpec):
    splits: tuple[Rows, ...]
    by_objective: bool

    @property
    def info(self) -> ColumnInfo:
        rows = self.splits[-1]
        meaning = f"Share of the {rows.what} on which it differs from the model of "
        if rows.target is not None:
            meaning = f"Mean distance, on the {rows.what}, of its predictions from those of the model of "
        return ColumnInfo("disagreement", "Disagreement", meaning + REFERENCE_RULES[self.by_objective])

    @property
    def depends_on_others(self) -> bool:
        return not self.by_objective

    def compute(self, family: Family) -> FloatArray:
        rows = self.splits[-1]
        return differences(family, rows, reference_index(family, self.splits[0])) / rows.total


@dataclass(frozen=True)
class _OfAlikes(ColumnSpec):
    """A column about the models that predict alike on every row."""

    splits: tuple[Rows, ...]
    all_held: bool

    depends_on_others = True

    @property
    def _held(self) -> str:
        return "models" if self.all_held else "of the models held"


class Equivalents(_OfAlikes):
    @property
    def info(self) -> ColumnInfo:
        meaning = f"How many {self._held}, itself included, predict as it does on every row"
        return ColumnInfo("n_equivalent", "Disagreement", meaning)

    def compute(self, family: Family) -> IntArray:
        behaviour = behaviours(self.splits, family)
        return np.bincount(behaviour).astype(np.int32)[behaviour]


class Simplest(_OfAlikes):
    @property
    def info(self) -> ColumnInfo:
        meaning = f"1 if it is the simplest among those {self._held} that predict as it does on every row"
        return ColumnInfo("simplest", "Disagreement", meaning)

    def compute(self, family: Family) -> BoolArray:
        return _simplest(self.splits, family)


def behaviours(splits: tuple[Rows, ...], family: Family) -> IntArray:
    """A number for each distinct way of predicting all rows."""
    sums = np.zeros(len(family), np.uint64)
    for seed, rows in enumerate(splits):
        sums += fingerprints(family, rows, seed)
    return pd.factorize(sums, size_hint=1 << 16)[0]


def fingerprints(family: Family, rows: Rows, seed: int = 0, counted: BoolArray | bool = True) -> Array:
    """For each model, a number that it shares with those that predict the counted rows as it does.

    Each (class, row) gets 64 random bits, and a model the sum of those that it predicts. Two ways of
    predicting share a sum with a chance of about 2⁻⁶⁴. For a quantity, a row's bits are multiplied by a
    hash of the value.
    """
    shape = len(family.classes), len(rows)
    bits = np.random.default_rng(seed).integers(2**64, size=shape, dtype=np.uint64) * counted
    if not family.is_quantity:
        return family.sum_over(rows, bits)
    step = same_value(rows)

    def hashed(values: FloatArray) -> Array:
        # Adding 0 turns -0 into 0.
        return pd.util.hash_array(np.nan_to_num(np.rint(values / step), nan=np.inf) + 0.0)

    return family.value_sum(rows, bits[0], hashed)


def leaders(behaviour: IntArray, keys: Iterable[Array]) -> IntArray:
    """The ascending places of one model of each behaviour: the least by each key in turn, then the first."""
    left: IntArray | None = None
    for key in keys:
        kept = _least(behaviour, key if left is None else key[left])
        behaviour, left = behaviour[kept], kept if left is None else left[kept]
    first = np.flatnonzero(~pd.Series(behaviour).duplicated())
    return first if left is None else left[first]


def _least(behaviour: IntArray, key: Array) -> IntArray:
    """The places that have the least key of their behaviour. NaN comes last."""
    least, parts = np.full(behaviour.max(initial=0) + 1, np.inf), list(chunks(len(key)))

    def own(part: slice) -> FloatArray:
        return np.fmin(key[part], np.inf, dtype=float)

    for part in parts:
        np.minimum.at(least, behaviour[part], own(part))
    found = (part.start + np.flatnonzero(own(part) <= least[behaviour[part]]) for part in parts)
    return np.concatenate([np.empty(0, np.intp), *found])


def _simplest(splits: tuple[Rows, ...], family: Family) -> BoolArray:
    """Fewest tests, then least depth, then fewest features, then first."""
    sizes = (family.trait(name) for name in ("n_tests", "depth", "n_features") if name in family.traits)
    simplest = np.zeros(len(family), bool)
    simplest[leaders(behaviours(splits, family), sizes)] = True
    return simplest

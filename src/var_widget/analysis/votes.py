"""Where models disagree, and which ones never do."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from var_widget.analysis.columns import ColumnInfo, ColumnSpec
from var_widget.analysis.metrics import Scorer
from var_widget.arrays import Array, BoolArray, FloatArray, IntArray
from var_widget.core.family import Family
from var_widget.core.subset import ModelSubset
from var_widget.data.rows import Rows

# By whether the models have an objective.
REFERENCE_RULES = {True: "best objective", False: "lowest loss"}


def reference_index(family: Family, rows: Rows) -> int:
    """The source's model of best objective; with no objective, the held model of lowest loss on the rows."""
    best = family.best(1)
    if best is None:
        best = family.indices_at(np.array([Scorer(rows, None).right(family).argmax()]))
    return int(best[0])


def reference_rule(family: Family) -> str:
    """What `reference_index` goes by, in words."""
    return REFERENCE_RULES[family.best(1) is not None]


def differences(family: Family, rows: Rows, index: int) -> Array:
    """For each model, the weight of the rows on which it differs from the source's model at this index."""
    return family.tally(rows, _dissent(family, rows, index))


def multiplicity(family: Family, rows: Rows, index: int, positions: IntArray | None) -> dict[str, float]:
    """The predictive multiplicity of some models about a reference, and the accuracy of their vote."""
    some = ModelSubset.of(family, positions)
    return about_votes(some, some.family.votes(rows, some.positions), rows, index)


def about_votes(some: ModelSubset, votes: IntArray, rows: Rows, index: int) -> dict[str, float]:
    """`multiplicity`, from the models' votes. A model that refuses a row neither votes nor differs."""
    dissent = _dissent(some.family, rows, index)
    return {
        "ambiguity": rows.share((votes * dissent).any(axis=0)),
        "discrepancy": float(some.pick(some.family.tally(rows, dissent)).max()) / rows.total,
        "majority_acc": rows.share((votes.argmax(axis=0) == rows.y) & votes.any(axis=0)),
    }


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
        meaning = f"Share of the {self.splits[-1].what} on which it differs from the model of "
        return ColumnInfo("disagreement", "Disagreement", meaning + REFERENCE_RULES[self.by_objective])

    @property
    def depends_on_others(self) -> bool:
        return not self.by_objective

    def compute(self, family: Family) -> FloatArray:
        rows = self.splits[-1]
        return differences(family, rows, reference_index(family, self.splits[0])) / rows.total


@dataclass(frozen=True)
class Equivalents(ColumnSpec):
    splits: tuple[Rows, ...]
    all_held: bool

    depends_on_others = True

    @property
    def info(self) -> ColumnInfo:
        held = "models" if self.all_held else "of the models held"
        meaning = f"How many {held}, itself included, predict as it does on every row"
        return ColumnInfo("n_equivalent", "Disagreement", meaning)

    def compute(self, family: Family) -> IntArray:
        behaviour = behaviours(self.splits, family)
        return np.bincount(behaviour).astype(np.int32)[behaviour]


@dataclass(frozen=True)
class Simplest(ColumnSpec):
    splits: tuple[Rows, ...]
    all_held: bool

    depends_on_others = True

    @property
    def info(self) -> ColumnInfo:
        held = "models" if self.all_held else "of the models held"
        meaning = f"1 if it is the simplest among those {held} that predict as it does on every row"
        return ColumnInfo("simplest", "Disagreement", meaning)

    def compute(self, family: Family) -> BoolArray:
        return _simplest(self.splits, family)


def behaviours(splits: tuple[Rows, ...], family: Family) -> IntArray:
    """A number for each distinct way of predicting all rows.

    Each (class, row) gets 64 random bits, and a model the sum of those that it predicts. Two ways of
    predicting share a sum with a chance of about 2⁻⁶⁴.
    """
    rng, sums = np.random.default_rng(0), np.zeros(len(family), np.uint64)
    for rows in splits:
        sums += family.sum_over(
            rows, rng.integers(2**64, size=(len(family.classes), len(rows)), dtype=np.uint64)
        )
    return pd.factorize(sums, size_hint=1 << 16)[0]


def leaders(behaviour: IntArray, keys: Iterable[Array]) -> IntArray:
    """The ascending places of one model of each behaviour: the least by each key in turn, then the first."""
    left = np.arange(len(behaviour))
    for key in keys:
        own = np.nan_to_num(key[left].astype(float, copy=False), copy=False, nan=np.inf)
        least = np.full(behaviour.max(initial=0) + 1, np.inf)
        np.minimum.at(least, behaviour, own)
        is_least = own <= least[behaviour]
        behaviour, left = behaviour[is_least], left[is_least]
    return left[~pd.Series(behaviour).duplicated().to_numpy()]


def _simplest(splits: tuple[Rows, ...], family: Family) -> BoolArray:
    """Fewest tests, then least depth, then fewest features, then first."""
    sizes = (family.trait(name) for name in ("n_tests", "depth", "n_features") if name in family.traits)
    simplest = np.zeros(len(family), bool)
    simplest[leaders(behaviours(splits, family), sizes)] = True
    return simplest

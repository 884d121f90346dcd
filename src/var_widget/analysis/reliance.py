"""How much each model's loss grows when rows swap a feature (Fisher, Rudin and Dominici, 2019)."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np

from var_widget.analysis.alike import Given, columns_of, equal_in, strata
from var_widget.analysis.columns import ColumnInfo, ColumnSpec
from var_widget.analysis.metrics import Scorer
from var_widget.arrays import Array, FloatArray, IntArray, distinct_columns, per_model, ratio
from var_widget.core.conditional import Conditional
from var_widget.core.family import Family
from var_widget.data.rows import Rows
from var_widget.data.tables import one_or_many
from var_widget.names import one_of, unknown
from var_widget.trees.bitsets import row_bits, unpack

KINDS = ("ratio", "difference")


def read_features(features: Any, family: Family) -> tuple[str, ...]:
    """One feature, or several to switch together."""
    names = tuple(dict.fromkeys(map(str, one_or_many(features))))
    if not names:
        raise ValueError("Name at least one feature.")
    for name in names:
        if name not in family.features and name not in family.idle:
            raise ValueError(unknown("feature", name, family.features))
    return names


def read_sets(features: Any, family: Family) -> list[tuple[str, ...]]:
    """The rows of a table by feature: all the features, or these, of which any may be a list."""
    return [
        read_features(each, family)
        for each in (family.features if features is None else one_or_many(features))
    ]


def read_kind(kind: Any) -> str:
    return one_of("kind", kind, KINDS)


def reliance(
    family: Family, rows: Rows, features: Collection[str], kind: str, given: Given = None
) -> FloatArray:
    """switched / loss for the kind "ratio", and switched - loss for "difference"."""
    rise = rise_within(family, rows, features, strata(family, rows, features, given))
    return from_rise(rise, Scorer(rows, None).wrong(family), rows, kind)


def rise_within(family: Family, rows: Rows, features: Collection[str], stratum: IntArray | None) -> Array:
    """`Family.switch_rise`, where rows switch only within their strata, if they have any."""
    if stratum is None:
        return family.switch_rise(rows, features)
    used = np.any([family.uses(feature) for feature in features], axis=0)
    plan = conditional(family, rows, features, stratum)
    return plan.rise(family.switch_rise, lambda some: Scorer(some, None).wrong(family), used)


def conditional(family: Family, rows: Rows, features: Collection[str], stratum: IntArray) -> Conditional:
    if (schema := family.schema) is None:
        columns = columns_of(family, rows, set(features).intersection(family.features))
        return Conditional(rows, features, columns, stratum, equal_in(rows, columns))
    own = np.array([cut.feature in features for cut in schema.cuts], bool)
    read = np.array([schema.column_for(cut, rows) for cut in schema.cuts], object)
    passing = row_bits(schema, rows).meeting[1::2][own]
    kind, _ = distinct_columns([np.zeros(len(rows), bool), *unpack(passing, len(rows))])
    columns = list(set(read[own])) if set(read[own]).isdisjoint(read[~own]) else []
    return Conditional(rows, features, columns, stratum, kind)


def row_losses(family: Family, rows: Rows, index: int) -> FloatArray:
    """One model's loss on each row."""
    if rows.target is not None:
        return (family.model(index).predict(rows.table) - rows.target) ** 2
    return (family.predictions(rows, index) != rows.y).astype(float)


def from_rise(rise: Array, errors: Array, rows: Rows, kind: str) -> FloatArray:
    """Reliance, from `Family.switch_rise` and the weight of the rows that each model gets wrong.

    Dividing last keeps ties exact: a feature that is never read gives exactly 1, or 0.
    """
    can_swap = rows.weight is None or np.count_nonzero(rows.weight) > 1
    donors = (len(rows) - 1) * can_swap
    if kind == "ratio":
        return per_model(lambda r, e: ratio(r + e * donors, e * donors), rise, errors)
    return per_model(lambda r: ratio(r, rows.total * donors), rise)


@dataclass(frozen=True)
class Reliance(ColumnSpec):
    scorer: Scorer
    features: tuple[str, ...]
    kind: str
    exact: bool
    bracketed: bool  # joined by "+", the features would spell the name of another feature

    @classmethod
    def of(cls, family: Family, scorer: Scorer, features: tuple[str, ...], kind: str) -> "Reliance":
        bracketed = len(features) > 1 and "+".join(features) in family.features
        return cls(scorer, features, kind, family.exact, bracketed)

    @property
    def info(self) -> ColumnInfo:
        name, data = "+".join(self.features), self.scorer.data
        what, effect = ("importance", "Rise in") if self.kind == "difference" else ("reliance", "Factor on")
        meaning = (
            f"{effect} the loss on the {self.scorer.rows.what} when rows swap {' and '.join(self.features)}"
        )
        return ColumnInfo(
            f"{f'({name})' if self.bracketed else name}_{what}" + f"[{data}]" * (data != "train"),
            what.capitalize(),
            meaning + " (an estimate, from seeded permutations)" * (not self.exact),
        )

    @property
    def data(self) -> str:
        return self.scorer.data

    def compute(self, family: Family) -> FloatArray:
        return reliance(family, self.scorer.rows, self.features, self.kind)

"""How much each model's loss grows when rows swap a feature (Fisher, Rudin and Dominici, 2019)."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np

from var_widget.analysis.columns import ColumnInfo, ColumnSpec
from var_widget.analysis.metrics import Scorer
from var_widget.arrays import Array, FloatArray, per_model, ratio
from var_widget.core.family import Family
from var_widget.data.rows import Rows
from var_widget.data.tables import one_or_many
from var_widget.names import one_of, unknown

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


def read_kind(kind: Any) -> str:
    return one_of("kind", kind, KINDS)


def reliance(family: Family, rows: Rows, features: Collection[str], kind: str) -> FloatArray:
    """switched / loss for the kind "ratio", and switched - loss for "difference"."""
    return from_rise(family.switch_rise(rows, features), Scorer(rows, None).wrong(family), rows, kind)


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

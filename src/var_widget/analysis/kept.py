"""A column that a saved file holds as values."""

from dataclasses import dataclass

import numpy as np

from var_widget.analysis.columns import ColumnInfo, ColumnSpec
from var_widget.arrays import Array
from var_widget.core.family import Family
from var_widget.data.scores import Threshold


@dataclass(frozen=True, eq=False)
class Kept(ColumnSpec):
    """The saved values of a column that cannot be computed again. At another threshold it has none."""

    about: ColumnInfo
    values: Array
    threshold: Threshold | None
    changes_with_threshold: bool
    title: str | None = None

    depends_on_others = True  # its values are for all the models held

    @property
    def info(self) -> ColumnInfo:
        return self.about

    def compute(self, family: Family) -> Array:
        holds = family.threshold == self.threshold or not self.changes_with_threshold
        return self.values if holds else np.full(len(family), np.nan)

"""A set's references at its threshold, and their values in its columns."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from var_widget.analysis.catalog import Score
from var_widget.analysis.columns import ColumnSpec
from var_widget.analysis.compare import Entrant
from var_widget.analysis.expected.columns import Expected
from var_widget.analysis.groups import Gap
from var_widget.analysis.payoff import TotalPayoff
from var_widget.arrays import FloatArray
from var_widget.core.family import Family
from var_widget.families.mixed import MixedFamily, Run
from var_widget.model_table import ModelTable
from var_widget.names import unknown

SCORES = (Score, Gap, TotalPayoff)  # the kinds of column that a reference has


@dataclass(frozen=True, eq=False)
class References:
    table: ModelTable

    @property
    def names(self) -> list[str]:
        return list(self._members)

    @property
    def family(self) -> Family | None:
        """All of them, in the order of `names`. None if there are none."""
        members = list(self._members.values())
        runs = [Run(at, 0, 1) for at in range(len(members))]
        return MixedFamily(members, runs) if members else None

    @cached_property
    def _members(self) -> dict[str, Family]:
        threshold = self.table.family.threshold if self.table.family is not None else None
        # One without probabilities has only its own rule.
        return {
            name: own.with_threshold(threshold)
            if threshold and hasattr(own.model(0), "predict_proba")
            else own
            for name, (own, _) in self.table.registry.references.items()
        }

    def values(self, column: str) -> FloatArray:
        """Each one's value in a column of the set, or NaN where it has none."""
        spec = self.table.registry[column]
        # A reference was not picked for its score, so that score is what to expect of it.
        spec = spec.measured if isinstance(spec, Expected) else spec
        return np.array([self._value(name, spec) for name in self.names], np.float64)

    def _value(self, name: str, spec: ColumnSpec) -> float:
        if not isinstance(spec, SCORES):
            return np.nan
        try:
            return float(self.table.registry.references[name][1].of(spec, self._members[name])[0])
        except ValueError:
            # Rows from add_data need only the columns that the set's own models read. Compare names the gap.
            if spec.data in ("train", "test"):
                raise
            return np.nan

    def frame(self) -> pd.DataFrame:
        columns = [name for name in self.table.columns if isinstance(self.table.registry[name], SCORES)]
        index = pd.Index(self.names, name="reference")
        return pd.DataFrame({name: self.values(name) for name in columns}, index=index)

    def entrant(self, key: Any) -> Entrant:
        """One side of a comparison: a model of the set by its index, or a reference by its name."""
        family = self.table.require_family("compare")
        if not isinstance(key, str):
            index = self.table.check_index(key)
            return Entrant(index, self.table.name_of(index) or f"Model {index}", family, index)
        if key in self._members:
            return Entrant(key, key, self._members[key], 0)
        if self.names:
            raise ValueError(unknown("reference", key, self.names))
        raise ValueError(
            f"The set has no reference {key!r}. Give a model's index, or add one with add_reference."
        )

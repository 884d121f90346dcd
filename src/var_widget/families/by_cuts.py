"""What trees and scorecards share: they see a row only through the cuts of a schema."""

from collections.abc import Collection, Mapping

import numpy as np

from var_widget.arrays import BoolArray, IntArray
from var_widget.core.effects.axes import Axis
from var_widget.core.family import Family
from var_widget.data.rows import Rows
from var_widget.data.schema import Schema
from var_widget.trees.bitsets import row_bits, unpack


class CutFamily(Family):
    schema: Schema

    @property
    def idle(self) -> Collection[str]:
        raw = self.layouts[0] if self.schema.inputs else ()
        return set(raw).difference(self.features, (cut.column for cut in self.schema.cuts))

    def feature_of(self, rows: Rows) -> Mapping[str, str]:
        return {self.schema.column_for(cut, rows): cut.feature for cut in self.schema.cuts}

    def missing(self, rows: Rows) -> BoolArray:
        return row_bits(self.schema, rows).missing


def level_passes(schema: Schema, rows: Rows, axis: Axis) -> tuple[IntArray, BoolArray]:
    """The positions of the cuts of an axis's feature, and [level, cut] whether each level passes them."""
    cuts = np.flatnonzero([cut.feature == axis.feature for cut in schema.cuts])
    if axis.cuts:
        return cuts, axis.settings[:, [axis.cuts.index(schema.cuts[cut]) for cut in cuts]]
    return cuts, unpack(row_bits(schema, rows).meeting[2 * cuts + 1], len(rows))[:, axis.settings].T

"""Rows that no cut tells apart are of one kind. A sum over rows then costs only as much as their kinds."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np

from var_widget.arrays import Array, BoolArray, IntArray, chunks, distinct_columns
from var_widget.data.rows import Rows
from var_widget.data.schema import Schema
from var_widget.trees.bitsets import Bits, RowBits, pack, row_bits, unpack
from var_widget.trees.forest import ALWAYS

VALUES_AT_ONCE = 1 << 17  # leaves times kinds, so that a batch stays in the processor's cache


@dataclass(frozen=True)
class RowKinds:
    of_row: IntArray
    example: IntArray  # a row of each kind
    bits: RowBits  # with a bit for each kind, in place of each row

    def __len__(self) -> int:
        return len(self.example)

    def reach(self, literals: IntArray, covered: bool = False) -> Iterator[tuple[slice, BoolArray]]:
        """Batches of the given leaves, each with [leaf, kind] whether that kind of row reaches it."""
        for batch, reach in self.bits.reach(literals, covered):
            for part in chunks(len(reach), max(1, VALUES_AT_ONCE // len(self))):
                yield slice(batch.start + part.start, batch.start + part.stop), unpack(reach[part], len(self))

    def sums(self, literals: IntArray, values: Array, covered: bool = False) -> Array:
        """[leaf, k]: the sum of `values[k, row]` over the rows that reach each leaf, in the values' type."""
        by_kind = np.zeros((len(values), len(self)), values.dtype)
        for merged, each in zip(by_kind, values, strict=True):
            np.add.at(merged, self.of_row, each)
        sums = np.empty((len(literals), len(values)), values.dtype)
        for part, reached in self.reach(literals, covered):
            sums[part] = np.einsum("lr,kr->lk", reached.astype(values.dtype), by_kind)
        return sums


def row_kinds(schema: Schema, rows: Rows) -> RowKinds:
    return rows.derived((schema, "kinds"), lambda: _find(row_bits(schema, rows), len(rows)))


def _find(bits: RowBits, n_rows: int) -> RowKinds:
    has_gaps = bits.meeting_present is not bits.meeting
    # With gaps, a cut has three outcomes: it passes, it fails, or it lacks its value.
    telling = chain(bits.meeting[1::2], bits.meeting_present if has_gaps else bits.meeting[ALWAYS:])
    of_row, example = distinct_columns(unpack(each, n_rows) for each in telling)

    def of_examples(table: Bits) -> Bits:
        parts = chunks(len(table), max(1, VALUES_AT_ONCE // n_rows))
        return np.concatenate([pack(unpack(table[part], n_rows)[:, example]) for part in parts])

    meeting = of_examples(bits.meeting)
    present = of_examples(bits.meeting_present) if has_gaps else meeting
    return RowKinds(of_row, example, RowBits(meeting, present, bits.missing[:, example]))

"""Which rows reach which leaves, as bitsets, a bounded batch of leaves at a time."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from var_widget.arrays import BoolArray, IntArray, chunks, distinct_columns
from var_widget.data.rows import Rows
from var_widget.data.schema import Schema
from var_widget.trees.forest import ALWAYS

Bits = NDArray[np.uint64]

BATCH_WORDS = 1 << 15  # so that a batch stays in the processor's cache, however many rows there are


def pack(mask: BoolArray) -> Bits:
    """Pack the last axis."""
    packed = np.zeros((*mask.shape[:-1], -(-mask.shape[-1] // 64) * 8), np.uint8)
    packed[..., : -(-mask.shape[-1] // 8)] = np.packbits(mask, axis=-1)
    return packed.view(np.uint64)


def unpack(bits: Bits, n_rows: int) -> BoolArray:
    return np.unpackbits(bits.view(np.uint8), axis=-1, count=n_rows).view(bool)


def popcount(bits: Bits) -> IntArray:
    """The number of rows in each bitset."""
    return np.bitwise_count(bits).sum(axis=-1, dtype=np.uint32).astype(np.int64)


@dataclass(frozen=True)
class RowBits:
    """The rows that meet each literal. The last entry, at ALWAYS, holds every row."""

    meeting: Bits
    meeting_present: Bits  # without the rows that miss the literal's value
    missing: BoolArray  # [feature, row]

    def reach(self, literals: IntArray, covered: bool = False) -> Iterator[tuple[slice, Bits]]:
        """Batches of the given leaves, each with [leaf, word] the rows that meet all its literals."""
        table = self.meeting_present if covered else self.meeting
        for part in chunks(len(literals), max(1, BATCH_WORDS // max(1, table.shape[1]))):
            steps = [step for step in literals[part].T if (step != ALWAYS).any()]
            rows = table[steps[0] if steps else np.full(part.stop - part.start, ALWAYS)]
            for step in steps[1:]:
                rows &= table[step]
            yield part, rows

    def count(self, literals: IntArray, masks: Bits | None = None, which: IntArray | None = None) -> IntArray:
        """How many rows meet each list of literals, of all or of `masks[which]`. Repeats cost little."""
        which = np.zeros(len(literals), int) if which is None else which
        code, example = distinct_columns([which, *literals.T], len(self.meeting))
        counts = np.empty(len(example), np.int64)
        for part, reach in self.reach(literals[example]):
            if masks is not None:
                reach &= masks[which[example[part]]]
            counts[part] = popcount(reach)
        return counts[code]


def row_bits(schema: Schema, rows: Rows) -> RowBits:
    return rows.derived(schema, lambda: _encode(schema, rows))


def _encode(schema: Schema, rows: Rows) -> RowBits:
    every = pack(np.ones(len(rows), bool))
    meeting = np.tile(every, (2 * len(schema.cuts) + 1, 1))
    present, missing = meeting, np.zeros((len(schema.features), len(rows)), bool)
    gaps = {}
    for cut, (passes, lacks) in enumerate(schema.outcomes(rows)):
        meeting[2 * cut + 1] = pack(passes)
        meeting[2 * cut] ^= meeting[2 * cut + 1]
        if lacks.any():
            missing[schema.feature_of_cut[cut]] |= lacks
            gaps[cut] = pack(lacks)
    if gaps:
        present = meeting.copy()
        for cut, gap in gaps.items():
            present[2 * cut : 2 * cut + 2] &= ~gap
    return RowBits(meeting, present, missing)

"""Bitsets regrouped by subset of rows, so that one pass counts many subsets at the cost of their own rows."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from var_widget.arrays import Array, FloatArray, IntArray, offsets, ranges
from var_widget.trees.bitsets import Bits, unpack

BATCH_BYTES = 1 << 20  # of all the regrouped bitsets together


class SubsetBatch:
    """Some subsets of rows laid end to end, each starting at a byte of its own. None may be empty."""

    def __init__(self, subsets: Sequence[IntArray]) -> None:
        self.sizes = np.array([len(subset) for subset in subsets])
        self._bytes = offsets(-(-self.sizes // 8))
        self._rows, self._places = np.concatenate(subsets), ranges(8 * self._bytes[:-1], self.sizes)

    def regroup(self, bits: Bits) -> Bits:
        """Bitsets over all rows, as bitsets over the subsets' rows."""
        # With bytes first, each step moves one row's bit in all the bitsets at once.
        needed, byte = np.unique(self._rows >> 3, return_inverse=True)
        source = np.ascontiguousarray(bits.view(np.uint8).take(needed, axis=1).T)
        bit = (128 >> (self._rows & 7)).astype(np.uint8)
        moved = np.zeros((-(-self._bytes[-1] // 8) * 8, len(bits)), np.uint8)
        for place in range(8):
            at = np.flatnonzero(self._places & 7 == place)
            is_set = (source[byte[at]] & bit[at, None]) != 0
            moved[self._places[at] >> 3] |= is_set.view(np.uint8) * np.uint8(128 >> place)
        return np.ascontiguousarray(moved.T).view(np.uint64)

    def tally(self, regrouped: Bits, weight: FloatArray | None) -> Array:
        """[subset, bitset]: the weight of the rows, or without weights their number."""
        if weight is None:
            counts = np.bitwise_count(regrouped.view(np.uint8))
            return np.add.reduceat(counts, self._bytes[:-1], axis=1, dtype=np.uint32).T
        moved = np.zeros(8 * self._bytes[-1])
        moved[self._places] = weight[self._rows]
        return np.add.reduceat(unpack(regrouped, len(moved)) * moved, 8 * self._bytes[:-1], axis=1).T


def subset_batches(subsets: Sequence[IntArray], n_bitsets: int) -> Iterator[SubsetBatch]:
    """In order, as many at a time as keep the memory for `n_bitsets` bitsets bounded."""
    start_bytes = offsets(np.array([-(-len(subset) // 8) for subset in subsets]))[:-1]
    starts = np.flatnonzero(np.diff(start_bytes // max(1, BATCH_BYTES // n_bitsets), prepend=-1))
    for start, stop in pairwise([*starts, len(subsets)]):
        yield SubsetBatch(subsets[start:stop])

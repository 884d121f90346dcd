"""Sums of a loss's statistics over the rows that pass two or three tests, by matrix products."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from var_widget.arrays import Array, BoolArray, IntArray, chunks, offsets, on_grid
from var_widget.fitting.losses import Loss, Statistic

_BATCH = 2048  # entries that are turned into floating point at a time
_FEW_TESTS, _FEW_PRODUCTS = 30, 1 << 21


@dataclass(frozen=True)
class RowSums:
    """An entry stands for the rows that add to one statistic and agree in every test.

    Every row passes test 0, so a sum over that test is a total. Every sum and difference is exact.
    """

    passes: BoolArray  # [entry, test]
    values: Array  # for each entry
    first: IntArray  # statistic s has the entries first[s] to first[s + 1] - 1

    @classmethod
    def of(cls, passes: BoolArray, statistics: Sequence[Statistic]) -> "RowSums":
        example, pattern = unique_columns(_as_words(passes))
        total = sum(np.abs(values).sum() for _, values in statistics)
        rows, merged = [], []
        for adding, values in statistics:
            sums = np.bincount(pattern[adding], on_grid(values, total), len(example))
            rows.append(example[sums != 0])
            merged.append(sums[sums != 0])
        values = np.concatenate(merged)
        if total <= 2**24 and not (values % 1).any():
            values = values.astype(np.float32)  # holds such counts exactly, and is twice as fast
        entries = np.ones((len(values), passes.shape[1] + 1), bool)
        entries[:, 1:] = passes[np.concatenate(rows)]
        return cls(entries, values, offsets(np.array([len(each) for each in rows])))

    def only(self, entries: IntArray, tests: slice = slice(None)) -> "RowSums":
        passes = self.passes.take(entries, axis=0)[:, tests]
        return RowSums(passes, self.values.take(entries), entries.searchsorted(self.first))

    def meeting(self, literals: Sequence[int]) -> "RowSums":
        """The rows that meet all the literals. Literal 2t says that test t passes, 2t + 1 that it fails."""
        meets = np.ones(len(self.values), bool)
        for literal in literals:
            meets &= self.passes[:, literal // 2] != bool(literal % 2)
        return self if meets.all() else self.only(np.flatnonzero(meets))

    def total(self) -> Array:
        """[statistic, 1]: the sum over all the rows."""
        running = np.append(0, np.cumsum(self.values, dtype=np.float64))
        return np.diff(running[self.first])[:, None]

    def varying(self) -> IntArray:
        """The tests that some of the rows pass and some fail."""
        return np.flatnonzero(self.passes.any(axis=0) & ~self.passes.all(axis=0))

    def both(self, tests: IntArray | slice = slice(None)) -> Array:
        """[statistic, one of `tests`, any test]: the sum over the rows that pass both."""
        width = self.passes.shape[1]
        sums = np.zeros((len(self.first) - 1, len(np.arange(width)[tests]), width), self.values.dtype)
        for total, (start, end) in zip(sums, pairwise(self.first.tolist()), strict=True):
            passes, values = self.passes[start:end], self.values[start:end]
            for batch in chunks(end - start, _BATCH):
                ones = passes[batch].view(np.uint8).astype(sums.dtype)
                total += (ones.T[tests] * values[batch]) @ ones
        return sums

    def under(self, literals: IntArray) -> Array:
        """[statistic, literal, test, passes or fails]: the sum over the rows that also meet the literal."""
        needed = np.zeros(self.passes.shape[1], bool)
        needed[0] = needed[literals // 2] = True
        both = self.both(needed.nonzero()[0])
        passing = both[:, needed.cumsum()[literals // 2] - 1]
        sums = np.empty((*passing.shape, 2), both.dtype)
        sums[..., 0] = passing = np.where(literals[:, None] % 2, both[:, :1] - passing, passing)
        sums[..., 1] = passing[:, :, :1] - passing
        return sums

    @cached_property
    def triples(self) -> Array | None:
        """[statistic, literal, literal, literal]: the sum over the rows that meet all three.

        None unless the tests and the rows are so few that one product beats a loop over the tests.
        """
        n_entries, width = self.passes.shape
        if width > _FEW_TESTS or n_entries * width**2 > _FEW_PRODUCTS:
            return None
        passes, (one, other) = np.ascontiguousarray(self.passes.T), np.triu_indices(width)
        sums = np.empty((len(self.first) - 1, 2 * width, 2 * width, 2 * width), self.values.dtype)
        for total, (start, end) in zip(sums, pairwise(self.first.tolist()), strict=True):
            own = passes[:, start:end]
            pairs = (own[one] & own[other]).view(np.uint8).astype(sums.dtype)
            passing = pairs @ (own * self.values[start:end]).T
            both = np.empty((len(one), 2 * width), sums.dtype)
            both[:, ::2], both[:, 1::2] = passing, passing[:, :1] - passing
            total[2 * one, 2 * other] = total[2 * other, 2 * one] = both
        # The rows that fail a test are those that pass test 0, less those that pass it.
        np.subtract(sums[:, ::2, :1], sums[:, ::2, ::2], out=sums[:, ::2, 1::2])
        np.subtract(sums[:, :1], sums[:, ::2], out=sums[:, 1::2])
        return sums

    def least_stump_losses(self, loss: Loss) -> tuple[Array, Array]:
        """[literal, literal]: the loss of the rows that meet both, as one leaf and under their best split.

        This is the heart of the search. The eight leaves of three tests serve each order of those tests, so
        each triple is summed once, and only over the rarer side of its first test.
        """
        if self.triples is not None:
            losses = loss.of(self.triples)
            return losses[0], (losses[::2] + losses[1::2]).min(axis=0)
        both, width = self.both(), self.passes.shape[1]
        one = np.einsum("stt->st", both)
        leaves = loss.of(_quarters(both, one, one[:, 0]))  # [side, side, test, test]
        stumps = leaves.copy()
        for test in range(1, width - 2):
            passing, later = self.passes[:, test], slice(test + 1, None)
            rarer = int(2 * np.count_nonzero(passing) > len(passing))
            triples = np.empty((len(both), 2, width - test - 1, width - test - 1), both.dtype)
            triples[:, rarer] = self.only(np.flatnonzero(passing != bool(rarer)), later).both()
            np.subtract(both[:, later, later], triples[:, rarer], out=triples[:, 1 - rarer])
            totals = np.stack([one[:, test], one[:, 0] - one[:, test]], axis=1)
            eighths = loss.of(_quarters(triples, np.einsum("satt->sat", triples), totals))
            split_on_later, split_on_test = stumps[:, :, test, later], stumps[:, :, later, later]
            np.minimum(split_on_later, (eighths[:, 0] + eighths[:, 1]).min(axis=2), out=split_on_later)
            np.minimum(split_on_test, eighths[0] + eighths[1], out=split_on_test)
        leaves, stumps = (each.transpose(2, 0, 3, 1).reshape(2 * width, -1) for each in (leaves, stumps))
        return leaves, np.minimum(stumps, stumps.T)


def _quarters(both: Array, one: Array, total: Array) -> Array:
    """[..., side of one test, side of another, the one, the other], from the sums over rows that pass."""
    sums = np.empty((*both.shape[:-2], 2, 2, *both.shape[-2:]), both.dtype)
    sums[..., 0, 0, :, :] = both
    np.subtract(one[..., :, None], both, out=sums[..., 0, 1, :, :])
    np.subtract(one[..., None, :], both, out=sums[..., 1, 0, :, :])
    np.subtract((total[..., None] - one)[..., None], sums[..., 1, 0, :, :], out=sums[..., 1, 1, :, :])
    return sums


def _as_words(passes: BoolArray) -> IntArray:
    """[word, row]: the outcomes of 64 tests in each word."""
    padded = np.zeros((len(passes), -(-passes.shape[1] // 64) * 64), bool)
    padded[:, : passes.shape[1]] = passes
    return np.packbits(padded).view(np.uint64).reshape(len(passes), -1).T


def unique_columns(table: Array) -> tuple[IntArray, IntArray]:
    """The position of one of each distinct column, sorted by the last row first, and which each column is."""
    order = np.lexsort(table)
    table = table[:, order]
    is_new = np.append(True, (table[:, 1:] != table[:, :-1]).any(axis=0))
    which = np.empty(len(order), np.int64)
    which[order] = np.cumsum(is_new) - 1
    return order[is_new], which

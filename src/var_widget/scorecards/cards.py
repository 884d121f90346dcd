"""Many scorecards as arrays, and the totals that they give rows."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.special import expit

from var_widget.arrays import Array, BoolArray, FloatArray, IntArray, chunks, distinct_columns
from var_widget.data.scores import Threshold
from var_widget.trees.bitsets import Bits, unpack

ROWS_AT_ONCE = 1 << 14  # a whole number of bitset words
# From which it pays to merge the rows that some cards cannot tell apart.
MANY_CARDS, MANY_ROWS = 128, 4096
TOTALS_AT_ONCE = 1 << 17  # cards times rows, so that a tile stays in the processor's cache


def class_scores(log_odds: FloatArray, positive: int) -> FloatArray:
    """[..., class]: the probabilities of two classes, from the log odds of the positive one."""
    risk = expit(log_odds)
    return np.stack([1 - risk, risk] if positive else [risk, 1 - risk], axis=-1)


@dataclass(frozen=True, eq=False)
class Cards:
    """A card's log odds, or the quantity that it predicts, are `intercept + slope * total`.

    No slope is negative. For a quantity the totals can be far too many for a `ladder`.
    """

    tests: IntArray  # [card, line]: positions among a schema's cuts
    points: IntArray  # [card, line]: 0 in the lines that a card does not use
    intercept: FloatArray
    slope: FloatArray

    def __len__(self) -> int:
        return len(self.points)

    def take(self, which: IntArray | BoolArray | slice) -> "Cards":
        return Cards(*(getattr(self, each.name)[which] for each in fields(self)))

    def keeping(self, kept: BoolArray) -> "Cards":
        """With points only for the cuts that are marked."""
        return replace(self, points=self.points * kept[self.tests])

    def over_used_cuts(self) -> tuple["Cards", IntArray]:
        """The same cards with their tests numbered among only the cuts that they use, and those cuts."""
        used, tests = np.unique(self.tests * (self.points != 0), return_inverse=True)
        return replace(self, tests=tests.reshape(self.tests.shape)), used

    def amounts(self, n_cuts: int) -> sparse.csr_array:
        """[card, cut]: what passing each cut adds to a quantity."""
        card, line = np.nonzero(self.points)
        entries = self.points[card, line] * self.slope[card], (card, self.tests[card, line])
        return sparse.csr_array(entries, shape=(len(self), n_cuts))

    @cached_property
    def sizes(self) -> IntArray:
        return np.count_nonzero(self.points, axis=1)

    @cached_property
    def lowest(self) -> IntArray:
        """A bound on each card's totals from below."""
        return self.points.clip(max=0).sum(axis=1)

    @cached_property
    def span(self) -> int:
        """How many whole numbers, from its `lowest` up, hold every total of any card."""
        return int(np.abs(self.points).sum(axis=1).max(initial=0)) + 1

    @cached_property
    def ladder(self) -> IntArray:
        """[card, rung]: those numbers. A total's rung is how far it lies above the card's `lowest`."""
        return self.lowest[:, None] + np.arange(self.span)

    def scores(self, positive: int) -> FloatArray:
        """[card, rung, class]: the probabilities at each total."""
        return class_scores(self.intercept[:, None] + self.slope[:, None] * self.ladder, positive)

    def cutoffs(self, positive: int, threshold: Threshold) -> IntArray:
        """The least total at which each card predicts the positive class by this threshold."""
        return self.lowest + (threshold.classify(self.scores(positive)) != positive).sum(axis=1)

    def totals(self, passes: BoolArray) -> Iterator[tuple[slice, Array]]:
        """Batches of cards, each with [card, row] its totals. `passes` is [cut, row]."""
        dtype, width = np.min_scalar_type(-self.span - 1), passes.shape[1]
        ones, points = passes.view(np.int8).astype(dtype, copy=False), self.points.astype(dtype)
        for part in chunks(len(self), max(1, TOTALS_AT_ONCE // max(1, width))):
            totals = np.zeros((part.stop - part.start, width), dtype)
            for line in np.flatnonzero(points[part].any(axis=0)):
                earned = ones[self.tests[part, line]]
                earned *= points[part, line, None]
                totals += earned
            yield part, totals

    def tiles(self, passing: Bits, n_rows: int) -> Iterator[tuple[slice, slice, Array]]:
        """Some cards, some rows and their totals, until all are done. `passing` has a bitset for each cut."""
        for rows, passes in row_blocks(passing, n_rows):
            for part, totals in self.totals(passes):
                yield part, rows, totals

    def histogram(self, passing: Bits, group: IntArray, weight: FloatArray | None = None) -> FloatArray:
        """[card, group, rung]: the weight of the rows at each total.

        A row's group is 0 or 1, or -1 to leave it out.
        """
        found = np.zeros((len(self), 2, self.span))
        order = self._alike_together() if len(group) >= MANY_ROWS else np.arange(len(self))
        cards = self.take(order)
        for rows, passes in row_blocks(passing, len(group), 8 * ROWS_AT_ONCE):
            for number in (0, 1):
                if len(own := np.flatnonzero(group[rows] == number)):
                    weights = None if weight is None else weight[rows][own]
                    found[order, number] += cards._by_kinds(passes.take(own, axis=1), weights, self.span)
        return found

    def _alike_together(self) -> IntArray:
        """An order in which neighbours share most of their tests, and so tell few kinds of row apart."""
        tests = np.where(self.points, self.tests + 1, 0)
        commonness = np.argsort(np.argsort(-np.bincount(tests.ravel())))
        return np.lexsort([np.arange(len(self)), *np.sort(commonness[tests], axis=1).T[::-1]])

    def _by_kinds(self, passes: BoolArray, weight: FloatArray | None, span: int) -> FloatArray:
        """[card, rung]. Rows that pass the same tests are merged, and again for each part of the cards."""
        if len(self) < MANY_CARDS or passes.shape[1] < MANY_ROWS:
            return self._by_rows(passes, weight, span)
        cards, used = self.over_used_cuts()
        passes = passes[used]
        kind, example = distinct_columns(np.packbits(passes, axis=0), 256)
        passes, merged = passes.take(example, axis=1), np.bincount(kind, weight).astype(float)
        parts = chunks(len(self), -(-len(self) // 4))
        return np.concatenate([cards.take(part)._by_kinds(passes, merged, span) for part in parts])

    def _by_rows(self, passes: BoolArray, weight: FloatArray | None, span: int) -> FloatArray:
        found, weights = np.empty((len(self), span)), weight
        for part, totals in self.totals(passes):
            bins = totals.astype(np.intp)
            bins += (np.arange(len(totals)) * span - self.lowest[part])[:, None]
            if weights is not None and len(weights) < bins.size:
                weights = np.tile(weights, len(totals))  # once, since no later batch is larger
            each = None if weights is None else weights[: bins.size]
            found[part] = np.bincount(bins.ravel(), each, len(totals) * span).reshape(-1, span)
        return found


def as_amounts(points: IntArray, slope: FloatArray | float) -> FloatArray:
    """Points in a quantity's own units, such that 3 points of 0.1 are 0.3 and not a hair more."""
    distinct, which = np.unique(points * slope, return_inverse=True)
    return np.array([float(f"{each:.15g}") for each in distinct])[which]


def row_blocks(passing: Bits, n_rows: int, size: int = 0) -> Iterator[tuple[slice, BoolArray]]:
    """Runs of rows, each with [cut, row] its part of these bitsets."""
    for rows in chunks(n_rows, size or ROWS_AT_ONCE):
        yield rows, unpack(np.ascontiguousarray(passing[:, words_of(rows)]), rows.stop - rows.start)


def words_of(rows: slice) -> slice:
    return slice(rows.start // 64, -(-rows.stop // 64))

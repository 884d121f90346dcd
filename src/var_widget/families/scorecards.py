"""Scorecards answer from two tables: which rows each card calls positive, and its rows at each total."""

import copy
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from var_widget.arrays import Array, BoolArray, FloatArray, IntArray, chunks, digest, distinct_columns
from var_widget.core.effects.backend import EffectsBackend, Target
from var_widget.core.family import ModelView
from var_widget.core.value_range import ValueRange
from var_widget.data.quantity import Residual
from var_widget.data.rows import Rows
from var_widget.data.schema import Schema
from var_widget.data.scores import Cells, Loss, Threshold
from var_widget.families.by_cuts import CutFamily
from var_widget.families.scorecard_effects import ByAmounts, ByTotals
from var_widget.scorecards.amounts import Switching, residual_sums
from var_widget.scorecards.cards import TOTALS_AT_ONCE, Cards, as_amounts, class_scores, row_blocks, words_of
from var_widget.scorecards.held import HeldCards
from var_widget.scorecards.scorecard import Scorecard
from var_widget.trees.bitsets import BATCH_WORDS, Bits, pack, popcount, row_bits, unpack
from var_widget.trees.row_kinds import row_kinds


class ScorecardFamily(CutFamily):
    traits = ("n_tests", "n_features")

    def __init__(
        self, cards: Cards, schema: Schema, classes: Array, positive: int, cutoffs: IntArray | None = None
    ) -> None:
        """A card predicts class `positive` from its cutoff in points, by default from a risk of a half."""
        self.source, self.schema, self.classes, self.positive = cards, schema, classes, positive
        self.features, self.layouts, self.missing_codes = schema.features, schema.layouts, schema.missing
        self.total, self.cards = len(cards), cards  # `cards` are those held
        self.negative = (1 - positive) % len(classes)  # a quantity's one class is both
        if self.is_quantity:
            cutoffs = cards.lowest
        self.source_cutoffs = (
            cards.cutoffs(positive, Threshold(positive, 0.5)) if cutoffs is None else cutoffs
        )

    @property
    def cutoffs(self) -> IntArray:
        return self.source_cutoffs[self.indices_at(None)]

    def take(self, positions: IntArray) -> "ScorecardFamily":
        taken = copy.copy(self)
        taken.indices, taken.cards = self.indices_at(positions), self.cards.take(positions)
        return taken

    def with_threshold(self, threshold: Threshold) -> "ScorecardFamily":
        moved = copy.copy(self)
        moved.threshold, moved.source_cutoffs = threshold, self.source.cutoffs(self.positive, threshold)
        return moved

    def model(self, index: int) -> Scorecard:
        cutoff = int(self.source_cutoffs[index])
        return Scorecard.among(self.source, index, self.schema, self.classes, self.positive, cutoff)

    def describe(self, index: int) -> ModelView:
        card = self.model(index)
        return ModelView(card, "scorecard", f"model {index}", scorecard=card)

    def predictions(self, rows: Rows, index: int) -> IntArray:
        return self.model(index).classify(rows)

    def trait(self, name: str) -> Array:
        counts = self.cards.sizes if name == "n_tests" else sum(map(self.uses, self.features))
        return np.asarray(counts, np.min_scalar_type(self.cards.points.shape[1]))

    def cuts_of(self, features: Collection[str]) -> BoolArray:
        return np.array([cut.feature in features for cut in self.schema.cuts], bool)

    def uses(self, feature: str) -> Array:
        return (self.cards.keeping(self.cuts_of([feature])).sizes > 0).astype(np.uint8)

    def passing(self, rows: Rows) -> Bits:
        """For each cut, the rows that pass it."""
        return row_bits(self.schema, rows).meeting[1::2]

    def check(self, rows: Rows) -> None:
        self.passing(rows)

    # Questions about predictions.

    def _positives(self, rows: Rows) -> Bits:
        """For each card, the rows for which it predicts the positive class."""
        if self.is_quantity:
            every = pack(np.ones((1, len(rows)), bool))
            return np.broadcast_to(every, (len(self), every.shape[1]))
        cutoffs = self.cutoffs

        def predict() -> Bits:
            found = np.empty((len(self), -(-len(rows) // 64)), np.uint64)
            # A cutoff beyond a card's totals is brought to their edge, so that it fits their narrow type.
            near = cutoffs.clip(-self.cards.span, self.cards.span)[:, None]
            for part, some, totals in self.cards.tiles(self.passing(rows), len(rows)):
                found[part, words_of(some)] = pack(totals >= near[part].astype(totals.dtype))
            return found

        return rows.derived((self.cards, self.schema, cutoffs.tobytes()), predict)

    def tally(self, rows: Rows, hits: BoolArray, *, covered: bool = False) -> Array:
        packed, positives = pack(hits), self._positives(rows)
        words = np.flatnonzero(packed.any(axis=0))  # a small subset of the rows touches few
        wanted, otherwise = packed[self.positive, words], packed[self.negative, words]
        present = row_bits(self.schema, rows).meeting_present.take(words, axis=1) if covered else None
        weight, at_once = rows.weight, BATCH_WORDS
        if weight is not None:
            weight = np.pad(weight, (0, -len(rows) % 64)).reshape(-1, 64)[words].ravel()
            at_once *= 128  # `_sums` builds its tables anew for each batch
        found = np.zeros(len(self), rows.tally_type(int(hits.any(axis=0).sum())))
        for part in chunks(len(self), max(1, at_once // max(1, len(words)))):
            counted = positives[part].take(words, axis=1)
            counted &= wanted ^ otherwise
            counted ^= otherwise
            if present is not None:
                for tests, points in zip(self.cards.tests[part].T, self.cards.points[part].T, strict=True):
                    lines = tests[points != 0]
                    counted[points != 0] &= present[2 * lines] | present[2 * lines + 1]
            found[part] = popcount(counted) if weight is None else _sums(counted, weight)
        return found

    def says(self, rows: Rows) -> Bits:
        positives = self._positives(rows)
        sides = {self.positive: positives, self.negative: positives ^ pack(np.ones(len(rows), bool))}
        return np.stack([sides[label] for label in range(len(self.classes))], axis=1)

    def tally_subsets(
        self, rows: Rows, hits: BoolArray, subsets: Sequence[IntArray], *, covered: bool = False
    ) -> Iterator[Array]:
        for subset in subsets:
            own = np.zeros_like(hits)
            own[:, subset] = hits[:, subset]
            yield self.tally(rows, own, covered=covered).astype(rows.tally_type(len(subset)))

    def sum_over(self, rows: Rows, values: Array) -> Array:
        otherwise = values[self.negative]
        gained = _sums(self._positives(rows), values[self.positive] - otherwise)
        return gained + otherwise.sum(dtype=values.dtype)

    def flips(self, before: Rows, after: Rows, label: int) -> Array:
        lacking, having = (before, after) if label == self.positive else (after, before)
        moved = self._positives(having) & ~self._positives(lacking)
        found = popcount(moved) if before.weight is None else _sums(moved, before.weight)
        return found.astype(before.tally_type(len(before)))

    def votes(self, rows: Rows, positions: IntArray | None = None) -> IntArray:
        asked, positives = np.arange(len(self)) if positions is None else positions, self._positives(rows)
        votes = np.zeros((2, len(rows)), np.int64)
        for part in chunks(len(asked), np.iinfo(np.uint8).max):
            for some in chunks(len(rows), 1 << 12):
                said = unpack(positives[asked[part], words_of(some)], some.stop - some.start)
                votes[self.positive, some] += said.view(np.uint8).sum(axis=0, dtype=np.uint8)
        votes[1 - self.positive] = len(asked) - votes[self.positive]
        return votes[: len(self.classes)]

    def switch_rise(self, rows: Rows, features: Collection[str]) -> Array:
        """A row keeps its points from the other features, and takes those from these features of another."""
        cuts, rise = self.cuts_of(features), np.zeros(len(self))
        users = np.flatnonzero(self.cards.keeping(cuts).sizes)
        taking, giving = (None, rows.weights()) if rows.weight is None else rows.swap_weights()
        if rows.target is not None:
            compute = partial(Switching.of, self.passing(rows), rows.target, *rows.swap_weights())
            rise[users] = rows.derived((self.schema, "switching"), compute).rise(self.cards.take(users), cuts)
            return rows.without_noise(rise)
        if len(users):
            cards, passing = self.cards.take(users), self.passing(rows)
            kept, given = cards.keeping(~cuts), cards.keeping(cuts)
            staying = kept.histogram(passing, 1 * (rows.y == self.positive), taking)
            # The rows are of few kinds as far as these features go.
            kind, example = distinct_columns(unpack(each, len(rows)) for each in passing[cuts])
            of_kinds = pack(passing.view(np.uint8)[:, example // 8] & (128 >> example % 8) > 0)
            offered: Array = np.bincount(kind, giving)
            donors = given.histogram(of_kinds, np.zeros_like(example), offered)[:, 0]
            below = np.pad(donors.cumsum(axis=1), ((0, 0), (1, 0)))
            needed = (self.cutoffs[users] - given.lowest)[:, None] - kept.ladder
            too_few = np.take_along_axis(below, needed.clip(0, given.span), axis=1)
            switched = np.vecdot(staying[:, 1], too_few) + np.vecdot(staying[:, 0], rows.total - too_few)
            rise[users] = switched - rows.total * self._errors(rows, taking)[users]
        return rise.astype(np.int64) if rows.weight is None else rows.without_noise(rise)

    def _errors(self, rows: Rows, weight: FloatArray | None) -> FloatArray:
        wrong = ~rows.is_class(2)
        found = self.tally(rows, wrong) if weight is None else self.sum_over(rows, wrong * weight)
        return found.astype(float)

    # Questions about scores.

    def _histogram(self, rows: Rows, mask: BoolArray) -> FloatArray:
        """[card, class, rung]: the weight of some rows at each total. No threshold changes it."""
        return rows.derived(
            (self.cards, self.schema, "histogram", digest(mask)),
            lambda: self.cards.histogram(self.passing(rows), np.where(mask, rows.y, -1), rows.weight),
        )

    def mean_loss(self, rows: Rows, loss: Loss, mask: BoolArray) -> FloatArray:
        losses = loss(self.cards.scores(self.positive))
        return np.einsum("mcr,mrc->m", self._histogram(rows, mask), losses) / rows.weight_of(mask)

    def residual_sum(self, rows: Rows, of: Residual, mask: BoolArray) -> FloatArray:
        compute = partial(residual_sums, self.cards, self.schema, rows, mask, of)
        return rows.derived((self.cards, self.schema, of, digest(mask)), compute).copy()

    def scores(self, rows: Rows) -> Iterator[FloatArray | None]:
        passes = unpack(self.passing(rows), len(rows))
        for part, totals in self.cards.totals(passes):
            yield from self._scores_at(
                self.cards.intercept[part, None] + self.cards.slope[part, None] * totals
            )

    def value_blocks(self, rows: Rows, size: int) -> Iterator[FloatArray]:
        amounts = self.cards.amounts(len(self.schema.cuts))
        for _, passes in row_blocks(self.passing(rows), len(rows), size):
            yield amounts @ passes + self.cards.intercept[:, None]

    def value_sum(self, rows: Rows, weight: Array, of: Callable[[FloatArray], Array]) -> Array:
        kinds, cards = row_kinds(self.schema, rows), self.cards
        merged = np.zeros(len(kinds), weight.dtype)
        np.add.at(merged, kinds.of_row, weight)
        batches = cards.totals(unpack(self.passing(rows), len(rows)).take(kinds.example, axis=1))
        values = (cards.intercept[part, None] + cards.slope[part, None] * totals for part, totals in batches)
        return np.concatenate([of(each.ravel()).reshape(each.shape) @ merged for each in values])

    def value_range(self, rows: Rows, positions: IntArray | None = None) -> ValueRange:
        kinds = row_kinds(self.schema, rows)
        found = super().value_range(rows.only(kinds.example), positions)
        return ValueRange(*(each[kinds.of_row] for each in vars(found).values()))

    def _scores_at(self, linear: FloatArray) -> FloatArray:
        """[..., class], from intercept plus slope times total."""
        return linear[..., None] if self.is_quantity else class_scores(linear, self.positive)

    def cells(self, rows: Rows, label: int, mask: BoolArray) -> Iterator[Cells]:
        sizes, downward = self._histogram(rows, mask), slice(None, None, -1 if label == self.positive else 1)
        score = self.cards.scores(self.positive)[..., label]
        for part in chunks(len(self), max(1, TOTALS_AT_ONCE // self.cards.span)):
            tables = (score[part], sizes[part, label], sizes[part, 1 - label])
            yield Cells(part, *(np.ascontiguousarray(each.T[downward]) for each in tables))

    def row_scores(self, row: Rows, label: int, positions: IntArray | None) -> tuple[FloatArray, Array]:
        cards = self.cards if positions is None else self.cards.take(positions)
        totals = (unpack(self.passing(row), 1)[cards.tests, 0] * cards.points).sum(axis=1)
        scores = self._scores_at(cards.intercept + cards.slope * totals)
        return np.unique(scores[:, label], return_counts=True)

    def effects(self, rows: Rows, positions: IntArray | None, target: Target) -> EffectsBackend:
        asked = self if positions is None else self.take(positions)
        if self.is_quantity:
            cards, units = asked.cards, target.units
            cards = replace(cards, intercept=units.height(cards.intercept), slope=cards.slope / units.size)
            return ByAmounts(cards, self.schema, rows, self.feature_of(rows))
        if target.proba:
            response = asked.cards.scores(self.positive)[..., target.label]
        else:
            says_positive = asked.cards.ladder >= asked.cutoffs[:, None]
            response = (says_positive == (target.label == self.positive)).astype(float)
        return ByTotals(asked.cards, response, self.schema, rows, self.feature_of(rows))

    @property
    def has_scorecards(self) -> bool:
        return True

    def scorecards(self) -> HeldCards:
        lines = np.nonzero(self.cards.points)
        points: Array = self.cards.points[lines]
        if self.is_quantity:
            points = as_amounts(points, self.cards.slope[lines[0]])
        return HeldCards(self.schema, self.positive, lines[0], self.cards.tests[lines], points)


def _sums(bits: Bits, values: Array) -> Array:
    """For each bitset, the sum of its rows' values, in their type."""
    sums = np.zeros(len(bits), values.dtype)
    for some in chunks(len(values), 1 << 11):
        # Eight rows at a time: a table holds the sum for each byte that they can make.
        eights = np.pad(values[some], (0, -(some.stop - some.start) % 8)).reshape(-1, 8)
        table = (eights @ _BITS_OF_BYTES.astype(values.dtype)).ravel()
        starts = 256 * np.arange(len(eights))
        own = bits.view(np.uint8)[:, some.start // 8 :][:, : len(eights)]
        for part in chunks(len(bits), 1 << 7):
            sums[part] += table.take(own[part] + starts, mode="wrap").sum(axis=1, dtype=values.dtype)
    return sums


_BITS_OF_BYTES = np.unpackbits(np.arange(256, dtype=np.uint8)[None], axis=0)

"""Effects of scorecards, exactly and with no predictions.

Set a feature to a level, and a row's total is the level's points plus the row's own from the other features.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from var_widget.arrays import BoolArray, FloatArray, IntArray
from var_widget.core.effects.axes import Axis
from var_widget.core.effects.backend import EffectsBackend
from var_widget.core.effects.lines import Lines
from var_widget.data.rows import Rows
from var_widget.data.schema import Schema
from var_widget.families.by_cuts import level_passes
from var_widget.scorecards.cards import Cards, row_blocks
from var_widget.trees.bitsets import popcount, row_bits


class _ByPoints(EffectsBackend):
    schema: Schema

    def __init__(self, cards: Cards, schema: Schema, rows: Rows, feature_of: Mapping[str, str]) -> None:
        self.cards, self.schema, self.rows = cards, schema, rows
        self.features, self.missing_codes, self.feature_of = schema.features, schema.missing, feature_of
        self.n_models, self._passing = len(cards), row_bits(schema, rows).meeting[1::2]

    def _split(self, axes: Sequence[Axis]) -> tuple[IntArray, Cards, IntArray]:
        """The cards that test these features, those cards without them, and [card, level] their points."""
        cuts = np.array([cut.feature in {axis.feature for axis in axes} for cut in self.schema.cuts], bool)
        users = np.flatnonzero(self.cards.keeping(cuts).sizes)
        cards, points = self.cards.take(users), np.zeros((len(users), 1), np.intp)
        for axis in axes:
            passes = np.zeros((len(cuts), len(axis)), bool)
            own, settings = level_passes(self.schema, self.rows, axis)
            passes[own] = settings.T
            earned = np.einsum("cl,clv->cv", cards.points, passes[cards.tests])
            points = (points[:, :, None] + earned[:, None]).reshape(len(users), points.shape[1] * len(axis))
        return users, cards.keeping(~cuts), points

    def mean(self, axes: Sequence[Axis]) -> FloatArray:
        return self.model_lines(axes).values().mean(axis=1)


class ByAmounts(_ByPoints):
    """For a quantity. A level adds the same amount to every row."""

    def _parts(self, axes: Sequence[Axis]) -> tuple[FloatArray, FloatArray]:
        """[card, level] the prediction but for the other features, and [card, cut] what those add."""
        users, _, points = self._split(axes)
        levels = np.tile(self.cards.intercept[:, None], points.shape[1])
        levels[users] += self.cards.slope[users, None] * points
        others = [cut.feature not in {axis.feature for axis in axes} for cut in self.schema.cuts]
        return levels, self.cards.amounts(len(others)).toarray() * others

    def model_lines(self, axes: Sequence[Axis]) -> Lines:
        levels, rest = self._parts(axes)
        return Lines.of(levels.T + rest @ self._passing_shares, 1)

    @cached_property
    def _passing_shares(self) -> FloatArray:
        """For each cut, the share of the rows that pass it, by weight."""
        if (weight := self.rows.weight) is None:
            return popcount(self._passing) / len(self.rows)
        blocks = row_blocks(self._passing, len(self.rows))
        return np.sum([passes @ weight[rows] for rows, passes in blocks], axis=0) / self.rows.total

    def row_lines(self, axis: Axis) -> Lines:
        levels, rest = self._parts([axis])
        own = np.concatenate(
            [rest.mean(axis=0) @ passes for _, passes in row_blocks(self._passing, len(self.rows))]
        )
        return Lines.of((levels[0] + (levels - levels[0]).mean(axis=0))[:, None] + own, 1)

    def ever_falls(self, axis: Axis, rising: bool) -> BoolArray:
        users, _, points = self._split([axis])
        falls = np.zeros(self.n_models, bool)
        falls[users] = (np.diff(points[:, : axis.n_ordered]) * (1 if rising else -1) < 0).any(axis=1)
        return falls


class ByTotals(_ByPoints):
    def __init__(
        self, cards: Cards, response: FloatArray, schema: Schema, rows: Rows, feature_of: Mapping[str, str]
    ) -> None:
        """`response` is [card, rung]: what a line measures at each total."""
        super().__init__(cards, schema, rows, feature_of)
        self.response = response

    def _rest_counts(self, axes: Sequence[Axis], rest: Cards, by_weight: bool = True) -> FloatArray:
        """[card, rung]: the weight of the rows at each total, or their number."""
        features, weight = frozenset(axis.feature for axis in axes), self.rows.weight if by_weight else None
        return self.rows.derived(
            (self.cards, self.schema, features, weight is None),
            lambda: rest.histogram(self._passing, np.zeros(len(self.rows), np.int8), weight)[:, 0],
        )

    def _at(self, users: IntArray, totals: IntArray) -> FloatArray:
        """[card, k]: the response of some cards at these totals."""
        rungs = (totals - self.cards.lowest[users, None]).clip(max=self.cards.span - 1)
        return self.response.take(rungs + users[:, None] * self.cards.span)

    def model_lines(self, axes: Sequence[Axis]) -> Lines:
        users, rest, points = self._split(axes)
        flat = np.vecdot(self._rest_counts([], self.cards), self.response)
        table, counts = np.tile(flat, (points.shape[1], 1)), self._rest_counts(axes, rest)
        for level, earned in enumerate(points.T):
            table[level, users] = np.vecdot(counts, self._at(users, rest.ladder + earned[:, None]))
        return Lines.of(table, self.rows.total)

    def row_lines(self, axis: Axis) -> Lines:
        users, rest, points = self._split([axis])
        others = np.setdiff1d(np.arange(self.n_models), users)
        table = np.zeros((len(axis), len(self.rows)))
        for part, rows, totals in self.cards.take(others).tiles(self._passing, len(self.rows)):
            table[:, rows] += self._at(others[part], totals).sum(axis=0)
        for part, rows, totals in rest.tiles(self._passing, len(self.rows)):
            # A card gives the same points at many levels, and is asked once for them all.
            same = points[part, :, None] == points[part, None]
            card, level = np.nonzero(same.argmax(axis=2) == np.arange(len(axis)))
            found = self._at(users[part][card], totals[card] + points[part][card, level, None])
            table[:, rows] += same[card, level].T.astype(float) @ found
        return Lines.of(table, self.n_models)

    def ever_falls(self, axis: Axis, rising: bool) -> BoolArray:
        users, rest, points = self._split([axis])
        occurs, falls = self._rest_counts([axis], rest, by_weight=False) > 0, np.zeros(self.n_models, bool)
        levels = points.T[: axis.n_ordered][:: 1 if rising else -1]
        for before, after in pairwise(self._at(users, rest.ladder + each[:, None]) for each in levels):
            falls[users] |= (occurs & (after < before)).any(axis=1)
        return falls

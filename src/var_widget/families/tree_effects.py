"""Effects of trees, exactly and with no predictions.

Set a feature to a level, and a row reaches a leaf if the level meets the leaf's conditions on that
feature, and the row meets the others. So every line is a sum over leaves.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from var_widget.arrays import Array, BoolArray, FloatArray, IntArray, chunks, distinct_columns
from var_widget.core.effects.axes import Axis
from var_widget.core.effects.backend import EffectsBackend, Target
from var_widget.core.effects.lines import TOLERANCE, Lines
from var_widget.data.rows import Rows
from var_widget.families.by_cuts import level_passes
from var_widget.families.leaf_sums import LeafSums
from var_widget.trees.bitsets import RowBits, pack, popcount, unpack
from var_widget.trees.forest import ALWAYS, Forest
from var_widget.trees.graph import LEAF
from var_widget.trees.leaf_pairs import has_pair
from var_widget.trees.root_subtrees import RootSubtrees


class ByLeaves(EffectsBackend):
    def __init__(self, family: LeafSums, rows: Rows, positions: IntArray | None, target: Target) -> None:
        if positions is not None and family.are_few(len(positions)):
            family, positions = family.take(positions), None
        self.family, self.rows, self.positions, self.target = family, rows, positions, target
        self.features, self.n_models = family.features, len(family if positions is None else positions)
        self.schema, self.missing_codes, self.feature_of = (
            family.schema,
            family.missing_codes,
            family.feature_of(rows),
        )
        if self.n_models == 1:
            self.held = _leaves_of(family.forest, int(family.indices_at(positions)[0]))
            holders = np.ones(len(self.held))
        else:
            holders = family.leaf_weights(positions)
            self.held, holders = np.flatnonzero(holders), holders[holders > 0]
        response = self._response(self.held)
        # Only the leaves that add something to a line.
        self.live, self.response = self.held[response != 0], response[response != 0]
        self.weights = holders[response != 0] * self.response

    def _response(self, leaves: IntArray) -> FloatArray:
        if self.target.proba:
            return self.target.response(self.family.leaf_scores[leaves])
        return (self.family.leaves.label[leaves] == self.target.label).astype(np.float64)

    @cached_property
    def halves(self) -> RootSubtrees:
        return RootSubtrees.of(self.family.folding, self.positions)

    def _split(self, leaves: IntArray, axes: Sequence[Axis]) -> tuple[list[BoolArray], IntArray]:
        """For each axis, [level, leaf] whether the level meets the leaf; and the leaves' other literals."""
        rest, admitted = self.family.leaves.literals[leaves], []
        for axis in axes:
            cuts, passes = level_passes(self.family.schema, self.rows, axis)
            meets = np.ones((len(axis), 2 * len(self.family.schema.cuts) + 1), bool)
            meets[:, 2 * cuts], meets[:, 2 * cuts + 1] = ~passes, passes
            admitted.append(np.logical_and.reduce(meets[:, rest.T], axis=1))
            without = np.append(np.arange(meets.shape[1] - 1), ALWAYS)
            without[2 * cuts] = without[2 * cuts + 1] = ALWAYS
            rest = without[rest]
        return admitted, rest

    def _counted(self, axes: Sequence[Axis]) -> tuple[list[BoolArray], Array]:
        """As `_split` for the live leaves, with the weight of the rows that meet the other literals."""
        admitted, rest = self._split(self.live, axes)
        if self.rows.weight is not None:
            return admitted, self.family.kinds(self.rows).sums(rest, self.rows.weight[None])[:, 0]
        counts = np.empty(len(rest), np.int64)
        for part, reach in self.family.bits(self.rows).reach(rest):
            counts[part] = popcount(reach)
        return admitted, counts

    def mean(self, axes: Sequence[Axis]) -> FloatArray:
        (first, *second), counts = self._counted(axes)
        weighted = first * (counts * self.weights)
        total = weighted @ second[0].T.astype(np.float64) if second else weighted.sum(axis=1)
        return total.ravel() / (self.rows.total * self.n_models)

    def model_lines(self, axes: Sequence[Axis]) -> Lines:
        if self.n_models == 1:
            return Lines.of(self.mean(axes)[:, None], 1)
        (first, *second), counts = self._counted(axes)
        admitted = [a & b for a in first for b in second[0]] if second else first
        whole = not self.target.proba and self.rows.weight is None
        # Signed, since lines are subtracted.
        values = np.zeros(
            len(self.family.leaves), np.min_scalar_type(-len(self.rows) - 1) if whole else float
        )
        halves, sizes, below = self.halves, counts * self.response, []
        for meets in admitted:
            values[self.live] = meets * sizes
            below.append(halves.fold(values))
        table = np.array(below)
        return Lines(
            self.n_models, len(table), self.rows.total, lambda which: halves.sums(table, which), table.nbytes
        )

    def _spread(self, weights: FloatArray, literals: IntArray) -> FloatArray:
        """[level, kind]: the total of `weights[level, leaf]` over the leaves that the kind of row meets."""
        kinds = self.family.kinds(self.rows)
        # Many leaves differ only in the conditions that were taken out.
        literals, which = np.unique(np.sort(literals, axis=1), axis=0, return_inverse=True)
        merged = np.array([np.bincount(which.ravel(), each, len(literals)) for each in weights])
        total = np.zeros((len(weights), len(kinds)))
        for part, reached in kinds.reach(literals):
            total += merged[:, part] @ reached.astype(np.float64)
        return total

    @cached_property
    def _votes(self) -> FloatArray:
        return self._spread(self.weights[None], self.family.leaves.literals[self.live])[0]

    def row_lines(self, axis: Axis) -> Lines:
        # Only the leaves that test the feature move a row away from the vote that it already has.
        moving = self.family.tests([axis.feature])[self.live].any(axis=1)
        (admitted,), rest = self._split(self.live[moving], [axis])
        table = self._spread(admitted * self.weights[moving], rest)
        own = self._spread(self.weights[None, moving], self.family.leaves.literals[self.live[moving]])
        table += self._votes - own
        ends = self.response.min(initial=0), self.response.max(initial=0)
        table = table.clip(*np.multiply(ends, self.n_models))
        return Lines.of(table, self.n_models).some(self.family.kinds(self.rows).of_row)

    def ever_falls(self, axis: Axis, rising: bool) -> BoolArray:
        halves, (cuts, settings) = self.halves, level_passes(self.family.schema, self.rows, axis)
        kinds = self.family.kinds(self.rows)
        passes = unpack(kinds.bits.meeting[1::2], len(kinds))
        passes[cuts] = False
        bits = _bits_of(passes[:, distinct_columns(passes)[1]])
        (admitted,), rest = self._split(self.held, [axis])
        if self.target.proba:
            return self._score_falls(axis, admitted[: axis.n_ordered][:: 1 if rising else -1], rest, bits)
        gives = self.family.leaves.label[self.held] == self.target.label
        steps = [(low, low + 1) if rising else (low + 1, low) for low in range(axis.n_ordered - 1)]

        # A row stays in one half of a tree, unless the step changes the outcome of the root's own cut.
        forest, indices = self.family.forest, self.family.indices_at(self.positions)
        root_cut = forest.layers[0].cut[forest.options_at(0, indices)]
        crossing = [np.flatnonzero(np.isin(root_cut, cuts[settings[a] != settings[b]])) for a, b in steps]

        falls, within = np.zeros(self.n_models, bool), np.zeros(halves.size, bool)
        rows = np.zeros(len(self.family.leaves), np.uint64)

        def reached(word: Array, leaves: BoolArray) -> Array:
            rows[self.held] = word * leaves
            return halves.fold(rows, np.bitwise_or)

        for column in bits.meeting.T:
            word = np.bitwise_and.reduce(column[rest], axis=1, initial=column[ALWAYS])
            for step, (start, end) in enumerate(steps):
                had, lost = reached(word, admitted[start] & gives), reached(word, admitted[end] & ~gives)
                within |= (had & lost) != 0
                trees = crossing[step] = crossing[step][~falls[crossing[step]]]
                for part in chunks(len(trees)):
                    falls[trees[part]] = (halves.sums(had, trees[part]) & halves.sums(lost, trees[part])) != 0
        return falls | halves.sums(within, slice(None))

    def _score_falls(self, axis: Axis, admitted: BoolArray, rest: IntArray, bits: RowBits) -> BoolArray:
        """Whether a step takes some row to a leaf of lower score. The arrays are of the held leaves."""
        family, score = self.family, self._response(self.held)
        leaving, entering = pack(admitted[:-1].T), pack(admitted[1:].T)

        def fall(*leaves: IntArray) -> BoolArray:
            a, b = np.searchsorted(self.held, np.array(leaves))
            high, low = np.where(score[a] > score[b], [a, b], [b, a])
            found = (leaving[high] & entering[low]).any(axis=1) & (score[high] - score[low] > TOLERANCE)
            pairs = np.flatnonzero(found)
            for part, reach in bits.reach(np.hstack([rest[a[pairs]], rest[b[pairs]]])):
                found[pairs[part]] = reach.any(axis=1)
            return found

        folding = family.folding if self.positions is None else family.take(self.positions).folding
        return has_pair(folding, np.asarray(family.tests([axis.feature]).any(axis=1)), fall)


def _leaves_of(forest: Forest, index: int) -> IntArray:
    """In ascending order. For one tree, a walk is much cheaper than building its folding."""
    leaves: list[int] = []
    waiting: list[tuple[int, Any]] = [(0, index)]
    while waiting:
        depth, slot = waiting.pop()
        layer, option = forest.layers[depth], forest.options_at(depth, slot)
        if layer.cut[option] == LEAF:
            leaves.append(int(layer.yes[option]))
        else:
            waiting += [(depth + 1, child) for child in forest.children(depth, option, slot)]
    return np.sort(leaves)


def _bits_of(passes: BoolArray) -> RowBits:
    """Bitsets for rows of which only [cut, row] the outcomes are known."""
    both = np.stack([~passes, passes], axis=1).reshape(-1, passes.shape[1])
    meeting = pack(np.vstack([both, np.ones(passes.shape[1], bool)]))
    return RowBits(meeting, meeting, np.zeros((0, passes.shape[1]), bool))

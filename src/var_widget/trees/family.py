"""Trees answer every question leaf by leaf, then fold or unfold."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from var_widget.arrays import Array, BoolArray, FloatArray, IntArray, chunks, ranges
from var_widget.data.family import Family
from var_widget.data.rows import Rows
from var_widget.data.schema import Schema
from var_widget.trees.bitsets import RowBits, pack, popcount, row_bits, unpack
from var_widget.trees.folding import Folding, fold_all, fold_some
from var_widget.trees.forest import ALWAYS, Forest
from var_widget.trees.graph import LEAF
from var_widget.trees.subsets import subset_batches
from var_widget.trees.tree import Tree


class TreeFamily(Family):
    def __init__(
        self,
        forest: Forest,
        schema: Schema,
        classes: Array,
        train: Rows | None,
        ranks: IntArray | None = None,
    ) -> None:
        self.forest, self.schema, self.classes, self.train, self.ranks = forest, schema, classes, train, ranks
        self.leaves, self.total = forest.leaves, forest.size
        self.features, self.layouts = schema.features, schema.layouts
        self.traits = ("n_leaves", "depth", "n_features")
        self.traits += ("min_leaf_rows",) * (train is not None)
        self.traits += ("objective",) * (forest.objective is not None)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "folding"}

    @cached_property
    def folding(self) -> Folding:
        return fold_all(self.forest) if self.ranks is None else fold_some(self.forest, self.ranks)

    @cached_property
    def literal_feature(self) -> IntArray:
        """[leaf, step]: the position in `features` of what each literal tests, or -1 for padding."""
        return np.append(np.repeat(self.schema.feature_of_cut, 2), -1).astype(np.int32)[self.leaves.literals]

    @property
    def idle(self) -> Collection[str]:
        raw = self.layouts[0] if self.schema.inputs else ()
        return set(raw).difference(self.features, (cut.column for cut in self.schema.cuts))

    def bits(self, rows: Rows) -> RowBits:
        return row_bits(self.schema, rows)

    def take(self, positions: IntArray) -> "TreeFamily":
        return TreeFamily(self.forest, self.schema, self.classes, self.train, self.ranks_at(positions))

    def best(self, k: int) -> IntArray | None:
        if self.forest.objective is None:
            return None
        roots, order = self.forest.layers[0], np.argsort(self.forest.objective, kind="stable")
        sizes, taken = roots.state_size[order], np.empty(len(order), np.int64)
        taken[order] = np.clip(k - (np.cumsum(sizes) - sizes), 0, sizes)
        return ranges(roots.state_start[:-1], taken)

    def model(self, rank: int) -> Tree:
        cut, yes, no = list[int](), list[int](), list[int]()
        slots: IntArray = np.array([rank])
        for depth, layer in enumerate(self.forest.layers):
            options = self.forest.options_at(depth, slots)
            split = layer.cut[options] != LEAF
            child = len(cut) + len(slots) + 2 * (np.cumsum(split) - 1)
            cut += layer.cut[options].tolist()
            yes += np.where(split, child, self.leaves.label[np.where(split, 0, layer.yes[options])]).tolist()
            no += np.where(split, child + 1, LEAF).tolist()
            if not split.any():
                break
            slots = np.column_stack(self.forest.children(depth, options[split], slots[split])).ravel()
        return Tree.grown(self.schema, self.classes, cut, yes, no, self.train)

    def predictions(self, rows: Rows, rank: int) -> IntArray:
        return self.model(rank).classify(rows)

    def trait(self, name: str) -> Array:
        fold, leaves = self.folding.fold, self.leaves
        if name == "objective":
            assert self.forest.objective is not None
            if self.ranks is None:
                return np.repeat(self.forest.objective, self.forest.layers[0].state_size)
            held = np.diff(np.searchsorted(self.ranks, self.forest.layers[0].state_start))
            return np.repeat(self.forest.objective, held)
        if name == "n_leaves":
            most = min(2 ** int(leaves.depth.max()), len(leaves))
            return fold(np.ones(len(leaves), np.min_scalar_type(most)))
        if name == "depth":
            return fold(_narrow(leaves.depth), np.maximum)
        if name == "min_leaf_rows":
            assert self.train is not None
            every = np.ones((len(self.classes), len(self.train)), bool)
            return fold(_narrow(self.leaf_tally(self.train, every)), np.minimum)
        return self._n_features()

    def _n_features(self) -> IntArray:
        count = np.zeros(len(self), np.min_scalar_type(len(self.features)))
        for word in chunks(len(self.features), 64):
            bit = np.zeros(len(self.features) + 1, np.uint64)
            bit[word] = np.uint64(1) << np.arange(word.stop - word.start, dtype=np.uint64)
            masks = np.bitwise_or.reduce(bit[self.literal_feature], axis=1)
            count += np.bitwise_count(self.folding.fold(_narrow(masks), np.bitwise_or))
        return count

    def tests(self, features: Collection[str]) -> BoolArray:
        """[leaf, step]: whether the literal tests one of these features."""
        return np.array([*(feature in features for feature in self.features), False])[self.literal_feature]

    def uses(self, feature: str) -> Array:
        return self.folding.fold(np.array(self.tests([feature]).any(axis=1), np.uint8), np.maximum)

    def missing(self, rows: Rows) -> BoolArray:
        return self.bits(rows).missing

    def leaf_tally(self, rows: Rows, hits: BoolArray, covered: bool = False) -> IntArray:
        """`tally` for each leaf."""
        counts, packed = np.zeros(len(self.leaves), np.int64), pack(hits)
        live = np.flatnonzero(np.asarray(hits.any(axis=1))[self.leaves.label])
        for part, reach in self.bits(rows).reach(self.leaves.literals[live], covered):
            reach &= packed[self.leaves.label[live[part]]]
            counts[live[part]] = popcount(reach)
        return counts

    def tally(self, rows: Rows, hits: BoolArray, *, covered: bool = False) -> IntArray:
        most = int(hits.any(axis=0).sum())
        return self.folding.fold(self.leaf_tally(rows, hits, covered).astype(np.min_scalar_type(most)))

    def tally_subsets(
        self, rows: Rows, hits: BoolArray, subsets: Sequence[IntArray], *, covered: bool = False
    ) -> Iterator[IntArray]:
        bits, packed = self.bits(rows), pack(hits)
        for batch in subset_batches(subsets, len(self.leaves)):
            meeting = batch.regroup(bits.meeting_present if covered else bits.meeting)
            wanted, counts = batch.regroup(packed), np.empty((len(batch.sizes), len(self.leaves)), np.uint32)
            for part, reach in replace(bits, meeting=meeting).reach(self.leaves.literals):
                reach &= wanted[self.leaves.label[part]]
                counts[:, part] = batch.popcount(reach)
            for of_leaves, size in zip(counts, batch.sizes, strict=True):
                yield self.folding.fold(of_leaves.astype(np.min_scalar_type(size)))

    def weigh(self, rows: Rows, weights: Array) -> Array:
        sums = np.zeros(len(self.leaves), weights.dtype)
        for label, of_label in enumerate(weights):
            leaves = np.flatnonzero(self.leaves.label == label)
            for part, reach in self.bits(rows).reach(self.leaves.literals[leaves]):
                sums[leaves[part]] = np.einsum("lr,r->l", unpack(reach, len(rows)), of_label)
        return self.folding.fold(sums)

    def leaf_weights(self, positions: IntArray | None = None) -> FloatArray:
        """How many of the models at these ascending positions hold each leaf."""
        if positions is None:
            return self._all_leaf_weights
        if 0 < len(positions) * 64 < len(self):
            return self.take(positions).leaf_weights()
        chosen = np.zeros(len(self), bool)
        chosen[positions] = True
        return self.folding.unfold(chosen)

    @cached_property
    def _all_leaf_weights(self) -> FloatArray:
        return self.folding.unfold(np.ones(len(self), bool))

    def votes(self, rows: Rows, positions: IntArray | None = None) -> IntArray:
        weights, votes = self.leaf_weights(positions), np.zeros((len(self.classes), len(rows)))
        # The first class gets what is left over.
        for label in range(1, len(self.classes)):
            leaves = np.flatnonzero((self.leaves.label == label) & (weights > 0))
            for part, reach in self.bits(rows).reach(self.leaves.literals[leaves]):
                votes[label] += np.einsum("l,lr->r", weights[leaves[part]], unpack(reach, len(rows)))
        votes[0] = len(self if positions is None else positions) - votes.sum(axis=0)
        return votes.astype(np.int64)

    def leaf_errors(self, rows: Rows) -> IntArray:
        """How many rows each leaf gets wrong."""
        n_classes = len(self.classes)
        return rows.derived((self.leaves, "errors"), lambda: self.leaf_tally(rows, ~rows.is_class(n_classes)))

    def leaf_switched(self, rows: Rows, features: Collection[str]) -> IntArray:
        """`switched` for each leaf: the donor meets its conditions on the features, the receiver the rest."""
        bits, wrong = self.bits(rows), pack(~rows.is_class(len(self.classes)))
        on_features, counts = self.tests(features), self.leaf_errors(rows) * (len(rows) - 1)
        moved = np.flatnonzero(on_features.any(axis=1))
        literals, on_features = self.leaves.literals[moved], on_features[moved]
        # Sorting gathers the padding in the same steps, which are then skipped.
        donors = bits.reach(np.sort(np.where(on_features, literals, ALWAYS), axis=1))
        receivers = bits.reach(np.sort(np.where(on_features, ALWAYS, literals), axis=1))
        for (part, donor), (_, receiver) in zip(donors, receivers, strict=True):
            leaves = moved[part]
            receiver &= wrong[self.leaves.label[leaves]]
            counts[leaves] = popcount(donor) * popcount(receiver) - self.leaf_errors(rows)[leaves]
        return counts

    def switched(self, rows: Rows, features: Collection[str]) -> IntArray:
        pairs = len(rows) * (len(rows) - 1)
        return self.folding.fold(self.leaf_switched(rows, features).astype(np.min_scalar_type(pairs)))


def _narrow(values: IntArray) -> IntArray:
    return values.astype(np.min_scalar_type(int(values.max())))

"""Trees answer every question leaf by leaf, then fold or unfold."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from var_widget.arrays import Array, BoolArray, FloatArray, IntArray, chunks, on_grid, ranges
from var_widget.data.family import Family
from var_widget.data.rows import Rows
from var_widget.data.schema import Schema
from var_widget.data.scores import Cells, Loss, Threshold
from var_widget.trees.bitsets import RowBits, pack, popcount, row_bits
from var_widget.trees.folding import Folding, fold_all, fold_some
from var_widget.trees.forest import ALWAYS, Forest
from var_widget.trees.graph import LEAF
from var_widget.trees.leaf_lists import leaf_lists
from var_widget.trees.row_kinds import RowKinds, row_kinds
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
        self.traits = ("n_leaves", "n_tests", "depth", "n_features")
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

    def kinds(self, rows: Rows) -> RowKinds:
        return row_kinds(self.schema, rows)

    def take(self, positions: IntArray) -> "TreeFamily":
        some = self._copy(without=("folding", "_all_leaf_weights"))
        some.ranks = self.ranks_at(positions)
        return some

    def with_threshold(self, threshold: Threshold) -> "TreeFamily":
        """Only the leaves' labels change, so the folding is shared."""
        labels, folding = threshold.classify(self.leaf_scores), self.folding
        moved = self._copy()
        moved.threshold, moved.leaves, moved.folding = threshold, replace(self.leaves, label=labels), folding
        return moved

    def _copy(self, without: Collection[str] = ()) -> "TreeFamily":
        """With what has been worked out so far, which `copy.copy` would drop as a pickle does."""
        twin = object.__new__(type(self))
        vars(twin).update({name: value for name, value in vars(self).items() if name not in without})
        return twin

    def best(self, k: int) -> IntArray | None:
        if self.forest.objective is None:
            return None
        roots, order = self.forest.layers[0], np.argsort(self.forest.objective, kind="stable")
        sizes, taken = roots.state_size[order], np.empty(len(order), np.int64)
        taken[order] = np.clip(k - (np.cumsum(sizes) - sizes), 0, sizes)
        return ranges(roots.state_start[:-1], taken)

    def model(self, rank: int) -> Tree:
        tree, threshold = self.fitted_tree(rank), self.threshold
        return tree.with_threshold(threshold.value, self.classes[threshold.label]) if threshold else tree

    def fitted_tree(self, rank: int) -> Tree:
        """With its own labels, whatever the threshold."""
        labels = self.forest.leaves.label
        cut, yes, no = list[int](), list[int](), list[int]()
        slots: IntArray = np.array([rank])
        for depth, layer in enumerate(self.forest.layers):
            options = self.forest.options_at(depth, slots)
            split = layer.cut[options] != LEAF
            child = len(cut) + len(slots) + 2 * (np.cumsum(split) - 1)
            cut += layer.cut[options].tolist()
            yes += np.where(split, child, labels[np.where(split, 0, layer.yes[options])]).tolist()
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
        if name == "n_tests":
            return self.trait("n_leaves") - 1
        if name == "depth":
            return fold(_narrow(leaves.depth), np.maximum)
        if name == "min_leaf_rows":
            assert self.train is not None
            reached = self.bits(self.train).reach(leaves.literals)
            return fold(_narrow(np.concatenate([popcount(rows) for _, rows in reached])), np.minimum)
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

    def leaf_tally(self, rows: Rows, hits: BoolArray, covered: bool = False) -> Array:
        """`tally` for each leaf."""
        if rows.weight is not None:
            return self._leaf_sums(rows, hits * rows.weight, covered)
        counts, packed = np.zeros(len(self.leaves), np.int64), pack(hits)
        live = np.flatnonzero(np.asarray(hits.any(axis=1))[self.leaves.label])
        for part, reach in self.bits(rows).reach(self.leaves.literals[live], covered):
            reach &= packed[self.leaves.label[live[part]]]
            counts[live[part]] = popcount(reach)
        return counts

    def _leaf_sums(self, rows: Rows, values: Array, covered: bool = False) -> Array:
        """`sum_over` for each leaf."""
        sums = np.zeros(len(self.leaves), values.dtype)
        for label in np.flatnonzero(values.any(axis=1)):
            own = self.leaves.label == label
            sums[own] = self.kinds(rows).sums(self.leaves.literals[own], values[[label]], covered)[:, 0]
        return sums

    def tally(self, rows: Rows, hits: BoolArray, *, covered: bool = False) -> Array:
        of_leaves = self.leaf_tally(rows, hits, covered)
        return self.folding.fold(of_leaves.astype(rows.tally_type(int(hits.any(axis=0).sum()))))

    def tally_subsets(
        self, rows: Rows, hits: BoolArray, subsets: Sequence[IntArray], *, covered: bool = False
    ) -> Iterator[Array]:
        bits, packed = self.bits(rows), pack(hits)
        for batch in subset_batches(subsets, len(self.leaves)):
            meeting = batch.regroup(bits.meeting_present if covered else bits.meeting)
            wanted, counts = batch.regroup(packed), np.empty((len(batch.sizes), len(self.leaves)))
            for part, reach in replace(bits, meeting=meeting).reach(self.leaves.literals):
                reach &= wanted[self.leaves.label[part]]
                counts[:, part] = batch.tally(reach, rows.weight)
            for of_leaves, size in zip(counts, batch.sizes, strict=True):
                yield self.folding.fold(of_leaves.astype(rows.tally_type(size)))

    def sum_over(self, rows: Rows, values: Array) -> Array:
        return self.folding.fold(self._leaf_sums(rows, values))

    def leaf_classes(self, rows: Rows, mask: BoolArray | None = None) -> FloatArray:
        """[leaf, class]: the weight of the rows of each class, among all or some, that reach each leaf."""
        if mask is None or mask.all():
            return rows.derived((self.forest, "classes"), lambda: self._leaf_classes(rows, rows.weights()))
        return self._leaf_classes(rows, rows.weights() * mask)

    def _leaf_classes(self, rows: Rows, weight: FloatArray) -> FloatArray:
        is_class = rows.is_class(len(self.classes))
        if rows.weight is not None:
            return self.kinds(rows).sums(self.leaves.literals, is_class * weight)
        sizes, packed = np.empty((len(self.leaves), len(is_class))), pack(is_class & (weight > 0))
        for part, reach in self.bits(rows).reach(self.leaves.literals):
            sizes[part] = np.column_stack([popcount(reach & of_class) for of_class in packed])
        return sizes

    @cached_property
    def leaf_scores(self) -> FloatArray:
        """[leaf, class]: each class's share of the training rows. A leaf with none is sure of its label."""
        own = self.forest.leaves
        if own.scores is not None:
            return own.scores
        sizes = np.eye(len(self.classes))[own.label]
        if self.train is not None:
            trained = self.leaf_classes(self.train)
            sizes = np.where(trained.any(axis=1, keepdims=True), trained, sizes)
        return sizes / sizes.sum(axis=1, keepdims=True)

    def mean_loss(self, rows: Rows, loss: Loss, mask: BoolArray) -> FloatArray:
        shares, losses = self.leaf_classes(rows, mask) / rows.weight_of(mask), loss(self.leaf_scores)
        return self.folding.fold(on_grid((shares * losses).sum(axis=1), losses.max()))

    def cells(self, rows: Rows, label: int, mask: BoolArray) -> Iterator[Cells]:
        order = np.argsort(-self.leaf_scores[:, label])
        sizes = self.leaf_classes(rows, mask)[order]
        # The last entry of each is for the padding, an empty cell.
        score, positives, negatives = (
            np.append(column, 0)
            for column in (
                self.leaf_scores[order, label],
                sizes[:, label],
                sizes.sum(axis=1) - sizes[:, label],
            )
        )
        for part, leaves in leaf_lists(self.folding, order):
            yield Cells(part, *(column.take(leaves, mode="wrap") for column in (score, positives, negatives)))

    def leaf_weights(self, positions: IntArray | None = None) -> FloatArray:
        """How many of the models at these ascending positions hold each leaf."""
        if positions is None:
            return self._all_leaf_weights
        if self.are_few(len(positions)):
            return self.take(positions).leaf_weights()
        chosen = np.zeros(len(self), bool)
        chosen[positions] = True
        return self.folding.unfold(chosen)

    @cached_property
    def _all_leaf_weights(self) -> FloatArray:
        return self.folding.unfold(np.ones(len(self), bool))

    def votes(self, rows: Rows, positions: IntArray | None = None) -> IntArray:
        weights, kinds = self.leaf_weights(positions), self.kinds(rows)
        votes = np.zeros((len(self.classes), len(kinds)))
        # The first class gets what is left over.
        for label in range(1, len(self.classes)):
            leaves = np.flatnonzero((self.leaves.label == label) & (weights > 0))
            for part, reached in kinds.reach(self.leaves.literals[leaves]):
                votes[label] += np.einsum("l,lr->r", weights[leaves[part]], reached)
        votes[0] = len(self if positions is None else positions) - votes.sum(axis=0)
        return votes.astype(np.int64)[:, kinds.of_row]

    def leaf_errors(self, rows: Rows) -> Array:
        """The weight of the rows that each leaf gets wrong."""
        n_classes = len(self.classes)
        return rows.derived((self.leaves, "errors"), lambda: self.leaf_tally(rows, ~rows.is_class(n_classes)))

    def leaf_rise(self, rows: Rows, features: Collection[str]) -> Array:
        """`switch_rise` for each leaf. The donor meets its tests of the features, the receiver the rest."""
        on_features, errors = self.tests(features), self.leaf_errors(rows)
        moved, rise = np.flatnonzero(on_features.any(axis=1)), np.zeros_like(errors)
        literals, labels, on_features = (
            self.leaves.literals[moved],
            self.leaves.label[moved],
            on_features[moved],
        )
        # Sorting gathers the padding in the same steps, which are then skipped.
        donors = np.sort(np.where(on_features, literals, ALWAYS), axis=1)
        receivers = np.sort(np.where(on_features, ALWAYS, literals), axis=1)
        wrong, n = ~rows.is_class(len(self.classes)), len(rows)
        if rows.weight is None:
            bits, packed = self.bits(rows), pack(wrong)
            for (part, donor), (_, receiver) in zip(bits.reach(donors), bits.reach(receivers), strict=True):
                receiver &= packed[labels[part]]
                rise[moved[part]] = popcount(donor) * popcount(receiver) - n * errors[moved[part]]
            return rise
        (taking, giving), kinds, own = rows.swap_weights(), self.kinds(rows), (np.arange(len(moved)), labels)
        pairs = kinds.sums(donors, giving[None])[:, 0] * kinds.sums(receivers, wrong * taking)[own]
        # Less the pairs of a row with itself, and the errors that there were without switching.
        rise[moved] = pairs - kinds.sums(literals, wrong * (taking * giving))[own] - (n - 1) * errors[moved]
        return on_grid(rise, 2 * n * rows.total)

    def switch_rise(self, rows: Rows, features: Collection[str]) -> Array:
        dtype = np.min_scalar_type(-(len(rows) ** 2)) if rows.weight is None else np.float64
        total = self.folding.fold(self.leaf_rise(rows, features).astype(dtype))
        return total if rows.weight is None else rows.without_noise(total)


def _narrow(values: IntArray) -> IntArray:
    return values.astype(np.min_scalar_type(int(values.max())))

"""Trees answer every question leaf by leaf, then fold or unfold."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import numpy as np

from var_widget.arrays import Array, BoolArray, FloatArray, IntArray, chunks, on_grid, ranges
from var_widget.core.conditional import Conditional
from var_widget.core.effects.backend import EffectsBackend, Target
from var_widget.core.family import Extreme, ModelView
from var_widget.data.rows import Rows
from var_widget.data.schema import Schema
from var_widget.data.scores import Cells, Loss, Threshold
from var_widget.families.leaf_sums import LeafSums
from var_widget.families.tree_effects import ByLeaves
from var_widget.trees.bitsets import pack, popcount
from var_widget.trees.extremes import Search
from var_widget.trees.forest import Forest
from var_widget.trees.graph import LEAF
from var_widget.trees.held import HeldTrees
from var_widget.trees.leaf_lists import leaf_lists
from var_widget.trees.subsets import subset_batches
from var_widget.trees.tree import Tree

LITERALS_AT_ONCE = 1 << 20  # of all the leaves, times the sets of features that are switched together


class TreeFamily(LeafSums):
    searchable = True

    def __init__(
        self,
        forest: Forest,
        schema: Schema,
        classes: Array,
        train: Rows | None,
        indices: IntArray | None = None,
    ) -> None:
        self.forest, self.schema, self.classes, self.train, self.indices = (
            forest,
            schema,
            classes,
            train,
            indices,
        )
        self.leaves, self.total = forest.leaves, forest.size
        self.features, self.layouts, self.missing_codes = schema.features, schema.layouts, schema.missing
        self.traits = ("n_leaves", "n_tests", "depth", "n_features")
        self.traits += ("min_leaf_rows",) * (train is not None)
        self.traits += ("objective",) * (forest.objective is not None)

    def with_threshold(self, threshold: Threshold) -> "TreeFamily":
        """Only the leaves' labels change, so the folding is shared."""
        labels, folding = threshold.classify(self.leaf_scores), self.folding
        moved = self._copy()
        moved.threshold, moved.leaves, moved.folding = threshold, replace(self.leaves, label=labels), folding
        return moved

    def best(self, k: int) -> IntArray | None:
        if self.forest.objective is None:
            return None
        roots, order = self.forest.layers[0], np.argsort(self.forest.objective, kind="stable")
        sizes, taken = roots.state_size[order], np.empty(len(order), np.int64)
        taken[order] = np.clip(k - (np.cumsum(sizes) - sizes), 0, sizes)
        return ranges(roots.state_start[:-1], taken)

    def model(self, index: int) -> Tree:
        tree, threshold = self.fitted_tree(index), self.threshold
        return tree.with_threshold(threshold.value, self.classes[threshold.label]) if threshold else tree

    def fitted_tree(self, index: int) -> Tree:
        """With its own labels, whatever the threshold."""
        labels = self.forest.leaves.label
        cut, yes, no, leaf = list[int](), list[int](), list[int](), list[int]()
        slots: IntArray = np.array([index])
        for depth, layer in enumerate(self.forest.layers):
            options = self.forest.options_at(depth, slots)
            split = layer.cut[options] != LEAF
            child = len(cut) + len(slots) + 2 * (np.cumsum(split) - 1)
            cut += layer.cut[options].tolist()
            leaf += np.where(split, 0, layer.yes[options]).tolist()
            yes += np.where(split, child, labels[leaf[-len(slots) :]]).tolist()
            no += np.where(split, child + 1, LEAF).tolist()
            if not split.any():
                break
            slots = np.column_stack(self.forest.children(depth, options[split], slots[split])).ravel()
        tree, scores = (
            Tree.grown(self.schema, self.classes, cut, yes, no, self.train),
            self.forest.leaves.scores,
        )
        return (
            tree
            if scores is None
            else replace(tree, probabilities=scores[leaf] * (tree.cut == LEAF)[:, None])
        )

    def describe(self, index: int) -> ModelView:
        tree = self.model(index)
        return ModelView(tree, "tree", f"model {index}", tree)

    def predictions(self, rows: Rows, index: int) -> IntArray:
        return self.model(index).classify(rows)

    def trait(self, name: str) -> Array:
        fold, leaves = self.folding.fold, self.leaves
        if name == "objective":
            assert self.forest.objective is not None
            if self.indices is None:
                return np.repeat(self.forest.objective, self.forest.layers[0].state_size)
            held = np.diff(np.searchsorted(self.indices, self.forest.layers[0].state_start))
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

    def uses(self, feature: str) -> Array:
        return self.folding.fold(np.array(self.tests([feature]).any(axis=1), np.uint8), np.maximum)

    def tally(self, rows: Rows, hits: BoolArray, *, covered: bool = False) -> Array:
        of_leaves = self.leaf_tally(rows, hits, covered, held=True)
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
        return self.folding.fold(self.leaf_sums(rows, values))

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

    def switch_rise(self, rows: Rows, features: Collection[str]) -> Array:
        return next(self.switch_rises(rows, [features]))

    def switch_rises(self, rows: Rows, sets: Sequence[Collection[str]]) -> Iterator[Array]:
        for part in chunks(len(sets), max(1, LITERALS_AT_ONCE // max(1, self.leaves.literals.size))):
            rises = self.leaf_rises(rows, sets[part])
            if rises.dtype.kind == "f":
                yield from (rows.without_noise(self.folding.fold(rise)) for rise in rises)
            else:
                yield from map(self.folding.fold, rises.astype(np.min_scalar_type(-(len(rows) ** 2))))

    def row_scores(self, row: Rows, label: int, positions: IntArray | None) -> tuple[FloatArray, Array]:
        models = self.leaf_weights(positions) * self.leaf_tally(row, np.ones((len(self.classes), 1), bool))
        return self.leaf_scores[models > 0, label], models[models > 0]

    def effects(self, rows: Rows, positions: IntArray | None, target: Target) -> EffectsBackend:
        return ByLeaves(self, rows, positions, target)

    def extremes(
        self, rows: Rows, features: Sequence[Collection[str] | Conditional], by_ratio: bool
    ) -> Iterator[tuple[Extreme, Extreme] | None]:
        search, errors = Search(self.forest), self.leaf_errors(rows)
        start = search.least(errors.astype(float)) if by_ratio else None
        has_flawless = start is not None and not errors[start.leaves].any()
        if has_flawless:
            start = search.least(errors.astype(float), errors > 0)
        for together in features:
            if isinstance(together, Conditional):
                rise = together.rise(
                    self.leaf_rise, self.leaf_errors, self.tests(together.features).any(axis=1)
                )
                rise = on_grid(rise, np.abs(rise).sum())
            else:
                rise = self.leaf_rise(rows, together)
            found = [
                search.least_ratio(sign * rise, errors, start, has_flawless)
                if by_ratio
                else search.least(sign * rise.astype(float))
                for sign in (1, -1)
            ]
            ends = [
                Extreme(end.index, rise[end.leaves].sum(), errors[end.leaves].sum()) for end in found if end
            ]
            yield (ends[0], ends[1]) if len(ends) == 2 else None

    @property
    def has_trees(self) -> bool:
        return True

    def trees(self) -> HeldTrees:
        leaves = replace(self.leaves, scores=self.leaf_scores) if self.is_quantity else self.leaves
        forest = replace(self.forest, leaves=leaves)
        return HeldTrees(forest, self.schema, self.classes, self.indices, self.folding, slice(None))


def _narrow(values: IntArray) -> IntArray:
    return values.astype(np.min_scalar_type(int(values.max())))

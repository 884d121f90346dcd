"""How many trees take each path from the root, and which they are.

What a tree does at the end of a path is an *item*: a test, or a leaf's class. Tests are numbered by feature
and then threshold, and classes come after them. A path is a list of *turns*: 2t + 1 where test t passes,
and 2t where it fails.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from var_widget.arrays import Array, BoolArray, FloatArray, IntArray, chunks
from var_widget.trees.folding import Folding, Step
from var_widget.trees.graph import LEAF
from var_widget.trees.held import HeldTrees

NO_FEATURE = -1


class Paths:
    """The paths of some trees. Masks have one value for each tree held."""

    def __init__(self, trees: HeldTrees) -> None:
        self.trees, self.forest, self.steps = trees, trees.forest, trees.folding.steps
        schema, on_paths = trees.schema, trees.literal_feature
        leaf, step = np.nonzero(on_paths >= 0)
        use = np.bincount(
            on_paths[leaf, step],
            trees.folding.unfold(np.ones(self.steps[0].size, bool))[leaf],
            len(schema.features),
        )
        ranking = np.argsort(-use, kind="stable")
        self.features = [schema.features[j] for j in ranking[: np.count_nonzero(use)]]  # most used first

        feature = np.argsort(ranking)[schema.feature_of_cut]
        ends = [cut.comparisons[-1][1] for cut in schema.cuts]
        order = np.lexsort((np.array([0.0 if isinstance(end, str) else end for end in ends]), feature))
        self.tests = [schema.cuts[each] for each in order]
        self.feature_of = np.append(feature[order], np.full(len(trees.classes), NO_FEATURE))  # each item

        item = np.argsort(order).astype(np.min_scalar_type(-2 * len(self.feature_of)))
        self._option_items = [item[layer.cut] for layer in self.forest.layers]
        for items, layer in zip(self._option_items, self.forest.layers, strict=True):
            items[layer.cut == LEAF] = len(order) + trees.forest.leaves.label[layer.yes[layer.cut == LEAF]]

    @property
    def depth(self) -> int:
        """The most tests on a path."""
        return len(self.steps) - 1

    def root(self, chosen: BoolArray) -> "Fork":
        """The start of the chosen trees' paths."""
        counts, items = np.zeros(len(self.feature_of), np.int64), self._items(0)
        for part in chunks(len(items), 1 << 20):
            counts += np.bincount(items[part][chosen[part]], minlength=len(counts))
        weights = self._down_to(1).unfold(chosen)[:-1] if self.depth else np.empty(0)
        held = np.flatnonzero(weights)
        ending = np.flatnonzero(chosen[self.steps[0].leaf_slots])
        leaves = self.steps[0].leaves[ending]
        return Fork(self, (), np.flatnonzero(counts), counts[counts > 0], held, weights[held], leaves)

    def containing(self, path: Sequence[int], first: int, last: int) -> BoolArray:
        """The trees that have this path, with one of the items from `first` to `last` at its end."""
        if not path:
            items = self._items(0)
            return (items >= first) & (items <= last)
        held, slots = self.branches(np.arange(self.steps[1].size), path[0])
        branch = np.flatnonzero(held)
        for depth, turn in enumerate(path[1:], 1):
            held, slots = self.follow(depth, slots, turn)
            branch = branch[held]
        items, marks = self.items_at(len(path), slots), np.zeros(self.steps[1].size + 1, bool)
        marks[branch[(items >= first) & (items <= last)]] = True
        return self._down_to(1).fold(marks, np.logical_or)

    def testing(self, depth: int, feature: int) -> BoolArray:
        """The trees that test this feature after `depth` other tests."""
        return self._fold_items(depth, self.feature_of == feature)

    def count_testing(self, depth: int, chosen: BoolArray) -> IntArray:
        """For each feature, how many of the chosen trees are `testing` it."""
        counts = np.zeros(len(self.features), np.int64)
        for word in chunks(len(counts), 32):
            size = word.stop - word.start
            bit = np.zeros(len(self.trees.schema.features) + 1, np.min_scalar_type(2**size - 1))
            bit[word] = 2 ** np.arange(size)
            masks = self._fold_items(depth, bit[self.feature_of])
            for part in chunks(len(masks), 1 << 18):
                kept = masks[part] * chosen[part]
                counts[word] += [np.count_nonzero(kept & each) for each in bit[word]]
        return counts

    def items_at(self, depth: int, slots: IntArray) -> IntArray:
        return self._option_items[depth][self.forest.options_at(depth, slots)]

    def branches(self, among: IntArray, turn: int) -> tuple[BoolArray, IntArray]:
        """Which of these subtrees under a root come after this turn, and their slots in the forest."""
        held, slots = self._first_turns[among] == turn, self.steps[1].slots
        return held, among[held] if slots is None else slots[among[held]]

    def follow(self, depth: int, slots: IntArray, turn: int) -> tuple[BoolArray, IntArray]:
        """Which of these slots of the forest have the turn's test, and the slots that it leads to."""
        options = self.forest.options_at(depth, slots)
        held = self._option_items[depth][options] == turn // 2
        yes, no = self.forest.children(depth, options[held], slots[held])
        return held, yes if turn % 2 else no

    @cached_property
    def _first_turns(self) -> IntArray:
        # A state forgets the order of its conditions, but one under a root has only one.
        roots, below = self.forest.layers[:2]
        split, items = roots.cut != LEAF, self._option_items[0]
        turns = np.empty(len(below.state_size), items.dtype)
        turns[roots.yes[split]], turns[roots.no[split]] = 2 * items[split] + 1, 2 * items[split]
        return self._by_slot(1, np.repeat(turns, np.diff(below.first)))

    def _items(self, depth: int) -> IntArray:
        return self._by_slot(depth, self._option_items[depth])

    def _by_slot(self, depth: int, by_option: Array) -> Array:
        if (slots := self.steps[depth].slots) is None:
            return np.repeat(by_option, np.diff(self.forest.layers[depth].start))
        return by_option[self.forest.options_at(depth, slots)]

    def _fold_items(self, depth: int, bits: Array) -> Array:
        """For each tree, the union of the bits of its items at this depth."""
        by_slot = self._by_slot(depth, bits[self._option_items[depth]])
        if depth == 0:
            return by_slot
        return self._down_to(depth).fold(np.append(by_slot, np.zeros(1, bits.dtype)), np.bitwise_or)

    def _down_to(self, depth: int) -> Folding:
        """A folding whose leaves are the subtrees at this depth, and then one for all leaves above them."""
        size = self.steps[depth].size
        above = [replace(step, leaves=np.full(len(step.leaves), size)) for step in self.steps[:depth]]
        every = np.arange(size)
        return Folding((*above, Step(size, every, every, every[:0], every[:0], [], [])), size + 1)


@dataclass(frozen=True)
class Fork:
    """The end of one path: what the trees that take it do next."""

    paths: Paths
    path: tuple[int, ...]
    items: IntArray  # ascending
    counts: IntArray  # of trees, for each of those items
    # The subtrees here, as slots of the forest; at the root, those under it, as slots of the folding.
    slots: IntArray
    weights: FloatArray  # the number of trees that have each
    leaves: IntArray  # those of the forest in which the path ends

    def then(self, turn: int) -> "Fork":
        depth, paths = len(self.path), self.paths
        held, slots = paths.follow(depth, self.slots, turn) if depth else paths.branches(self.slots, turn)
        slots, weights = _merged(slots, self.weights[held])
        found = paths.items_at(depth + 1, slots)
        items, counts = _merged(found, weights)
        leaves = paths.forest.layers[depth + 1].yes[
            paths.forest.options_at(depth + 1, slots[found >= len(paths.tests)])
        ]
        return Fork(
            paths, (*self.path, turn), items.astype(np.int64), counts.astype(np.int64), slots, weights, leaves
        )


def _merged(keys: IntArray, weights: Array) -> tuple[IntArray, Array]:
    distinct, which = np.unique(keys, return_inverse=True)
    return distinct, np.bincount(which, weights, len(distinct))

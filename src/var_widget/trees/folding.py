"""Fold one value a leaf into one value a tree, and unfold one weight a tree into one weight a leaf."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from var_widget.arrays import CHUNK, Array, FloatArray, IntArray, chunks, offsets, ranges
from var_widget.trees.forest import Forest, Layer
from var_widget.trees.graph import LEAF

BROADCAST_FROM = 1024  # slots of one option from which a NumPy call of its own beats an index table


@dataclass(frozen=True)
class Step:
    """How one layer's slots follow from those of the layer below."""

    size: int
    leaf_slots: IntArray
    leaves: IntArray
    yes: IntArray  # slots below, for all the runs end to end; a leaf's slot points anywhere
    no: IntArray
    runs: list[list[int]]  # first slot, first entry of `yes` and `no`, length
    blocks: list[list[int]]  # first slot; first slot below and length, for the yes and then the no side
    slots: IntArray | None = None  # the layer's slots that these stand for, ascending; None for all

    def sides(self) -> tuple[IntArray, IntArray]:
        """For each slot, the slots below of its yes and no sides. A leaf's point anywhere."""
        yes, no = np.empty(self.size, np.int32), np.empty(self.size, np.int32)
        for slot, entry, n in self.runs:
            yes[slot : slot + n] = self.yes[entry : entry + n]
            no[slot : slot + n] = self.no[entry : entry + n]
        for slot, a, n_a, b, n_b in self.blocks:
            yes[slot : slot + n_a * n_b].reshape(n_a, n_b)[:] = np.arange(a, a + n_a)[:, None]
            no[slot : slot + n_a * n_b].reshape(n_a, n_b)[:] = np.arange(b, b + n_b)
        return yes, no


@dataclass(frozen=True)
class Folding:
    steps: tuple[Step, ...]  # from the roots down
    n_leaves: int

    def leaves(self) -> IntArray:
        """Those that the trees hold, ascending."""
        return np.unique(np.concatenate([step.leaves for step in self.steps]))

    def fold(self, leaf_values: Array, combine: np.ufunc = np.add) -> Array:
        """For each tree, the values of its leaves combined."""
        below = np.zeros(1, leaf_values.dtype)
        for step in reversed(self.steps):
            here = np.empty(step.size, leaf_values.dtype)
            for slot, entry, n in step.runs:
                # Every index is in range, and "wrap" is the mode that checks least.
                yes = below.take(step.yes[entry : entry + n], mode="wrap")
                combine(yes, below.take(step.no[entry : entry + n], mode="wrap"), out=here[slot : slot + n])
            for slot, a, n_a, b, n_b in step.blocks:
                block = here[slot : slot + n_a * n_b].reshape(n_a, n_b)
                combine(below[a : a + n_a, None], below[b : b + n_b], out=block)
            here[step.leaf_slots] = leaf_values[step.leaves]
            below = here
        return below

    def unfold(self, tree_weights: Array) -> FloatArray:
        """For each leaf, the total weight of the trees that hold it. The weights may be a mask."""
        total, here = np.zeros(self.n_leaves), tree_weights
        for step, following in zip(self.steps, [*self.steps[1:], None], strict=True):
            total += np.bincount(step.leaves, here[step.leaf_slots].astype(np.float64), self.n_leaves)
            if following is None:
                break
            here = here.copy()
            here[step.leaf_slots] = 0
            below = np.zeros(following.size)
            for slot, entry, n in step.runs:
                held = np.flatnonzero(here[slot : slot + n])
                weights = here[slot + held].astype(np.float64)
                np.add.at(below, step.yes[entry + held], weights)
                np.add.at(below, step.no[entry + held], weights)
            for slot, a, n_a, b, n_b in step.blocks:
                block = here[slot : slot + n_a * n_b].reshape(n_a, n_b)
                if block.any():
                    below[a : a + n_a] += block.sum(axis=1, dtype=np.float64)
                    below[b : b + n_b] += block.sum(axis=0, dtype=np.float64)
            here = below
        return total


def fold_all(forest: Forest) -> Folding:
    """The folding of every tree."""
    belows = [*forest.layers[1:], None]
    return Folding(tuple(map(_whole_step, forest.layers, belows)), len(forest.leaves))


def fold_some(forest: Forest, indices: IntArray) -> Folding:
    """The folding of the trees at these indices, at a cost that does not depend on the size of the forest."""
    steps, slots = list[Step](), indices
    while len(slots):
        step, slots = _step_of_some(forest, len(steps), slots)
        steps.append(step)
    return Folding(tuple(steps), len(forest.leaves))


def _step_of_some(forest: Forest, depth: int, slots: IntArray) -> tuple[Step, IntArray]:
    """The step for these slots of a layer, and the slots that it needs of the layer below."""
    layer, sides = forest.layers[depth], np.zeros((2, len(slots)), np.int32)
    leaf_slots, leaves, needed = [], [], list[tuple[slice, IntArray]]()
    # Neighbours share most of their subtrees, so merging within a batch leaves less to merge overall.
    for part in chunks(len(slots), 8 * CHUNK):
        options = forest.options_at(depth, slots[part])
        split = layer.cut[options] != LEAF
        leaf_slots.append(part.start + np.flatnonzero(~split))
        leaves.append(layer.yes[options[~split]])
        if split.any():
            children = np.concatenate(forest.children(depth, options[split], slots[part][split]))
            which, distinct = pd.factorize(children, sort=True)
            sides[:, part][:, split] = which.reshape(2, -1)
            needed.append((part, distinct))
    below = np.concatenate([slots[:0], *(distinct for _, distinct in needed)])
    below.sort()  # in place, where np.unique would take several copies
    below = below[np.append(True, below[1:] != below[:-1])[: len(below)]]
    for part, distinct in needed:
        sides[:, part] = np.searchsorted(below, distinct)[sides[:, part]]
    runs = [[part.start, part.start, part.stop - part.start] for part in chunks(len(slots))]
    return Step(
        len(slots), np.concatenate(leaf_slots), np.concatenate(leaves), sides[0], sides[1], runs, [], slots
    ), below


def _whole_step(layer: Layer, below: Layer | None) -> Step:
    is_leaf = layer.cut == LEAF
    a, b = np.zeros((2, len(is_leaf)), np.int32)
    n_a, n_b = np.ones((2, len(is_leaf)), np.int64)
    if below is not None:
        yes, no = layer.yes[~is_leaf], layer.no[~is_leaf]
        a[~is_leaf], n_a[~is_leaf] = below.state_start[yes], below.state_size[yes]
        b[~is_leaf], n_b[~is_leaf] = below.state_start[no], below.state_size[no]
    start, small = layer.start[:-1], n_a * n_b < BROADCAST_FROM
    blocks = np.column_stack([column[~small] for column in (start, a, n_a, b, n_b)]).tolist()

    row_length = np.repeat(n_b[small], n_a[small])
    yes_table = np.repeat(ranges(a[small], n_a[small]), row_length)
    no_table = ranges(np.repeat(b[small], n_a[small]), row_length)

    # A run ends at a block, or where it has grown to a chunk.
    slot, entry = start[small], offsets((n_a * n_b)[small])
    ends = np.flatnonzero((np.diff(slot - entry[:-1]) != 0) | (np.diff(entry[:-1] // CHUNK) != 0)) + 1
    edges = [0, *ends.tolist(), len(slot)] if len(slot) else []
    runs = [[int(slot[i]), int(entry[i]), int(entry[j] - entry[i])] for i, j in pairwise(edges)]
    return Step(layer.size, start[is_leaf], layer.yes[is_leaf], yes_table, no_table, runs, blocks)

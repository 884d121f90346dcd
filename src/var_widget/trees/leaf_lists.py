"""Each tree's leaves in order, for the few questions that are not sums over leaves."""

from bisect import bisect_left
from collections.abc import Iterator

import numpy as np

from var_widget.arrays import CHUNK, IntArray, chunks
from var_widget.trees.folding import Folding, Step


def leaf_lists(folding: Folding, order: IntArray) -> Iterator[tuple[slice, IntArray]]:
    """Batches of the trees, each with [leaf, tree] the trees' leaves as ascending positions in `order`.

    A tree with fewer leaves than others is padded with the position just past the end.
    """
    padding, position = len(order), np.argsort(order).astype(np.int32)
    below = np.full((1, 1), padding, np.int32)  # [subtree, leaf]
    for step in reversed(folding.steps[1:]):
        batches = list(_merged(step, below, position))
        below = np.full((step.size, max(lists.shape[1] for _, lists in batches)), padding, np.int32)
        for part, lists in batches:
            below[part, : lists.shape[1]] = lists
    for part, lists in _merged(folding.steps[0], below, position):
        yield part, np.ascontiguousarray(lists.T, np.intp)


def _merged(step: Step, below: IntArray, position: IntArray) -> Iterator[tuple[slice, IntArray]]:
    """Batches of a layer's subtrees, each with [subtree, leaf] the leaves of both its sides."""
    padding, sides = len(position), np.column_stack(step.sides())
    for part in chunks(step.size, max(1, 2 * CHUNK // (2 * below.shape[1]))):
        lists = below.take(sides[part], axis=0, mode="wrap").reshape(part.stop - part.start, -1)
        own = slice(*np.searchsorted(step.leaf_slots, [part.start, part.stop]))
        lists[step.leaf_slots[own] - part.start] = padding
        lists[step.leaf_slots[own] - part.start, 0] = position[step.leaves[own]]
        lists.sort(axis=1)
        width = bisect_left(lists.T, padding, key=np.min)  # up to the first column of nothing but padding
        yield part, lists[:, :width]

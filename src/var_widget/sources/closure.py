"""Look for trees that a set should hold and does not, among those one step from trees that it holds.

It takes milliseconds, where a second search could take as long as the first. It can prove a set incomplete,
but not complete.
"""

from collections.abc import Iterator

import numpy as np

from var_widget.arrays import FloatArray
from var_widget.data.rows import Rows
from var_widget.families.trees import TreeFamily
from var_widget.trees.bitsets import Bits, pack, popcount
from var_widget.trees.graph import LEAF
from var_widget.trees.tree import Tree

MOST_TREES = 16  # whose neighbours are tried
ROUNDING = 2e-5  # treefarms adds in single precision


def least_missing_objective(
    family: TreeFamily, train: Rows, price: float, bound: float, levels: int
) -> float | None:
    """The objective of a tree within the bound and the levels, where no tree of the set has that objective.

    An objective is the share of errors on `train`, plus `price` for each leaf.
    """
    held, firsts = family.forest.objective, family.forest.layers[0].state_start
    assert held is not None
    passing, labels = family.bits(train).meeting[1::2], pack(train.is_class(len(family.classes)))
    near = []
    for root in np.argsort(held, kind="stable")[:MOST_TREES]:
        tree = family.model(int(firsts[root]))
        own = passing[[family.schema.cuts.index(cut) for cut in tree.schema.cuts]]
        changes = _changes(tree, own, passing, labels, price * len(train), levels)
        near += [held[root] + change / len(train) for change in changes]
    found, held = np.unique(np.concatenate(near)), np.append(np.sort(held), np.inf)
    absent = held[np.searchsorted(held, found - ROUNDING)] > found + ROUNDING
    return min(found[absent & (found < bound - ROUNDING)].tolist(), default=None)


def _changes(
    tree: Tree, own: Bits, passing: Bits, labels: Bits, price: float, levels: int
) -> Iterator[FloatArray]:
    """How the tree's cost, in rows, changes when a leaf or a single split takes the place of a subtree.

    `own` has the rows that pass each of the tree's cuts, and `passing` each of the set's.
    """
    reach, depth, sibling = {0: labels}, {0: 0}, {}
    for node in np.flatnonzero(tree.cut != LEAF).tolist():
        yes, no = int(tree.yes[node]), int(tree.no[node])
        reach[yes], reach[no] = reach[node] & own[tree.cut[node]], reach[node] & ~own[tree.cut[node]]
        depth[yes] = depth[no] = depth[node] + 1
        sibling[yes], sibling[no] = no, yes
    cost: dict[int, float] = {}
    for node in reversed(range(len(tree.cut))):
        counts = popcount(reach[node])
        errors = counts.sum() - counts.max()
        is_leaf = tree.cut[node] == LEAF
        cost[node] = errors + price if is_leaf else cost[tree.yes[node]] + cost[tree.no[node]]
        # A split into two leaves of one label is no tree of its own.
        other = sibling.get(node)
        if other is None or tree.cut[other] != LEAF or counts[tree.yes[other]] < counts.max():
            yield np.array([errors + price - cost[node]])
        if depth[node] < levels:
            passed = popcount(passing[:, None] & reach[node])
            split = counts.sum() - passed.max(axis=1) - (counts - passed).max(axis=1)
            yield split[split < errors] + 2 * price - cost[node]

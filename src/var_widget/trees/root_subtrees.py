"""A folding stopped one step short, so that many values a tree can be read a chunk of trees at a time.

Millions of trees are pairs of a few hundred thousand halves, the subtrees under their roots.
"""

from dataclasses import dataclass

import numpy as np

from var_widget.arrays import Array, IntArray
from var_widget.trees.folding import Folding


@dataclass(frozen=True)
class RootSubtrees:
    """A tree that is only a leaf has that leaf as one half, and nothing as the other."""

    below: Folding
    root_leaves: IntArray
    size: int
    yes: IntArray  # for each tree, a half
    no: IntArray

    @classmethod
    def of(cls, folding: Folding, positions: IntArray | None) -> "RootSubtrees":
        """The halves of the folding's trees at these positions."""
        root, *steps = folding.steps
        yes, no = root.sides()
        subtrees = steps[0].size if steps else 1
        nothing = subtrees + len(root.leaves)
        yes[root.leaf_slots], no[root.leaf_slots] = np.arange(subtrees, nothing), nothing
        if positions is not None:
            yes, no = yes[positions], no[positions]
        return cls(Folding(tuple(steps), folding.n_leaves), root.leaves, nothing + 1, yes, no)

    def fold(self, leaf_values: Array, combine: np.ufunc = np.add) -> Array:
        """For each half, the values of its leaves combined."""
        nothing = np.zeros(1, leaf_values.dtype)
        return np.concatenate([self.below.fold(leaf_values, combine), leaf_values[self.root_leaves], nothing])

    def sums(self, values: Array, trees: slice | IntArray) -> Array:
        """[..., tree] from [..., half]."""
        total = values.take(self.yes[trees], axis=-1, mode="wrap")
        total += values.take(self.no[trees], axis=-1, mode="wrap")
        return total

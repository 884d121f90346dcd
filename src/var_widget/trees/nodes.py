"""The data of one decision tree, which routing, descriptions and exports all read."""

from dataclasses import dataclass

import numpy as np

from var_widget.arrays import Array, FloatArray, IntArray
from var_widget.trees.cut_model import CutModel
from var_widget.trees.graph import LEAF


@dataclass(eq=False, repr=False)
class TreeNodes(CutModel):
    """A `Tree` without its methods for users.

    The first release pickled these fields directly, so a field that is added needs a plain default value.
    """

    # Node 0 is the root, and every node comes after its parent.
    cut: IntArray  # for each node, a position in the schema's cuts, or LEAF
    yes: IntArray  # for each node, a child; for a leaf, its class
    no: IntArray
    counts: Array  # [node, class]: the training rows that end in each leaf
    # [node, class]: each leaf's probabilities, where they are not its rows' shares, as after a weighted fit
    # For a quantity, which has one class: each leaf's value.
    probabilities: FloatArray | None = None
    spread: FloatArray | None = None  # for a quantity: the standard deviation of each leaf's training rows

    @property
    def n_leaves(self) -> int:
        """The tree's size.

        Returns
        -------
        int
            The number of leaves, which is one more than the number of tests.

        Examples
        --------
        >>> tree.n_leaves >= 1
        True
        """
        return int((self.cut == LEAF).sum())

    @property
    def depth(self) -> int:
        """The tree's number of levels.

        Returns
        -------
        int
            The most tests on the way to a leaf.

        Examples
        --------
        >>> tree.depth < tree.n_leaves
        True
        """
        depths = np.zeros(len(self.cut), np.intp)
        for node in np.flatnonzero(self.cut != LEAF):
            depths[self.yes[node]] = depths[self.no[node]] = depths[node] + 1
        return int(depths.max())

    def outputs(self) -> Array:
        """For each node that is a leaf, the label or the value that it predicts."""
        if self.is_quantity:
            return self.leaf_probabilities()[:, 0]
        return self.classes_[np.where(self.cut == LEAF, self.yes, 0)]

    def leaf_probabilities(self) -> FloatArray:
        """[node, class]: what `predict_proba` gives the rows of each leaf."""
        if self.probabilities is not None:
            return self.probabilities
        own_label = self.yes[:, None] == np.arange(len(self.classes_))
        counts = np.where(self.counts.any(axis=1, keepdims=True), self.counts, own_label)
        return counts / np.maximum(counts.sum(axis=1, keepdims=True), 1e-300)

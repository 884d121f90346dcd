"""Questions about two leaves of one tree, asked once for all the trees of a batch that share the two."""

from collections.abc import Callable
from itertools import combinations

import numpy as np
import pandas as pd

from var_widget.arrays import BoolArray, IntArray
from var_widget.trees.folding import Folding
from var_widget.trees.leaf_lists import leaf_lists


def has_pair(
    folding: Folding, among: BoolArray, holds: Callable[[IntArray, IntArray], BoolArray]
) -> BoolArray:
    """Whether each tree has two leaves of the mask `among` for which `holds`. They come in any order."""
    order, n_among = np.argsort(~among, kind="stable"), np.count_nonzero(among)
    found = np.zeros(folding.steps[0].size, bool)
    for part, lists in leaf_lists(folding, order):
        for one, other in combinations(lists, 2):
            trees = np.flatnonzero(~found[part] & (other < n_among))
            if len(trees):
                which, pairs = pd.factorize(one[trees] * n_among + other[trees])
                found[part][trees] = holds(order[pairs // n_among], order[pairs % n_among])[which]
    return found

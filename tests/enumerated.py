"""A Rashomon set by exhaustive search, in the form of a fitted TREEFARMS, which has no wheel for ARM.

tests/sources/test_treefarms.py checks it against treefarms itself.
"""

from collections import defaultdict
from functools import cache
from itertools import product

import numpy as np


class ModelSet:
    """A node holds the subtrees of one cost on one set of rows, so paths to the same rows share it."""

    def __init__(self, X, y, depth_budget, regularization, adder):
        self.regularization, self.storage = regularization, []
        columns = X.to_numpy().T == 1
        labels = sorted(set(y.tolist()), key=str)
        codes = np.array([labels.index(label) for label in y.tolist()])
        leaf_cost = regularization * len(y)  # costs are in errors

        def splits(rows, depth):
            for column, passes in enumerate(columns if depth > 1 else ()):
                yes, no = (tuple(row for row in rows if passes[row] == side) for side in (True, False))
                if yes and no:
                    yield column, yes, no

        def stored(**node):
            self.storage.append({"terminal": "prediction" in node, "mapping": {}} | node)
            return len(self.storage) - 1

        @cache
        def nodes(rows, depth):
            """The cost and the place in `storage` of the leaf on these rows, and of each node that splits."""
            counts = np.bincount(codes[list(rows)])
            leaf = stored(prediction=int(np.flatnonzero(counts == counts.max())[-1]))
            mappings = defaultdict(dict)
            for column, yes, no in splits(rows, depth):
                for (a, left), (b, right) in product(nodes(yes, depth - 1), nodes(no, depth - 1)):
                    if not self._trivial(left, right):
                        mappings[round(a + b, 6)].setdefault(str(column), []).append([left, right])
            splitting = [(cost, stored(mapping=mapping)) for cost, mapping in mappings.items()]
            return [(len(rows) - counts.max() + leaf_cost, leaf), *splitting]

        roots = nodes(tuple(range(len(y))), depth_budget)
        # Like treefarms' buckets, these are in no order of objective.
        kept = [(cost, root) for cost, root in roots if cost <= min(roots)[0] + adder * len(y)]
        self.available_metrics = {
            "metric_pointers": [root for _, root in kept],
            "metric_values": [[cost / len(y)] for cost, _ in kept],
        }
        self._trees = [tree for _, root in kept for tree in self._unfolded(root)]
        self.model_count = len(self._trees)

    def _trivial(self, *pair):
        """Whether both sides are leaves of one label."""
        yes, no = (self.storage[place] for place in pair)
        return yes["terminal"] and no["terminal"] and yes["prediction"] == no["prediction"]

    def _unfolded(self, place):
        node = self.storage[place]
        if node["terminal"]:
            yield {"prediction": node["prediction"]}
        for column, pairs in node["mapping"].items():
            for pair in pairs:
                for yes, no in product(*map(self._unfolded, pair)):
                    yield {"feature": int(column), "true": yes, "false": no}

    def get_tree_at_idx_raw(self, index):
        return self._trees[index]


class TREEFARMS:
    """It takes the arguments of `benchmarks.sets.fit_treefarms`."""

    timeout = False

    def __init__(self, X, y, depth_budget, regularization, adder):
        self.dataset = X.assign(label=y)
        self.configuration = {
            "depth_budget": depth_budget,
            "regularization": regularization,
            "rashomon_bound_adder": adder,
            "model_limit": 10**9,
        }
        self.model_set = ModelSet(X, y, depth_budget, regularization, adder)

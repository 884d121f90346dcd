"""Trees that were fitted one by one and keep their own probabilities: our `Tree`s, or scikit-learn's."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from var_widget.arrays import IntArray, offsets
from var_widget.core.effects.backend import EffectsBackend, Target
from var_widget.core.effects.by_predictions import ByPredictions
from var_widget.data.rows import Rows
from var_widget.data.schema import joined_schema
from var_widget.data.tables import MissingCodes
from var_widget.estimators.model import Estimator
from var_widget.estimators.thresholded import predictor
from var_widget.estimators.trees import Nodes, leaf_shares, our_tree
from var_widget.families.trees import TreeFamily
from var_widget.trees.forest import open_scored
from var_widget.trees.graph import LEAF, Graph
from var_widget.trees.tree import Tree

MOST_CUTS = 250  # of one feature, for effects as exact steps


class ListedTrees(TreeFamily):
    def __init__(self, trees: Sequence[Tree], features: Mapping[str, list[str]], train: Rows | None) -> None:
        """The trees have the same classes and missing codes. `features` groups their columns."""
        schema = joined_schema([tree.schema for tree in trees])
        number = {cut: position for position, cut in enumerate(schema.cuts)}
        starts = offsets(np.array([len(tree.cut) for tree in trees]))
        cut = np.concatenate([np.array([*map(number.get, t.schema.cuts), LEAF])[t.cut] for t in trees])
        shift = np.repeat(starts[:-1], np.diff(starts)) * (cut != LEAF)
        yes, no = (np.concatenate([getattr(tree, side) for tree in trees]) + shift for side in ("yes", "no"))
        graph = Graph(np.arange(len(cut) + 1), cut, yes, no, starts[:-1])
        forest = open_scored(graph, np.concatenate([tree.leaf_probabilities() for tree in trees]))
        super().__init__(forest, schema.grouped(features), trees[0].classes_, train)
        self._trees, self.layouts = [replace(tree) for tree in trees], trees[0].layouts

    def fitted_tree(self, index: int) -> Tree:
        return replace(self._trees[index])


class FittedTrees(TreeFamily):
    def __init__(
        self,
        models: Sequence[Estimator],
        feature_of: Mapping[str, str],
        missing: MissingCodes,
        train: Rows | None,
    ) -> None:
        nodes = Nodes.read(models, feature_of, missing)
        forest = open_scored(nodes.graph, np.concatenate([leaf_shares(model) for model in models]))
        super().__init__(forest, nodes.schema, models[0].classes_, train)
        self._models, self._feature_of, self.layouts = models, feature_of, models[0].layouts

    def fitted_tree(self, index: int) -> Tree:
        return our_tree(self._models[index], self._feature_of, self.missing_codes, self.train)

    def effects(self, rows: Rows, positions: IntArray | None, target: Target) -> EffectsBackend:
        """scikit-learn's trees can cut a feature in thousands of places, and are then quicker to call."""
        if np.bincount(self.schema.feature_of_cut).max() <= MOST_CUTS:
            return super().effects(rows, positions, target)
        models = [predictor(self._models[index], self.threshold) for index in self.indices_at(positions)]
        return ByPredictions(models, self._feature_of, self.missing_codes, rows, target)

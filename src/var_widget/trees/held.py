"""Some of a forest's trees, with all that it takes to describe their structure."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from var_widget.arrays import Array, FloatArray, IntArray, offsets
from var_widget.data.quantity import is_quantity
from var_widget.data.schema import Schema, joined_schema
from var_widget.trees.folding import Folding, fold_some
from var_widget.trees.forest import Forest, open_graph, open_scored
from var_widget.trees.graph import LEAF, Graph


@dataclass(frozen=True, eq=False)
class HeldTrees:
    forest: Forest  # its leaves have the labels that the trees now predict, or as scores a quantity's values
    schema: Schema
    classes: Array
    indices: IntArray | None  # of the trees held, ascending; None for all
    folding: Folding
    positions: IntArray | slice  # of these trees, among all the models of their family

    @cached_property
    def literal_feature(self) -> IntArray:
        return self.forest.leaves.features(self.schema.feature_of_cut)

    @property
    def values(self) -> FloatArray | None:
        """For a quantity, what each leaf predicts."""
        scores = self.forest.leaves.scores
        return scores[:, 0] if scores is not None and is_quantity(self.classes) else None

    @classmethod
    def join(cls, parts: Sequence["HeldTrees"], positions: IntArray) -> "HeldTrees":
        """The parts' trees end to end, in one forest, so that they share their tests and leaves."""
        schema = joined_schema([part.schema for part in parts])
        number = {cut: position for position, cut in enumerate(schema.cuts)}
        forests = [part.forest for part in parts]
        graph = _graph(forests, [[number[cut] for cut in part.schema.cuts] for part in parts])
        forest = open_scored(graph, _scores(forests)) if is_quantity(parts[0].classes) else open_graph(graph)
        starts = offsets(np.array([each.size for each in forests]))
        held = (np.arange(part.forest.size) if part.indices is None else part.indices for part in parts)
        indices = np.concatenate([start + own for start, own in zip(starts[:-1], held, strict=True)])
        return cls(forest, schema, parts[0].classes, indices, fold_some(forest, indices), positions)


def _scores(forests: Sequence[Forest]) -> FloatArray:
    """[option, class], in the order of `_graph`. Only those of leaves mean anything."""
    found = []
    for forest in forests:
        assert forest.leaves.scores is not None
        found += [forest.leaves.scores[layer.yes * (layer.cut == LEAF)] for layer in forest.layers]
    return np.concatenate(found)


def _graph(forests: Sequence[Forest], cut_numbers: Sequence[Sequence[int]]) -> Graph:
    """Each state of each forest becomes a node."""
    lengths, cut, yes, no, roots, n_nodes = [], [], [], [], [], 0
    for forest, numbers in zip(forests, cut_numbers, strict=True):
        roots.append(n_nodes + np.arange(len(forest.layers[0].first) - 1))
        for layer in forest.layers:
            n_nodes += len(layer.first) - 1  # which is where the next layer's nodes start
            is_leaf = layer.cut == LEAF
            lengths.append(np.diff(layer.first))
            cut.append(np.array([*numbers, LEAF])[layer.cut])
            yes.append(np.where(is_leaf, forest.leaves.label[layer.yes * is_leaf], n_nodes + layer.yes))
            no.append(n_nodes + layer.no)
    return Graph(
        offsets(np.concatenate(lengths)),
        np.concatenate(cut),
        np.concatenate(yes),
        np.concatenate(no),
        np.concatenate(roots),
    )

"""A graph opened out by depth and path, so that each leaf is one rule and each subtree has a slot."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from var_widget.arrays import FloatArray, IntArray, distinct_columns, examples, offsets, ranges
from var_widget.trees.graph import LEAF, Graph

ALWAYS = -1  # the literal that pads a short path


@dataclass(frozen=True, eq=False)
class Leaves:
    """Every distinct leaf, shallowest first. Literal 2c says that cut c fails, 2c + 1 that it passes."""

    literals: IntArray  # [leaf, step], in no particular order, padded with ALWAYS
    label: IntArray
    scores: FloatArray | None = None  # [leaf, class], for trees that come with probabilities of their own

    def __len__(self) -> int:
        return len(self.label)

    @cached_property
    def depth(self) -> IntArray:
        return (self.literals != ALWAYS).sum(axis=1)

    def features(self, feature_of_cut: IntArray) -> IntArray:
        """[leaf, step]: the feature that each literal tests, or -1 for padding."""
        return np.append(np.repeat(feature_of_cut, 2), -1).astype(np.int32)[self.literals]


@dataclass(frozen=True)
class Layer:
    """The subtrees at one depth. A state is a node reached by one set of conditions.

    Each subtree has a slot: a state's slots are those of its options, end to end.
    """

    first: IntArray  # state s has the options first[s] to first[s + 1] - 1
    cut: IntArray
    yes: IntArray  # a state of the next layer; for a leaf, its position in the forest's leaves
    no: IntArray
    start: IntArray  # option o has the slots start[o] to start[o + 1] - 1

    @cached_property
    def state_start(self) -> IntArray:
        return self.start[self.first]

    @cached_property
    def state_size(self) -> IntArray:
        return np.diff(self.state_start)

    @property
    def size(self) -> int:
        return int(self.start[-1])


@dataclass(frozen=True, eq=False)
class Forest:
    """The slots of the first layer are the source's trees, and its states are the graph's roots."""

    layers: tuple[Layer, ...]
    leaves: Leaves
    objective: FloatArray | None  # for each root

    @property
    def size(self) -> int:
        return self.layers[0].size

    def options_at(self, depth: int, slots: IntArray) -> IntArray:
        return np.searchsorted(self.layers[depth].start, slots, side="right") - 1

    def children(self, depth: int, options: IntArray, slots: IntArray) -> tuple[IntArray, IntArray]:
        """The slots in the next layer of the yes and no sides of these slots, none of them a leaf."""
        layer, below = self.layers[depth], self.layers[depth + 1]
        yes, no = layer.yes[options], layer.no[options]
        row, column = np.divmod(slots - layer.start[options], below.state_size[no])
        return below.state_start[yes] + row, below.state_start[no] + column


def open_graph(graph: Graph) -> Forest:
    # One node serves every path with the same training rows, but their test rows differ.
    nodes, path = graph.roots, np.zeros(len(graph.roots), np.int64)
    paths: IntArray = np.zeros((1, 0), np.int32)
    n_nodes, n_cuts = len(graph.first) - 1, int(graph.cut.max()) + 1
    n_classes = int(graph.yes[graph.cut == LEAF].max()) + 1
    opened, literals, labels = [], [], list[IntArray]()
    while len(nodes):
        lengths = graph.first[nodes + 1] - graph.first[nodes]
        options = ranges(graph.first[nodes], lengths)
        cut, yes, no = (column[options].astype(np.int32) for column in (graph.cut, graph.yes, graph.no))
        path = np.repeat(path, lengths)
        leaf, split = np.flatnonzero(cut == LEAF), np.flatnonzero(cut != LEAF)

        ids, distinct = pd.factorize(path[leaf] * n_classes + yes[leaf])
        yes[leaf] = ids + sum(map(len, labels))
        literals.append(paths[distinct // n_classes])
        labels.append(distinct % n_classes)

        step, steps = pd.factorize(path[split] * n_cuts + cut[split])
        paths, longer = _extend(paths, *np.divmod(steps, max(n_cuts, 1)))
        keys = [longer[1][step] * n_nodes + yes[split], longer[0][step] * n_nodes + no[split]]
        state, states = pd.factorize(np.concatenate(keys), size_hint=min(len(split), 1 << 16))
        yes[split], no[split] = state.reshape(2, -1)
        opened.append((offsets(lengths), cut, yes, no))
        path, nodes = np.divmod(states, n_nodes)

    width = len(opened) - 1
    padded = [np.pad(each, ((0, 0), (0, width - each.shape[1])), constant_values=ALWAYS) for each in literals]
    return Forest(_count(opened), Leaves(np.concatenate(padded), np.concatenate(labels)), graph.objective)


def open_scored(graph: Graph, scores: FloatArray) -> Forest:
    """For trees with [option, class] their own probabilities. Leaves that differ in those stay apart."""
    leaves = np.flatnonzero(graph.cut == LEAF)
    output, yes = graph.yes[leaves].astype(np.int64), graph.yes.copy()
    for of_class in scores[leaves].T:
        output = pd.factorize(output * len(leaves) + pd.factorize(of_class)[0])[0]
    # Each distinct label with its probabilities passes for a class of its own while the graph is opened.
    yes[leaves] = output
    forest = open_graph(replace(graph, yes=yes))
    option = leaves[examples(output)][forest.leaves.label]
    return replace(forest, leaves=Leaves(forest.leaves.literals, graph.yes[option], scores[option]))


def _extend(paths: IntArray, path: IntArray, cut: IntArray) -> tuple[IntArray, IntArray]:
    """The distinct sets of literals one step on, and [no or yes, step] the one that each step leads to."""
    literal = np.concatenate([2 * cut, 2 * cut + 1]).astype(np.int32)
    longer = np.sort(np.column_stack([np.tile(paths[path], (2, 1)), literal]), axis=1)
    which, example = distinct_columns(longer.T, int(longer.max(initial=0)) + 1)
    return longer[example], which.reshape(2, -1)


def _count(opened: Sequence[tuple[IntArray, IntArray, IntArray, IntArray]]) -> tuple[Layer, ...]:
    layers: list[Layer] = []
    for first, cut, yes, no in reversed(opened):
        sizes = np.ones(len(cut), np.int64)
        if layers:
            split = np.flatnonzero(cut != LEAF)
            n_yes, n_no = layers[0].state_size[yes[split]], layers[0].state_size[no[split]]
            if np.multiply(n_yes, n_no, dtype=np.float64).sum() >= 2.0**62:
                raise ValueError("The set has more than 4 × 10¹⁸ trees, too many to number. Lower its bound.")
            sizes[split] = n_yes * n_no
        layers.insert(0, Layer(first, cut, yes, no, offsets(sizes)))
    return tuple(layers)

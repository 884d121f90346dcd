"""The graphs of treefarms and PRAXIS in our form. Needs only NumPy, for the fitting process."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from operator import attrgetter
from typing import Any

import numpy as np

from var_widget.arrays import IntArray, offsets, ranges
from var_widget.trees.graph import LEAF, Graph


def treefarms_graph(storage: Sequence[Mapping[str, Any]], buckets: Mapping[str, Any]) -> Graph:
    """The trees in the order of `rset[i]`. A leaf's class is treefarms' own `prediction`."""
    cuts, pairs, ends = list[int](), list[Any](), [0]
    for node in storage:
        if node["terminal"]:
            cuts.append(LEAF)
            pairs.append([(node["prediction"], 0)])
        cuts += map(int, node["mapping"])
        pairs += node["mapping"].values()
        ends.append(len(cuts))
    lengths = np.fromiter(map(len, pairs), np.int64, len(pairs))
    cut = np.repeat(np.array(cuts, np.int32), lengths)
    flat = np.fromiter(chain.from_iterable(chain.from_iterable(pairs)), np.int32, 2 * len(cut))
    yes, no = flat.reshape(-1, 2).T.copy()
    objective = np.array([values[0] for values in buckets["metric_values"]], np.float64)
    roots = np.array(buckets["metric_pointers"], np.int64)
    return Graph(offsets(lengths)[ends], cut, yes, no, roots, objective)


@dataclass(frozen=True)
class Budgeted:
    """PRAXIS's and ArborEnum's form: a node holds only the subtrees whose cost is within its budget."""

    root: int
    n_rows: int
    budget: IntArray  # for each node
    leaf_node: IntArray
    leaf_label: IntArray
    leaf_cost: IntArray
    split_node: IntArray
    split_cut: IntArray
    split_yes: IntArray
    split_no: IntArray

    @classmethod
    def read(cls, exported: Any) -> "Budgeted":
        """From the compiled object that `export_andor_graph` gives."""
        nodes = exported.trie_nodes
        return cls(
            exported.root_trie_id,
            nodes[exported.root_trie_id].subproblem_size,
            *_fields(nodes, "budget"),
            *_fields(exported.leaf_nodes, "parent_trie_id", "prediction", "loss"),
            *_fields(exported.split_nodes, "parent_trie_id", "feature", "left_trie_id", "right_trie_id"),
        )

    def heights(self) -> IntArray:
        height = np.zeros(len(self.budget), np.int64)
        while True:
            needed = np.maximum(height[self.split_yes], height[self.split_no]) + 1
            if (height[self.split_node] >= needed).all():
                return height
            np.maximum.at(height, self.split_node, needed)


def _fields(items: Sequence[Any], *names: str) -> list[IntArray]:
    return [np.fromiter(map(attrgetter(name), items), np.int64, len(items)) for name in names]


class TooManyTrees(MemoryError):
    """A graph would be larger than its limit."""


def by_cost(source: Budgeted, *, trivial: bool = True, most_options: float = math.inf) -> Graph:
    """One node for each of the source's nodes and each cost in it, so that every pairing is in budget.

    The trees come in PRAXIS's order, and `objective` holds their cost. Without `trivial`, no tree has a split
    into two leaves of one class.
    """
    height = source.heights()
    # A key sorts by node, lowest nodes first, and then by cost. Its last bit sets leaves apart, if need be.
    span = 2 * int(source.budget.max()) + 4
    if span * len(height) >= 2**63:
        raise TooManyTrees("The bound holds too many trees to sort.")
    base = np.argsort(np.argsort(height, kind="stable")) * span
    keys, label = np.zeros((2, 0), np.int64)  # of the new nodes; the class of a leaf set apart, or else -1
    sizes, options = [], []
    for level in range(int(height.max()) + 1):
        cost = keys % span // 2
        start, end = np.searchsorted(keys, base), np.searchsorted(keys, base + span)

        split = np.flatnonzero(height[source.split_node] == level)
        n_yes = (end - start)[source.split_yes[split]]
        _check_count(n_yes, most_options)
        split, yes = np.repeat(split, n_yes), ranges(start[source.split_yes[split]], n_yes)
        other = source.split_no[split]
        spare = np.maximum(source.budget[source.split_node[split]] - cost[yes], -1)
        n_no = np.searchsorted(keys, base[other] + 2 * spare + 2) - start[other]
        _check_count(n_no, most_options)
        split, yes, no = np.repeat(split, n_no), np.repeat(yes, n_no), ranges(start[other], n_no)
        if not trivial:
            kept = (label[yes] < 0) | (label[yes] != label[no])
            split, yes, no = split[kept], yes[kept], no[kept]

        fits = source.leaf_cost <= source.budget[source.leaf_node]
        leaf = np.flatnonzero((height[source.leaf_node] == level) & fits)
        leaf_keys = base[source.leaf_node[leaf]] + 2 * source.leaf_cost[leaf] + (not trivial)
        key = np.concatenate([leaf_keys, base[source.split_node[split]] + 2 * (cost[yes] + cost[no])])
        order = np.argsort(key, kind="stable")
        pairs = [
            (np.full(len(leaf), LEAF), source.split_cut[split]),
            (source.leaf_label[leaf], yes),
            (np.zeros(len(leaf)), no),
        ]
        options.append(np.array([np.concatenate(pair).astype(np.int32)[order] for pair in pairs]))
        first = np.flatnonzero(np.diff(key[order], prepend=-1))
        new = key[order[first]]
        sizes.append(np.diff(first, append=len(key)))
        keys, label = np.append(keys, new), np.append(label, np.where(new % 2, options[-1][1, first], -1))

    roots = np.flatnonzero(keys // span == base[source.root] // span)
    cut, yes, no = np.concatenate(options, axis=1)
    costs = (keys[roots] % span // 2).astype(np.float64)
    return Graph(offsets(np.concatenate(sizes)), cut, yes, no, roots, costs)


def _check_count(options: IntArray, most: float) -> None:
    if options.sum() > most:
        raise TooManyTrees(f"The bound holds over {most:,.0f} trees of distinct objectives. Pass best=.")

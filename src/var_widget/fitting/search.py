"""The built-in engine: an exact search for every tree within a bound, under any loss of `losses.py`.

It first finds the least cost under every node. It then walks down from the root, and keeps each split
whose two sides can still fit the budget. A cost is a loss plus the price of the leaves.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache
from itertools import pairwise

import numpy as np

from var_widget.arrays import Array, IntArray
from var_widget.fitting.problem import Bound, Problem, trees_within
from var_widget.fitting.row_sums import RowSums, unique_columns
from var_widget.trees.enumerators import Budgeted, TooManyTrees
from var_widget.trees.graph import LEAF, Graph

# The most tests for each number of levels, where a search of 10,000 rows takes a minute or two.
MOST_TESTS = {1: 10_000, 2: 3_000, 3: 1_000, 4: 150, 5: 50, 6: 22, 7: 15, 8: 12}
MOST_TESTS_AT_ANY_DEPTH = 10

Node = tuple[int, ...]  # the ascending literals of a path, as `RowSums` numbers them
ROOT: Node = (0,)


def most_tests(levels: int) -> int:
    return MOST_TESTS.get(levels, MOST_TESTS_AT_ANY_DEPTH)


class Search:
    def __init__(self, problem: Problem) -> None:
        self.problem, self.loss, self.levels = problem, problem.leaf_loss, problem.levels
        self.rows = RowSums.of(problem.passes, self.loss.statistics(problem.y, problem.row_weights))
        self.n_literals = 2 * self.rows.passes.shape[1]
        total = self.rows.total()
        # The loss that counts as an objective of 1.
        self.whole = (self.loss.of if problem.loss == "squared" else self.loss.weight)(total).item()
        self.price = float(problem.price / problem.whole_loss) * self.whole
        self._least = cache(self._find_least)
        self._two_below = lru_cache(max(1, 2**24 // self.n_literals**2))(self._find_two_below)
        # The lowest objective, but for rounding.
        self.nearly_best = self._least(ROOT, self.levels) / self.whole

    def trees(self, bound: Bound) -> Graph:
        # The walk keeps a little too much, to allow for rounding. `trees_within` then cuts in whole numbers.
        rounding = 2e-5 if self.rows.values.dtype == np.float32 else 1e-8
        limit = max(bound.given(self.nearly_best), self.nearly_best)
        sums, splits = self._walk((limit + rounding * max(limit, 0.1)) * self.whole)
        cost = np.rint(self.loss.of(sums) * (self.problem.whole_loss / self.whole)).astype(np.int64)
        # Leaves go by their prediction, so that a split into two that agree is left out.
        example, prediction = unique_columns(np.round(self.loss.prediction(sums), 9))
        nodes = _merge_leaves(splits, cost, prediction)
        budget, numbers = np.zeros(len(nodes), np.int64), np.arange(len(nodes))
        found = Budgeted(0, len(self.problem.y), budget, numbers, prediction[nodes], cost[nodes], *splits)
        graph = trees_within(found, self.problem, bound)
        is_leaf, yes = graph.cut == LEAF, graph.yes.copy()
        yes[is_leaf] = self.loss.label(sums[:, example])[yes[is_leaf]]
        return replace(graph, yes=yes)

    def _cost(self, sums: Array) -> Array:
        return self.loss.of(sums) + self.price

    def _find_least(self, node: Node, levels: int) -> float:
        """The least cost of a subtree here. A split with an empty side never has it, so needs no check."""
        leaf = self._cost(self.rows.meeting(node).total()).item()
        if leaf <= 2 * self.price:
            return leaf
        return min(leaf, float(self._below(node, levels).sum(axis=1).min()))

    def _below(self, node: Node, levels: int) -> Array:
        """[test, side]: the least cost under each side of a split here, with one level fewer."""
        if levels == 3:
            pairs = self._two_below(node)
            least = np.minimum(pairs[0], (pairs[:, ::2] + pairs[:, 1::2]).min(axis=1))
            return least.reshape(-1, 2)
        rows = self.rows.meeting(node)
        if levels == 1:
            return self._cost(rows.under(np.array(ROOT)))[0]
        if levels == 2:
            costs = self._cost(rows.under(np.arange(self.n_literals)))
            return np.minimum(costs[:, 0, 0], costs.sum(axis=2).min(axis=1)).reshape(-1, 2)
        least = np.full((self.n_literals // 2, 2), np.inf)
        for test in rows.varying().tolist():
            least[test] = [self._least(_child(node, 2 * test + side), levels - 1) for side in (0, 1)]
        return least

    def _find_two_below(self, node: Node) -> Array:
        """[literal, literal]: the least cost two splits below, with one level left.

        It is infinite for a test that does not part the node's rows. Literal 0 stands for no split.
        """
        rows = self.rows.meeting(node)
        tests = np.append(0, rows.varying())
        if 2 * len(tests) < self.n_literals:
            rows = replace(rows, passes=rows.passes.take(tests, axis=1))
        leaves, stumps = rows.least_stump_losses(self.loss)
        literals = (2 * tests[:, None] + [0, 1]).ravel()
        least = np.full((self.n_literals, self.n_literals), np.inf, leaves.dtype)
        least[np.ix_(literals, literals)] = np.minimum(leaves + self.price, stumps + 2 * self.price)
        return least

    def _walk(self, limit: float) -> tuple[Array, IntArray]:
        """The sums of each node of the trees within the limit, and the splits: node, cut, yes, no."""
        sums, splits, n_nodes = list[Array](), list[IntArray](), 1
        paths, budgets = np.array([ROOT]), np.array([limit])
        for levels in range(self.levels, 0, -1):
            first, found, leaves = n_nodes - len(paths), list[tuple[Array, ...]](), list[Array]()
            for nodes, sides, below in self._batches(paths, levels):
                sums.append(sides[:, :, 0, 0].copy())
                weight, fits = self.loss.weight(sides), below[..., 0] + below[..., 1] <= budgets[nodes, None]
                at, test = np.nonzero(fits & (weight[..., 0] > 0) & (weight[..., 1] > 0))
                found.append((nodes.start + at, test, budgets[nodes][at, None] - below[at, test, ::-1]))
                if levels == 1:
                    leaves.append(sides[:, at, test].reshape(len(sides), -1))
                    n_nodes = self._checked(n_nodes + 2 * len(at))
            at, test, spare = map(np.concatenate, zip(*found, strict=True))
            if levels == 1:
                sums += leaves
                children: IntArray = np.arange(n_nodes - 2 * len(at), n_nodes)
            else:
                paths, budgets, children = _children(paths[at], test, spare)
                children, n_nodes = n_nodes + children, self._checked(n_nodes + len(paths))
            splits.append(np.array([first + at, test - 1, children[::2], children[1::2]]))
            if not len(at):
                break
        return np.concatenate(sums, axis=1, dtype=np.float64), np.concatenate(splits, axis=1)

    def _checked(self, n_nodes: int) -> int:
        if n_nodes > self.problem.most_options:
            raise TooManyTrees(f"The bound holds trees with over {n_nodes - 1:,} distinct nodes.")
        return n_nodes

    def _batches(self, paths: IntArray, levels: int) -> Iterator[tuple[slice, Array, Array]]:
        """Runs of one level's nodes, each with `RowSums.under` and `_below` for all its nodes."""
        if levels == 1 and paths.shape[1] == 3 and (triples := self.rows.triples) is not None:
            sides = triples[:, paths[:, 1], paths[:, 2]].reshape(len(triples), len(paths), -1, 2)
            yield slice(0, len(paths)), sides, self._cost(sides)
            return
        # One product serves all the nodes that were reached from one parent.
        starts = np.flatnonzero((paths[1:, :-1] != paths[:-1, :-1]).any(axis=1)) + 1
        for start, end in pairwise([0, *starts.tolist(), len(paths)]):
            parent, literals = tuple(sorted(paths[start, :-1].tolist())), paths[start:end, -1]
            sides = self.rows.meeting(parent).under(literals)
            if levels == 1:
                below = self._cost(sides)
            elif levels == 2 and parent:
                below = self._two_below(parent)[literals].reshape(len(literals), -1, 2)
            else:
                below = np.array([self._below(_child(parent, each), levels) for each in literals.tolist()])
            yield slice(start, end), sides, below


def _children(parents: IntArray, tests: IntArray, spare: Array) -> tuple[IntArray, Array, IntArray]:
    """The distinct nodes under some splits, the most that each may cost, and which each side is, end to end.

    A node keeps the first path that reaches it, so those of one parent stay together.
    """
    if not len(tests):
        return parents, spare, tests
    paths = np.column_stack([np.repeat(parents, 2, axis=0), (2 * tests[:, None] + [0, 1]).ravel()])
    example, which = unique_columns(np.sort(paths[:, 1:], axis=1).T)
    order = np.argsort(example)
    which, budgets = np.argsort(order)[which], np.full(len(order), -np.inf)
    np.maximum.at(budgets, which, spare.ravel())
    return paths[example[order]], budgets, which


def _child(node: Node, literal: int) -> Node:
    return tuple(sorted((*node, literal)))


def _merge_leaves(splits: IntArray, cost: IntArray, prediction: IntArray) -> IntArray:
    """Make one node of all that have no split and are alike. Renumbers `splits`; gives the old numbers."""
    own = np.full(len(cost), len(cost))
    own[splits[0]], own[0] = splits[0], 0
    kept, renumbered = unique_columns(np.array([cost, prediction, own]))
    splits[[0, 2, 3]] = renumbered[splits[[0, 2, 3]]]
    return kept

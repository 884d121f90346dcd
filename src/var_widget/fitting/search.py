"""The built-in engine: an exact search for every tree within a bound, under any loss of `losses.py`.

It first finds the least cost under every node. It then walks down from the root, and keeps each split
whose two sides can still fit the budget. A cost is a loss plus the price of the leaves.
"""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache, lru_cache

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
        level = _Level({ROOT: 0}, {ROOT: limit}, {(): list(ROOT)})
        numbers = list[IntArray]()  # of the nodes in `sums`
        for levels in range(self.levels, 0, -1):
            following = _Level({}, {}, defaultdict(list))
            for parent, literals in level.siblings.items():
                nodes = [_child(parent, literal) for literal in literals]
                number = np.array([level.numbers[node] for node in nodes])
                budget = np.array([level.budgets[node] for node in nodes])
                sides = self.rows.meeting(parent).under(np.array(literals))
                sums.append(sides[:, :, 0, 0].copy())
                numbers.append(number)

                if levels == 1:
                    below = self._cost(sides)
                elif levels == 2 and parent:
                    below = self._two_below(parent)[literals].reshape(len(nodes), -1, 2)
                else:
                    below = np.array([self._below(node, levels) for node in nodes])
                weight, fits = self.loss.weight(sides), below[..., 0] + below[..., 1] <= budget[:, None]
                at, test = np.nonzero(fits & (weight[..., 0] > 0) & (weight[..., 1] > 0))

                if levels == 1:
                    children: IntArray = n_nodes + np.arange(2 * len(at))
                    n_nodes += len(children)
                    sums.append(sides[:, at, test].reshape(len(sides), -1))
                    numbers.append(children)
                else:
                    spare = budget[at, None] - below[at, test, ::-1]
                    children = following.add_splits([nodes[each] for each in at], test, spare, n_nodes)
                if n_nodes > self.problem.most_options:
                    raise TooManyTrees(f"The bound holds trees with over {n_nodes - 1:,} distinct nodes.")
                splits.append(np.array([number[at], test - 1, children[::2], children[1::2]]))
            level, n_nodes = following, n_nodes + len(following.numbers)
        in_order = np.empty((len(sums[0]), n_nodes))
        in_order[:, np.concatenate(numbers)] = np.concatenate(sums, axis=1)
        return in_order, np.concatenate(splits, axis=1)


@dataclass
class _Level:
    """The nodes at one depth of the walk."""

    numbers: dict[Node, int]
    budgets: dict[Node, float]  # the most that a subtree there may cost
    siblings: dict[Node, list[int]]  # each node once, as a parent and a literal: one product serves them all

    def add_splits(self, parents: list[Node], tests: IntArray, budgets: Array, first: int) -> IntArray:
        """The numbers of the two sides of each split, end to end. The level's numbers start at `first`."""
        children = []
        for parent, test, of_sides in zip(parents, tests.tolist(), budgets.tolist(), strict=True):
            for literal, budget in enumerate(of_sides, 2 * test):
                node = _child(parent, literal)
                if node not in self.numbers:
                    self.numbers[node] = first + len(self.numbers)
                    self.siblings[parent].append(literal)
                self.budgets[node] = max(budget, self.budgets.get(node, budget))
                children.append(self.numbers[node])
        return np.array(children, np.int64)


def _child(node: Node, literal: int) -> Node:
    return tuple(sorted((*node, literal)))


def _merge_leaves(splits: IntArray, cost: IntArray, prediction: IntArray) -> IntArray:
    """Make one node of all that have no split and are alike. Renumbers `splits`; gives the old numbers."""
    own = np.full(len(cost), len(cost))
    own[splits[0]], own[0] = splits[0], 0
    kept, renumbered = unique_columns(np.array([cost, prediction, own]))
    splits[[0, 2, 3]] = renumbered[splits[[0, 2, 3]]]
    return kept

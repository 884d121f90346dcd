"""The set that a fit asks for, and how an engine's answer is brought to exactly that, in whole numbers."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from var_widget.arrays import Array, BoolArray, FloatArray, ranges
from var_widget.fitting.losses import Brier, Errors, Loss, SquaredError
from var_widget.trees.enumerators import Budgeted, by_cost
from var_widget.trees.graph import LEAF, Graph

REAL_UNITS = 10**11  # a loss that is no count of rows is kept to 11 decimal places a leaf
# Such losses seldom tie, so nearly every tree is a root of its own, which takes about 170 bytes to build.
MOST_REAL_TREES = 30_000_000
_NONE = 2**60  # the cost of a node that holds no tree


@dataclass(frozen=True)
class Bound:
    """The greatest objective in the set, under one of treefarms' three names."""

    name: str
    value: float

    def given(self, best: float) -> float:
        """The bound itself, where the lowest objective is `best`."""
        if self.name == "rashomon_bound":
            return self.value
        return best + self.value * (1.0 if self.name == "rashomon_bound_adder" else best)


@dataclass(frozen=True)
class Problem:
    """An objective is a tree's loss, as a share, plus `regularization` for each leaf.

    Errors are a share of the rows' weight, and squared error is a share of the target's variance.
    """

    passes: BoolArray  # [row, cut]
    y: Array  # each row's class, or a quantity in floating point
    depth_budget: int  # levels of splits, plus one; 0 for no limit
    regularization: float
    loss: str = "error"  # or "squared", which a quantity must have
    weight: FloatArray | None = None
    min_leaf_rows: int = 1  # for a quantity

    @property
    def levels(self) -> int:
        """The most splits on a path."""
        return min(self.depth_budget - 1 if self.depth_budget else 100, self.passes.shape[1])

    @property
    def is_plain(self) -> bool:
        """Whether it asks for errors on equal rows, which is all that treefarms and PRAXIS can do."""
        return self.loss == "error" and self.weight is None

    @property
    def leaf_loss(self) -> Loss:
        if self.y.dtype.kind == "f":
            # Where weights are no counts, a row stands for their mean. A lone leaf is always allowed.
            total = float(self.row_weights.sum())
            share = min(1, self.min_leaf_rows / self.n_rows) if self.min_leaf_rows > 1 else 0
            return SquaredError(total * share * (1 - 1e-9))
        return Brier() if self.loss == "squared" else Errors()

    @cached_property
    def n_repeated(self) -> int | None:
        """The number of rows that the weights stand for, if they are counts of a modest size."""
        if self.weight is None:
            return len(self.y)
        are_counts = self.weight.max() <= 2**24 >= self.weight.sum() and not (self.weight % 1).any()
        return int(self.weight.sum()) if are_counts else None

    @property
    def n_rows(self) -> int:
        """The rows that count, with their repeats where the weights are counts."""
        return self.n_repeated or int(np.count_nonzero(self.row_weights))

    @property
    def row_weights(self) -> FloatArray:
        if self.weight is None:
            return np.ones(len(self.y))
        return self.weight if self.n_repeated else self.weight / self.weight.max()

    @property
    def whole_loss(self) -> int:
        """Losses are whole numbers, of which this many make an objective of 1: rows, where that is exact."""
        return self.n_repeated if self.loss == "error" and self.n_repeated else REAL_UNITS

    @property
    def price(self) -> Fraction:
        """Of a leaf, in those units."""
        exact = Fraction(str(self.regularization)) * self.whole_loss
        return exact.limit_denominator(1 if self.whole_loss == REAL_UNITS else 10_000)

    @property
    def most_options(self) -> float:
        """The limit on the size of a graph. By plain errors, any number of trees share a few roots."""
        return math.inf if self.is_plain else MOST_REAL_TREES

    @property
    def tolerance(self) -> float:
        """How far past the bound an objective still counts as on it."""
        return 20 / REAL_UNITS if self.whole_loss == REAL_UNITS else 1e-11


def trees_within(found: Budgeted, problem: Problem, bound: Bound) -> Graph:
    """The trees within the bound, best first, without those that split into two leaves of one label.

    `found` holds at least these, and its leaves cost their losses. Its budgets are not trusted: engines
    round, and treefarms can count a relative bound from a tree that is not the best.
    """
    price, height = problem.price, found.heights()
    leaf_cost, whole = (
        found.leaf_cost * price.denominator + price.numerator,
        price.denominator * problem.whole_loss,
    )
    columns = np.array([found.split_node, found.split_yes, found.split_no])
    levels = [columns[:, height[found.split_node] == level] for level in range(1, height.max() + 1)]

    least, most = np.full(len(height), _NONE), np.zeros(len(height), np.int64)
    least[found.leaf_node] = most[found.leaf_node] = leaf_cost
    for node, yes, no in levels:
        np.minimum.at(least, node, least[yes] + least[no])
        np.maximum.at(most, node, most[yes] + most[no])
    budget = np.full(len(height), -1)
    limit = bound.given(least[found.root] / whole) + problem.tolerance
    budget[found.root] = min(limit * whole, most[found.root])
    for node, yes, no in reversed(levels):
        np.maximum.at(budget, yes, budget[node] - least[no])
        np.maximum.at(budget, no, budget[node] - least[yes])

    graph = by_cost(
        replace(found, budget=budget, leaf_cost=leaf_cost), trivial=False, most_options=problem.most_options
    )
    assert graph.objective is not None
    return replace(graph, objective=np.round(graph.objective / whole, 12))


def regrouped(graph: Graph, problem: Problem) -> Budgeted:
    """treefarms' splits in PRAXIS's form: a node for each depth and set of rows, with its leaf's errors."""
    passing = [_bits(column) for column in problem.passes.T]
    rows, splits = [_bits(np.ones(len(problem.y), bool))], list[tuple[int, int, int, int]]()
    theirs, ours = graph.roots, np.zeros(len(graph.roots), np.int64)
    while len(theirs):
        lengths = graph.first[theirs + 1] - graph.first[theirs]
        options = ranges(graph.first[theirs], lengths)
        is_split = graph.cut[options] != LEAF
        options, owner = options[is_split], np.repeat(ours, lengths)[is_split]
        distinct, which = np.unique(owner * len(passing) + graph.cut[options], return_inverse=True)
        below, done = dict[int, int](), len(splits)
        for node, cut in (divmod(each, len(passing)) for each in distinct.tolist()):
            sides = rows[node] & passing[cut], rows[node] & ~passing[cut]
            yes, no = (below.setdefault(side, len(rows) + len(below)) for side in sides)
            splits.append((node, cut, yes, no))
        rows += below
        children = np.array(splits[done:], np.int64).reshape(-1, 4)[which]
        ours = np.full(len(graph.first), -1)
        ours[graph.yes[options]], ours[graph.no[options]] = children[:, 2], children[:, 3]
        theirs = np.flatnonzero(ours >= 0)
        ours = ours[theirs]

    classes = [_bits(problem.y == label) for label in range(problem.y.max() + 1)]
    counts = np.array([[(held & of_class).bit_count() for of_class in classes] for held in rows])
    # treefarms' own choice among classes that tie depends on its rounding.
    label, errors, nodes = Errors().label(counts.T), Errors().of(counts.T), np.arange(len(rows))
    columns = np.array(splits, np.int64).reshape(-1, 4).T
    return Budgeted(0, len(problem.y), np.full(len(rows), _NONE), nodes, label, errors, *columns)


def _bits(mask: BoolArray) -> int:
    return int.from_bytes(np.packbits(mask).tobytes(), "big")

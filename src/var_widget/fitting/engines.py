"""What runs in the fitting process. Every engine gives exactly the trees within a bound, in one order."""

import json
import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from importlib import import_module
from importlib.machinery import PathFinder
from importlib.util import find_spec
from typing import Any

import numpy as np

from var_widget.arrays import FloatArray
from var_widget.fitting.problem import Bound, Problem, regrouped, trees_within
from var_widget.fitting.search import Search
from var_widget.trees.enumerators import Budgeted, TooManyTrees, treefarms_graph
from var_widget.trees.graph import LEAF, Graph

SLACK = 1e-5  # treefarms adds in single precision, and would lose trees that lie on the bound
ENOUGH_TREES = 10_000  # where the search for a bound stops; it may overshoot tenfold


def treefarms_trees(problem: Problem, bound: Bound) -> Graph:
    engine = import_module("treefarms.libgosdt")
    settings = {
        "depth_budget": problem.depth_budget,
        "regularization": problem.regularization,
        "rashomon_bound": 0,
        "rashomon_bound_adder": 0,
        "rashomon_bound_multiplier": 0,
        bound.name: min(bound.value, 1e6) + SLACK,
        # Along with them it would drop any sound tree whose objective ties with theirs.
        "rashomon_ignore_trivial_extensions": False,
        "model_limit": 10**9,
        "time_limit": 0,
        "worker_limit": 1,
        "balance": False,
        "verbose": False,
    }
    engine.configure(json.dumps(settings))
    found = json.loads(engine.fit(_as_csv(problem)))
    graph = treefarms_graph(found["storage"] or [], found["available_metric_values"])
    return trees_within(regrouped(graph, problem), problem, bound)


def _as_csv(problem: Problem) -> str:
    """With made-up names, and labels of three digits, whose order as text is their order as numbers."""
    n_rows, n_cuts = problem.passes.shape
    text = np.full((n_rows, 2 * n_cuts + 5), ord(","), np.uint8)
    text[:, : 2 * n_cuts : 2] = problem.passes + np.uint8(ord("0"))
    text[:, -5], text[:, -1] = ord("c"), ord("\n")
    text[:, -4:-1] = problem.y[:, None] // np.array([100, 10, 1]) % 10 + ord("0")
    return "".join(f"x{cut}," for cut in range(n_cuts)) + "y\n" + text.tobytes().decode()


class Praxis:
    """tree-praxis in its exact mode.

    It charges a leaf a whole number of rows. We round that down, which loses no tree, and then price the
    trees exactly. Copies of a small table make the rounding finer.
    """

    def __init__(self, problem: Problem) -> None:
        self.problem, price, n_rows = problem, problem.price, len(problem.y)
        choices = range(1, max(1, 20_000 // n_rows) + 1)
        self.copies = min(choices, key=lambda k: max(price * k % 1 / k, price / 50))
        self.gamma = int(price * self.copies)
        self.X = np.tile(problem.passes.astype(np.uint8), (self.copies, 1))
        self.y = np.tile(problem.y, self.copies).astype(np.int32)

    def _fitted(self, budget: int) -> Any:
        levels = min(self.problem.levels, (len(self.y) if budget < 0 else budget) // max(self.gamma, 1))
        model = import_module("praxis._core").PRAXIS()
        model.fit(
            self.X,
            self.y,
            lambda_reg=self.gamma / len(self.y),
            depth_budget=levels,
            rashomon_mult=0.0,
            root_budget=budget,
            lookahead_k=max(1, levels - 1),
            key_mode="exact",
            majority_leaf_only=True,
            trie_cache_enabled=True,
        )
        return model

    @cached_property
    def nearly_best(self) -> float:
        """The objective of the tree that is best at the rounded price."""
        model = self._fitted(-1)
        n_leaves = len(model.get_tree_paths(0)[0])
        errors = (model.get_min_objective() - self.gamma * n_leaves) // self.copies
        return errors / len(self.problem.y) + self.problem.regularization * n_leaves

    def trees(self, bound: Bound) -> Graph:
        limit = bound.value if bound.name == "rashomon_bound" else bound.given(self.nearly_best)
        found = Budgeted.read(self._fitted(math.ceil(min(limit * len(self.y), 2**30))).export_andor_graph())
        errors = (found.leaf_cost - self.gamma) // self.copies
        return trees_within(replace(found, leaf_cost=errors), self.problem, bound)


# Each takes a problem, and gives the function that finds its trees within any bound.
ENGINES: dict[str, Callable[[Problem], Callable[[Bound], Graph]]] = {
    "builtin": lambda problem: Search(problem).trees,
    "praxis": lambda problem: Praxis(problem).trees,
    "treefarms": lambda problem: partial(treefarms_trees, problem),
}


# The compiled module of each engine that is a package of its own. Both are private to their packages.
_COMPILED = {"praxis": "_core", "treefarms": "libgosdt"}


def is_installed(engine: str) -> bool:
    """Whether its compiled module is there, without the seconds that importing the package takes."""
    if engine not in _COMPILED:
        return True
    try:
        spec = find_spec(engine)
    except ImportError:
        return False
    folders = list(spec.submodule_search_locations or ()) if spec else []
    return PathFinder.find_spec(_COMPILED[engine], folders) is not None


def find_trees(engine: str, problem: Problem, bound: Bound) -> Graph:
    return ENGINES[engine](problem)(bound)


def find_best_trees(problem: Problem, bound: Bound, count: int) -> tuple[Graph, bool]:
    """The trees within the bound or, if they are too many, at least its best `count`; and whether all."""
    search = Search(problem)
    try:
        return search.trees(bound), True
    except TooManyTrees:
        widest = bound.given(search.nearly_best) - search.nearly_best
    graphs = (graph for _, graph in _widening(search.trees, problem, widest))
    return next(graph for graph in graphs if _counts(graph).sum() >= count), False


def _widening(
    trees: Callable[[Bound], Graph], problem: Problem, widest: float
) -> Iterator[tuple[float, Graph]]:
    """Ever larger adders with their trees, for as long as the caller asks. None is above `widest`."""
    adder, too_wide, step = 0.0, math.inf, min(problem.regularization, widest / 2)
    if not problem.is_plain:
        step /= 20  # objectives seldom tie then, so every tree too many takes memory of its own
    while True:
        wider = min(float(f"{adder + max(step, adder / 3):.2g}"), widest, (adder + too_wide) / 2)
        try:
            yield wider, trees(Bound("rashomon_bound_adder", wider))
            adder = wider
        except TooManyTrees:
            too_wide = wider
        if too_wide - adder <= step / 10:
            raise TooManyTrees(f"The trees within {too_wide:.2g} of the best are too many to list.")


def choose_adder(engine: str, problem: Problem, widest: float, enough: int) -> tuple[float, Graph]:
    """The `rashomon_bound_adder`, up to `widest`, for a set of `enough` trees or so, and that set."""
    trees, most = ENGINES[engine](problem), 10 * enough
    graphs = _widening(trees, problem, widest)
    while True:
        adder, graph = next(graphs)
        assert graph.objective is not None
        best = float(graph.objective[0])
        tried = np.array([float(f"{each:.2g}") for each in np.linspace(0, adder, 11)])
        sizes = (graph.objective <= best + tried[:, None] + problem.tolerance) @ _counts(graph)
        if sizes[-1] >= enough or adder >= widest:
            # Where objectives tie, one step can go from a handful of trees to very many.
            few = sizes[sizes <= most].max(initial=0) < 100
            chosen = float(tried[sizes <= most * (10 if few else 1)].max(initial=0.0))
            return chosen, graph if chosen == adder else trees(Bound("rashomon_bound", best + chosen))


def _counts(graph: Graph) -> FloatArray:
    """The number of trees under each root."""
    counts, split = np.zeros(len(graph.first) - 1), graph.cut != LEAF
    while True:
        sizes = np.ones(len(split))
        sizes[split] = counts[graph.yes[split]] * counts[graph.no[split]]
        before, counts = counts, np.add.reduceat(sizes, graph.first[:-1])
        if np.array_equal(before, counts):
            return counts[graph.roots]

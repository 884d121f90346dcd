"""The trees of a fit: choose the settings, run an engine, and check what it gives."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from var_widget.arrays import BoolArray, FloatArray, IntArray
from var_widget.families.trees import TreeFamily
from var_widget.fitting.binarise import Tests
from var_widget.fitting.choices import (
    affordable_tests,
    choose_engine,
    choose_leaf_rows,
    choose_regularization,
    widest_adder,
)
from var_widget.fitting.engines import ENOUGH_TREES, choose_adder, find_best_trees, find_trees
from var_widget.fitting.monotone import cut_signs, monotone_trees
from var_widget.fitting.problem import MOST_REAL_TREES, Bound, Problem
from var_widget.fitting.process import Run
from var_widget.fitting.settings import GIVEN, Chosen, Settings
from var_widget.fitting.split import Split
from var_widget.fitting.thresholds import passes_of
from var_widget.sources.buckets import score_buckets
from var_widget.sources.recipe import TreeRecipe
from var_widget.trees.forest import Forest, open_graph
from var_widget.trees.graph import LEAF, Graph

FEWEST_MONOTONE = 100  # with fewer such trees, a bound that was chosen is widened


@dataclass(frozen=True)
class Trees:
    family: TreeFamily
    chosen: Chosen
    notes: list[str]
    doubts: list[str]
    recipe: TreeRecipe


def check_engine(settings: Settings, weight: FloatArray | None) -> None:
    if settings.engine not in (None, "builtin") and (weight is not None or settings.loss == "squared"):
        asked = "loss='squared'" if weight is None else "sample_weight= or class_weight="
        raise ValueError(
            f"engine={settings.engine!r} only counts errors on equal rows, and cannot take {asked}. "
            "Pass engine='builtin', or leave it out."
        )


class TreeSearch:
    def __init__(
        self, tests: Tests, split: Split, weight: FloatArray | None, settings: Settings, run: Run
    ) -> None:
        self.tests, self.split, self.settings, self.run = tests, split, settings, run
        self.notes: list[str] = []
        loss, depth, price = settings.tree_loss, settings.depth_budget, settings.regularization
        self.chosen: Chosen = {"loss": loss, "depth_budget": (depth, GIVEN), "regularization": (price, GIVEN)}
        if depth is None:
            self.chosen["depth_budget"] = (depth := 4), "The default: three levels of splits."
        passes = passes_of(tests.schema.cuts, tests.schema, split.train)
        problem = Problem(passes, split.train.standard_outcome(), depth, 0.0, loss[0], weight)
        if settings.task == "regression":
            given = settings.min_leaf_rows
            least, _ = self.chosen["min_leaf_rows"] = (given, GIVEN) if given else choose_leaf_rows(problem)
            problem = replace(problem, min_leaf_rows=least)
        self.used = self._used(problem)
        if len(self.used) < passes.shape[1]:
            problem = replace(problem, passes=passes[:, self.used])
        if price is None:
            price, _ = self.chosen["regularization"] = choose_regularization(problem)
        self.problem = replace(problem, regularization=price)
        self.engine, _ = self.chosen["engine"] = choose_engine(self.problem, settings.engine)

    def _used(self, problem: Problem) -> IntArray:
        """The cuts to search: all, but for guessed ones that go against `monotone=` or cost too much time."""
        spare, n_cuts = self.tests.spare, problem.passes.shape[1]
        kept = np.setdiff1d(np.arange(n_cuts), spare)
        contrary = _contrary(problem, cut_signs(self.tests.schema.cuts, self.tests.directions))[spare]
        if contrary.any() and contrary.sum() < n_cuts:
            spare = spare[~contrary]
            self.notes.append(f"No tree makes the {contrary.sum():,} tests that alone go against monotone=.")
        room = max(0, affordable_tests(problem) - len(kept))
        if len(spare) > room:
            self.notes.append(
                f"To save time, the trees choose among the {len(kept) + room:,} most useful of the "
                f"{n_cuts:,} tests. To search them all, pass thresholds=rs.report.tests."
            )
        return np.union1d(kept, spare[:room])

    def trees(self) -> Trees:
        bound, doubts = self.settings.bound, []
        if bound is None:
            family = self._of_a_handy_size()
        else:
            self.chosen[bound.name] = bound.value, GIVEN
            graph, is_whole = self._within(bound)
            if not len(graph.roots):
                raise ValueError(
                    f"No tree has an objective within {bound.name}={bound.value:g}. Raise it, or pass "
                    "rashomon_bound_adder=0.01, which counts from the best tree."
                )
            family = self._obeying(every := self._checked(graph))
            doubts += [] if is_whole else [_narrowed(every.forest, bound)]
        if family is None:
            raise ValueError(
                "No tree within the bound is monotone. Check the directions in monotone=, where 1 means that "
                "the score rises with the column; or raise the bound, or pass models='scorecards'."
            )
        return Trees(family, self.chosen, self.notes, doubts, self._recipe())

    def _recipe(self) -> TreeRecipe:
        problem, name = (
            self.problem,
            self.settings.bound.name if self.settings.bound else "rashomon_bound_adder",
        )
        skipped = tuple(cut.name for at, cut in enumerate(self.tests.schema.cuts) if at not in self.used)
        value, equally_good = self.chosen[name][0], 0.0 if self.settings.bound else widest_adder(problem)
        return TreeRecipe(
            problem.loss,
            problem.depth_budget,
            problem.regularization,
            name,
            value,
            skipped,
            equally_good,
            problem.min_leaf_rows,
        )

    def _within(self, bound: Bound) -> tuple[Graph, bool]:
        """The trees, and whether they are all that the bound holds."""
        engine, best = self.engine, self.settings.best
        self.run.begin(f"finding the trees with {'the built-in search' if engine == 'builtin' else engine}")
        if best and not self.problem.is_plain and not self.tests.directions:
            return self.run.call(find_best_trees, self.problem, bound, best)
        return self.run.call(find_trees, engine, self.problem, bound), True

    def _of_a_handy_size(self) -> TreeFamily | None:
        # treefarms would start from nothing for each bound that is tried.
        quickest = choose_engine(self.problem, None)[0] if self.engine == "treefarms" else self.engine
        usual = widest_adder(self.problem)
        widest, enough = usual, ENOUGH_TREES
        for _ in range(3 if self.tests.directions else 1):
            self.run.begin("choosing the bound")
            adder, graph = self.run.call(choose_adder, quickest, self.problem, widest, enough)
            if quickest != self.engine:
                assert graph.objective is not None
                graph, _ = self._within(Bound("rashomon_bound", float(graph.objective[0]) + adder))
            family = self._obeying(self._checked(graph))
            if family is not None and (len(family) >= FEWEST_MONOTONE or adder >= usual):
                break
            widest, enough = (5 * widest if family is None else widest), 8 * enough
        why = "as wide as still counts as equally good" if adder == usual else "for a set of a handy size"
        self.chosen["rashomon_bound_adder"] = adder, f"Chosen: {why}."
        return family

    def _family(self, forest: Forest) -> TreeFamily:
        return TreeFamily(forest, self.tests.schema, self.split.classes, self.split.train)

    def _checked(self, graph: Graph) -> TreeFamily:
        cut: Any = np.append(self.used, LEAF).astype(graph.cut.dtype)[graph.cut]
        forest, train = open_graph(replace(graph, cut=cut)), self.split.train
        if self.problem.is_plain:
            errors, n_leaves = score_buckets(forest, self.tests.schema, self.split.classes, train)
            scored = errors.sum(axis=0) / len(train) + self.problem.regularization * n_leaves
            assert forest.objective is not None
            if not np.allclose(scored, forest.objective, rtol=0, atol=1e-4):
                raise RuntimeError(
                    "The engine's trees do not have the objectives it gave. Try another engine=."
                )
        return self._family(forest)

    def _obeying(self, family: TreeFamily) -> TreeFamily | None:
        """Those trees that obey `monotone=`."""
        if not self.tests.directions:
            return family
        if len(family) > MOST_REAL_TREES:
            raise ValueError(
                f"monotone= can check {MOST_REAL_TREES:,} trees, and the bound holds more. Lower it."
            )
        self.run.begin("keeping the monotone trees")
        forest = monotone_trees(family, self.tests.directions, self.run.tick)
        return None if forest is None else self._family(forest)


def _contrary(problem: Problem, signs: IntArray) -> BoolArray:
    """The cuts whose own two sides have their scores the wrong way round."""
    weight, contrary = problem.row_weights, np.zeros(len(signs), bool)
    excess = weight * (problem.y - np.average(problem.y, weights=weight))
    for cut in np.flatnonzero(signs):
        contrary[cut] = signs[cut] * (excess @ problem.passes[:, cut]) < 0
    return contrary


def _narrowed(forest: Forest, bound: Bound) -> str:
    assert forest.objective is not None
    return (
        f"{bound.name}={bound.value:g} holds too many trees to list. These are exactly its best, but the "
        f"total and the ranges cover only the {forest.size:,} trees up to an objective of "
        f"{forest.objective[-1]:.4f}."
    )

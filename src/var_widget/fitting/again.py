"""Run a set's search again: without some features, or on other rows."""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, partial
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from var_widget.analysis.metrics import log_loss
from var_widget.arrays import Array, FloatArray, IntArray, on_grid
from var_widget.core.family import Family
from var_widget.data.cuts import Cut
from var_widget.data.rows import Rows
from var_widget.data.schema import Schema
from var_widget.families.mixed import MixedFamily
from var_widget.families.trees import TreeFamily
from var_widget.fitting.choices import affordable_tests, choose_engine
from var_widget.fitting.engines import ENGINES, find_trees
from var_widget.fitting.features import read_feature
from var_widget.fitting.guessing import default_cuts
from var_widget.fitting.monotone import cut_signs, monotone_trees
from var_widget.fitting.problem import Bound, Problem
from var_widget.fitting.process import Run
from var_widget.fitting.scorecards import find_scorecards, slack_for
from var_widget.fitting.settings import free_gigabytes
from var_widget.fitting.sides import with_sides
from var_widget.progress import progress_line
from var_widget.sources.recipe import SearchRecipe
from var_widget.trees.bitsets import Bits, RowBits, pack, row_bits, unpack
from var_widget.trees.forest import open_graph
from var_widget.trees.graph import Graph

MOST_NEW_TESTS = 24
QUICK_WORK = 2e10  # rows times tests to the power of the levels: a second or two
ADDER = "rashomon_bound_adder"


def cannot_search(what: str) -> str:
    return (
        f"{what} runs the set's search again, so it needs a set from RashomonSet.fit, or a TREEFARMS that "
        "counts plain errors. For other models, refit them yourself, or see mcr(given=, confidence=)."
    )


class Cost(NamedTuple):
    """By how much the lowest objective of one kind of model rises without some features."""

    rise: float
    slack: float  # the rise that still counts as good
    kind: Literal["tree", "scorecard"]

    @property
    def is_within_bound(self) -> bool:
        return self.rise <= self.slack + 1e-9


@dataclass(frozen=True, eq=False)
class Searcher:
    """Finds a set's trees or, if it has none, its scorecards. If it has both, `cards` finds the latter."""

    recipe: SearchRecipe
    schema: Schema
    classes: Array
    positive: int | None
    rows: Rows
    cards: "Searcher | None" = None
    known_cards: Family | None = None  # what `scorecards` would find
    guesses: dict[frozenset[str], list[Cut]] = field(default_factory=dict)  # shared with `cards`
    costs: dict[frozenset[str], Cost] = field(default_factory=dict, init=False)  # those found so far

    @classmethod
    def of(cls, recipe: SearchRecipe, family: Family, positive: int | None, train: Rows) -> "Searcher":
        assert family.schema is not None
        members = family.members if isinstance(family, MixedFamily) else [family]
        known = next((each for each in members if each.has_scorecards), None)
        cards = cls(replace(recipe, trees=None), family.schema, family.classes, positive, train, None, known)
        if recipe.trees is None:
            return cards
        skipped = set(recipe.trees.skipped)
        cuts = tuple(cut for cut in family.schema.cuts if cut.name not in skipped)
        schema, beside = replace(family.schema, cuts=cuts), cards if recipe.max_tests else None
        return replace(cards, recipe=recipe, schema=schema, cards=beside, known_cards=None)

    def __getstate__(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def on_rows(self, positions: IntArray) -> "Searcher":
        """With the rows at these positions, whose tests are looked up rather than made again."""

        def gathered(table: Bits) -> Bits:
            return pack(unpack(table, len(self.rows)).take(positions, axis=1))

        rows, bits = self.rows.only(positions), row_bits(self.schema, self.rows)
        meeting = gathered(bits.meeting)
        present = meeting if bits.meeting_present is bits.meeting else gathered(bits.meeting_present)
        rows.cache.put(self.schema, RowBits(meeting, present, bits.missing.take(positions, axis=1)))
        return Searcher(self.recipe, self.schema, self.classes, self.positive, rows)

    @cached_property
    def weight(self) -> FloatArray | None:
        if not self.recipe.class_weight:
            return self.rows.weight
        weight = self.rows.weights() * np.array(self.recipe.class_weight)[self.rows.y]
        return on_grid(weight, weight.sum())

    @property
    def target(self) -> Array:
        return self.rows.standard_outcome()

    @cached_property
    def problem(self) -> Problem:
        trees, passing = self.recipe.trees, row_bits(self.schema, self.rows).meeting[1::2]
        assert trees is not None
        # With no test, one that no row passes leaves the tree of a single leaf.
        passes = unpack(passing, len(self.rows)).T if len(passing) else np.zeros((len(self.rows), 1), bool)
        return Problem(
            passes,
            self.target,
            trees.depth_budget,
            trees.regularization,
            trees.loss,
            self.weight,
            trees.min_leaf_rows,
        )

    @property
    def caveat(self) -> str | None:
        """For the corner of a table of resamples."""
        return "only the trees" if self.cards else None

    @property
    def is_quick(self) -> bool:
        """Whether one search is over soon enough to run without being asked for."""
        if self.recipe.trees is None:
            return False
        n_tests = len(self.schema.cuts) + MOST_NEW_TESTS * bool(self.recipe.guessed)
        work = math.log(max(len(self.rows), 2_000)) + self.problem.levels * math.log(n_tests)
        return work <= math.log(QUICK_WORK)

    @cached_property
    def _graph(self) -> Callable[[Bound], Graph]:
        engine, _ = choose_engine(self.problem, None)
        if engine == "builtin":
            return ENGINES[engine](self.problem)
        run = Run(math.inf, free_gigabytes(), lambda _: None, stage="searching again")
        return partial(run.call, find_trees, engine, self.problem)

    def trees(self, bound: Bound) -> TreeFamily:
        """The trees within a bound that counts from the best. If none is monotone, the bound is widened."""
        while True:
            family = TreeFamily(open_graph(self._graph(bound)), self.schema, self.classes, self.rows)
            if not self.recipe.directions:
                return family
            if forest := monotone_trees(family, self.recipe.directions, lambda: None):
                return TreeFamily(forest, self.schema, self.classes, self.rows)
            bound = Bound(bound.name, 1.5 * bound.value + self.problem.regularization / 2)

    def scorecards(self) -> Family | None:
        signs = cut_signs(self.schema.cuts, self.recipe.directions) * (-1 if self.positive == 0 else 1)
        weight = self.weight if self.recipe.class_weight else None
        found = self.schema, self.rows, self.classes, self.positive or 0, self.recipe.max_tests, signs
        return find_scorecards(*found, search_weight=weight)

    @cached_property
    def best(self) -> tuple[float, Family | None]:
        """The lowest objective, and the models that have it.

        That of a scorecard is its log loss, or a quantity's squared error, as a share of a constant's.
        """
        if self.recipe.trees:
            trees = self.trees(Bound(ADDER, 0.0))
            assert trees.forest.objective is not None
            return float(trees.forest.objective[0]), trees.take(np.array([0]))
        if (cards := self.known_cards or self.scorecards()) is None:
            return 1.0, None
        rows, every = self.rows, np.ones(len(self.rows), bool)
        if cards.is_quantity:
            losses = cards.residual_sum(rows, "squared", every) / (rows.total * rows.variance())
        else:
            losses = cards.mean_loss(rows, log_loss, every) / self._constant_log_loss
        return float(losses.min()), cards.take(np.array([losses.argmin()]))

    @property
    def _constant_log_loss(self) -> float:
        shares = np.bincount(self.rows.y, self.rows.weights()) / self.rows.total
        return float(shares @ log_loss(shares))

    def _floor(self) -> float:
        """No scorecard has a lower objective than a linear model of all the tests, which is quick to fit."""
        from sklearn.linear_model import LinearRegression, LogisticRegression

        if not self.schema.cuts:
            return 1.0
        rows, weight = self.rows, self.rows.weights() / self.rows.weights().mean()
        X = unpack(row_bits(self.schema, rows).meeting[1::2], len(rows)).T.astype(float)
        if rows.target is not None:
            return float(1 - LinearRegression().fit(X, self.target, weight).score(X, self.target, weight))
        # The slight penalty only keeps tests that repeat each other, or part the classes, solvable.
        scores = LogisticRegression(C=1e4, solver="newton-cholesky").fit(X, rows.y, weight).predict_proba(X)
        losses = log_loss(scores)[np.arange(len(rows)), rows.y]
        return float(np.average(losses, weights=weight)) / self._constant_log_loss

    @cached_property
    def slack(self) -> float:
        """How far above the lowest objective a model still counts as good."""
        if (trees := self.recipe.trees) is None:
            return slack_for(int(np.count_nonzero(self.rows.weights())))
        # The bound counts from the best of all trees, monotone or not.
        free = self._graph(Bound(ADDER, 0.0)).objective
        assert free is not None
        limit = Bound(trees.bound_name, trees.bound_value).given(float(free[0]))
        # A bound that was narrowed only to keep the set small would make near-duplicates look needed.
        return max(trees.equally_good, limit - self.best[0])

    def cost(self, features: Collection[str]) -> Cost:
        """Of the kind of model that does best without these features. It is 0 where they are made up for."""
        own = self._own_cost(features)
        if self.cards is None or not own.rise:
            return own
        return min(own, self.cards.cost(features), key=lambda each: (not each.is_within_bound, each.rise))

    def can_drop(self, features: Collection[str]) -> bool:
        """Whether the `cost` is within the bound. It searches for scorecards only if they have a chance."""
        if self._own_cost(features).is_within_bound:
            return True
        cards = self.cards
        if cards is None or cards._without(features)._floor() > cards.best[0] + cards.slack:
            return False
        return cards.can_drop(features)

    def _own_cost(self, features: Collection[str]) -> Cost:
        if (key := frozenset(features)) not in self.costs:
            least, model = self.best
            is_used = model is not None and any(model.uses(feature)[0] for feature in features)
            rise = max(0.0, round(self._without(key).best[0] - least, 12)) if is_used else 0.0
            self.costs[key] = Cost(rise, self.slack, "tree" if self.recipe.trees else "scorecard")
        return self.costs[key]

    def _without(self, features: Collection[str]) -> "Searcher":
        kept = [cut for cut in self.schema.cuts if cut.feature not in features]
        dropped = {*features} | {cut.column for cut in self.schema.cuts if cut.feature in features}
        if (others := frozenset(self.recipe.guessed) - dropped) not in self.guesses:
            self.guesses[others] = self._guessed(others)
        new = [cut for cut in self.guesses[others] if cut not in kept]
        most = max(len(self.schema.cuts), affordable_tests(self.problem)) if self.recipe.trees else math.inf
        cuts = (*kept, *new[: int(min(MOST_NEW_TESTS, most - len(kept)))])
        return replace(self, schema=replace(self.schema, cuts=cuts), known_cards=None)

    def _guessed(self, columns: Collection[str]) -> list[Cut]:
        """The most useful tests of these columns, with no other column to lean on."""
        recipe, rows = self.recipe, replace(self.rows, weight=self.weight)
        features = [
            read_feature(rows.table[name], self.schema.missing, (), strict=False)
            for name in rows.table.columns
            if name in columns
        ]
        usable = [each for each in features if not each.left_out]
        cuts = default_cuts(usable, rows, recipe.missing, recipe.directions, recipe.seed, lambda: None)
        return with_sides(cuts, self.schema, rows, recipe.missing)


def cost_table(searcher: Searcher, features: Sequence[tuple[str, ...]], progress: bool) -> pd.DataFrame:
    names, costs = ["+".join(together) for together in features], []
    with progress_line(progress) as show:
        for number, (name, together) in enumerate(zip(names, features, strict=True), 1):
            show(f"Searching without {name}: {number:,} of {len(names):,}")
            costs.append(searcher.cost(together))
    found = pd.DataFrame(
        {"cost": [each.rise for each in costs]}, pd.Index(names, name="feature"), dtype=float
    )
    found["within_bound"] = np.array([each.is_within_bound for each in costs], bool)
    return found

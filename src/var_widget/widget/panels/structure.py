"""The Structure tab: the paths and rules that the trees in scope share, and the scorecards' conditions."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from var_widget.arrays import BoolArray, FloatArray, IntArray
from var_widget.model_table import ModelTable
from var_widget.names import one_of, whole_number
from var_widget.trees.describe import conditions
from var_widget.trees.forest import ALWAYS
from var_widget.trees.gaps import complete_columns
from var_widget.trees.paths import Fork, Paths
from var_widget.trees.shared_rules import rule_of_leaves
from var_widget.widget.panel import Context, Panel, page_of
from var_widget.widget.panels.common_messages import NoArgs
from var_widget.widget.panels.structure_icicle import parts, prediction, words
from var_widget.widget.panels.structure_messages import Choices, Data, Place, Rule, RuleArgs, TreePaths
from var_widget.widget.panels.structure_scorecards import select_condition, select_feature, shared_lines
from var_widget.widget.panels.structure_selection import can_undo, in_scope, select, undo

PAGE_RULES = 8
NO_TREES = TreePaths(
    trees=0,
    models=0,
    features=[],
    maxDepth=0,
    testing=np.zeros(0, np.int64),
    zoom={"path": [], "tests": [], "text": None},
    parts=[],
    rules=[],
    rulePage=page_of([], 0, PAGE_RULES)[1],
)

Filter = tuple[int, str]  # a depth, 1 at the root, and a feature tested there


@dataclass(eq=False)
class Trees:
    """The set's decision trees."""

    paths: Paths
    where: IntArray | slice  # their positions in the set
    rule: IntArray  # of each leaf


@dataclass(eq=False)
class Scope:
    """The trees that the tab describes. It is kept while only the zoom or the page changes."""

    trees: Trees
    of: tuple[Any, Any]  # the selection and the models shown
    filters: list[Filter]
    n_trees: int
    chosen: BoolArray  # the trees in scope that pass the filters
    by_depth: dict[int, IntArray] = field(default_factory=dict)

    @cached_property
    def root(self) -> Fork:
        return self.trees.paths.root(self.chosen)

    @cached_property
    def holders(self) -> FloatArray:
        """How many of the chosen trees have each leaf."""
        return self.trees.paths.trees.folding.unfold(self.chosen)

    @cached_property
    def ranked_rules(self) -> tuple[IntArray, IntArray]:
        """A leaf for each rule in scope, the most shared first, and the number of trees that have it."""
        rule = self.trees.rule
        if not self.chosen.any():
            return rule[:0], rule[:0]
        counts = np.bincount(rule, self.holders).astype(np.int64)
        order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        return np.unique(rule, return_index=True)[1][order], counts[order]

    def testing(self, depth: int) -> IntArray:
        if depth not in self.by_depth:
            self.by_depth[depth] = self.trees.paths.count_testing(depth - 1, self.chosen)
        return self.by_depth[depth]


def compute(context: Context, params: Choices) -> Data:
    has_trees = context.table.require_family("Structure").has_trees
    return {
        "inScope": len(context.selected) or context.scene.shown_count,
        "selected": len(context.selected) > 0,
        "canUndo": can_undo(context),
        "scorecards": shared_lines(context, params["cardPage"]),
        **(_tree_paths(context, params) if has_trees else NO_TREES),
    }


def _tree_paths(context: Context, params: Choices) -> TreePaths:
    scope = _scope(context)
    paths, (leaves, counts) = scope.trees.paths, scope.ranked_rules
    fork, first, last = _zoomed(scope.root, *_place(paths, params["zoom"]))
    zoomed_items = fork.items[(fork.items >= first) & (fork.items <= last)]
    drawn = parts(fork, first, last)
    depth = whole_number("The depth", params["depth"], 1, max(paths.depth, 1))
    listed, paging = page_of(range(len(leaves)), whole_number("The page", params["page"], 0), PAGE_RULES)
    return {
        "trees": scope.n_trees,
        "models": scope.root.counts.sum(),
        "features": list(paths.features),
        "maxDepth": paths.depth,
        "testing": scope.testing(depth),
        "zoom": {
            "path": list(fork.path),
            "tests": [words(paths, np.array([turn // 2]), fork.leaves)[0] for turn in fork.path],
            "text": words(paths, zoomed_items, fork.leaves)[0]
            if last - first < len(paths.feature_of) - 1
            else None,
        },
        "parts": drawn,
        "rules": [_rule(context.table, scope, int(leaves[i]), int(counts[i])) for i in listed],
        "rulePage": paging,
    }


def select_part(context: Context, args: Place) -> None:
    paths = _trees(context).paths
    _select(context, paths.containing(*_place(paths, args)))


def select_rule(context: Context, args: RuleArgs) -> None:
    trees = _trees(context)
    leaf = whole_number("The rule", args.get("leaf"), 0, len(trees.rule) - 1)
    _select(context, trees.paths.trees.folding.fold(trees.rule == trees.rule[leaf], np.logical_or))


def select_filtered(context: Context, _: NoArgs) -> None:
    _select(context, _scope(context).chosen)


def _select(context: Context, having: BoolArray) -> None:
    scope, mask = _scope(context), np.zeros(len(context.table), bool)
    mask[scope.trees.where] = having & scope.chosen
    select(context, mask)


def _rule(table: ModelTable, scope: Scope, leaf: int, models: int) -> Rule:
    paths, rule = scope.trees.paths, scope.trees.rule
    leaves, cuts = paths.forest.leaves, paths.trees.schema.cuts
    steps = [(cuts[each // 2], bool(each % 2)) for each in leaves.literals[leaf] if each != ALWAYS]
    tested = replace(paths.trees.schema, cuts=tuple(cut for cut, _ in steps))
    complete = complete_columns(tested, table.splits.values())
    return {
        "leaf": leaf,
        "conditions": conditions(steps, complete, rounded=True),
        "exact": conditions(steps, complete),
        "outcome": prediction(
            paths, leaves.label[leaf], np.flatnonzero((rule == rule[leaf]) & (scope.holders > 0))
        ),
        "models": models,
    }


def _zoomed(fork: Fork, path: list[int], first: int, last: int) -> tuple[Fork, int, int]:
    """The place asked for, or as much of the way there as some model in scope goes."""
    everything = 0, len(fork.paths.feature_of) - 1
    for turn in path:
        if turn // 2 not in fork.items:
            return fork, *everything
        fork = fork.then(turn)
    return fork, *((first, last) if ((fork.items >= first) & (fork.items <= last)).any() else everything)


def _place(paths: Paths, given: Any) -> tuple[list[int], int, int]:
    """A path and a range of items from the browser, checked."""
    path = given.get("path") if isinstance(given, dict) else None
    if not isinstance(path, list) or len(path) > paths.depth:
        raise ValueError(f"A part of the icicle needs a path: a list of at most {paths.depth} turns.")
    end = len(paths.feature_of) - 1
    first, last = (
        whole_number("The part", given.get(name, at), 0, end) for name, at in (("first", 0), ("last", end))
    )
    return [whole_number("The turn", turn, 0, 2 * len(paths.tests) - 1) for turn in path], first, last


def _scope(context: Context) -> Scope:
    trees, of = _trees(context), (context.selected, context.scene.shown)
    paths = trees.paths
    filters = [
        (whole_number("The depth", depth, 1, paths.depth), name) for depth, name in context.params["filters"]
    ]
    kept: Scope | None = context.cache.peek("scope")
    if kept and kept.of[0] is of[0] and kept.of[1] is of[1] and kept.filters == filters:
        return kept
    mask = in_scope(context)
    chosen = mask[trees.where]
    scope = Scope(trees, of, filters, int(np.count_nonzero(chosen)), chosen)
    for depth, name in filters:
        feature = paths.features.index(one_of("tested feature", name, paths.features))
        chosen &= paths.testing(depth - 1, feature)
    return context.cache.put("scope", scope)


def _trees(context: Context) -> Trees:
    def read() -> Trees:
        family = context.table.require_family("Structure")
        if not family.has_trees:
            raise ValueError("None of these models is a decision tree.")
        held = family.trees()
        return Trees(Paths(held), held.positions, rule_of_leaves(held.forest.leaves, held.schema))

    return context.cache.get("trees", read)


PANEL = Panel(
    "structure",
    "Structure",
    compute,
    available=lambda table: (
        table.family is not None and (table.family.has_trees or table.family.has_scorecards)
    ),
    defaults=Choices(zoom={"path": []}, filters=[], depth=1, page=0, cardPage=0),
    actions={
        "select_part": select_part,
        "select_rule": select_rule,
        "select_filtered": select_filtered,
        "select_condition": select_condition,
        "select_feature": select_feature,
        "undo": undo,
    },
    follows=(),
)

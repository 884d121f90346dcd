"""A family of models as plain values, and back."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from var_widget.arrays import IntArray
from var_widget.core.family import Family
from var_widget.data.rows import Rows
from var_widget.families.estimators import EstimatorFamily
from var_widget.families.listed_trees import FittedTrees, ListedTrees
from var_widget.families.mixed import MixedFamily, Run
from var_widget.families.ranked import RankedFamilies
from var_widget.families.scorecards import ScorecardFamily
from var_widget.families.trees import TreeFamily
from var_widget.saving.recorded import record, recorded_family
from var_widget.trees.tree import Tree

Stored = dict[str, Any]


def store(family: Family, every: Sequence[Rows]) -> Stored:
    """`every` is all the rows that the file holds, which may be none."""
    held = {"indices": family.indices, "threshold": family.threshold}
    return _store(family, every) | held | {"classes": family.classes, "layouts": list(family.layouts)}


def _store(family: Family, every: Sequence[Rows]) -> Stored:
    if isinstance(family, MixedFamily):
        kind = "ranked" if isinstance(family, RankedFamilies) else "mixed"
        return {
            "kind": kind,
            "members": [store(each, every) for each in family.members],
            "runs": list(family.runs),
        }
    if isinstance(family, ListedTrees | FittedTrees):
        trees = [family.fitted_tree(index) for index in range(family.total)]
        return _listed(trees, family.train if every else None)
    if isinstance(family, TreeFamily):
        forest, train = family.forest, family.train if every else None
        if train is None:
            forest = replace(forest, leaves=replace(forest.leaves, scores=family.leaf_scores))
        return {"kind": "trees", "forest": forest, "schema": family.schema, "train": train}
    if isinstance(family, ScorecardFamily):
        own = {"cards": family.source, "positive": family.positive, "cutoffs": family.source_cutoffs}
        return {"kind": "scorecards", "schema": family.schema, **own}
    return _others(family, every)


def _listed(trees: Sequence[Tree], train: Rows | None) -> Stored:
    return {"kind": "listed trees", "trees": [tree.to_json() for tree in trees], "train": train}


def _others(family: Family, every: Sequence[Rows]) -> Stored:
    """Any trees among them are kept as trees, and the rest as their predictions."""
    whole, train = family, None
    if isinstance(family, EstimatorFamily):
        whole, train = EstimatorFamily(family.pool), family.pool.train if every else None
    trees = [whole.describe(index).tree for index in range(whole.total)]
    common: list[Any] = (
        [name for name in every[0].table if all(name in rows.table for rows in every)] if every else []
    )
    read = dict(whole.feature_of(every[0])) if every else {name: name for name in whole.features}
    feature_of = read if not every or set(read) <= set(common) else {name: name for name in common}
    others = [record(whole, i, every, feature_of) for i, tree in enumerate(trees) if tree is None]
    recorded = {
        "kind": "predictions",
        "models": others,
        "feature_of": feature_of,
        "missing": family.missing_codes,
    }
    if len(others) == len(trees):
        return recorded
    shared = {"indices": None, "threshold": None, "classes": family.classes, "layouts": list(family.layouts)}
    members = [_listed([tree for tree in trees if tree], train) | shared]
    members += [recorded | shared] * bool(others)
    runs, done = [], [0, 0]
    for member, together in groupby(int(tree is None) for tree in trees):
        runs.append(Run(member, done[member], len(list(together))))
        done[member] += runs[-1].length
    return {"kind": "mixed", "members": members, "runs": runs}


def restore(stored: Stored, every: Sequence[Rows]) -> Family:
    family = _restore(stored, every)
    family.layouts = stored["layouts"]
    indices: IntArray | None = stored["indices"]
    family = family if indices is None else family.take(indices)
    return family if stored["threshold"] is None else family.with_threshold(stored["threshold"])


def _restore(stored: Stored, every: Sequence[Rows]) -> Family:
    kind, classes = stored["kind"], stored["classes"]
    if kind in ("mixed", "ranked"):
        members = [restore(each, every) for each in stored["members"]]
        return (MixedFamily if kind == "mixed" else RankedFamilies)(members, stored["runs"])
    if kind == "listed trees":
        trees = [replace(Tree.from_json(text), classes_=classes) for text in stored["trees"]]
        return ListedTrees(trees, {}, stored["train"])
    if kind == "trees":
        return TreeFamily(stored["forest"], stored["schema"], classes, stored["train"])
    if kind == "scorecards":
        return ScorecardFamily(
            stored["cards"], stored["schema"], classes, stored["positive"], stored["cutoffs"]
        )
    if kind != "predictions":
        raise ValueError(f"there is no kind of model {kind!r}")
    return recorded_family(
        stored["models"], classes, stored["layouts"], stored["feature_of"], stored["missing"], every
    )


def has_predictions(stored: Stored) -> bool:
    """Whether some of the models are stored only as their predictions."""
    return stored["kind"] == "predictions" or any(map(has_predictions, stored.get("members", ())))

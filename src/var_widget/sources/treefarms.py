"""Read a fitted TREEFARMS, trusting only its graph and its copy of the training table."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from var_widget.arrays import Array, IntArray
from var_widget.data.cuts import Cut, parse_cut
from var_widget.data.rows import Rows, class_codes, classes_of
from var_widget.data.schema import Schema
from var_widget.data.tables import as_table
from var_widget.families.trees import TreeFamily
from var_widget.names import listing
from var_widget.sources.buckets import score_buckets
from var_widget.sources.closure import least_missing_objective
from var_widget.sources.recipe import BOUNDS, SearchRecipe, TreeRecipe
from var_widget.sources.source import Options, Source, tree_source
from var_widget.trees.enumerators import treefarms_graph
from var_widget.trees.forest import Forest, open_graph
from var_widget.trees.graph import LEAF, Graph


def accepts(source: object) -> bool:
    return any(kind.__name__ == "TREEFARMS" for kind in type(source).__mro__)


def read(rset: Any, options: Options) -> Source:
    if getattr(rset, "model_set", None) is None:
        raise ValueError("This TREEFARMS is not fitted. Call its fit(X, y) first.")
    if isinstance(rset.dataset.columns, pd.MultiIndex):
        raise ValueError(
            "treefarms corrupts a set whose columns are a MultiIndex. Flatten them and fit again."
        )
    table, labels = as_table(rset.dataset.iloc[:, :-1], "training data").copy(), rset.dataset.iloc[:, -1]
    if labels.isna().any():
        raise ValueError(
            f"The set was fitted with {labels.isna().sum():,} missing labels, which treefarms cannot use. "
            "Drop those rows, check that X and y have the same index, and fit again."
        )
    schema = Schema(tuple(_cut(table[name]) for name in table.columns), options.missing)
    if not rset.model_set.available_metrics["metric_pointers"]:
        raise ValueError(
            "The set holds no trees. Fit it with a wider bound, such as rashomon_bound_adder=0.03, "
            "and with model_limit=10**9, since a low one can also empty it."
        )
    options.check_size(rset.model_set.model_count)

    classes = classes_of(labels)
    own = Rows(table, class_codes(labels, classes, "The training data"), "training data")
    forest = open_graph(_graph(rset.model_set, classes))
    forest = _verified(forest, schema, classes, own, rset)
    source = tree_source(forest, schema, classes, options, own)
    recipe = _recipe(rset, forest, schema, classes, own)
    notes = tuple(_truncation(rset)) or tuple(_gaps(rset, recipe, forest, schema, classes, own))
    return replace(source, notes=notes, recipe=SearchRecipe(recipe) if recipe else None)


def _graph(model_set: Any, classes: Array) -> Graph:
    graph = treefarms_graph(model_set.storage, model_set.available_metrics)
    leaves = graph.cut == LEAF
    if graph.yes[leaves].max() >= len(classes):
        raise ValueError(_CORRUPT)
    graph.yes[leaves] = _classes_by_text(classes)[graph.yes[leaves]]
    return graph


def _truncation(rset: Any) -> Iterator[str]:
    """treefarms stops at its limits without a word, and `timeout` stays false."""
    most, seconds = rset.configuration.get("model_limit", 10_000), rset.configuration.get("time_limit", 0)
    # It gives up just after passing the limit.
    if most and len(rset.model_set.available_metrics["metric_pointers"]) == most + 1:
        yield f"Trees are missing: treefarms stopped at model_limit={most:,}. Raise it and fit again."
    if rset.timeout or (seconds and rset.time >= seconds):
        yield f"Trees may be missing: treefarms ran past time_limit={seconds:g}. Fit again with time_limit=0."


def _recipe(rset: Any, forest: Forest, schema: Schema, classes: Array, own: Rows) -> TreeRecipe | None:
    """None for a set that was fitted under `costs` or `balance`."""
    settings, objective = rset.configuration, forest.objective
    assert objective is not None
    errors, n_leaves = score_buckets(forest, schema, classes, own)
    if settings.get("costs") or not np.allclose(
        errors.sum(axis=0) / len(own) + _price(rset) * n_leaves, objective
    ):
        return None
    # Of its bounds, treefarms takes the first that is not 0. One that is left out comes from an earlier fit.
    given = [(name, float(settings[name])) for name in BOUNDS if settings.get(name)]
    name, value = given[0] if given else (BOUNDS[-1], float(np.ptp(objective)))
    return TreeRecipe("error", int(settings.get("depth_budget", 0)), _price(rset), name, value)


def _gaps(
    rset: Any, recipe: TreeRecipe | None, forest: Forest, schema: Schema, classes: Array, own: Rows
) -> Iterator[str]:
    """A limit that the configuration leaves out is whatever an earlier fit set, and can only be inferred."""
    if "model_limit" in rset.configuration or recipe is None:
        return
    objective = forest.objective
    assert objective is not None
    best, value = objective.min(), recipe.bound_value
    bound = {"rashomon_bound": value, "rashomon_bound_adder": best + value}.get(
        recipe.bound_name, best + best * value
    )
    levels = max(recipe.depth_budget - 1, int(forest.leaves.depth.max()))
    family = TreeFamily(forest, schema, classes, None)
    absent = least_missing_objective(family, own, _price(rset), max(bound, objective.max()), levels)
    if absent is not None:
        yield (
            f"Trees are missing, such as one of objective {absent:.4f}, which is within the bound. treefarms "
            "keeps settings from earlier fits: fit again with model_limit=10**9, time_limit=0, and 0 for the "
            "bounds that you do not use."
        )


def _price(rset: Any) -> float:
    return float(str(np.float32(rset.model_set.regularization)))


_CORRUPT = (
    "The set's trees do not have the objectives that treefarms stored for them, so treefarms misread its "
    "training table. Fit it again on columns of 0 and 1 with plain labels, or use RashomonSet.fit(X, y)."
)


def _as_seen(value: Any) -> str:
    """treefarms gets values as CSV, and reads them with their quotes and only up to a comma."""
    text = str(value)
    return '"' + text.replace('"', '""').partition(",")[0] if {",", '"'} & set(text) else text


def _classes_by_text(classes: Array) -> IntArray:
    """treefarms numbers the labels in the order of their text: "10" before "2"."""
    return np.argsort([_as_seen(label) for label in classes], kind="stable")


def _cut(column: pd.Series) -> Cut:
    """In a column of two values, "yes" is the one whose text sorts last; with gaps, the greater number."""
    values = sorted(column.dropna().drop_duplicates().tolist(), key=_as_seen)
    fault = f"has {len(values):,} values ({listing(values, 4)})" if len(values) > 2 else ""
    if len(values) == 2 and column.hasnans:
        numbers = all(type(value) in (int, float) for value in values)
        # It takes a gap for a third text, or for the number 0, and a missing value must fail every test.
        if numbers and sum(values) > 0:
            values.sort()
        else:
            fault = f"has missing values besides {listing(values)}"
    if fault:
        raise ValueError(
            f"Column {column.name!r} {fault}, and treefarms corrupts a set unless every column has two. "
            "Use RashomonSet.fit(X, y), which binarises raw columns."
        )
    if all(value in (0, 1) for value in values):
        return parse_cut(str(column.name))
    return parse_cut(str(column.name), (values[0] if len(values) == 2 else None, values[-1]))


def _verified(forest: Forest, schema: Schema, classes: Array, train: Rows, rset: Any) -> Forest:
    """Score one tree of each bucket. That proves our reading, and restores digits that it rounds off."""
    if rset.configuration.get("costs"):
        return forest
    errors, n_leaves = score_buckets(forest, schema, classes, train)
    penalty = _price(rset) * n_leaves
    assert forest.objective is not None
    # Under `balance` it stores every error at the weight of its first class. The setting leaks from one fit
    # to the next, so the configuration does not say which it was.
    balanced = len(classes) * np.count_nonzero(train.y == _classes_by_text(classes)[0])
    for loss in errors.sum(axis=0) / np.array([[len(train)], [balanced]]):
        if np.allclose(loss + penalty, forest.objective, rtol=0, atol=1e-5):
            return replace(forest, objective=np.round(loss + penalty, 12))
    raise ValueError(_CORRUPT)

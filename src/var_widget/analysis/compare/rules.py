"""Where two models disagree, as rules: exact for two trees, and learnt from the rows for other models."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from var_widget.analysis.compare import curves, timeline
from var_widget.analysis.compare.pair import Pair
from var_widget.analysis.compare.ties import grouped
from var_widget.arrays import Array, BoolArray, IntArray
from var_widget.data.cuts import OPERATORS, Cut
from var_widget.data.schema import Schema
from var_widget.data.tables import as_numbers, as_text
from var_widget.trees.describe import Step, conditions, paths, six_digits
from var_widget.trees.gaps import complete_columns
from var_widget.trees.graph import LEAF
from var_widget.trees.tree import Tree

DEPTH = 3
FEWEST_ROWS = 5  # under a learnt rule, or of a category that one may name
MOST_CATEGORIES = 12
ABSENT = np.float32(1e30)  # above every threshold, since a missing value fails every test


@dataclass(frozen=True, eq=False)
class Rules:
    table: pd.DataFrame  # one rule a row, numbered from 1
    of_row: IntArray  # the number of the rule that each row meets, or 0
    leaves: IntArray | None  # [rule, model]: the two leaves that meet there, where both models are trees


def find_rules(pair: Pair) -> Rules:
    if pair.is_quantity and pair.scored is not pair:
        found, of_row = find_rules(pair.scored), np.zeros(len(pair.rows), np.intp)
        of_row[pair.is_scored] = found.of_row
        return replace(found, of_row=of_row)
    trees = [side.view.tree for side in (pair.a, pair.b) if side.view.tree]
    exact = len(trees) == 2
    trees = trees if exact else [_learn(pair)]
    shape = [len(tree.cut) for tree in trees]
    region, regions = pd.factorize(
        np.ravel_multi_index([tree.route(pair.rows) for tree in trees], shape), sort=True
    )
    order, table = (_by_values if pair.is_quantity else _by_labels)(pair, region, len(regions))
    leaves = np.column_stack(np.unravel_index(regions[order], shape))
    routes = [dict(paths(tree)) for tree in trees]
    if exact:
        short = {cut: _shortened(cut, pair) for tree in trees for cut in tree.schema.cuts}
        routes = [
            {leaf: tuple((short[cut], passed) for cut, passed in route[leaf]) for leaf in set(met)}
            for route, met in zip(routes, leaves.T.tolist(), strict=True)
        ]
    complete = _complete(trees, pair)
    texts = [
        _text([s for route, leaf in zip(routes, at, strict=True) for s in route[leaf]], complete)
        for at in leaves
    ]
    number = np.zeros(len(regions), np.intp)
    number[order] = index = pd.RangeIndex(1, len(order) + 1, name="rule")
    frame = pd.DataFrame({"conditions": texts} | table, index=index)
    return Rules(frame, number[region], leaves if exact else None)


def _by_values(pair: Pair, region: IntArray, n_regions: int) -> tuple[IntArray, dict[str, Array]]:
    """The regions where the models differ, by how much they do in all, and the table's columns for them."""
    values = curves.rates(pair, 0) | timeline.hits(pair)
    apart = np.abs(values["b"] - values["a"]) * pair.disagree
    table = grouped(region, n_regions, values | {"apart": apart}, pair.rows.weight)
    size = (table.pop("apart") * table["rows"]).to_numpy()
    order = np.argsort(-size, kind="stable")[: np.count_nonzero(size)]
    table = table.rename(columns={"a": "a_says", "b": "b_says"})
    return order, {str(name): column.to_numpy()[order] for name, column in table.items()}


def _by_labels(pair: Pair, region: IntArray, n_regions: int) -> tuple[IntArray, dict[str, Array]]:
    """The regions where the models disagree, most rows first, and the table's columns for them."""
    weight = pair.rows.weight

    def count(rows: Array | slice) -> Array:
        return np.bincount(region[rows], None if weight is None else weight[rows], n_regions)

    disagree = count(pair.disagree)
    order = np.argsort(-disagree, kind="stable")[: np.count_nonzero(disagree)]
    table = {"rows": count(slice(None))[order], "disagree": disagree[order]}
    way, n_ways = _ways(pair)
    usual = (
        pd.Series(pair.rows.weights()[pair.disagree]).groupby((region * n_ways + way)[pair.disagree]).sum()
    )
    usual_way = usual.groupby(usual.index // n_ways).idxmax().reindex(order).to_numpy(dtype=np.intp) % n_ways
    a_says, b_says = np.divmod(usual_way, len(pair.classes) + 1)
    table |= {"a_says": pair.labels(a_says - 1), "b_says": pair.labels(b_says - 1)}
    for key, side in pair.sides.items():
        table[f"{key}_right"] = count(pair.disagree & (side.predicted == pair.y))[order]
    return order, table


def _ways(pair: Pair) -> tuple[IntArray, int]:
    """For each row, a number for the two predictions, or 0 where they agree; and how many such there are."""
    answers = len(pair.classes) + 1  # one may be a refusal
    return ((pair.a.predicted + 1) * answers + pair.b.predicted + 1) * pair.disagree, answers**2


def _complete(trees: list[Tree], pair: Pair) -> set[str]:
    """The rules are only about the compared rows, so they need not say "or missing" where nothing is."""
    tested = [{cut.column for cut in tree.schema.cuts} for tree in trees]
    complete = [complete_columns(tree.schema, [pair.rows]) for tree in trees]
    return set[str]().union(*complete).difference(*map(set.difference, tested, complete))


def _text(steps: list[Step], complete: set[str]) -> str:
    return " AND ".join(conditions(dict.fromkeys(steps), complete)) or "Every row"


def _shortened(cut: Cut, pair: Pair) -> Cut:
    """With six digits in its threshold, or as many more as it takes to part these rows in the same way."""
    (sign, value), *others = cut.comparisons
    table = pair.rows.table
    if others or isinstance(value, str) or value == float(six_digits(value)) or cut.column not in table:
        return cut
    passes = partial(OPERATORS[sign], as_numbers(table[cut.column]))
    rounded = [float(six_digits(value)), *(float(f"{value:.{digits}g}") for digits in range(7, 18))]
    short = next(each for each in rounded if np.array_equal(passes(each), passes(value)))
    return replace(cut, comparisons=((sign, short),))


def differing_nodes(tree: Tree, other: Tree, disagreeing_leaves: IntArray) -> BoolArray:
    """The tests that the other tree never makes, and the leaves in which it predicts otherwise."""
    shared = {(cut.column, cut.comparisons, cut.missing_passes) for cut in other.schema.cuts}
    own = [
        at
        for at, cut in enumerate(tree.schema.cuts)
        if (cut.column, cut.comparisons, cut.missing_passes) not in shared
    ]
    return np.isin(tree.cut, own) | (np.bincount(disagreeing_leaves, minlength=len(tree.cut)) > 0)


def _learn(pair: Pair) -> Tree:
    """A shallow tree that tells agreement from each way of disagreeing, or that predicts the difference."""
    from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

    inputs, classes = list(_inputs(pair)), np.arange(2)  # only the tree's regions are used
    if not inputs or not pair.disagree.any():
        return Tree.grown(Schema(()), classes, [LEAF], [0], [LEAF])
    X = np.column_stack([values for _, _, values in inputs])
    target: Array = _ways(pair)[0]
    if pair.is_quantity:  # scaled, since scikit-learn does not split a variance that is tiny
        apart = pair.b.score[:, 0] - pair.a.score[:, 0]
        target = apart / np.abs(apart).max()
    kind = DecisionTreeRegressor if pair.is_quantity else DecisionTreeClassifier
    nodes = (
        kind(max_depth=DEPTH, min_samples_leaf=FEWEST_ROWS, random_state=0)
        .fit(X, target, pair.rows.weight)
        .tree_
    )
    splits = np.flatnonzero(nodes.children_left >= 0)
    cuts, cut = list[Cut](), np.full(nodes.node_count, LEAF)
    for node in splits:
        column, category, values = inputs[nodes.feature[node]]
        test = ("<=", _between(values, nodes.threshold[node])) if category is None else ("==", category)
        cut[node] = len(cuts)
        cuts.append(Cut(f"{column} {test}", column, column, (test,)))
    yes = np.maximum(nodes.children_left, 0)
    return Tree.grown(Schema(tuple(cuts), pair.missing), classes, cut, yes, nodes.children_right)


def _inputs(pair: Pair) -> Iterator[tuple[str, str | None, Array]]:
    """Each column that the models read, as numbers; or for each of its main categories, 0 where it holds."""
    for name, values in pair.rows.table.items():
        if name not in pair.columns:
            continue
        missing = pair.missing.mask(values)
        if values.dtype.kind in "biuf":
            numbers = values.to_numpy(dtype=np.float64, na_value=np.nan).clip(-ABSENT / 4, ABSENT / 4)
            yield str(name), None, np.where(missing, ABSENT, numbers).astype(np.float32)
        else:
            codes, distinct = pd.factorize(values.mask(missing))
            counts = np.bincount(codes[codes >= 0], minlength=len(distinct))
            common = sorted((-n, as_text(distinct[c]), c) for c, n in enumerate(counts) if n >= FEWEST_ROWS)
            for _, category, code in common[:MOST_CATEGORIES]:
                yield str(name), category, (codes != code).astype(np.float32)


def _between(values: Array, threshold: float) -> float:
    """A number of few digits that splits the values as the threshold does."""
    low, high = float(values[values <= threshold].max()), float(values[values > threshold].min())
    middle = low + min(high - low, max(abs(low), 1)) / 2
    return next(short for digits in range(1, 18) if low < (short := float(f"{middle:.{digits}g}")) < high)

"""Which rows are alike in some columns, and which columns move together."""

import warnings
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import pandas as pd

from var_widget.arrays import BoolArray, FloatArray, IntArray
from var_widget.core.family import Family
from var_widget.data.rows import Rows
from var_widget.data.tables import one_or_many
from var_widget.names import listing, unknown

OTHERS = "others"
NEARLY_ALL = 0.95  # of the rows: with so many that have an exact match, `OTHERS` matches exactly
LEAST_STRATUM = 10  # rows, where strata are the leaves of a tree
MOST_CATEGORIES = 20  # of a column of text, the commonest
CORRELATED = 0.7
MOST_COMPARED_ROWS = 20_000  # enough to know a correlation to two digits

Given = str | tuple[str, ...] | None  # `OTHERS`, or columns


def columns_of(family: Family, rows: Rows, features: Collection[str]) -> list[str]:
    """The rows' columns that hold these features, whether or not a model reads them."""
    read = family.feature_of(rows)
    return [name for name in rows.table.columns if read.get(name, name) in features]


def read_given(given: Any, family: Family, rows: Rows) -> Given:
    """A `given=` argument. A feature stands for its columns."""
    if given is None or (isinstance(given, str) and given == OTHERS):
        return given
    columns = []
    for name in map(str, one_or_many(given)):
        found = [name] if name in rows.table.columns else columns_of(family, rows, [name])
        if not found:
            known = dict.fromkeys([*family.features, *rows.table.columns, OTHERS])
            raise ValueError(f"In given=: {unknown('column', name, known)}")
        columns += found
    if columns and (share := _matched(equal_in(rows, columns)).mean()) < 0.5:
        warnings.warn(
            f"Only {share:.0%} of the rows equal another in {listing(columns)}. The rest keep their own "
            "loss, so reliance will look small. Round those columns, or pass given='others'.",
            stacklevel=3,
        )
    return tuple(dict.fromkeys(columns)) or None


def strata(family: Family, rows: Rows, features: Collection[str], given: Given) -> IntArray | None:
    """For each row, a number that it shares with the rows from which it may take the features."""
    if given != OTHERS:
        return None if given is None else equal_in(rows, given)
    others = columns_of(family, rows, set(family.features).difference(features))
    exact, own = equal_in(rows, others), columns_of(family, rows, features)
    if not own or not others or _matched(exact).mean() >= NEARLY_ALL:
        return exact
    return rows.derived(("strata", *own, None, *others), lambda: _leaves(rows, own, others))


def equal_in(rows: Rows, columns: Sequence[str]) -> IntArray:
    """A code for each row, which equal rows share. A missing value equals another."""
    codes = np.zeros(len(rows), np.int64)
    for name in columns:
        own = pd.factorize(rows.table[name])[0] + 1
        codes = pd.factorize(codes * (len(rows) + 1) + own)[0]
    return codes


def _matched(codes: IntArray) -> BoolArray:
    return np.bincount(codes)[codes] > 1


def _leaves(rows: Rows, own: Sequence[str], others: Sequence[str]) -> IntArray:
    """The leaves of a tree that predicts some columns from the others (Molnar et al., 2023)."""
    from sklearn.tree import DecisionTreeRegressor

    X, target = (np.hstack([_ranks(rows.table[name]) for name in names]) for names in (others, own))
    if not X.size or not target.size:
        return np.zeros(len(rows), np.int64)
    model = DecisionTreeRegressor(min_samples_leaf=LEAST_STRATUM, random_state=0).fit(X, target)
    tree = model.tree_
    left, right, size = tree.children_left, tree.children_right, tree.n_node_samples
    splits, spread = np.flatnonzero(left >= 0), tree.impurity * size
    # A split on noise would make the rows look more alike than they are. The best of many such splits
    # explains about twice the logarithm of their number, in rows' worth of the variance.
    is_real = np.zeros(len(size), bool)
    gain = spread[splits] - spread[left[splits]] - spread[right[splits]]
    is_real[splits] = gain > 2 * np.log(X.size) * tree.impurity[splits]
    for node in splits[::-1]:  # children come after their parents
        is_real[node] |= is_real[left[node]] | is_real[right[node]]
    stratum = np.arange(len(size))
    for node in splits[~is_real[splits]]:
        stratum[[left[node], right[node]]] = stratum[node]
    return pd.factorize(stratum[model.apply(X)])[0]


def _ranks(column: pd.Series) -> FloatArray:
    """[row, part], standardised: a number's rank with missing values last, or a part for each category."""
    if pd.api.types.is_numeric_dtype(column):
        parts = column.astype(float).rank(na_option="bottom").to_numpy()[:, None]
    else:
        codes = pd.factorize(column.astype(str), use_na_sentinel=False)[0]
        parts = codes[:, None] == np.argsort(-np.bincount(codes), kind="stable")[:MOST_CATEGORIES]
        # Two rare categories can fall on the same few rows by chance.
        parts = parts[:, parts.sum(axis=0) >= min(LEAST_STRATUM, len(codes) / 4)]
    parts = parts[:, parts.std(axis=0) > 0]
    return (parts - parts.mean(axis=0)) / parts.std(axis=0)


def _told_by(categories: pd.Series, parts: FloatArray) -> FloatArray:
    """Each standardised part's correlation with its means by category, less what chance would give."""
    means = pd.DataFrame(parts).groupby(pd.factorize(categories.astype(str))[0])
    sizes, n_rows = means.size().to_numpy(), len(parts)
    if 2 * len(sizes) > n_rows:  # names, such as a person's, tell everything of these rows alone
        return np.zeros(parts.shape[1])
    unexplained = 1 - sizes @ means.mean().to_numpy() ** 2 / n_rows
    return np.sqrt((1 - unexplained * (n_rows - 1) / (n_rows - len(sizes))).clip(0))


def correlated_groups(family: Family, rows: Rows, features: Sequence[str]) -> list[tuple[str, ...]]:
    """Groups of features in which every two have a high rank correlation, the tightest group first.

    For a column of text, its correlation ratio with the other feature counts too.
    """
    from scipy.cluster.hierarchy import fcluster, linkage

    table = rows.table.sample(min(len(rows), MOST_COMPARED_ROWS), random_state=0)
    read, parts = family.feature_of(rows), dict[str, list[FloatArray]]()
    texts = dict[str, pd.Series]()
    for name in columns_of(family, rows, set(features)):
        if (ranks := _ranks(table[name])).size:
            parts.setdefault(read.get(name, name), []).append(ranks)
            if not pd.api.types.is_numeric_dtype(table[name]):
                texts[read.get(name, name)] = table[name]
    names, blocks = list(parts), [np.hstack(each) for each in parts.values()]
    if len(names) < 2:
        return []
    starts, joined = np.cumsum([0] + [each.shape[1] for each in blocks[:-1]]), np.hstack(blocks)
    closeness = np.abs(joined.T @ joined) / len(table)
    closeness = np.maximum.reduceat(np.maximum.reduceat(closeness, starts), starts, axis=1)
    for name, column in texts.items():
        told, own = np.maximum.reduceat(_told_by(column, joined), starts), names.index(name)
        closeness[own] = closeness[:, own] = np.maximum(closeness[own], told)
    distances = (1 - closeness[np.triu_indices(len(names), 1)]).clip(0)
    group = fcluster(linkage(distances, "complete"), 1 - CORRELATED, "distance")
    found = [np.flatnonzero(group == each) for each in np.flatnonzero(np.bincount(group) > 1)]
    found.sort(key=lambda members: -closeness[np.ix_(members, members)].min())
    return [tuple(names[each] for each in members) for members in found]

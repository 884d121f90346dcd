"""Guess the tests worth making, as the paper does: the splits of boosted stumps, then pruning."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from var_widget.arrays import Array, BoolArray, IntArray
from var_widget.data.cuts import Cut, parse_cut
from var_widget.data.rows import Rows
from var_widget.data.schema import Schema
from var_widget.fitting.features import Feature
from var_widget.fitting.settings import Settings
from var_widget.fitting.sides import with_sides
from var_widget.names import check_columns

MOST_ROWS = 50_000  # to guess from; the trees are fitted to all
FEWEST_TESTS = 12  # on easy or lopsided data, pruning by accuracy would leave one or two, and no choice


def given_cuts(thresholds: Any, features: Mapping[str, Feature]) -> dict[str, list[Cut]]:
    """The user's tests, for each feature that is not left to guessing."""
    if thresholds is None:
        return {}
    if isinstance(thresholds, Mapping):
        wanted = {str(name): list(np.atleast_1d(np.array(each, object))) for name, each in thresholds.items()}
    elif isinstance(thresholds, Iterable) and not isinstance(thresholds, str):
        wanted = {name: [] for name in features}
        for test in map(str, thresholds):
            name, value = _read_test(test, features)
            wanted.setdefault(name, []).append(value)
    else:
        raise TypeError("thresholds= must be a dict such as {'age': [20.5, 30]}, or a list of tests.")
    check_columns(wanted, features, "thresholds=")
    return {name: list(dict.fromkeys(map(features[name].cut, values))) for name, values in wanted.items()}


def _read_test(test: str, features: Mapping[str, Feature]) -> tuple[str, Any]:
    if test in features and features[test].kind == "yes/no":
        return test, True
    if test.endswith(" is present"):
        return test.removesuffix(" is present"), np.inf
    for name, feature in features.items():
        if test.startswith(name) and (cut := parse_cut("x" + test.removeprefix(name))).column == "x":
            (sign, value), *more = cut.comparisons
            if not more and test != name and sign == ("==" if feature.kind == "text" else "<="):
                return name, value
    raise ValueError(
        f"In thresholds=: {test!r} is no test of these columns. Write 'age <= 22.5' for numbers, "
        "'race == \"Other\"' for text, or the name of a yes/no column."
    )


def passes_of(cuts: Sequence[Cut], schema: Schema, rows: Rows) -> BoolArray:
    """[row, cut], by the code that later predicts."""
    outcomes = Schema(tuple(cuts), schema.missing, schema.inputs).outcomes(rows)
    return np.array([passed for passed, _ in outcomes], bool).reshape(len(cuts), len(rows)).T


def guess_cuts(
    features: Sequence[Feature], schema: Schema, train: Rows, settings: Settings, tick: Callable[[], None]
) -> tuple[list[Cut], list[Cut]]:
    """The tests that the boosted trees make, and those of them that survive pruning."""
    if not features:
        return [], []
    rows = sample_rows(train, settings.seed)
    weight = None if train.weight is None else train.weight[rows]
    y, encoded = train.standard_outcome()[rows], [feature.encoded(rows) for feature in features]
    places = [(which, column) for which, columns in enumerate(encoded) for column in range(len(columns))]
    X = np.array([column for columns in encoded for column in columns], np.float32).T
    trees = [each.tree_ for each in _boosted(X, y, weight, settings, tick).estimators_.flat]
    splits = {
        (at, int(t)) for tree in trees for at, t in zip(tree.feature, tree.threshold, strict=True) if at >= 0
    }
    found = [features[places[at][0]].cut_at(places[at][1], threshold) for at, threshold in sorted(splits)]
    if not found:
        return [], []
    found = with_sides(found, schema, train, settings.missing)
    kept = _pruned(passes_of(found, schema, train)[rows], y, weight, settings, tick)
    return found, [found[each] for each in kept]


def sample_rows(train: Rows, seed: int) -> IntArray:
    """The rows that guessing reads."""
    rows = np.arange(len(train)) if train.weight is None else np.flatnonzero(train.weight)
    if len(rows) <= MOST_ROWS:
        return rows
    drawn = np.random.default_rng(seed).choice(len(rows), MOST_ROWS, replace=False)
    return rows[np.union1d(drawn, np.unique(train.y[rows], return_index=True)[1])]  # and a row of every class


def _boosted(X: Array, y: Array, weights: Array | None, settings: Settings, tick: Callable[[], None]) -> Any:
    from sklearn.ensemble import GradientBoostingClassifier, GradientBoostingRegressor

    model = (GradientBoostingRegressor if y.dtype.kind == "f" else GradientBoostingClassifier)(
        n_estimators=settings.recipe.n_estimators,
        max_depth=settings.recipe.max_depth,
        random_state=settings.seed,
    )
    return model.fit(X, y, sample_weight=weights, monitor=lambda *_: tick())


def _pruned(
    passes: BoolArray, y: Array, weight: Array | None, settings: Settings, tick: Callable[[], None]
) -> IntArray:
    """Drop the least important test for as long as boosting on the rest is no less accurate."""

    def fitted(columns: IntArray) -> tuple[Array, float]:
        # Equal rows as one weighted row: the same model, many times sooner.
        counts = (
            pd.Series(1 if weight is None else weight, range(len(y))).groupby([*passes.T[columns], y]).sum()
        )
        table, weights = counts.index.to_frame().to_numpy(y.dtype), counts.to_numpy()
        model = _boosted(table[:, :-1], table[:, -1], weights, settings, tick)
        with np.errstate(invalid="ignore"):
            importance = np.nan_to_num(model.feature_importances_)
        missed = model.predict(table[:, :-1]) - table[:, -1]
        return importance, weights @ (-(missed**2) if y.dtype.kind == "f" else missed == 0)

    kept = np.arange(passes.shape[1])
    if not settings.recipe.prune or len(kept) <= FEWEST_TESTS:
        return kept
    importance, right = fitted(kept)
    # Each class has stumps of its own, so many classes would give more tests than any engine can take.
    most = max(FEWEST_TESTS, settings.recipe.n_estimators * (2**settings.recipe.max_depth - 1))
    if len(kept) > most:
        kept = np.sort(np.argsort(-importance, kind="stable")[:most])
        importance, right = fitted(kept)
    while len(kept) > FEWEST_TESTS:
        fewer = np.delete(kept, importance.argmin())
        importance, still_right = fitted(fewer)
        if still_right < right:
            break
        kept = fewer
    return kept

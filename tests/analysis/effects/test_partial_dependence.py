"""Partial dependence and ICE against scikit-learn, and against predictions on altered rows."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.inspection import partial_dependence
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from tests.enumerated import TREEFARMS
from tests.oracle import FEATURES, random_case
from var_widget import RashomonSet
from var_widget.trees import folding

SEEDS = [0, 2, 3, 5]  # numbers and text as labels, in two classes and in three


class Scored(ClassifierMixin, BaseEstimator):
    """Any function of a table, as a classifier whose score scikit-learn can average."""

    def __init__(self, score):
        self.score, self.classes_ = score, np.array([0, 1])

    def fit(self, X, y):
        return self

    def predict_proba(self, X):
        score = np.asarray(self.score(X), float)
        return np.column_stack([1 - score, score])


def theirs(score, X, grids):
    """scikit-learn's ICE, as [row, *values]."""
    values = {name: np.asarray(grid) for name, grid in grids.items()}
    found = partial_dependence(
        Scored(score), X, list(grids), custom_values=values, method="brute", kind="individual"
    )
    return found["individual"][0]


def altered(score, X, feature, values):
    """[value, ..., row]"""
    return np.array([score(X.assign(**{feature: value})) for value in values], float)


def assert_band(table, lines):
    """`lines` is [value, model]."""
    expected = np.column_stack([lines.mean(axis=1), lines.min(axis=1), lines.max(axis=1)])
    assert list(table.columns) == ["mean", "min", "max"]
    np.testing.assert_allclose(table, expected, atol=1e-12)


def inside(interval):
    return interval.right - 0.5 if np.isfinite(interval.right) else interval.left + 0.5


@pytest.mark.parametrize("seed", SEEDS)
def test_binary_columns_give_the_band_of_treefarms_own_trees_over_intervals(seed, monkeypatch):
    monkeypatch.setattr(folding, "BROADCAST_FROM", 2)  # as in sets of millions
    case = random_case(seed)
    rs, label = RashomonSet(case.rset), case.classes[seed % len(case.classes)]
    for feature in FEATURES:
        table = rs.partial_dependence(feature, label=label)
        values = [inside(each) for each in table.index]
        lines = altered(lambda X: case.predictions(X) == label, case.X_train, feature, values).mean(axis=2)
        assert_band(table, lines)
        for models in ([3], [5, 1, 5], list(range(0, len(rs), 2))):
            assert_band(
                rs.partial_dependence(feature, models=models, label=label), lines[:, np.unique(models)]
            )


def test_the_intervals_lie_between_the_cuts_and_can_be_looked_up_by_value():
    rs = RashomonSet(random_case(0).rset)
    table = rs.partial_dependence("a")
    assert table.index.equals(pd.IntervalIndex.from_breaks([-np.inf, 0.5, 1.5, 3.5, np.inf]))
    assert table.loc[2.0, "mean"] == table["mean"].iloc[2]
    assert [3 in each for each in rs.partial_dependence("c").index] == [False, True]  # the cut is c < 3


@pytest.mark.parametrize("response", ["label", "proba"])
def test_a_tree_agrees_with_scikit_learn_on_one_feature_and_on_two(response):
    case = random_case(0)
    rs = RashomonSet(case.rset, train=(case.X_train, case.y_train))
    for index in (0, len(rs) // 2, len(rs) - 1):
        tree = rs[index]
        score = tree.predict if response == "label" else lambda X, tree=tree: tree.predict_proba(X)[:, 1]
        ice = rs.partial_dependence("a", models=[index], response=response, kind="individual")
        assert ice.columns.tolist() == [0, 1, 2, 3, 4, 5]
        expected = theirs(score, case.X_train, {"a": ice.columns})
        np.testing.assert_allclose(ice, expected, atol=1e-12)
        assert_band(
            rs.partial_dependence("a", models=index, response=response), expected.mean(axis=0)[:, None]
        )
        both = rs.partial_dependence(("a", "b"), models=[index], response=response)
        expected = theirs(score, case.X_train, {"a": ice.columns, "b": both.index.levels[1]})
        assert_band(both, expected.mean(axis=0).reshape(-1, 1))


def test_many_trees_give_scores_votes_and_pairs_with_missing_values():
    case = random_case(1)
    X = case.X_test.fillna(-9)
    rs = RashomonSet(case.rset, train=(X, case.y_test), missing_values=[-9], sample=25)
    table = rs.partial_dependence("b", response="proba")
    assert np.isnan(table.index[-1]) and table.index[:-1].tolist() == [0, 1, 2, 3, 4, 5]
    assert table.columns.name.startswith("only the 25 sampled")
    scores = altered(lambda X: [tree.predict_proba(X)[:, 1] for tree in rs], X, "b", table.index)
    assert_band(table, scores.mean(axis=2))
    votes = altered(lambda X: case.predictions(X)[rs.index] == 1, case.X_test, "b", table.index)
    np.testing.assert_allclose(
        rs.partial_dependence("b", kind="individual").T, votes.mean(axis=1), atol=1e-12
    )
    both = rs.partial_dependence(["b", "c"])
    lines = [
        (case.predictions(case.X_test.assign(b=b, c=c))[rs.index] == 1).mean(axis=1) for b, c in both.index
    ]
    assert_band(both, np.array(lines))


@pytest.fixture(scope="module")
def shop():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(
        {
            "colour": rng.choice(["red", "green", "blue", "grey"], 200),
            "size": rng.normal(5, 2, 200),
            "visits": rng.integers(0, 6, 200),
        }
    )
    score = (X["colour"] == "red") * 2 + X["size"] / 2 - abs(X["visits"] - 2) + rng.normal(0, 0.7, 200)
    return X, (score > score.median()).astype(int)


def test_one_hot_columns_text_and_groups_are_nominal(shop):
    X, y = shop

    def binary(X):
        columns = {f"colour={name}": X["colour"] == name for name in ("red", "green")}
        columns |= {
            "visits:=0": X["visits"] == 0,
            "visits:1-2": X["visits"].between(1, 2),
            "visits:>2": X["visits"] > 2,
        }
        return pd.DataFrame(columns | {"size<=5": X["size"] <= 5}).astype(int)

    rset = TREEFARMS(binary(X), y, 4, 0.02, 0.04)
    rs = RashomonSet(rset)
    trees = list(rs)

    def predictions(X):
        return [tree.predict(X) for tree in trees]

    def lines(feature, values):
        return altered(lambda X: predictions(binary(X)), X, feature, values).mean(axis=2)

    table = rs.partial_dependence("colour")
    assert table.index.tolist() == ["red", "green", "other"]
    assert_band(table, lines("colour", ["red", "green", "blue"]))
    assert_band(rs.partial_dependence("visits"), lines("visits", [0, 1, 3]))
    text = RashomonSet(rset, train=shop).partial_dependence("colour")
    assert text.index.tolist() == ["blue", "green", "grey", "red"]
    assert_band(text, lines("colour", text.index))
    grouped = RashomonSet(rset, features={"big red": ["colour=red", "size<=5"]}).partial_dependence("big red")
    assert grouped.index.tolist() == ["colour=red & size<=5", "colour=red", "size<=5", "other"]
    small_red = np.mean(predictions(binary(X).assign(**{"colour=red": 1, "size<=5": 1})), axis=1)
    assert_band(grouped[:1], np.array([small_red]))
    with pytest.raises(ValueError, match="no order"):
        rs.add_monotonicity("colour")


@pytest.mark.parametrize("response", ["label", "proba"])
@pytest.mark.parametrize("feature", ["colour", "size"])
def test_other_classifiers_agree_with_scikit_learn(shop, feature, response):
    X, y = shop
    encode = make_column_transformer((OneHotEncoder(), ["colour"]), remainder="passthrough")
    models = [
        make_pipeline(encode, last).fit(X, y) for last in (LogisticRegression(), DecisionTreeClassifier())
    ]
    rs = RashomonSet(models, train=shop)
    table = rs.partial_dependence(feature, response=response)
    scores = [m.predict if response == "label" else lambda X, m=m: m.predict_proba(X)[:, 1] for m in models]
    ice = np.array([theirs(score, X, {feature: table.index}) for score in scores])
    assert_band(table, ice.mean(axis=1).T)
    np.testing.assert_allclose(
        rs.partial_dependence(feature, response=response, kind="individual"), ice.mean(axis=0)
    )


@pytest.mark.parametrize("response", ["label", "proba"])
def test_scikit_learn_trees_keep_their_own_scores_and_their_way_with_missing_values(shop, response):
    X, y = shop[0][["size", "visits"]].astype(float), shop[1]
    X = X.assign(size=X["size"].mask(X.index % 7 == 0).mask(X.index % 11 == 0, -9))
    models = [DecisionTreeClassifier(max_depth=d, class_weight={0: d, 1: 2}).fit(X, y) for d in (1, 3, 5)]
    table = RashomonSet(models, train=(X, y), missing_values=[-9]).partial_dependence(
        "size", response=response
    )
    assert table.index.isna().sum() == 1
    scores = [m.predict if response == "label" else lambda X, m=m: m.predict_proba(X)[:, 1] for m in models]
    assert_band(table, altered(lambda X: [score(X) for score in scores], X, "size", table.index).mean(axis=2))


def test_rows_that_a_model_refuses_do_not_count_as_negative(shop):
    X, y = shop[0][["size", "visits"]], shop[1]
    gapped = X.assign(size=X["size"].mask(X.index % 4 == 0))
    models = [LogisticRegression().fit(X, y), HistGradientBoostingClassifier(max_iter=3).fit(gapped, y)]
    table = RashomonSet(models, train=(gapped, y)).partial_dependence("visits")
    lines = altered(lambda X: [m.predict(X) for m in models], gapped.dropna(), "visits", table.index)
    assert_band(table, lines.mean(axis=2))


@pytest.mark.parametrize("seed", SEEDS)
def test_monotonicity_columns_hold_exactly_where_no_row_or_no_average_falls(seed):
    case = random_case(seed)
    rs, label, outcomes = RashomonSet(case.rset), case.classes[-1], set()
    for feature in FEATURES:
        given = altered(lambda X: case.predictions(X) == label, case.X_train, feature, range(6))
        for direction, sign in (("increasing", 1), ("decreasing", -1)):
            steps = sign * np.diff(given, axis=0)
            for on, holds in (
                ("rows", (steps >= 0).all(axis=(0, 2))),
                ("average", (steps.sum(axis=2) >= 0).all(axis=0)),
            ):
                name = rs.add_monotonicity(feature, direction, on=on, response="label", label=label)
                np.testing.assert_array_equal(rs.metrics(name, models=[7])[name], holds[[7]])
                np.testing.assert_array_equal(rs.column(name), holds)
                outcomes |= set(holds)
    assert outcomes == {True, False}


@pytest.mark.parametrize("seed", SEEDS[:2])
def test_a_model_alone_has_the_monotonicity_that_it_has_in_the_set(seed):
    rs = RashomonSet(random_case(seed).rset)
    names = [rs.add_monotonicity(feature) for feature in FEATURES]
    some = rs.index[:: max(1, len(rs) // 8)]
    alone = pd.concat([rs.metrics(names, models=[index]) for index in some])
    pd.testing.assert_frame_equal(alone, rs.metrics(names).loc[some])


def test_monotonicity_works_for_other_classifiers_and_survives_pickling(shop):
    X, y = shop[0][["size", "visits"]], shop[1]
    rs = RashomonSet([LogisticRegression().fit(X, y), DecisionTreeClassifier().fit(X, y)], train=(X, y))
    assert rs.add_monotonicity("size") == "size_increasing"
    assert rs.add_monotonicity("size", label=0) == "size_increasing[0]"
    assert pickle.loads(pickle.dumps(rs)).column("size_increasing").tolist() == [1, 0]
    assert rs.column("size_increasing[0]").tolist() == [0, 0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"feature": "aa"}, "Did you mean 'a'"),
        ({"feature": ("a", "a")}, "two different"),
        ({"feature": "a", "response": "prob"}, "Did you mean 'proba'"),
        ({"feature": "a", "models": []}, "empty"),
        ({"feature": "a", "label": 7}, "The labels are 0, 1"),
        ({"feature": ("a", "b"), "kind": "individual"}, "one feature"),
    ],
)
def test_bad_arguments_name_the_way_out(arguments, message):
    with pytest.raises(ValueError, match=message):
        RashomonSet(random_case(0).rset).partial_dependence(**arguments)


def test_what_a_set_lacks_is_named(shop):
    with pytest.raises(ValueError, match="Pass label= one of 2, 10, 33"):
        RashomonSet(random_case(3).rset).partial_dependence("a")
    X, y = shop[0][["size"]], shop[1]
    with pytest.raises(ValueError, match="train="):
        RashomonSet([LinearSVC().fit(X, y)], test=(X, y)).partial_dependence("size")
    with pytest.raises(ValueError, match="predict_proba"):
        RashomonSet([LinearSVC().fit(X, y)], train=(X, y)).partial_dependence("size", response="proba")

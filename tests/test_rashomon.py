"""Names, and the forms that arguments come in."""

from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

from tests.analysis.test_columns import opened
from tests.oracle import random_case
from var_widget import RashomonSet, VARWidget
from var_widget.families.trees import TreeFamily


@pytest.fixture
def case():
    return random_case(0)


def test_a_grouping_added_again_leaves_nothing_of_the_first(case):
    rs, fresh = opened(case, groups={"g": np.arange(50) % 3}), opened(case, groups={"g": np.arange(50) % 2})
    w = VARWidget(rs, color="test_acc[g=2]")
    rs.add_groups("g", np.arange(50) % 2)
    pd.testing.assert_frame_equal(rs.metrics(), fresh.metrics())
    assert list(rs._table.dataset().subsets) == ["g=0", "g=1"]
    assert np.isnan(rs.column(w.color)).all()
    rs.add_subset("g=2", np.arange(50) < 5)
    assert np.isfinite(rs.column(w.color)).all()


@pytest.mark.parametrize(
    "act",
    [
        lambda rs: rs.add_groups("mine", np.arange(50) % 2),
        lambda rs: rs.add_groups("missing", ["a", "b"] * 25),
        lambda rs: rs.add_groups("without", ["a", "b"] * 25),
        lambda rs: rs.add_subset("g=0", np.arange(50) < 5),
        lambda rs: rs.add_subset("missing>=a", np.arange(50) < 5),
        lambda rs: rs.add_column("test_acc[without=a]", rs.index),
        lambda rs: rs.add_monotonicity("a"),
        lambda rs: rs.add_payoff({"tp": 1}, "mine_odds_gap"),
    ],
)
def test_no_column_is_replaced_by_one_of_another_kind(case, act):
    rs = opened(case, groups={"g": np.arange(50) % 2}, best=3)
    rs.add_column("mine_odds_gap", rs.index)
    rs.add_column("a_increasing", rs.index)
    before, dataset = rs.metrics(), rs._table.dataset()
    with pytest.raises(ValueError, match="Choose another name"):
        act(rs)
    assert rs.metrics().equals(before) and rs._table.dataset() is dataset


def test_patterns_of_awkwardly_named_features_stay_apart():
    rng, names = np.random.default_rng(0), ["a", "b", "a+b", "none", "", '"none"', "C++"]
    X, y = pd.DataFrame(rng.random((300, 7)), columns=names), rng.integers(0, 2, 300)
    X = X.mask(rng.random(X.shape) < 0.2)
    tree = DecisionTreeClassifier(max_depth=4, random_state=0).fit(X, y)
    rs = RashomonSet([tree], test=(X, y))
    table = rs.missing_patterns()
    assert len(table) == len(X.isna().drop_duplicates())
    for name, features in table["features"].items():
        rows = (X.isna() == X.columns.isin(features)).all(axis=1)
        assert rs.column(f"test_acc[{name}]") == (tree.predict(X) == y)[rows].mean()
    assert rs.column("test_coverage[without=C++]") == rs.column('test_coverage[without="C++"]')


def test_a_classifier_that_refuses_a_row_votes_for_no_label(case):
    train, X = (case.X_train, case.y_train), case.X_test
    rs = RashomonSet([LogisticRegression().fit(*train), DecisionTreeClassifier().fit(*train)], train=train)
    whole = X.notna().all(axis=1)
    assert_array_equal(rs.votes(X).sum(axis=1), np.where(whole, 1, 0.5))
    assert_array_equal(rs.votes(X, models=[0]).sum(axis=1), whole)


def test_a_column_that_no_classifier_is_given_has_no_importance(case):
    model = LogisticRegression().fit(case.X_train[["a"]], case.y_train)
    rs = RashomonSet([model], train=(case.X_train, case.y_train))
    assert rs.metrics(["b_used", "b_importance"]).to_numpy().tolist() == [[0, 0]]


def test_the_disagreement_of_a_few_trees_scores_only_those(case, monkeypatch):
    rs, expected, scored = opened(case), opened(case).column("disagreement"), []
    tally = TreeFamily.tally
    monkeypatch.setattr(TreeFamily, "tally", lambda *given: scored.append(len(given[0])) or tally(*given))
    assert rs.metrics("disagreement", [len(rs) - 1]).iat[0, 0] == expected[-1]
    assert scored == [1]


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([1.5, pd.NA, 2], [1.5, np.nan, 2]),
        ([True, None, False], [1, np.nan, 0]),
        ([Decimal("1.5"), Decimal(2), Decimal(3)], [1.5, 2, 3]),
        (pd.Categorical([10, 9, 10]), [10, 9, 10]),
        (pd.to_timedelta([1, 2, 60], unit="s"), [1, 2, 60]),
        ({9: 3, 4: 1, 7: 2}, [1, 2, 3]),
    ],
)
def test_added_numbers_stay_numbers(values, expected):
    rs = RashomonSet(pd.DataFrame({"id": [4, 7, 9], "loss": 0.1}))
    rs.add_column("mine", values)
    assert_allclose(rs.column("mine"), expected)
    assert [i for i in range(10) if i in rs] == [4, 7, 9]


def test_rows_groups_and_models_come_in_many_forms(case):
    rs, X = opened(case), case.X_test
    assert_array_equal(rs.votes(X.iloc[3].to_dict()), rs.votes()[3:4])
    assert_array_equal(rs.votes(pl.from_pandas(X).lazy()), rs.votes())
    assert_array_equal(rs.votes(pl.from_pandas(X).to_arrow()), rs.votes())
    assert_array_equal(rs.votes(X.to_records()), rs.votes())
    assert rs.metrics("depth", iter([2, 1])).index.tolist() == [2, 1]
    for groups in (pl.from_pandas(X[["a", "b"]]), X.columns[:2]):
        assert opened(case, groups=groups).columns == opened(case, groups=["a", "b"]).columns
    rs.add_groups("g", pd.Categorical(["high", "low"] * 25, ["low", "mid", "high"], ordered=True))
    assert list(rs._table.dataset().subsets) == ["g=low", "g=high"]
    named = {"one": DecisionTreeClassifier().fit(case.X_train, case.y_train)}
    assert RashomonSet(pd.Series(named), test=(X, case.y_test)).column("name").tolist() == ["one"]
    assert len(RashomonSet(named.values(), test=(X, case.y_test))) == 1


def test_rules_of_a_comparison_have_no_more_digits_than_their_rows_need():
    X = pd.DataFrame({"plain": [0.1, 0.2, 0.1, 0.2], "close": [1.0, 1.0, 1.000001, 1.000001]})
    trees = [DecisionTreeClassifier().fit(X, y) for y in ([0, 1, 0, 1], [0, 0, 1, 1])]
    rules = RashomonSet(trees, test=(X, [0, 1, 1, 1])).compare(0, 1).rules["conditions"]
    assert rules.str.findall(r"\d[\d.]*").tolist() == [["0.15", "1"]] * 2
    tight = X.assign(close=X["close"] + 0.000002)
    trees[1].fit(tight, [0, 0, 1, 1])
    rules = RashomonSet(trees, test=(tight, [0, 1, 1, 1])).compare(0, 1).rules["conditions"]
    assert all(1.000002 <= float(each[1]) < 1.000003 for each in rules.str.findall(r"\d[\d.]*"))


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda rs, case: rs.votes(models=rs.metrics("depth")), "pass table.index"),
        (lambda rs, case: rs.votes((case.X_test, case.y_test)), "X alone"),
        (lambda rs, case: rs[0].predict(case.X_test.iloc[0]), "For one row"),
        (lambda rs, case: rs.add_groups(case.X_test["a"]), "name must be text, not a Series"),
        (lambda rs, case: rs.add_subset("", case.X_test["a"] > 1), "name must be text"),
        (lambda rs, case: rs.add_groups("g", pd.concat([case.y_train, case.y_test])), "with .loc"),
        (lambda rs, case: opened(case, seed=None), "seed= must be"),
        (lambda rs, case: opened(case, positive=[1]), "single labels"),
        (lambda rs, case: opened(case, missing_values=[[1, 2]]), "missing_values= takes"),
        (lambda rs, case: RashomonSet({"objective": ["x", "y"], "loss": [1, 2]}, best=1), "is text"),
        (lambda rs, case: RashomonSet({"loss": [1, 2]}, positive=1), "needs the models"),
    ],
)
def test_a_misuse_is_refused_with_its_cause(case, act, message):
    with pytest.raises(ValueError, match=message):
        act(opened(case), case)

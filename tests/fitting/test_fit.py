import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.model_selection import train_test_split

from var_widget import RashomonSet
from var_widget.data.tables import MissingCodes
from var_widget.fitting.features import read_feature


def assert_predicts_raw_rows(rs, X, y):
    """The engine's objective was earned on binary columns; the tree must earn it again on raw ones."""
    price = rs.report.settings.loc["regularization", "value"]
    for index in rs.index[:: max(1, len(rs) // 8)]:
        objective, n_leaves = rs.metrics(["objective", "n_leaves"], [index]).iloc[0]
        assert np.mean(rs[index].predict(X) != np.asarray(y)) + price * n_leaves == pytest.approx(objective)


def test_a_raw_table_gives_readable_trees_and_is_left_unchanged(people, quick, capfd):
    X, y = people
    X_before, y_before = X.copy(), y.copy()
    rs = pickle.loads(pickle.dumps(quick(X, y)))
    pd.testing.assert_frame_equal(X, X_before)
    pd.testing.assert_series_equal(y, y_before)
    assert capfd.readouterr() == ("", "")
    assert {"age <= 27.5", 'race == "Other"', "owner"} <= set(rs.report.tests)
    train, test = rs.train.table.index, rs.test.table.index
    assert (len(train), len(test), sorted([*train, *test])) == (320, 80, sorted(X.index))
    assert (y[test] == "yes").mean() == pytest.approx((y == "yes").mean(), abs=1 / 80)
    assert_predicts_raw_rows(rs, X.loc[train].iloc[:, ::-1], y[train])
    assert rs.column("test_acc_all")[0] == (rs[0].predict(X.loc[test]) == y[test]).mean()


def test_the_reported_settings_and_tests_give_the_same_set_again(people):
    first = RashomonSet.fit(*people)
    again = RashomonSet.fit(*people, thresholds=first.report.tests, **first.report.settings["value"])
    assert 100 <= len(first) <= 1_000_000
    pd.testing.assert_frame_equal(first.metrics(), again.metrics())


@pytest.mark.parametrize(
    "form",
    [
        lambda X, y: (X.to_numpy(), y.tolist()),
        lambda X, y: (pl.DataFrame(X.to_dict("list")), pl.Series(y.tolist())),
        lambda X, y: (X.convert_dtypes().astype({"race": "category"}), y.astype("category")),
        lambda X, y: (X.astype({"age": str, "owner": object}), y.map({"no": 2, "yes": 10})),
        lambda X, y: (X.set_axis(["a,b", "c\nd", 'x<=1 "', 0], axis=1), y.map({"no": "a,b", "yes": "c\nd"})),
        lambda X, y: (X.set_axis(pd.MultiIndex.from_product([["m"], X.columns]), axis=1), y == "yes"),
    ],
    ids=["numpy", "polars", "nullable", "numbers as text", "odd names", "multiindex"],
)
def test_every_form_of_a_table_gives_the_same_trees(people, quick, form):
    X, y = form(*people)
    rs = quick(X, y, test_size=0)
    assert np.array_equal(rs.column("objective"), quick(*people, test_size=0).column("objective"))
    assert_predicts_raw_rows(rs, X, y)


def test_twelve_classes_keep_their_labels(quick):
    X = pd.DataFrame({"x": np.arange(240)})
    y = X["x"] // 20 - 1
    rs = quick(X, y, test_size=0, depth_budget=5, rashomon_bound_adder=0, n_estimators=5)
    assert np.array_equal(rs[0].predict(X), y)


def test_a_missing_value_fails_every_test_in_training_too(quick):
    X = pd.DataFrame({"x": [1, 2, 3, 4, -9, None] * 20, "t": ["a", "b", "?", None] * 30})
    codes = {"test_size": 0, "missing_values": [-9, "?"], "depth_budget": 2}
    low = quick(X, X["x"].isin([1, 2]), **codes)
    assert (low.report.tests, low.column("train_loss")[0]) == (["x <= 2.5"], 0)
    assert low.report.features["missing"].tolist() == [40, 60]
    absent = quick(X, ~(X["x"] > 0), **codes)
    assert absent.report.tests == ["x is present"]
    assert absent[0].predict(pd.DataFrame({"x": [99, -9, None]})).tolist() == [False, True, True]


def test_test_rows_do_not_reach_the_thresholds(people, quick):
    X, y = people
    rs = quick(X, y)
    held = rs.test.table.index
    given = quick(X.drop(held), y.drop(held), test=(X.loc[held].assign(age=99, debt=-5.0), y[held]))
    assert given.report.tests == rs.report.tests
    assert np.array_equal(given.column("objective"), rs.column("objective"))


def test_given_thresholds_are_used_as_they_are(people, quick):
    rs = quick(*people, thresholds={"age": [25, 30.5, 99], "race": "White", "debt": []})
    assert rs.report.tests == ["age <= 25", "age <= 30.5", 'race == "White"', "owner"]
    assert "one way: age <= 99" in rs.report.features.loc["age", "done"]


def test_awkward_columns_are_handled_and_explained(people, quick):
    X, y = people
    n = len(X)
    X = X.assign(
        debt=X["debt"].mask(X["debt"] > 0, np.inf).mask(X["debt"] < -1, -np.inf),
        fixed=1,
        empty=None,
        name=[f"person {row}" for row in range(n)],
        customer_id=np.arange(n),
        town=[f"town {row % 40}" for row in range(n)],
        seen=pd.date_range("2020", periods=n),
        tags=[[row] for row in range(n)],
    ).rename(columns={"owner": "<b>owner</b>"})
    rs = quick(X, y, test_size=0)
    expected = {
        "debt": "Infinities",
        "fixed": "one value",
        "empty": "missing in every row",
        "name": "identifier",
        "customer_id": "identifier",
        "town": "30 commonest of its 40",
        "seen": "Dates",
        "tags": "neither",
    }
    for name, words in expected.items():
        assert words in rs.report.features.loc[name, "done"]
        assert f"  {name} (" in repr(rs.report)
    assert "<b>" not in rs.report._repr_html_()
    assert_predicts_raw_rows(rs, X, y)


@pytest.mark.parametrize(
    ("low", "high", "test"),
    [
        (0.1, 0.2, 0.15),
        (22, 23, 22.5),
        (2.0**53, 2.0**53 + 2, 2.0**53),
        (-np.inf, 3, -np.inf),
        (3, np.inf, 3),
    ],
)
def test_a_threshold_is_short_and_parts_its_neighbours(low, high, test):
    feature = read_feature(pd.Series([low, high], name="x"), MissingCodes(), (), strict=True)
    assert feature.cut_at(0, 0.5).comparisons == (("<=", test),)


def test_categories_that_differ_only_in_case_stay_apart(quick):
    X = pd.DataFrame({"grade": ["a", "A", "b"] * 10})
    tree = quick(X, X["grade"] == "a", test_size=0, thresholds={"grade": "a"})[0]
    assert tree.predict(pd.DataFrame({"grade": ["A"]})).tolist() == [False]
    with pytest.raises(ValueError, match="holds 'a ', but"):
        tree.predict(pd.DataFrame({"grade": ["a "]}))


def test_groups_are_split_with_the_rows_and_may_be_excluded(people, quick):
    X, y = people
    rs = quick(X, y, groups={"race": "race", "old": X["age"].to_numpy() > 30}, exclude="race", best=5)
    rows = rs.test.table.index
    right = rs[0].predict(X.loc[rows]) == y[rows]
    assert rs.column("test_acc[race=Other]")[0] == right[X.loc[rows, "race"] == "Other"].mean()
    assert rs.column("test_acc[old=True]")[0] == right[X.loc[rows, "age"] > 30].mean()
    assert (len(rs), "race" in rs._table.family.features) == (5, False)
    assert "no model tests it" in rs.report.features.loc["race", "done"]
    by_values = quick(X, y, groups=X["race"], positive="no", sample=5)
    assert "may also test it" in by_values.report.features.loc["race", "done"]
    assert (by_values._table.positive, len(by_values._table.dataset().groupings["race"])) == (0, 3)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"regularization": 1}, "regularization= must be"),
        ({"regularization": "0.01"}, "regularization= must be"),
        ({"depth_budget": 2.5}, "depth_budget= must be"),
        ({"depth_budget": 1}, "depth_budget= must be"),
        ({"rashomon_bound_adder": -1}, "rashomon_bound_adder= must be"),
        ({"rashomon_bound": 0.4}, "only one of"),
        ({"rashomon_bound": 0.001, "rashomon_bound_adder": 0}, "No tree has an objective within"),
        ({"rashomon_bound": 0.001, "rashomon_bound_adder": 0, "engine": "praxis"}, "No tree has"),
        ({"test_size": 1}, "test_size= must be"),
        ({"memory_limit": 4e9}, "gigabytes"),
        ({"engine": "praxs"}, "Did you mean 'praxis'"),
        ({"exclude": ["rase"]}, "Did you mean 'race'"),
        ({"groups": "rase"}, "Did you mean 'race'"),
        ({"missing_values": {"rase": 0}}, "Did you mean 'race'"),
        ({"thresholds": {"race": ["other"]}}, "no training row has"),
        ({"thresholds": {"age": ["old"]}}, "holds numbers"),
        ({"thresholds": ["age > 3"]}, "is no test"),
        ({"positive": "maybe"}, "'maybe'"),
    ],
)
def test_a_bad_setting_is_refused_with_its_name(people, quick, keywords, message):
    with pytest.raises(ValueError, match=message):
        quick(*people, **keywords)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda X, y: (X[:0], y[:0]), "no rows"),
        (lambda X, y: (X.map(lambda value: 1), y), "No column of X gives a test"),
        (lambda X, y: (X, y.set_axis(y.index + 5000)), "different row indexes"),
        (lambda X, y: (X, y.mask(X["age"] == 20)), "missing labels"),
        (lambda X, y: (X, y.map(len) * 0), "two or more"),
        (lambda X, y: (X, X["debt"].astype(str)), "too many to classify"),
        (
            lambda X, y: (X.assign(debt=X["debt"].astype(object).mask(X["age"] == 20, "?")), y),
            "missing_values=",
        ),
    ],
)
def test_data_that_would_kill_or_mislead_treefarms_is_refused(people, spoil, message):
    with pytest.raises(ValueError, match=message):
        RashomonSet.fit(*spoil(*people))


def test_the_papers_split_of_compas_gives_the_papers_thresholds(data_dir):
    table = pd.read_csv(data_dir / "compas.csv", sep=";")
    train, _ = train_test_split(table, test_size=0.2, random_state=42)
    rs = RashomonSet.fit(train.iloc[:, :-1], train.iloc[:, -1], test_size=0, seed=42, rashomon_bound_adder=0)
    theirs = pd.read_csv(data_dir / "compas_binary_train.csv", nrows=0).columns[:-1]
    assert {test.replace(" ", "") for test in rs.report.tests} == set(theirs)


@pytest.mark.parametrize(("name", "separator"), [("compas", ";"), ("fico", ";"), ("compas_groups", ",")])
def test_no_settings_give_a_useful_set_on_real_tables(data_dir, name, separator):
    table = pd.read_csv(data_dir / f"{name}.csv", sep=separator)
    rs = RashomonSet.fit(table.iloc[:, :-1], table.iloc[:, -1], missing_values=[-7, -8, -9])
    assert 200 <= len(rs) <= 1_000_000
    assert rs.column("test_acc_all").mean() > 0.64

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import brier_score_loss, r2_score
from sklearn.tree import DecisionTreeClassifier

from var_widget import RashomonSet, Scorecard, Tree
from var_widget.widget import filters

SMALL = {"loss": "squared", "depth_budget": 3, "rashomon_bound_adder": 0.001}


def noise(columns, rows=1000, seed=0):
    return pd.DataFrame(np.random.default_rng(seed).normal(size=(rows, columns))).add_prefix("x")


def test_trees_come_first_and_best_first_and_any_best_few_hold_both_families(people):
    rs = RashomonSet.fit(*people, max_tests=5)
    n_trees = int((rs.column("model_type") == "tree").sum())
    assert isinstance(rs[n_trees - 1], Tree)
    assert isinstance(rs[n_trees], Scorecard)
    assert (np.diff(rs.column("objective")[:n_trees]) >= 0).all()
    assert (rs.threshold, rs.column("n_tests")[n_trees:].max()) == (0.5, 5)
    assert rs.report.features["tests"].map(len).all()
    best = [0, 1, 2, n_trees, n_trees + 1]
    assert RashomonSet.fit(*people, max_tests=5, best=5).index.tolist() == best
    assert np.flatnonzero(filters._best(rs._table, 5)).tolist() == best


def test_treefarms_settings_keep_treefarms_meaning(people):
    rs = RashomonSet.fit(*people, depth_budget=3)
    chosen = rs.report.settings["value"]
    assert (chosen["models"], chosen["loss"], chosen["n_estimators"], rs.threshold) == (
        ["trees"],
        "error",
        40,
        None,
    )


def test_a_rare_label_is_predicted_from_its_share():
    X = noise(3)
    y = X["x0"] + noise(1, seed=1)["x0"] > 2.2
    rs = RashomonSet.fit(X, y, test_size=0, models="scorecards", max_tests=3)
    assert rs.threshold == pytest.approx(y.mean())
    assert np.array_equal(rs[0].predict(X), rs[0].predict_proba(X)[:, 1] >= y.mean())
    assert RashomonSet.fit(X, y, models="scorecards", max_tests=3, class_weight={True: 3}).threshold == 0.25


@pytest.mark.parametrize("binary", [False, True])
def test_an_xor_of_two_columns_among_twelve_is_found(binary):
    X = noise(12)
    y = (X["x3"] > 0.3) ^ (X["x7"] > 0)
    rs = RashomonSet.fit([0.3 * (j == 3) for j in range(12)] < X if binary else X, y, **SMALL)
    assert rs.column("test_acc_all")[0] >= 0.98
    assert rs.report.features["tests"].map(len).all()


@pytest.mark.parametrize("is_quantity", [False, True])
def test_scorecards_that_cannot_see_an_xor_are_left_out_with_a_note_unless_asked_for(is_quantity):
    X = noise(3, rows=400)
    y = np.sign(X["x0"] * X["x1"]) + 0.3 * X["x2"] if is_quantity else X["x0"] * X["x1"] > 0
    settings = {"thresholds": {name: [-1, 0, 1] for name in X}, "max_tests": 4}
    rs = RashomonSet.fit(X, y, **settings)
    both = RashomonSet.fit(X, y, models=["trees", "scorecards"], **settings)
    is_card = both.column("model_type") == "scorecard"
    assert len(rs) == (~is_card).sum() < len(both)
    assert rs.column("x0_used").all()
    assert rs.report.settings.loc["models", "value"] == ["trees"]

    train = X.loc[rs.train.table.index], y[rs.train.table.index]
    predict = (lambda m: m.predict(train[0])) if is_quantity else lambda m: m.predict_proba(train[0])[:, 1]
    card, tree = (r2_score(train[1], predict(both[index])) for index in (len(rs), 0))
    assert f"The {is_card.sum():,} scorecards found are left out: the best explains {card:.0%}" in repr(rs)
    assert any(f"the best tree {tree:.0%}" in note and "far behind" in note for note in both.notes)


def test_the_best_tree_fits_as_well_as_a_greedy_one():
    X = noise(6)
    y = X["x0"] * X["x1"] + X["x2"] + noise(1, seed=1)["x0"] > 0
    rs = RashomonSet.fit(X, y, test_size=0, loss="squared", regularization=1e-6, rashomon_bound_adder=0)
    cart = DecisionTreeClassifier(max_depth=3, min_samples_leaf=20).fit(X, y)
    assert rs.column("train_brier")[0] <= brier_score_loss(y, cart.predict_proba(X)[:, 1]) + 1e-5


@pytest.mark.parametrize(
    ("missing", "like", "passes"),
    [("learn", 1, True), ("learn", 4, False), ("pass", 4, True), ("fail", 1, False)],
)
def test_a_missing_value_goes_with_the_rows_that_it_resembles_unless_told(missing, like, passes):
    X = pd.DataFrame({"x": [1, 2, 3, 4, 5, 6, -9] * 20})
    y = X["x"].replace(-9, like) < 3
    rs = RashomonSet.fit(
        X, y, missing=missing, missing_values=[-9], thresholds={"x": 2.5}, test_size=0, **SMALL
    )
    assert rs[0].predict(pd.DataFrame({"x": [-9, None]})).tolist() == [passes] * 2
    assert rs.column("train_acc")[0] == (rs[0].predict(X) == y).mean()


@pytest.mark.parametrize("threshold", [2.5, 4.5])
def test_with_no_gaps_to_learn_from_a_missing_value_goes_with_most_rows(threshold):
    X = pd.DataFrame({"x": [1, 2, 3, 4, 5, 6] * 20})
    tree = RashomonSet.fit(X, X["x"] < threshold, test_size=0, **SMALL)[0]
    assert tree.predict(pd.DataFrame({"x": [np.nan]})).tolist() == [threshold > 3.5]


def test_a_users_own_set_takes_the_rule_by_which_it_was_cut():
    praxis = pytest.importorskip("praxis")
    raw = pd.DataFrame({"x": [1, 2, 3, 4, np.nan] * 20})
    binary = pd.DataFrame({"x<=2.5": ~(raw["x"] > 2.5)}).astype(int)
    y, model = binary["x<=2.5"], praxis.PRAXIS()
    model.fit(binary, y, lambda_reg=0.02, depth_budget=1, rashomon_mult=0.01)
    sets = (RashomonSet(model, train=(binary, y), test=(raw, y), missing=rule) for rule in ("pass", "fail"))
    assert [each.column("test_acc_all")[0] for each in sets] == [1, 0.8]
    with pytest.raises(ValueError, match="their own rule"):
        RashomonSet([DecisionTreeClassifier().fit(raw, y)], test=(raw, y), missing="pass")


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"models": "tree"}, "Did you mean 'trees'"),
        ({"models": []}, "models= is empty"),
        ({"models": "scorecards"}, "need two classes"),
        ({"threshold": 0.3}, "needs two classes"),
        ({"threshold": 3}, "threshold= must be"),
        ({"monotone": {"age": 1}}, "needs two classes"),
        ({"missing": "drop"}, "'learn'"),
        ({"max_tests": 0}, "max_tests= must be"),
    ],
)
def test_a_setting_that_cannot_hold_for_three_classes_is_refused(people, keywords, message):
    X, _ = people
    with pytest.raises(ValueError, match=message):
        RashomonSet.fit(X.drop(columns="race"), X["race"], **keywords)

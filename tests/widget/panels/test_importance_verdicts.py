"""The Importance tab's verdicts, on tables whose features have known roles."""

from copy import deepcopy

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from benchmarks.known_tables import TABLES, tab
from var_widget import RashomonSet, linear_mcr


@pytest.mark.parametrize("name", TABLES)
def test_a_table_with_a_known_answer_gets_it(name):
    assert TABLES[name](np.random.default_rng(0))


def test_a_bound_that_fit_narrowed_for_size_does_not_make_a_near_duplicate_needed():
    assert TABLES["Two near-duplicates"](np.random.default_rng(6))


def rows(n_rows=600):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(n_rows, 2)), columns=["score", "noise"])
    X["bureau"] = X["score"] + rng.normal(0, 0.03, n_rows)
    return X, (X["score"] > 0.3) ^ (rng.random(n_rows) < 0.1)


def test_a_feature_is_not_needed_if_a_new_search_replaces_it():
    X, y = rows()
    settings = {"depth_budget": 2, "regularization": 0.01, "rashomon_bound_adder": 0.03}
    rs = RashomonSet.fit(X, y, thresholds={"noise": [0]}, n_estimators=1, **settings)
    used = "score" if rs.column("score_used").all() else "bureau"
    found = tab(rs)["verdicts"]
    assert sorted(found) == ["bureau", "noise", "score"]
    assert (found.pop(used), found.pop("noise"), *found.values()) == ("replaceable", "unused", "unavailable")
    (other,) = {"score", "bureau"} - {used}
    with pytest.warns(UserWarning, match=f"No model could use '{other}'"):
        rs.mcr(features=[used, other])


def test_a_constant_in_the_set_does_not_hide_that_most_models_lean_on_a_feature():
    X, y = rows()
    trees = [DecisionTreeClassifier(max_depth=depth).fit(X[["score"]], y) for depth in (1, 2, 3)]
    constant = DecisionTreeClassifier(min_impurity_decrease=1).fit(X[["score"]], y)
    most, few = ([*trees, constant], [trees[0], *(deepcopy(constant) for _ in range(5))])
    assert [tab(RashomonSet(each, train=(X, y)))["verdicts"]["score"] for each in (most, few)] == [
        "most",
        "few",
    ]


def test_a_model_with_no_training_loss_counts():
    X, y = rows()
    flawless = DecisionTreeClassifier().fit(X[["bureau"]], y)
    rs = RashomonSet([LogisticRegression().fit(X[["score"]], y), flawless], train=(X, y))
    data = tab(rs, estimated=["train"])
    assert (data["flawless"], data["verdicts"]["score"]) == (1, "some")


def test_overfitted_models_are_judged_and_first_shown_on_the_test_rows():
    rng = np.random.default_rng(0)
    a = rng.normal(size=3_000)
    X = pd.DataFrame({"a": a, "proxy": np.abs(a) + rng.normal(0, 0.7, len(a))})
    y = (np.abs(a) > 0.67) ^ (rng.random(len(a)) < 0.2)
    train, test = (X[:2_000], y[:2_000]), (X[2_000:], y[2_000:])
    models = [RandomForestClassifier(10, random_state=0), DecisionTreeClassifier(random_state=0)]
    rs = RashomonSet([each.fit(*train) for each in (*models, LogisticRegression())], train=train, test=test)
    # Only the linear model needs the proxy, since it cannot use the size of `a`.
    for data in (None, "train"):
        found = tab(rs, data=data, estimated=["train", "test"])
        assert (found["about"]["data"], found["verdicts"]["proxy"]) == (data or "test", "some")
        assert found["verdicts"]["a"] in ("all", "most")


def test_a_region_is_not_needed_where_a_scorecard_can_list_its_districts():
    rng = np.random.default_rng(0)
    district = rng.integers(0, 8, 2_000)
    X = pd.DataFrame({"district": [f"d{each}" for each in district], "north": district < 4})
    X["noise"] = rng.normal(size=len(X))
    data = tab(RashomonSet.fit(X, rng.logistic(size=len(X)) < 4 * X["north"] - 2), open=["north"])
    assert (data["verdicts"]["north"], data["details"]["cost"]["model"]) == ("replaceable", "scorecard")


@pytest.mark.parametrize("class_weight", [None, "balanced"])
def test_a_model_that_predicts_no_positive_is_judged_by_how_it_ranks_the_rows(class_weight):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(4_000, 2)), columns=["signal", "noise"])
    y = rng.logistic(size=len(X)) < 0.8 * X["signal"] - 2
    model = LogisticRegression(class_weight=class_weight).fit(X, y)
    data = tab(RashomonSet([model], train=(X, y)), estimated=["train"])
    assert data["verdicts"] == {"signal": "needed", "noise": "noise"}
    assert data["judgedAt"] == (None if class_weight else pytest.approx(y.mean()))


@pytest.mark.parametrize(("n_test", "wanted"), [(12, "untold"), (30, "untold"), (600, "needed")])
def test_a_handful_of_test_rows_cannot_deny_a_gain(n_test, wanted):
    rng = np.random.default_rng(3)
    X = pd.DataFrame({"signal": rng.normal(size=1_000 + n_test)})
    y = rng.logistic(size=len(X)) < X["signal"]
    train, test = (X[:1_000], y[:1_000]), (X[1_000:], y[1_000:])
    rs = RashomonSet([DecisionTreeClassifier(max_depth=2).fit(*train)], train=train, test=test)
    assert tab(rs)["verdicts"] == {"signal": wanted}


def test_a_quantity_has_the_range_of_linear_models_beside_its_own():
    X, _ = rows(200)
    y = 1000 * (X["score"] + np.sin(9 * X["noise"]))
    rs = RashomonSet([DecisionTreeRegressor(max_depth=depth).fit(X, y) for depth in (2, 3)], train=(X, y))
    ends = linear_mcr(X, y, epsilon=np.ptp(rs.column("train_rmse") ** 2))
    for row in tab(rs, open=["score"])["features"]:
        assert row["linear"] == pytest.approx(ends.loc[row["features"][0], ["lower", "upper"]].tolist())

"""The Importance tab's verdicts, on tables whose features have known roles."""

from copy import deepcopy

import numpy as np
import pandas as pd
import pytest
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


def test_a_quantity_has_the_range_of_linear_models_beside_its_own():
    X, _ = rows(200)
    y = 1000 * (X["score"] + np.sin(9 * X["noise"]))
    rs = RashomonSet([DecisionTreeRegressor(max_depth=depth).fit(X, y) for depth in (2, 3)], train=(X, y))
    ends = linear_mcr(X, y, epsilon=np.ptp(rs.column("train_rmse") ** 2))
    for row in tab(rs, open=["score"])["features"]:
        assert row["linear"] == pytest.approx(ends.loc[row["features"][0], ["lower", "upper"]].tolist())

"""The Missing data tab's "What if", and what it counts, against each model's own predictions."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score
from sklearn.pipeline import make_pipeline

from tests.kinds import KINDS, made_up_rows, weighted_case
from tests.widget.panels.test_choosing_tabs import Tab, assert_spread
from var_widget import RashomonSet
from var_widget.analysis import what_if
from var_widget.core.subset import ModelSubset
from var_widget.widget.panels import missing


def decisions(rs, X, models):
    return np.array([rs[index].predict(X) for index in models])


@pytest.mark.parametrize(
    ("kind", "n_classes", "weighted"),
    [
        *((kind, 2, True) for kind in KINDS),
        ("enumerated", 2, False),
        ("mixed", 2, False),
        ("cart", 3, False),
        ("enumerated", 3, True),
    ],
)
def test_flips_are_the_decisions_that_a_blank_feature_changes(kind, n_classes, weighted):
    case = weighted_case(kind, n_classes, weighted)
    rs, (X, y, w) = case.open(), case.train
    table, positions = rs._table, np.unique(np.linspace(0, len(rs) - 1, 12).astype(int))
    found = what_if.without(ModelSubset(table.family, positions), table.dataset("train").whole, ["b"])
    before, after = (decisions(rs, each, rs.index[positions]) for each in (X, X.assign(b=np.nan)))
    w = np.ones(len(y)) if w is None else w
    assert (before != after).any()
    for label, flips in zip(table.family.classes, found.flips, strict=True):
        assert_allclose(flips, ((before != label) & (after == label)) @ w, atol=1e-9)
    assert_allclose(found.after, (after == y.to_numpy()) @ w)


def test_a_pipeline_with_an_imputer_is_scored_and_one_without_gives_no_answer():
    X, y, w = made_up_rows(200, 2, True, 0)
    X = X.fillna(2.0)
    imputing = make_pipeline(SimpleImputer(), LogisticRegression()).fit(X, y)
    models = [LogisticRegression().fit(X, y), imputing, LogisticRegression().fit(X[["b"]], y)]
    tab = Tab("missing", RashomonSet(models, test=(X, y, w)))
    found = tab.data(without=["a"])["whatIf"]
    assert {row["fate"]: row["models"] for row in found["fates"]} == {
        "unchanged": 1,
        "changed": 1,
        "refusing": 1,
    }
    before, after = imputing.predict(X), imputing.predict(X.assign(a=np.nan))
    scores, changes = found["fates"][1]["scores"], found["changes"]
    assert_spread(scores["before"], [accuracy_score(y, before, sample_weight=w)])
    assert_spread(scores["after"], [accuracy_score(y, after, sample_weight=w)])
    assert tab.w.models.column(found["column"])[1] == pytest.approx(scores["after"]["max"])
    assert_spread(changes["flipped"], [np.average(before != after, weights=w)])
    assert [flip["label"] for flip in changes["flips"]] == ["no", "yes"]
    for flip in changes["flips"]:
        assert_spread(flip["spread"], [np.average((before != after) & (after == flip["label"]), weights=w)])
    tab.act("select_fate", fate="refusing")
    assert_array_equal(tab.w.selected, [0])


def test_patterns_are_scored_with_the_weights_of_the_chosen_rows():
    case = weighted_case("cart")
    rs, (X, y, w) = case.open(), case.train
    right = decisions(rs, X, rs.index) == y.to_numpy()
    for pattern in Tab("missing", rs).data(data="train", at_least=True)["patterns"]:
        rows, score = X[pattern["features"]].isna().all(axis=1), pattern["scores"]["performance"]
        accuracy = np.average(right[:, rows], axis=1, weights=w[rows])
        assert pattern["atLeast"] == rows.sum()
        assert_spread(score["spread"], accuracy)
        assert_allclose(rs.column(score["column"]), accuracy)


def test_gaps_in_columns_that_no_model_reads_are_named_and_counted():
    X = pd.DataFrame({"read": [0, 1, -9, 1, 0], "idle": [-9, 1, 1, np.nan, 2], "full": range(5)})
    y = [0, 1, 0, 1, 0]
    rs = RashomonSet([LogisticRegression().fit(X[["read"]], y)], test=(X, y), missing_values=[-9])
    found = Tab("missing", rs).data()
    assert found["unread"] == {"columns": ["idle"], "completeRows": 2}
    assert [(each["exactly"], each["scores"]["best"]["index"]) for each in found["patterns"]] == [
        (4, None),
        (1, None),
    ]


def test_the_best_model_without_a_feature_is_the_one_expected_to_be():
    rs = weighted_case("cart", weighted=False).open()
    tab = Tab("missing", rs)
    found = tab.data(without=["b"])
    on_test = found["whatIf"]["fates"][1]["scores"]["best"]["index"]
    on_train = tab.data(data="train")["whatIf"]["fates"][0]["scores"]["best"]["index"]
    assert (found["expected"], tab.data()["expected"]) == (True, False)
    tab.act("select_fate", fate="unchanged")
    assert int(on_train) == rs.metrics("train_acc", tab.w.selected)["train_acc"].idxmax()
    tab.w.selected = []
    tab.data(data="test")
    tab.act("select_fate", fate="changed")
    expected = rs.metrics("expected_acc[without=b]", tab.w.selected).iloc[:, 0]
    assert expected[int(on_test)] == expected.max()


def test_a_large_set_finds_its_best_models_when_asked(monkeypatch):
    rs = weighted_case("cart", weighted=False).open()
    at_once = Tab("missing", rs).data()["patterns"][0]["scores"]["best"]
    assert at_once["index"] is not None
    monkeypatch.setattr(missing, "MOST_RANKED_UNASKED", len(rs) - 1)
    tab = Tab("missing", rs)
    assert tab.data()["patterns"][0]["scores"]["best"] == {"index": None, "pending": True}
    assert tab.data(find_best=True)["patterns"][0]["scores"]["best"] == at_once

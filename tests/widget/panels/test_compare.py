import json

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_diabetes
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeClassifier

from tests.browser.wire import Wire
from tests.oracle import random_case
from var_widget import RashomonSet, VARWidget


def ask(w, **params):
    assert Wire(w).ask("tab", name="compare", params=params)["error"] is None
    return w._tab


def indices(tab):
    return [model["index"] for model in tab["data"]["view"]["models"]]


@pytest.fixture
def case():
    return random_case(0)


@pytest.fixture
def w(case):
    return VARWidget(case.rset, test=(case.X_test, case.y_test))


@pytest.mark.parametrize("step", [1, 2, 17])
def test_with_no_choice_it_takes_the_best_model_in_scope_and_the_best_that_predicts_otherwise(w, case, step):
    w.selected = scope = w.models.index[3::step]
    said = case.predictions(case.X_test)
    a = w.models.recommend(models=scope)
    assert indices(ask(w)) == [a, w.models.recommend(models=scope[(said[scope] != said[a]).any(axis=1)])]


def test_a_fitted_quantity_opens_on_two_models_that_predict_otherwise():
    rs = RashomonSet.fit(*load_diabetes(return_X_y=True, as_frame=True))
    a, b = (rs[index].predict(rs.test.table) for index in indices(ask(VARWidget(rs))))
    assert not np.allclose(a, b)


def test_one_selected_model_meets_another_and_a_lone_model_meets_itself(w, case):
    w.selected = [5]
    a, b = indices(ask(w))
    assert a == 5 != b
    alone = VARWidget(case.rset, best=1)
    assert indices(ask(alone)) == alone.models.index.tolist() * 2


def test_marks_are_the_tests_that_differ_and_the_leaves_that_disagree(w, case):
    a, b = 0, len(case.trees) - 1
    first, second = ask(w, a=a, b=b)["data"]["view"]["models"]
    differ = np.not_equal(*case.predictions(case.X_test)[[a, b]])
    for own, other in ((first, second), (second, first)):
        tests = {node.get("exact") for node in other["tree"]["nodes"].values()}
        splits = {int(at) for at, node in own["tree"]["nodes"].items() if node.get("exact") not in tests}
        leaves = set(w.models[own["index"]].route(w.models.test)[differ])
        assert leaves and set(own["marked"]) == splits | leaves


def test_a_folded_subtree_is_marked_for_the_leaves_that_it_hides():
    X = pd.DataFrame({"u": np.arange(256.0)})
    y = np.arange(256) % 2
    trees = [DecisionTreeClassifier().fit(X, each) for each in (y, np.where(X["u"] == 128, 1, y))]
    shown = ask(VARWidget(trees, test=(X, y)), a=0, b=1)["data"]["view"]["models"][0]
    marked = [shown["tree"]["nodes"][str(node)] for node in shown["marked"]]
    assert len(marked) == 1 and marked[0]["leaves"] > 1


def test_only_columns_with_an_order_are_offered_as_times(case):
    more = {"tags": [[1]] * 50, "town": "Ely", "flag": 1, "code": "2013", "month": "2013-02"}
    X = case.X_test.assign(**more, wait=pd.to_timedelta(np.arange(50) % 2 * 36, "h"))
    w = VARWidget(case.rset, test=(X, case.y_test))
    time = ask(w)["data"]["view"]["time"]
    assert (time["column"], time["columns"]) == ("month", ["month", "a", "b", "c", "code", "wait"])
    assert ask(w, time="wait")["data"]["view"]["time"]["series"]["names"] == ["0", "1.5"]


def test_a_replaced_subset_is_compared_afresh(w):
    for rows in (10, 20):
        w.models.add_subset("first", np.arange(50) < rows)
        assert ask(w, subset="first")["data"]["view"]["rows"] == rows


@pytest.mark.parametrize(
    "params", [{"a": -1}, {"b": 1.5}, {"bins": 0}, {"klass": 7}, {"payoff": {"tp": "x"}}]
)
def test_bad_params_are_explained_and_not_kept(w, params):
    before, tab = ask(w), ask(w, **params)
    assert "Error" not in tab["error"] and tab["params"] == before["params"]


def test_the_tab_is_small_and_holds_no_rows_however_many_there_are():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(30_000, 2)), columns=["u", "v"])
    y = X["u"] * (1 + X["v"]) + rng.normal(size=len(X)) > 0
    models = [LogisticRegression().fit(X, y), GaussianNB().fit(X, y)]
    rs = RashomonSet(models, test=(X.assign(who=[f"person {i}" for i in range(len(X))]), y))
    tab = ask(VARWidget(rs), a=0, b=1)
    assert len(json.dumps(tab)) < 300_000 and "person" not in json.dumps(tab)
    drawn = tab["data"]["view"]["models"][0]
    assert np.trapezoid(drawn["curve"]["tpr"], drawn["curve"]["fpr"]) == pytest.approx(drawn["auc"], abs=1e-3)
    assert max(drawn["curve"]["profit"]) == drawn["best"]["profit"]


def test_a_comparison_displays_as_a_widget_with_text_and_html_beside_it(w):
    data, _ = w.models.compare(0, 1)._repr_mimebundle_()
    assert "application/vnd.jupyter.widget-view+json" in data
    assert "log_loss" in data["text/plain"] and "<table" in data["text/html"]

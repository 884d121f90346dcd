"""What the Effects tab sends, with no browser."""

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

from tests.browser.wire import Wire, size
from tests.enumerated import TREEFARMS
from tests.oracle import random_case
from var_widget import VARWidget
from var_widget.widget.panels.effects_plots import STEPS


def tab(widget, **params):
    wire = Wire(widget)
    wire.ask("tab", name="effects", params=params)
    return widget._tab, size(wire.take())


def test_drawn_lines_are_of_models_until_row_lines_are_opened():
    case = random_case(0)
    w = VARWidget(case.rset, selected=[2, 9, 40])
    given = np.array([case.predictions(case.X_train.assign(b=value))[[2, 9, 40]] for value in (0, 5)])
    for params, expected in (({}, given.mean(axis=2)), ({"lines": "rows"}, given.mean(axis=1))):
        (plot,) = tab(w, search="b", **params)[0]["data"]["body"]["plots"]
        drawn = np.frombuffer(plot["all"]["drawn"], "<i2").reshape(-1, 2) / STEPS
        np.testing.assert_allclose(drawn, expected.T, atol=1 / STEPS)


def test_filters_that_hide_every_model_leave_an_empty_tab():
    w = VARWidget(random_case(0).rset, filters={"n_leaves": (99, None)})
    assert tab(w)[0]["data"]["body"] == {"kind": "empty"}


@pytest.mark.parametrize(
    "params", [{"sort": "size"}, {"detail": ["z"]}, {"detail": ["a", "a"]}, {"label": 5}]
)
def test_bad_params_are_refused_and_not_kept(params):
    w = VARWidget(random_case(0).rset)
    assert repr(*params.values()).strip("[]") in tab(w, **params)[0]["error"]
    assert tab(w)[0]["error"] is None


def test_without_training_rows_the_tab_gives_the_line_to_type():
    X, y = pd.DataFrame({"x": [0, 1]}), [0, 1]
    assert "train=" in tab(VARWidget([DecisionTreeClassifier().fit(X, y)], test=(X, y)))[0]["needs"]["code"]


@pytest.mark.parametrize(
    "params", [{"lines": "rows", "style": "clustered"}, {"view": "two-way"}, {"detail": ["x0"]}]
)
def test_features_with_hundreds_of_cuts_stay_well_under_a_megabyte(params):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(400, 13)), rng.integers(0, 2, 400)
    trees = [DecisionTreeClassifier(splitter="random", random_state=i).fit(X, y) for i in range(11)]
    found, sent = tab(VARWidget(trees, train=(X, y)), **params)
    assert found["data"]["body"]["kind"] != "ask"
    assert 20_000 < sent < 600_000


def test_text_that_no_cut_names_is_not_sent():
    X = pd.DataFrame({"who": ["staff"] * 20 + [f"client {i}" for i in range(20)]})
    y = (X["who"] == "staff").astype(int)
    rset = TREEFARMS(pd.DataFrame({"who=staff": y}), y, 2, 0.03, 0.6)
    found, _ = tab(VARWidget(rset, train=(X, y)))
    assert found["data"]["body"]["plots"][0]["scale"]["labels"] == ["staff", "20 others"]
    assert "client" not in str(found)

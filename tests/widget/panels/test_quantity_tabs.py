"""Five tabs and their methods for a quantity, against each model's own `predict`."""

from copy import deepcopy
from functools import cache

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import LinearRegression
from sklearn.metrics import root_mean_squared_error
from sklearn.tree import DecisionTreeRegressor

from tests.browser.wire import Wire
from tests.quantities import KINDS, quantity_case
from var_widget import RashomonSet, VARWidget
from var_widget.widget.panels.effects_plots import STEPS

each_kind = pytest.mark.parametrize("kind", KINDS)


@cache
def opened(kind):
    case = quantity_case(kind, weighted=True)
    return case, case.open()


def predictions(rs, X, models=None):
    return np.array([rs[index].predict(X) for index in (rs.index if models is None else models)])


def rmse(y, said, weight=None):
    return np.array([root_mean_squared_error(y, each, sample_weight=weight) for each in said])


def tab(rs, name, **params):
    w = VARWidget(rs, resolution=50)
    wire = Wire(w)
    assert wire.ask("tab", name=name, params=params)["error"] is None
    assert w._tab["error"] is None
    return w, wire, w._tab["data"]


def assert_ends(spread, values):
    assert_allclose(
        [spread[end] for end in ("min", "mean", "max")], [min(values), np.mean(values), max(values)]
    )


@each_kind
@pytest.mark.parametrize("step", [1, 2])
def test_votes_and_multiplicity_measure_the_distances_between_predictions(kind, step):
    case, rs = opened(kind)
    (X, y, weight), models = case.test, rs.index[::step]
    said, own = predictions(rs, X, models), rs[1].predict(X)
    expected = {"mean": said.mean(axis=0), "min": said.min(axis=0), "max": said.max(axis=0)}
    pd.testing.assert_frame_equal(rs.votes(models=models), pd.DataFrame(expected), rtol=1e-12)
    assert_allclose(rs.votes(X[:3], models=models), pd.DataFrame(expected)[:3])
    far = np.abs(said - own)
    assert rs.multiplicity(models=models, reference=1).to_dict() == pytest.approx(
        {
            "ambiguity": np.average(far.max(axis=0), weights=weight),
            "discrepancy": np.average(far, axis=1, weights=weight).max(),
            "ensemble_rmse": rmse(y, [said.mean(axis=0)], weight)[0],
        }
    )


@each_kind
def test_only_models_that_predict_the_same_values_are_alike(kind):
    case, rs = opened(kind)
    trained, tested = predictions(rs, case.train[0]), predictions(rs, case.test[0])
    both = np.hstack([trained, tested])
    same = np.abs(both[:, None] - both).max(axis=2) < 1e-7
    assert_array_equal(rs.column("n_equivalent"), same.sum(axis=1))
    assert_array_equal(same @ rs.column("simplest").astype(int), 1)
    assert tab(rs, "models")[2]["lines"] == (
        len(rs) if rs._table.names is not None else rs.column("simplest").sum()
    )
    if "objective" not in rs.columns:
        far = np.abs(tested - tested[rmse(case.train[1], trained, case.train[2]).argmin()])
        assert_allclose(rs.column("disagreement"), np.average(far, axis=1, weights=case.test[2]), atol=1e-9)


@each_kind
def test_the_widest_rows_are_listed_and_a_profile_colours_by_its_value(kind):
    case, rs = opened(kind)
    said, profile = predictions(rs, case.test[0]), {"a": "4", "b": "", "c": "1"}
    w, wire, data = tab(case.open(), "disagreement", profile=profile)
    first = data["found"]["rows"][0]
    assert_ends(first["range"], said[:, first["row"]])
    assert np.ptp(said[:, first["row"]]) == pytest.approx(np.ptp(said, axis=0).max())
    typed = predictions(rs, pd.DataFrame({"a": [4.0], "b": [np.nan], "c": [1.0]}))[:, 0]
    assert_ends(data["found"]["case"]["range"], typed)
    assert sum(data["found"]["case"]["scores"]["counts"]) == len(rs)
    wire.ask("act", tab="disagreement", action="color", args={})
    assert_allclose(w.models.column(w.color), typed)


@each_kind
def test_errors_by_pattern_and_without_a_feature_follow_the_models(kind):
    case, rs = opened(kind)
    X, y, weight = case.test
    said, blank = predictions(rs, X), predictions(rs, X.assign(b=np.nan))
    rows = (X["a"].isna() & X[["b", "c"]].notna().all(axis=1)).to_numpy()
    errors = rmse(y[rows], said[:, rows], weight[rows])
    residuals = np.average((y.to_numpy() - said)[:, rows], axis=1, weights=weight[rows])
    found = rs.missing_patterns().loc["missing=a"]
    data = tab(rs, "missing", without=["b"])[2]
    scores = next(each["scores"] for each in data["patterns"] if each["subset"] == "missing=a")
    for name, sent, values in (("rmse", "performance", errors), ("mean_residual", "residual", residuals)):
        assert_ends({end: found[f"{name}_{end}"] for end in ("min", "mean", "max")}, values)
        assert_ends(scores[sent]["spread"], values)
    is_handful = weight[rows].sum() ** 2 / (weight[rows] ** 2).sum() < 20
    best = found["best_model"]
    assert scores["best"]["index"] == (None if is_handful else str(best)) and (best is pd.NA) == is_handful
    changed = (np.abs(blank - said)[:, weight > 0] > 1e-7).any(axis=1)
    fate = next(each for each in data["whatIf"]["fates"] if each["fate"] == "changed")
    assert fate["models"] == changed.sum()
    assert_ends(fate["scores"]["after"], rmse(y, blank[changed], weight))
    assert_ends(
        data["whatIf"]["changes"]["shift"], np.average((blank - said)[changed], axis=1, weights=weight)
    )


def test_a_regressor_that_refuses_gaps_is_never_given_an_error_on_them():
    case = quantity_case("cart")
    (X, y, _), whole = case.train, case.train[0].drop(columns="g").dropna()
    linear, cart = (
        each.fit(whole, y[whole.index]) for each in (LinearRegression(), DecisionTreeRegressor(max_depth=2))
    )
    rs = RashomonSet([linear, cart], train=(X, y), test=case.test)
    gappy = case.test[0].isna().any(axis=1)
    assert_allclose(rs.votes()["min"][gappy], rs[1].predict(case.test[0][gappy]))
    assert np.isnan(rs.multiplicity()["discrepancy"])
    assert rs.missing_patterns(data="train", at_least=True).loc["missing>=a", "best_model"] == 1
    assert rs.missing_patterns(models=[0]).loc["missing=a", ["rmse_min", "best_model"]].isna().all()
    data = tab(rs, "missing", without=["a"])[2]
    assert {each["scores"]["refusing"] for each in data["patterns"] if each["features"]} == {1}
    assert data["whatIf"]["fates"][2]["models"] == 1
    assert tab(rs, "models", model=0)[2]["details"]["residuals"][0]["refused"] == gappy.sum()
    assert tab(rs, "disagreement", row=int(gappy.argmax()))[2]["found"]["case"]["votes"] == [1]


@each_kind
def test_effects_and_monotonicity_equal_predictions_on_altered_rows(kind):
    case, rs = opened(kind)
    X, models = case.train[0], rs.index[::2]
    found = rs.partial_dependence("c", models=models)
    lines = np.array([predictions(rs, X.assign(c=value), models) for value in found.index])
    means = np.average(lines, axis=2, weights=case.train[2])
    assert_allclose(found, np.column_stack([means.mean(axis=1), means.min(axis=1), means.max(axis=1)]))
    assert_allclose(rs.partial_dependence("c", models=models, kind="individual"), lines.mean(axis=1).T)
    steps = np.diff([predictions(rs, X.assign(b=float(b))) for b in range(6)], axis=0)
    rs = case.open()
    assert_array_equal(rs.column(rs.add_monotonicity("b", "decreasing")), (steps <= 1e-7).all(axis=(0, 2)))
    with pytest.raises(ValueError, match="quantity, which has no labels"):
        rs.partial_dependence("c", label=1)


@pytest.mark.parametrize(("size", "offset"), [(1, -5000), (1e9, 0), (1e-15, 0), (1, 1e12)])
def test_the_tabs_are_in_the_units_of_the_target_whatever_its_size(size, offset):
    case = quantity_case("cart")
    (X, y, _), trees = case.train, deepcopy(case.cart()[:8])
    for tree in trees:  # scikit-learn would not split on values so small, nor so far from 0
        tree.tree_.value[:] = tree.tree_.value * size + offset
    rs, close = RashomonSet(trees, train=(X, y * size + offset)), {"rtol": 0, "atol": 0.5 * size}
    plain = RashomonSet(case.cart()[:8], train=(X, y))
    assert_array_equal(rs.column("n_equivalent"), plain.column("n_equivalent"))
    monotone = [each.column(each.add_monotonicity("a", "decreasing")) for each in (rs, plain)]
    assert_array_equal(*monotone)
    assert not monotone[0].all()

    w, wire, data = tab(rs, "effects", detail=["a"])
    plot, lines = data["body"]["plot"], predictions(rs, X.assign(a=0.0)).mean(axis=1)
    sent = plot["all"]
    drawn = sent["origin"] + np.frombuffer(sent["drawn"], "<i2").reshape(8, -1) * sent["unit"] / STEPS
    assert_allclose(drawn[:, 0], lines, **close)
    assert_allclose([sent["band"][end][0] for end in ("low", "high")], [lines.min(), lines.max()], **close)
    assert plot["shape"] == "increasing"
    assert_allclose(data["body"]["actual"][0], y[X["a"] == 0].mean() * size + offset, **close)
    top = lines.min() + 10 * size
    wire.ask("act", tab="effects", action="brush", args={"feature": "a", "x": [0, 0], "y": [-1e120, top]})
    assert_array_equal(w.selected, np.flatnonzero(lines <= top))

    pairs = [
        tab(each, "effects", detail=["a", "c"], color="prediction")[2]["body"]["heatmap"]
        for each in (rs, plain)
    ]
    assert pairs[0]["h"] == pytest.approx(pairs[1]["h"], rel=1e-4)
    corner = pairs[0]["origin"] + np.frombuffer(pairs[0]["values"], "<i2")[0] * pairs[0]["unit"] / STEPS
    assert_allclose(corner, predictions(rs, X.assign(a=0.0, c=0.0)).mean(), **close)


def test_structure_gives_the_values_of_the_leaves_that_share_a_path():
    X = pd.DataFrame({"x": [0.0, 0, 1, 1]})
    trees = [DecisionTreeRegressor().fit(X, y) for y in ([100, 100, 900, 900], [300, 300, 900, 900])]
    rows = {"train": (X, pd.Series([100.5, 300.5, 900.5, 900.5]))}
    for source in (trees, [trees[0], RashomonSet(trees[1:], **rows)]):
        data = tab(RashomonSet(source, **rows), "structure")[2]
        expected = {"predict 100 to 300", "predict 900"}
        assert {rule["outcome"] for rule in data["rules"]} == expected
        assert {part["text"] for part in data["parts"] if part["kind"] == "leaf"} == expected


@each_kind
def test_a_model_comes_with_its_residuals_and_its_card_with_its_error(kind):
    case, rs = opened(kind)
    (X, y, weight), index = case.test, len(rs) - 1
    said = rs[index].predict(X)
    details = tab(rs, "models", model=index)[2]["details"]
    found, error = details["residuals"][0], rmse(y, [said], weight)[0]
    assert details["confusion"] == []
    assert_allclose([found["rmse"], found["mean"]], [error, np.average(y - said, weights=weight)])
    bins = len(found["counts"])
    grid = np.histogram2d(y, said, bins, [found["span"]] * 2, weights=weight)[0]
    assert_allclose(found["cells"], [(*cell, grid[tuple(cell)]) for cell in np.argwhere(grid)])
    reach = found["reach"] * (1 + 1e-12)
    assert_allclose(found["counts"], np.histogram(y - said, bins, (-reach, reach), weights=weight)[0])
    card = tab(rs, "missing", model=str(index))[2]["card"]
    assert {each["data"]: each["value"] for each in card["rmse"]}["test"] == pytest.approx(error)


def test_a_change_in_a_tiny_error_is_not_rounded_away():
    case, size = quantity_case("cart"), 1e-18
    (tree,) = trees = case.cart()[:1]
    tree.tree_.value[:] *= size
    train, test, later = ((X, y * size) for X, y, _ in (case.train, case.test, case.later))
    rs = RashomonSet(trees, train=train, test=test)
    rs.add_data("later", *later)
    before, after = (rmse(y, predictions(rs, X))[0] for X, y in (test, later))
    assert_allclose(rs.changes("later", "later_rmse")["change"], after - before, rtol=1e-6)

import json
import pickle
import sqlite3
from functools import cache

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import mean_absolute_error, r2_score, root_mean_squared_error
from sklearn.tree import DecisionTreeRegressor

from tests.quantities import priced_rows, quantity_case
from var_widget import RashomonSet, Scorecard, Tree, VARWidget
from var_widget.core.effects.backend import Target
from var_widget.widget.headline import headline

X, Y, WEIGHT = priced_rows(300, True, 0)
TEST = priced_rows(60, True, 1)
QUICK = {"max_tests": 4, "depth_budget": 3, "models": ["trees", "scorecards"], "progress": False}


def fit(y=Y, X=X, **keywords):
    return RashomonSet.fit(X, y, **QUICK | keywords)


@cache
def weighted():
    return fit(sample_weight=WEIGHT, test=TEST)


def some(rs, kind, count=4):
    own = rs.index[rs.column("model_type") == kind]
    return own[np.linspace(0, len(own) - 1, count).astype(int)].tolist()


def test_the_defaults_give_trees_scorecards_references_and_a_view_of_r2_against_mae():
    rs = RashomonSet.fit(X, Y, holdout=0.1, progress=False)
    assert isinstance(rs[0], Tree)
    assert isinstance(rs[len(rs) - 1], Scorecard)
    w = VARWidget(rs)
    assert (w.x, w.y, w.color) == ("test_r2_all", "test_mae_all", "n_tests")
    assert rs.report.settings.at["task", "value"] == "regression"
    assert (headline(rs._table)["target"], headline(rs._table)["rows"]) == ("price", "270 rows")
    r2 = rs.references["test_r2_all"]
    assert r2["constant"] <= 0 < 0.5 < min(r2["linear"], r2["boosting"])
    assert rs.confirm(rs.recommend())["value"].iloc[0] > 0.5
    assert not {"label", "risk", "class"}.intersection(repr(rs.report).lower().split())


def test_scores_are_scikit_learns():
    rs, (X_test, y_test, weight) = weighted(), TEST
    for name, metric in ("r2", r2_score), ("mae", mean_absolute_error), ("rmse", root_mean_squared_error):
        found = rs.column(f"test_{name}_all")
        for index in some(rs, "tree") + some(rs, "scorecard"):
            assert found[index] == pytest.approx(
                metric(y_test, rs[index].predict(X_test), sample_weight=weight)
            )


def test_the_best_tree_is_as_good_as_a_cart_and_the_best_card_as_least_squares_on_its_conditions():
    whole = X[["a", "b", "c"]].fillna(2.5)
    rs = fit(X=whole, sample_weight=WEIGHT, test_size=0, regularization=1e-6)
    cart = DecisionTreeRegressor(max_depth=2, min_samples_leaf=7).fit(whole, Y, WEIGHT)
    assert rs[0].score(whole, Y, WEIGHT) >= cart.score(whole, Y, WEIGHT) - 1e-9
    card = rs[some(rs, "scorecard")[0]]
    met = card.explain(whole).reset_index().pivot(index="row", columns="condition", values="points")
    met = met.reindex(whole.index).notna()
    exact = LinearRegression().fit(met, Y, WEIGHT).score(met, Y, WEIGHT)
    assert exact - 0.01 < card.score(whole, Y, WEIGHT) < exact  # its amounts are shrunk a little


@pytest.mark.parametrize(("scale", "offset"), [(1e9, 0), (1e-15, 0), (1, 1e12)])
def test_the_scale_and_offset_of_the_target_change_nothing(scale, offset):
    plain, rs = (
        weighted(),
        fit(Y * scale + offset, sample_weight=WEIGHT, test=(TEST[0], TEST[1] * scale + offset, TEST[2])),
    )
    assert (rs.report.tests, len(rs)) == (plain.report.tests, len(plain))
    found, wanted = (np.sort(each.column("test_r2_all")) for each in (rs, plain))
    assert found == pytest.approx(wanted, abs=1e-6)
    assert rs.references["test_r2_all"].tolist() == pytest.approx(
        plain.references["test_r2_all"].tolist(), abs=1e-3
    )


@pytest.mark.filterwarnings("ignore:.*gives the target away")
def test_a_rare_huge_amount_does_not_round_away_the_small_ones():
    table = pd.DataFrame({"rare": np.arange(400) < 12, "common": np.arange(400) % 2 == 0})
    y = 1e5 * table["rare"] + 70 * table["common"] + np.random.default_rng(0).normal(size=400)
    card = fit(y, table, models="scorecards", test_size=0)[0]
    assert card.points["points"].tolist() == pytest.approx([1e5, 70], abs=1)


def test_noisy_amounts_are_shrunk_and_never_shared_between_two_copies_of_a_column():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.random((100, 2)) < 0.5, columns=["a", "b"]).assign(twin=lambda t: ~t["a"])
    y = 1.0 * table["a"] + 1.0 * table["b"] + rng.normal(size=100)
    cards = list(fit(y, table, models="scorecards", test_size=0))
    assert not any({"a", "twin"} <= set(card.points["feature"]) for card in cards)
    exact = LinearRegression().fit(table[["a", "b"]], y).coef_
    assert 0.2 < cards[0].points["points"].abs().sum() / exact.sum() < 0.8


def test_every_model_is_monotone_where_asked():
    rs = fit(monotone={"a": 1, "b": -1, "c": -1}, sample=40)
    for name, sign in ("a", 1), ("b", -1), ("c", -1):
        grid = pd.concat([X[:20].assign(**{name: value}) for value in np.arange(-1, 8, 0.5)])
        steps = np.array([sign * np.diff(model.predict(grid).reshape(-1, 20), axis=0) for model in rs])
        assert steps.min() >= 0
        assert name == "c" or steps.max() > 0


@pytest.mark.filterwarnings("ignore:.*gives the target away")
def test_missing_values_take_the_side_that_fits():
    x = np.where(np.arange(200) < 30, np.nan, np.arange(200.0) % 10)
    y = np.where(np.isnan(x) | (x < 2), 9.5, 0) + np.random.default_rng(0).normal(0, 0.1, 200)
    assert fit(y, pd.DataFrame({"x": x}), depth_budget=2, test_size=0)[0].score(x[:, None], y) > 0.99


def test_the_papers_recipe_guesses_from_regression_stumps():
    assert fit(n_estimators=30, test_size=0, models="trees")[0].score(X, Y) > 0.5


def test_a_column_that_is_the_target_again_is_named():
    with pytest.warns(UserWarning, match="'tax' gives the target away"):
        fit(X=X.assign(tax=np.log(Y)), models="trees", depth_budget=2)


def test_task_decides_what_whole_numbers_are():
    counts, quick = np.arange(300) % 25, {"models": "trees", "depth_budget": 2}
    assert fit(counts, **quick)[0].is_quantity
    assert not fit(counts, task="classification", **quick)[0].is_quantity
    assert fit(counts % 3, task="regression", **quick)[0].is_quantity


@pytest.mark.parametrize(
    ("y", "keywords", "cause"),
    [
        (Y * 0 + 2.5, {"task": "regression"}, "constant: it is 2.5"),
        (Y.mask(Y.index == 3, np.inf), {}, "finite.*such as inf"),
        (Y.mask(Y.index == 3), {}, "1 missing"),
        (np.where(Y > 5000, "dear", "cheap"), {"task": "regression"}, "numbers.*such as '(dear|cheap)'"),
        (pd.to_datetime(Y, unit="D"), {}, "dates"),
        (pd.to_datetime(Y, unit="D").dt.date, {"task": "regression"}, "dates"),
        (Y, {"task": "classification"}, "task='regression'"),
        (Y, {"class_weight": "balanced"}, "class_weight= is for labels"),
        (Y, {"threshold": 0.3}, "threshold= is for labels"),
        (Y, {"loss": "error"}, "is for labels"),
        (Y, {"reference": LogisticRegression().fit(X[["c"]].fillna(0), Y > 5000)}, "label"),
    ],
)
def test_bad_input_gets_an_error_that_names_the_cause(y, keywords, cause):
    with pytest.raises(ValueError, match=cause):
        fit(y, **keywords)


def test_a_cards_exports_and_reasons_agree_with_predict():
    rs, rows = weighted(), TEST[0]
    database = sqlite3.connect(":memory:")
    rows.to_sql("rows", database)
    for card in map(rs.__getitem__, some(rs, "scorecard")):
        wanted, module = pytest.approx(card.predict(rows), rel=1e-12), {}
        exec(card.to_python(), module)
        assert [module["predict"](row) for row in rows.to_dict("records")] == wanted
        assert [
            row[0] for row in database.execute(f"SELECT {card.to_sql(dialect='sqlite')} FROM rows")
        ] == wanted
        assert json.loads(card.to_json())["version"] == 2
        assert pickle.loads(pickle.dumps(card)).predict(rows) == wanted
        added = card.explain(rows)["points"].groupby("row").sum().reindex(rows.index, fill_value=0)
        assert (card.intercept + added).tolist() == wanted
        assert card.intercept + card.total_points(rows) == wanted
        assert f"Predicts {card.intercept:,g} plus" in card.rules()
        with pytest.raises(ValueError, match="predicts a quantity"):
            card.predict_proba(rows)
    database.close()


def test_a_cards_reliance_and_effects_are_those_of_its_predictions():
    rs = weighted()
    family, rows = rs._table.family.take(np.array(some(rs, "scorecard"))), rs._table.test
    takers, donors = np.indices((len(rows),) * 2).reshape(2, -1)
    switched, (taking, giving) = rows.switched(takers, donors, ["a"]), rows.swap_weights()
    wanted = []
    for card in map(family.model, family.indices_at(None)):
        after, before = ((each.target - card.predict(each.table)) ** 2 for each in (switched, rows))
        wanted.append((taking[takers] * giving[donors]) @ (after - before[takers]))
    assert family.switch_rise(rows, ["a"]) == pytest.approx(wanted)

    effects = family.effects(rows, None, Target(0, proba=True))
    axis = effects.axis("a")
    cards = [family.model(index) for index in family.indices_at(None)]
    own = effects.row_lines(axis).values()
    assert np.average(own, axis=1, weights=rows.weight) == pytest.approx(effects.mean([axis]))
    for value in rows.table["a"].unique():
        predicted = np.array([card.predict(rows.table.assign(a=value)) for card in cards])
        level = np.abs(own - predicted.mean(axis=0)).max(axis=1).argmin()
        assert own[level] == pytest.approx(predicted.mean(axis=0))
        assert effects.model_lines([axis]).values()[level] == pytest.approx(
            np.average(predicted, axis=1, weights=rows.weight)
        )


@pytest.mark.parametrize("models", ["trees", "scorecards"])
def test_the_search_runs_again_without_a_feature_and_on_resamples(models):
    rs = fit(models=models, max_tests=3, sample=20)
    costs = rs.cost_of_dropping(["a", "g"])["cost"]
    assert 1 > costs["a"] > 0.1 > costs["g"]
    assert rs.importance_distribution(2).at["a", "share_positive"] == pytest.approx(1)


def test_a_list_of_regressors_opens_on_the_test_rows():
    w = VARWidget(quantity_case("cart").open())
    assert (w.x, w.y, w.color) == ("test_r2_all", "test_mae_all", "n_leaves")


def test_a_huge_value_gets_no_leaf_of_its_own_and_does_not_drive_out_the_scorecards():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(rng.random((1000, 3)) < [0.1, 0.1, 0.5], columns=["a", "b", "c"])
    y = rows.c + rng.normal(size=1000)
    y[(rows.a & rows.b).idxmax()] = 100
    free, rs = (
        fit(y, rows, test_size=0, min_leaf_rows=least, models="auto", depth_budget=None)
        for least in (1, None)
    )
    assert free.column("min_leaf_rows")[0] < 20 <= np.nanmin(rs.column("min_leaf_rows"))
    assert isinstance(free[len(free) - 1], Tree)
    assert isinstance(rs[len(rs) - 1], Scorecard)
    with pytest.raises(ValueError, match="min_leaf_rows= is for a quantity"):
        fit(y > 0, rows, min_leaf_rows=5)

"""Fitted regressors of any library, against their own predictions."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import metrics
from sklearn.base import is_regressor
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import StandardScaler

from tests.quantities import KINDS, quantity_case
from var_widget import RashomonSet, Tree
from var_widget.rashomon import table_of


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("kind", KINDS)
def test_errors_and_reliance_equal_those_of_each_models_predictions(kind, weighted):
    case = quantity_case(kind, weighted)
    rs, (X, y, w) = case.open(), case.test
    weight, rise = np.ones(len(y)) if w is None else w, rs.reliance("a", data="test", kind="difference")
    receiver, donor = np.nonzero(~np.eye(len(X), dtype=bool))
    pairs = X.iloc[receiver].reset_index(drop=True).assign(a=X["a"].to_numpy()[donor])
    share = weight[receiver] / weight.sum() * weight[donor] / (weight.sum() - weight[receiver])
    for index in np.linspace(0, len(rs) - 1, 6).astype(int):
        predicted = rs[index].predict(X)
        expected = {
            "test_r2_all": metrics.r2_score(y, predicted, sample_weight=w),
            "test_mae_all": metrics.mean_absolute_error(y, predicted, sample_weight=w),
            "test_rmse_all": metrics.root_mean_squared_error(y, predicted, sample_weight=w),
            "test_mean_residual_all": np.average(y - predicted, weights=w),
        }
        assert {name: rs.column(name)[index] for name in expected} == pytest.approx(expected)
        switched = share @ (y.to_numpy()[receiver] - rs[index].predict(pairs)) ** 2
        assert rise[index] == pytest.approx(switched - expected["test_rmse_all"] ** 2, abs=1e-8)
    assert not [name for name in rs.columns if "acc" in name or "auc" in name or "f1" in name]


def test_a_regression_tree_is_ours_with_the_same_predictions_in_every_export():
    case = quantity_case("cart")
    models, X = case.cart(), case.test[0]
    for theirs, ours in zip(models[:5], case.open(), strict=False):
        expected, module = theirs.predict(X[["a", "b", "c"]]), {}
        exec(ours.to_python(), module)
        assert_array_equal([module["predict"](row) for row in X.to_dict("records")], expected)
        for tree in (ours, Tree.from_json(ours.to_json()), pickle.loads(pickle.dumps(ours))):
            assert_array_equal(tree.predict(X), expected)
            assert (tree.rules(), is_regressor(tree)) == (ours.rules(), True)
        assert "SD " in ours.rules() and "right" not in ours.rules()


def test_boosters_and_statsmodels_results_of_a_quantity_open():
    xgboost, lightgbm, catboost, sm = map(
        pytest.importorskip, ("xgboost", "lightgbm", "catboost", "statsmodels.api")
    )
    X, y, _ = quantity_case("cart").train
    X, y = X.fillna(0), y - y.min()
    models = [
        xgboost.train({}, xgboost.DMatrix(X, y), 3),
        lightgbm.train({"verbose": -1}, lightgbm.Dataset(X, y), 3),
        catboost.CatBoostRegressor(3, loss_function="Poisson", verbose=False, allow_writing_files=False).fit(
            X, y
        ),
        sm.OLS(y, sm.add_constant(X)).fit(),
        xgboost.XGBRegressor(n_estimators=3).fit(X, y),
        lightgbm.LGBMRegressor(n_estimators=3, verbose=-1).fit(X, y),
    ]
    given = [xgboost.DMatrix(X), X, X, sm.add_constant(X), X, X]
    expected = [metrics.r2_score(y, model.predict(rows)) for model, rows in zip(models, given, strict=True)]
    assert_allclose(
        RashomonSet(models, test=(X[X.columns[::-1]], y)).column("test_r2_all"), expected, rtol=1e-6
    )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda y: y.mask(y.index == 3, np.inf), "finite numbers.*such as inf"),
        (lambda y: y.mask(y.index == 3), "1 missing"),
        (lambda y: y.astype(object).mask(y.index == 3, "n/a"), "such as 'n/a'"),
        (lambda y: y.round().astype("timedelta64[s]"), "dates or durations"),
    ],
)
def test_a_target_that_is_not_finite_numbers_is_refused_with_its_cause(change, message):
    X, y, _ = quantity_case("cart").train
    with pytest.raises(ValueError, match=message):
        RashomonSet([LinearRegression().fit(X.fillna(0), y)], test=(X.fillna(0), change(y)))


def test_a_long_parameter_shows_where_it_is_cut(splits):
    pipeline = make_pipeline(make_union(*(StandardScaler() for _ in range(9))), LinearRegression())
    rs = RashomonSet([pipeline.fit(*splits[0])], train=(splits[0][0], splits[0][1] + 0.5))
    text = table_of(rs).describe(0).facts["featureunion"]
    assert "…" in text and text.endswith("StandardScaler())])")

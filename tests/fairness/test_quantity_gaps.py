import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from sklearn.linear_model import LinearRegression

from tests.quantities import quantity_case
from tests.rescaled import rescaled
from var_widget import RashomonSet


def by_group(model, X, y, w):
    """The weighted mean of the absolute and the signed residual in each group."""
    residual, weight = y - model.predict(X), pd.Series(1.0 if w is None else w, y.index)
    sums = pd.DataFrame({"mae": residual.abs(), "mean": residual}).mul(weight, axis=0).groupby(X["g"]).sum()
    return sums.div(weight.groupby(X["g"]).sum(), axis=0)


@pytest.mark.parametrize(
    ("kind", "weighted"),
    [("cart", True), ("regressors", False), ("mixed", True), ("fitted_trees", False), ("scorecards", True)],
)
def test_the_gaps_follow_from_the_models_own_predictions(kind, weighted):
    case = quantity_case(kind, weighted)
    rs = case.open()
    rs.add_groups("g", min_group_size=1)
    found = rs.metrics(["g_mae_gap", "g_residual_gap", "g_worst_mae"])
    for index in found.index[::7]:
        own = by_group(rs[index], *case.test)
        assert found.loc[index].tolist() == approx(
            [np.ptp(own["mae"]), np.ptp(own["mean"]), own["mae"].max()]
        )
    own, gaps = by_group(rs[1], *case.test), rs.group_gaps(1)
    assert list(gaps.index) == ["residual_gap", "mae_gap", "worst_mae"]
    assert gaps.loc["residual_gap", "higher"] == str(own["mean"].idxmax())
    assert gaps.loc["worst_mae", "lower"] == str(own["mae"].idxmax())
    assert ((gaps["low"] <= gaps["value"]) & (gaps["value"] <= gaps["high"]) & (gaps["expected"] > 1)).all()
    assert rs.group_rates(1).loc["mae", "value"].tolist() == approx(own["mae"].tolist())
    assert not {"g_odds_gap", "g_worst_acc"} & set(rs.columns)


def test_a_groups_interval_is_students_and_a_small_group_is_left_out():
    case = quantity_case("regressors")
    rs, (X, y, _) = case.open(), case.test
    group = np.repeat(["one", "two", "tiny"], [40, 35, 5])
    rs.add_groups("part", group)
    residual, rates = y - rs[0].predict(X), rs.group_rates(0).loc["mean_residual"]
    wanted = stats.ttest_1samp(residual[group == "two"], 0).confidence_interval()
    assert rates.loc["two", ["low", "high"]].tolist() == approx(list(wanted))
    gap = rs.group_gaps(0).loc["residual_gap"]
    assert gap["value"] == approx(np.ptp([residual[group == each].mean() for each in ("one", "two")]))
    assert gap["left_out"] == ("tiny",)


@pytest.mark.parametrize(("scale", "offset"), [(1e-15, 0), (1e9, 0), (1, 1e12)])
def test_gaps_and_expected_values_follow_the_targets_units(scale, offset):
    plain, other = (rescaled(*each, groups="g") for each in ((1, 0), (scale, offset)))
    numbers = ["value", "expected", "low", "high"]
    wanted = plain.group_gaps(1)[numbers].to_numpy()
    assert other.group_gaps(1)[numbers].to_numpy() / scale == approx(wanted, rel=1e-3)
    for column, power in (("expected_rmse", 1), ("expected_mse", 2)):
        assert other.column(column) / scale**power == approx(plain.column(column), rel=1e-3)


def test_a_model_that_short_changes_one_group_has_a_less_discriminatory_alternative():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"size": rng.normal(size=4000), "g": rng.integers(2, size=4000)})
    y = 1000 * X["size"] + rng.normal(0, 100, 4000)
    unfair, fair = (LinearRegression().fit(X[:2000], (y - cut * X["g"])[:2000]) for cut in (60, 0))
    rs = RashomonSet([unfair, fair], train=(X[:2000], y[:2000]), test=(X[2000:], y[2000:]), groups="g")
    found = rs.less_discriminatory(0)
    assert (found.answer, found.model) == ("yes", 1) and "R²" in found.verdict
    change = found.differences.loc["g_residual_gap"]
    assert change["low"] == approx(-60) and change["high"] < -20
    assert rs.less_discriminatory(1).answer == "none"
    with pytest.raises(ValueError, match="r2"):
        rs.less_discriminatory(0, score="acc")

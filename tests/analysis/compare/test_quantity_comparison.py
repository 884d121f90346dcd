import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from sklearn import metrics as sk
from sklearn.linear_model import LinearRegression

from tests.quantities import quantity_case
from tests.rescaled import rescaled
from var_widget import RashomonSet


def compared(kind, weighted=False):
    case = quantity_case(kind, weighted)
    rs, (X, y, w) = case.open(), case.test
    weight = np.ones(len(y)) if w is None else np.asarray(w)
    a, b = (rs[i].predict(X) for i in (1, 2))
    return rs, rs.compare(1, 2), y.to_numpy(), weight, a, b


@pytest.mark.parametrize(
    ("kind", "weighted"),
    [("cart", True), ("regressors", False), ("mixed", True), ("fitted_trees", False), ("scorecards", True)],
)
def test_each_table_follows_from_the_models_own_predictions(kind, weighted):
    _, both, y, w, a, b = compared(kind, weighted)
    formulas = {"r2": sk.r2_score, "rmse": sk.root_mean_squared_error, "mae": sk.mean_absolute_error}
    for name, formula in formulas.items():
        assert both.metrics.loc[name, ["a", "b"]].tolist() == approx(
            [formula(y, p, sample_weight=w) for p in (a, b)]
        )
    assert both.metrics.loc["mean_residual", "b"] == approx(np.average(y - b, weights=w))
    assert both.blend(0.25)["rmse"].item() == approx(
        formulas["rmse"](y, 0.75 * a + 0.25 * b, sample_weight=w)
    )

    def means(rows, *values):
        return approx([w[rows].sum(), *(np.average(each[rows], weights=w[rows]) for each in values)])

    for row in both.lift(4).loc["b"].itertuples():
        assert [row.rows, row.predicted, row.actual] == means((row.low <= b) & (b <= row.high), b, y)
    for row in both.dual_lift(4).itertuples():
        assert [row.rows, row.a, row.b, row.actual] == means(
            (row.low <= b - a) & (b - a <= row.high), a, b, y
        )
    for row in both.residuals(3).loc["a"].itertuples():
        rows = (row.low <= a) & (a <= row.high)
        assert [row.rows, row.mean] == means(rows, y - a)
        for end, share in ((row.p10, 0.1), (row.p90, 0.9)):
            below, reached = (w[rows & own].sum() / row.rows for own in (y - a < end, y - a <= end))
            assert below < share <= reached + 1e-12
    month = np.arange(len(y)) % 3
    for at, row in enumerate(both.over_time(month).to_numpy().tolist()):
        assert row == means(month == at, a, b, y, abs(y - a), abs(y - b))
    rows = both.disagreeing_rows()
    assert rows["b_says"].tolist() == approx(b[~np.isclose(a, b, rtol=1e-15, atol=0)].tolist())
    for rule in both.rules.itertuples():
        own = both.found_rules.of_row == rule.Index
        assert [rule.rows, rule.a_says, rule.actual, rule.b_mae] == means(own, a, y, abs(y - b))


def test_the_gap_is_a_paired_t_test_of_absolute_errors():
    _, both, y, _, a, b = compared("regressors")
    test, gap = stats.ttest_rel(abs(y - b), abs(y - a)), both.gap
    assert [gap.low, gap.high, gap.p_value] == approx([*test.confidence_interval(), test.pvalue])
    assert gap.only_a == (abs(y - a) < abs(y - b)).sum()
    assert gap.verdict.startswith("B has the lower" if gap.difference < 0 else "A has the lower")
    assert both.differences.loc["mae", "difference"] == approx(gap.difference)


def test_only_a_real_lead_is_called_more_than_noise():
    rs = quantity_case("regressors").open()
    linear_against_tree = rs.compare(0, 1)
    assert linear_against_tree.gap.significant
    assert linear_against_tree.differences["winner"].tolist() == ["a", "a"]
    same = rs.compare(1, 1)
    assert not same.gap.significant and same.rules.empty and "the same" in same.gap.verdict


@pytest.mark.parametrize(("scale", "offset"), [(1e-15, 0), (1e9, 0), (1, 1e12)])
def test_the_units_of_the_target_change_nothing_but_the_units(scale, offset):
    plain, other = (rescaled(*each).compare(1, 2) for each in ((1, 0), (scale, offset)))
    close = {"rtol": 1e-5, "atol": 2e-3 if offset else 1e-9}
    numbers = ["difference", "low", "high"]
    pd.testing.assert_frame_equal(other.differences[numbers] / scale, plain.differences[numbers], **close)
    pd.testing.assert_frame_equal(
        (other.lift()[["actual"]] - offset) / scale, plain.lift()[["actual"]], **close
    )
    pd.testing.assert_frame_equal(other.residuals()[["mean"]] / scale, plain.residuals()[["mean"]], **close)
    assert other.dual_lift()["rows"].tolist() == plain.dual_lift()["rows"].tolist()
    assert other.rules["conditions"].tolist() == plain.rules["conditions"].tolist()
    assert other.gap.p_value == approx(plain.gap.p_value, rel=1e-3)


def test_one_huge_value_costs_the_other_bins_no_digits():
    case = quantity_case("regressors")
    X, y, _ = case.test
    rs = case.open()
    y = y.where(rs[0].predict(X) < rs[0].predict(X).max(), 1e15)
    heavy, usual = (each.compare(0, 1).lift().loc["a", "actual"] for each in (case.open(test=(X, y)), rs))
    assert heavy[:-1].tolist() == usual[:-1].tolist()


def test_rows_that_a_model_refuses_are_left_out_for_both():
    case = quantity_case("regressors")
    (known, price), (X, y) = ((each[0][["a", "b"]], each[1]) for each in (case.train, case.test))
    known, whole = known.fillna(2.5), X.notna().all(axis=1)
    models = [LinearRegression().fit(known, price * each) for each in (1, 1.1)]
    both = RashomonSet(models, train=(known, price), test=(X, y)).compare(0, 1)
    assert both.metrics.loc["mae", "a"] == approx(
        sk.mean_absolute_error(y[whole], models[0].predict(X[whole]))
    )
    assert both.differences.loc["mae", "a"] == approx(both.metrics.loc["mae", "a"])
    assert f"refuses {(~whole).sum()} of the rows" in repr(both)


def test_what_needs_labels_says_so():
    rs, both, *_ = compared("cart")
    payoff = {"tp": 1}
    for ask in (
        both.roc,
        both.auc,
        both.at_threshold,
        lambda: both.profit(payoff),
        lambda: both.best_threshold(payoff),
        lambda: both.lift(label=1),
        lambda: rs.compare(0, 1, label=1),
        lambda: rs.add_payoff(payoff),
        lambda: rs.with_threshold(0.5),
    ):
        with pytest.raises(ValueError, match="predict a quantity"):
            ask()

"""Every kind of set gives estimates, and they agree with its columns."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression

from tests.kinds import KINDS, weighted_case
from var_widget import RashomonSet, estimates
from var_widget.rashomon import table_of

COLUMNS = {
    "test_acc_all": "expected_acc",
    "test_auc_all": "expected_auc",
    "test_log_loss_all": "expected_log_loss",
    "test_acc_complete": "expected_acc_complete",
    "test_recall[g=1]": "expected_recall[g=1]",
    "g_odds_gap": "expected_g_odds_gap",
    "g_impact_ratio": "expected_g_impact_ratio",
    "g_worst_acc": "expected_g_worst_acc",
}


@pytest.mark.parametrize(
    ("kind", "n_classes", "threshold"),
    [*((kind, 2, None) for kind in KINDS), ("mixed", 2, 0.3), ("cart", 3, None)],
)
def test_an_estimate_agrees_with_the_columns_and_lies_in_its_interval(kind, n_classes, threshold):
    rs = weighted_case(kind, n_classes).open(groups="g", min_group_size=5).with_threshold(threshold)
    index = rs.recommend()
    found = rs.estimate(index, COLUMNS)
    assert found["test"].tolist() == pytest.approx(rs.metrics(COLUMNS).loc[index].tolist())
    assert found["expected"].tolist() == pytest.approx(rs.metrics(COLUMNS.values()).loc[index].tolist())
    assert ((found["low"] <= found["test"]) & (found["test"] <= found["high"])).all()
    assert (found["low"] < found["high"]).all()
    fairest = rs.recommend("g_odds_gap")
    assert rs.column("expected_g_odds_gap")[fairest] == rs.column("expected_g_odds_gap").min()
    for column in COLUMNS:
        apart = estimates.difference(table_of(rs), column, index, len(rs) - 1)
        assert apart.test == pytest.approx(rs.column(column)[index] - rs.column(column)[-1])
        assert apart.low <= apart.test <= apart.high


def test_models_that_predict_alike_are_expected_to_score_alike_and_the_smallest_is_recommended():
    rs = weighted_case("enumerated").open()
    table = rs.metrics(["train_acc", "test_acc_all", "expected_acc", "n_tests"])
    assert (table.groupby(["train_acc", "test_acc_all"])["expected_acc"].nunique() == 1).all()
    assert (
        rs.recommend("test_acc_all")
        == table.sort_values(["expected_acc", "n_tests"], ascending=[False, True]).index[0]
    )
    some = table.index[5:9]
    assert (
        rs.recommend("test_acc_all", models=some)
        == table.loc[some].sort_values("n_tests", kind="stable")["expected_acc"].idxmax()
    )


def test_no_model_is_named_from_a_handful_of_rows():
    rs = weighted_case("enumerated", weighted=False).open()
    rs.add_subset("few", np.arange(80) < 5)
    assert estimates.best(table_of(rs), "test_acc[few]") is None
    with pytest.raises(ValueError, match="only 5 rows"):
        rs.recommend("test_acc[few]")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda rs: rs.estimate(0, "train_acc"), "no expected value"),
        (lambda rs: rs.estimate(0, "n_tests"), "no expected value"),
        (lambda rs: rs.estimate(0, confidence=95), "from 0.5 to 0.999"),
        (lambda rs: rs.column("expected_train_acc"), "no column"),
        (lambda rs: rs.confirm(0), "holdout=0.2"),
    ],
)
def test_a_question_without_an_answer_says_what_to_ask(call, message):
    with pytest.raises(ValueError, match=message):
        call(weighted_case("enumerated").open())


def test_an_expected_column_follows_its_groups_when_they_are_replaced():
    case = weighted_case("enumerated", weighted=False)
    rs, fresh = case.open(groups="g", min_group_size=5), case.open(min_group_size=5)
    table_of(rs).registry.keep("expected_g_parity_gap")
    before, other = rs.column("expected_g_parity_gap"), pd.Series(np.arange(80) % 2)
    for each in (rs, fresh):
        each.add_groups("g", other)
    assert rs.column("expected_g_parity_gap").tolist() != before.tolist()
    assert rs.column("expected_g_parity_gap").tolist() == fresh.column("expected_g_parity_gap").tolist()


def test_a_few_models_get_their_expected_scores_without_the_whole_column():
    rs, names = weighted_case("enumerated").open(), ["expected_acc", "expected_auc"]
    table, asked = table_of(rs), [len(rs) - 1, 3]
    assert table.family.are_few(len(asked))
    found = rs.metrics(names, models=asked)
    assert not any(table.registry.values.has(table.registry[name], table.family) for name in names)
    pd.testing.assert_frame_equal(found, rs.metrics(names).loc[found.index])


def test_an_erratic_model_widens_only_its_own_interval_and_all_still_hold():
    slopes, train = np.array([1.0, 0.9, 1.1, 0.8, 6.0]), pd.DataFrame({"x": [0.0, 1.0]})
    models = [LinearRegression().fit(train, slope * train.x) for slope in slopes]
    truth, held = np.hypot(1, slopes - 1), []
    for seed in range(40):
        rng = np.random.default_rng(seed)
        X = pd.DataFrame({"x": rng.normal(size=400)})
        rs = RashomonSet(models, test=(test := (X, X.x + rng.normal(size=400))))
        found = pd.concat([rs.estimate(index, "test_rmse_all") for index in range(5)])
        held.append(((found["low"] <= truth) & (truth <= found["high"])).all())
    assert np.mean(held) >= 0.9
    alone, widths = (
        RashomonSet(models[:4], test=test).estimate(0, "test_rmse_all"),
        found["high"] - found["low"],
    )
    assert widths.iloc[0] < 1.5 * (alone["high"] - alone["low"]).item()
    assert widths.iloc[4] > 3 * widths.iloc[0]
    rs.add_data("later", X, test[1] + 1)
    assert rs.changes("later", "test_rmse_all")["degraded"].tolist() == [True] * 4 + [False]

import numpy as np
import pytest
from sklearn.metrics import accuracy_score

from tests.kinds import made_up_rows, weighted_case
from var_widget import RashomonSet


def opened():
    case = weighted_case("enumerated", weighted=False)
    return RashomonSet(case.enumerated(), train=case.train, test=made_up_rows(1500, 2, False, 7), groups="g")


def test_only_the_models_that_read_a_broken_column_have_degraded():
    rs, (X, y, _) = opened(), made_up_rows(1500, 2, False, 8)
    X["c"] = 5 - X["c"]
    X["b"] = 5 - X["b"]
    rs.add_data("march", X, y)
    found = rs.changes("march", "test_acc_all")
    reads = (rs.column("b_used") + rs.column("c_used")) > 0
    assert found["degraded"][reads].mean() > 0.9
    assert not found["degraded"][~reads].any()
    assert found["after"][0] == pytest.approx(accuracy_score(y, rs[0].predict(X)))
    assert {"march_acc_change", "march_acc_degraded"} <= set(rs.columns)
    columns = rs.metrics(
        [f"march_acc_{part}" for part in ("change", "change_low", "change_high", "degraded")]
    )
    assert np.array_equal(columns, found[["change", "low", "high", "degraded"]].astype(float))


def test_months_that_differ_only_by_chance_seldom_show_any_model_degraded():
    rs, alarms = opened(), 0
    for seed in range(20):
        for name, own in (("february", 100 + seed), ("march", 200 + seed)):
            rs.add_data(name, *made_up_rows(300, 2, False, own))
        alarms += rs.column("march_acc_degraded[february]").any()
    assert alarms <= 2
    gap = rs.changes("march", "g_parity_gap", since="february")
    assert gap["change"].tolist() == pytest.approx(
        rs.column("march_g_parity_gap") - rs.column("february_g_parity_gap")
    )


def test_a_change_since_the_training_rows_is_refused():
    with pytest.raises(ValueError, match="not fitted to"):
        opened().changes("test", since="train")


def test_a_change_stays_within_what_is_possible():
    rs = opened()
    rs.add_data("march", *made_up_rows(300, 2, False, 8)[:2])
    found = rs.changes("march", "g_impact_ratio")
    assert (found["low"].min(), found["high"].max()) == (-1, 1)

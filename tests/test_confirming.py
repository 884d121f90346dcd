import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.metrics import accuracy_score, roc_auc_score

from tests.kinds import made_up_rows, weighted_case
from var_widget import RashomonSet


def test_a_holdout_is_scored_as_scikit_learn_does_and_changes_nothing_else():
    case = weighted_case("mixed")
    rs, (X, y, w) = case.open(holdout=case.later, groups="g"), case.later
    found = rs.confirm(0)["value"]
    assert found["test_acc_all"] == pytest.approx(accuracy_score(y, rs[0].predict(X), sample_weight=w))
    assert found["test_auc_all"] == pytest.approx(
        roc_auc_score(y, rs[0].predict_proba(X)[:, 1], sample_weight=w)
    )
    assert rs.estimate(0).equals(case.open(groups="g").estimate(0))
    with pytest.raises(ValueError, match="data= must be"):
        rs.votes(data="holdout")


def test_the_interval_is_near_wilsons_and_widens_with_each_further_model():
    X, y, _ = made_up_rows(1000, 2, False, 5)
    rs = weighted_case("trees", weighted=False).open(holdout=(X, y))
    first = rs.confirm(0, "test_acc_all").iloc[0]
    wilson = binomtest(round(1000 * first["value"]), 1000).proportion_ci(method="wilson")
    assert first["high"] - first["low"] == pytest.approx(wilson.high - wilson.low, rel=0.25)
    assert rs.confirm(0, "test_acc_all").iloc[0].equals(first)
    rs.confirm(1, "test_acc_all")
    assert rs.confirm(0, "test_acc_all").iloc[0]["low"] < first["low"]
    assert rs.confirmations["model"].tolist() == [0, 0, 1, 0]


def test_a_share_is_kept_from_training_and_testing_and_takes_its_groups_along():
    X, y, _ = made_up_rows(1000, 2, False, 5)
    X["a"] += np.linspace(0, 0.1, 1000)
    settings = {"depth_budget": 2, "regularization": 0.01, "rashomon_bound_adder": 0.1, "exclude": "g"}
    rs = RashomonSet.fit(X, y, holdout=0.3, groups={"side": X["g"].to_numpy()}, **settings)
    left = X.index.difference(rs.train.table.index).difference(rs.test.table.index)
    assert [len(rs.train), len(rs.test), len(left)] == pytest.approx([500, 200, 300], abs=15)
    right = rs[0].predict(X.loc[left]) == y[left]
    found = rs.confirm(0, ["test_acc_all", "test_acc[side=1]"])["value"]
    assert found.tolist() == pytest.approx([right.mean(), right[X["g"][left] == 1].mean()])


@pytest.mark.parametrize("holdout", [0, 1, -0.2, "some", True])
def test_a_holdout_that_is_neither_a_share_nor_rows_is_refused(holdout):
    with pytest.raises(ValueError, match="share between 0 and 1"):
        weighted_case("trees").open(holdout=holdout)

"""Searching again: the cost of dropping a feature, and the importance distribution."""

import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config

from tests.kinds import made_up_rows, weighted_case
from var_widget import RashomonSet
from var_widget.fitting import resampling

CUTS = {"a": [1.5, 3.5], "b": [1.5, 2.5], "c": [2.5]}
SETTINGS = {"depth_budget": 3, "regularization": 0.01, "rashomon_bound_adder": 0.04, "test_size": 0}


def fitted(X, y, w, cuts=CUTS, **more):
    tests = [f"{name} <= {value}" for name, values in cuts.items() for value in values]
    return RashomonSet.fit(X, y, sample_weight=w, thresholds=tests, missing="fail", **SETTINGS | more)


@pytest.mark.parametrize(
    "more", [{}, {"loss": "squared", "class_weight": {"no": 2}, "monotone": {"a": 1, "b": -1}}], ids=len
)
def test_the_cost_is_that_of_a_fit_without_the_feature(more):
    rows = made_up_rows(300, 2, bool(more), 0)
    rs = fitted(*rows, **more)
    found, best = rs.cost_of_dropping(["a", "c", ["b", "c"], "g"]), rs.column("objective").min()
    for name, (cost, within_bound) in found.iterrows():
        kept = {each: values for each, values in CUTS.items() if each not in name.split("+")}
        without = fitted(*rows, kept, **more).column("objective").min() if name != "g" else best
        assert cost == pytest.approx(without - best, abs=1e-9)
        assert within_bound == (without <= rs.column("objective").max() + 1e-9)
    assert set(found["within_bound"]) == {True, False}


def test_a_near_copy_that_was_never_offered_a_good_test_gets_one():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"score": rng.normal(size=800)})
    X["bureau"] = X["score"] + rng.normal(0, 0.03, len(X))
    y = (X["score"] > 0.3) ^ (rng.random(len(X)) < 0.1)
    rs = RashomonSet.fit(X, y, thresholds={"score": [0.3]}, n_estimators=1, **SETTINGS)
    found = rs.cost_of_dropping(["score", ["score", "bureau"]])
    assert found["within_bound"].tolist() == [True, False]
    constant = min(y.mean(), 1 - y.mean()) + 0.01
    assert found.loc["score+bureau", "cost"] == pytest.approx(constant - rs.column("objective").min())
    excluded = RashomonSet.fit(X, y, exclude="bureau", **SETTINGS)
    assert excluded.cost_of_dropping()["within_bound"].tolist() == [False]


def test_a_set_of_scorecards_searches_for_scorecards():
    X, y, _ = made_up_rows(300, 2, False, 0)
    settings = {"models": "scorecards", "max_tests": 3, "test_size": 0, "missing": "fail"}
    rs, without = (
        RashomonSet.fit(X[list(cuts)], y, thresholds=cuts, **settings)
        for cuts in (CUTS, {"b": CUTS["b"], "c": CUTS["c"]})
    )
    rise = without.column("train_log_loss").min() - rs.column("train_log_loss").min()
    assert rs.cost_of_dropping("a").iloc[0].tolist() == [pytest.approx(rise), False]
    assert rs.importance_distribution(2)["q50"].idxmax() == "b"


def test_a_treefarms_is_searched_again_on_its_columns():
    treefarms = pytest.importorskip("treefarms")
    X, y, _ = made_up_rows(300, 2, False, 0)
    binary = pd.DataFrame({f"{name}<={t}": 1 * (X[name] <= t) for name in CUTS for t in CUTS[name]})
    settings = {name: SETTINGS[name] for name in SETTINGS if name != "test_size"}
    settings |= {"rashomon_bound": 0, "rashomon_bound_multiplier": 0, "balance": False, "model_limit": 10**9}
    rs = RashomonSet(treefarms.TREEFARMS(settings).fit(binary, y), best=1)
    pd.testing.assert_frame_equal(rs.cost_of_dropping(), fitted(X, y, None).cost_of_dropping())


def test_models_that_were_not_searched_for_say_so():
    with pytest.raises(ValueError, match=r"needs a set from RashomonSet\.fit"):
        weighted_case("cart").open().cost_of_dropping()


@pytest.mark.parametrize("weighted", [False, True])
def test_the_distribution_is_that_of_a_fit_to_each_resample(weighted, monkeypatch):
    X, y, w = made_up_rows(150, 2, weighted, 0)
    rs, live, values = fitted(X, y, w), np.arange(150) if w is None else np.flatnonzero(w), []
    for number in range(3):
        drawn = np.random.default_rng([7, number]).choice(live, len(live))
        again = fitted(X.iloc[drawn], y.iloc[drawn], None if w is None else w[drawn])
        values.append(again.reliance("c", kind="difference"))
    pooled, shares = np.concatenate(values), np.concatenate([np.full(len(v), 1 / len(v)) for v in values])
    quantiles = np.quantile(pooled, [0.05, 0.25, 0.5, 0.75, 0.95], weights=shares, method="inverted_cdf")
    expected = [np.average(pooled, weights=shares), *quantiles, np.average(pooled > 0, weights=shares)]
    found = rs.importance_distribution(3, seed=7)
    assert list(found.columns) == ["mean", "q05", "q25", "q50", "q75", "q95", "share_positive"]
    assert found.loc["c"].tolist() == pytest.approx(expected)
    with parallel_config("threading"):
        pd.testing.assert_frame_equal(rs.importance_distribution(3, seed=7, n_jobs=2), found)

    monkeypatch.setattr(resampling, "MOST_VALUES", 2)
    brief = rs.importance_distribution(3, seed=7)[["mean", "share_positive"]]
    pd.testing.assert_frame_equal(brief, found[brief.columns])

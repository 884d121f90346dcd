"""Searching again: the cost of dropping a feature, and the importance distribution."""

from functools import partial
from itertools import product

import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config
from scipy.stats import entropy
from sklearn.metrics import r2_score

from tests.kinds import made_up_rows, weighted_case
from var_widget import RashomonSet
from var_widget.fitting import resampling

CUTS = {"a": [1.5, 3.5], "b": [1.5, 2.5], "c": [2.5]}
SETTINGS = {"depth_budget": 3, "regularization": 0.01, "rashomon_bound_adder": 0.04, "test_size": 0}


def fitted(X, y, w, cuts=CUTS, **more):
    tests = [f"{name} <= {value}" for name, values in cuts.items() for value in values]
    return RashomonSet.fit(X, y, sample_weight=w, thresholds=tests, missing="fail", **SETTINGS | more)


def summary(values):
    """The row of `importance_distribution` for these importances, of which each resample has a list."""
    pooled, shares = np.concatenate(values), np.concatenate([np.full(len(v), 1 / len(v)) for v in values])
    levels = np.array([0.05, 0.25, 0.5, 0.75, 0.95]) - 1e-9  # to allow for rounding in a sum of shares
    quantiles = np.quantile(pooled, levels, weights=shares, method="inverted_cdf")
    return [np.average(pooled, weights=shares), *quantiles, np.average(pooled > 0, weights=shares)]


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
    constant = entropy(y.value_counts())
    assert rs.cost_of_dropping("a").iloc[0].tolist() == [pytest.approx(rise / constant), False]
    assert rs.importance_distribution(2)["q50"].idxmax() == "b"


@pytest.mark.parametrize("quantity", [False, True])
def test_a_feature_that_only_scorecards_can_make_up_for_can_be_dropped(quantity):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.integers(0, 2, (600, 6)), columns=[*"abcde", "own"])
    X["total"] = X[list("abcde")].sum(axis=1)
    y = 2 * X["total"] + 3 * X["own"] - 6.5 + rng.logistic(size=len(X))
    both, trees, cards = (
        RashomonSet.fit(X, y if quantity else y > 0, models=models, max_tests=6)
        for models in (["trees", "scorecards"], "trees", "scorecards")
    )
    found, *alone = (rs.cost_of_dropping(["total", "own"]) for rs in (both, trees, cards))
    assert (found["within_bound"].tolist(), alone[0]["within_bound"].any()) == ([True, False], False)
    assert found["cost"].tolist() == pytest.approx(np.minimum(*(each["cost"] for each in alone)).tolist())
    assert [both._table.searcher.can_drop([name]) for name in found.index] == [True, False]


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
    found = rs.importance_distribution(3, seed=7)
    assert list(found.columns) == ["mean", "q05", "q25", "q50", "q75", "q95", "share_positive"]
    assert found.loc["c"].tolist() == pytest.approx(summary(values))
    with parallel_config("threading"):
        pd.testing.assert_frame_equal(rs.importance_distribution(3, seed=7, n_jobs=2), found)

    monkeypatch.setattr(resampling, "MOST_VALUES", 2)
    brief = rs.importance_distribution(3, seed=7)[["mean", "share_positive"]]
    pd.testing.assert_frame_equal(brief, found[brief.columns])


def quantity_rows(weighted):
    rng = np.random.default_rng(3)
    X = pd.DataFrame({name: rng.integers(0, 5, 90).astype(float) for name in CUTS})
    y = 1e3 + 4 * (X["a"] <= 1.5) + 2 * (X["b"] <= 2.5) * (X["a"] > 1.5) + 0.3 * X["c"] + rng.normal(size=90)
    return X, y.to_numpy(), rng.integers(0, 4, 90) / 3 if weighted else None


def every_regression_tree(X, y, w, features):
    """By brute force: each tree's objective, and a function that predicts with it."""
    tests = [(name, value) for name in features for value in CUTS[name]]
    whole = w @ (y - np.average(y, weights=w)) ** 2

    def under(rows, levels):
        mean = np.average(y[rows], weights=w[rows])
        yield w[rows] @ (y[rows] - mean) ** 2 / whole + SETTINGS["regularization"], lambda _: mean
        for name, value in tests if levels else ():
            yes, no = rows & (X[name] <= value), rows & (X[name] > value)
            if yes.any() and no.any():
                for (a, left), (b, right) in product(under(yes, levels - 1), under(no, levels - 1)):
                    yield a + b, partial(split, name, value, left, right)

    def split(name, value, left, right, X):
        return np.where(X[name] <= value, left(X), right(X))

    return list(under(w > 0, SETTINGS["depth_budget"] - 1))


@pytest.mark.parametrize("weighted", [False, True])
def test_the_cost_for_a_quantity_is_that_of_brute_force(weighted):
    X, y, w = quantity_rows(weighted)
    found = fitted(X, y, w).cost_of_dropping(["a", "b", "c", ["a", "b", "c"]])
    rows = {name: X[name].to_numpy() for name in X}, y, np.ones(len(y)) if w is None else w

    def least(features):
        return min(objective for objective, _ in every_regression_tree(*rows, features))

    costs = [least(set(CUTS) - set(name.split("+"))) - least(CUTS) for name in found.index]
    assert found["cost"].tolist() == pytest.approx(costs, abs=1e-9)
    assert found["within_bound"].tolist() == [cost <= SETTINGS["rashomon_bound_adder"] for cost in costs]
    assert set(found["within_bound"]) == {True, False}


@pytest.mark.parametrize("weighted", [False, True])
def test_the_distribution_for_a_quantity_is_that_of_brute_force(weighted):
    X, y, w = quantity_rows(weighted)
    found, w = fitted(X, y, w).importance_distribution(3, seed=7), np.ones(len(y)) if w is None else w
    for name in CUTS:
        values = []
        for number in range(3):
            drawn = np.random.default_rng([7, number]).choice(np.flatnonzero(w), np.count_nonzero(w))
            rows, target, weight = {each: X[each].to_numpy()[drawn] for each in X}, y[drawn], w[drawn]
            trees = every_regression_tree(rows, target, weight, CUTS)
            limit = min(objective for objective, _ in trees) + SETTINGS["rashomon_bound_adder"]
            donors = weight[:, None] * (1 - np.eye(len(drawn)))  # [donor, row]
            switched, rises = rows | {name: rows[name][:, None]}, []
            for predict in (predict for objective, predict in trees if objective <= limit):
                rise = (predict(switched) - target) ** 2 - (predict(rows) - target) ** 2
                rises.append(np.average((donors * rise).sum(axis=0) / donors.sum(axis=0), weights=weight))
            values.append(rises)
        assert found.loc[name].tolist() == pytest.approx(summary(values), abs=1e-9)


def test_scorecards_for_a_quantity_cost_what_a_fit_without_the_feature_does():
    X, y, _ = quantity_rows(False)
    settings = {"models": "scorecards", "max_tests": 3, "test_size": 0}
    rs, without = (
        RashomonSet.fit(X[list(cuts)], y, thresholds=cuts, **settings)
        for cuts in (CUTS, {"b": CUTS["b"], "c": CUTS["c"]})
    )
    best, second = (max(r2_score(y, each[i].predict(X)) for i in range(len(each))) for each in (rs, without))
    assert rs.cost_of_dropping("a").iloc[0].tolist() == [pytest.approx(best - second), False]
    assert rs.importance_distribution(2)["q50"].idxmax() == "a"

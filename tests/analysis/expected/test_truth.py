"""Against the truth: each model's score on a population, from which samples of test rows are drawn."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import ColumnTransformer
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

from var_widget import RashomonSet, estimates
from var_widget.analysis.expected import panel
from var_widget.data.rows import Rows
from var_widget.rashomon import table_of

ACCURACY = "test_acc_all"


def population(n_rows, seed, effects=(1, 1, 1, 1, 1)):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.normal(size=(n_rows, 5)), columns=list("abcde"))
    y = (X @ np.array(effects) + rng.normal(0, 2, n_rows) > 0).astype(int)
    return X.assign(g=(X["a"] + rng.normal(0, 3, n_rows) > 0).astype(int)), y


@cache
def small_trees():
    settings = {"depth_budget": 3, "regularization": 0.001, "rashomon_bound_adder": 0.06, "exclude": "g"}
    cuts = {name: [-0.5, 0, 0.5] for name in "abcde"}
    return RashomonSet.fit(*population(1600, 0), test=population(20_000, 1), thresholds=cuts, **settings)


def samples(truth, count, groups=None):
    for seed in range(count):
        drawn = np.random.default_rng(seed).integers(len(truth.test), size=400)
        rows = Rows(truth.test.table.iloc[drawn].reset_index(drop=True), truth.test.y[drawn], "test data")
        yield RashomonSet(replace(table_of(truth).as_source(), test=rows), groups=groups)


def own_error(rs, column, true, index):
    """Less the error of the mean model, which picking has no part in."""
    return rs.column(column)[index] - true[index] - (rs.column(ACCURACY) - true).mean()


def test_the_luckiest_model_is_not_overstated_and_the_intervals_and_the_band_hold():
    true, found = small_trees().column(ACCURACY), []
    for rs in samples(small_trees(), 20):
        test, table = rs.column(ACCURACY), table_of(rs)
        top, bottom = int(test.argmax()), int((test - true).argmin())
        _, _, low, high = rs.estimate(top, ACCURACY).iloc[0]
        apart = estimates.difference(table, ACCURACY, top, bottom)
        found.append(
            [
                *(own_error(rs, column, true, top) for column in (ACCURACY, "expected_acc")),
                true[rs.recommend(ACCURACY)] - true[top],
                low <= true[top] <= high,
                apart.low <= true[top] - true[bottom] <= apart.high,
                test[true.argmax()] >= test.max() - estimates.lead(table, ACCURACY),
            ]
        )
    raw, expected, gain, *held = np.mean(found, axis=0)
    assert raw > 0.02 and abs(expected) < raw / 4
    assert gain > 0
    assert min(held) >= 0.9


@pytest.mark.parametrize("column", [ACCURACY, "test_brier_all"])
def test_the_intervals_hold_for_all_the_models_at_once_though_the_top_ones_are_narrower(column):
    true, held = small_trees().column(column), []
    for rs in samples(small_trees(), 12):
        test, _, low, high = estimates.estimates_at(table_of(rs), column, np.arange(len(rs))).T
        held.append(((low <= true) & (true <= high)).all())
        top, bottom = np.argsort(test if column == ACCURACY else -test)[[-1, 0]]
        assert (high - low)[top] < 0.95 * (high - low)[bottom]
    assert sum(held) >= 11


def test_the_model_of_best_payoff_is_not_overstated():
    costs, found = {"fn": -3, "fp": -2}, []
    everyone = RashomonSet(table_of(small_trees()).as_source())
    everyone.add_payoff(costs)
    true = everyone.column("payoff") * 400 / len(everyone.test)
    for rs in samples(small_trees(), 12):
        rs.add_payoff(costs)
        top, shared = int(rs.column("payoff").argmax()), (rs.column("payoff") - true).mean()
        test, expected, low, high = rs.estimate(top).loc["payoff"] - true[top]
        found.append(
            [test - shared, expected - shared, true[rs.recommend("payoff")] - true[top], low <= 0 <= high]
        )
    raw, expected, gain, held = np.mean(found, axis=0)
    assert raw > 15 and abs(expected) < raw / 4 and gain > 0 and held >= 0.9


def test_a_payoff_that_is_replaced_or_taken_to_other_rows_keeps_its_meaning(tmp_path):
    X, y = population(900, 3)
    rs = RashomonSet(table_of(next(samples(small_trees(), 1))).as_source(), holdout=(X, y))
    rs.add_payoff({"fn": -1, "fp": -1})
    assert "expected_payoff" in rs.columns
    assert rs.column("expected_payoff") == pytest.approx(400 * (rs.column("expected_acc") - 1), abs=0.01)
    rs.add_payoff({"tp": 10, "tn": 10})
    assert rs.column("expected_payoff") == pytest.approx(4000 * rs.column("expected_acc"), abs=0.1)
    earned = 4000 * (rs[0].predict(X) == y).mean()
    assert rs.confirm(0).loc["payoff", "value"] == pytest.approx(earned)
    rs.add_data("march", X, y)
    assert rs.changes("march", "payoff").loc[0, "after"] == pytest.approx(earned)
    rs.save(tmp_path / "set.varset")
    assert RashomonSet.load(tmp_path / "set.varset").column("expected_payoff") == pytest.approx(
        rs.column("expected_payoff")
    )


def test_the_fairest_model_is_not_flattered():
    truth = RashomonSet(table_of(small_trees()).as_source(), groups="g")
    true, found = truth.column("g_odds_gap"), []
    for rs in samples(truth, 12, "g"):
        fairest = int(rs.column("g_odds_gap").argmin())
        test, expected, low, high = rs.estimate(fairest, "g_odds_gap").iloc[0] - true[fairest]
        found.append([test, expected, low <= 0 <= high])
    raw, expected, held = np.mean(found, axis=0)
    # Its true gap is near 0, which no sample can establish, so the estimate errs on the high side.
    assert raw < -0.01 and raw / 3 < expected < 0.03 and held >= 0.9


def test_a_model_that_says_the_same_of_everyone_is_expected_to_have_no_gap():
    X, y = population(1000, 0)
    models = [DummyClassifier(), *(DecisionTreeClassifier(max_depth=depth) for depth in (1, 2, 3))]
    rs = RashomonSet([m.fit(X, y) for m in models], train=(X, y), test=population(400, 1), groups="g")
    for name in ["expected_g_odds_gap", "expected_g_parity_gap"]:
        assert rs.column(name)[0] == 0 and (rs.column(name)[1:] > 0.01).all()


def test_a_margin_from_a_sample_of_the_models_is_at_least_that_from_all(monkeypatch):
    def width():
        found = next(samples(small_trees(), 1)).estimate(0, ACCURACY).iloc[0]
        return found["high"] - found["low"]

    assert len(small_trees()) > 500
    monkeypatch.setattr(panel, "MOST_RESAMPLED", len(small_trees()))
    of_all = width()
    monkeypatch.setattr(panel, "MOST_RESAMPLED", 64)
    assert 0.98 * of_all < width() < 1.25 * of_all


def overfitted():
    return [
        RandomForestClassifier(2, min_samples_leaf=2**k, random_state=s) for k in range(6) for s in (0, 1)
    ]


def mixed():
    trees = [DecisionTreeClassifier(max_depth=d, max_features=2, random_state=d) for d in range(1, 30)]
    return [*trees, LogisticRegression()]


@pytest.mark.parametrize("models", [overfitted, mixed])
def test_high_training_scores_do_not_mislead(models):
    X, y = population(1000, 0)
    truth = RashomonSet([model.fit(X, y) for model in models()], train=(X, y), test=population(8000, 1))
    true, fitted_best = truth.column(ACCURACY), truth.column("train_acc").argmax()
    assert true[fitted_best] < true.max() - 0.03
    found = [
        [
            true.max() - true[rs.recommend()],
            *(own_error(rs, "expected_acc", true, i) for i in (fitted_best, true.argmax())),
        ]
        for rs in samples(truth, 5)
    ]
    regret, of_fitted_best, of_best = np.mean(found, axis=0)
    assert regret < 0.01 and abs(of_fitted_best) < 0.025 and abs(of_best) < 0.025


def test_a_model_far_ahead_of_the_rest_is_not_understated():
    """Only one feature matters, so the stumps that were offered it lead by 30 points, and none by luck."""

    def rows(n_rows, seed):
        return population(n_rows, seed, effects=(4, 0, 0, 0, 0))

    fresh, errors = rows(20_000, 99), []
    for seed in range(12):
        train = rows(1500, seed)
        stumps = [
            DecisionTreeClassifier(max_depth=1, max_features=2, min_samples_leaf=300, random_state=k).fit(
                *train
            )
            for k in range(20)
        ]
        rs = RashomonSet(stumps, train=train, test=rows(1500, 50 + seed))
        best = rs.recommend(ACCURACY)
        errors.append(rs.column("expected_acc")[best] - stumps[best].score(*fresh))
    assert abs(np.mean(errors)) < 0.004


def test_the_kind_of_model_that_was_lucky_on_the_test_rows_loses_its_lead():
    X, y = population(3000, 0)
    # Each kind reads two other features of equal worth, so neither is better.
    kinds = {"ab": LogisticRegression, "cd": LinearDiscriminantAnalysis}
    models = [
        make_pipeline(ColumnTransformer([("own", "passthrough", list(own))]), kind()).fit(X[k::4], y[k::4])
        for own, kind in kinds.items()
        for k in range(8)
    ]
    truth, leads = RashomonSet(models, train=(X, y), test=population(8000, 1)), []
    for rs in samples(truth, 8):
        errors = [rs.column(name) - truth.column(ACCURACY) for name in (ACCURACY, "expected_acc")]
        leads.append([abs(each[:8].mean() - each[8:].mean()) for each in errors])
    raw, expected = np.mean(leads, axis=0)
    assert raw > 0.015 and expected < 0.7 * raw


def test_test_rows_from_another_distribution_outweigh_the_training_rows():
    trees = small_trees()
    shifted = population(20_000, 2, effects=(-1, -1, 0, 0, 3))
    truth = RashomonSet([trees], test=shifted)
    true = truth.column(ACCURACY)
    assert true[0] < true.max() - 0.1
    for rs in samples(truth, 4):
        assert true[rs.recommend(ACCURACY)] > true.max() - 0.04
        assert np.abs(rs.column("expected_acc") - true).mean() < 0.035

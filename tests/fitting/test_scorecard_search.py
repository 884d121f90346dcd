"""The search for scorecards, against scikit-learn and brute force."""

from functools import cache
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import log_loss

from tests.scorecards.cases import quantile_cuts, search
from var_widget.data.cuts import parse_cut
from var_widget.fitting import scorecards
from var_widget.fitting.scorecard_points import Link


def made_up(n_rows=1500, n_columns=8, offset=0.0):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(n_rows, n_columns))).add_prefix("x")
    effects = np.linspace(0.7, 0.55, n_columns) * (-1) ** np.arange(n_columns)
    return X, 1 * (rng.random(n_rows) < expit(X @ effects + offset))


def passes_of(family, rows):
    return np.array([passes for passes, _ in family.schema.outcomes(rows)]).T


@cache
def found():
    X, y = made_up()
    return X, y, *search(X, y, quantile_cuts(X, 12), max_tests=5)


def test_the_best_card_is_as_good_as_the_best_unrounded_model_of_any_tests():
    X, y = made_up()
    family, rows = search(X, y, quantile_cuts(X, 1), max_tests=4)
    passes = passes_of(family, rows)
    fits = ((passes[:, tests], LogisticRegression()) for tests in combinations(range(8), 4))
    least = min(log_loss(y, model.fit(own, y).predict_proba(own)) for own, model in fits)
    assert log_loss(y, family.model(0).predict_proba(X)) == pytest.approx(least, abs=3e-4)


def test_cards_are_small_distinct_and_in_order_of_training_loss():
    X, y, family, _ = found()
    assert len(family) > 1000
    assert set(family.trait("n_tests")) == {3, 4, 5}
    assert np.abs(family.cards.points).max() <= 10
    assert len({frozenset(family.model(i).schema.cuts) for i in range(len(family))}) == len(family)
    losses = [log_loss(y, family.model(i).predict_proba(X)) for i in range(0, len(family), 100)]
    assert losses == sorted(losses)


def test_neighbouring_thresholds_crowd_out_no_good_choice_of_features():
    X, y, family, _ = found()
    held = {frozenset(family.model(i).schema.features) for i in range(len(family))}
    least, good = log_loss(y, family.model(0).predict_proba(X)), set()
    for names in combinations(X, 5):
        passes = X[list(names)] <= 0
        if log_loss(y, LogisticRegression().fit(passes, y).predict_proba(passes)) < least + 0.025 * np.log(2):
            good.add(frozenset(names))
    assert len(good) > 3
    assert good <= held


def test_a_feature_with_a_good_stand_in_is_not_in_every_card(monkeypatch):
    monkeypatch.setattr(scorecards, "WANTED", 20)
    X, y = made_up(3000)
    X["x0"] += X.pop("x2") + X.pop("x4")  # by far the strongest
    X["twin"] = X["x0"] + np.random.default_rng(1).normal(0, 0.45, len(X))
    family, _ = search(X, y, quantile_cuts(X, 12), max_tests=4)
    assert family.uses("x0")[0]
    assert (family.uses("twin") > family.uses("x0")).any()


@pytest.mark.parametrize("positive", [0, 1])
@pytest.mark.parametrize("offset", [0, -4], ids=["even", "rare"])
def test_risks_are_those_of_a_weighted_logistic_fit_to_the_total(offset, positive):
    X, y = made_up(4000, offset=offset)
    weight = np.random.default_rng(1).uniform(0.5, 1.5, len(y))
    steering = {"search_weight": weight * (1 + 9 * y.to_numpy()), "positive": positive, "max_tests": 4}
    card = search(X, y, quantile_cuts(X, 2), weight, **steering)[0].model(0)
    totals, risks = card.total_points(X)[:, None], card.predict_proba(X)
    theirs = LogisticRegression(C=1e6, tol=1e-8).fit(totals, y, weight).predict_proba(totals)
    assert_allclose(risks, theirs, atol=0.03)  # ours are shrunk a little
    assert np.average(risks[:, 1], weights=weight) == pytest.approx(np.average(y, weights=weight))


def test_the_unit_of_the_weights_does_not_matter():
    X, y = made_up(300, 4)
    plain, tiny = (
        search(X, y, quantile_cuts(X, 2), w, max_tests=3)[0] for w in (None, np.full(300, 2.0**-30))
    )
    assert_array_equal(plain.cards.points, tiny.cards.points)


def test_points_have_the_signs_asked_for_even_against_the_data():
    X, y = made_up()
    cuts = quantile_cuts(X, 4)
    signs = np.array([{"x0": 1, "x1": 1, "x2": -1}.get(cut.feature, 0) for cut in cuts])
    family, _ = search(X, y, cuts, signs=signs, max_tests=6)
    assert (family.cards.points * signs[family.cards.tests] >= 0).all()
    assert (family.uses("x0")[0], family.uses("x1")[0]) == (0, 1)


def test_long_cards_are_found_too(monkeypatch):
    monkeypatch.setattr(scorecards, "WANTED", 100)
    X, y = made_up(1000, 20)
    family, rows = search(X, y, quantile_cuts(X, 1), max_tests=20)
    passes = passes_of(family, rows)
    least = log_loss(y, LogisticRegression().fit(passes, y).predict_proba(passes))
    assert log_loss(y, family.model(0).predict_proba(X)) == pytest.approx(least, abs=2e-3)


def test_one_condition_that_says_everything_is_the_answer():
    X, _ = made_up(400, 4)
    cuts = [parse_cut(f"{name}{sign}0") for name in X for sign in ("<=", ">")]
    card = search(X, X["x1"] > 0, cuts)[0].model(0)
    assert card.points["feature"].tolist() == ["x1"]
    assert card.score(X, X["x1"] > 0) == 1
    assert card.risks["risk"].between(0.001, 0.999).all()


def test_there_are_no_cards_where_no_test_says_anything():
    X = pd.DataFrame({"a": [0, 0, 1, 1] * 10, "b": 1})
    for cuts in ([], ["b<=2"], ["a<=0.5"]):
        assert search(X, [0, 1] * 20, map(parse_cut, cuts))[0] is None


def test_progress_can_stop_the_search():
    def stop(text):
        if "3 of" in text:
            raise KeyboardInterrupt

    X, y = made_up(200, 4)
    with pytest.raises(KeyboardInterrupt):
        search(X, y, quantile_cuts(X, 2), progress=stop)


def test_the_same_search_serves_squared_error():
    rng = np.random.default_rng(0)
    passes = rng.random((6, 2000)) < 0.5
    y = np.array([0.9, 0, -0.6, 0, 0.3, 0]) @ passes + rng.normal(0, 0.3, 2000)
    squared = Link(
        of_mean=lambda mean: mean,
        mean=lambda z: z,
        variance=np.ones_like,
        loss=lambda z, weight, sums: weight * z * z - 2 * z * sums,
        constant=lambda _, variance: variance,
    )
    sums, free = np.array([np.ones(2000), y]), np.zeros(6, int)
    cards = scorecards.search(squared, passes, sums, y.var(), np.arange(6), free, 3, lambda text: None)
    assert cards.tests[0].tolist() == [0, 2, 4]
    theirs = LinearRegression().fit(passes[[0, 2, 4]].T, y)
    assert_allclose(cards.slope[0] * cards.points[0], theirs.coef_, atol=0.03)

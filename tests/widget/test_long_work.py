"""Effects and reliance of other classifiers are worked out a step at a time."""

import numpy as np
import pandas as pd
import pytest
from sklearn.inspection import partial_dependence
from sklearn.linear_model import LogisticRegression

from tests.browser.wire import Wire
from var_widget import RashomonSet, VARWidget


class Counting(LogisticRegression):
    rows = 0

    def predict(self, X):
        Counting.rows += len(X)
        return super().predict(X)

    def predict_proba(self, X):
        Counting.rows += len(X)
        return super().predict_proba(X)


def counting_models(count=6):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.integers(0, 4, (70, 2)), columns=["a", "b"], dtype=float)
    y = (X.a - X.b + rng.normal(size=70) > 0).astype(int)
    return [Counting(C=c).fit(X, y) for c in np.geomspace(0.01, 10, count)], (X, y)


@pytest.fixture(autouse=True)
def one_step_at_once(monkeypatch):
    monkeypatch.setattr("var_widget.widget.long_work.SECONDS_AT_ONCE", 0)


def opened(tab, **params):
    models, train = counting_models()
    wire = Wire(VARWidget(models, train=train))
    wire.ask("tab", name=tab, params=params)
    Counting.rows = 0
    return wire, models, train


def step(wire, tab, action):
    return wire.ask("act", tab=tab, action=action, args={})["result"]["value"]


def test_effects_advance_one_model_at_a_time_even_if_the_cache_keeps_nothing(monkeypatch):
    wire, models, (X, _) = opened("effects", response="proba")
    monkeypatch.setattr("var_widget.cache.BUDGET", 0)
    w, shares, revision = wire.widget, [], wire.widget._revision
    study = w._own_tabs.context(w._own_tabs.open, w._state).cache.peek("studies")[0][-1]
    while (share := step(wire, "effects", "predict")) is not None:
        shares.append(share)
        assert Counting.rows == len(shares) * 4 * 70
        assert w._revision == revision
    np.testing.assert_allclose(shares, np.arange(1, 13) / 12)
    assert w._revision != revision
    expected = [partial_dependence(model, X, ["a"], method="brute")["average"][0] for model in models]
    np.testing.assert_allclose(study.lines("models", "a").values().T, expected)


def test_a_new_selection_during_the_work_repeats_no_prediction():
    wire, models, (X, _) = opened("effects")
    for _ in range(2):
        step(wire, "effects", "predict")
    wire.widget.selected = [1, 4]
    while step(wire, "effects", "predict") is not None:
        pass
    # Models 0, 1 and 4 for the first feature, and 1 and 4 for the second.
    assert Counting.rows == 5 * 4 * 70
    wire.ask("tab", name="effects", params={})
    assert wire.widget._tab["data"]["body"]["kind"] == "features"
    found = wire.widget.models.partial_dependence("a", models=[1, 4], response="label")["mean"]
    assert Counting.rows == 5 * 4 * 70
    expected = [np.mean([models[i].predict(X.assign(a=value)) for i in (1, 4)]) for value in range(4)]
    np.testing.assert_allclose(found, expected)


def test_reliance_in_steps_is_the_same_as_all_at_once():
    wire, models, train = opened("importance")
    shares = []
    while (share := step(wire, "importance", "estimate")) is not None:
        shares.append(share)
        # Each row takes each other's value, once for each model and feature.
        assert Counting.rows == round(share * 6 * 2) * 69 * 70
        assert wire.widget._tab["data"]["waiting"]
    assert len(shares) > 2 and shares == sorted(shares) and shares[-1] == 1
    assert not wire.widget._tab["data"]["waiting"]
    pd.testing.assert_frame_equal(wire.widget.models.mcr(), RashomonSet(models, train=train).mcr())

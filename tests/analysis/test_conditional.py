"""Conditional reliance against every pair written out, and intervals against a known population."""

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

from tests.kinds import KINDS, some_models, weighted_case
from var_widget import RashomonSet
from var_widget.core import conditional


def by_pairs(model, X, y, w, features, given):
    w, y = np.ones(len(y)) if w is None else w, np.asarray(y)
    key = X[given].fillna(-1).to_numpy()
    counts = (key[:, None] == key).all(axis=2) * ~np.eye(len(y), dtype=bool) * w
    alone = np.flatnonzero(counts.sum(axis=1) == 0)
    counts[alone, alone] = 1
    taker, donor = np.nonzero(counts)
    switched = X.iloc[taker].assign(**{name: X[name].to_numpy()[donor] for name in features})
    shares = (counts / counts.sum(axis=1, keepdims=True))[taker, donor] * w[taker]
    return (shares @ (model.predict(switched) != y[taker]) - w @ (model.predict(X) != y)) / w.sum()


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("weighted", [True, False])
def test_conditional_reliance_is_the_mean_over_matching_pairs(kind, weighted, monkeypatch):
    case = weighted_case(kind, weighted=weighted)
    rs = case.open()
    for features, given, most_written in ((["a"], ["b", "g"], 4000), (["a", "c"], ["b"], 30)):
        monkeypatch.setattr(conditional, "MOST_WRITTEN", most_written)
        ours = rs.reliance(features, data="test", kind="difference", given=given)
        theirs = [by_pairs(rs[i], *case.test, features, given) for i in some_models(rs)]
        assert ours[some_models(rs)] == pytest.approx(theirs, abs=1e-12)
        assert not ours[sum(rs.column(f"{name}_used") for name in features) == 0].any()


@pytest.mark.parametrize("kind", ["ratio", "difference"])
def test_the_conditional_range_covers_trees_that_are_not_held(kind):
    case = weighted_case("enumerated")
    whole = case.enumerated()[0]
    settings = {"depth_budget": 4, "regularization": 0.01, "rashomon_bound_adder": 0.06, "test_size": 0}
    X, y, w = case.train
    cuts = {"a": [1.5, 3.5], "b": [1.5, 2.5], "c": [2.5]}
    few = RashomonSet.fit(X, y, sample_weight=w, thresholds=cuts, exclude="g", best=2, **settings)
    values = whole.reliance("a", kind=kind, given="b")
    ends = few.mcr(kind=kind, given="b", features=["a", "b"])
    assert ends.loc["a", ["lower", "upper"]].tolist() == pytest.approx([values.min(), values.max()])
    assert ends.loc["b", ["lower", "upper"]].tolist() == [float(kind == "ratio")] * 2


def test_beyond_the_others_a_near_copy_adds_little_and_a_feature_of_its_own_as_much_as_ever():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(2000, 3)), columns=["score", "debt", "noise"])
    X["bureau"] = X["score"] + rng.normal(0, 0.05, len(X))
    y = X["score"] + X["debt"] + rng.normal(0, 0.5, len(X)) > 0
    rs = RashomonSet([DecisionTreeClassifier(max_depth=4, random_state=0).fit(X, y)], train=(X, y))
    plain, beyond = (rs.mcr(kind="difference", given=given)["upper"] for given in (None, "others"))
    assert beyond["score"] < plain["score"] / 10
    assert beyond["debt"] == pytest.approx(plain["debt"], rel=0.05)
    with pytest.warns(UserWarning, match="Only 0% of the rows equal another in 'debt'"):
        assert rs.reliance("score", given="debt").tolist() == [1]
    with pytest.raises(ValueError, match=r"In given=: .* Did you mean 'debt'"):
        rs.reliance("score", given=["debts"])


def test_intervals_cover_the_true_range_and_are_no_wider_than_they_need_be():
    def draw(n_rows, seed):
        rng = np.random.default_rng(seed)
        X = pd.DataFrame({"a": rng.integers(0, 2, n_rows), "g": rng.integers(0, 8, n_rows)})
        return X, X["a"] ^ (rng.random(n_rows) < 0.2)

    # It errs on 0.2 of the rows, and on half once `a` is switched.
    stump = DecisionTreeClassifier(max_depth=1).fit(*draw(500, 1000))
    found = []
    for seed in range(20):
        rs = RashomonSet([stump], test=draw(400, seed))
        asked = {"data": "test", "features": ["a"], "confidence": 0.9}
        found.append(
            rs.mcr(**asked, kind="difference") - 0.3 if seed % 2 else rs.mcr(**asked, given="g") - 2.5
        )
    ends = pd.concat(found)
    assert ((ends["lower_bound"] <= 0) & (ends["upper_bound"] >= 0)).sum() >= 16
    width = (ends["upper_bound"] - ends["lower_bound"]).to_numpy()
    assert width[1::2].mean() == pytest.approx(2 * 1.73 * (0.16 / 400) ** 0.5, rel=0.15)
    assert width[::2].mean() == pytest.approx(2 * 1.73 * 0.5 / 0.2**2 * (0.16 / 400) ** 0.5, rel=0.25)


def test_intervals_take_in_the_models_that_may_be_within_the_bound():
    rs = weighted_case("cart").open()
    ends, best = rs.mcr(data="test", epsilon=0, confidence=0.95), int(rs.column("test_loss_all").argmin())
    alone = rs.mcr(data="test", models=[best], confidence=0.95)
    assert (ends["lower_bound"] <= ends["lower"]).all() and (ends["upper_bound"] >= ends["upper"]).all()
    assert (ends["upper_bound"] > alone["upper_bound"]).any()
    with pytest.raises(ValueError, match="confidence= must be"):
        rs.mcr(confidence=95)

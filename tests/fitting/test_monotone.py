import numpy as np
import pandas as pd
import pytest

from var_widget import RashomonSet

GRID = pd.MultiIndex.from_product(
    [[0, 1, 2, 3, np.nan], [0, 1, 2, np.nan], [0, 1, np.nan], ["p", "q", "r", None]], names=list("abft")
).to_frame(index=False)
TESTS = [
    "a <= 0.5",
    "a <= 1.5",
    "a <= 2.5",
    "a is present",
    "b <= 0.5",
    "b <= 1.5",
    "f",
    't == "p"',
    't == "q"',
]


def rows(seed):
    rng = np.random.default_rng(seed)
    X = GRID.sample(500, replace=True, random_state=rng).reset_index(drop=True)
    score = X["a"].fillna(1).clip(0, 1) / 2 - X["b"].fillna(0) / 2 + X["f"].fillna(0) * (X["t"] == "p")
    return X, score + rng.normal(0, 1, len(X)) > 0


def is_monotone(model, monotone, label=1):
    """By trying every kind of input."""
    scores = model.predict_proba(GRID)[:, label].reshape(5, 4, 3, 4)
    steps = (
        sign * np.diff(np.moveaxis(scores, "abf".index(name), 0)[:-1], axis=0)
        for name, sign in monotone.items()
    )
    return all(each.min() >= -1e-12 for each in steps)


@pytest.mark.parametrize(
    ("seed", "monotone", "missing"),
    [(0, {"a": 1}, "learn"), (1, {"b": -1, "f": 1}, "pass"), (2, {"a": 1, "b": -1}, "fail")],
)
def test_the_trees_are_exactly_the_monotone_ones_within_the_bound(seed, monotone, missing):
    settings = {"thresholds": TESTS, "missing": missing, "loss": "squared", "test_size": 0}
    settings |= {"regularization": 0.004, "rashomon_bound_adder": 0.02}
    every = RashomonSet.fit(*rows(seed), best=300, **settings)
    kept = RashomonSet.fit(*rows(seed), monotone=monotone, **settings)
    expected = [tree.to_json() for tree in every if is_monotone(tree, monotone)]
    assert 0 < len(expected) < len(every)
    assert [kept[index].to_json() for index in range(len(expected))] == expected
    assert all(is_monotone(kept[index], monotone) for index in kept.index[:: 1 + len(kept) // 30])


@pytest.mark.parametrize("positive", [True, False])
def test_every_default_model_obeys_even_a_direction_that_the_rows_contradict(positive):
    monotone = {"a": 1, "b": 1}
    rs = RashomonSet.fit(*rows(3), monotone=monotone, positive=positive, best=40)
    assert set(rs.column("model_type")) == {"tree", "scorecard"}
    assert all(is_monotone(model, monotone, int(positive)) for model in rs)
    assert rs.column(rs.add_monotonicity("b")).all()


def test_add_monotonicity_checks_the_score_of_every_training_row():
    X, y = rows(0)
    rs = RashomonSet.fit(X, y, thresholds=TESTS, test_size=0, sample=60, max_tests=4)
    settings = pd.concat([X.assign(a=value) for value in range(4)], ignore_index=True)
    scores = np.array([model.predict_proba(settings)[:, 1].reshape(4, -1) for model in rs])
    expected = (np.diff(scores, axis=1) >= -1e-12).all(axis=(1, 2))
    assert np.array_equal(rs.column(rs.add_monotonicity("a")), expected)
    assert 0 < expected.sum() < rs.column(rs.add_monotonicity("a", response="label")).sum()


@pytest.mark.parametrize(
    ("monotone", "message"), [({"t": 1}, "no order"), ({"a": 2}, "Use 1"), ({"aa": 1}, "Did you mean 'a'")]
)
def test_a_bad_direction_is_refused(monotone, message):
    with pytest.raises(ValueError, match=message):
        RashomonSet.fit(*rows(0), monotone=monotone)

"""`linear_mcr` against SciPy's general optimiser, on losses that are written out pair by pair."""

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from sklearn.linear_model import Ridge
from sklearn.metrics.pairwise import pairwise_kernels

from var_widget import linear_mcr


def table(n_rows, seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n_rows, 3)) @ rng.normal(size=(3, 3)) + 1
    return X, X @ [1, 0.3, 0] + np.sin(2 * X[:, 1]) + rng.normal(size=n_rows), rng.lognormal(0, 0.5, n_rows)


def reliance_of(predict, X, y, w, column, kind):
    taker, donor = np.nonzero(~np.eye(len(X), dtype=bool))
    switched = X[taker]
    switched[:, column] = X[donor, column]
    after = np.average(
        (y[taker] - predict(switched)) ** 2, weights=w[taker] * w[donor] / (w.sum() - w[taker])
    )
    before = np.average((y - predict(X)) ** 2, weights=w)
    return after / before if kind == "ratio" else after - before


@pytest.mark.parametrize(
    ("kernel", "ridge", "kind", "weighted"),
    [
        (None, 0, "ratio", False),
        (None, 0.2, "ratio", True),
        (None, 0, "difference", True),
        ("rbf", 0.05, "ratio", True),
        ("poly", 0.5, "difference", False),
    ],
)
def test_the_ends_are_those_that_scipy_finds_from_many_starts(kernel, ridge, kind, weighted):
    X, y, w = table(7 if kernel else 30, seed=1)
    w, epsilon, rng = w if weighted else np.ones(len(y)), 0.3, np.random.default_rng(0)
    seen = {}

    def inputs(rows):
        if len(rows) not in seen or not np.array_equal(seen[len(rows)][0], rows):
            seen[len(rows)] = rows, pairwise_kernels(rows, X, kernel) if kernel else rows
        return seen[len(rows)][1]

    norm = inputs(X) if kernel else np.eye(3)

    def objective(v):
        return np.average((y - v[0] - inputs(X) @ v[1:]) ** 2, weights=w) + ridge * v[1:] @ norm @ v[1:]

    best = minimize(objective, np.zeros(len(norm) + 1), method="SLSQP", tol=1e-14)
    good = {"type": "ineq", "fun": lambda v: best.fun + epsilon - objective(v)}
    ends = linear_mcr(X, y, epsilon=epsilon, ridge=ridge, kernel=kernel, kind=kind, sample_weight=w)
    for column in (0,) if kernel else (0, 2):
        for end, sign in (("lower", 1), ("upper", -1)):

            def signed(v, column=column, sign=sign):
                return sign * reliance_of(lambda rows: v[0] + inputs(rows) @ v[1:], X, y, w, column, kind)

            starts = best.x + rng.normal(0, 0.1, (3 if kernel else 8, len(best.x)))
            runs = [minimize(signed, start, constraints=good, tol=1e-11) for start in starts]
            theirs = sign * min(run.fun for run in runs if good["fun"](run.x) > -1e-7)
            ours, model = ends.iloc[column][[end, f"{end}_model"]]
            assert ours == pytest.approx(theirs, rel=1e-4, abs=1e-5)
            assert reliance_of(model.predict, X, y, w, column, kind) == pytest.approx(ours)
            assert good["fun"](np.append(model.intercept_, model.coef_)) > -1e-7


def test_with_no_slack_the_one_model_is_scikit_learns():
    X, y, _ = table(50, seed=2)
    X = X * [1e3, 1, 1e-3]
    ends = linear_mcr(X, y, epsilon=0, ridge=0.1)
    assert ends["lower"].tolist() == pytest.approx(ends["upper"].tolist())
    assert ends["lower_model"].iloc[0].predict(X) == pytest.approx(Ridge(0.1 * 50).fit(X, y).predict(X))


def test_a_copy_of_a_column_frees_it_but_not_the_pair():
    X, y, _ = table(200, seed=3)
    X = pd.DataFrame(
        {"a": X[:, 0], "copy": 2 * X[:, 0], "flat": 0.1, "sign": np.where(X[:, 1] > 1, "+", "-")}
    )
    ends = linear_mcr(X, y, epsilon=0.01, features=["a", ["a", "copy"], "flat", "sign"])
    alone = linear_mcr(X[["a"]].assign(sign=X["sign"] == "+"), y, epsilon=0.01)
    assert ends.loc["a", "lower"] <= 1
    assert ends.loc["a", ["upper", "upper_model"]].tolist() == [np.inf, None]
    assert ends.loc["flat", ["lower", "upper"]].tolist() == pytest.approx([1, 1])
    for end in ("lower", "upper"):
        assert ends.loc[["a+copy", "sign"], end].tolist() == pytest.approx(alone[end].tolist())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"epsilon": -1}, "epsilon must be"),
        ({"kernel": "rbf"}, "needs a ridge"),
        ({"kernel": "rfb", "ridge": 1}, "Did you mean 'rbf'"),
        ({"y": ["a", "b", "a", "b"]}, "y must be numbers"),
        ({"y": [2, 4, 6, 8]}, "kind='difference'"),
        ({"X": {"a": [1, 2, None, 4]}}, "'a' has missing"),
        ({"features": ["b"]}, "no column 'b'"),
    ],
)
def test_bad_input_is_named(change, message):
    with pytest.raises(ValueError, match=message):
        linear_mcr(**{"X": {"a": [1, 2, 3, 4]}, "y": [1, 3, 2, 5], "epsilon": 0.1} | change)

"""Effects and reliance of 2,000 classifiers of other libraries, beside a loop of scikit-learn's own tools."""

import copy
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
from lightgbm import LGBMClassifier
from sklearn.datasets import load_breast_cancer
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier
from sklearn.inspection import partial_dependence, permutation_importance
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits
from xgboost import XGBClassifier

from benchmarks.harness import Result, seconds
from benchmarks.sets import Split
from tests.browser.wire import Wire
from var_widget import VARWidget
from var_widget.families.estimators import LEAST_PERMUTATIONS, SWITCHED_ROWS

MIX = [
    LogisticRegression,
    lambda: make_pipeline(StandardScaler(), LogisticRegression()),
    GaussianNB,
    lambda: make_pipeline(StandardScaler(), MLPClassifier(16, max_iter=30)),
    lambda: RandomForestClassifier(20, max_depth=5),
    lambda: GradientBoostingClassifier(n_estimators=30),
    lambda: LGBMClassifier(n_estimators=30, max_depth=3, verbose=-1, n_jobs=1),
    lambda: XGBClassifier(n_estimators=30, max_depth=3, n_jobs=1),
]
FITS = 2  # of each kind. The other models are copies of these, which cost as much to call


def run() -> Iterator[Result]:
    X, y = load_breast_cancer(return_X_y=True, as_frame=True)
    train = X.iloc[:, :5].rename(columns=lambda name: name.replace(" ", "_")), y
    with threadpool_limits(1), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the fits are cut short
        yield from tabs("2,000 classifiers of 8 kinds, 569 rows", MIX, 2_000, train, 3)
        # With more rows, less of the loop's time is spent in checking each call.
        many = X.sample(10_000, replace=True, random_state=0).index
        noise = np.random.default_rng(0).normal(1, 0.05, (len(many), 2))
        large = (train[0].iloc[many, :2] * noise).reset_index(drop=True), y[many].reset_index(drop=True)
        yield from tabs("16 classifiers of 8 kinds, 10,000 rows", MIX, 16, large, None)
        # It is too slow to be one kind in eight of 2,000 models.
        yield from tabs("2 nearest-neighbour classifiers, 569 rows", [KNeighborsClassifier], 2, train, None)


def tabs(what: str, kinds: list[Any], count: int, train: Split, target: float | None) -> Iterator[Result]:
    """From the click to the drawn tab's data. The loop has the same grids, and as many permutations."""
    X, y = train
    samples = np.random.default_rng(0).integers(len(y), size=(FITS, len(y)))
    fitted = [kind().fit(X.iloc[rows], y.iloc[rows]) for rows in samples for kind in kinds]
    w = VARWidget([copy.deepcopy(fitted[i % len(fitted)]) for i in range(count)], train=train)
    wire, scale, looped = Wire(w), count / len(fitted), {}
    loop = f"a loop of {{}}, scaled from {len(fitted)} models".format

    def click(tab: str, action: str, **params: str) -> None:
        wire.ask("tab", name=tab, params=params)
        while wire.ask("act", tab=tab, action=action, args={})["result"]["value"] is not None:
            pass
        wire.ask("tab", name=tab, params={})
        assert w._tab["error"] is None, w._tab["error"]

    def dependence() -> None:
        for name, grid in grids.items():
            found = (
                partial_dependence(m, X, [name], custom_values={name: grid}, method="brute") for m in fitted
            )
            looped[name] = np.mean([each["average"][0] for each in found], axis=0)

    ours = seconds(lambda: click("effects", "predict", response="proba"), 1)
    some = range(len(fitted))
    lines = {name: w.models.partial_dependence(name, models=some, response="proba")["mean"] for name in X}
    grids = {name: line.index for name, line in lines.items()}
    theirs = seconds(dependence, 1) * scale
    np.testing.assert_allclose(
        np.concatenate([*lines.values()]), np.concatenate([*looped.values()]), atol=1e-6
    )
    yield Result(f"Effects tab, {what}", ours, theirs, loop("partial_dependence"), target)

    ours, repeats = (
        seconds(lambda: click("importance", "estimate"), 1),
        max(LEAST_PERMUTATIONS, SWITCHED_ROWS // len(y)),
    )
    theirs = seconds(lambda: [permutation_importance(m, X, y, n_repeats=repeats) for m in fitted], 1) * scale
    yield Result(f"Importance tab, {what}", ours, theirs, loop("permutation_importance"), target)
    w.close()

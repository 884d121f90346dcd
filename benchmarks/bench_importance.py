"""The importance distribution beside ArborEnum's, and how often intervals and verdicts are right."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from unittest.mock import patch

import numpy as np
import pandas as pd
from arborenum import ArborEnum
from threadpoolctl import threadpool_limits

from benchmarks.harness import Result, seconds
from benchmarks.sets import split
from var_widget import RashomonSet
from var_widget.trees.enumerators import by_cost

RESAMPLES, PRICE = 20, 0.005
SAMPLES = 50


def fitted(multiplier: float) -> RashomonSet:
    X, y = split("fico", "train")
    settings = {"depth_budget": 4, "regularization": PRICE, "rashomon_bound_multiplier": multiplier}
    return RashomonSet.fit(X, y, thresholds=list(X.columns), test_size=0, **settings)


def our_means(rs: RashomonSet, n_resamples: int, seed: int = 0) -> np.ndarray:
    features = rs.train.table.columns
    return rs.importance_distribution(n_resamples, features=features, seed=seed)["mean"].to_numpy()


def their_means(rs: RashomonSet, multiplier: float, n_resamples: int) -> np.ndarray:
    exact = {"lookahead_k": 2, "key_mode": "exact", "lambda_reg": PRICE, "rashomon_mult": multiplier}
    found = ArborEnum().compute_rid_binarized(
        rs.train.table, rs.train.y, n_resamples, depth_budget=3, **exact
    )
    return np.array(found["mean_sub_mr"])


def with_their_trees() -> AbstractContextManager[object]:
    """ArborEnum also counts the trees that split into two leaves of one label. Our sets leave those out."""
    return patch("var_widget.fitting.problem.by_cost", lambda found, **_: by_cost(found, trivial=True))


def speed(multiplier: float) -> Iterator[Result]:
    rs = fitted(multiplier)
    with threadpool_limits(1):  # ArborEnum works on one core
        ours = seconds(lambda: our_means(rs, RESAMPLES))
        with with_their_trees():
            same_trees = seconds(lambda: our_means(rs, RESAMPLES))
        theirs = seconds(lambda: their_means(rs, multiplier, RESAMPLES))
    what = f"Importance distribution, {RESAMPLES} resamples of FICO at 3 levels, {len(rs):,} trees"
    yield Result(what, ours, theirs, "ArborEnum", 2)
    yield Result("The same, counting needless splits as ArborEnum does", same_trees, theirs, "ArborEnum", 2)


def agreement(multiplier: float, n_resamples: int, what: str) -> Result:
    """The greatest gap in a feature's mean, beside the greatest that other seeds of our own give."""
    rs = fitted(multiplier)
    first, *others = (our_means(rs, n_resamples, seed) for seed in range(5))
    gap, noise = (np.abs(first - each).max() for each in (their_means(rs, multiplier, n_resamples), others))
    what = f"Greatest gap from ArborEnum's means over {n_resamples} resamples, {what}"
    return Result(what, 100 * gap, 100 * noise, "from four other seeds", 1, unit="points")


def coverage() -> Iterator[Result]:
    """Each of 16 kinds of row has a known risk, so a population is those rows with weights."""
    kinds = pd.DataFrame(np.indices([2] * 4).reshape(4, -1).T, columns=list("abcd"))
    share = np.where(kinds["a"] == kinds["d"], 0.85, 0.15) / 8
    risk = (0.15 + 0.4 * kinds["a"] + 0.2 * kinds["b"] + 0.15 * kinds["a"] * kinds["c"]).to_numpy()
    copies = 200  # of each, so that a row's own weight among the donors is nothing to speak of
    weights = np.tile(np.append(share * (1 - risk), share * risk), copies)
    population = pd.concat([kinds] * 2 * copies, ignore_index=True), np.tile(np.repeat([0, 1], 16), copies)

    def draw(seed: int) -> tuple[pd.DataFrame, np.ndarray]:
        rng = np.random.default_rng(seed)
        drawn = rng.choice(16, 800, p=share)
        return kinds.iloc[drawn].reset_index(drop=True), (rng.random(800) < risk[drawn]).astype(int)

    settings = {"depth_budget": 3, "regularization": 0.005, "rashomon_bound_adder": 0.03, "test_size": 0}
    cases = {
        "test rows": {"data": "test"},
        "training rows": {"data": "train"},
        "test rows, given=": {"data": "test", "given": "d", "kind": "difference"},
        "test rows, epsilon=": {"data": "test", "epsilon": 0.01},
    }
    missed = {name: list[bool]() for name in cases}
    for seed in range(SAMPLES):
        tests = list(kinds.columns)
        rs = RashomonSet.fit(*draw(seed), test=draw(SAMPLES + seed), thresholds=tests, **settings)
        rs.add_data("all", *population, weights)
        for name, asked in cases.items():
            found = rs.mcr(**asked, features=["a", "b"], confidence=0.95)
            true = rs.mcr(**asked | {"data": "all"}, features=["a", "b"])
            missed[name] += list(
                (true["lower"] < found["lower_bound"]) | (true["upper"] > found["upper_bound"])
            )
    for name, misses in missed.items():
        yield Result(f"95% intervals that miss the true range, {name}", 100 * np.mean(misses), unit="%")


def run() -> Iterator[Result]:
    for multiplier in (0.03, 0.04):
        yield from speed(multiplier)
    yield agreement(0.03, RESAMPLES, "as we count trees")
    with with_their_trees():
        yield agreement(0.02, 100, "as ArborEnum counts them")
    yield from coverage()

"""The importance distribution beside ArborEnum's, and how often intervals and verdicts are right."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from arborenum import ArborEnum
from threadpoolctl import threadpool_limits

from benchmarks.harness import Result, seconds
from benchmarks.sets import split
from var_widget import RashomonSet

RESAMPLES, PRICE = 20, 0.005
SAMPLES = 50


def distribution(multiplier: float) -> Iterator[Result]:
    X, y = split("fico", "train")
    settings = {"depth_budget": 4, "regularization": PRICE, "rashomon_bound_multiplier": multiplier}
    rs = RashomonSet.fit(X, y, thresholds=list(X.columns), test_size=0, **settings)
    peer, found = ArborEnum(), {}
    exact = {"lookahead_k": 2, "key_mode": "exact", "lambda_reg": PRICE, "rashomon_mult": multiplier}

    def ours() -> None:
        found["ours"] = rs.importance_distribution(RESAMPLES, features=X.columns)

    def theirs() -> None:
        found["theirs"] = peer.compute_rid_binarized(X, y, RESAMPLES, depth_budget=3, **exact)

    what = f"Importance distribution, {RESAMPLES} resamples of FICO at 3 levels, {len(rs):,} trees"
    with threadpool_limits(1):  # ArborEnum works on one core
        yield Result(what, seconds(ours), seconds(theirs), "ArborEnum", 2)

    def gap(means: Any) -> float:
        return 100 * np.abs(found["ours"]["mean"].to_numpy() - np.asarray(means)).max()

    again = (rs.importance_distribution(RESAMPLES, features=X.columns, seed=seed) for seed in range(1, 6))
    noise = max(gap(each["mean"]) for each in again)
    what, peer_name = "Its greatest gap from ArborEnum's means", "from our own with five other seeds"
    yield Result(what, gap(found["theirs"]["mean_sub_mr"]), noise, peer_name, 1, unit="points")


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
    for multiplier in (0.02, 0.03, 0.04):
        yield from distribution(multiplier)
    yield from coverage()

"""How often the Importance tab is wrong on generated tables. The goal is at most one seed of twenty."""

from collections.abc import Iterator

import numpy as np

from benchmarks.harness import Result
from benchmarks.known_tables import TABLES

SEEDS = 20


def run() -> Iterator[Result]:
    for name, is_right in TABLES.items():
        wrong = sum(not is_right(np.random.default_rng(seed)) for seed in range(SEEDS))
        yield Result(f"{name}: wrong verdicts", wrong, unit=f"of {SEEDS}")

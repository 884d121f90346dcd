"""How often the Importance tab is wrong on generated tables. The goal is at most one seed of twenty."""

from collections.abc import Iterator

import numpy as np

from benchmarks.harness import Result
from benchmarks.known_tables import TABLES

SEEDS, MOST_WRONG = 20, 1


def run() -> Iterator[Result]:
    for name, is_right in TABLES.items():
        wrong = [seed for seed in range(SEEDS) if not is_right(np.random.default_rng(seed))]
        missed = " **missed**" * (len(wrong) > MOST_WRONG)
        yield Result(f"{name}: wrong at seeds {wrong or 'none'}{missed}", len(wrong), unit=f"of {SEEDS}")

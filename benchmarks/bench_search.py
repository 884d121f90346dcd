"""The built-in tree search, to the finished graph, beside PRAXIS in its exact mode and at a million rows."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks.bench_fit import table
from benchmarks.harness import Result, peak_bytes, seconds
from var_widget.fitting.engines import find_trees
from var_widget.fitting.problem import Bound, Problem

QUANTILES = [0.5, 0.25, 0.75, 0.125, 0.375, 0.625, 0.875, 0.06, 0.19, 0.31, 0.44, 0.56, 0.69, 0.81, 0.94]


def fico(n_tests: int) -> Problem:
    """FICO cut at each column's median, then at its quartiles, and so on."""
    X, y = (each.to_numpy() for each in table("fico"))
    cuts = dict.fromkeys(cut for row in np.quantile(X, QUANTILES, axis=0) for cut in enumerate(row))
    passes = [X[:, column] <= value for column, value in cuts if value < X[:, column].max()]
    return Problem(np.array(passes[:n_tests]).T, y, 4, 0.005)


def long_table(n_rows: int) -> Problem:
    """Fifty independent tests, so that hardly two rows are equal."""
    rng = np.random.default_rng(0)
    passes = rng.integers(0, 2, (50, n_rows), bool).T
    y = passes[:, :8].sum(axis=1) + rng.normal(0, 1, n_rows) > 4
    return Problem(passes, y.astype(np.intp), 4, 0.001, "squared")


def run() -> Iterator[Result]:
    for n_tests, adder in ((25, 0.015), (80, 0.015), (200, 0.01)):
        problem = fico(n_tests)
        best = find_trees("builtin", problem, Bound("rashomon_bound_adder", 0)).objective[0]
        # With an absolute bound PRAXIS runs once, and not twice.
        ours, praxis = (
            partial(find_trees, engine, problem, Bound("rashomon_bound", best + adder))
            for engine in ("builtin", "praxis")
        )
        repeat = 5 if n_tests < 50 else 1
        what = f"Every tree of 3 levels over {n_tests} tests of FICO"
        yield Result(what, seconds(ours, repeat), seconds(praxis, repeat), "PRAXIS", 2)

    tenth, whole = (
        partial(find_trees, "builtin", long_table(n_rows), Bound("rashomon_bound_adder", 0.001))
        for n_rows in (100_000, 1_000_000)
    )
    what = "Trees of 3 levels by Brier score, a million rows and 50 tests"
    yield Result(
        what,
        seconds(whole, 1),
        10 * seconds(tenth, 1),
        "10 × a tenth of the rows",
        peak_bytes=peak_bytes(whole),
    )

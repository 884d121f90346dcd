"""Shapes of input unlike the standard sets, growth at ten times the size, and the memory limits."""

import pickle
import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.harness import Result, peak_bytes, seconds
from benchmarks.sets import Split, fit_treefarms, standard_set
from tests.browser.wire import Wire
from var_widget import RashomonSet, VARWidget
from var_widget.cache import BUDGET
from var_widget.widget.panels import registered

# name: (rows, binary columns, classes, depth_budget, regularization, rashomon_bound_adder)
SHAPES = {
    "500,000 rows": (500_000, 10, 2, 4, 0.005, 0.04),
    "200 binary columns": (3000, 200, 2, 3, 0.002, 0.06),
    "depth 7": (3000, 8, 2, 8, 0.002, 0.007),
    "five classes": (5000, 14, 5, 5, 0.003, 0.012),
}


def synthetic(rows: int, columns: int, classes: int, seed: int) -> Split:
    """Noisy labels from a weighted sum of binary columns, whose weights fall off."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.random((rows, columns)) < 0.5, columns=[f"c{j}" for j in range(columns)]).astype(
        np.int8
    )
    score = X.to_numpy() @ 0.9 ** np.arange(columns) + rng.normal(0, 0.5, rows)
    return X, pd.Series(pd.qcut(score, classes, labels=False), name="y")


def public_methods(rs: RashomonSet) -> dict[str, Callable[[], Any]]:
    assert rs._table.family is not None
    feature, group = rs._table.family.features[0], np.arange(len(rs._table.rows)) % 4
    return {
        "metrics() of 1,000 models": lambda: rs.metrics(
            models=rs._table.indices(np.arange(min(1000, len(rs))))
        ),
        "add_groups and a gap": lambda: (rs.add_groups("g", group), rs.column("g_odds_gap")),
        "missing_patterns": rs.missing_patterns,
        "reliance": lambda: rs.reliance(feature),
        "mcr": rs.mcr,
        "votes": rs.votes,
        "multiplicity": rs.multiplicity,
        "partial_dependence": lambda: rs.partial_dependence(feature, label=1),
        "compare": lambda: repr(rs.compare(0, len(rs) - 1)),
        "pickle": lambda: pickle.loads(pickle.dumps(rs)),
    }


def ready(rset: Any, **keywords: Any) -> Callable[[], None]:
    return lambda: VARWidget(rset, **keywords).close()


def every_column_and_tab() -> Result:
    limit = standard_set("compas_limit")

    def visit() -> None:
        rs = RashomonSet(limit.rset, test=limit.test, groups={"g": np.arange(len(limit.test[1])) % 3})
        wire = Wire(w := VARWidget(rs))
        for name in rs.columns:
            w.x = name
        for panel in registered():
            wire.ask("tab", name=panel.name, params={})
            assert w._tab["error"] is None
        w.close()

    what = f"Peak over every column and tab of compas_limit (cache {BUDGET / 1e9:.2f} GB)"
    return Result(what, peak_bytes(visit) / 1e9, unit="GB")


def run() -> Iterator[Result]:
    import treefarms  # noqa: F401  (its import is no part of its fit)

    for name, (rows, columns, classes, *settings) in SHAPES.items():
        train, test = synthetic(rows, columns, classes, 0), synthetic(rows // 4, columns, classes, 1)
        started = time.perf_counter()
        rset = fit_treefarms(*train, *settings)
        fit, keywords = time.perf_counter() - started, {"test": test, "sample": 2_000_000}
        rs, work = RashomonSet(rset, **keywords), ready(rset, **keywords)
        what = f"Widget ready, {name} ({rs.summary})"
        yield Result(what, seconds(work), fit, "treefarms' fit", 1, peak_bytes=peak_bytes(work))
        times = {method: seconds(call, 1) for method, call in public_methods(rs).items()}
        slowest = max(times, key=times.__getitem__)
        yield Result(f"Slowest method there: {slowest}", times[slowest], fit, "treefarms' fit")

    huge = standard_set("compas_huge")
    for method, call in public_methods(RashomonSet(huge.rset, test=huge.test)).items():
        yield Result(f"{method}, compas_huge", seconds(call, 1), huge.fit_seconds, "treefarms' fit")

    large, beyond = standard_set("compas_large"), standard_set("compas_beyond")
    rows_of = [
        tuple(pd.concat([part] * times, ignore_index=True) for part in large.test) for times in (40, 400)
    ]
    for what, (small, big) in {
        "rows (552,400 test rows)": [ready(large.rset, test=test) for test in rows_of],
        "models (10 million)": [ready(beyond.rset, test=beyond.test, sample=n) for n in (10**6, 10**7)],
    }.items():
        yield Result(
            f"Ten times the {what}",
            seconds(big),
            10 * seconds(small),
            "10 × a tenth",
            peak_bytes=peak_bytes(big),
        )

    yield every_column_and_tab()

    for how in ("best", "sample"):
        work = ready(beyond.rset, test=beyond.test, **{how: 10**8})
        started = time.perf_counter()
        peak = peak_bytes(work)
        what = f"Memory to open 100 million models with {how}= ({time.perf_counter() - started:.0f} s)"
        yield Result(what, peak / 1e9, 8, "budget", 1, unit="GB")

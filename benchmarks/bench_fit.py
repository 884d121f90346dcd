"""`RashomonSet.fit` with no settings against its budget, and with the paper's against its recipe by hand."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from benchmarks.harness import Result, seconds
from benchmarks.sets import data_folder, fit_treefarms
from var_widget import RashomonSet
from var_widget.fitting.engines import ENGINES

TABLES = {"compas": ";", "fico": ";", "compas_groups": ","}


def table(name):
    rows = pd.read_csv(data_folder() / f"{name}.csv", sep=TABLES[name])
    return rows.iloc[:, :-1], rows.iloc[:, -1]


def by_hand(X, y):
    """The paper's recipe, with its settings for FICO."""
    from treefarms.model.threshold_guess import compute_thresholds

    return fit_treefarms(compute_thresholds(X.copy(), y, 40, 1)[0], y, 4, 0.02, 0.03)


def run() -> Iterator[Result]:
    for name in TABLES:
        for engine in ENGINES:
            fit = partial(RashomonSet.fit, *table(name), missing_values=[-7, -8, -9], engine=engine)
            yield Result(f"fit {name}.csv with no settings, on {engine}", seconds(fit, 1), 30, "budget", 1)
    X, y = table("fico")
    settings = {"test_size": 0, "depth_budget": 4, "regularization": 0.02, "rashomon_bound_adder": 0.03}
    ours = seconds(partial(RashomonSet.fit, X, y, **settings), 1)
    yield Result(
        "fit fico.csv with the paper's settings", ours, seconds(partial(by_hand, X, y), 1), "by hand"
    )

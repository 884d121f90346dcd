"""What the standard references add to a fit, and how their time grows with the rows and the columns."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from sklearn.dummy import DummyClassifier

from benchmarks.harness import Result, seconds
from var_widget import RashomonSet, datasets
from var_widget.rashomon import table_of
from var_widget.references import add_fitted_references


def _references(X: pd.DataFrame, y: object, missing_values: object = None) -> float:
    table = table_of(RashomonSet(DummyClassifier().fit(X, y), train=(X, y), missing_values=missing_values))
    return seconds(lambda: add_fitted_references(table, None, exclude=None, seed=0), repeat=1)


def _made_up(n_rows: int, n_columns: int) -> float:
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(n_rows, n_columns))).add_prefix("x")
    return _references(X, X["x0"] + X["x1"] * X["x2"] + rng.normal(size=n_rows) > 0)


def run() -> Iterator[Result]:
    _made_up(500, 10)  # imports scikit-learn
    X, y = datasets.fetch_fico()
    yield Result("The three references on FICO", _references(X, y, [-7, -8, -9]), 1.5, "budget", 1)
    what = "The three references on"
    yield Result(
        f"{what} a million rows", _made_up(10**6, 10), 10 * _made_up(10**5, 10), "a tenth, ten times"
    )
    yield Result(f"{what} 300 columns", _made_up(10**4, 300), 10 * _made_up(10**4, 30), "a tenth, ten times")

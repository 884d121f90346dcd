"""Opening large tables of metrics, and scoring many scikit-learn models."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv
from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import check_scoring
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from benchmarks.harness import Result, peak_bytes, seconds
from benchmarks.sets import Split
from var_widget import RashomonSet

SCORERS = {"accuracy": "acc", "f1": "f1", "precision": "precision", "recall": "recall"}
SCORERS |= {"balanced_accuracy": "balanced_acc"}


def run() -> Iterator[Result]:
    yield from tables(5_000_000)
    yield from estimators(2_000)


def tables(n: int) -> Iterator[Result]:
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {"test_acc": rng.random(n), "test_f1": rng.random(n), "n_leaves": rng.integers(2, 30, n)}
    )
    table["solver"] = pd.Categorical.from_codes(rng.integers(3, size=n), ["exact", "greedy", "random"])
    opening = seconds(lambda: RashomonSet(table))
    yield Result(
        f"Open a DataFrame of {n:,} models", opening, peak_bytes=peak_bytes(lambda: RashomonSet(table))
    )
    with tempfile.TemporaryDirectory() as folder:
        text, binary = Path(folder, "m.csv"), Path(folder, "m.parquet")
        csv.write_csv(pa.table(table), text)
        table.to_parquet(binary)
        for kind, path, peer in (("CSV", text, pd.read_csv), ("Parquet", binary, pd.read_parquet)):
            ours, theirs = (
                seconds(lambda read=read, path=path: read(path), 2) for read in (RashomonSet, peer)
            )
            what, target = f"Open a {kind} file of {n:,} models", 1 if path == text else None
            yield Result(what, ours, theirs, f"pandas.{peer.__name__}", target)


def fitted_models(n: int) -> tuple[list[Any], Split, Split]:
    """Models of four kinds, with their training and test rows."""
    X, y = make_classification(3_000, 12, n_informative=6, random_state=0)
    X = pd.DataFrame(X).add_prefix("x")
    train, test = (X[:2_000], y[:2_000]), (X[2_000:], y[2_000:])
    kinds = [
        lambda: DecisionTreeClassifier(max_depth=5),
        LogisticRegression,
        GaussianNB,
        lambda: make_pipeline(StandardScaler(), LogisticRegression()),
    ]
    samples = np.random.default_rng(0).integers(2_000, size=(n, 200))
    models = [kinds[i % len(kinds)]().fit(X.iloc[rows], y[rows]) for i, rows in enumerate(samples)]
    return models, train, test


def estimators(n: int) -> Iterator[Result]:
    models, train, test = fitted_models(n)
    columns = [name.format(score) for name in ("train_{}", "test_{}_all") for score in SCORERS.values()]
    found = {}

    def ours() -> None:
        found["ours"] = RashomonSet(models, train=train, test=test).metrics(columns)

    def loop() -> None:
        # The fastest way to loop: this scorer also predicts once for all of its metrics.
        scorer = check_scoring(models[0], list(SCORERS))
        scored = ([scorer(model, *split) for split in (train, test)] for model in models)
        found["loop"] = [[each[name] for each in both for name in SCORERS] for both in scored]

    times = seconds(ours, 1), seconds(loop, 1)
    np.testing.assert_allclose(found["ours"], found["loop"])
    yield Result(
        f"{n:,} scikit-learn models to a metrics table", *times, "a loop of scikit-learn's scorers", 3
    )

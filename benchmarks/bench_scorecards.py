"""The search for scorecards beside FasterRisk, its growth with the rows, and a large family's columns.

FasterRisk runs only if FASTERRISK_PYTHON names a Python that has it. All times are CPU times.
"""

import json
import os
import subprocess
import time
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from sklearn.ensemble import GradientBoostingClassifier

from benchmarks.bench_fit import table
from benchmarks.harness import Result
from var_widget import RashomonSet
from var_widget.data.cuts import parse_cut
from var_widget.data.rows import read_rows
from var_widget.data.schema import Schema
from var_widget.families.scorecards import ScorecardFamily
from var_widget.fitting.scorecards import find_scorecards
from var_widget.sources.source import Source

CLASSES = np.array([0, 1])


def timed(work):
    started = time.process_time()
    return work(), time.process_time() - started


def strongest_splits(X, y, count):
    """Those of 400 boosted stumps."""
    gains = Counter()
    for (stump,) in (
        GradientBoostingClassifier(n_estimators=400, max_depth=1, random_state=0).fit(X, y).estimators_
    ):
        nodes = stump.tree_
        errors = nodes.weighted_n_node_samples * nodes.impurity
        gains[f"{X.columns[nodes.feature[0]]}<={nodes.threshold[0]}"] += errors[0] - errors[1:].sum()
    return Schema(tuple(parse_cut(name) for name, _ in gains.most_common(count)), inputs=tuple(X))


def fasterrisk(schema, rows):
    if not (python := os.environ.get("FASTERRISK_PYTHON")):
        return {}
    with TemporaryDirectory() as folder:
        path = Path(folder, "rows.npz")
        np.savez(path, passes=np.array([passes for passes, _ in schema.outcomes(rows)]).T, y=rows.y)
        command = [python, Path(__file__).with_name("fasterrisk_peer.py"), path]
        one_thread = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        return json.loads(subprocess.check_output(command, env=one_thread).splitlines()[-1])


def more_rows(X, y, count):
    """FICO's rows drawn again, with noise, so that few are alike."""
    rng = np.random.default_rng(0)
    drawn = rng.integers(len(X), size=count)
    noise = rng.standard_normal((count, X.shape[1]), np.float32) * X.std().to_numpy(np.float32) / 4
    noisy = pd.DataFrame(X.to_numpy(np.float32)[drawn] + noise, columns=X.columns)
    return read_rows((noisy, y.to_numpy()[drawn]), "training data", CLASSES)


def run() -> Iterator[Result]:
    X, y = table("fico")
    schema, train = strongest_splits(X, y, 80), read_rows((X, y), "training data", CLASSES)
    family, seconds = timed(partial(find_scorecards, schema, train, CLASSES, 1, 10))
    best = RashomonSet(Source(family.total, family, train)).column("train_log_loss").min()
    peer = fasterrisk(schema, train)
    yield Result("scorecards of up to 10 from 80 tests", seconds, peer.get("seconds"), "FasterRisk", 10)
    # As a cost, so that lower is better: the number of searches that it takes to find 10,000 models.
    theirs = 1e4 / peer["models"] if peer else None
    yield Result(
        f"10,000 models, at {len(family):,} a run", 1e4 / len(family), theirs, "FasterRisk", 100, "runs"
    )
    allowed = 1e3 * (peer["log_loss"] + 0.001) if peer else None
    yield Result("the best log loss", 1e3 * best, allowed, "FasterRisk's, plus 1:", 1, "thousandths")

    for count in (100_000, 1_000_000):
        _, seconds = timed(partial(find_scorecards, schema, more_rows(X, y, count), CLASSES, 1))
        yield Result(f"the search on {count:,} rows", seconds)

    cards = family.cards.take(np.arange(10_000) % len(family))
    large = ScorecardFamily(cards, schema, CLASSES, 1)
    rs = RashomonSet(Source(large.total, large, more_rows(X, y, 100_000)))
    for name in ("train_acc", "train_f1", "train_auc", "train_log_loss", "AverageMInFile_reliance"):
        yield Result(f"{name} of 10,000 cards on 100,000 rows", timed(partial(rs.column, name))[1])

"""The cost of `RashomonSet.fit` with no settings: against the first release, and on large tables."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from benchmarks.harness import Result
from benchmarks.sets import data_folder

ROOT, FIRST_RELEASE = Path(__file__).parents[1], "748cc5a"
BUNDLE = "src/var_widget/static"

# A process of its own, which counts the engine's process too. A small fit first does the imports.
_FIT = """
import json, os, resource, sys, numpy as np, pandas as pd
from var_widget import RashomonSet
{rows}
RashomonSet.fit(X.iloc[:200, :3], y[:200], progress=False)
before = sum(os.times()[:4])
RashomonSet.fit(X, y, missing_values=[-7, -8, -9], progress=False)
peak = sum(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
print(json.dumps([sum(os.times()[:4]) - before, peak * (1 if sys.platform == "darwin" else 1024)]))
"""
_MADE_UP = """
rng = np.random.default_rng(0)
X = pd.DataFrame(rng.normal(size=({}, {})).round(2))
y = X.iloc[:, :10] @ np.linspace(1, 0.1, 10) + X[0] * X[1] + rng.logistic(size=len(X)) > 0
"""


def cost(rows, source=ROOT / "src"):
    """Seconds of processor time, and peak bytes."""
    command, environment = [sys.executable, "-c", _FIT.format(rows=rows)], {"PYTHONPATH": str(source)}
    return json.loads(subprocess.check_output(command, env=os.environ | environment))


def against_the_first_release():
    rows = f"X = pd.read_csv({str(data_folder() / 'fico.csv')!r}, sep=';'); y = X.pop(X.columns[-1])"
    archive = subprocess.check_output(["git", "archive", "--format=zip", FIRST_RELEASE, "src"], cwd=ROOT)
    with TemporaryDirectory() as folder, ZipFile(BytesIO(archive)) as files:
        files.extractall(folder)
        shutil.copytree(ROOT / BUNDLE, Path(folder) / BUNDLE)  # the package imports only with one
        theirs, _ = cost(rows, Path(folder) / "src")
    return Result("Default fit of fico.csv, CPU time", cost(rows)[0], theirs, "the first release", 0.5)


def growth(n_rows, n_columns):
    (small, _), (large, peak) = (cost(_MADE_UP.format(rows, n_columns)) for rows in (n_rows // 4, n_rows))
    what = f"Default fit of {n_rows:,} rows and {n_columns} columns"
    yield Result(f"{what}, CPU time", large, 4 * small, "4 times a quarter of the rows", 1)
    yield Result(f"{what}, memory", peak / 1e9, 4, "budget", 1, unit="GB")


def run() -> Iterator[Result]:
    yield against_the_first_release()
    yield from growth(1_000_000, 20)
    yield from growth(20_000, 300)

"""From a fitted set to a widget that is ready, beside the fit and beside scoring tree by tree."""

import io
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from benchmarks.harness import Result, seconds
from benchmarks.sets import Fitted, standard_set
from var_widget import RashomonSet, VARWidget

LOOP_SAMPLE = 2000


def tree_predictions(tree: dict[str, Any], X: np.ndarray) -> tuple[np.ndarray, int]:
    """One of treefarms' raw trees on boolean columns, and its number of leaves."""
    if "prediction" in tree:
        return np.bool_(tree["prediction"]), 1
    (yes, n_yes), (no, n_no) = tree_predictions(tree["true"], X), tree_predictions(tree["false"], X)
    return np.where(X[tree["feature"]], yes, no), n_yes + n_no


def loop_seconds(fitted: Fitted) -> float:
    """Test accuracy, F1 and size of every tree by a NumPy loop, from the time of a sample."""
    model_set = fitted.rset.model_set
    X, y = np.ascontiguousarray(fitted.test[0].to_numpy(bool).T), fitted.test[1].to_numpy(bool)
    picks = np.random.default_rng(0).choice(model_set.model_count, LOOP_SAMPLE).tolist()

    def score() -> list[tuple[float, float, int]]:
        rows = []
        for index in picks:
            predicted, leaves = tree_predictions(model_set.get_tree_at_idx_raw(index), X)
            tp, wrong = np.count_nonzero(predicted & y), np.count_nonzero(predicted != y)
            rows.append((1 - wrong / len(y), 2 * tp / (2 * tp + wrong), leaves))
        return rows

    return seconds(score) * model_set.model_count / LOOP_SAMPLE


def saved(name: str, fitted: Fitted) -> Iterator[Result]:
    file = io.BytesIO()
    VARWidget(fitted.rset, test=fitted.test).save(file)
    yield Result(f"Saved file, {name}", file.tell(), 20e6, "budget", 1, "B")
    ready = seconds(lambda: VARWidget.load(io.BytesIO(file.getvalue())).close())
    yield Result(f"Widget ready from a saved file, {name}", ready, fitted.fit_seconds, "treefarms' fit", 1)


def run() -> Iterator[Result]:
    for name in (
        "fico_paper",
        "compas_paper",
        "compas_large",
        "fico_large",
        "compas_huge",
        "fico_huge",
        "compas_limit",
    ):
        fitted = standard_set(name)
        ready = seconds(lambda fitted=fitted: VARWidget(fitted.rset, test=fitted.test).close())
        yield Result(f"Widget ready, {name}", ready, fitted.fit_seconds, "treefarms' fit", 1)
        if name.endswith("huge"):
            yield Result(f"Widget ready, {name}", ready, loop_seconds(fitted), "per-tree NumPy loop", 500)
            yield from saved(name, fitted)

    beyond = standard_set("compas_beyond")
    for how in ("sample", "best"):
        ready = seconds(lambda how=how: VARWidget(beyond.rset, test=beyond.test, **{how: 10**6}).close())
        what = f"Widget ready, compas_beyond with {how}=1,000,000"
        yield Result(what, ready, beyond.fit_seconds, "treefarms' fit", 0.5)
    yield Result("Refusal of compas_beyond", seconds(partial(refused, beyond.rset)), 1, "limit", 1)


def refused(rset: Any) -> None:
    try:
        RashomonSet(rset)
    except ValueError:
        return
    raise AssertionError("The set was opened.")

"""Both models' metrics, whether their gap is more than noise, and what blending them gives."""

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from var_widget.analysis.catalog import METRICS
from var_widget.analysis.columns import Better
from var_widget.analysis.compare.pair import Pair, Side
from var_widget.analysis.compare.ties import Steps
from var_widget.analysis.metrics import Confusion, Scorer, Tallying
from var_widget.arrays import Array, BoolArray, FloatArray, IntArray, chunks, ratio
from var_widget.data.rows import Rows

FROM_COUNTS = ("acc", "balanced_acc", "f1", "precision", "recall", "fpr")
BETTER: dict[str, Better] = {"auc": "higher", "log_loss": "lower", "predict_seconds": "lower"}
TIMING_SECONDS = 0.05
Z_95 = 1.959963984540054


@dataclass(frozen=True, eq=False)
class _Predicted:
    """A pair's predictions, to be scored as any models are. They do not tell which rows are covered."""

    classes: Array
    predicted: list[IntArray]

    def __len__(self) -> int:
        return len(self.predicted)

    def tally(self, rows: Rows, hits: BoolArray, *, covered: bool = False) -> Array:
        says = np.arange(len(self.classes))[:, None]
        return np.array([rows.weight_of((hits & (said == says)).any(axis=0)) for said in self.predicted])


def _both(pair: Pair) -> Tallying:
    return _Predicted(pair.classes, [pair.a.predicted, pair.b.predicted])


def own_confusion(pair: Pair, label: int) -> Confusion:
    """Of each model's own predictions, whatever its scores."""
    return Scorer(pair.part.rows, label).confusion(_both(pair), label)


def metric_table(pair: Pair, positive: int | None) -> pd.DataFrame:
    scorer = Scorer(pair.part.rows, positive)
    values: dict[str, Any] = {name: METRICS[name].compute(scorer, _both(pair)) for name in FROM_COUNTS}
    scored = pair.scored
    values["auc"] = [_auc(scored, key, positive) for key in pair.sides]
    values["log_loss"] = [_log_loss(side, scored.y) for side in (scored.a, scored.b)]
    first = _seconds(pair.a, scored.part.rows)
    values["predict_seconds"] = [first, first if pair.b is pair.a else _seconds(pair.b, scored.part.rows)]
    table = pd.DataFrame(values, index=["a", "b"]).T.rename_axis("metric")
    better = {name: METRICS[name].better for name in FROM_COUNTS} | BETTER
    return table.assign(difference=table["b"] - table["a"], better=pd.Series(better))


def area(steps: Steps) -> float:
    """The area under the ROC curve, or NaN where the rows have one class."""
    doubled = np.dot(np.diff(steps.fp), steps.tp[1:] + steps.tp[:-1])
    return float(ratio(doubled, 2 * steps.positives * steps.negatives))


def _auc(pair: Pair, key: str, positive: int | None) -> float:
    """Above two classes, the mean of each class that the rows have against the rest."""
    labels = np.flatnonzero(np.bincount(pair.y)).tolist() if positive is None else [positive]
    return float(np.mean([area(pair.steps(key, label)) for label in labels]))


def _log_loss(side: Side, y: IntArray) -> float:
    if side.kind != "probability":
        return math.nan
    # As in scikit-learn: a pure leaf that meets the other class costs much, but not infinitely much.
    tiny = np.finfo(np.float64).eps
    given, counts = np.unique(side.score[np.arange(len(y)), y], return_counts=True)
    return float(-(counts * np.log(given.clip(tiny, 1 - tiny))).sum() / len(y))


def _seconds(side: Side, rows: Rows) -> float:
    """The fastest of as many as five runs of `predict`."""
    times: list[float] = []
    while len(times) < 5 and sum(times) < TIMING_SECONDS:
        started = time.perf_counter()
        side.view.model.predict(rows.table)
        times.append(time.perf_counter() - started)
    return min(times)


@dataclass(frozen=True)
class AccuracyGap:
    """The accuracy of b less that of a, and whether chance could explain it.

    Attributes
    ----------
    difference, low, high : float
        The gap, and Bonett and Price's 95% interval for paired proportions.
    p_value : float
        Of McNemar's exact test, two-sided.
    only_a, only_b : int
        Rows that only this model predicts right.
    significant : bool
        Whether `p_value` is below 0.05 and the interval leaves out zero.
    """

    difference: float
    low: float
    high: float
    p_value: float
    only_a: int
    only_b: int
    significant: bool

    @property
    def verdict(self) -> str:
        if self.only_a == self.only_b:
            return "A and B are equally accurate on these rows."
        points = np.format_float_positional(100 * abs(self.difference), 2, fractional=False, trim="-")
        ahead = f"{'B' if self.difference > 0 else 'A'} leads in accuracy by {points} point"
        chance = "is more than" if self.significant else "could be"
        return f"{ahead}{'s' * (points != '1')}, which {chance} noise."


def accuracy_gap(pair: Pair) -> AccuracyGap:
    from scipy.special import bdtr

    n = len(pair.y)
    only_a, only_b = (int((pair.disagree & (side.predicted == pair.y)).sum()) for side in (pair.a, pair.b))
    p_value = min(1.0, 2 * float(bdtr(min(only_a, only_b), only_a + only_b, 0.5)))
    share_a, share_b = (only_a + 1) / (n + 2), (only_b + 1) / (n + 2)
    centre = share_b - share_a
    reach = Z_95 * math.sqrt((share_a + share_b - centre**2) / (n + 2))
    low, high = max(centre - reach, -1.0), min(centre + reach, 1.0)
    return AccuracyGap(
        (only_b - only_a) / n, low, high, p_value, only_a, only_b, p_value < 0.05 and low * high > 0
    )


def blend(pair: Pair, weights: FloatArray) -> pd.DataFrame:
    right = np.zeros(len(weights), np.int64)
    for part in chunks(len(pair.y)):
        right += [np.count_nonzero(said == pair.y[part]) for said in _blended(pair, part, weights)]
    return pd.DataFrame({"acc": right / len(pair.y)}, index=pd.Index(weights, name="weight_b"))


def _blended(pair: Pair, part: slice, weights: FloatArray) -> Iterator[IntArray]:
    # A tie goes to what the heavier model predicts, so that a leaf split evenly keeps its label.
    nudge = 1e-12 * np.eye(len(pair.classes))
    a, b = (side.expected[part] + nudge[side.predicted[part]] for side in (pair.a, pair.b))
    return (((1 - weight) * a + weight * b).argmax(axis=1) for weight in weights)

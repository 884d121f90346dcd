"""Both models' metrics, whether their gap is more than noise, and what blending them gives."""

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from var_widget.analysis import metrics, ranking
from var_widget.analysis.catalog import METRICS
from var_widget.analysis.compare.pair import Pair, Side
from var_widget.analysis.compare.verdicts import Verdicts, in_points
from var_widget.analysis.metrics import Confusion, Loss, Scorer, Tallying
from var_widget.arrays import Array, BoolArray, FloatArray, IntArray, chunks
from var_widget.data.rows import Rows

FROM_COUNTS = ("acc", "balanced_acc", "f1", "precision", "recall", "fpr")
FROM_ORDER = {"auc": ranking.auc, "average_precision": ranking.average_precision}
FROM_LOSSES = {"brier": metrics.brier, "log_loss": metrics.log_loss}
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
    return Scorer(pair.rows, label).confusion(_both(pair), label)


def metric_table(pair: Pair, positive: int | None) -> pd.DataFrame:
    scorer = Scorer(pair.rows, positive)
    values: dict[str, Any] = {name: METRICS[name].compute(scorer, _both(pair)) for name in FROM_COUNTS}
    scored = pair.scored
    for name, formula in FROM_ORDER.items():
        values[name] = [_ranking(scored, key, positive, formula) for key in pair.sides]
    for name, loss in FROM_LOSSES.items():
        values[name] = [_mean_loss(side, scored.rows, loss) for side in (scored.a, scored.b)]
    better = {name: METRICS[name].better for name in values} | {"predict_seconds": "lower"}
    first = _seconds(pair.a, scored.rows)
    values["predict_seconds"] = [first, first if pair.b is pair.a else _seconds(pair.b, scored.rows)]
    table = pd.DataFrame(values, index=["a", "b"]).T.rename_axis("metric")
    return table.assign(difference=table["b"] - table["a"], better=pd.Series(better))


def _ranking(pair: Pair, key: str, positive: int | None, formula: ranking.Ranking) -> float:
    """Above two classes, the mean of each class that the rows have against the rest."""
    labels = np.flatnonzero(np.bincount(pair.y)).tolist() if positive is None else [positive]
    return float(np.mean([pair.steps(key, label).measure(formula) for label in labels]))


def _mean_loss(side: Side, rows: Rows, loss: Loss) -> float:
    if side.kind != "probability":
        return math.nan
    losses = loss(side.score)[np.arange(len(rows)), rows.y]
    # Sorted, so that the sum rounds the same way whatever the order of the rows.
    return float(np.sort(losses if rows.weight is None else losses * rows.weight).sum() / rows.total)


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
        The gap, and Bonett and Price's 95% interval, which is for two models named before these rows were
        seen. `Comparison.differences` has the interval for any pick.
    p_value : float
        Of McNemar's exact test, two-sided, likewise. Weighted rows count as the number of equal rows that
        would be as precise.
    only_a, only_b : int or float
        The rows that only this model predicts right, or their total weight.
    significant : bool
        Whether the gap is more than noise, even if the two were picked from the set for their scores.
    """

    difference: float
    low: float
    high: float
    p_value: float
    only_a: float
    only_b: float
    significant: bool

    @property
    def verdict(self) -> str:
        if self.only_a == self.only_b:
            return "A and B are equally accurate on these rows."
        ahead = f"{'B' if self.difference > 0 else 'A'} leads in accuracy by {in_points(self.difference)}"
        return f"{ahead}, which {'is more than' if self.significant else 'could be'} noise."


def accuracy_gap(pair: Pair, verdicts: Verdicts) -> AccuracyGap:
    from scipy.special import betainc

    rows, weight = pair.rows, pair.rows.weights()
    wins = [pair.disagree & (side.predicted == pair.y) for side in (pair.a, pair.b)]
    only_a, only_b = map(rows.weight_of, wins)
    squares = weight**2
    squares_a, squares_b, squares_all = (np.sort(squares[each]).sum() for each in (*wins, slice(None)))
    p_value = 1.0
    if only_a != only_b:
        unit = (squares_a + squares_b) / (only_a + only_b)  # the weight that is worth one row
        fewer, more = sorted((only_a / unit, only_b / unit))
        p_value = min(1.0, 2 * float(betainc(more, fewer + 1, 0.5)))
    # Bonett and Price add one row that each model wins, so that few disagreements give no narrow interval.
    added = squares_all / rows.total
    total = rows.total + 2 * added
    centre = (only_b - only_a) / total
    spread = squares_a * (1 + 2 * centre) + squares_b * (1 - 2 * centre) + squares_all * centre**2
    reach = Z_95 * math.sqrt(spread + 2 * added**2 * (1 + centre**2)) / total
    low, high = float(max(centre - reach, -1.0)), float(min(centre + reach, 1.0))
    significant = p_value < 0.05 and low * high > 0 and verdicts.on("acc").winner is not None
    return AccuracyGap((only_b - only_a) / rows.total, low, high, p_value, only_a, only_b, significant)


def blend(pair: Pair, weights: FloatArray) -> pd.DataFrame:
    right, row_weights = np.zeros(len(weights)), pair.rows.weights()
    for part in chunks(len(pair.y)):
        right += [row_weights[part] @ (said == pair.y[part]) for said in _blended(pair, part, weights)]
    return pd.DataFrame({"acc": right / pair.rows.total}, index=pd.Index(weights, name="weight_b"))


def _blended(pair: Pair, part: slice, weights: FloatArray) -> Iterator[IntArray]:
    # A tie goes to what the heavier model predicts, so that a leaf split evenly keeps its label.
    nudge = 1e-12 * np.eye(len(pair.classes))
    a, b = (side.expected[part] + nudge[side.predicted[part]] for side in (pair.a, pair.b))
    return (((1 - weight) * a + weight * b).argmax(axis=1) for weight in weights)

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
from var_widget.analysis.compare.verdicts import Change, Verdicts, in_points
from var_widget.analysis.means import mean_with_interval
from var_widget.analysis.metrics import Confusion, Loss, Scorer, Tallying
from var_widget.arrays import Array, BoolArray, FloatArray, IntArray, chunks
from var_widget.data.quantity import RESIDUALS, Residual
from var_widget.data.rows import Rows

FROM_COUNTS = ("acc", "balanced_acc", "f1", "precision", "recall", "fpr")
FROM_ORDER = {"auc": ranking.auc, "average_precision": ranking.average_precision}
FROM_LOSSES = {"brier": metrics.brier, "log_loss": metrics.log_loss}
FROM_RESIDUALS = ("r2", "rmse", "mae", "mean_residual")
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


@dataclass(frozen=True, eq=False)
class _Residuals:
    """A pair's residuals for a quantity, to be scored as any models are."""

    pair: Pair

    def residual_sum(self, rows: Rows, of: Residual, mask: BoolArray) -> FloatArray:
        weight = rows.weights() * mask
        return np.array([math.fsum(weight * RESIDUALS[of](self.pair.residuals(key))) for key in "ab"])


def _both(pair: Pair) -> Tallying:
    return _Predicted(pair.classes, [pair.a.predicted, pair.b.predicted])


def own_confusion(pair: Pair, label: int) -> Confusion:
    """Of each model's own predictions, whatever its scores."""
    return Scorer(pair.rows, label).confusion(_both(pair), label)


def _of_labels(pair: Pair, positive: int | None) -> dict[str, Any]:
    scorer = Scorer(pair.rows, positive)
    values: dict[str, Any] = {name: METRICS[name].compute(scorer, _both(pair)) for name in FROM_COUNTS}
    scored = pair.scored
    for name, formula in FROM_ORDER.items():
        values[name] = [_ranking(scored, key, positive, formula) for key in pair.sides]
    for name, loss in FROM_LOSSES.items():
        values[name] = [_mean_loss(side, scored.rows, loss) for side in (scored.a, scored.b)]
    return values


def metric_table(pair: Pair, positive: int | None) -> pd.DataFrame:
    scored = pair.scored
    if pair.is_quantity:
        values: dict[str, Any] = {
            name: METRICS[name].compute(Scorer(scored.rows, None), _Residuals(scored))
            for name in FROM_RESIDUALS
        }
    else:
        values = _of_labels(pair, positive)
    better = {name: METRICS[name].better for name in values} | {"predict_seconds": "lower"}
    first = _seconds(pair.a, scored.rows)
    values["predict_seconds"] = [first, first if pair.b is pair.a else _seconds(pair.b, scored.rows)]
    table = pd.DataFrame(values, index=["a", "b"]).T.rename_axis("metric")
    return table.assign(difference=table["b"] - table["a"], better=pd.Series(better).fillna("nearer zero"))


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
class PairedTest:
    """The accuracy of b less that of a, or for a quantity the mean absolute error, and its noise.

    For a quantity, the interval and the test are Student's, on the rows' paired absolute errors.

    Attributes
    ----------
    difference, low, high : float
        The gap, and Bonett and Price's 95% interval, which is for two models named before these rows were
        seen. `Comparison.differences` has the interval for any pick.
    p_value : float
        Of McNemar's exact test, two-sided, likewise. Weighted rows count as the number of equal rows that
        would be as precise.
    only_a, only_b : int or float
        The rows that only this model predicts right, or on which it is the closer; or their total weight.
    significant : bool
        Whether the gap is more than noise, even if the two were picked from the set for their scores.
    verdict : str
        All this as a sentence.
    """

    difference: float
    low: float
    high: float
    p_value: float
    only_a: float
    only_b: float
    significant: bool
    verdict: str


def _allowing_for_noise(lead: str, significant: bool) -> str:
    return f"{lead}, which {'is more than' if significant else 'could be'} noise."


def error_gap(pair: Pair, verdicts: Verdicts) -> PairedTest:
    rise = (np.abs(pair.residuals("b")) - np.abs(pair.residuals("a"))) * pair.disagree
    difference, reach, p_value = mean_with_interval(rise, pair.rows.weights(), verdicts.confidence)
    significant = abs(difference) > reach and verdicts.on("mae").winner is not None
    verdict = "A and B have the same mean absolute error on these rows."
    if difference:
        size = abs(difference)
        amount = f"{size:,.0f}" if 100 <= size < 1e9 else f"{size:.3g}"
        lead = f"{'B' if difference < 0 else 'A'} has the lower mean absolute error, by {amount}"
        verdict = _allowing_for_noise(lead, significant)
    only_a, only_b = pair.rows.weight_of(rise > 0), pair.rows.weight_of(rise < 0)
    return PairedTest(
        difference, difference - reach, difference + reach, p_value, only_a, only_b, significant, verdict
    )


def accuracy_gap(pair: Pair, verdicts: Verdicts) -> PairedTest:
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
    difference, verdict = (only_b - only_a) / rows.total, "A and B are equally accurate on these rows."
    if difference:
        lead = f"{'B' if difference > 0 else 'A'} leads in accuracy by {in_points(difference)}"
        verdict = _allowing_for_noise(lead, significant)
    return PairedTest(difference, low, high, p_value, only_a, only_b, significant, verdict)


def verdict(gap: PairedTest, verdicts: Verdicts) -> str:
    """On accuracy, balanced where a class is rare; and on AUC too, where that tells another story."""
    if "auc" not in verdicts.columns:
        return gap.verdict
    said, winner = gap.verdict, verdicts.on("acc").winner if gap.significant else None
    if "balanced_acc" in verdicts.columns:
        change = verdicts.on("balanced_acc")
        said, winner = _lead(change, "balanced accuracy"), change.winner
    auc = verdicts.on("auc")
    return said if auc.winner in (None, winner) else f"{said} {_lead(auc, 'AUC')}"


def _lead(change: Change, what: str) -> str:
    if not abs(change.difference) > 1e-12:
        return f"A and B are level in {what} on these rows."
    lead = f"{'B' if change.difference > 0 else 'A'} leads in {what} by {in_points(change.difference)}"
    return _allowing_for_noise(lead, change.winner is not None)


def blend(pair: Pair, weights: FloatArray) -> pd.DataFrame:
    right, row_weights, index = (
        np.zeros(len(weights)),
        pair.rows.weights(),
        pd.Index(weights, name="weight_b"),
    )
    if pair.is_quantity:
        a, b = map(pair.residuals, "ab")
        squares = np.array([row_weights @ ((1 - weight) * a + weight * b) ** 2 for weight in weights])
        return pd.DataFrame({"rmse": np.sqrt(squares / pair.rows.total)}, index=index)
    for part in chunks(len(pair.y)):
        right += [row_weights[part] @ (said == pair.y[part]) for said in _blended(pair, part, weights)]
    return pd.DataFrame({"acc": right / pair.rows.total}, index=index)


def _blended(pair: Pair, part: slice, weights: FloatArray) -> Iterator[IntArray]:
    if threshold := pair.threshold:
        a, b = pair.a.expected[part], pair.b.expected[part]
        return (threshold.classify((1 - weight) * a + weight * b) for weight in weights)
    # A tie goes to what the heavier model predicts, so that a leaf split evenly keeps its label.
    nudge = 1e-12 * np.eye(len(pair.classes))
    a, b = (side.expected[part] + nudge[side.predicted[part]] for side in (pair.a, pair.b))
    return (((1 - weight) * a + weight * b).argmax(axis=1) for weight in weights)

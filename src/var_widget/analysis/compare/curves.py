"""Dual lift, ROC and threshold statistics, for one class against the rest; and a quantity's residuals."""

import numpy as np
import pandas as pd

from var_widget.analysis import metrics
from var_widget.analysis.compare.pair import Pair
from var_widget.analysis.compare.ties import Steps, binned
from var_widget.analysis.metrics import Confusion
from var_widget.analysis.payoff import Payoff
from var_widget.arrays import Array, FloatArray, ratio


def rates(pair: Pair, label: int) -> dict[str, Array]:
    """For each row, what both models expect of the class, and whether the row has it; or their values."""
    return {key: side.expected[:, label] for key, side in pair.sides.items()} | {"actual": pair.actual(label)}


def dual_lift(pair: Pair, label: int, bins: int) -> pd.DataFrame:
    values = rates(pair, label)
    apart = values["b"] - values["a"]
    # 0.3 - 0.1 and 0.4 - 0.2 are one difference, whatever floating point says.
    apart = apart * pair.disagree if pair.is_quantity else np.round(apart, 12)
    return binned(apart + 0.0, bins, values, pair.rows.weight)


def residuals(pair: Pair, key: str, bins: int) -> pd.DataFrame:
    predicted, residual, weight = pair.sides[key].score[:, 0], pair.residuals(key), pair.rows.weights()
    table = binned(predicted, bins, {"predicted": predicted, "mean": residual}, pair.rows.weight)
    bin_of = np.searchsorted(table["high"].to_numpy(), predicted)
    order = np.lexsort((residual, bin_of))
    ends = []
    for rows in np.split(order, np.cumsum(np.bincount(bin_of))[:-1]):
        reached = np.cumsum(weight[rows])
        ends.append(residual[rows[np.searchsorted(10 * reached, np.array([1, 9]) * reached[-1])]])
    return table.join(pd.DataFrame(ends, table.index, columns=["p10", "p90"]))


def roc(steps: Steps) -> pd.DataFrame:
    fpr, tpr = ratio(steps.fp, steps.negatives), ratio(steps.tp, steps.positives)
    return pd.DataFrame({"threshold": steps.threshold, "fpr": fpr, "tpr": tpr})


def at_thresholds(steps: Steps, thresholds: FloatArray) -> pd.DataFrame:
    at = steps.at(thresholds)
    counts = Confusion(steps.tp[at], steps.fp[at], steps.positives, steps.negatives)
    fn, tn = counts.positives - counts.tp, counts.negatives - counts.fp
    table = {"tp": counts.tp, "fp": counts.fp, "fn": fn, "tn": tn}
    table["acc"] = (counts.tp + tn) / (counts.positives + counts.negatives)
    for formula in (metrics.f1, metrics.precision, metrics.recall, metrics.fpr):
        table[formula.__name__] = formula(counts)
    return pd.DataFrame(table, index=pd.Index(thresholds, name="threshold"))


def profit_curve(steps: Steps, payoff: Payoff) -> pd.DataFrame:
    profit = payoff.total(Confusion(steps.tp, steps.fp, steps.positives, steps.negatives))
    return pd.DataFrame({"threshold": steps.threshold, "flagged": steps.tp + steps.fp, "profit": profit})

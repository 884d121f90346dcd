"""Metrics of the order in which a model's scores put the rows, as scikit-learn defines them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from var_widget.arrays import FloatArray, ratio
from var_widget.data.scores import Cells


@dataclass(frozen=True)
class Curve:
    """Each model's true and false positives as its threshold falls, as [cell, model].

    Cells that tie make one step, which ends at the last of them; at the others the step has no length.
    """

    tp: FloatArray
    fp: FloatArray
    tp_before: FloatArray
    fp_before: FloatArray

    @classmethod
    def of(cls, cells: Cells) -> "Curve":
        ends_step = cells.score[:-1] != cells.score[1:]
        totals = []
        for weights in (cells.positives, cells.negatives):
            total = np.zeros((len(weights) + 1, weights.shape[1]))
            total[1:] = weights
            _accumulate(np.add, total)
            total[1:-1] *= ends_step
            _accumulate(np.maximum, total)
            totals.append(total)
        tp, fp = totals
        return cls(tp[1:], fp[1:], tp[:-1], fp[:-1])


Ranking = Callable[[Curve], FloatArray]


def auc(curve: Curve) -> FloatArray:
    doubled_area = np.einsum("cm,cm->m", curve.fp - curve.fp_before, curve.tp + curve.tp_before)
    return ratio(doubled_area, 2 * curve.tp[-1] * curve.fp[-1])


def average_precision(curve: Curve) -> FloatArray:
    precision = curve.tp / np.maximum(curve.tp + curve.fp, np.finfo(float).tiny)
    return ratio(np.einsum("cm,cm->m", curve.tp - curve.tp_before, precision), curve.tp[-1], undefined=0.0)


def _accumulate(combine: np.ufunc, values: FloatArray) -> None:
    """Down the first axis, in place. NumPy's own is several times slower where that axis is the shorter."""
    if len(values) > values.shape[1]:
        combine.accumulate(values, out=values)
        return
    for cell in range(1, len(values)):
        combine(values[cell - 1], values[cell], out=values[cell])

"""A quantity's errors on every resample of the rows, from one pass over the models' predictions."""

import weakref
from collections.abc import Sequence
from typing import Any, cast

import numpy as np

from var_widget.analysis.metrics import Scorer
from var_widget.arrays import BoolArray, FloatArray, chunks, digest
from var_widget.core.family import Family
from var_widget.data.quantity import RESIDUALS, Residual
from var_widget.data.rows import Rows

CELLS_AT_ONCE = 1 << 19  # models and resamples, times rows


def sums_on_halves(family: Family, scorers: Sequence[Scorer], halves: BoolArray) -> FloatArray:
    """[resample, scorer, kind of residual, model]: `residual_sum` on each half of each scorer's rows."""
    rows, masks = scorers[0].rows, [scorer.included for scorer in scorers]
    key = "half sums", weakref.ref(family), digest(np.array(masks))
    return rows.derived(key, lambda: _sums(family, rows, masks, halves))


def _sums(family: Family, rows: Rows, masks: list[BoolArray], halves: BoolArray) -> FloatArray:
    sums, weight = np.zeros((len(halves), len(masks), len(RESIDUALS), len(family))), rows.weights()
    size = 64 * max(1, CELLS_AT_ONCE // 64 // (len(family) + len(halves)))
    for part, values in zip(chunks(len(rows), size), family.value_blocks(rows, size), strict=True):
        for number, mask in enumerate(masks):
            own = np.flatnonzero(mask[part])
            signed = rows.outcome[part][own] - values.take(own, axis=1)
            counted, refused = halves[:, part][:, own], np.isnan(signed)
            if refused.any():
                signed[refused] = 0
                sums[:, number] += np.where(counted @ refused.T, np.nan, 0)[:, None]
            weights = counted * weight[part][own]
            for kind, residual in enumerate(RESIDUALS.values()):
                sums[:, number, kind] += weights @ residual(signed).T
    return sums


def with_sums(family: Family, scorers: Sequence[Scorer], sums: FloatArray) -> Family:
    """The same models, answering for these scorers from [scorer, kind of residual, model] known sums."""
    return cast(Family, _Summed(family, scorers, sums))


class _Summed:
    def __init__(self, family: Family, scorers: Sequence[Scorer], sums: FloatArray) -> None:
        self._family, self._known = family, [*zip((each.included for each in scorers), sums, strict=True)]

    def __getattr__(self, name: str) -> Any:
        return getattr(self._family, name)

    def __len__(self) -> int:
        return len(self._family)

    def residual_sum(self, rows: Rows, of: Residual, mask: BoolArray) -> FloatArray:
        sums = next(sums for known, sums in self._known if known is mask)
        return sums[list(RESIDUALS).index(of)].copy()

"""What can be said of a feature: how many good models lean on it, and whether that is more than noise.

A model leans on a feature if switching it raises the model's loss. A difference says so of every model, even
of one with no loss. Each claim is then put to the one model that it hangs on.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import reduce
from typing import Literal

import numpy as np

from var_widget.analysis.alike import columns_of
from var_widget.analysis.mcr import Interval
from var_widget.analysis.reliance import row_losses
from var_widget.arrays import Array
from var_widget.core.family import Family
from var_widget.core.subset import ModelSubset
from var_widget.data.rows import Rows

Verdict = Literal["needed", "replaceable", "all", "most", "some", "few", "noise", "unused", "unavailable"]

FEW = 0.2  # of the models
SURE = 2.58  # standard errors, which noise exceeds once in 200 times
SURE_OF_A_PICK = 4.0  # where the model was fitted or picked on the very rows that judge it
MOST_ROWS, SWITCHED_ROWS, MOST_TURNS = 20_000, 8_000, 12


@dataclass(frozen=True)
class Support:
    """How some models stand to a feature. The last three are the indices of models, by their importance."""

    count: int
    leaning: int
    all_lean: bool
    least: int
    middle: int
    greatest: int | None  # None if no model leans on it

    @classmethod
    def of(cls, some: ModelSubset, rise: Array) -> "Support":
        """`rise` is these models' `switch_rise`."""
        leaning = np.count_nonzero(rise > 0)
        stride = len(rise) // 2_001 + 1  # any model near the middle will do
        middle = stride * int(np.argsort(rise[::stride], kind="stable")[len(rise[::stride]) // 2])
        least, middle, greatest = map(some.index_at, (int(rise.argmin()), middle, int(rise.argmax())))
        return cls(
            len(rise),
            int(leaning),
            leaning == len(rise),
            least,
            middle,
            greatest if leaning else None,
        )

    def within(self, source: Interval) -> "Support":
        """With the ends of a whole source, as differences. The counts are still of the models held."""
        assert source.lower_model is not None
        greatest = source.upper_model if source.upper > 0 else None
        return replace(self, all_lean=source.lower > 0, least=source.lower_model, greatest=greatest)


def count_using(some: ModelSubset, features: Collection[str]) -> int:
    return int(np.count_nonzero(some.pick(reduce(np.maximum, map(some.family.uses, features)))))


def verdict(
    support: Support, using: int, is_sure: Callable[[int], bool], search: Callable[[], Verdict]
) -> Verdict:
    """`is_sure` says if a model's gain is beyond noise. `search` has the last word where all models' is."""
    if support.greatest is None:
        return "noise" if using else "unused"
    if support.all_lean and is_sure(support.least):
        return search()
    share = support.leaning / support.count
    if share > 0.5 and is_sure(support.middle):
        return "all" if support.all_lean else "most"
    if is_sure(support.greatest):
        return "few" if share < FEW else "some"
    return "noise"


def standard_score(family: Family, rows: Rows, features: Collection[str], index: int) -> float:
    """One model's importance, in standard errors, from seeded permutations of the rows."""
    some = rows.derived(
        "shuffled", lambda: rows.only(np.random.default_rng(0).permutation(len(rows))[:MOST_ROWS])
    )
    n, weight = len(some), some.weights()
    turns = range(1, min(n - 1, MOST_TURNS, max(2, SWITCHED_ROWS // n)) + 1)
    if not turns:
        return 0.0
    donors = np.array([np.roll(np.arange(n), turn) for turn in turns])
    columns = columns_of(family, some, features)
    switched = some.derived(
        ("switched", *columns),
        lambda: some.switched(np.tile(np.arange(n), len(turns)), donors.ravel(), columns),
    )
    rise = row_losses(family, switched, index).reshape(donors.shape) - row_losses(family, some, index)
    rise *= weight * weight[donors]
    # A row sways the mean both when it takes a value and when it gives one.
    sway = (rise.sum(axis=0) + np.bincount(donors.ravel(), rise.ravel())) / len(turns)
    error = sway.std(ddof=1) / np.sqrt(n)
    return float(rise.mean() / error) if error else np.inf if rise.mean() > 0 else 0.0

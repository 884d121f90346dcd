"""What can be said of a feature: how many good models lean on it, and whether that is more than noise.

A model leans on a feature if switching it raises the model's loss. A difference says so of every model, even
of one with no loss. Each claim is then put to the models that it hangs on.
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
from var_widget.data.scores import Threshold

Verdict = Literal[
    "needed", "replaceable", "all", "most", "some", "few", "untold", "noise", "unused", "unavailable"
]

FEW = 0.2  # of the models
SURE = 2.58  # standard errors, which noise exceeds once in 200 times
SURE_OF_A_PICK = 4.0  # where the model was fitted to the rows that judge it, or picked from many on them
MOST_TESTED = 8  # of so few models, each is tested
ENOUGH_ROWS = 50  # outside the commonest class, for the lack of a clear gain to mean something
MOST_SAMPLED = 500  # models, to see how evenly they predict
MOST_ROWS, SWITCHED_ROWS, MOST_TURNS = 20_000, 8_000, 12


@dataclass(frozen=True)
class Support:
    """How some models stand to a feature. The last three are the indices of models, by their importance."""

    count: int
    leaning: int
    all_lean: bool
    weakest: tuple[int, ...]
    middle: int
    strongest: tuple[int, ...]  # of those that lean on it

    @classmethod
    def of(cls, some: ModelSubset, rise: Array) -> "Support":
        """`rise` is these models' `switch_rise`."""
        leaning = int(np.count_nonzero(rise > 0))
        stride = len(rise) // 2_001 + 1  # any model near the middle will do
        middle = stride * int(np.argsort(rise[::stride], kind="stable")[len(rise[::stride]) // 2])
        # Unlike models differ in their noise, so the least rise need not be the least sure.
        order = np.argsort(rise).tolist() if len(rise) <= MOST_TESTED else None
        weakest = tuple(map(some.index_at, order or [int(rise.argmin())]))
        strongest = tuple(some.index_at(i) for i in reversed(order or [int(rise.argmax())]) if rise[i] > 0)
        return cls(len(rise), leaning, leaning == len(rise), weakest, some.index_at(middle), strongest)

    def within(self, source: Interval) -> "Support":
        """With the ends of a whole source, as differences. The counts are still of the models held."""
        assert source.lower_model is not None and source.upper_model is not None
        strongest = (source.upper_model,) * (source.upper > 0)
        return replace(self, all_lean=source.lower > 0, weakest=(source.lower_model,), strongest=strongest)


def count_using(some: ModelSubset, features: Collection[str]) -> int:
    return int(np.count_nonzero(some.pick(reduce(np.maximum, map(some.family.uses, features)))))


def telling_threshold(family: Family, rows: Rows, positive: int) -> Threshold | None:
    """The positive class's share, if the models part the rows over twice as evenly there as they do now.

    A model that gives nearly every row one label makes the same errors whatever its scores depend on.
    """

    def smaller_part(models: Family) -> float:
        hits = np.zeros((2, len(rows)), bool)
        hits[positive] = True
        share = models.tally(rows, hits) / rows.total
        return float(np.minimum(share, 1 - share).mean())

    if len(family) > MOST_SAMPLED:
        family = family.take(np.arange(0, len(family), len(family) // MOST_SAMPLED))
    threshold = Threshold(positive, rows.share(rows.y == positive))
    try:
        moved = family.with_threshold(threshold)
    except ValueError:  # some model has no scores
        return None
    return threshold if smaller_part(moved) > 2 * smaller_part(family) else None


def are_too_few(rows: Rows) -> bool:
    y = rows.y[rows.weights() > 0]
    return bool(len(y) - (np.bincount(y).max() if rows.target is None else len(y) // 2) < ENOUGH_ROWS)


def verdict(
    support: Support,
    using: int,
    score: Callable[[int], float],
    search: Callable[[], Verdict],
    *,
    held_out: bool,
    too_few: bool,
    nominated: Collection[int] = (),
) -> Verdict:
    """`score` is a model's `standard_score` on the rows that judge. `search` has the last word on need.

    A model that was `nominated` on other rows is no lucky pick, and so needs less to be believed.
    """
    if not using and not support.strongest:
        return "unused"
    sure, share = SURE if held_out else SURE_OF_A_PICK, support.leaning / support.count
    if support.all_lean and all(score(index) > sure for index in support.weakest):
        return search()
    if share > 0.5 and score(support.middle) > sure:
        return "all" if support.all_lean else "most"
    if share > 0.5 and too_few:
        return "untold"
    sure_of_best = sure if support.count <= MOST_TESTED else SURE_OF_A_PICK
    if support.strongest and (
        any(score(index) > sure for index in nominated)
        or any(score(index) > sure_of_best for index in support.strongest)
    ):
        return "few" if share < FEW else "some"
    return "untold" if too_few else "noise"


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

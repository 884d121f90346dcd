"""Gaps between groups, as fairlearn defines them, among the groups that have enough rows to tell."""

import weakref
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import combinations
from typing import cast

import numpy as np
from numpy.typing import DTypeLike

from var_widget.analysis.metrics import Confusion, Scorer, Subset, Tallying, tidy
from var_widget.arrays import Array, BoolArray, FloatArray, chunks, digest
from var_widget.core.family import Family
from var_widget.data.quantity import Residual

MIN_GROUP_SIZE = 20
COUNTS_AT_ONCE = 200_000_000  # models times groups; each takes a few bytes
MOST_KEPT = 4096  # models

IMPACT_RATIO = "impact_ratio"
WORST_ACCURACY, WORST_ERROR = "worst_acc", "worst_mae"
WORST = (WORST_ACCURACY, WORST_ERROR)  # each is one group's own rate, and no gap
BETTER_HIGHER = (IMPACT_RATIO, WORST_ACCURACY)

# The rates of a quantity, each of which is the mean of some residual.
ERRORS: dict[str, Residual] = {"mae": "absolute", "mean_residual": "signed"}

# The rates that each measure compares, by the names that both have in columns.
MEASURES = {
    "parity_gap": ("positive_rate",),
    "odds_gap": ("recall", "fpr"),
    "tpr_gap": ("recall",),
    "fpr_gap": ("fpr",),
    IMPACT_RATIO: ("positive_rate",),
    WORST_ACCURACY: ("acc",),
    "residual_gap": ("mean_residual",),
    "mae_gap": ("mae",),
    WORST_ERROR: ("mae",),
}


def measures_for(group: Scorer) -> list[str]:
    """Those of `MEASURES` that suit the rows' target."""
    return [
        name for name, rates in MEASURES.items() if (rates[0] in ERRORS) == (group.rows.target is not None)
    ]


def main_gap(group: Scorer) -> str:
    """The gap that sums a grouping up."""
    return "odds_gap" if group.rows.target is None else "residual_gap"


@dataclass(frozen=True)
class Group(Subset):
    """One group of a grouping, and the terms on which it is compared with the others."""

    min_size: int = MIN_GROUP_SIZE
    reference: str | None = None  # the value of the group that the others are compared with

    @property
    def value(self) -> str:
        """Such as "Female", where the name is "sex=Female"."""
        return self.name.removeprefix(f"{self.grouping}=")


def group_of(scorer: Scorer) -> Group:
    """A subset that belongs to no grouping is a group on the default terms."""
    subset = scorer.subset
    assert subset is not None
    return subset if isinstance(subset, Group) else Group(subset.kind, subset.name)


@dataclass(frozen=True)
class Rate:
    """A share of some of a group's rows, such as the true positive rate for one class, or a mean error."""

    name: str  # "acc", "positive_rate", "recall", "fpr" or one of `ERRORS`
    label: int | None = None  # the class that is set against the rest; None for accuracy and for errors

    def base(self, group: Scorer) -> BoolArray:
        """The rows that the rate is a share of."""
        if self.name in ("recall", "fpr"):
            return group.included & ((group.rows.y == self.label) == (self.name == "recall"))
        return group.included

    def size(self, group: Scorer) -> int:
        """How many rows it rests on. A row of weight 0 is not one of them."""
        return int(np.count_nonzero(group.rows.weights()[self.base(group)]))

    def total(self, group: Scorer) -> float:
        return group.rows.weight_of(self.base(group))

    def count(self, counts: Confusion, dtype: DTypeLike) -> Array:
        """The weight of the rows that it counts. Accuracy follows from a confusion only with two classes."""
        if self.name == "acc":
            return np.add(counts.tp, counts.negatives - counts.fp, dtype=dtype)
        if self.name == "positive_rate":
            return np.add(counts.tp, counts.fp, dtype=dtype)
        return counts.tp if self.name == "recall" else counts.fp

    def of(self, group: Scorer, models: Tallying) -> FloatArray:
        """Each model's rate, or NaN where it rests on no rows."""
        return Tallies(models).of(self, group) / (self.total(group) or np.nan)


class Tallies:
    """The weight of the rows that rates count, for some models. Each group's confusion is counted once."""

    def __init__(self, models: Tallying, positions: Array | None = None) -> None:
        self._models, self._positions = models, positions
        self._confusions: dict[tuple[Scorer, int], Confusion] = {}

    def __len__(self) -> int:
        return len(self._models if self._positions is None else self._positions)

    def of(self, rate: Rate, group: Scorer) -> Array:
        if rate.name in ERRORS:
            models = cast(Family, self._models)
            return self._picked(models.residual_sum(group.rows, ERRORS[rate.name], group.included))
        label = group.positive if rate.label is None else rate.label
        if label is None:
            return self._picked(group.right(self._models))
        return rate.count(self.confusion(group, label), group.rows.tally_type(len(group)))

    def confusion(self, group: Scorer, label: int) -> Confusion:
        if (group, label) not in self._confusions:
            # One class at a time is kept, so that memory does not grow with the number of classes.
            self._confusions = {key: kept for key, kept in self._confusions.items() if key[1] == label}
            every = _confusion(group, self._models, label)
            tp, fp = self._picked(every.tp), self._picked(every.fp)
            self._confusions[group, label] = Confusion(tp, fp, every.positives, every.negatives)
        return self._confusions[group, label]

    def _picked(self, tally: Array) -> Array:
        return tally if self._positions is None else tally.take(self._positions, mode="wrap")


def _confusion(group: Scorer, models: Tallying, label: int) -> Confusion:
    """That of a few models is kept, since every measure asks for it on each resample of the rows."""
    if len(models) > MOST_KEPT:
        return group.confusion(models, label)
    key = "confusion", weakref.ref(models), label, digest(group.included)
    return group.rows.derived(key, lambda: group.confusion(models, label))


@dataclass(frozen=True)
class Contrast:
    """One rate, and the groups in which it rests on enough rows."""

    rate: Rate
    groups: tuple[Scorer, ...]
    reference: int | None  # the place in `groups` of the one that the others are compared with

    @property
    def pairs(self) -> list[tuple[int, int]]:
        """The places in `groups` of each two that are compared."""
        every = combinations(range(len(self.groups)), 2)
        return [pair for pair in every if self.reference is None or self.reference in pair]

    def rates(self, models: Tallying) -> FloatArray:
        """[group, model]"""
        return np.array([self.rate.of(group, models) for group in self.groups])

    def measure(self, name: str, rates: Sequence[Array] | Array) -> Array:
        """One of `MEASURES` on this rate alone, from each group's rates."""
        least = reduce(np.minimum, rates)
        if name == WORST_ACCURACY:
            return least
        most = reduce(np.maximum, rates)
        if name == WORST_ERROR:
            return most
        own = None if self.reference is None else rates[self.reference]
        if name != IMPACT_RATIO:
            return most - least if own is None else np.maximum(most - own, own - least)
        with np.errstate(invalid="ignore"):  # as in fairlearn, 0 against 0 has no ratio
            return least / most if own is None else np.fmin(least / own, own / most)


def rates_in(name: str, group: Scorer, n_classes: int) -> list[Rate]:
    """The rates behind one of `MEASURES`. Above two classes, each class has its own."""
    if name in WORST or group.rows.target is not None:
        return [Rate(rate) for rate in MEASURES[name]]
    labels = range(n_classes) if group.positive is None else [group.positive]
    return [Rate(rate, label) for label in labels for rate in MEASURES[name]]


def rates_by_class(group: Scorer, n_classes: int) -> dict[int | None, list[Rate]]:
    """Every rate behind the measures, under the class whose confusion gives it."""
    if group.rows.target is not None:
        return {None: [Rate(name) for name in ERRORS]}
    found: dict[int | None, list[Rate]] = {}
    for name in (WORST_ACCURACY, "parity_gap", "odds_gap"):
        for rate in rates_in(name, group, n_classes):
            found.setdefault(group.positive if rate.label is None else rate.label, []).append(rate)
    return found


def is_counted(rate: Rate, group: Scorer) -> bool:
    return rate.size(group) >= max(1, group_of(group).min_size)


def contrasts(name: str, groups: Sequence[Scorer], n_classes: int) -> list[Contrast]:
    """All that one of `MEASURES` compares. With none, it is NaN."""
    found, reference = [], group_of(groups[0]).reference
    for rate in rates_in(name, groups[0], n_classes):
        counted = tuple(group for group in groups if is_counted(rate, group))
        values = [group_of(group).value for group in counted]
        if name in WORST:
            found += [Contrast(rate, counted, None)] if counted else []
        elif len(counted) >= 2 and (reference is None or reference in values):
            found.append(Contrast(rate, counted, None if reference is None else values.index(reference)))
    return found


def worse(name: str) -> np.ufunc:
    """Gives the less fair of two values of a measure, and passes over NaN."""
    return np.fmin if name in BETTER_HIGHER else np.fmax


def from_rates(name: str, rates: Mapping[Contrast, Array]) -> Array:
    """A measure, from [group, ...] the rates in each of its contrasts. There must be at least one."""
    return reduce(worse(name), (contrast.measure(name, each) for contrast, each in rates.items()))


@dataclass(frozen=True)
class Cause:
    """The rate and the two groups that decide a measure. One of `WORST` has only `lower`, the worst group."""

    rate: Rate
    higher: Scorer | None
    lower: Scorer


def cause(name: str, rates: Mapping[Contrast, Sequence[float] | Array]) -> Cause | None:
    """From one model's rates in each contrast. None where the measure is NaN."""
    own = {contrast: np.array(each) for contrast, each in rates.items()}
    values = np.array([contrast.measure(name, each) for contrast, each in own.items()])
    if np.isnan(values).all():
        return None
    contrast = list(own)[np.nanargmin(values) if name in BETTER_HIGHER else np.nanargmax(values)]
    order = np.argsort(own[contrast], kind="stable")
    low, high, reference = order[0], order[-1], contrast.reference
    if name in WORST:
        return Cause(contrast.rate, None, contrast.groups[low if name in BETTER_HIGHER else high])
    if reference is not None and reference not in (low, high):
        whole = replace(contrast, reference=None)
        below, above = (whole.measure(name, own[contrast][[end, reference]]) for end in (low, high))
        low, high = (low, reference) if worse(name)(below, above) == below else (reference, high)
    return Cause(contrast.rate, contrast.groups[high], contrast.groups[low])


def measure(name: str, compared: Sequence[Contrast], family: Family) -> FloatArray:
    """One of `MEASURES` for each model, from its contrasts."""
    most = COUNTS_AT_ONCE // max((len(contrast.groups) for contrast in compared), default=1)
    if len(family) > most:
        parts = (family.take(np.arange(part.start, part.stop)) for part in chunks(len(family), most))
        return np.hstack([measure(name, compared, part) for part in parts])
    values = measures({name: compared}, Tallies(family))[name]
    # A quantity's gaps are in its own units, which may be smaller than what `tidy` drops.
    return values if name in WORST or family.is_quantity else tidy(values)


def measures(
    compared: Mapping[str, Sequence[Contrast]], tallies: Tallies, dtype: DTypeLike = np.float64
) -> dict[str, FloatArray]:
    """Several measures at once, so that each rate is worked out only once."""
    found = {name: np.full(len(tallies), np.nan, dtype) for name in compared}
    users: dict[Contrast, list[str]] = {}
    for name, own in compared.items():
        for contrast in own:
            users.setdefault(contrast, []).append(name)
    for contrast in sorted(users, key=lambda each: each.rate.label or 0):
        shares = [(tallies.of(contrast.rate, group), contrast.rate.total(group)) for group in contrast.groups]
        for part in chunks(len(tallies)):
            rates = [np.divide(tally[part], total or np.nan, dtype=dtype) for tally, total in shares]
            for name in users[contrast]:
                worse(name)(found[name][part], contrast.measure(name, rates), out=found[name][part])
    return found

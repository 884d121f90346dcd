"""Labelled rows, such as the training or the test rows, checked once where they enter."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from var_widget.arrays import Array, BoolArray, FloatArray, IntArray, on_grid, ratio
from var_widget.cache import Cache
from var_widget.data.quantity import Unit, is_quantity, read_target, weighted_mean
from var_widget.data.tables import as_numbers, as_table, paired, plain
from var_widget.names import listing

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Rows:
    """A table, binary or raw, and each row's label as a position in the set's classes.

    For a quantity, every label is 0 and `target` has the values: see `data/quantity.py`.
    """

    table: pd.DataFrame
    y: IntArray
    what: str = "data"  # how messages call it
    hidden: frozenset[str] = frozenset()  # features to treat as missing in every row
    weight: FloatArray | None = None  # as `read_weight` gives it; None where every row counts once
    part: bool = False  # picked out of rows that were checked as a whole, and so perhaps unlike them
    target: FloatArray | None = None
    cache: Cache = field(default_factory=Cache, init=False, repr=False)

    @classmethod
    def unlabelled(cls, table: pd.DataFrame) -> "Rows":
        """Rows to predict. Their `y` means nothing."""
        return cls(table, np.zeros(len(table), np.intp))

    def __len__(self) -> int:
        return len(self.table)

    def hiding(self, features: Iterable[str]) -> "Rows":
        return replace(self, hidden=frozenset(features))

    def only(self, which: BoolArray | IntArray) -> "Rows":
        """The rows of a mask, or those at some positions, which may repeat."""
        weight, target = (None if each is None else each[which] for each in (self.weight, self.target))
        table = self.table.iloc[which]
        return replace(self, table=table, y=self.y[which], weight=weight, target=target, part=True)

    def switched(self, takers: IntArray, donors: IntArray, columns: Iterable[str]) -> "Rows":
        """The rows at `takers`, each with these columns from its donor."""
        taken = self.only(takers)
        table = taken.table.reset_index(drop=True)
        for name in columns:
            table[name] = self.table[name].iloc[donors].reset_index(drop=True)
        return replace(taken, table=table)

    @property
    def outcome(self) -> Array:
        """What there is to predict of each row: its class, or its value of a quantity."""
        return self.y if self.target is None else self.target

    def standard_outcome(self) -> Array:
        """The same for learning from: a quantity is in standard deviations from its mean."""
        if self.target is None:
            return self.y
        return Unit.of(self.target, self.weights()).standard(self.target)

    def weights(self) -> FloatArray:
        """Each row's weight, which is 1 where none was given."""
        return np.ones(len(self)) if self.weight is None else self.weight

    def weight_of(self, mask: BoolArray) -> float:
        """The total weight of some rows. Without weights, it is their number as an int."""
        return int(np.count_nonzero(mask)) if self.weight is None else float(self.weight @ mask)

    @cached_property
    def total(self) -> float:
        """The weight of all the rows."""
        return self.weight_of(np.ones(len(self), bool))

    def share(self, mask: Any) -> float:
        """The weight of some rows, as a share of the total."""
        return self.weight_of(mask) / self.total

    def variance(self, mask: BoolArray | None = None) -> float:
        """The weighted variance of a quantity on some rows, or on all."""
        assert self.target is not None
        weight = self.weights() if mask is None else self.weights() * mask
        target, weight = self.target[weight > 0], weight[weight > 0]
        return float(np.average((target - weighted_mean(target, weight)) ** 2, weights=weight))

    def tally_type(self, most_rows: int) -> np.dtype[Any]:
        """The smallest type for the weight of up to this many rows."""
        return np.min_scalar_type(most_rows) if self.weight is None else np.dtype(np.float64)

    def without_noise(self, rise: FloatArray) -> FloatArray:
        """Sums over `swap_weights`, with those that are only rounding error set to exactly 0."""
        loss = 1.0 if self.target is None else self.derived("variance", self.variance)
        rise[np.abs(rise) < 1e-13 * len(self) * self.total * loss] = 0
        return rise

    def swap_weights(self) -> tuple[FloatArray, FloatArray]:
        """When weighted row i takes a value from row j, the pair counts for `taking[i] * giving[j]`.

        Each row picks among the other rows by their weight. With equal weights of 1, every pair counts 1.
        """
        weight = self.weights()
        return ratio(weight * (len(self) - 1), self.total - weight, undefined=0.0), weight

    def is_class(self, n_classes: int) -> BoolArray:
        """[class, row]: whether the row has that label."""
        return self.y == np.arange(n_classes)[:, None]

    def derived(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Something worked out from these rows once, and freed with them."""
        return self.cache.get(key, compute)


def read_split(
    split: Any, what: str, layouts: Sequence[Sequence[str]] = ()
) -> tuple[pd.DataFrame, pd.Series]:
    """Our own copy of X and y, so that later changes to the caller's cannot reach lazy columns."""
    if not isinstance(split, tuple | list) or len(split) not in (2, 3):
        raise TypeError(f"The {what} must be a pair (X, y), or (X, y, weights), not {type(split).__name__}.")
    table = as_table(split[0], what, layouts).copy()
    labels = paired(split[1], table.index, f"y of the {what}", "X")
    if not len(table):
        raise ValueError(f"The {what} has no rows.")
    if labels.isna().any():
        raise ValueError(f"y of the {what} has {labels.isna().sum():,} missing labels. Drop those rows.")
    return table, labels


def read_weight(split: Sequence[Any], table: pd.DataFrame, what: str) -> FloatArray | None:
    """The weights of an (X, y, weights), or None where it has none. `table` is its X.

    They are rounded in about their sixteenth digit so that all their sums are exact. Models that get the
    same rows right then have the very same score, in whatever order the rows were added up.
    """
    if len(split) < 3 or split[2] is None:
        return None
    given = paired(split[2], table.index, f"The weight column of the {what}", "X")
    weight = as_numbers(given)
    if (bad := ~(np.isfinite(weight) & (weight >= 0))).any():
        raise ValueError(
            f"The weights of the {what} must be finite numbers of at least 0, but {bad.sum():,} are not, "
            f"such as {plain(given[bad].iloc[0])!r}."
        )
    if not 1e-100 < weight.sum() < 1e100:
        raise ValueError(
            f"The weights of the {what} add up to {weight.sum():g}. Their sum must be from 1e-100 to 1e100."
        )
    return on_grid(weight, weight.sum())


def unweighted_notes(train: Rows | None, others: Mapping[str, Rows | None]) -> Iterator[str]:
    """A note for each of the `others`, by its keyword, that has no weights where training rows do."""
    if train is not None and train.weight is not None and np.ptp(train.weight):
        for keyword, rows in others.items():
            if rows is not None and rows.weight is None:
                yield (
                    f"The training rows are weighted, but {keyword} scores are not. To weight them too, pass "
                    f"{keyword}=(X, y, weights)."
                )


def read_rows(split: Any, what: str, classes: Array, layouts: Sequence[Sequence[str]] = ()) -> Rows:
    table, labels = read_split(split, what, layouts)
    return labelled_rows(table, labels, what, classes, read_weight(split, table, what))


def labelled_rows(
    table: pd.DataFrame, labels: pd.Series, what: str, classes: Array, weight: FloatArray | None
) -> Rows:
    """From what `read_split` and `read_weight` give."""
    if is_quantity(classes):
        return Rows(
            table, np.zeros(len(table), np.intp), what, weight=weight, target=read_target(labels, what)
        )
    return Rows(table, class_codes(labels, classes, f"The {what}"), what, weight=weight)


def classes_of(labels: pd.Series) -> Array:
    """The distinct labels, ascending, in their own type."""
    distinct = labels.drop_duplicates().tolist()
    try:
        distinct.sort()
    except TypeError:  # numbers mixed with text
        distinct.sort(key=str)
    return pd.Series(distinct).to_numpy()


def class_codes(labels: Any, classes: Array, what: str) -> IntArray:
    """The position of each label in `classes`."""
    known = {plain(label): code for code, label in enumerate(pd.Series(classes).tolist())}
    try:
        codes, distinct = pd.factorize(pd.Series(labels), use_na_sentinel=False)
    except TypeError as error:
        raise ValueError(f"{what} must give single labels. The labels are {listing(known)}.") from error
    unseen = [label for label in distinct.tolist() if label not in known]
    if unseen:
        raise ValueError(
            f"{what} has the label {listing(unseen)}, unseen in training. The labels are {listing(known)}."
        )
    return np.array([known[label] for label in distinct.tolist()], np.intp)[codes]


def choose_class(classes: Array, positive: int | None, label: Any) -> int:
    """The class to set against the rest: that of `label=`, else the positive one, else the last."""
    if label is not None:
        return int(class_codes([label], classes, "label=")[0])
    return len(classes) - 1 if positive is None else positive

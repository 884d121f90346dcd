"""Classification metrics from confusion counts, as scikit-learn defines them with zero_division=0."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from var_widget.arrays import Array, BoolArray, FloatArray, IntArray, per_model, ratio
from var_widget.data.rows import Rows


class Tallying(Protocol):
    """All that a score asks of some models: the part of `Family` that predictions alone can answer."""

    @property
    def classes(self) -> Array: ...

    def __len__(self) -> int: ...

    def tally(self, rows: Rows, hits: BoolArray, *, covered: bool = False) -> IntArray: ...


@dataclass(frozen=True)
class Confusion:
    """One class against the rest."""

    tp: Array
    fp: Array
    positives: int
    negatives: int


def f1(counts: Confusion) -> FloatArray:
    return ratio(2 * counts.tp, counts.tp + counts.fp + counts.positives, undefined=0.0)


def precision(counts: Confusion) -> FloatArray:
    return ratio(counts.tp, counts.tp + counts.fp, undefined=0.0)


def recall(counts: Confusion) -> FloatArray:
    return ratio(counts.tp, counts.positives, undefined=0.0)


def fpr(counts: Confusion) -> FloatArray:
    return ratio(counts.fp, counts.negatives, undefined=0.0)


def positive_rate(counts: Confusion) -> FloatArray:
    return ratio(counts.tp + counts.fp, counts.positives + counts.negatives)


@dataclass(frozen=True, eq=False)
class Scorer:
    """Scores each of some models on some rows. With no rows, every score is NaN."""

    rows: Rows
    positive: int | None  # the positive class, or None for macro averages
    mask: BoolArray | None = None
    label: Any = None  # of the positive class, for descriptions

    def __len__(self) -> int:
        return len(self.rows) if self.mask is None else int(self.mask.sum())

    def is_class(self, models: Tallying) -> BoolArray:
        """[class, row], false outside the mask."""
        is_class = self.rows.is_class(len(models.classes))
        return is_class if self.mask is None else is_class & self.mask

    def right(self, models: Tallying, covered: bool = False) -> IntArray:
        return models.tally(self.rows, self.is_class(models), covered=covered)

    def wrong(self, models: Tallying) -> IntArray:
        return len(self) - self.right(models)

    def covered(self, models: Tallying) -> IntArray:
        every = np.tile(self.is_class(models).any(axis=0), (len(models.classes), 1))
        return models.tally(self.rows, every, covered=True)

    def confusion(self, models: Tallying, label: int) -> Confusion:
        is_class = self.is_class(models)
        says_it = (np.arange(len(models.classes)) == label)[:, None]
        positives, negatives = is_class[label], is_class.any(axis=0) & ~is_class[label]
        tp, fp = (models.tally(self.rows, says_it & rows) for rows in (positives, negatives))
        return Confusion(tp, fp, int(positives.sum()), int(negatives.sum()))

    def accuracy(self, models: Tallying) -> FloatArray:
        return ratio(self.right(models), len(self))

    def loss(self, models: Tallying) -> FloatArray:
        return ratio(self.wrong(models), len(self))

    def coverage(self, models: Tallying) -> FloatArray:
        return ratio(self.covered(models), len(self))

    def accuracy_covered(self, models: Tallying) -> FloatArray:
        return per_model(ratio, self.right(models, covered=True), self.covered(models))

    def accuracy_strict(self, models: Tallying) -> FloatArray:
        return ratio(self.right(models, covered=True), len(self))

    def balanced_accuracy(self, models: Tallying) -> FloatArray:
        """The mean recall of the classes that the rows have."""
        is_class, total = self.is_class(models), np.zeros(len(models))
        present = np.flatnonzero(is_class.any(axis=1))
        for label in present:
            total += models.tally(self.rows, is_class & is_class[label]) / is_class[label].sum()
        return tidy(ratio(total, len(present)))

    def rate(self, formula: Callable[[Confusion], FloatArray], models: Tallying) -> FloatArray:
        """The formula for the positive class, or its mean over the classes that occur or are predicted."""
        if not len(self):
            return np.full(len(models), np.nan)
        if self.positive is not None:
            return apply(formula, self.confusion(models, self.positive))
        total, seen = np.zeros(len(models)), np.zeros(len(models), np.min_scalar_type(len(models.classes)))
        for label in range(len(models.classes)):
            counts = self.confusion(models, label)
            total += apply(formula, counts)
            seen += (counts.fp > 0) | (counts.positives > 0)
        total /= seen
        return tidy(total)


def apply(formula: Callable[[Confusion], FloatArray], counts: Confusion) -> FloatArray:
    sizes = counts.positives, counts.negatives
    return per_model(lambda tp, fp: formula(Confusion(tp, fp, *sizes)), counts.tp, counts.fp)


def tidy(sums: FloatArray) -> FloatArray:
    """Drop the rounding noise of a sum, so that models that tie share a position."""
    return np.round(sums, 14, out=sums)

"""Metrics for labels and for a quantity, as scikit-learn defines them with zero_division=0."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, Protocol

import numpy as np

from var_widget.analysis.ranking import Curve, Ranking
from var_widget.arrays import Array, BoolArray, FloatArray, IntArray, per_model, ratio
from var_widget.core.family import Family
from var_widget.data.quantity import Residual
from var_widget.data.rows import Rows
from var_widget.data.scores import Loss as Loss
from var_widget.names import counted


class Tallying(Protocol):
    """All that a score asks of some models: the part of `Family` that predictions alone can answer."""

    @property
    def classes(self) -> Array: ...

    def __len__(self) -> int: ...

    def tally(self, rows: Rows, hits: BoolArray, *, covered: bool = False) -> Array: ...


@dataclass(frozen=True)
class Confusion:
    """One class against the rest, as weights of rows. A row that a model refuses counts as an error."""

    tp: Array
    fp: Array
    positives: float
    negatives: float


Formula = Callable[[Confusion], FloatArray]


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


def brier(scores: FloatArray) -> FloatArray:
    """Summed over the classes, and halved where there are two, which gives (1 - score)²."""
    errors = (scores**2).sum(axis=-1, keepdims=True) - scores**2 + (1 - scores) ** 2
    return errors / 2 if scores.shape[-1] == 2 else errors


def log_loss(scores: FloatArray) -> FloatArray:
    """A pure leaf that meets another class costs much, but not infinitely much."""
    tiny = np.finfo(np.float64).eps
    return -np.log(scores.clip(tiny, 1 - tiny))


@dataclass(frozen=True)
class Subset:
    """What a part of the rows is: one from `add_subset`, a group, a missing pattern or the complete rows."""

    kind: Literal["subset", "group", "pattern", "complete"]
    name: str = ""
    grouping: str | None = None


@dataclass(frozen=True, eq=False)
class Scorer:
    """Scores each of some models on some rows. With no rows, every score is NaN."""

    rows: Rows
    positive: int | None  # the positive class, or None for macro averages
    mask: BoolArray | None = None
    # The rest is for the names and descriptions of columns.
    label: Any = None  # of the positive class
    data: str = ""  # the rows' name in the set: "train", "test" or one given to `add_data`
    subset: Subset | None = None

    def __len__(self) -> int:
        return len(self.rows) if self.mask is None else int(self.mask.sum())

    @property
    def grouping(self) -> str | None:
        return None if self.subset is None else self.subset.grouping

    @property
    def included(self) -> BoolArray:
        return np.ones(len(self.rows), bool) if self.mask is None else self.mask

    @cached_property
    def total(self) -> float:
        """The weight of the rows scored. Without weights, it is their number as an int."""
        return self.rows.weight_of(self.included)

    @property
    def effective_rows(self) -> int:
        """How many equally weighted rows would measure a share as precisely (Kish's effective size)."""
        if self.rows.weight is None or not self.total:
            return int(self.total)
        return round(1 / float(((self.rows.weight[self.included] / self.total) ** 2).sum()))

    def _class_sizes(self) -> IntArray:
        """The number of rows of each class, of which those of weight 0 are none."""
        return np.bincount(self.rows.y[self.included & (self.rows.weights() > 0)], minlength=2)

    def rows_counted(self) -> int:
        return self.effective_rows

    def rarest(self) -> int:
        """The number of rows of the rarest class that occurs."""
        return int(min(filter(None, self._class_sizes()), default=0))

    def positives(self) -> int:
        return self.rarest() if self.positive is None else int(self._class_sizes()[self.positive])

    def negatives(self) -> int:
        return int(self._class_sizes().sum()) - self.positives()

    @property
    def description(self) -> str:
        """Such as "all test rows" or "the 12 test rows of sex=Female"."""
        noun = row_noun(self.data)
        if self.subset is None:
            text = f"all {noun}s"
        else:
            which = "that miss no feature" if self.subset.kind == "complete" else f"of {self.subset.name}"
            text = f"the {counted(len(self), noun)} {which}"
        return text + " (weighted)" * (self.rows.weight is not None)

    def is_class(self, models: Tallying) -> BoolArray:
        """[class, row], false outside the mask."""
        assert self.rows.target is None, "a quantity has no classes to be right about"
        is_class = self.rows.is_class(len(models.classes))
        return is_class if self.mask is None else is_class & self.mask

    def right(self, models: Tallying, covered: bool = False) -> Array:
        return models.tally(self.rows, self.is_class(models), covered=covered)

    def wrong(self, models: Family) -> Array:
        """The weight of the rows predicted wrong; for a quantity, the sum of squared errors."""
        if self.rows.target is not None:
            return models.residual_sum(self.rows, "squared", self.included)
        right = self.right(models)
        return np.subtract(self.total, right, out=right)

    def covered(self, models: Tallying) -> Array:
        return models.tally(self.rows, np.tile(self.included, (len(models.classes), 1)), covered=True)

    def confusion(self, models: Tallying, label: int) -> Confusion:
        says_it = (np.arange(len(models.classes)) == label)[:, None]
        positives, negatives = self.included & (self.rows.y == label), self.included & (self.rows.y != label)
        sizes = self.rows.weight_of(positives), self.rows.weight_of(negatives)
        tp, tn = models.tally(self.rows, says_it & positives), models.tally(self.rows, ~says_it & negatives)
        return Confusion(tp, np.subtract(sizes[1], tn, out=tn), *sizes)

    def accuracy(self, models: Tallying) -> FloatArray:
        return self._share(self.right(models))

    def loss(self, models: Family) -> FloatArray:
        return self._share(self.wrong(models))

    def coverage(self, models: Tallying) -> FloatArray:
        return self._share(self.covered(models))

    def accuracy_covered(self, models: Tallying) -> FloatArray:
        return per_model(ratio, self.right(models, covered=True), self.covered(models))

    def accuracy_strict(self, models: Tallying) -> FloatArray:
        return self._share(self.right(models, covered=True))

    def _share(self, tally: Array) -> FloatArray:
        """In the tally's own memory, where that holds floats."""
        return np.divide(tally, self.total or np.nan, out=tally if tally.dtype == np.float64 else None)

    def _present(self, models: Tallying) -> list[int]:
        """The classes that the rows have."""
        return [label for label, rows in enumerate(self.is_class(models)) if self.rows.weight_of(rows)]

    def balanced_accuracy(self, models: Tallying) -> FloatArray:
        """The mean recall of the classes that the rows have."""
        is_class, present, total = self.is_class(models), self._present(models), np.zeros(len(models))
        for label in present:
            total += models.tally(self.rows, is_class & is_class[label]) / self.rows.weight_of(
                is_class[label]
            )
        return tidy(ratio(total, len(present)))

    def rate(self, models: Tallying, formula: Formula) -> FloatArray:
        """The formula for the positive class, or its mean over the classes that occur or are predicted."""
        if not self.total:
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

    def ranking(self, models: Family, formula: Ranking) -> FloatArray:
        """The formula for the positive class, or its mean over the classes that the rows have."""
        labels = self._present(models) if self.positive is None else [self.positive]
        values = np.full(len(models), np.nan)
        for done, label in enumerate(labels if self.total else []):
            for cells in models.cells(self.rows, label, self.included):
                found = formula(Curve.of(cells)) / len(labels)
                values[cells.positions] = values[cells.positions] + found if done else found
        return tidy(values)

    def mean_loss(self, models: Family, loss: Loss) -> FloatArray:
        return (
            models.mean_loss(self.rows, loss, self.included) if self.total else np.full(len(models), np.nan)
        )

    def mean_residual(self, models: Family, of: Residual) -> FloatArray:
        return self._share(models.residual_sum(self.rows, of, self.included))

    def rmse(self, models: Family) -> FloatArray:
        squared = self.mean_residual(models, "squared")
        return np.sqrt(squared, out=squared)

    def r2(self, models: Family) -> FloatArray:
        """Undefined where the rows all have one value."""
        variance = self.rows.variance(self.included) if self.total else 0.0
        return 1 - self.mean_residual(models, "squared") / (variance or np.nan)


def row_noun(data: str) -> str:
    """What one row of the data of this name is called."""
    return f"{'training' if data == 'train' else data} row"


def apply(formula: Formula, counts: Confusion) -> FloatArray:
    sizes = counts.positives, counts.negatives
    return per_model(lambda tp, fp: formula(Confusion(tp, fp, *sizes)), counts.tp, counts.fp)


def tidy(sums: FloatArray) -> FloatArray:
    """Drop the rounding noise of a sum, so that models that tie share a position."""
    return np.round(sums, 14, out=sums)

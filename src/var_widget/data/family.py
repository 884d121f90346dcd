"""The few questions that analyses ask of models, whatever their kind."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence
from typing import Any

import numpy as np

from var_widget.arrays import Array, BoolArray, FloatArray, IntArray
from var_widget.data.rows import Rows
from var_widget.data.scores import Cells, Loss, Threshold, counting_refusals_wrong

FEW = 32  # one model in this many, below which it is cheaper to score only those


class Family(ABC):
    """Some of a source's classifiers. Every answer has one value for each model held, in order."""

    classes: Array  # the labels, ascending; a class is a position in this array
    features: tuple[str, ...]
    layouts: Sequence[Sequence[str]]  # the names that an array's columns can have, by position
    total: int  # models in the source
    ranks: IntArray | None = None  # ascending positions in the source of the models held; None for all
    exact: bool = True  # whether `switch_rise` is exact rather than an estimate
    traits: tuple[str, ...] = ()  # the columns that `trait` gives, such as n_leaves and objective
    threshold: Threshold | None = None  # None where each model predicts by its own rule

    def __len__(self) -> int:
        return self.total if self.ranks is None else len(self.ranks)

    def ranks_at(self, positions: IntArray) -> IntArray:
        return positions if self.ranks is None else self.ranks[positions]

    def are_few(self, count: int) -> bool:
        """Whether to `take` this many models before asking about them, rather than ask about all."""
        return 0 < count * FEW < len(self)

    @property
    @abstractmethod
    def idle(self) -> Collection[str]:
        """The raw table's columns that are in none of `features`, since no model is given them."""

    @abstractmethod
    def take(self, positions: IntArray) -> "Family":
        """The models held at these ascending positions."""

    @abstractmethod
    def with_threshold(self, threshold: Threshold) -> "Family":
        """The same models, predicting by this threshold on their scores."""

    @abstractmethod
    def model(self, rank: int) -> Any:
        """The source's model at this rank, held or not: `predict`, `predict_proba`, `classes_`."""

    @abstractmethod
    def predictions(self, rows: Rows, rank: int) -> IntArray:
        """The class that one of the source's models gives each row."""

    def best(self, k: int) -> IntArray | None:
        """The ascending ranks of the source's k models of lowest objective, if it has one."""
        return None

    @abstractmethod
    def trait(self, name: str) -> Array:
        """One of `traits`."""

    @abstractmethod
    def uses(self, feature: str) -> Array:
        """1 for each model that reads the feature."""

    @abstractmethod
    def missing(self, rows: Rows) -> BoolArray:
        """[feature, row]: whether the row lacks that feature."""

    @abstractmethod
    def tally(self, rows: Rows, hits: BoolArray, *, covered: bool = False) -> Array:
        """The weight of the rows i with `hits[class predicted for i, i]`.

        Without weights it is their number, in an unsigned type that can count all rows with any hit.
        With `covered`, rows for which the model needs a missing value do not count.
        """

    def tally_subsets(
        self, rows: Rows, hits: BoolArray, subsets: Sequence[IntArray], *, covered: bool = False
    ) -> Iterator[Array]:
        """`tally` on each subset in turn: the ascending positions of one or more rows."""
        for subset in subsets:
            mask = np.zeros(len(rows), bool)
            mask[subset] = True
            yield self.tally(rows.only(mask), hits[:, subset], covered=covered)

    @abstractmethod
    def sum_over(self, rows: Rows, values: Array) -> Array:
        """The sum over rows i of `values[class predicted for i, i]`, unweighted and in the values' type."""

    @abstractmethod
    def votes(self, rows: Rows, positions: IntArray | None = None) -> IntArray:
        """[class, row]: how many of the models at these ascending positions predict that class."""

    @abstractmethod
    def switch_rise(self, rows: Rows, features: Collection[str]) -> Array:
        """Over the n(n-1) ways to give a row these features from another: errors made, less errors mended.

        With weights, each way counts for what `Rows.swap_weights` gives it.
        """

    def check(self, rows: Rows) -> None:
        """Put rows to every model now, so that a column that is absent or unreadable is named at once."""
        self.missing(rows)
        self.tally(rows, rows.is_class(len(self.classes)))

    # The questions about scores. A family overrides these answers where it has quicker ones.

    def scores(self, rows: Rows) -> Iterator[FloatArray | None]:
        """Each model's `predict_proba`, with NaN for a row that it refuses. None for a model without one."""
        for rank in self.ranks_at(np.arange(len(self))):
            model = self.model(int(rank))
            yield model.predict_proba(rows.table) if hasattr(model, "predict_proba") else None

    def mean_loss(self, rows: Rows, loss: Loss, mask: BoolArray) -> FloatArray:
        """The weighted mean loss of the scores on some rows. NaN for a model that has no scores."""
        y, means = rows.y[mask], np.full(len(self), np.nan)
        for position, scores in enumerate(self.scores(rows)):
            if scores is not None:
                losses = loss(counting_refusals_wrong(scores[mask], y))[np.arange(len(y)), y]
                means[position] = np.average(losses, weights=rows.weights()[mask])
        return means

    def cells(self, rows: Rows, label: int, mask: BoolArray) -> Iterator[Cells]:
        """How the models rank some rows for a class, in batches. Models that have no scores are left out."""
        y, weight = rows.y[mask], rows.weights()[mask]
        for position, scores in enumerate(self.scores(rows)):
            if scores is not None:
                distinct, cell = np.unique(
                    -counting_refusals_wrong(scores[mask], y)[:, label], return_inverse=True
                )
                sizes: list[Array] = [
                    np.bincount(cell, weight * own)[:, None] for own in (y == label, y != label)
                ]
                yield Cells(slice(position, position + 1), distinct[:, None], *sizes)

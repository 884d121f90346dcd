"""The few questions that analyses ask of models, whatever their kind."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence
from typing import Any

import numpy as np

from var_widget.arrays import Array, BoolArray, IntArray
from var_widget.data.rows import Rows


class Family(ABC):
    """Some of a source's classifiers. Every answer has one value for each model held, in order."""

    classes: Array  # the labels, ascending; a class is a position in this array
    features: tuple[str, ...]
    layouts: Sequence[Sequence[str]]  # the names that an array's columns can have, by position
    total: int  # models in the source
    ranks: IntArray | None = None  # ascending positions in the source of the models held; None for all
    exact: bool = True  # whether `switched` is exact rather than an estimate
    traits: tuple[str, ...] = ()  # the columns that `trait` gives, such as n_leaves and objective

    def __len__(self) -> int:
        return self.total if self.ranks is None else len(self.ranks)

    def ranks_at(self, positions: IntArray) -> IntArray:
        return positions if self.ranks is None else self.ranks[positions]

    @property
    @abstractmethod
    def idle(self) -> Collection[str]:
        """The raw table's columns that are in none of `features`, since no model is given them."""

    @abstractmethod
    def take(self, positions: IntArray) -> "Family":
        """The models held at these ascending positions."""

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
    def tally(self, rows: Rows, hits: BoolArray, *, covered: bool = False) -> IntArray:
        """The number of rows i with `hits[class predicted for i, i]`, in a small unsigned type.

        With `covered`, rows for which the model needs a missing value do not count.
        """

    def tally_subsets(
        self, rows: Rows, hits: BoolArray, subsets: Sequence[IntArray], *, covered: bool = False
    ) -> Iterator[IntArray]:
        """`tally` on each subset in turn: the ascending positions of one or more rows."""
        for subset in subsets:
            mask = np.zeros(len(rows), bool)
            mask[subset] = True
            yield self.tally(rows.only(mask), hits[:, subset], covered=covered)

    @abstractmethod
    def weigh(self, rows: Rows, weights: Array) -> Array:
        """The sum over rows i of `weights[class predicted for i, i]`, in the weights' type."""

    @abstractmethod
    def votes(self, rows: Rows, positions: IntArray | None = None) -> IntArray:
        """[class, row]: how many of the models at these ascending positions predict that class."""

    @abstractmethod
    def switched(self, rows: Rows, features: Collection[str]) -> Array:
        """Of the n(n-1) ways to give a row these features from another row, how many are predicted wrong."""

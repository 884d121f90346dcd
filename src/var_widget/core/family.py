"""The few questions that analyses ask of models, whatever their kind."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from var_widget.arrays import Array, BoolArray, FloatArray, IntArray, chunks
from var_widget.core.conditional import Conditional
from var_widget.core.effects.backend import EffectsBackend, Target
from var_widget.core.effects.by_predictions import ByPredictions, Predictor
from var_widget.core.flips import flips_by_sums
from var_widget.core.value_range import ValueRange
from var_widget.data.quantity import RESIDUALS, Residual, is_quantity
from var_widget.data.rows import Rows, class_codes
from var_widget.data.schema import Schema
from var_widget.data.scores import Cells, Loss, Threshold, counting_refusals_wrong
from var_widget.data.tables import MissingCodes
from var_widget.scorecards.held import HeldCards
from var_widget.scorecards.scorecard import Scorecard
from var_widget.trees.bitsets import Bits, pack
from var_widget.trees.held import HeldTrees
from var_widget.trees.readable import ReadableModel
from var_widget.trees.tree import Tree

FEW = 32  # one model in this many, below which it is cheaper to score only those
MOST_ASKED = 200  # models that are called one by one while the user waits


@dataclass(frozen=True)
class ModelView:
    """What the tabs show of one model."""

    model: Any
    kind: str  # such as "LogisticRegression"
    label: str  # what messages call it
    tree: Tree | None = None  # the model, if it is a tree, which can be drawn and exported
    facts: Mapping[str, str] = field(default_factory=dict)  # or else its parameters
    scorecard: Scorecard | None = None  # the model, if it is a scorecard

    @property
    def readable(self) -> ReadableModel | None:
        """The model, if it has rules and exports."""
        return self.tree or self.scorecard

    def worded_for(self, splits: Collection[Rows]) -> "ModelView":
        """With rules that say "or missing" only of the columns that have gaps in these rows."""
        tree = self.tree and self.tree.worded_for(splits)
        scorecard = self.scorecard and self.scorecard.worded_for(splits)
        return replace(self, model=tree or scorecard or self.model, tree=tree, scorecard=scorecard)


@dataclass(frozen=True)
class Extreme:
    """A model at one end of a range of reliance, with its `switch_rise` and the weight of its errors."""

    index: int
    rise: float
    errors: float


class Family(ABC):
    """Some of a source's classifiers. Every answer has one value for each model held, in order.

    This is all that analyses and tabs know of models. A new family implements the abstract methods. The
    others work from its models' `predict` and `predict_proba`, or say that it lacks what they ask for.
    """

    classes: Array  # the labels, ascending; a class is a position in this array
    features: tuple[str, ...]
    layouts: Sequence[Sequence[str]]  # the names that an array's columns can have, by position
    total: int  # models in the source
    indices: IntArray | None = None  # of the models held, ascending; None for all
    exact: bool = True  # whether `switch_rise` is exact rather than an estimate
    traits: tuple[str, ...] = ()  # the columns that `trait` gives, such as n_leaves and objective
    threshold: Threshold | None = None  # None where each model predicts by its own rule
    missing_codes: MissingCodes = MissingCodes()
    schema: Schema | None = None  # where the models see a row only through these cuts
    searchable: bool = False  # whether `extremes` finds models in the whole source, held or not

    def __len__(self) -> int:
        return self.total if self.indices is None else len(self.indices)

    @property
    def is_quantity(self) -> bool:
        """Whether the models predict a number. They then have one class, whose score is that number."""
        return is_quantity(self.classes)

    def indices_at(self, positions: IntArray | None) -> IntArray:
        """The indices of the models at these positions, or of all that are held."""
        if positions is None:
            return np.arange(self.total) if self.indices is None else self.indices
        return positions if self.indices is None else self.indices[positions]

    def are_few(self, count: int) -> bool:
        """Whether to `take` this many models before asking about them, rather than ask about all."""
        return 0 < count * FEW < len(self)

    @property
    def idle(self) -> Collection[str]:
        """The raw table's columns that are in none of `features`, since no model is given them."""
        return ()

    def feature_of(self, rows: Rows) -> Mapping[str, str]:
        """The feature of each column of these rows that the models read."""
        return {feature: feature for feature in self.features}

    def answered(self, rows: Rows) -> Rows:
        """Without the rows that some model of the source refuses."""
        return rows

    @abstractmethod
    def take(self, positions: IntArray) -> "Family":
        """The models held at these ascending positions."""

    @abstractmethod
    def with_threshold(self, threshold: Threshold) -> "Family":
        """The same models, predicting by this threshold on their scores."""

    @abstractmethod
    def model(self, index: int) -> Any:
        """The source's model at this index, held or not: `predict`, `predict_proba`, `classes_`."""

    def describe(self, index: int) -> ModelView:
        model = self.model(index)
        return ModelView(model, type(model).__name__, f"model {index} ({type(model).__name__})")

    @abstractmethod
    def predictions(self, rows: Rows, index: int) -> IntArray:
        """The class that one of the source's models gives each row."""

    def best(self, k: int) -> IntArray | None:
        """The ascending indices of the source's k models of lowest objective, if it has one."""
        return None

    def ranking(self) -> IntArray | None:
        """A distinct number for each model held, lower for the better, where no one objective ranks them."""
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

    def says(self, rows: Rows) -> Bits:
        """[model, class, word]: the rows for which each model predicts each class. Ask it of few models."""
        labels = np.arange(len(self.classes))[:, None]
        return np.array([pack(self.predictions(rows, int(i)) == labels) for i in self.indices_at(None)])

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

        With weights, each way counts for what `Rows.swap_weights` gives it. For a quantity, it is the rise
        in the sum of squared errors.
        """

    def switch_rises(self, rows: Rows, sets: Sequence[Collection[str]]) -> Iterator[Array]:
        """`switch_rise` for each set of features, where a family can share work among them."""
        return (self.switch_rise(rows, features) for features in sets)

    def flips(self, before: Rows, after: Rows, label: int) -> Array:
        """The weight of the rows given this class in `after` but not in `before`, in the type of `tally`.

        They are the same rows, and `after` hides some features.
        """
        return flips_by_sums(self.sum_over, np.arange(len(self.classes)) == label, self.schema, before, after)

    def check(self, rows: Rows) -> None:
        """Put rows to every model now, so that a column that is absent or unreadable is named at once."""
        self.missing(rows)
        self.tally(rows, rows.is_class(len(self.classes)))

    # The questions about scores. A family overrides these answers where it has quicker ones.

    def scores(self, rows: Rows) -> Iterator[FloatArray | None]:
        """Each model's `predict_proba`, with NaN for a row that it refuses. None for a model without one."""
        for index in self.indices_at(None):
            model = self.model(int(index))
            if self.is_quantity:
                yield _as_scores(model, rows.table)
                continue
            yield model.predict_proba(rows.table) if hasattr(model, "predict_proba") else None

    def mean_loss(self, rows: Rows, loss: Loss, mask: BoolArray) -> FloatArray:
        """The weighted mean loss of the scores on some rows. NaN for a model that has no scores."""
        y, means = rows.y[mask], np.full(len(self), np.nan)
        for position, scores in enumerate(self.scores(rows)):
            if scores is not None:
                losses = loss(counting_refusals_wrong(scores[mask], y))[np.arange(len(y)), y]
                means[position] = np.average(losses, weights=rows.weights()[mask])
        return means

    def residual_sum(self, rows: Rows, of: Residual, mask: BoolArray) -> FloatArray:
        """For a quantity: the weighted sum of residuals on some rows. NaN for a model that refuses one."""
        assert rows.target is not None
        target, weight = rows.target[mask], rows.weights()[mask]
        values = (scores[mask, 0] for scores in self.scores(rows) if scores is not None)
        return np.array([weight @ RESIDUALS[of](target - predicted) for predicted in values])

    def values(self, rows: Rows, index: int) -> FloatArray:
        """For a quantity: what one of the source's models predicts for each row. NaN where it refuses."""
        return np.asarray(self.model(index).predict(rows.table), np.float64)

    def value_blocks(self, rows: Rows, size: int) -> Iterator[FloatArray]:
        """For a quantity: [model, row] the predictions for each `size` rows in turn. Ask it of few models.

        `size` is a whole number of bitset words.
        """
        values = [scores[:, 0] for scores in self.scores(rows) if scores is not None]
        return (np.array([each[part] for each in values]) for part in chunks(len(rows), size))

    def value_sum(self, rows: Rows, weight: Array, of: Callable[[FloatArray], Array]) -> Array:
        """For a quantity: the sum over rows i of `weight[i] * of(value predicted for i)`, in that type."""
        return np.array([weight @ of(scores[:, 0]) for scores in self.scores(rows) if scores is not None])

    def value_range(self, rows: Rows, positions: IntArray | None = None) -> ValueRange:
        """For a quantity: what the models at these ascending positions, one or more, predict for each row."""
        asked = self if positions is None else self.take(positions)
        return ValueRange.joined(ValueRange.of(each[:, 0]) for each in asked.scores(rows) if each is not None)

    def cells(self, rows: Rows, label: int, mask: BoolArray) -> Iterator[Cells]:
        """How the models index some rows for a class, in batches. Models that have no scores are left out."""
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

    def row_scores(
        self, row: Rows, label: int, positions: IntArray | None
    ) -> tuple[FloatArray, Array] | None:
        """The scores that some models give one row for a class, and how many give each. None if too slow."""
        if len(self if positions is None else positions) > MOST_ASKED:
            return None
        asked = self if positions is None else self.take(positions)
        found = np.array([scores[0, label] for scores in asked.scores(row) if scores is not None])
        return np.unique(found[~np.isnan(found)], return_counts=True)

    # The questions of the Effects, Importance and Structure tabs.

    def effects(self, rows: Rows, positions: IntArray | None, target: Target) -> EffectsBackend:
        """How the models at these ascending positions respond to features, on rows that are `answered`."""
        models = [self.predictor(int(index)) for index in self.indices_at(positions)]
        return ByPredictions(models, self.feature_of(rows), self.missing_codes, rows, target)

    def predictor(self, index: int) -> Predictor:
        view = self.describe(index)
        model, label = view.model, view.label
        classify = partial(_classify, model, self.classes, label)
        scores = partial(_as_scores, model) if self.is_quantity else getattr(model, "predict_proba", None)
        return Predictor((self, index), label, classify, scores)

    def extremes(
        self, rows: Rows, features: Sequence[Collection[str] | Conditional], by_ratio: bool
    ) -> Iterator[tuple[Extreme, Extreme] | None]:
        """If `searchable`: for each set of features, the source's models of least and greatest reliance."""
        raise NotImplementedError

    @property
    def has_trees(self) -> bool:
        return False

    def trees(self) -> HeldTrees:
        """If it `has_trees`: the decision trees among the models held."""
        raise NotImplementedError

    @property
    def has_scorecards(self) -> bool:
        return False

    def scorecards(self) -> HeldCards:
        """If it `has_scorecards`: the lines of the scorecards among the models held."""
        raise NotImplementedError


def _as_scores(model: Any, table: pd.DataFrame) -> FloatArray:
    return np.reshape(model.predict(table), (-1, 1))


def _classify(model: Any, classes: Array, label: str, table: pd.DataFrame) -> IntArray:
    return class_codes(model.predict(table), classes, f"The prediction of {label}")

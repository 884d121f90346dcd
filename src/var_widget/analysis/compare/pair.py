"""What two models say about each of the same rows."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np

from var_widget.analysis.compare.ties import Steps
from var_widget.analysis.metrics import Scorer, row_noun
from var_widget.arrays import Array, BoolArray, FloatArray, IntArray
from var_widget.core.family import Family, ModelView
from var_widget.data.rows import Rows
from var_widget.data.scores import Threshold
from var_widget.data.tables import MissingCodes
from var_widget.names import counted

ScoreKind = Literal["probability", "margin", "label", "value"]


@dataclass(frozen=True)
class Entrant:
    """A model to compare: one of the set's, or a reference."""

    key: int | str  # how the user asks for it: by its index, or by a reference's name
    name: str
    family: Family
    index: int  # in that family


@dataclass(frozen=True, eq=False)
class Side:
    """One model's answers. Scores are [row, class]. A quantity's one score is the predicted value."""

    key: int | str
    name: str
    view: ModelView
    predicted: IntArray  # negative for a row that the model refuses because a value is missing
    kind: ScoreKind
    score: FloatArray  # orders the rows; for labels, from 0 to 1
    expected: FloatArray  # can be averaged into a rate: the probability, or else 1 for the predicted class

    def on(self, rows: BoolArray) -> "Side":
        return replace(
            self, predicted=self.predicted[rows], score=self.score[rows], expected=self.expected[rows]
        )


@dataclass(frozen=True, eq=False)
class Pair:
    a: Side
    b: Side
    scorer: Scorer  # its mask leaves the rows that are compared
    rows: Rows  # only those
    subset: str | None  # their name, if they have one
    classes: Array
    columns: frozenset[str]  # the names under which the rows can hold what the models read
    missing: MissingCodes
    threshold: Threshold | None  # from which the models predict the positive label
    _steps: dict[tuple[str, int], Steps] = field(default_factory=dict, init=False, repr=False)

    @property
    def sides(self) -> dict[str, Side]:
        return {"a": self.a, "b": self.b}

    @property
    def y(self) -> IntArray:
        return self.rows.y

    @property
    def is_quantity(self) -> bool:
        return self.rows.target is not None

    def actual(self, label: int) -> Array:
        """For each row, whether it has the class, or its value of a quantity."""
        return self.y == label if self.rows.target is None else self.rows.target

    def residuals(self, key: str) -> FloatArray:
        """For a quantity: each row's actual value, less what model "a" or "b" predicts."""
        return self.actual(0) - self.sides[key].score[:, 0]

    @property
    def description(self) -> str:
        """Such as "12 test rows in sex=Female"."""
        text = counted(len(self.rows), row_noun(self.scorer.data))
        text += "" if self.scorer.mask is None else f" in {self.subset or 'a subset'}"
        return text + " (weighted)" * (self.rows.weight is not None)

    @cached_property
    def disagree(self) -> BoolArray:
        if not self.is_quantity:
            return self.a.predicted != self.b.predicted
        # Two leaves of the same rows can differ in the last digits of their mean.
        a, b = self.a.score[:, 0], self.b.score[:, 0]
        return np.abs(b - a) > 4 * np.spacing(np.maximum(np.abs(a), np.abs(b)))

    @cached_property
    def answered(self) -> BoolArray:
        return (self.a.predicted >= 0) & (self.b.predicted >= 0)

    @cached_property
    def is_scored(self) -> BoolArray:
        """The rows that have two scores, and that count for something."""
        return self.answered if self.rows.weight is None else self.answered & (self.rows.weight > 0)

    @cached_property
    def scored(self) -> "Pair":
        if (kept := self.is_scored).all():
            return self
        return replace(self, a=self.a.on(kept), b=self.b.on(kept), rows=self.rows.only(kept))

    def labels(self, predicted: IntArray) -> Array:
        labels = self.classes[predicted]
        return labels if (predicted >= 0).all() else np.where(predicted < 0, np.array(None), labels)

    def steps(self, key: str, label: int) -> Steps:
        if (key, label) not in self._steps:
            self._steps[key, label] = Steps.of(
                self.sides[key].score[:, label], self.y == label, self.rows.weight
            )
        return self._steps[key, label]


def pair_up(a: Entrant, b: Entrant, scorer: Scorer, subset: str | None, missing: MissingCodes) -> Pair:
    rows = scorer.rows if scorer.mask is None else scorer.rows.only(scorer.mask)
    sides = {each: _side(each, scorer, rows) for each in {a, b}}
    columns = frozenset(
        name for each in sides for names in (each.family.features, *each.family.layouts) for name in names
    )
    threshold = a.family.threshold or b.family.threshold
    pair = Pair(sides[a], sides[b], scorer, rows, subset, a.family.classes, columns, missing, threshold)
    if not pair.is_scored.any():
        raise ValueError(
            f"On each of the {pair.description}, {pair.a.name} or {pair.b.name} refuses a missing value. "
            "Choose other rows, or give the model an imputer."
        )
    return pair


def _side(entrant: Entrant, scorer: Scorer, rows: Rows) -> Side:
    key, name, family = entrant.key, entrant.name, entrant.family
    view, table = family.describe(entrant.index), rows.table
    model = view.model
    if family.is_quantity:
        values = family.values(scorer.rows, entrant.index)[scorer.included, None]
        return Side(key, name, view, np.where(np.isnan(values[:, 0]), -1, 0), "value", values, values)
    predicted = family.predictions(scorer.rows, entrant.index).astype(np.intp)
    predicted = predicted if scorer.mask is None else predicted[scorer.mask]
    if hasattr(model, "predict_proba"):
        shares = model.predict_proba(table)
        return Side(key, name, view, predicted, "probability", shares, shares)
    said = np.eye(len(family.classes))[predicted]
    if len(family.classes) == 2 and hasattr(model, "decision_function"):
        margin = np.ravel(model.decision_function(table))
        # Keeps the order, with the boundary at a half. A logistic curve would round large margins to 1.
        half = margin / (1 + np.abs(margin)) / 2
        score = np.column_stack([0.5 - half, 0.5 + half])
        return Side(key, name, view, predicted, "margin", score, said)
    return Side(key, name, view, predicted, "label", said, said)

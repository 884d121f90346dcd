"""What two models say about each of the same rows."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np

from var_widget.analysis.compare.ties import Steps
from var_widget.analysis.metrics import Scorer, row_noun
from var_widget.arrays import Array, BoolArray, FloatArray, IntArray
from var_widget.core.family import Family, ModelView
from var_widget.data.rows import Rows
from var_widget.data.tables import MissingCodes
from var_widget.names import counted

ScoreKind = Literal["probability", "margin", "label"]


@dataclass(frozen=True, eq=False)
class Part:
    """The rows to compare on: a split, or a subset of one."""

    split: Rows
    data: str  # the rows' name in the set
    mask: BoolArray | None = None
    subset: str | None = None  # the mask's name, if it has one

    @classmethod
    def of_scorer(cls, scorer: Scorer, subset: Any) -> "Part":
        return cls(scorer.rows, scorer.data, scorer.mask, subset if isinstance(subset, str) else None)

    @cached_property
    def rows(self) -> Rows:
        return self.split if self.mask is None else self.split.only(self.mask)

    @property
    def description(self) -> str:
        count = len(self.split) if self.mask is None else int(self.mask.sum())
        text = counted(count, row_noun(self.data))
        return text if self.mask is None else f"{text} in {self.subset or 'a subset'}"

    def of(self, values: Array) -> Array:
        """From values for the whole split, those of these rows."""
        return values if self.mask is None else values[self.mask]


@dataclass(frozen=True, eq=False)
class Side:
    """One model's answers. Scores are [row, class]."""

    index: int
    name: str
    view: ModelView
    predicted: IntArray  # negative for a row that the model refuses because a value is missing
    kind: ScoreKind
    score: FloatArray  # orders the rows, from 0 to 1
    expected: FloatArray  # can be averaged into a rate: the probability, or else 1 for the predicted class

    def on(self, rows: BoolArray) -> "Side":
        return replace(
            self, predicted=self.predicted[rows], score=self.score[rows], expected=self.expected[rows]
        )


@dataclass(frozen=True, eq=False)
class Pair:
    a: Side
    b: Side
    part: Part
    classes: Array
    columns: frozenset[str]  # the names under which the rows can hold what the models read
    missing: MissingCodes
    _steps: dict[tuple[str, int], Steps] = field(default_factory=dict, init=False, repr=False)

    @property
    def sides(self) -> dict[str, Side]:
        return {"a": self.a, "b": self.b}

    @property
    def y(self) -> IntArray:
        return self.part.rows.y

    @cached_property
    def disagree(self) -> BoolArray:
        return self.a.predicted != self.b.predicted

    @cached_property
    def answered(self) -> BoolArray:
        return (self.a.predicted >= 0) & (self.b.predicted >= 0)

    @cached_property
    def scored(self) -> "Pair":
        """On the rows that both models answer, since only those have two scores."""
        if self.answered.all():
            return self
        part = Part(self.part.rows, self.part.data, self.answered)
        return replace(self, a=self.a.on(self.answered), b=self.b.on(self.answered), part=part)

    def labels(self, predicted: IntArray) -> Array:
        labels = self.classes[predicted]
        return labels if (predicted >= 0).all() else np.where(predicted < 0, np.array(None), labels)

    def steps(self, key: str, label: int) -> Steps:
        if (key, label) not in self._steps:
            self._steps[key, label] = Steps.of(self.sides[key].score[:, label], self.y == label)
        return self._steps[key, label]


def pair_up(
    family: Family, a: int, b: int, names: Mapping[int, str], part: Part, missing: MissingCodes
) -> Pair:
    sides = {index: _side(family, index, names[index], part) for index in {a, b}}
    columns = frozenset(family.features).union(*family.layouts)
    pair = Pair(sides[a], sides[b], part, family.classes, columns, missing)
    if not pair.answered.any():
        raise ValueError(
            f"On each of the {part.description}, {pair.a.name} or {pair.b.name} refuses a missing value. "
            "Choose other rows, or give the model an imputer."
        )
    return pair


def _side(family: Family, index: int, name: str, part: Part) -> Side:
    view, table = family.describe(index), part.rows.table
    model = view.model
    predicted = part.of(family.predictions(part.split, index)).astype(np.intp)
    if hasattr(model, "predict_proba"):
        shares = model.predict_proba(table)
        return Side(index, name, view, predicted, "probability", shares, shares)
    said = np.eye(len(family.classes))[predicted]
    if len(family.classes) == 2 and hasattr(model, "decision_function"):
        margin = np.ravel(model.decision_function(table))
        # Keeps the order, with the boundary at a half. A logistic curve would round large margins to 1.
        half = margin / (1 + np.abs(margin)) / 2
        score = np.column_stack([0.5 - half, 0.5 + half])
        return Side(index, name, view, predicted, "margin", score, said)
    return Side(index, name, view, predicted, "label", said, said)

"""Effects as Python users get them: tables of partial dependence, and monotonicity columns."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from var_widget.analysis.columns import ColumnInfo, ColumnSpec
from var_widget.analysis.effects.study import effects_of
from var_widget.arrays import BoolArray, IntArray
from var_widget.core.effects.backend import Target
from var_widget.core.effects.lines import TOLERANCE, band
from var_widget.core.family import Family
from var_widget.data.rows import Rows, choose_class
from var_widget.names import listing, one_of

BAND_COLUMNS = pd.Index(["mean", "min", "max"])


def class_of(family: Family, positive: int | None, label: Any) -> int:
    """Above two classes none is assumed, since the table would not say which."""
    if family.is_quantity:
        if label is not None:
            raise ValueError("These models predict a quantity, which has no labels. Leave out label=.")
        return 0
    if label is None and positive is None:
        labels = listing(family.classes.tolist())
        raise ValueError(f"These models have {len(family.classes)} classes. Pass label= one of {labels}.")
    return choose_class(family.classes, positive, label)


def _read_by_models(family: Family, feature: Any) -> str:
    if str(feature) in family.idle:
        raise ValueError(
            f"No model of the set reads {feature!r}, so it has no effect. "
            "To let RashomonSet.fit test it, name it in thresholds=."
        )
    return one_of("feature", str(feature), family.features)


def partial_dependence(
    family: Family, rows: Rows, feature: Any, positions: IntArray | None, label: int, response: str, kind: str
) -> pd.DataFrame:
    given = feature if isinstance(feature, list | tuple) else [feature]
    names = [_read_by_models(family, each) for each in given]
    if not 1 <= len(set(names)) == len(names) <= 2:
        raise ValueError(f"Partial dependence is on one feature or two different ones, not {feature!r}.")
    target = Target.on(rows, label, one_of("response", response, ("label", "proba")) == "proba")
    individual = one_of("kind", kind, ("average", "individual")) == "individual"
    if individual and len(names) == 2:
        raise ValueError('kind="individual" is for one feature, not a pair.')

    answers = effects_of(family, rows, positions, target)
    first, *second = axes = [answers.axis(name) for name in names]
    index, levels = first.index.rename(first.feature), first.level_of_value
    if individual:
        lines = target.units.value(answers.row_lines(first).values())
        return pd.DataFrame(lines[levels].T, answers.rows.table.index, index)
    for other in second:
        index = pd.MultiIndex.from_product([index, other.index], names=names)
        levels = np.add.outer(levels * len(other), other.level_of_value).ravel()
    found = band(answers.model_lines(axes))
    values = target.units.value(np.column_stack([found.mean, found.low, found.high]))
    return pd.DataFrame(values[levels], index, BAND_COLUMNS)


def monotonicity_column(
    family: Family, rows: Rows, feature: Any, label: int, direction: str, on: str, response: str
) -> "Monotonicity":
    name = _read_by_models(family, feature)
    rising = one_of("direction", direction, ("increasing", "decreasing")) == "increasing"
    each_row = one_of("value for on=", on, ("rows", "average")) == "rows"
    by_score = one_of("response", response, ("label", "proba")) == "proba" or family.is_quantity
    axis = effects_of(family, rows, np.arange(1), Target(label)).axis(name)
    if not axis.n_ordered:
        raise ValueError(f"The values of {name!r} have no order, so nothing can rise or fall with them.")
    return Monotonicity(
        rows, name, tuple(family.classes.tolist()), label, rising, each_row, by_score, axis.note
    )


@dataclass(frozen=True)
class Monotonicity(ColumnSpec):
    rows: Rows
    feature: str
    classes: tuple[Any, ...]
    label: int
    rising: bool
    each_row: bool
    by_score: bool  # or else by the predicted label
    note: str  # on the values at which it is checked

    @property
    def info(self) -> ColumnInfo:
        shown, rising = self.classes[self.label], self.rising
        if self.by_score:
            whose = "every training row's" if self.each_row else "the training rows' mean"
            what = f"score for {shown!r}" if self.rows.target is None else "prediction"
            meaning = f"1 if {whose} {what} never {'falls' if rising else 'rises'}"
        elif self.each_row:
            meaning = f"1 if no training row {'loses' if rising else 'gains'} the prediction {shown!r}"
        else:
            meaning = (
                f"1 if the share of training rows predicted {shown!r} never {'falls' if rising else 'rises'}"
            )
        name = f"{self.feature}_{'increasing' if rising else 'decreasing'}" + "_on_average" * (
            not self.each_row
        )
        name += "_by_label" * (not self.by_score)
        # Of two classes, one rises where the other falls, so there too the name has to say which.
        name += f"[{shown}]" * (len(self.classes) > 2 or self.label != len(self.classes) - 1)
        return ColumnInfo(
            name, "Monotonicity", f"{meaning} as {self.feature} rises. {self.note}".strip(". "), "higher"
        )

    def compute(self, family: Family) -> BoolArray:
        target = Target.on(self.rows, self.label, self.by_score, or_label=True)
        answers = effects_of(family, self.rows, None, target)
        axis = answers.axis(self.feature)
        if self.each_row:
            return ~answers.ever_falls(axis, self.rising)
        order = slice(None, None, 1 if self.rising else -1)
        lines = answers.model_lines([axis])
        least = -TOLERANCE * lines.unit
        return lines.where(
            lambda block: np.diff(block[: axis.n_ordered][order], axis=0).min(axis=0, initial=0) >= least
        )

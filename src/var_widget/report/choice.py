"""The choice that a report is about, and how its numbers are written."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from var_widget import estimates
from var_widget.analysis.catalog import Score
from var_widget.analysis.columns import ColumnSpec
from var_widget.analysis.groups import Gap
from var_widget.arrays import BoolArray, IntArray
from var_widget.core.family import Family
from var_widget.model_table import ModelTable
from var_widget.rashomon import RashomonSet, table_of

FEWEST_ROWS = 10  # a figure that rests on fewer would be noise, and could give a row away
NO_VALUE = "–"
SHARES = {"acc", "balanced_acc", "recall", "precision", "fpr", "positive_rate", "worst_acc"}
GAPS_OF_SHARES = {"parity_gap", "odds_gap", "tpr_gap", "fpr_gap"}
IN_TARGET_UNITS = {"rmse", "mae", "mean_residual", "residual_gap", "mae_gap", "worst_mae"}


@dataclass(frozen=True, eq=False)
class Requirement:
    text: str
    passing: BoolArray  # by position: the models that meet it, whatever the other requirements say


@dataclass(frozen=True, eq=False)
class Choice:
    rs: RashomonSet  # at the threshold in use
    index: int
    requirements: Sequence[Requirement]
    stars: Sequence[int]
    notes: Mapping[int, str]
    file: str | None  # that the data or the models came from
    measure: Callable[[ColumnSpec], str]  # what the widget calls a score, such as "AUC"

    @property
    def table(self) -> ModelTable:
        return table_of(self.rs)

    @property
    def family(self) -> Family:
        return self.table.require_family("This")

    @cached_property
    def position(self) -> IntArray:
        return self.table.positions(self.index)

    @cached_property
    def model(self) -> Family:
        """The chosen model alone."""
        return self.family.take(self.position)

    @cached_property
    def eligible(self) -> BoolArray:
        """By position: the models that meet every requirement."""
        meets = np.ones(len(self.table), bool)
        for each in self.requirements:
            meets &= each.passing
        return meets

    @cached_property
    def main(self) -> str | None:
        """The test column by which models are ranked, unless the rows are too few to rank them."""
        column = estimates.main_score(self.table)
        return column if column and estimates.best(self.table, column) is not None else None

    @property
    def lacking(self) -> str | None:
        """Why no model can be scored, as a sentence."""
        if self.table.family is None:
            return "This does not apply, since only a table of the models' metrics was given."
        return None if self.table.splits else "This does not apply, since the models came without any rows."

    @property
    def rows_name(self) -> str:
        """Of the rows on which models are scored."""
        return rows_name(self.table.split)

    def name(self, index: int) -> str:
        own = self.table.name_of(index)
        return f"Model {index}" + (f" ({own})" if own else "")

    def noun(self, column: str) -> str:
        return self.measure(self.table.registry[column])

    def metric(self, column: str) -> str:
        spec = self.table.registry[column]
        return spec.gap if isinstance(spec, Gap) else spec.metric if isinstance(spec, Score) else ""

    def expected(self, index: int) -> float:
        """A model's expected value of the main score."""
        assert self.main is not None
        return float(estimates.expected_at(self.table, self.main, self.table.positions(index))[0])


def rows_name(data: str) -> str:
    return {"train": "training rows", "test": "test rows"}.get(data, f"rows of “{data}”")


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def number(metric: str, value: float) -> str:
    """A value of a metric or a gap, in its own unit."""
    if not np.isfinite(value):
        return NO_VALUE
    if metric in SHARES:
        return f"{value:.1%}"
    if metric in GAPS_OF_SHARES:
        return f"{100 * value:.1f} points"
    if metric in IN_TARGET_UNITS:
        return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"
    return f"{value:.3f}"


def amount(metric: str, difference: float) -> str:
    """The size of a difference between two values of a metric."""
    unit, size = "odds_gap" if metric in SHARES else metric, abs(difference)
    too_small = size < 0.0005 and metric not in IN_TARGET_UNITS
    return f"under {number(unit, 0.001)}" if too_small else number(unit, size)


def span(metric: str, low: float, high: float) -> str:
    if np.isnan([low, high]).any():
        return NO_VALUE
    return f"{number(metric, low).removesuffix(' points')} to {number(metric, high)}"

"""The data of one scorecard, which its descriptions and exports all read."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from var_widget.arrays import Array, FloatArray, IntArray
from var_widget.data.cuts import OPERATORS, Cut
from var_widget.scorecards.cards import Cards, as_amounts, class_scores
from var_widget.trees.cut_model import CutModel


@dataclass(eq=False, repr=False)
class Card(CutModel):
    """A `Scorecard` without its methods for users. Its schema has a cut for each line.

    For a quantity, `intercept` and `slope` are in its units, and `positive` and `cutoff` are 0.
    """

    positive: int  # the class whose risk rises with the total
    line_points: IntArray  # none is 0
    intercept: float  # the log odds at a total of 0
    slope: float  # and their rise with each point
    cutoff: int  # the least total that predicts the positive class

    def as_cards(self) -> Cards:
        lines = np.arange(len(self.line_points))
        return Cards(lines[None], self.line_points[None], np.array([self.intercept]), np.array([self.slope]))

    def shown(self, points: IntArray) -> Array:
        """Points as users see them: for a quantity, as amounts of it."""
        return as_amounts(points, self.slope) if self.is_quantity else points

    def scores_at(self, totals: IntArray) -> FloatArray:
        """[total, class]: the probabilities."""
        return class_scores(self.intercept + self.slope * totals, self.positive)

    def risks_at(self, totals: IntArray) -> FloatArray:
        return self.scores_at(totals)[:, self.positive]

    def lines_unlike(self, other: "Card") -> list[int]:
        """The places of the conditions that the other card lacks."""
        return [line for line, cut in enumerate(self.schema.cuts) if cut not in other.schema.cuts]

    def possible_totals(self) -> IntArray:
        """The totals that a row of raw values can have, ascending."""
        totals, cuts = np.zeros(1, np.int64), self.schema.cuts
        for column in {cut.column for cut in cuts}:
            own = [line for line, cut in enumerate(cuts) if cut.column == column]
            earned = np.array(_outcomes([cuts[line] for line in own])) @ self.line_points[own]
            totals = np.unique(totals[:, None] + earned)
        return totals


def _outcomes(cuts: Sequence[Cut]) -> list[list[bool]]:
    """The ways in which one value, or none, can pass and fail these cuts of its column."""
    named = {value for cut in cuts for _, value in cut.comparisons}
    numbers = [value for value in named if not isinstance(value, str)]
    beside = [np.nextafter(value, end) for value in numbers for end in (-np.inf, np.inf)]
    values = [*named, *beside, np.nan]  # NaN stands for a category that no cut names

    def meets(value: object, sign: str, bound: object) -> bool:
        comparable = sign in ("==", "!=") or not isinstance(value, str)
        return comparable and bool(OPERATORS[sign](value, bound))

    if len(numbers) == len(named):
        values.pop()
    present = [[all(meets(value, *each) for each in cut.comparisons) for cut in cuts] for value in values]
    return [*present, [cut.missing_passes for cut in cuts]]

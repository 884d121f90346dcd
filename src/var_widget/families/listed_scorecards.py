"""Scorecards that the user holds one by one, opened as a family."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from var_widget.data.schema import joined_schema
from var_widget.families.scorecards import ScorecardFamily
from var_widget.scorecards.cards import Cards
from var_widget.scorecards.scorecard import Scorecard


class ListedScorecards(ScorecardFamily):
    def __init__(self, listed: Sequence[Scorecard], features: Mapping[str, list[str]]) -> None:
        """The cards have the same classes, positive class and missing codes. `features` groups columns."""
        schema, first = joined_schema([card.schema for card in listed]), listed[0]
        number = {cut: position for position, cut in enumerate(schema.cuts)}
        tests, points = np.zeros((2, len(listed), max(len(card.line_points) for card in listed)), np.int64)
        for row, card in enumerate(listed):
            size = len(card.line_points)
            tests[row, :size], points[row, :size] = (
                [number[cut] for cut in card.schema.cuts],
                card.line_points,
            )
        cards = Cards(tests, points, *np.array([(card.intercept, card.slope) for card in listed]).T)
        cutoffs = np.array([card.cutoff for card in listed])
        super().__init__(cards, schema.grouped(features), first.classes_, first.positive, cutoffs)
        self._listed, self.layouts = [replace(card) for card in listed], first.layouts

    def model(self, index: int) -> Scorecard:
        return replace(self._listed[index], cutoff=int(self.source_cutoffs[index]))

"""The lines of all the scorecards in a set, with what it takes to say which they share."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from var_widget.arrays import Array, IntArray
from var_widget.data.schema import Schema, joined_schema


@dataclass(frozen=True, eq=False)
class HeldCards:
    """Each array has an entry for each line of each card."""

    schema: Schema
    positive: int  # the class that points count towards
    position: IntArray  # of the line's card, among all the models of its family
    cut: IntArray
    points: Array  # for a quantity, amounts of it

    @classmethod
    def join(cls, parts: Sequence["HeldCards"]) -> "HeldCards":
        """With one schema, so that they share their cuts, and with points towards the first part's class."""
        schema, positive = joined_schema([part.schema for part in parts]), parts[0].positive
        number = {cut: position for position, cut in enumerate(schema.cuts)}
        return cls(
            schema,
            positive,
            np.concatenate([part.position for part in parts]),
            np.concatenate([np.array([number[cut] for cut in part.schema.cuts])[part.cut] for part in parts]),
            np.concatenate([part.points if part.positive == positive else -part.points for part in parts]),
        )

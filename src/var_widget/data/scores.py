"""A model's scores, which are the probabilities that it gives the classes, and what follows from them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from var_widget.arrays import Array, FloatArray, IntArray

NO_CLASS = -1  # for a row that a model refuses because a value is missing

# From scores [..., class], the loss [..., class] of a row that has that class.
Loss = Callable[[FloatArray], FloatArray]


@dataclass(frozen=True)
class Threshold:
    """Of two classes, predict `label` where its score is at least `value`."""

    label: int
    value: float

    def classify(self, scores: FloatArray) -> IntArray:
        """The class for each of [..., class] the scores. A NaN score is a refusal."""
        score = scores[..., self.label]
        return np.where(np.isnan(score), NO_CLASS, np.where(score >= self.value, self.label, 1 - self.label))


@dataclass(frozen=True)
class Cells:
    """How some models rank the rows for one class. A cell is a set of rows that share a score.

    The arrays are [cell, model], from the highest score down. Cells may tie, and may be empty.
    """

    positions: slice | IntArray  # of the models
    score: Array  # or any numbers that are equal where the scores are
    positives: FloatArray  # the weight of the cell's rows that have the class
    negatives: FloatArray


def counting_refusals_wrong(scores: FloatArray, y: IntArray) -> FloatArray:
    """Scores [row, class] in which a refused row gives its own class no chance."""
    refused = np.isnan(scores[:, :1])
    if not refused.any():
        return scores
    others = y[:, None] != np.arange(scores.shape[1])
    return np.where(refused, others / max(scores.shape[1] - 1, 1), scores)

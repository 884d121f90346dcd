"""Two features at once: the mean prediction, and how far it is from the sum of their own effects."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from var_widget.arrays import FloatArray, IntArray, ratio
from var_widget.core.effects.axes import Axis
from var_widget.core.effects.backend import EffectsBackend
from var_widget.core.effects.lines import TOLERANCE, Lines, sample

ROWS_TO_GUESS_FROM = 2000


@dataclass(frozen=True)
class Pair:
    """Arrays are [level of the first feature, level of the second]. Means are over the weighted rows."""

    prediction: FloatArray
    interaction: FloatArray  # the prediction minus the additive one, with a mean of zero
    counts: IntArray
    h: float  # Friedman and Popescu's H: the interaction's standard deviation over the prediction's
    deviation: float  # the prediction's standard deviation


def pair(answers: EffectsBackend, first: Axis, second: Axis) -> Pair:
    shape = (len(first), len(second))
    prediction = answers.mean([first, second]).reshape(shape)
    cells = np.ravel_multi_index((first.level_of_row, second.level_of_row), shape)
    counts = np.bincount(cells, minlength=prediction.size).reshape(shape)
    weights = counts if first.weight is None else np.bincount(cells, first.weight, counts.size).reshape(shape)

    def centred(values: FloatArray) -> FloatArray:
        moved = values - np.average(values, weights=weights)
        return np.where(np.abs(moved) < TOLERANCE, 0.0, moved)

    interaction = centred(prediction - answers.mean([first])[:, None] - answers.mean([second]))
    part, whole = (
        float(np.average(each**2, weights=weights)) ** 0.5 for each in (interaction, centred(prediction))
    )
    return Pair(prediction, interaction, counts, part / whole if whole else 0.0, whole)


def likely_pairs(axes: Sequence[Axis], row_lines: Iterable[Lines]) -> list[tuple[str, str]]:
    """Pairs that may interact, likeliest first: each one's level explains the shape of the other's lines."""
    rows = sample(len(axes[0].level_of_row), ROWS_TO_GUESS_FROM)
    weight = np.ones(len(rows)) if axes[0].weight is None else axes[0].weight[rows]
    shares = ratio(weight, weight.sum(), undefined=0.0)
    members = [(axis.level_of_row[rows] == np.arange(len(axis))[:, None]) * shares for axis in axes]
    # Scaled so that the squares of `members @ shapes` add up to the variance between the levels.
    members = [ratio(each, np.sqrt(each.sum(axis=1, keepdims=True)), undefined=0.0) for each in members]
    explained = np.zeros((len(axes), len(axes)))
    for i, (axis, lines) in enumerate(zip(axes, row_lines, strict=True)):
        shapes = (axis.shape @ lines.values(rows)).T
        shapes -= shares @ shapes
        explained[i] = [np.linalg.norm(each @ shapes) for each in members]
    score = np.minimum(explained, explained.T)
    found = sorted(combinations(range(len(axes)), 2), key=lambda both: -score[both])
    return [(axes[i].feature, axes[j].feature) for i, j in found if score[i, j] > TOLERANCE]

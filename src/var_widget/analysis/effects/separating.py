"""The features that set each cluster of lines apart from the other clusters."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from var_widget.analysis.effects.clusters import Clusters
from var_widget.analysis.effects.study import Kind, Study
from var_widget.arrays import IntArray, ratio
from var_widget.core.effects.axes import Axis, interval_text, span_text
from var_widget.core.effects.lines import summarise

MOST_MARKS = 3
LEAST_GAP = {"rows": 0.1, "models": 0.005}


@dataclass(frozen=True)
class Mark:
    """For rows, the share whose feature meets `condition`. For models, the feature's importance."""

    feature: str
    condition: str
    inside: float
    outside: float


def separating(study: Study, kind: Kind, feature: str) -> list[list[Mark]]:
    """For each cluster of the feature's lines, its greatest differences from the rest."""
    clusters = study.clusters(kind, feature)
    if len(clusters.sizes) == 1:
        return [[]]
    if kind == "rows":
        # A row's line does not depend on its own value of the feature.
        found = [_by_rows(study.axis(other), clusters) for other in study.features if other != feature]
    else:
        members = [np.flatnonzero(clusters.of_line == each) for each in range(len(clusters.sizes))]
        found = [_by_models(study, other, members) for other in study.features]
    marks = [[each[cluster] for each in found] for cluster in range(len(clusters.sizes))]
    least = LEAST_GAP[kind] * (study.units.size if kind == "models" else 1)
    return [
        sorted((mark for mark in own if _gap(mark) >= least), key=_gap, reverse=True)[:MOST_MARKS]
        for own in marks
    ]


def _gap(mark: Mark) -> float:
    return abs(mark.inside - mark.outside)


def _by_rows(axis: Axis, clusters: Clusters) -> list[Mark]:
    """For each cluster, the run of ordered levels, or the single level, that it holds most in excess."""
    runs = [(a, b) for a in range(len(axis)) for b in range(a + 1, max(axis.n_ordered, a + 1) + 1)]
    first, stop = np.array(runs).T
    shape = (len(clusters.sizes), len(axis))
    cells = np.ravel_multi_index((clusters.of_line, axis.level_of_row), shape)
    counts = np.bincount(cells, axis.weight, shape[0] * shape[1]).reshape(shape)
    before = np.pad(counts.cumsum(axis=1), ((0, 0), (1, 0)))
    held, sizes = before[:, stop] - before[:, first], before[:, -1:]
    # A side with no weight has NaN for its shares, which makes no mark.
    inside, outside = ratio(held, sizes), ratio(held.sum(axis=0) - held, sizes.sum() - sizes)
    return [
        Mark(
            axis.feature, _condition(axis, *runs[best]), float(inside[each, best]), float(outside[each, best])
        )
        for each, best in enumerate((inside - outside).argmax(axis=1))
    ]


def _condition(axis: Axis, first: int, stop: int) -> str:
    if stop - first == 1:
        return axis.labels[first]
    if axis.numbers is not None:
        own = axis.numbers[(axis.level_of_row >= first) & (axis.level_of_row < stop)]
        return span_text(own.min(), own.max())
    return interval_text(axis.index[first], axis.index[stop - 1])


def _by_models(study: Study, feature: str, members: Sequence[IntArray]) -> list[Mark]:
    lines, axis = study.lines("models", feature), study.axis(feature)
    sizes = np.array([len(each) for each in members])
    variances = np.array([summarise(lines.some(each), axis).importance ** 2 for each in members])
    outside = np.maximum(sizes @ variances - sizes * variances, 0) / (sizes.sum() - sizes)
    importances = study.units.size * np.sqrt(np.column_stack([variances, outside]))
    return [Mark(feature, "", *both) for both in importances.tolist()]

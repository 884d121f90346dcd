"""Groups of lines of like shape. A sample proposes the groups; then every line joins the nearest."""

from dataclasses import dataclass

import numpy as np

from var_widget.arrays import FloatArray, IntArray, chunks
from var_widget.core.effects.axes import Axis
from var_widget.core.effects.lines import Lines, deviation, sample

MOST_CLUSTERS = 5
PROPOSERS = 400


@dataclass(frozen=True)
class Clusters:
    """The heaviest comes first."""

    of_line: IntArray
    sizes: IntArray
    shares: FloatArray  # of the lines, by weight
    means: FloatArray  # [cluster, level], of the lines moved to start at zero
    difference: float  # the distance of a line's cluster mean from the mean line, averaged over the lines


def cluster(lines: Lines, axis: Axis) -> Clusters:
    proposers = lines.at(sample(lines.count, PROPOSERS))
    centres = _centres((axis.shape @ (proposers - proposers[0]) / lines.unit).T)
    # The nearest centre c to a shape s is the one with the greatest c·s - c·c / 2.
    pull, handicap = centres @ axis.shape / lines.unit, np.vecdot(centres, centres)[:, None] / 2
    names = np.arange(len(centres), dtype=np.uint8)
    of_line = np.zeros(lines.count, np.uint8)
    sums, sizes = np.zeros((len(centres), len(axis))), np.zeros(len(centres), np.int64)
    weights = np.zeros(len(centres))
    for part, block in lines.blocks():
        moved = (block - block[0]).astype(np.float64)
        scores = pull @ moved - handicap
        of_line[part] = ((scores == scores.max(axis=0)) * names[:, None]).max(axis=0)
        members = of_line[part] == names[:, None]
        weighed, counts = (
            lines.weigh(members.astype(np.float64), part),
            [np.count_nonzero(each) for each in members],
        )
        sums += weighed @ moved.T
        sizes += counts
        weights += counts if lines.weight is None else weighed.sum(axis=1)
    order = np.argsort(-weights, kind="stable")
    kept = order[sizes[order] > 0]
    means, shares = sums[kept] / (weights[kept, None] * lines.unit), weights[kept] / lines.total
    difference = shares @ [deviation(mean - shares @ means, axis) for mean in means]
    renamed = np.argsort(order).astype(np.uint8)
    for part in chunks(lines.count):  # all at once, the bytes would be widened into eight times the memory
        of_line[part] = renamed.take(of_line[part])
    return Clusters(of_line, sizes[kept], shares, means, float(difference))


def _centres(shapes: FloatArray) -> FloatArray:
    """Ward's clusters of [line, level], as many as gives the best mean silhouette."""
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import pdist, squareform

    distances = pdist(shapes.round(10))
    if not distances.any():
        return shapes[:1]
    merges, square = linkage(distances, "ward"), squareform(distances)
    choices = [fcluster(merges, k, "maxclust") for k in range(2, MOST_CLUSTERS + 1)]
    best = max(choices, key=lambda labels: _silhouette(square, labels))
    return np.array([shapes[best == label].mean(axis=0) for label in np.unique(best)])


def _silhouette(distances: FloatArray, labels: IntArray) -> float:
    from sklearn.metrics import silhouette_score

    # It is undefined for one cluster, and where every line is alone.
    defined = 1 < len(np.unique(labels)) < len(labels)
    return float(silhouette_score(distances, labels, metric="precomputed")) if defined else 0.0

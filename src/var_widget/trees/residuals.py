"""Each leaf's sum of residuals, for trees of a quantity, without visiting every row for every leaf."""

import numpy as np

from var_widget.arrays import FloatArray, IntArray, chunks
from var_widget.data.quantity import RESIDUALS, Residual
from var_widget.trees.row_kinds import RowKinds

MOST_BLOCKS = 64
LEAST_LEAVES_A_BLOCK = 128


def residual_sums(
    kinds: RowKinds,
    literals: IntArray,
    values: FloatArray,
    target: FloatArray,
    weight: FloatArray,
    of: Residual,
) -> FloatArray:
    """For each leaf, the weighted sum over its rows of their residual from the leaf's value.

    Leaves of near values form a block. A row outside the block's range is as far from a leaf's value as it is
    from the range's end, plus the way from there. Both parts are positive, so no digits cancel, and the
    first can be summed by kind of row. Only the few rows inside the range are visited for each leaf.
    """
    counted, sums, order = np.flatnonzero(weight), np.empty(len(values)), np.argsort(values)
    counted = counted[np.argsort(target[counted])]
    target, weight, kind = target[counted], weight[counted], kinds.of_row[counted]
    powers = range(3 if of == "squared" else 2)
    for block in chunks(len(order), max(LEAST_LEAVES_A_BLOCK, -(-len(order) // MOST_BLOCKS))):
        leaves = order[block]
        low, high = values[leaves[[0, -1]]]
        start, stop = np.searchsorted(target, low), np.searchsorted(target, high, "right")
        outside = ((slice(start), low - target[:start]), (slice(stop, None), target[stop:] - high))
        moments = np.column_stack(
            [
                np.bincount(kind[rows], weight[rows] * far**power, len(kinds))
                for rows, far in outside
                for power in powers
            ]
        )
        inside = slice(start, stop)
        for part, reached in kinds.reach(literals[leaves]):
            own = values[leaves[part]]
            below, above = np.split((reached.astype(np.float64) @ moments).T, 2)
            total = _outside(above, high - own, of) + _outside(below, own - low, of) * (
                -1 if of == "signed" else 1
            )
            for rows in chunks(stop - start, max(1, (1 << 17) // len(own))):
                residuals = RESIDUALS[of](target[inside][rows] - own[:, None])
                total += np.where(reached[:, kind[inside][rows]], residuals, 0) @ weight[inside][rows]
            sums[leaves[part]] = total
    return sums


def _outside(moments: FloatArray, further: FloatArray, of: Residual) -> FloatArray:
    """From [power, leaf] the sums of the rows' distances to the range, those of distances `further` on."""
    if of == "squared":
        return moments[2] + further * (2 * moments[1] + further * moments[0])
    return moments[1] + further * moments[0]

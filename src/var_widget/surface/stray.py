"""How much of a drawn surface shows values that nothing near it has."""

import numpy as np

from var_widget.arrays import Array, FloatArray
from var_widget.surface.sites import Sites

NODES = 40  # along each axis, at which the surface is checked
_NEIGHBOURS = 8
_FAR = 0.25  # as a share of the range of the values


def stray_share(sites: Sites, x: FloatArray, y: FloatArray, values: Array, opacity: Array) -> float:
    """The share of the painted nodes, by opacity, whose value is far outside those of the nearest sites.

    The nodes are x by y, on axes from 0 to 1. `values` and `opacity` are [row, column].
    """
    rows, columns = np.nonzero(opacity)
    # Values that differ only by rounding are one colour.
    if not len(rows) or sites.value_axis.span <= 1e-12 * abs(sites.value_axis.high):
        return 0.0
    ranks = list(range(1, min(_NEIGHBOURS, len(sites)) + 1))
    near = sites.values[sites.tree.query(np.column_stack([x[columns], y[rows]]), ranks)[1]]
    drawn = sites.value_axis.unit(values[rows, columns])
    beyond = np.maximum(near.min(axis=1) - drawn, drawn - near.max(axis=1))
    far = beyond > _FAR * sites.value_range.span / sites.value_axis.span
    return float(np.average(far, weights=opacity[rows, columns]))

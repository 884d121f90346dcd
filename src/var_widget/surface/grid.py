"""A sum of kernels on a regular grid, at a small part of the cost of visiting every pair.

Away from its site a kernel is smooth. So the sum is computed on a grid twice as coarse (in the
same way), interpolated, and then put right in a window around each site. A site's window is as
wide as its weight demands, and where windows would cost more than the plain sum, that is used.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from var_widget.arrays import FloatArray, chunks
from var_widget.surface.solve import BLOCK, Radial

Indices = NDArray[np.intp]

_TOLERANCE = 5e-4  # the error that the sites in one place may add at one level, for values in 0..1
_ROUNDING = _TOLERANCE / 2  # the error that single precision may add
_MIDPOINT = np.array([3, -25, 150, 150, -25, 3]) / 256  # Lagrange's weights halfway along six nodes
_BEFORE = 2  # coarse nodes before the first fine one
_RADII = np.array([0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 128, 256, 1024, 4096])  # in coarse steps
_COARSEST = 24
_FEW_SITES = 32  # whose grid is quick in double precision


@dataclass(frozen=True)
class Ticks:
    """Evenly spaced nodes along one axis."""

    start: float
    step: float
    count: int

    def at(self, index: Indices) -> FloatArray:
        return self.start + self.step * index

    @property
    def nodes(self) -> FloatArray:
        return self.at(np.arange(self.count))

    @property
    def coarser(self) -> "Ticks":
        return Ticks(self.start - 2 * _BEFORE * self.step, 2 * self.step, _coarse_count(self.count))


@dataclass(frozen=True)
class _Windows:
    """Windows of one size, by their sites and their first fine nodes, which are even."""

    sites: Indices
    columns: Indices
    rows: Indices
    width: int
    height: int

    @property
    def cost(self) -> int:
        coarse = _coarse_count(self.width) * _coarse_count(self.height)
        return len(self.sites) * (self.width * self.height + coarse)


def kernel_grid(radial: Radial, points: FloatArray, weights: FloatArray, x: Ticks, y: Ticks) -> FloatArray:
    """The weighted sum of the kernel around every point, as [row, column]."""
    if len(points) <= _FEW_SITES:
        return _grid(radial, points, weights, x, y)
    corners = np.array([x.nodes[[0, -1]], y.nodes[[0, -1]]]).T
    distances = np.linspace(0, 1, 256) ** 2 * np.hypot(*np.ptp(np.vstack([points, corners]), axis=0))
    # Logarithms are several times as fast in single precision. It serves unless the weights are large.
    single = replace(radial, dtype=np.float32)
    with np.errstate(all="ignore"):
        rounding = np.abs(single(distances) - radial(distances)).max() * np.linalg.norm(weights)
        return _grid(single if rounding < _ROUNDING else radial, points, weights, x, y)


def _grid(radial: Radial, points: FloatArray, weights: FloatArray, x: Ticks, y: Ticks) -> FloatArray:
    if min(x.count, y.count) > _COARSEST:
        windows = list(_windows(replace(radial, dtype=np.float64), points, weights, x, y))
        saved = len(points) * (x.count * y.count - x.coarser.count * y.coarser.count)
        if 1.5 * sum(each.cost for each in windows) < saved:
            grid = _refine(_grid(radial, points, weights, x.coarser, y.coarser), x.count, y.count)
            for each in windows:
                _correct(grid, radial, points, weights, x, y, each)
            return grid
    nodes = np.stack(np.meshgrid(x.nodes, y.nodes), axis=-1).reshape(-1, 2)
    return radial.total(nodes, points, weights).reshape(y.count, x.count)


def _coarse_count(count: int) -> int:
    return (count + 1) // 2 + len(_MIDPOINT) - 1


@lru_cache(maxsize=64)
def _interpolation(count: int) -> csr_array:
    """The matrix that takes coarse nodes to `count` fine ones."""
    fine, taps = np.indices((count, len(_MIDPOINT)))
    shares = np.where(fine % 2, _MIDPOINT, taps == _BEFORE)
    used = shares != 0
    return csr_array((shares[used], (fine[used], (fine // 2 + taps)[used])), (count, _coarse_count(count)))


def _refine(coarse: FloatArray, width: int, height: int) -> FloatArray:
    """Interpolate [row, column, ...] to twice as many rows and columns."""
    for count in (width, height):
        turned = coarse.swapaxes(0, 1)
        coarse = (_interpolation(count) @ turned.reshape(len(turned), -1)).reshape(count, *turned.shape[1:])
    return coarse


def _error_beyond(radial: Radial, step: float) -> FloatArray:
    """The worst error of interpolating the kernel outside each radius, sampled in a few directions."""
    distance = step * (_RADII[:, None, None] + np.array([0, 0.25, 0.5, 0.75])[:, None])
    angle = np.linspace(0, np.pi / 2, 4)
    along, across = distance * np.cos(angle), distance * np.sin(angle)
    stencil = step * (np.arange(len(_MIDPOINT)) - _BEFORE - 0.5)
    nodes = radial(np.hypot(along[..., None] + stencil, across[..., None]))
    error = np.abs(nodes @ _MIDPOINT - radial(distance))
    # Far from the grid a growing kernel is so large that its rounding would pass for an error.
    error = np.maximum(error - 1e-15 * np.abs(nodes).max(axis=-1), 0).max(axis=(1, 2))
    return 2 * np.maximum.accumulate(error[::-1])[::-1]  # twice, for the two axes


def _windows(
    radial: Radial, points: FloatArray, weights: FloatArray, x: Ticks, y: Ticks
) -> Iterator[_Windows]:
    step = 2 * max(x.step, y.step)
    # The errors of sites that lie together add up, so they share the tolerance.
    side = int(min(1 / (3 * step), 128))
    cells = (points * side).astype(np.intp) @ np.array([1, side + 1])
    load = np.abs(weights) * np.bincount(cells)[cells]
    needed = (load[:, None] * _error_beyond(radial, step) > _TOLERANCE).sum(axis=1)
    for level in np.unique(needed[needed > 0]):
        sites = np.flatnonzero(needed == level)
        radius = step * _RADII[level] if level < len(_RADII) else np.inf
        columns, width, near_x = _spans(points[sites, 0], radius, x)
        rows, height, near_y = _spans(points[sites, 1], radius, y)
        near = near_x & near_y
        yield _Windows(sites[near], columns[near], rows[near], width, height)


def _spans(centres: FloatArray, radius: float, ticks: Ticks) -> tuple[Indices, int, NDArray[np.bool_]]:
    """Along one axis: each window's first node, their common length, and which of them meet the grid."""
    index, reach = (centres - ticks.start) / ticks.step, radius / ticks.step
    # The length has the parity of the grid, so a window with an even start can end on the last node.
    length = int(min(2 * np.ceil(reach - 1e-9) + 2 - ticks.count % 2, ticks.count))
    first = np.clip(2 * np.ceil((index - reach - 1) / 2), 0, ticks.count - length)
    return first.astype(np.intp), length, (index > -reach) & (index < ticks.count - 1 + reach)


def _correct(
    grid: FloatArray,
    radial: Radial,
    points: FloatArray,
    weights: FloatArray,
    x: Ticks,
    y: Ticks,
    windows: _Windows,
) -> None:
    """Within each window, replace its site's interpolated kernel by the exact one."""
    width, height = windows.width, windows.height
    for part in chunks(len(windows.sites), max(1, 2 * BLOCK // (width * height))):
        sites, left, bottom = windows.sites[part], windows.columns[part], windows.rows[part]
        columns, rows = left + np.arange(width)[:, None], bottom + np.arange(height)[:, None]
        exact = _patches(radial, points[sites], x.at(columns), y.at(rows))
        coarse_x = x.coarser.at(left // 2 + np.arange(_coarse_count(width))[:, None])
        coarse_y = y.coarser.at(bottom // 2 + np.arange(_coarse_count(height))[:, None])
        exact -= _refine(_patches(radial, points[sites], coarse_x, coarse_y), width, height)
        exact *= weights[sites]
        np.add.at(grid.reshape(-1), (rows[:, None] * x.count + columns).ravel(), exact.ravel())


def _patches(radial: Radial, centres: FloatArray, x: FloatArray, y: FloatArray) -> FloatArray:
    """The kernel around each centre on that centre's own nodes, as [row, column, centre]."""
    return radial(np.sqrt(((y - centres[:, 1]) ** 2)[:, None] + (x - centres[:, 0]) ** 2))

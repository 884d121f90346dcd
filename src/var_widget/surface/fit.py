"""Fitting a surface, and reading it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike, NDArray

from var_widget.arrays import Array, FloatArray
from var_widget.names import one_of
from var_widget.surface.grid import Ticks, kernel_grid
from var_widget.surface.kernels import KERNELS
from var_widget.surface.sites import Axis, Sites, make_sites
from var_widget.surface.smoothing import choose_smoothing, default_scale, ridges_for, sample_of
from var_widget.surface.solve import Radial, Solution, System
from var_widget.surface.stray import NODES, stray_share
from var_widget.surface.support import opacity
from var_widget.surface.threads import one_blas_thread

MAX_RESOLUTION = 4_000
_SCALES = (1e-6, 1e6)


@dataclass(frozen=True, eq=False)
class Surface:
    """A fitted surface, made by `fit_surface`.

    Attributes
    ----------
    kernel : str
        The kernel's name.
    smoothing, scale : float
        The amounts used, whether given or chosen.
    """

    kernel: str
    smoothing: float
    scale: float
    _sites: Sites = field(repr=False)
    _solution: Solution = field(repr=False)

    @property
    @one_blas_thread()
    def loo_error(self) -> float:
        """The root mean square error at each site of a fit to the others.

        The axes, the scale and the trend's terms are held fixed. It is NaN where the other sites cannot
        determine the trend, as with one site, or three under a plane.
        """
        return self._solution.loo_error * self._sites.value_axis.span

    def __call__(self, x: ArrayLike, y: ArrayLike) -> FloatArray:
        """The exact, unclamped surface at positions x and y, which broadcast together."""
        xs, ys = np.broadcast_arrays(np.asarray(x, dtype=np.float64), np.asarray(y, dtype=np.float64))
        at = np.column_stack([self._sites.x_axis.unit(xs.ravel()), self._sites.y_axis.unit(ys.ravel())])
        values = self._sites.value_axis
        return values.low + values.span * self._solution(at).reshape(xs.shape)

    @one_blas_thread()
    def grid(
        self, resolution: int, *, extent: Sequence[float] | None = None, clamp: bool = True
    ) -> FloatArray:
        """The surface on a square grid, within 0.5% of the value range of exact evaluation.

        Parameters
        ----------
        resolution : int
            Nodes along each axis, from 2 to 4,000.
        extent : (x0, x1, y0, y1), optional
            The first and last nodes; by default the bounding box of the data.
        clamp : bool
            Whether to keep the result within the range of the values.

        Returns
        -------
        ndarray
            [row, column], with y and x ascending.
        """
        sites, solution, values = self._sites, self._solution, self._sites.value_axis
        x_view, y_view = self._view(resolution, extent)
        x, y = _ticks(sites.x_axis, x_view, resolution), _ticks(sites.y_axis, y_view, resolution)
        grid = kernel_grid(solution.system.radial, sites.points, solution.weights, x, y)
        level, x_slope, y_slope, bowl = solution.coefficients
        grid += level + (x_slope + bowl * x.nodes) * x.nodes
        grid += ((y_slope + bowl * y.nodes) * y.nodes)[:, None]
        grid *= values.span
        grid += values.low
        if clamp:
            grid.clip(sites.value_range.low, sites.value_range.high, out=grid)
        shape = (resolution, resolution)
        return grid if grid.shape == shape else np.broadcast_to(grid, shape).copy()

    @one_blas_thread()
    def support(self, resolution: int, *, extent: Sequence[float] | None = None) -> NDArray[np.float32]:
        """Opacity on the nodes of `grid`: 1 at every site, fading to 0 where there is none."""
        nodes = []
        axes = self._sites.x_axis, self._sites.y_axis
        for axis, view in zip(axes, self._view(resolution, extent), strict=True):
            # Where all sites share a coordinate, only the view can give a halo its size.
            ruler = axis if axis.span else Axis(axis.low, axis.low + view.span)
            start, end = ruler.unit(np.array([view.low, view.high]))
            nodes.append(np.linspace(start, end, resolution))
        return opacity(self._sites, *nodes)

    def stray(self, grid: Array, support: Array, *, extent: Sequence[float] | None = None) -> float:
        """The share of a painted surface that is far from the values near it.

        A node is far if it lies beyond the values of its eight nearest sites by more than a
        quarter of the range of all values. Up to 40 × 40 nodes are checked, weighted by opacity.

        Parameters
        ----------
        grid, support : ndarray
            What `grid` and `support` gave for this extent, each at any resolution.
        extent : (x0, x1, y0, y1), optional
        """
        x_view, y_view = self._view(len(grid), extent)
        steps = np.unique(np.linspace(0, len(grid) - 1, NODES).round().astype(int))
        shares = steps / (len(grid) - 1)
        coarse = np.rint(shares * (len(support) - 1)).astype(int)
        x = self._sites.x_axis.unit(x_view.low + shares * x_view.span)
        y = self._sites.y_axis.unit(y_view.low + shares * y_view.span)
        return stray_share(self._sites, x, y, grid[np.ix_(steps, steps)], support[np.ix_(coarse, coarse)])

    def _view(self, resolution: int, extent: Sequence[float] | None) -> tuple[Axis, Axis]:
        if not isinstance(resolution, Integral) or not 2 <= resolution <= MAX_RESOLUTION:
            raise ValueError(
                f"resolution must be a whole number from 2 to {MAX_RESOLUTION:,}, not {resolution!r}."
            )
        if extent is None:
            return self._sites.x_axis, self._sites.y_axis
        ends = np.asarray(extent, dtype=np.float64)
        if ends.shape != (4,) or not np.isfinite(ends).all() or (ends[::2] > ends[1::2]).any():
            raise ValueError(
                f"extent must be four finite numbers (x0, x1, y0, y1), x0 <= x1 and y0 <= y1, not {extent!r}."
            )
        return Axis(*ends[:2]), Axis(*ends[2:])


def _ticks(axis: Axis, view: Axis, resolution: int) -> Ticks:
    """A view's nodes on an axis from 0 to 1. One is enough where they all coincide."""
    start, end = axis.unit(np.array([view.low, view.high]))
    return Ticks(start, (end - start) / (resolution - 1), resolution if end > start else 1)


def fit_surface(
    x: ArrayLike,
    y: ArrayLike,
    values: ArrayLike,
    *,
    kernel: str = "paper",
    smoothing: float | str = "auto",
    scale: float | None = None,
    counts: ArrayLike | None = None,
) -> Surface:
    """Fit a radial basis function surface to values at scattered positions.

    Parameters
    ----------
    x, y, values : array-like
        One finite number a point. Points at one position are merged into a site with their mean
        value. There may be up to 5,000 sites; `pool` reduces more.
    kernel : str
        A name in `KERNELS`.
    smoothing : "auto" or float
        0 interpolates, and the top of `SMOOTHING_RANGE` leaves little but a level or a plane.
        "auto" chooses from 0.001 to 1000 by leave-one-out error.
    scale : float, optional
        The length at which r = 1, with each axis scaled to 0..1. It can be from 1e-6 to 1e6.
    counts : array-like, optional
        How many models each point stands for; by default one.

    Returns
    -------
    Surface
        Call it at positions, or ask for its `grid`.

    Notes
    -----
    An amount of smoothing means about the same under every kernel: on 64 evenly scattered sites, `s` keeps
    1 / (1 + s) of the degrees of freedom. "auto" penalises a surface that leaves the range of the values by
    more than a quarter of it in the bounding box. Above 256 sites it compares the amounts on 64 clumps of
    four neighbours, spread over the data. The fit and `loo_error` always use every site.

    With `smoothing=0`, `linear`, `thin_plate` and `cubic` equal SciPy's `RBFInterpolator` on the scaled
    sites. Close sites with different values then make the smoother kernels swing far outside the range of the
    values. Where sites are too close for floating point to pass through both, a very small ridge is added.

    Examples
    --------
    >>> surface = fit_surface([0, 1, 0, 1], [0, 0, 1, 1], [2, 3, 3, 4], smoothing=0)
    >>> round(float(surface(0.5, 0.5)), 6)
    3.0
    """
    one_of("kernel", kernel, KERNELS)
    if scale is not None and not (isinstance(scale, Real) and _SCALES[0] <= scale <= _SCALES[1]):
        raise ValueError(
            f"scale must be None or a number from {_SCALES[0]:g} to {_SCALES[1]:g}, not {scale!r}."
        )
    amount = _amount(smoothing)
    sites = make_sites(x, y, values, counts)
    return _fit(sites, sample_of(sites), kernel, amount, scale)


@dataclass(frozen=True, eq=False)
class Thumbnail:
    """One kernel's clamped grid, its leave-one-out error, and the smoothing that it used."""

    grid: FloatArray
    loo_error: float
    smoothing: float


def kernel_gallery(
    x: ArrayLike,
    y: ArrayLike,
    values: ArrayLike,
    counts: ArrayLike | None = None,
    *,
    smoothing: float | str = "auto",
    resolution: int = 64,
    extent: Sequence[float] | None = None,
) -> dict[str, Thumbnail]:
    """What `fit_surface` and `Surface.grid` give for each name in `KERNELS`.

    It returns a dict by name, whose values have `grid`, `loo_error` and `smoothing`.
    The sites, their distances and the sample that chooses the smoothing are found once.
    """
    amount = _amount(smoothing)
    sites = make_sites(x, y, values, counts)
    sample = sample_of(sites)
    surfaces = (_fit(sites, sample, name, amount, None) for name in KERNELS)
    return {
        each.kernel: Thumbnail(each.grid(resolution, extent=extent), each.loo_error, each.smoothing)
        for each in surfaces
    }


def _amount(smoothing: object) -> float | None:
    """The smoothing asked for, or None to choose one."""
    if isinstance(smoothing, str) and smoothing == "auto":
        return None
    if isinstance(smoothing, Real) and 0 <= float(smoothing) <= 1e100:
        return float(smoothing)
    raise ValueError(f"smoothing must be 'auto' or a number from 0 to 1e100, not {smoothing!r}.")


@one_blas_thread()
def _fit(sites: Sites, sample: Sites, name: str, smoothing: float | None, scale: float | None) -> Surface:
    kernel, interpolate = KERNELS[name], smoothing == 0
    radial = Radial(kernel, float(scale or default_scale(kernel, sites, interpolate=interpolate)))
    system = System(sites, radial, interpolate=interpolate)
    if smoothing is None:
        smoothing = choose_smoothing(system if sample is sites else System(sample, radial))
    ridge = float(ridges_for(radial, np.array(smoothing)))
    return Surface(name, smoothing, radial.scale, sites, Solution(system, ridge))

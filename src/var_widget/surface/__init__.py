"""A smooth picture of values scattered over a plane, by radial basis functions.

A surface is made in four steps:

1. Points at one position are merged into a *site* with their mean value. A site weighs 1 + ln(count) in the
   fit, because models at one position tend to be near copies.
2. Each axis is mapped to 0..1, so units do not matter. If all sites share a coordinate, the surface is
   constant along that axis.
3. A simple trend and a weighted kernel around each site are fitted, with a ridge penalty. For n sites this
   holds about 20 n² bytes, and its time grows as n³.
4. `Surface.grid` interpolates from coarser grids, and corrects the result near each site.
"""

from var_widget.surface.fit import Surface, Thumbnail, fit_surface, kernel_gallery
from var_widget.surface.kernels import KERNELS, Kernel
from var_widget.surface.sites import MAX_SITES, pool
from var_widget.surface.smoothing import SMOOTHING_RANGE

__all__ = [
    "KERNELS",
    "MAX_SITES",
    "SMOOTHING_RANGE",
    "Kernel",
    "Surface",
    "Thumbnail",
    "fit_surface",
    "kernel_gallery",
    "pool",
]

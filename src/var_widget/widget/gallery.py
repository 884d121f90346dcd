"""The current view under every kernel, and under several amounts of smoothing."""

from functools import partial

import numpy as np

from var_widget.surface import SMOOTHING_RANGE, Thumbnail, fit_surface, kernel_gallery
from var_widget.widget import encode
from var_widget.widget.messages import GalleryData, PreviewData
from var_widget.widget.scene import Scene, sites

SIDE = 64
SMOOTHINGS: tuple[str | float, ...] = (
    "auto",
    0,
    *(float(f"{each:.1g}") for each in np.geomspace(*SMOOTHING_RANGE, 7)[1:]),
)


def kernel_previews(scene: Scene) -> dict[str | float, Thumbnail]:
    view, picture = scene.view, scene.picture
    found = kernel_gallery(
        *sites(picture.marks), smoothing=view.smoothing, resolution=SIDE, extent=picture.extent
    )
    return dict(found.items())


def smoothing_previews(scene: Scene) -> dict[str | float, Thumbnail]:
    x, y, values, counts = sites(scene.picture.marks)
    found = {}
    for amount in SMOOTHINGS:
        fitted = fit_surface(x, y, values, kernel=scene.view.kernel, smoothing=amount, counts=counts)
        grid = fitted.grid(SIDE, extent=scene.picture.extent)
        found[amount] = Thumbnail(grid, fitted.loo_error, fitted.smoothing)
    return found


def gallery(scene: Scene, trait: str) -> tuple[GalleryData, list[bytes]]:
    """A preview for each value of the trait. The buffers are their opacity, and then each one's levels."""
    if trait not in ("kernel", "smoothing"):
        raise ValueError("The browser asked for previews of neither kernels nor smoothing.")
    if scene.surface is None:
        raise ValueError("This view has no surface to preview. Colour it by a column of numbers.")
    extent = scene.picture.extent
    support = scene.surface.support(SIDE, extent=extent)
    found = kernel_previews(scene) if trait == "kernel" else smoothing_previews(scene)
    # Every preview has the same sites, so the surface on show can measure them all.
    stray = partial(scene.surface.stray, support=support, extent=extent)
    images = [
        encode.image(each.grid, support, extent, each.smoothing, stray(each.grid)) for each in found.values()
    ]
    previews = [
        PreviewData(
            value=value,
            error=encode.plain(each.loo_error),
            low=image["low"],
            step=image["step"],
            stray=image["stray"],
        )
        for (value, each), image in zip(found.items(), images, strict=True)
    ]
    buffers = [images[0]["support"], *(image["levels"] for image in images)]
    return GalleryData(resolution=SIDE, previews=previews), buffers

"""The colour scales of js/colors.ts, as evenly spaced stops, for the still picture."""

import numpy as np
from PIL import ImageColor

from var_widget.arrays import Array

STOPS = {
    "blue_red": "4575b4 86b6d6 cbe5ea fdf3ae fdc778 f6844e d73027",
    "spectral": "5e4fa2 4288b5 69bda9 a9dda2 e0f3a1 fbf8b0 fedd8d fcac63 f0704a d13c4b 9e0142",
    "viridis": "440154 482475 414487 355f8d 2a788e 21918c 22a884 44bf70 7ad151 bddf26 fde725",
    "plasma": "0d0887 41049d 6a00a8 8f0da4 b12a90 cc4778 e16462 f2844b fca636 fcce25 f0f921",
    "inferno": "000004 160b39 420a68 6a176e 932667 bc3754 dd513a f37819 fca50a f6d746 fcffa4",
    "magma": "000004 140e36 3b0f70 641a80 8c2981 b73779 de4968 f7705c fe9f6d fecf92 fcfdbf",
    "cividis": "002051 0a326a 2b446e 4d566d 696970 7f7c75 948f78 ada476 caba6a ead156 fdea45",
    "turbo": "23171b 4b4ccb 3987f9 26bce1 2ee5ae 57fb7a 95fb51 d3e436 feb927 ff821d e54813 af1a06 900c00",
}
CATEGORIES = "14a89a f08a1c 9b66dd d9c00c a5744a 5aad2f 3585e0 e5484d e05fc0"
NO_COLOR = "a3a9b3"


def rgb(stops: str) -> Array:
    return np.frombuffer(bytes.fromhex(stops), np.uint8).reshape(-1, 3)


def domain(ends: tuple[float | None, float | None], least: float, greatest: float) -> tuple[float, float]:
    """The values at the ends of the scale, as `domainOf` in js/colors.ts chooses them."""
    low, high = ends
    length = greatest - least or abs(low or high or 1)
    if low is None:
        return (least, greatest) if high is None else (least if least < high else high - length, high)
    return low, high if high is not None else greatest if greatest > low else low + length


def ramp(colormap: str | list[str], size: int) -> Array:
    """This many colours, from one end of the scale to the other."""
    try:
        stops = (
            rgb(STOPS[colormap])
            if isinstance(colormap, str)
            else np.array([ImageColor.getrgb(each)[:3] for each in colormap])
        )
    except ValueError:
        # CSS has forms that Pillow cannot read. The picture's own legend keeps it true.
        stops = rgb(STOPS["blue_red"])
    places = np.linspace(0, len(stops) - 1, size)
    return np.column_stack([np.interp(places, np.arange(len(stops)), channel) for channel in stops.T])

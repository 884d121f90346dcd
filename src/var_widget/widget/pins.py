"""Pinned views: small pictures that stay while the plot moves on, and the difference of two."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from var_widget.arrays import BoolArray, FloatArray
from var_widget.surface import KERNELS, Surface
from var_widget.widget import encode
from var_widget.widget.filters import describe_filter
from var_widget.widget.layout import Layout, tally_models
from var_widget.widget.marks import Extent, Marks, find_marks
from var_widget.widget.messages import AxisData, PinData, SurfaceData
from var_widget.widget.scene import Scene, build_scene, columns_of, models_on
from var_widget.widget.settings import Style, View

# All the pins and their difference together stay under half a megabyte.
PIN_MARKS = 1_500
PIN_MARKS_BYTES = 48_000
PIN_RESOLUTION = 96
PIN_SUPPORT = 64


@dataclass(frozen=True, eq=False)
class Pin:
    views: tuple[View, ...]  # two for a difference
    shown: BoolArray | None
    layout: Layout
    marks: Marks
    surface: Surface | None
    data: PinData

    def models_on(self, spots: BoolArray) -> BoolArray:
        return models_on(self.layout, self.shown, spots & (self.marks.of_spot < len(self.marks.x)))


def build_pins(scene: Scene, style: Style, old: tuple[Pin, ...], stale: Collection[str]) -> tuple[Pin, ...]:
    """The pinned views in order, and then their difference. Old ones are kept where they still hold."""
    sound = [pin for pin in old if not any(columns_of(view) & set(stale) for view in pin.views)]

    def kept(*views: View) -> Pin | None:
        return next((pin for pin in sound if pin.views == views), None)

    views = [View(**fields) for fields in style.pinned]
    pins = [kept(view) or _pin(scene, view) for view in views]
    if style.pinned_difference is not None:
        a, b = style.pinned_difference
        pins.append(kept(views[a], views[b]) or _difference(scene, pins[a], pins[b]))
    return tuple(pins)


def _pin(main: Scene, view: View) -> Pin:
    scene = build_scene(main.rs, replace(view, resolution=main.view.resolution), main)
    extent, fitted = scene.picture.extent, scene.surface
    marks = find_marks(scene.layout, scene.tally, extent, PIN_MARKS)
    data = PinData(
        caption=_caption(view, fitted is not None),
        marks=encode.marks(scene.rs, view, marks, extent, PIN_MARKS_BYTES),
        surface=None
        if fitted is None
        else _image(fitted.grid(PIN_RESOLUTION, extent=extent), extent, fitted),
    )
    return Pin((view,), scene.shown, replace(scene.layout, codes={}), marks, fitted, data)


def _difference(main: Scene, a: Pin, b: Pin) -> Pin:
    """One surface less the other, under the models that both show, each with its own difference."""
    rs, first, second = main.rs, a.views[0], b.views[0]
    shown = b.shown if a.shown is None else a.shown if b.shown is None else a.shown & b.shown
    with np.errstate(invalid="ignore"):
        values = np.subtract(rs.numbers(first.color), rs.numbers(second.color), dtype=float)
    x0, x1, y0, y1 = zip(a.data["marks"]["extent"], b.data["marks"]["extent"], strict=True)
    extent = min(x0), max(x1), min(y0), max(y1)
    marks = find_marks(a.layout, tally_models(a.layout, values, shown), extent, PIN_MARKS)
    drawn = encode.marks(rs, first, marks, extent, PIN_MARKS_BYTES)
    drawn["colorAxis"] = AxisData(name=f"{first.color} \N{MINUS SIGN} {second.color}", categories=None)
    image = None
    if a.surface is not None and b.surface is not None:
        grid = a.surface.grid(PIN_RESOLUTION, extent=extent) - b.surface.grid(PIN_RESOLUTION, extent=extent)
        image = _image(grid, extent, a.surface, b.surface)
    data = PinData(caption="", marks=drawn, surface=image)
    return Pin((first, second), shown, a.layout, marks, None, data)


def _image(grid: FloatArray, extent: Extent, *surfaces: Surface) -> SurfaceData:
    support = np.min([each.support(PIN_SUPPORT, extent=extent) for each in surfaces], axis=0)
    return encode.image(grid, support, extent, surfaces[0].smoothing)


def _caption(view: View, has_surface: bool) -> str:
    """What tells this view from another, besides the names on its axes."""
    parts = [] if view.max_models is None else [f"best {view.max_models:,}"]
    parts += filter(None, (describe_filter(name, limit) for name, limit in view.filters.items()))
    parts = parts or ["all models"]
    if has_surface:
        parts.append(f"{KERNELS[view.kernel].label} kernel")
        parts += [] if view.smoothing == "auto" else [f"smoothing {view.smoothing:g}"]
    return " · ".join(parts)

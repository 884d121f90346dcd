"""Pinned views: small pictures that stay while the plot moves on, and the difference of two."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
from scipy.ndimage import map_coordinates

from var_widget.arrays import BoolArray, FloatArray
from var_widget.surface import KERNELS, Surface
from var_widget.widget import encode
from var_widget.widget.filters import describe_filter
from var_widget.widget.layout import Layout, tally_models
from var_widget.widget.marks import Extent, Marks, find_marks
from var_widget.widget.messages import AxisData, PinData
from var_widget.widget.scene import Scene, build_scene, is_stale, models_on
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
    sound = [pin for pin in old if not any(is_stale(v, scene.view, scene.table, stale) for v in pin.views)]
    threshold = scene.view.threshold
    sound = [replace(pin, views=tuple(replace(v, threshold=threshold) for v in pin.views)) for pin in sound]

    def kept(*views: View) -> Pin | None:
        return next((pin for pin in sound if pin.views == views), None)

    views = [View(**fields, threshold=threshold) for fields in style.pinned]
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
        marks=encode.marks(scene.table, view, marks, extent, PIN_MARKS_BYTES),
        surface=None if fitted is None else encode.surface(fitted, PIN_RESOLUTION, extent, PIN_SUPPORT),
    )
    return Pin((view,), scene.shown, replace(scene.layout, codes={}), marks, fitted, data)


def _difference(main: Scene, a: Pin, b: Pin) -> Pin:
    """One surface less the other, under the models that both show."""
    table, first, second = main.table, a.views[0], b.views[0]
    shown = b.shown if a.shown is None else a.shown if b.shown is None else a.shown & b.shown
    x0, x1, y0, y1 = zip(a.data["marks"]["extent"], b.data["marks"]["extent"], strict=True)
    extent = min(x0), max(x1), min(y0), max(y1)
    with np.errstate(invalid="ignore"):
        values = np.subtract(table.numbers(first.color), table.numbers(second.color), dtype=float)
    marks = find_marks(a.layout, tally_models(a.layout, values, shown), extent, PIN_MARKS)
    name, image = f"{first.color} \N{MINUS SIGN} {second.color}", None
    if a.surface is not None and b.surface is not None:
        grid = a.surface.grid(PIN_RESOLUTION, extent=extent) - b.surface.grid(PIN_RESOLUTION, extent=extent)
        support = np.minimum(*(each.support(PIN_SUPPORT, extent=extent) for each in (a.surface, b.surface)))
        stray = max(pin.data["surface"]["stray"] for pin in (a, b) if pin.data["surface"])
        image = encode.image(grid, support, extent, a.surface.smoothing, stray)
        # Only two colours of the same models under the same fit differ as the models' own values do.
        if first.color == second.color or replace(first, color=second.color) != second:
            marks = _read_off(grid, extent, marks)
            name = f"difference in fitted {first.color}" if first.color == second.color else f"fitted {name}"
    drawn = encode.marks(table, first, marks, extent, PIN_MARKS_BYTES)
    drawn["colorAxis"] = AxisData(name=name, title=name, categories=None)
    data = PinData(caption=_contrast(first, second), marks=drawn, surface=image)
    return Pin((first, second), shown, a.layout, marks, None, data)


def _read_off(grid: FloatArray, extent: Extent, marks: Marks) -> Marks:
    """The marks, each with the value of the grid at its place."""
    x0, x1, y0, y1 = extent
    places = np.array([(marks.y - y0) / (y1 - y0), (marks.x - x0) / (x1 - x0)]) * (len(grid) - 1)
    values, count = map_coordinates(grid, places, order=1, mode="nearest"), marks.tally.count
    return replace(
        marks, tally=replace(marks.tally, colored=count, total=values * count, low=values, high=values)
    )


def _models(view: View) -> str:
    limits = [] if view.max_models is None else [f"best {view.max_models:,}"]
    limits += filter(None, (describe_filter(name, limit) for name, limit in view.filters.items()))
    return " · ".join(limits) or "all models"


def _parts(view: View) -> tuple[str, str, str]:
    """In words: which models a view shows, its kernel and its smoothing."""
    amount = "auto" if view.smoothing == "auto" else f"{view.smoothing:g}"
    return _models(view), f"{KERNELS[view.kernel].label} kernel", f"smoothing {amount}"


def _caption(view: View, has_surface: bool) -> str:
    """What tells this view from another, besides the names on its axes."""
    return " · ".join(_parts(view)[: 1 if not has_surface else 2 if view.smoothing == "auto" else 3])


def _contrast(first: View, second: View) -> str:
    """What two views differ in, such as "(n_leaves ≤ 3) − (all models)"."""
    pairs = zip((first.color, *_parts(first)), (second.color, *_parts(second)), strict=True)
    sides = zip(*(pair for pair in pairs if pair[0] != pair[1]), strict=True)
    return " \N{MINUS SIGN} ".join(f"({' · '.join(side)})" for side in sides) or "the same view twice"

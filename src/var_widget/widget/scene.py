"""A view of a set, computed: what is shown, where it lies, its marks and its surface."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from var_widget.arrays import Array, BoolArray, Positions, look_up
from var_widget.model_table import ModelTable
from var_widget.rashomon import RashomonSet, table_of
from var_widget.surface import Surface, fit_surface, pool
from var_widget.widget import encode
from var_widget.widget.brush import Shape
from var_widget.widget.filters import Histogram, histogram, shown_models
from var_widget.widget.layout import Layout, Tally, known_codes, lay_out, tally_models
from var_widget.widget.marks import Extent, Marks, find_marks, frame
from var_widget.widget.messages import MarksData, SurfaceData
from var_widget.widget.reference_marks import reference_marks
from var_widget.widget.settings import OPEN, View

MOST_SITES = 1000
POOLED_SITES = 400  # a pooled surface shows a trend, and the cost of a fit is cubic


@dataclass(frozen=True, eq=False)
class Picture:
    """The marks and the surface over one extent, and their form for the browser."""

    extent: Extent
    marks: Marks
    marks_data: MarksData
    surface_data: SurfaceData | None


@dataclass(frozen=True, eq=False)
class Scene:
    rs: RashomonSet
    view: View
    shown: BoolArray | None  # None when nothing is hidden
    left: dict[str, int]  # models left by each filter, with `max_models` and those before it
    layout: Layout
    tally: Tally  # of each spot
    surface: Surface | None
    picture: Picture
    histograms: dict[str, Histogram]

    @property
    def table(self) -> ModelTable:
        return table_of(self.rs)

    @cached_property
    def shown_count(self) -> int:
        return len(self.rs) if self.shown is None else int(np.count_nonzero(self.shown))

    def models_on(self, spots: BoolArray) -> BoolArray:
        """The drawn models that lie on these spots."""
        return models_on(self.layout, self.shown, spots & (self.tally.count > 0))

    def brushed(self, shape: Shape) -> BoolArray:
        return self.models_on(shape(self.layout.x, self.layout.y))

    def only_shown(self, positions: Positions) -> Positions:
        return only_shown(self.shown, positions)

    def hides_as(self, other: "Scene") -> bool:
        """Whether both have the same limits, and those let the same models through."""
        if self.shown is None or other.shown is None or self.shown is other.shown:
            return self.shown is other.shown
        one, two = ((each.view.max_models, _limits(each.view)) for each in (self, other))
        return one == two and np.array_equal(self.shown, other.shown)

    def zoomed(self, extent: Extent) -> Picture:
        """A finer picture of a part. Marks that are already complete are not made again."""
        marks, data = self.picture.marks, self.picture.marks_data
        if not data["complete"]:
            marks = find_marks(self.layout, self.tally, extent)
            data = encode.marks(self.table, self.view, marks, extent)
        return Picture(extent, marks, data, _image(self.surface, self.view, extent))


def models_on(layout: Layout, shown: BoolArray | None, spots: BoolArray) -> BoolArray:
    hit = look_up(spots, layout.spot)
    return hit if shown is None else hit & shown


def only_shown(shown: BoolArray | None, positions: Positions) -> Positions:
    if shown is None or (keep := shown[positions]).all():
        return positions
    return positions[keep]


def build_scene(
    rs: RashomonSet, view: View, old: Scene | None = None, stale: Collection[str] = frozenset()
) -> Scene:
    """Compute a view, taking from `old` each part that neither the change nor a `stale` column touches."""
    rs = rs if rs.threshold == view.threshold else rs.with_threshold(view.threshold)
    table = table_of(rs)
    if old is not None and (
        old.table.registry is not table.registry or is_stale(old.view, view, table, stale)
    ):
        old = None

    def kept(*names: str) -> Scene | None:
        return old if old and all(getattr(old.view, name) == getattr(view, name) for name in names) else None

    if (same := kept("max_models")) and [*_limits(same.view).items()] == [*_limits(view).items()]:
        shown, left = same.shown, same.left
    else:
        shown, left = shown_models(table, view)
    if same := kept("x", "y"):
        layout = same.layout
    else:
        known = {}
        if old is not None:
            axes = {old.view.x: old.layout.x, old.view.y: old.layout.y}
            known = known_codes(old.layout, {name: axes[name] for name in {view.x, view.y} & axes.keys()})
        layout = lay_out(view.x, table.numbers(view.x), view.y, table.numbers(view.y), known)

    if (same := kept("x", "y", "color")) and same.shown is shown:
        tally, extent = same.tally, same.picture.extent
        marks, marks_data = same.picture.marks, same.picture.marks_data
    else:
        tally = tally_models(layout, table.numbers(view.color), shown)
        extent = frame(layout, tally, reference_marks(table, view))
        marks = find_marks(layout, tally, extent)
        marks_data = encode.marks(table, view, marks, extent)

    if (same := kept("kernel", "smoothing")) and same.tally is tally:
        surface = same.surface
    else:
        surface = None if table.info(view.color).categories is not None else fit_marks(marks, view)
    if (same := kept("resolution")) and same.surface is surface:
        surface_data = same.picture.surface_data
    else:
        surface_data = _image(surface, view, extent)

    old_histograms = old.histograms if old else {}
    histograms = {name: old_histograms.get(name) or histogram(table, name) for name in view.filters}
    picture = Picture(extent, marks, marks_data, surface_data)
    return Scene(rs, view, shown, left, layout, tally, surface, picture, histograms)


def sites(marks: Marks) -> tuple[Array, Array, Array, Array]:
    """The x, y, mean colour and count of the sites that a surface is fitted to."""
    has = marks.tally.colored > 0
    limit = MOST_SITES if np.count_nonzero(has) <= MOST_SITES else POOLED_SITES
    return pool(marks.x[has], marks.y[has], marks.tally.mean[has], marks.tally.colored[has], limit)


def fit_marks(marks: Marks, view: View) -> Surface | None:
    if not marks.tally.colored.any():
        return None
    x, y, values, counts = sites(marks)
    return fit_surface(x, y, values, kernel=view.kernel, smoothing=view.smoothing, counts=counts)


def _image(surface: Surface | None, view: View, extent: Extent) -> SurfaceData | None:
    return None if surface is None else encode.surface(surface, view.resolution, extent)


def _limits(view: View) -> dict[str, object]:
    return {name: limit for name, limit in view.filters.items() if limit != OPEN}


def is_stale(old: View, new: View, table: ModelTable, stale: Collection[str]) -> bool:
    """Whether a column that the old view read has other values in the new one."""
    names = {old.x, old.y, old.color, *old.filters}
    moved = old.threshold != new.threshold and any(table.registry[name].follows_threshold for name in names)
    return moved or not names.union(["objective"]).isdisjoint(stale)

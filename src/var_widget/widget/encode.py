"""Marks, surfaces and tab data in the compact forms that the browser reads."""

import dataclasses
import itertools
import json
import math
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from var_widget.arrays import Array, finite_range
from var_widget.model_table import ModelTable
from var_widget.names import shortened
from var_widget.surface import Surface
from var_widget.titles import title
from var_widget.widget.marks import Extent, Marks
from var_widget.widget.messages import AxisData, MarksData, Packed, SurfaceData, TextData
from var_widget.widget.reference_marks import reference_marks
from var_widget.widget.settings import View

# With the counts of the selection, these keep any one change under a megabyte.
MARKS_BYTES = 640_000
SURFACE_BYTES = 190_000
FULL_PRECISION_BYTES = 80  # the room for each mark that allows 64-bit numbers
SUPPORT_SIDE = 160
LEAST_STRAY = 0.01  # the share of a surface far from its models at which the plot says so
MOST_CATEGORIES = 60

next_key = itertools.count(1).__next__


def pack_whole(values: Array) -> Packed:
    """Whole numbers, in the narrowest type that holds them."""
    low, high = finite_range(values) or (0.0, 0.0)
    dtype = np.min_scalar_type(int(high - low)) if high - low < 2**32 else np.dtype(float)
    return Packed(dtype=dtype.name, data=(values - low).astype(dtype).tobytes(), offset=low, scale=1.0)


def pack(values: Array, precise: bool) -> Packed:
    if precise:
        return Packed(dtype="float64", data=values.astype(float).tobytes(), offset=0.0, scale=1.0)
    # Seven digits of the range, not of the value. A power of two keeps whole numbers whole.
    low, high = finite_range(values) or (0.0, 0.0)
    scale = 2.0 ** math.frexp(high - low)[1]
    return Packed(
        dtype="float32", data=((values - low) / scale).astype(np.float32).tobytes(), offset=low, scale=scale
    )


def categories(table: ModelTable, name: str) -> list[str] | None:
    known = table.info(name).categories
    return None if known is None else [shortened(each) for each in known[:MOST_CATEGORIES]]


def marks(
    table: ModelTable, view: View, drawn: Marks, extent: Extent, budget: int = MARKS_BYTES
) -> MarksData:
    tally, precise = drawn.tally, len(drawn.x) * FULL_PRECISION_BYTES <= budget
    x, y, mean, low, high = arrays = [
        pack(each, precise) for each in (drawn.x, drawn.y, tally.mean, tally.low, tally.high)
    ]
    count, first = pack_whole(tally.count), pack_whole(table.indices(tally.first))
    room = budget - sum(len(each["data"]) for each in [*arrays, count, first])
    wanted, texts = _texts(table, tally.first), []
    for text in wanted:
        size = len(json.dumps(text["values"])) + len(text["codes"]["data"])
        if size <= room:
            room -= size
            texts.append(text)
    x_axis, y_axis, color_axis = (
        AxisData(name=name, title=title(table.registry[name]), categories=categories(table, name))
        for name in (view.x, view.y, view.color)
    )
    return MarksData(
        key=next_key(),
        extent=list(extent),
        exact=drawn.exact,
        complete=drawn.exact and len(texts) == len(wanted) and precise,
        xAxis=x_axis,
        yAxis=y_axis,
        colorAxis=color_axis,
        x=x,
        y=y,
        count=count,
        first=first,
        mean=mean,
        low=low,
        high=high,
        texts=texts,
        references=reference_marks(table, view),
    )


def _texts(table: ModelTable, first: Array) -> list[TextData]:
    def text(name: str | None, values: list[Any], codes: Array) -> TextData:
        return TextData(name=name, values=[shortened(str(each)) for each in values], codes=pack_whole(codes))

    found = [] if table.names is None else [text(None, list(table.names[first]), np.arange(len(first)))]
    for name in table.columns:
        if (known := table.info(name).categories) is not None:
            codes, used = pd.factorize(table.numbers(name)[first])
            found.append(text(name, [known[int(code)] for code in used], codes))
    return found


def surface(
    fitted: Surface, resolution: int, extent: Extent, support_side: int = SUPPORT_SIDE
) -> SurfaceData:
    grid, support = fitted.grid(resolution, extent=extent), fitted.support(support_side, extent=extent)
    return image(grid, support, extent, fitted.smoothing, fitted.stray(grid, support, extent=extent))


def image(grid: Array, support: Array, extent: Extent, smoothing: float, stray: float) -> SurfaceData:
    resolution = len(grid)
    low, high = float(grid.min()), float(grid.max())
    # A screen shows 256 shades. More help when the colour range is narrowed, if there is room.
    for levels in (2047, 255, 127, 63, 31)[resolution > 400 :]:
        step = (high - low) / levels or 1.0
        rises = np.diff(np.rint((grid - low) / step).astype(np.int16), axis=0, prepend=np.int16(0))
        data = zlib.compress(rises.tobytes(), 1 if resolution <= 300 else 5)
        if len(data) <= SURFACE_BYTES:
            break
    return SurfaceData(
        key=next_key(),
        extent=list(extent),
        resolution=resolution,
        levels=data,
        low=low,
        step=step,
        support=np.rint(support * 255).astype(np.uint8).tobytes(),
        smoothing=float(smoothing),
        stray=stray if stray >= LEAST_STRAY else 0.0,
    )


def plain(value: Any) -> Any:
    """JSON's types for NumPy, pandas and dataclass values. NaN and infinities become None."""
    if isinstance(value, np.generic | np.ndarray | pd.Series | pd.Index):
        value = value.tolist()
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if value is None or isinstance(value, str | int | bytes):
        return value
    if isinstance(value, Mapping):
        return {str(key): plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple | range):
        return [plain(each) for each in value]
    if isinstance(value, pd.DataFrame):
        return plain(value.to_dict("records"))
    if dataclasses.is_dataclass(value):
        return {each.name: plain(getattr(value, each.name)) for each in dataclasses.fields(value)}
    return None if value is pd.NA or value is pd.NaT else str(value)

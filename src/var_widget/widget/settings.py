"""The widget's settings as immutable values, and the check that each passes on the way in."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from numbers import Real
from typing import Annotated, Any, Literal

import numpy as np
from ipywidgets import Color
from traitlets import TraitError

from var_widget.model_table import ModelTable
from var_widget.names import listing, one_of, unknown, whole_number
from var_widget.surface import KERNELS
from var_widget.widget.messages import Guide, PinnedView
from var_widget.widget.messages import Limit as Limit
from var_widget.widget.messages import Range as Range
from var_widget.widget.messages import Values as Values

OPEN: Range = (None, None)  # a filter, on a column of either kind, that lets every model through

PIN_NAMES = tuple(PinnedView.__annotations__)
MOST_PINS = 6
MOST_GUIDES = 50
LONGEST_LABEL = 200
MODES = ("heatmap", "dots")
COLORMAPS = ("blue_red", "spectral", "viridis", "plasma", "inferno", "magma", "cividis", "turbo")


@dataclass(frozen=True)
class View:
    """All that decides the marks and the surface."""

    x: str = ""
    y: str = ""
    color: str = ""
    threshold: float | None = None
    kernel: str = "paper"
    smoothing: float | Literal["auto"] = "auto"
    resolution: int = 260
    max_models: int | None = None
    filters: Mapping[str, Limit] = field(default_factory=dict)

    def range_of(self, column: str) -> Range:
        """The filter on a column of numbers, which is open if there is none."""
        limit = self.filters.get(column)
        return limit if isinstance(limit, tuple) else OPEN


@dataclass(frozen=True)
class Style:
    """What can change while the marks and the surface stay."""

    mode: Literal["heatmap", "dots"] = "heatmap"
    marker_size: float = 6
    show_labels: bool = False
    colormap: str | list[str] = COLORMAPS[0]
    color_range: Range | None = None
    height: int = 630
    guides: list[Guide] = field(default_factory=list)
    show_pareto: bool = False
    better: Mapping[str, Literal["higher", "lower"]] = field(default_factory=dict)
    pinned: list[Annotated[dict[str, Any], PinnedView]] = field(default_factory=list)
    pinned_difference: tuple[int, int] | None = None
    share_color_range: bool = False


@dataclass(frozen=True)
class Traits(Style, View):
    """Every setting, as the browser holds them."""


VIEW_NAMES = tuple(each.name for each in fields(View))
STYLE_NAMES = tuple(each.name for each in fields(Style))


def changed_view(view: View, changes: Mapping[str, Any], table: ModelTable | None) -> View:
    """The view with those of the changes that concern it, checked."""

    def column(_: str, value: Any) -> str:
        return _column(table, value)

    def filters(name: str, value: Any) -> dict[str, Limit]:
        if not isinstance(value, Mapping | None):
            raise TypeError(f"filters must be a dict such as {{'n_leaves': (None, 5)}}, not {value!r}.")
        given = {column(name, key): limit for key, limit in (value or {}).items()}
        return {key: _limit(table, key, limit, view.filters.get(key)) for key, limit in given.items()}

    def threshold(_: str, value: Any) -> float | None:
        if table is None and value is not None:
            raise ValueError("There are no models to give a threshold. Pass a source to VARWidget.")
        return None if table is None else table.with_threshold(value).threshold

    checks: dict[str, Callable[[str, Any], Any]] = {
        "x": column,
        "y": column,
        "color": column,
        "threshold": threshold,
        "kernel": lambda name, value: one_of(name, value, KERNELS),
        "smoothing": _smoothing,
        "resolution": lambda name, value: whole_number(name, value, 50, 1000),
        "max_models": lambda name, value: None if value is None else whole_number(name, value, 1),
        "filters": filters,
    }
    return replace(view, **{name: checks[name](name, changes[name]) for name in checks if name in changes})


def changed_style(style: Style, changes: Mapping[str, Any], table: ModelTable | None, view: View) -> Style:
    checks: dict[str, Callable[[str, Any], Any]] = {
        "mode": lambda name, value: one_of(name, value, MODES),
        "marker_size": lambda name, value: _number(name, value, 1, 40),
        "show_labels": _switch,
        "colormap": _colormap,
        "color_range": lambda name, value: None if value is None else check_range(name, value),
        "height": lambda name, value: whole_number(name, value, 200, 4000),
        "guides": lambda _, value: _guides(table, value),
        "show_pareto": _switch,
        "better": lambda _, value: _better(table, value),
        "pinned": lambda _, value: _pinned(table, view, value),
        "share_color_range": _switch,
    }
    new = replace(style, **{name: checks[name](name, changes[name]) for name in checks if name in changes})
    if "pinned_difference" in changes:
        return replace(new, pinned_difference=_pair(table, new.pinned, changes["pinned_difference"]))
    if style.pinned_difference and new.pinned != style.pinned:
        # The difference follows its two views to their new places, and goes when either does.
        both = [style.pinned[place] for place in style.pinned_difference]
        places = [new.pinned.index(each) for each in both if each in new.pinned]
        return replace(new, pinned_difference=(places[0], places[1]) if len(set(places)) == 2 else None)
    return new


def check_range(name: str, value: Any) -> Range:
    """A (low, high) pair, in which None, or an infinity on its own side, leaves that end open."""
    ends = (None, None) if value is None else value
    if not (
        isinstance(ends, list | tuple | np.ndarray)
        and len(ends) == 2
        and all(end is None or (isinstance(end, Real) and not math.isnan(end)) for end in ends)
    ):
        raise ValueError(f"{name} must be (low, high), each a number or None, not {value!r}.")
    low = -math.inf if ends[0] is None else float(ends[0])
    high = math.inf if ends[1] is None else float(ends[1])
    if low > high or low == math.inf or high == -math.inf:
        raise ValueError(f"{name} runs from {low:g} to {high:g}. Give the low end first.")
    return (None if math.isinf(low) else low, None if math.isinf(high) else high)


def _limit(table: ModelTable | None, column: str, value: Any, present: Limit | None) -> Limit:
    """A range for a column of numbers; for text, the values to keep, in the column's order."""
    # A filter in force stays valid after its column is replaced by one that lacks some of its values.
    if present is not None and isinstance(value, list | tuple) and _same(value, present):
        return present
    known = None if table is None else table.info(column).categories
    if known is None:
        return check_range(f"The filter on {column!r}", value)
    given = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    if value is None or _same(given, OPEN):
        return OPEN
    if isinstance(value, Mapping) or not all(isinstance(each, str | None) for each in given):
        raise ValueError(
            f"{column!r} is text, so its filter is a list of the values to keep, not {value!r}. "
            f"Choose from {listing(known)}."
        )
    wanted = set(given)
    if absent := wanted - {*known, None}:
        raise ValueError(f"In the filter on {column!r}: {unknown('value', min(absent), known)}")
    return [each for each in (*known, None) if each in wanted]


def _same(given: Iterable[Any], limit: Limit) -> bool:
    items = list(given)
    return all(isinstance(each, str | float | int | None) for each in items) and items == list(limit)


def _column(table: ModelTable | None, name: Any) -> str:
    # Some columns exist only once they are named, so the set is asked and its list is not.
    if table is None:
        return one_of("column", name, ())
    table.registry.keep(name)  # a column that its name alone defines joins the menus once it is plotted
    return name


def _guides(table: ModelTable | None, value: Any) -> list[Guide]:
    given = [] if value is None else value
    if not isinstance(given, list | tuple) or not all(
        isinstance(g, Mapping) and "column" in g for g in given
    ):
        raise TypeError(
            "guides must be a list of dicts such as "
            f"{{'column': 'n_leaves', 'low': None, 'high': 5, 'label': 'simple'}}, not {value!r}."
        )
    if len(given) > MOST_GUIDES:
        raise ValueError(f"There can be {MOST_GUIDES} guides, not {len(given):,}.")
    guides = []
    for each in given:
        for key in each:
            one_of("field of a guide", key, Guide.__annotations__)
        column = _column(table, each["column"])
        low, high = check_range(f"The guide on {column!r}", (each.get("low"), each.get("high")))
        label = each.get("label", column)
        if not isinstance(label, str) or len(label) > LONGEST_LABEL:
            raise ValueError(f"A guide's label must be text of at most {LONGEST_LABEL} characters.")
        guides.append(Guide(column=column, low=low, high=high, label=label))
    return guides


def _better(table: ModelTable | None, value: Any) -> dict[str, str]:
    if not isinstance(value, Mapping | None):
        raise TypeError(f"better must be a dict such as {{'age_importance': 'lower'}}, not {value!r}.")
    return {
        _column(table, name): one_of("direction", way, ("higher", "lower"))
        for name, way in (value or {}).items()
    }


def _pinned(table: ModelTable | None, view: View, value: Any) -> list[dict[str, Any]]:
    """Each pin's fields in full. Those left out are as in `view`."""
    given = [] if value is None else value
    if not isinstance(given, list | tuple) or not all(isinstance(each, Mapping) for each in given):
        raise TypeError(f"pinned must be a list of dicts such as [{{'color': 'n_leaves'}}], not {value!r}.")
    if len(given) > MOST_PINS:
        raise ValueError(f"At most {MOST_PINS} views can be pinned, not {len(given):,}. Unpin one first.")
    if given and table is None:
        raise ValueError("There are no models to pin a view of. Pass a source to VARWidget.")
    for each in given:
        for key in each:
            one_of("field of a pinned view", key, PIN_NAMES)
    views = [changed_view(view, each, table) for each in given]
    return [{name: getattr(each, name) for name in PIN_NAMES} for each in views]


def _pair(table: ModelTable | None, pinned: list[dict[str, Any]], value: Any) -> tuple[int, int] | None:
    if value is None:
        return None
    if table is None or len(pinned) < 2:
        raise ValueError("pinned_difference needs two pinned views. Set pinned first.")
    if not isinstance(value, list | tuple) or len(value) != 2 or value[0] == value[1]:
        raise ValueError(f"pinned_difference must be two places in pinned, such as (0, 1), not {value!r}.")
    a, b = (whole_number("A place in pinned", place, 0, len(pinned) - 1) for place in value)
    if any(pinned[a][axis] != pinned[b][axis] for axis in "xy"):
        raise ValueError("Only two pinned views with the same x and y have a difference.")
    for name in (pinned[a]["color"], pinned[b]["color"]):
        if table.info(name).categories is not None:
            raise ValueError(f"A difference needs colours that are numbers, and {name!r} is text.")
    return a, b


def _number(name: str, value: Any, low: float, high: float) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not math.isfinite(value):
        raise ValueError(f"{name} must be a number, not {value!r}.")
    if not low <= float(value) <= high:
        allowed = f"at least {low}" if high == math.inf else f"from {low} to {high}"
        raise ValueError(f"{name} must be {allowed}, not {value}.")
    return float(value)


def _smoothing(name: str, value: Any) -> float | str:
    return one_of(name, value, ["auto"]) if isinstance(value, str) else _number(name, value, 0, math.inf)


def _switch(name: str, value: Any) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise ValueError(f"{name} must be True or False, not {value!r}.")
    return bool(value)


def _colormap(name: str, value: Any) -> str | list[str]:
    if isinstance(value, str):
        return one_of(name, value.lower(), COLORMAPS)
    try:
        colors = [Color().validate(None, each) for each in value]
    except (TraitError, TypeError):
        colors = []
    if not 2 <= len(colors) <= 256:
        raise ValueError(
            f"colormap must be a name, or 2 to 256 colours such as ['navy', '#fa0'], not {value!r}."
        )
    return colors

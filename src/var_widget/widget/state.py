"""All that a widget shows, as one immutable value: a change takes effect whole or not at all."""

from collections.abc import Collection, Iterator, Mapping, Set
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from var_widget.arrays import BoolArray, Positions
from var_widget.names import one_of, unknown
from var_widget.rashomon import RashomonSet, table_of
from var_widget.widget.history import History, Step
from var_widget.widget.messages import OverlayData
from var_widget.widget.overlay import overlay_data
from var_widget.widget.pins import Pin, build_pins
from var_widget.widget.scene import Picture, Scene, build_scene
from var_widget.widget.selection import NONE, Chosen, Selection
from var_widget.widget.settings import STYLE_NAMES, VIEW_NAMES, Style, View, changed_style, changed_view

TRAIT_NAMES = (*VIEW_NAMES, *STYLE_NAMES, "selected")
MOST_NAMED = 30  # a set of this many named models opens with their labels on
COMBINE = ("replace", "add", "remove")


@dataclass(frozen=True, eq=False)
class State:
    view: View = field(default_factory=View)
    style: Style = field(default_factory=Style)
    selection: Selection = field(default_factory=Selection)
    scene: Scene | None = None  # None until there are models
    detail: Picture | None = None  # of the part zoomed in on
    overlay: OverlayData | None = None
    pins: tuple[Pin, ...] = ()
    upload: str | None = None  # the file that the models came from
    estimating: bool = False  # the user has asked for expected scores, of a set too large to get them unasked
    history: History = field(default_factory=History)
    original: "State | None" = None  # what an upload replaced

    @property
    def loaded(self) -> Scene:
        if self.scene is None:
            raise ValueError("The widget has no models yet. Upload a file, or pass a source to VARWidget.")
        return self.scene

    @property
    def step(self) -> Step:
        """What undo comes back to."""
        return Step(self.view, self.style, self.selection.chosen)

    def trait(self, name: str) -> Any:
        if name == "selected":
            return self.selection.indices
        return getattr(self.view if name in VIEW_NAMES else self.style, name)

    def agrees(self, other: "State", name: str) -> bool:
        """Whether a trait has the same value in both."""
        if name != "selected":
            return bool(self.trait(name) == other.trait(name))
        one, two = self.selection, other.selection
        return one is two or (
            len(one.positions) == len(two.positions) and np.array_equal(one.indices, two.indices)
        )


def opened(state: State, rs: RashomonSet, changes: Mapping[str, Any]) -> State:
    """The state for another set: its default axes, with the look of this one."""
    table = table_of(rs)
    x, y, color = table.default_view()
    view = changed_view(
        replace(state.view, x=x, y=y, color=color, filters={}, max_models=None, threshold=rs.threshold),
        changes,
        table,
    )
    style = replace(state.style, color_range=None, guides=[], better={}, pinned=[], pinned_difference=None)
    if state.scene is None and color == "n_tests" and table.report is not None:
        # A size has no middle for a diverging scale to mark. The paper's view keeps the paper's colours.
        style = replace(style, colormap="viridis")
    if table.names is not None and len(rs) <= MOST_NAMED:
        style = replace(style, show_labels=True)
    return changed(State(view, style, Selection(table), build_scene(rs, view)), changes)


def changed(state: State, changes: Mapping[str, Any], stale: Collection[str] = ()) -> State:
    """The state with these traits set, and with the `stale` columns read again."""
    for name in changes:
        if name not in TRAIT_NAMES:
            raise TypeError(unknown("trait", name, TRAIT_NAMES))
    old = state.scene
    table = old.table if old else None
    view = changed_view(state.view, changes, table)
    # A range that suits one column would paint another in a single colour.
    style = state.style if view.color == state.view.color else replace(state.style, color_range=None)
    state = replace(state, view=view, style=changed_style(style, changes, table, view))
    if old and (stale or view != old.view or list(view.filters) != list(old.view.filters)):
        scene = build_scene(old.rs, view, old, stale)
        same = (
            scene.picture.marks is old.picture.marks
            and scene.picture.surface_data is old.picture.surface_data
        )
        state = replace(state, scene=scene, detail=state.detail if same else None)
        if not scene.hides_as(old):
            state = with_chosen(state, state.selection.chosen)
    if state.scene and (
        state.scene is not old or state.overlay is None or changes.keys() & {"show_pareto", "better"}
    ):
        state = replace(state, overlay=overlay_data(state.scene, state.style))
    if state.scene and (stale or changes.keys() & {"pinned", "pinned_difference", "threshold"}):
        state = replace(state, pins=build_pins(state.scene, state.style, state.pins, stale))
    if "selected" in changes:
        state = with_positions(state, _positions(state, changes["selected"]))
    return state


def _positions(state: State, indices: Any) -> Positions:
    wanted = np.atleast_1d(sorted(indices) if isinstance(indices, Set | Iterator) else indices)
    return NONE if indices is None or not wanted.size else state.loaded.table.positions(wanted)


def with_positions(state: State, models: Positions | BoolArray, combine: str = "replace") -> State:
    """Select these models, given as positions or as a mask, or add or remove them."""
    one_of("way to combine selections", combine, COMBINE)
    old = state.selection
    if not len(models) and not old.chosen.count:
        return state
    size = len(state.loaded.rs)

    def combined(before: BoolArray) -> BoolArray:
        if models.dtype == bool:  # several times as fast as assigning by the mask
            return before & np.logical_not(models) if combine == "remove" else np.logical_or(before, models)
        before[models] = combine != "remove"
        return before

    selected = np.zeros(size, bool)
    if combine != "replace":
        selected[old.positions] = True
    selected = models.view(bool) if combine == "replace" and models.dtype == bool else combined(selected)
    some_hidden = combine != "replace" and old.chosen.count > len(old.positions)
    new = old.becoming(selected, Chosen.of(combined(old.chosen.mask(size)) if some_hidden else selected))
    return state if new is old else replace(state, selection=new)


def with_chosen(state: State, chosen: Chosen) -> State:
    """Select those of these models that are shown, and remember the others."""
    if not chosen.count and not state.selection.chosen.count:
        return state
    scene = state.loaded
    mask = chosen.mask(len(scene.rs))
    selected = mask if scene.shown is None else mask & scene.shown
    return replace(state, selection=state.selection.becoming(selected, chosen))


def recorded(old: State, new: State, gesture: str | None) -> State:
    """The new state, from which undo leads to the old. A change that brings its own history keeps that."""
    if new.history is not old.history or new.step == old.step:
        return new
    return replace(new, history=old.history.after(old.step, gesture))


def travelled(state: State, back: bool) -> State:
    """The state after an undo, or after a redo."""
    if (move := state.history.moved(state.step, back)) is None:
        return state
    history, step = move
    traits = vars(step.view) | vars(step.style)
    # These two are reset by a change to others, unless they are given.
    changes = {
        name: value
        for name, value in traits.items()
        if value != state.trait(name) or name in ("color_range", "pinned_difference")
    }
    return replace(with_chosen(changed(state, changes), step.chosen), history=history)

"""The state that each request from the browser leads to."""

from dataclasses import replace

import numpy as np

from var_widget.rashomon import RashomonSet, table_of
from var_widget.widget import brush
from var_widget.widget.carry_over import carried, continues
from var_widget.widget.messages import (
    BrushRequest,
    PickRequest,
    PinBrushRequest,
    SetRequest,
    ZoomRequest,
)
from var_widget.widget.overlay import front_models, overlay_data
from var_widget.widget.state import State, changed, opened, with_positions

MOVED = "The plot changed before Python saw that. Try it again."
FAR = 100  # widths of the plot; from further out it is a speck, and distances can overflow


def set_traits(state: State, request: SetRequest) -> State:
    return changed(state, request["traits"])


def select_shape(state: State, request: BrushRequest) -> State:
    if request["axes"] != [state.view.x, state.view.y]:
        raise ValueError(MOVED)
    if request["shape"] == "pareto":
        return select_front(state, request["combine"])
    return with_positions(state, state.loaded.brushed(_shape(request)), request["combine"])


def select_in_pin(state: State, request: PinBrushRequest) -> State:
    for pin in state.pins:
        if pin.data["marks"]["key"] == request["key"]:
            models = pin.models_on(_shape(request)(pin.layout.x, pin.layout.y))
            return with_positions(state, models, request["combine"])
    raise ValueError(MOVED)


def _shape(request: BrushRequest | PinBrushRequest) -> brush.Shape:
    points = request["points"]
    if request["shape"] == "box" and np.shape(points) == (2, 2):
        return brush.box(*(sorted(ends) for ends in zip(*points, strict=True)))
    if request["shape"] == "lasso":
        return brush.lasso(points)
    raise ValueError("The browser sent a brush that is neither a box nor a lasso.")


def select_front(state: State, combine: str) -> State:
    return with_positions(state, front_models(state.loaded, state.style.better), combine)


def select_mark(state: State, request: PickRequest) -> State:
    scene = state.loaded
    plots = [(each.marks_data, each.marks, scene.models_on) for each in (scene.picture, state.detail) if each]
    plots += [(pin.data["marks"], pin.marks, pin.models_on) for pin in state.pins]
    for data, marks, models_on in plots:
        if data["key"] == request["key"] and 0 <= request["mark"] < len(marks.x):
            return with_positions(state, models_on(marks.of_spot == request["mark"]), request["combine"])
    raise ValueError(MOVED)


def zoom(state: State, request: ZoomRequest) -> State:
    x0, x1, y0, y1 = map(float, request["extent"])
    if not (0 < x1 - x0 < np.inf and 0 < y1 - y0 < np.inf):
        raise ValueError("The browser asked for an empty part of the plot.")
    if request["axes"] != [state.view.x, state.view.y]:
        return state
    left, right, bottom, top = state.loaded.picture.extent
    if max(left - x0, x1 - right) > FAR * (right - left) or max(bottom - y0, y1 - top) > FAR * (top - bottom):
        return replace(state, detail=None)
    return replace(state, detail=state.loaded.zoomed((x0, x1, y0, y1)))


def with_band(state: State, _: object = None) -> State:
    if state.scene is None or state.overlay is None or state.overlay["noise"] is not None:
        return state
    return replace(state, overlay=overlay_data(state.scene, state.style, wait=True))


def restore(state: State) -> State:
    if state.original is None:
        return state
    # Its columns may have been replaced while the upload was on show.
    return changed(state.original, {}, stale=state.original.loaded.rs.columns)


def to_go_back_to(state: State) -> State | None:
    """The state of the set that was not uploaded, if there is one."""
    return state.original or (state if state.scene and state.upload is None else None)


def open_upload(state: State, rs: RashomonSet, name: str) -> State:
    new = (
        carried(state, rs)
        if state.scene and continues(state.scene.table, table_of(rs))
        else opened(state, rs, {})
    )
    return replace(new, upload=name, original=to_go_back_to(state))

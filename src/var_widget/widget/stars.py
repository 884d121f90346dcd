"""Where the starred models lie on the main plot and on each pinned view."""

from collections.abc import Collection

import numpy as np

from var_widget.arrays import BoolArray
from var_widget.widget.layout import Layout
from var_widget.widget.messages import StarData
from var_widget.widget.scene import only_shown
from var_widget.widget.state import State


def stars_data(state: State, starred: Collection[int]) -> list[StarData]:
    """One for each of these models, given by index, on each plot that draws it."""
    if not starred:
        return []
    scene, found = state.loaded, []
    table, everyone = scene.table, scene.table.positions(sorted(starred))
    plots: list[tuple[int | None, BoolArray | None, Layout]] = [(None, scene.shown, scene.layout)]
    plots += [(pin.data["marks"]["key"], pin.shown, pin.layout) for pin in state.pins]
    for key, shown, layout in plots:
        positions = only_shown(shown, everyone)
        xs, ys = (axis[layout.spot[positions]].tolist() for axis in (layout.x, layout.y))
        names = (
            [None] * len(positions) if table.names is None else [str(each) for each in table.names[positions]]
        )
        found += [
            StarData(pin=key, model=index, name=name, x=x, y=y)
            for index, name, x, y in zip(table.indices(positions).tolist(), names, xs, ys, strict=True)
            if np.isfinite([x, y]).all()
        ]
    return found

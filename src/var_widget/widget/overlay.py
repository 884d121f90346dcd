"""What is drawn over the models: their Pareto front, and the band that cannot be told from the best."""

from collections.abc import Mapping

import numpy as np

from var_widget import estimates
from var_widget.analysis.catalog import Score
from var_widget.arrays import Array, BoolArray, Positions, chunks
from var_widget.widget.messages import FrontData, Guide, OverlayData
from var_widget.widget.scene import Scene
from var_widget.widget.settings import Style

STRIPS = 4096
MOST_CORNERS = 1000  # of the line that is drawn; counts and selections use the whole front


def undominated(x: Array, y: Array) -> Positions:
    """Of distinct points, those that no other matches or beats on both axes, by descending x."""
    if not len(x):
        return np.empty(0, np.intp)
    # Most points lie below one in a strip to their right, and need not be sorted.
    low = x.min() / 2
    span = (x.max() / 2 - low) or 1.0  # halved, so that it cannot overflow
    strip, tops = np.empty(len(x), np.uint16), np.full(STRIPS + 2, -np.inf)
    for chunk in chunks(len(x)):
        strip[chunk] = places = ((x[chunk] / 2 - low) / span * STRIPS).astype(np.intp)
        np.maximum.at(tops, places, y[chunk])
    near = np.flatnonzero(y > np.maximum.accumulate(tops[::-1])[::-1][1:][strip])
    order = near[np.lexsort((y[near], x[near]))[::-1]]
    heights = y[order]
    return order[np.concatenate([[True], heights[1:] > np.maximum.accumulate(heights)[:-1]])]


def front_spots(scene: Scene, better: Mapping[str, str]) -> Positions:
    signs = []
    for name in (scene.view.x, scene.view.y):
        info = scene.table.info(name)
        if info.categories is not None:
            raise ValueError(f"A Pareto front needs numbers on both axes, and {name!r} is text.")
        if (direction := better.get(name, info.better)) is None:
            raise ValueError(
                f"A Pareto front needs to know which way is better for {name!r}. "
                f"Set better={{{name!r}: 'higher'}}, or 'lower'."
            )
        signs.append(1 if direction == "higher" else -1)
    drawn = np.flatnonzero(scene.tally.count)
    return drawn[undominated(signs[0] * scene.layout.x[drawn], signs[1] * scene.layout.y[drawn])]


def front_models(scene: Scene, better: Mapping[str, str]) -> BoolArray:
    on_front = np.zeros(len(scene.layout.x), bool)
    on_front[front_spots(scene, better)] = True
    return scene.models_on(on_front)


def overlay_data(scene: Scene, style: Style, wait: bool = False) -> OverlayData:
    """Without `wait`, it leaves out a band for which the rows have yet to be resampled."""
    axes = {scene.view.x: scene.layout.x, scene.view.y: scene.layout.y}
    infos = [scene.table.info(name) for name in axes]
    front = None
    if style.show_pareto and all(c.categories is None and style.better.get(c.name, c.better) for c in infos):
        spots = front_spots(scene, style.better)
        corners = spots[np.linspace(0, len(spots) - 1, min(len(spots), MOST_CORNERS)).round().astype(int)]
        front = FrontData(
            x=scene.layout.x[corners].tolist(),
            y=scene.layout.y[corners].tolist(),
            models=int(scene.tally.count[spots].sum()),
        )
    return OverlayData(front=front, noise=_bands(scene, axes, wait))


def _bands(scene: Scene, axes: Mapping[str, Array], wait: bool) -> list[Guide] | None:
    """On each axis that is a test score, the values at which a model may yet be the best on new rows."""
    table, drawn, bands = scene.table, scene.tally.count > 0, []
    for name, values in axes.items():
        spec = table.registry[name]
        expected = estimates.find(table, spec) if isinstance(spec, Score) and spec.info.better else None
        if expected is None or not drawn.any() or len(table) < 2:
            continue
        if not wait and not expected.is_studied(table.require_family("The band")):
            return None
        if (lead := estimates.lead(table, name, of_all=scene.shown is None)) is not None:
            if spec.info.better == "higher":
                high = float(values.max(where=drawn, initial=-np.inf))
                low = high - lead
            else:
                low = float(values.min(where=drawn, initial=np.inf))
                high = low + lead
            label = f"cannot be told from the best{'' if scene.shown is None else ' shown'}"
            bands.append(Guide(column=name, low=low, high=high, label=label))
    return bands

"""The widget's Python side: first view, brush, change of axis, bytes and memory."""

import itertools
from collections.abc import Iterator

import numpy as np

from benchmarks.harness import Result, peak_bytes, seconds
from benchmarks.sets import standard_set
from tests.browser.tables import AXES, scattered
from tests.browser.wire import Wire, size
from var_widget.widget import VARWidget
from var_widget.widget.settings import MOST_PINS


def open_set(name: str) -> VARWidget:
    fitted = standard_set(name)
    return VARWidget(fitted.rset, test=fitted.test)


def interactions(name: str, w: VARWidget, other_axes: list[str], targets: bool) -> Iterator[Result]:
    wire = Wire(w)
    x, y = w.models._table.numbers(w.x), w.models._table.numbers(w.y)
    peer = seconds(lambda: np.histogram2d(x, y))
    yield Result(f"First view of {name}", size([wire.opening()]), 1.5e6, "budget", 1, "B")

    # Each brush differs from the one before, and takes about a sixth of the models.
    lows = itertools.cycle(np.quantile(x[::100], [0.82, 0.86]))
    brush = seconds(lambda: (w.select_box(x=(next(lows), None)), w.selected))
    yield Result(f"Brush to indices, {name}", brush, peer, "np.histogram2d", 5 if targets else None)

    w.selected = []
    times, sizes = [], []
    for column in other_axes:
        w.models._table.numbers(column)  # the peer is given its columns too
        wire.take()
        times.append(seconds(lambda column=column: w.update(x=column), repeat=1))
        sizes.append(size(wire.take()))
    change = float(np.median(times))
    yield Result(f"Change of axis, {name}", change, peer, "np.histogram2d", 1 if targets else None)
    yield Result(f"Largest change, {name}", max(sizes), 1e6, "budget", 1, "B")

    w.better = {w.x: "higher", w.y: "higher"}
    front = seconds(lambda: (w.select_pareto(), w.selected))
    yield Result(f"Pareto front to indices, {name}", front, peer, "np.histogram2d")
    w.pinned = [{"x": column} for column in itertools.islice(itertools.cycle(other_axes), MOST_PINS)]
    yield Result(f"First view of {name} with the most pins", size([wire.opening()]), 1.5e6, "budget", 1, "B")
    w.close()


def new_threshold(name: str) -> Result:
    """Both sides compute what is new to them: two columns for the threshold, and one for the axis."""
    w = open_set(name)
    w.threshold = 0.6  # the leaves' scores are worked out once, for every later threshold
    moves = [seconds(lambda value=value: w.update(threshold=value), repeat=1) for value in (0.3, 0.4, 0.45)]
    columns = ("train_f1", "test_precision_all", "test_balanced_acc_all")
    changes = [seconds(lambda column=column: w.update(x=column), repeat=1) for column in columns]
    w.close()
    ours, peer = float(np.median(moves)), float(np.median(changes))
    return Result(f"New threshold, {name}", ours, peer, "a change of axis to a new column", 0.5)


def run() -> Iterator[Result]:
    yield new_threshold("compas_huge")
    axes = ["train_acc", "train_f1", "test_precision_all"]
    yield from interactions("compas_huge", open_set("compas_huge"), axes, targets=True)

    table = scattered(5_000_000).assign(other=lambda rows: rows.acc**2)
    yield from interactions(
        "5 million distinct positions", VARWidget(table, **AXES), ["other", "acc", "other"], targets=False
    )
    del table

    standard_set("compas_limit")
    held: list[VARWidget] = []
    peak = peak_bytes(lambda: held.append(open_set("compas_limit")))
    per_model = peak / len(held[0].models)
    held[0].close()
    yield Result("Peak memory a model, compas_limit", per_model, 50, "budget", 1, "B", peak)

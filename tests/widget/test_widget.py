import gc
import inspect
import json
import re
import threading
import weakref

import numpy as np
import pandas as pd
import pytest
import traitlets
from scipy.spatial import ConvexHull, Delaunay

from tests.browser.tables import AXES, in_box, metrics, scattered
from tests.browser.wire import Wire, size
from tests.widget.walk import traits_of
from var_widget.rashomon import RashomonSet
from var_widget.widget import VARWidget, scene
from var_widget.widget.state import TRAIT_NAMES

TABLE = metrics()


@pytest.fixture
def w():
    return VARWidget(TABLE, **AXES)


def everything(w):
    return [np.asarray(getattr(w, name)).tolist() for name in TRAIT_NAMES], w.get_state()


def test_a_box_includes_its_edges_and_may_be_open(w):
    w.select_box(x=(0.62, 0.65), y=(0.55, None))
    assert w.selected.tolist() == in_box(TABLE, [(0.62, 0.55), (0.65, 1)])
    assert w.selected.dtype == np.int64
    assert w.selection.index.tolist() == w.selected.tolist()


@pytest.mark.parametrize("seed", range(5))
def test_a_lasso_takes_what_a_triangulation_holds(seed):
    table = scattered(30_000, seed)
    points = np.random.default_rng(seed).random((12, 2))
    w = VARWidget(table, **AXES, kernel="linear", smoothing=1)
    w.select_lasso(points[ConvexHull(points).vertices])
    inside = Delaunay(points).find_simplex(table[["acc", "f1"]]) >= 0
    assert w.selected.tolist() == np.flatnonzero(inside).tolist()


def test_a_concave_lasso_includes_its_slanted_and_level_edges(w):
    w.select_lasso([(0.60, 0.50), (0.70, 0.50), (0.70, 0.60), (0.65, 0.55), (0.60, 0.60)])
    across, up = (100 * TABLE.acc).round() - 65, (100 * TABLE.f1).round() - 55
    assert w.selected.tolist() == TABLE.index[up <= across.abs()].tolist()


def test_a_selection_survives_new_axes_and_loses_what_a_filter_hides(w):
    w.selected = [30, 5, 5, *range(10, 20)]
    w.update(x="loss", color="f1", mode="dots")
    assert w.selected.tolist() == [5, *range(10, 20), 30]
    w.filters = {"leaves": (None, 4)}
    assert w.selected.tolist() == [i for i in [5, *range(10, 20), 30] if TABLE.leaves[i] <= 4]
    w.select_box()
    assert w.selected.tolist() == TABLE.index[TABLE.leaves <= 4].tolist()


def test_max_models_shows_the_best_by_objective_or_else_the_first(w):
    w.max_models = 7
    w.select_box()
    assert w.selected.tolist() == list(range(7))
    ranked = VARWidget(TABLE.assign(objective=TABLE.leaves), **AXES, max_models=100, direction="minimize")
    ranked.select_box()
    assert ranked.selected.tolist() == sorted(TABLE.leaves.sort_values(kind="stable").index[:100])


def test_selected_holds_the_sources_indices():
    w = VARWidget(TABLE.assign(id=1000 + 3 * TABLE.index), **AXES)
    w.select_box(x=(0.7, 0.7))
    assert w.selected.tolist() == (1000 + 3 * TABLE.index[TABLE.acc == 0.7]).tolist()


def test_traits_can_be_observed_and_linked(w):
    other, seen = VARWidget(TABLE, **AXES), []
    w.observe(lambda change: seen.append((change.old.tolist(), change.new.tolist())), "selected")
    traitlets.link((w, "x"), (other, "x"))
    w.selected = [2, 1]
    w.selected = {1, 2}
    w.selected = None
    other.x = "loss"
    assert seen == [([], [1, 2]), ([1, 2], [])]
    assert w.x == "loss"


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("x", "ac", "Did you mean 'acc'"),
        ("kernel", "gausian", "Did you mean 'gaussian'"),
        ("resolution", 1001, "from 50 to 1,000"),
        ("smoothing", -1, "at least 0"),
        ("max_models", 2.5, "whole number"),
        ("colormap", ["red", "url(x)"], "colours"),
        ("color_range", (2, 1), "low end first"),
        ("filters", {"leafs": (1, 2)}, "Did you mean 'leaves'"),
        ("filters", {"leaves": 3}, r"\(low, high\)"),
        ("selected", [400], "400"),
    ],
)
def test_a_bad_value_names_its_cause_and_changes_nothing(w, name, value, message):
    w.selected = [1]
    before = everything(w)
    with pytest.raises((ValueError, LookupError), match=message):
        w.update(**{"y": "loss", name: value})
    assert everything(w) == before


def test_an_unknown_keyword_gets_the_nearest():
    with pytest.raises(TypeError, match="Did you mean 'color'"):
        VARWidget(TABLE, colour="f1")
    with pytest.raises(TypeError, match="Give it to RashomonSet"):
        VARWidget(RashomonSet(TABLE), best=3)


def test_an_interrupted_change_leaves_all_as_it_was(w, monkeypatch):
    def interrupt(*arguments, **keywords):
        raise KeyboardInterrupt

    w.selected = range(50)
    before = everything(w)
    monkeypatch.setattr(scene, "fit_surface", interrupt)
    with pytest.raises(KeyboardInterrupt):
        w.filters = {"leaves": (2, 3)}
    assert "Interrupted" in Wire(w).ask("set", traits={"x": "loss"})["error"]
    assert everything(w) == before


def test_a_replaced_column_is_drawn_again(w):
    w.models.add_column("mine", np.zeros(400))
    w.x = "mine"
    w.models.add_column("mine", np.arange(400.0))
    w.select_box(x=(10, 12))
    assert w.selected.tolist() == [10, 11, 12]
    assert "mine" in [column["name"] for column in w._source["columns"]]


def test_a_cell_waits_for_a_brush_on_another_thread(w, monkeypatch):
    wire, started, brushed = Wire(w), threading.Event(), scene.Scene.brushed

    def slowly(*arguments):
        started.set()
        threading.Event().wait(0.2)
        return brushed(*arguments)

    monkeypatch.setattr(scene.Scene, "brushed", slowly)
    box = {"shape": "box", "points": [[0, 0], [0.62, 1]], "axes": ["acc", "f1"], "combine": "replace"}
    thread = threading.Thread(target=wire.ask, args=["brush"], kwargs=box)
    thread.start()
    started.wait()
    assert w.selected.tolist() == in_box(TABLE, box["points"])
    thread.join()


def test_a_closed_widget_lets_go_of_its_models():
    w = VARWidget(TABLE)
    models = weakref.ref(w.models)
    w.close()
    gc.collect()
    assert models() is None


def test_the_first_view_and_each_change_fit_their_budgets():
    table = scattered(200_000).assign(id=np.arange(200_000) * 10**6, other=lambda t: t.acc**1.01)
    w = VARWidget(table, **AXES, resolution=1000, smoothing=0, kernel="linear")
    wire = Wire(w)
    w.select_box()
    assert size([wire.opening()]) - len(w._esm) - len(w._css) < 1_500_000 - 350_000
    wire.take()
    w.x = "other"
    assert 0 < size(wire.take()) < 1_000_000
    wire.ask("zoom", extent=[0.1, 0.9, 0.1, 0.9], axes=["other", "f1"])
    assert 0 < size(wire.take()) < 1_000_000


@pytest.mark.parametrize(
    "columns",
    [
        {"acc": [0.5], "f1": [0.5], "leaves": [1]},
        {"acc": [0.0, 0.0], "f1": [1e12, 1e12], "leaves": [1, 2]},
        {"acc": [1e-12, 2e-12, 3e-12], "f1": [1e12, 1e12 + 1, 1e12 + 2], "leaves": [1e-12, 0, 1e12]},
        {"acc": [1, 2, np.inf], "f1": [1, np.nan, 3], "leaves": [-np.inf, 1, 2]},
        {"acc": [1, 2, 3], "f1": [3, 1, 2], "leaves": [np.nan, np.nan, np.inf]},
    ],
)
def test_degenerate_tables_draw_every_model_that_has_a_place(columns):
    table = pd.DataFrame(columns)
    w = VARWidget(table, **AXES, filters=dict.fromkeys(columns, (None, None)))
    Wire(w).opening()
    w.select_box()
    placed = np.isfinite(table.acc) & np.isfinite(table.f1)
    assert w.selected.tolist() == table.index[placed].tolist()
    assert w._counts["undrawn"] == (~placed).sum()
    assert w._counts["uncolored"] == (placed & ~np.isfinite(table.leaves)).sum()


def test_the_tooltip_shows_every_keyword_with_a_default_that_works():
    shown = str(inspect.signature(VARWidget))
    keywords = {name: each.default for name, each in inspect.signature(VARWidget).parameters.items()}
    assert {*TRAIT_NAMES, "test", "groups"} <= set(re.findall(r"(\w+)=", shown))
    assert traits_of(VARWidget(**keywords | {"source": TABLE})) == traits_of(VARWidget(TABLE))


def test_an_observer_that_raises_holds_no_trait_back_from_the_browser(w):
    wire = Wire(w)
    w.observe(lambda _: 1 / 0, "x")
    with pytest.raises(ZeroDivisionError):
        w.update(x="loss", mode="dots")
    [(text, _)] = wire.take()
    assert {"x", "mode", "_marks"} <= json.loads(text)["state"].keys()

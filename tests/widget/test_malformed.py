import json
import os
import pickle
import re

import numpy as np
import pytest

from tests.browser.wire import Wire, size
from tests.widget.walk import small_set, tab_moves, traits_of
from var_widget import VARWidget
from var_widget.widget.messages import REQUESTS
from var_widget.widget.panels import registered
from var_widget.widget.panels.models import starred
from var_widget.widget.state import TRAIT_NAMES

NAN = float("nan")
SCALARS = [
    None,
    True,
    -1,
    0.5,
    10**12,
    10**400,
    1e308,
    NAN,
    float("inf"),
    "",
    "no such",
    "9" * 5000,
    "x" * 10**6,
]
NESTED = json.loads("[" * 600 + "]" * 600)
JUNK = [*SCALARS, [], {}, [None], [[]], [NAN, NAN], [["a", "a"]], {"a": None}, ["a"] * 10**5, NESTED]
STRIDE = 1 if "VAR_WIDGET_SEEDS" in os.environ else 4
TABS = {panel.name: panel for panel in registered()}


@pytest.fixture
def wire():
    rs = small_set(1)
    return Wire(VARWidget(rs, resolution=50, pinned=[{}], selected=rs.index[:9]))


def all_of(w):
    return (
        traits_of(w),
        list(w.models.columns),
        w._marks["key"],
        w._counts,
        w._detail,
        sorted(starred(w._own_tabs.memory["models"])),
    )


def ask(wire, kind, **fields):
    """A refusal changes nothing, and no answer is large."""
    before = all_of(wire.widget)
    wire.take()
    error = wire.ask(kind, **fields)["error"]
    assert size(wire.take()) < 500_000, (kind, str(fields)[:200])
    if error:
        assert all_of(wire.widget) == before, (kind, str(fields)[:200])
        assert len(error) < 1000
    return error


def some(junk, salt):
    """A quarter of it, which differs from place to place, unless a long run is asked for."""
    return list(junk)[len(salt) % STRIDE :: STRIDE]


def spoiled(value):
    """The value replaced by each piece of junk, and then each of its own parts."""
    yield from JUNK
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            for junk in SCALARS:
                yield (copy := value.copy()).__setitem__(key, junk) or copy


def test_no_malformed_request_changes_anything(wire):
    w, box = wire.widget, {"shape": "box", "points": [[0, 0], [1, 1]], "combine": "add"}
    sound = {
        "set": {"traits": {}},
        "brush": box | {"axes": [w.x, w.y]},
        "pin_brush": box | {"key": w._pins[0]["marks"]["key"]},
        "gallery": {"trait": "kernel"},
        "pick": {"key": w._marks["key"], "mark": 0, "combine": "add"},
        "zoom": {"extent": [0, 1, 0, 1], "axes": [w.x, w.y]},
        "tab": {"name": "models", "params": {}},
        "act": {"tab": "models", "action": "star", "args": {"model": int(w.selected[0])}},
        "upload": {"name": "a.csv", "offset": 0, "size": 5},
        "upload_step": {"step": "choose", "choices": {}},
        "answer_upload": {"replace": True},
        "history": {"back": False},
        "views": {"count": 1},
        "report": {"model": "0"},
        "save": {"rows": False},
    }
    assert set(REQUESTS) - set(sound) == {
        kind for kind, each in REQUESTS.items() if len(each.__annotations__) == 1
    }
    before = traits_of(w)
    for kind, fields in sound.items():
        for name in fields:
            for junk in spoiled(fields[name]):
                ask(wire, kind, **fields | {name: junk})
                assert traits_of(w) == before, (kind, name, str(junk)[:99])
    for junk in JUNK:
        for content in (
            junk,
            {"id": junk},
            {"id": "1", "request": junk},
            {"id": "1", "request": {"type": junk}},
        ):
            wire.deliver({"method": "custom", "content": content})
    assert traits_of(w) == before


@pytest.mark.parametrize("name", TRAIT_NAMES)
def test_a_trait_is_refused_or_leaves_a_widget_that_can_be_sent_and_drawn(wire, name):
    w, before = wire.widget, traits_of(wire.widget)
    sound = {"filters": {"depth": [1, 2]}, "color_range": [0, 1], "guides": [{"column": "depth"}]}
    for junk in some(spoiled(sound.get(name, before[name])), name):
        if not ask(wire, "set", traits={name: junk}):
            wire.opening()
            assert w._repr_mimebundle_()[0]["image/png"]
            w.update(**before)


@pytest.mark.parametrize("empty", [False, True])
@pytest.mark.parametrize("name", TABS)
def test_no_param_locks_a_tab(wire, name, empty):
    """With nothing in scope a tab reads few of its params, so a bad one can get in unseen."""
    w = wire.widget
    params, _ = tab_moves(w.models, lambda items: list(items)[-1])[name]
    assert params.keys() == TABS[name].defaults.keys()
    for key in [*params, "unheard of"]:
        for junk in some(JUNK, key):
            w.filters = {"n_leaves": (99, None)} if empty else {}
            ask(wire, "tab", name=name, params={key: junk})
            w.filters = {}
            assert not ask(wire, "tab", name=name, params={}), (key, str(junk)[:99])
            if reset := w._tab["reset"]:  # the tab says that it fails, and offers this way out
                assert empty
                assert not ask(wire, "tab", name=name, params=reset)
            assert w._tab["data"] is not None, (key, str(junk)[:99], w._tab["error"])
            for each, default in TABS[name].defaults.items():
                # The tab's controls are drawn from these.
                assert default is None or type(w._tab["params"][each]) is type(default), (key, str(junk)[:99])
            assert w._tab["params"].keys() == params.keys()


@pytest.mark.parametrize("name", TABS)
def test_no_action_with_malformed_args_harms_its_tab(wire, name):
    w = wire.widget
    params, actions = tab_moves(w.models, lambda items: list(items)[-1])[name]
    assert actions.keys() == TABS[name].actions.keys()
    before = traits_of(w)
    ask(wire, "tab", name=name, params={key: params[key] for key in params.keys() & {"row", "without"}})
    for action, args in actions.items():
        for bad in [{}, *(args | {key: junk} for key in args for junk in some(spoiled(args[key]), action))]:
            if not ask(wire, "act", tab=name, action=action, args=bad):
                ask(wire, "tab", name=name, params={})
                assert w._tab["error"] is None, (action, str(bad)[:99])
                w.update(**before)


def test_a_kept_param_that_no_longer_holds_fails_aloud_and_nothing_is_reset_unasked(wire):
    w, rows = wire.widget, wire.widget.models._table.rows
    w.filters = {"n_leaves": (99, None)}
    wire.ask("tab", name="disagreement", params={"row": len(rows), "values": True})
    w.filters = {}
    wire.ask("tab", name="disagreement", params={})
    assert f"There is no row {len(rows)}" in w._tab["error"]
    assert (w._tab["params"]["row"], w._tab["params"]["values"]) == (len(rows), True)
    wire.ask("tab", name="disagreement", params=w._tab["reset"])
    assert w._tab["error"] is w._tab["data"]["found"]["case"] is None


class Runs:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (str(self.path),)


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.json", "a.parquet", "a.pkl", "a.csv.gz", "../a", ""])
def test_a_malformed_upload_changes_nothing_and_runs_nothing(wire, tmp_path, name):
    contents = [b"", b"a,b\n", b'a,b\n"1,2', b"\0" * 999, b"[" * 10**5, b"{}", b"PAR1PAR1", b"\x1f\x8b\x08"]
    for content in [*contents, np.random.default_rng(0).bytes(5000), pickle.dumps(Runs(tmp_path / "ran"))]:
        error = ask(wire, "upload", buffers=[content], name=name, offset=0, size=len(content))
        assert error, content[:20]
        assert not re.match(r"\w+Error", error), error
    assert not (tmp_path / "ran").exists()

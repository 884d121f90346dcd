import pytest

from tests.browser import probe
from tests.browser.tables import AXES, metrics
from tests.browser.wire import Wire
from var_widget.widget import VARWidget, panels

BOX = {"shape": "box", "points": [[0, 0], [1, 1]], "axes": ["acc", "f1"], "combine": "replace"}


@pytest.fixture
def wire(monkeypatch):
    monkeypatch.setattr(panels, "registered", lambda: probe.PANELS)
    return Wire(VARWidget(metrics(), **AXES, selected=[1, 2]))


@pytest.mark.parametrize(
    ("kind", "fields"),
    [
        ("close", {}),
        (["set"], {}),
        ("set", {}),
        ("set", {"traits": {"_marks": None}}),
        ("set", {"traits": {"mode": "dots", "height": "tall"}}),
        ("brush", BOX | {"points": [[0, 0]]}),
        ("brush", BOX | {"points": [["a", 0], ["b", 1]]}),
        ("brush", BOX | {"shape": "lasso", "points": [[0, 0], [1, None], [1, 1]]}),
        ("brush", BOX | {"axes": ["loss", "f1"]}),
        ("brush", BOX | {"combine": "xor"}),
        ("pick", {"key": -1, "mark": 0, "combine": "replace"}),
        ("zoom", {"extent": [1, 0, 0, 1], "axes": ["acc", "f1"]}),
        ("tab", {"name": "absent", "params": {}}),
        ("act", {"tab": "probe", "action": "compute", "args": {}}),
        ("act", {"tab": "probe", "action": "fail", "args": {}}),
        ("upload", {"name": "a.csv", "offset": 5, "size": 5}),
        ("upload", {"name": "a.csv", "offset": 0, "size": 10**12}),
    ],
)
def test_a_malformed_or_failed_request_changes_nothing(wire, kind, fields):
    before = wire.widget.get_state()
    assert wire.ask(kind, **fields)["error"]
    assert wire.widget.get_state() == before
    assert wire.widget.selected.tolist() == [1, 2]


def test_the_browser_may_set_traits_but_not_what_is_drawn(wire):
    wire.deliver({"method": "update", "state": {"mode": "dots", "_marks": None, "_touched": "a"}})
    assert (wire.widget.mode, wire.widget._touched) == ("dots", "a")
    assert wire.widget._marks is not None


def test_a_tab_is_computed_only_when_asked_and_outdated_only_by_what_it_follows(wire):
    w = wire.widget
    assert w._tab is None
    wire.ask("tab", name="second", params={"column": "leaves"})
    assert w._tab["data"]["greatest"] == metrics().leaves[[1, 2]].max()
    assert w._tab["data"]["nothing"] is None
    w.update(x="loss", kernel="cubic", mode="dots")
    assert w._tab["revision"] == w._revision
    w.selected = []
    assert w._tab["revision"] != w._revision
    assert wire.ask("act", tab="second", action="runs", args={})["result"] == {"value": 1}
    wire.ask("tab", name="second", params={})
    assert (w._tab["params"], w._tab["data"]["models"]) == ({"column": "leaves"}, 400)


def test_an_upload_in_pieces_opens_and_the_set_comes_back_as_it_was(wire):
    w, content = wire.widget, b"a,b\n1,2\n3,4\n5,7\n"
    w.filters = {"leaves": (2, 7)}
    for _ in range(2):
        for offset in (0, 8):
            piece = content[offset : offset + 8]
            assert not wire.ask("upload", [piece], name="a.csv", offset=offset, size=len(content))["error"]
        if form := w._upload_form:  # the second time, it is a newer copy of the table on show
            wire.ask("upload_step", step="submit", choices=form["choices"] | {"kind": "metrics"})
        assert (len(w.models), w.filters, len(w.selected)) == (3, {}, 0)
    wire.ask("restore")
    assert (len(w.models), w.x, w.filters, w.selected.tolist()) == (400, "acc", {"leaves": (2, 7)}, [1, 2])

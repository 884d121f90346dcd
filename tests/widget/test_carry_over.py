import pytest

from tests.browser.tables import AXES, metrics
from tests.browser.wire import Wire
from tests.widget.walk import traits_of
from var_widget import VARWidget

TABLE = metrics(40).assign(model=[f"run {i}" for i in range(40)])


def upload(wire, table):
    assert wire.upload(table.to_csv(index=False).encode(), "new.csv")["error"] is None
    return wire.widget._question


@pytest.fixture
def wire():
    wire = Wire(w := VARWidget())
    upload(wire, TABLE)
    w.update(**AXES | {"x": "loss"}, pinned=[{}], selected=range(10))
    w.filters = {"kind": ["tree", "forest"]}
    wire.ask("act", tab="models", action="note", args={"model": 3, "text": "mine"})
    return wire


def test_the_same_columns_keep_the_view_and_follow_each_model_by_name(wire):
    w, before = wire.widget, traits_of(wire.widget)
    assert upload(wire, TABLE[::-1].assign(extra=1)) is None
    assert traits_of(w) == before | {"selected": sorted(39 - i for i in before["selected"])}
    assert w.shortlist.note.to_dict() == {36: "mine"}
    w.filters = {}
    assert w.selected.tolist() == list(range(30, 40))


@pytest.mark.parametrize(
    ("table", "lost"),
    [
        (TABLE[2:], "2 selected models, because it does not have"),
        (TABLE.drop(columns="f1"), "1 starred model and 10 selected models and 1 pinned view, because its"),
    ],
)
def test_an_upload_that_would_lose_work_waits_for_consent(wire, table, lost):
    w, models = wire.widget, wire.widget.models
    assert lost in upload(wire, table)
    wire.ask("answer_upload", replace=False)
    assert w.models is models and len(w.shortlist) == 1
    upload(wire, table)
    assert wire.ask("answer_upload", replace=True)["error"] is None
    assert w.models is not models and len(w.models) == len(table)


def test_going_back_from_an_upload_with_stars_of_its_own_waits_for_consent():
    wire = Wire(w := VARWidget(metrics()))
    upload(wire, TABLE.drop(columns="f1"))
    wire.ask("act", tab="models", action="note", args={"model": 3, "text": "mine"})
    wire.ask("restore")
    assert (len(w.models), w._question) == (40, "Going back would lose the stars and notes on new.csv.")
    wire.ask("answer_upload", replace=True)
    assert (len(w.models), w._question) == (400, None)

import base64
import gc
import json
import weakref

import numpy as np
import pytest
from bs4 import BeautifulSoup
from ipywidgets.embed import dependency_state
from sklearn.tree import DecisionTreeClassifier

from tests.browser.tables import AXES, metrics
from tests.browser.wire import Wire
from tests.oracle import random_case
from var_widget import VARWidget
from var_widget.widget import panels

MARK = 0.000918273  # added to the values in the middle of each feature's range


def marked(X):
    return X.where(~X.isin([2, 3]), X + MARK).assign(patient=[f"SENTINEL-{i}" for i in X.index])


@pytest.fixture(params=["treefarms", "scikit-learn"])
def private(request):
    case = random_case(0)
    train, test = (marked(case.X_train), case.y_train), (marked(case.X_test), case.y_test)
    if request.param == "treefarms":
        return VARWidget(case.rset, train=train, test=test)
    X = train[0][["a", "b", "c"]]
    models = [DecisionTreeClassifier(max_depth=depth, random_state=0).fit(X, train[1]) for depth in (1, 2, 5)]
    return VARWidget(models, train=train, test=test)


def written(w, folder, **options):
    w.to_html(path := folder / "page.html", **options)
    return message_in(path.read_bytes())


def message_in(page):
    return json.loads(
        BeautifulSoup(page.decode(), "html.parser").select_one("[data-vw-state]")["data-vw-state"]
    )


def holds_rows(message):
    """Whether a row's identifier or one of its marked values is there, as text or as bytes."""
    text = json.dumps(message)
    buffers = b"".join(
        base64.b64decode(each["data"] if isinstance(each, dict) else each)
        for each in message.get("buffers", [])
    )
    values = [np.float64(whole + MARK).tobytes() for whole in (2, 3)]
    return "SENTINEL" in text or ".000918273" in text or any(each in buffers for each in values)


def open_rows(w):
    wire = Wire(w)
    wire.ask("tab", name="effects", params={"lines": "rows"})
    wire.ask("tab", name="disagreement", params={"values": True})
    wire.ask("act", tab="disagreement", action="edit", args={})
    return wire


def notebook_state(w):
    return dependency_state(w, drop_defaults=False)[w.model_id]


def test_a_page_holds_no_rows_even_after_they_were_opened_unless_asked(private, tmp_path):
    assert not holds_rows(written(private, tmp_path))
    wire = open_rows(private)
    page = written(private, tmp_path)
    assert not holds_rows(page)
    assert page["state"]["_every_tab"]["effects"]["params"]["lines"] == "models"
    assert holds_rows(written(private, tmp_path, rows=True))
    assert wire.ask("page")["result"]["download"] == "rashomon-set.html"
    assert not holds_rows(message_in(wire.sent[-1][1][0]))


def test_a_saved_notebook_holds_rows_only_while_a_view_of_them_is_open(private):
    wire = Wire(private)
    for tab in private._source["tabs"]:
        wire.ask("tab", name=tab["name"], params={})
        assert not holds_rows(notebook_state(private)), tab
    wire = open_rows(private)
    assert holds_rows(notebook_state(private))
    wire.ask("tab", name="models", params={})
    assert not holds_rows(notebook_state(private))


def test_each_tab_of_a_page_is_what_the_widget_shows_for_the_selection(tmp_path):
    case = random_case(0)
    w = VARWidget(case.rset, test=(case.X_test, case.y_test), selected=range(3, 40))
    wire = Wire(w)
    wire.ask("tab", name="models", params={"page": 2})
    w.selected = range(5, 30)
    tabs = written(w, tmp_path, max_listed=6)["state"]["_every_tab"]
    assert list(tabs) == panels.MODULES
    listed, tabs["models"]["data"]["offline"] = tabs["models"]["data"]["offline"], None
    assert len(listed["rows"]) == len(listed["details"]) == 6
    assert {row["model"] for row in listed["rows"]} < set(range(5, 30))
    for name, tab in tabs.items():
        wire.ask(
            "tab", name=name, params={"find_best": True} if name == "missing" else {}
        )  # a page asks at once
        live = json.loads(wire.opening()[0])["state"]["_tab"]
        if name == "compare":  # its table has the time that a prediction takes
            del tab["data"]["view"]["metrics"], live["data"]["view"]["metrics"]
        assert tab["error"] is None
        assert tab == live


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        ({"max_listed": 0}, "1 to 5,000"),
        ({"max_listed": 10**6}, "1 to 5,000"),
        ({"rows": "no"}, "True or False"),
    ],
)
def test_a_bad_argument_leaves_the_old_file_as_it_was(tmp_path, options, problem):
    (path := tmp_path / "page.html").write_text("old")
    with pytest.raises((ValueError, TypeError), match=problem):
        VARWidget(metrics(), **AXES).to_html(path, **options)
    assert path.read_text() == "old"


def test_no_folder_and_no_models_are_refused_by_name(tmp_path):
    with pytest.raises(FileNotFoundError, match="no folder"):
        VARWidget(metrics()).to_html(tmp_path / "absent/page.html")
    with pytest.raises(ValueError, match="no models yet"):
        VARWidget().to_html(tmp_path / "page.html")


def test_an_observer_that_raises_keeps_no_part_of_a_change_from_the_browser():
    w = VARWidget(metrics(), **AXES)
    wire = Wire(w)
    w.observe(lambda _: 1 / 0, "x")
    with pytest.raises(ZeroDivisionError):
        w.update(x="loss", y="acc")
    sent = json.loads(wire.sent[-1][0])["state"]
    assert (
        (sent["x"], sent["y"], sent["_marks"]["yAxis"]["name"]) == (w.x, w.y, "acc") == ("loss", "acc", "acc")
    )


def test_a_closed_widget_lets_go_of_its_models_after_every_tab_and_a_page(private, tmp_path):
    wire = Wire(private)
    for tab in private._source["tabs"]:
        wire.ask("tab", name=tab["name"], params={})
    written(private, tmp_path)
    held = [weakref.ref(each) for each in (private.models, private.models._table.family, private.models.test)]
    private.close()
    gc.collect()
    assert [each() for each in held] == [None] * 3
    assert private._marks is private._tab is None


def test_a_page_has_the_name_given_to_its_data_as_text(tmp_path):
    w = VARWidget({"acc": [0.7, 0.8], "f1": [0.6, 0.5]})
    w.to_html(path := tmp_path / "named.html", name="<Loans> 2026")
    assert "<title>&lt;Loans&gt; 2026: 2 models</title>" in path.read_text(encoding="utf-8")

from pathlib import Path

import pandas as pd
import pytest

from tests.browser.wire import Wire
from tests.kinds import weighted_case
from var_widget import VARWidget, cli
from var_widget.app.keeping import keep_work
from var_widget.app.options import parse
from var_widget.app.widget import AppWidget

TABLE = pd.DataFrame({"acc": [0.7, 0.8, 0.9], "f1": [0.6, 0.5, 0.7], "size": [2, 3, 4]})
NOTES = {0: "", 2: "The one to ship"}


def notes(widget):
    return widget.shortlist["note"].to_dict()


@pytest.fixture(autouse=True)
def saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    widget = VARWidget(TABLE, x="size", filters={"size": (2, 4)}, selected=[1])
    widget.shortlist = NOTES
    widget.save(path := Path("work-saved.varset"))
    return path


def test_the_command_reopens_a_saved_file_and_never_overwrites_it(saved):
    widget = cli._widget(parse([saved.name, "--color", "F1"]))
    assert (widget.x, widget.color, widget.selected.tolist(), notes(widget)) == ("size", "f1", [1], NOTES)
    widget.shortlist = [1]
    keep_work(widget, saved)
    assert notes(VARWidget.load(saved)) == NOTES
    assert notes(VARWidget.load("work-saved-2.varset")) == {1: ""}
    with pytest.raises(SystemExit, match=r"is a saved set.*Leave out --target"):
        cli.main([saved.name, "--target", "acc"])


def test_a_saved_file_that_was_only_looked_at_is_not_saved_again(saved):
    weighted_case("trees").open().save("set.varset")
    (first := VARWidget.load("set.varset")).shortlist = NOTES
    first.save("set.varset")
    wire = Wire(widget := cli._widget(parse(["set.varset"])))
    for tab in widget._source["tabs"]:
        wire.ask("tab", name=tab["name"], params={})
    wire.upload(saved.read_bytes(), saved.name)
    keep_work(widget, Path("set.varset"))
    assert {path.name for path in Path().iterdir()} == {"set.varset", saved.name}


@pytest.mark.parametrize(
    "change", [{"x": "acc"}, {"selected": [0]}, {"shortlist": NOTES | {0: "Too weak"}}], ids=str
)
def test_any_change_to_a_saved_file_is_kept(saved, change):
    ((name, value),), widget = change.items(), cli._widget(parse([saved.name]))
    setattr(widget, name, value)
    keep_work(widget, saved)
    assert str(getattr(VARWidget.load("work-saved-2.varset"), name)) == str(getattr(widget, name))


def test_an_upload_brings_its_work_and_asks_before_it_replaces_other_work(saved):
    wire = Wire(widget := AppWidget(TABLE))
    widget.shortlist = {1: "On the first set"}
    assert wire.upload(saved.read_bytes(), "renamed.zip")["error"] is None
    assert (widget.x, widget.selected.tolist(), notes(widget)) == ("size", [1], NOTES)
    assert [star["model"] for star in widget._stars] == [0, 2]

    widget.shortlist = [0]
    for replace, after in ((False, {0: ""}), (True, NOTES)):
        wire.upload(saved.read_bytes(), saved.name)
        assert "would lose 1 starred model" in widget._question
        wire.ask("answer_upload", replace=replace)
        assert notes(widget) == after
    wire.ask("restore")
    wire.ask("answer_upload", replace=True)
    assert notes(widget) == {1: "On the first set"}


def test_a_damaged_file_is_refused_and_the_view_stays(saved):
    whole = saved.read_bytes()
    wire = Wire(widget := AppWidget.load(saved))
    for content, cause in ((whole[:-40], "cut off"), (whole[:60] + bytes(20) + whole[80:], "damaged")):
        assert cause in wire.upload(content, saved.name)["error"]
        assert (widget._upload_form, widget.x, notes(widget)) == (None, "size", NOTES)
        saved.write_bytes(content)
        with pytest.raises(SystemExit, match=cause):
            cli.main([saved.name, "--html", "out.html"])

import signal
import socket
import sys
from pathlib import Path

import pandas as pd
import psutil
import pytest
from websockets.exceptions import InvalidStatus

from tests.browser.wire import Wire
from tests.serving import serving
from var_widget.app import keeping
from var_widget.app.widget import AppWidget

COMMAND = [sys.executable, "-c", "from var_widget.cli import main; main()"]
TABLE = pd.DataFrame({"acc": [0.7, 0.8, 0.9], "f1": [0.6, 0.5, 0.7]})
NOTE = {"tab": "models", "action": "note", "args": {"model": 2, "text": "The one\nto ship"}}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    TABLE.to_csv("metrics.csv", index=False)


def test_only_the_token_opens_the_app_and_closing_its_terminal_saves_the_notes():
    Path("metrics-saved.varset").write_text("yesterday's")
    with serving([*COMMAND, "metrics.csv", "--no-browser"]) as app:
        listening = psutil.Process(app.process.pid).net_connections()
        assert {(each.family, each.laddr.ip) for each in listening} == {(socket.AF_INET, "127.0.0.1")}
        for path in ("/", "/?token=", "/?token=%C3%A9", "/?ticket="):
            status, text = app.get(path)
            assert (status, "<form" in text, "metrics" in text) == (403, False, False)
            assert "Open the address that var-widget printed" in text
        assert app.get(f"/?token={app.token}", Host="elsewhere.invalid")[0] == 404
        for wrong in ({"token": "wrong"}, {"origin": "http://elsewhere.invalid"}):
            with pytest.raises(InvalidStatus, match="403"), app.connected(**wrong):
                pass

        with app.connected() as page:
            page.socket.send("[]")  # it does not end the app
            assert page.ask("act", **NOTE)["error"] is None
        with app.connected() as page:
            assert [star["model"] for star in page.state["_stars"]] == [2]
        app.process.send_signal(getattr(signal, "SIGHUP", signal.SIGTERM))
        assert app.process.wait(60) == 0
        assert "metrics-saved-2.varset" in app.log.read_text()
    assert Path("metrics-saved.varset").read_text() == "yesterday's"
    assert AppWidget.load("metrics-saved-2.varset").shortlist["note"].to_dict() == {2: "The one\nto ship"}


def test_no_work_leaves_no_file_and_work_that_cannot_be_saved_is_printed(monkeypatch, capsys):
    def full(*_):
        raise OSError("No space left on device")

    widget = AppWidget(TABLE)
    keeping.keep_work(widget, None)
    assert [path.name for path in Path().iterdir()] == ["metrics.csv"]
    widget._act(**NOTE)
    monkeypatch.setattr(AppWidget, "save", full)
    keeping.keep_work(widget, None)
    assert "Model 2, starred: The one\nto ship" in capsys.readouterr().out


def test_the_stars_of_a_set_that_an_upload_has_replaced_are_saved_too():
    wire = Wire(widget := AppWidget(TABLE))
    wire.ask("act", **NOTE)
    wire.upload(b"a,b\n1,2\n3,4\n", "other.csv")
    wire.ask("act", tab="models", action="star", args={"model": 1, "starred": True})
    keeping.keep_work(widget, Path("metrics.csv"))
    saved = {path.name: AppWidget.load(path).shortlist.index.tolist() for path in Path().glob("*.varset")}
    assert saved == {"metrics-saved.varset": [2], "other-saved.varset": [1]}

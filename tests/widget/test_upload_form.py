import io
import re
import threading
import time
from concurrent.futures import CancelledError

import pandas as pd
import psutil
import pytest

from tests.browser.tables import metrics
from tests.browser.wire import Wire
from var_widget import RashomonSet, VARWidget
from var_widget.datasets import make_loans
from var_widget.fitting.process import Run

X, Y = make_loans(300)
LOANS = X.assign(default=Y.map({0: "repaid", 1: "lost"}))
FIT = {"kind": "data", "target": "default"}


def csv(table):
    return table.to_csv(index=False).encode()


def step(wire, name, **choices):
    return wire.ask("upload_step", step=name, choices=wire.widget._upload_form["choices"] | choices)


def finish(wire):
    wire.widget._upload.form.fit.outcome.exception(120)
    assert wire.ask("fit_progress")["result"] == {"value": None}
    step(wire, "finish")


def send(wire, content, name="loans.csv"):
    assert wire.ask("upload", [content], name=name, offset=0, size=len(content))["error"] is None


def test_an_upload_is_not_taken_for_models_and_a_page_made_meanwhile_has_none_of_its_values():
    wire = Wire(w := VARWidget(metrics()))
    send(wire, csv(LOANS.assign(name="Private Person")))
    assert len(w.models) == 400
    assert w._upload_form["choices"]["kind"] is None
    assert w._upload_form["columns"][-1]["values"] == "Private Person"
    assert b"Private Person" not in w._page()
    step(wire, "cancel")
    assert (len(w.models), w._upload_form) == (400, None)


def test_the_form_gives_the_set_that_python_fits():
    wire = Wire(w := VARWidget())
    coded = LOANS.astype({"income": object}).fillna({"credit_score": -9, "income": "Unknown"})
    chosen = {"positive": "repaid", "exclude": ["region"], "groups": ["region"]}
    wire.upload(csv(coded), "loans.csv", **FIT, **chosen, missing="-9, unknown,")
    assert w._upload_form["fitting"]
    finish(wire)
    assert (w._upload_form, w._source["upload"]) == (None, "loans.csv")
    expected = RashomonSet.fit(X, LOANS["default"], **chosen)
    pd.testing.assert_frame_equal(w.models.metrics(), expected.metrics())


def test_a_failed_fit_leaves_the_form_with_the_reason_in_the_forms_words():
    wire = Wire(w := VARWidget())
    days = ["01/02/2024", "03/04/2024"] * 150
    wire.upload(csv(LOANS.assign(day=days)), **FIT, groups=["region"])
    finish(wire)
    form = w._upload_form
    assert (form["fitting"], form["choices"]["groups"]) == (False, ["region"])
    assert "See also “Missing codes” and “Leave out”" in form["error"]


def test_stop_ends_the_fit_and_its_process(monkeypatch):
    running, call = threading.Event(), Run.call

    def endless(run, *_):
        show = run.show
        run.show = lambda text: (running.set(), show(text))
        return call(run, time.sleep, 600)

    monkeypatch.setattr(Run, "call", endless)
    wire, before = Wire(w := VARWidget()), psutil.Process().children()
    wire.upload(csv(LOANS), **FIT)
    fit = w._upload.form.fit
    assert running.wait(120)
    assert re.search(r": \d+ s", wire.ask("fit_progress")["result"]["value"])
    step(wire, "stop")
    assert isinstance(fit.outcome.exception(60), CancelledError)
    assert psutil.Process().children() == before
    assert (w._source, w._upload_form["fitting"], w._upload_form["error"]) == (None, False, None)


def test_a_workbook_opens_on_its_largest_sheet_and_any_other_can_be_chosen():
    with pd.ExcelWriter(content := io.BytesIO()) as book:
        metrics(9).to_excel(book, sheet_name="runs", index=False)
        LOANS.to_excel(book, sheet_name="loans", index=False)
    wire = Wire(w := VARWidget())
    send(wire, content.getvalue(), "both.xlsx")
    assert (w._upload_form["sheets"], w._upload_form["rows"]) == (["runs", "loans"], 300)
    step(wire, "choose", **FIT)
    step(wire, "choose", sheet="runs")
    assert (w._upload_form["rows"], w._upload_form["choices"]["target"]) == (9, None)
    step(wire, "submit", kind="metrics")
    assert len(w.models) == 9


@pytest.mark.parametrize("junk", [{"target": "absent"}, {"groups": [[]]}, {"missing": 9}, {"other": 1}])
def test_a_malformed_form_is_refused_and_changes_nothing(junk):
    wire = Wire(w := VARWidget())
    send(wire, csv(LOANS))
    before = w._upload_form
    assert step(wire, "submit", **junk)["error"]
    assert w._upload.form.data == before

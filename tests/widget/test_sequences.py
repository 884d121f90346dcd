import os

import pytest

from tests.browser.tables import AXES, metrics
from tests.browser.wire import Wire
from tests.widget.walk import Walk, small_set
from var_widget import VARWidget


@pytest.mark.parametrize("seed", range(int(os.environ.get("VAR_WIDGET_SEEDS", "3"))))
def test_marks_counts_tab_and_selection_agree_after_any_sequence(seed):
    w = VARWidget(small_set(seed), resolution=50)
    walk = Walk(w, Wire(w), seed)
    for _ in range(30):
        walk.step()
        walk.check_plots()
        # As the browser does: only when told that the tab is out of date, or after a refused param.
        if w._tab is None or w._tab["revision"] != w._revision or w._tab["error"]:
            walk.ask("tab", name=w._tab["name"] if w._tab else "models", params={})
        walk.check_tab()


def test_observers_last_hear_the_true_selection_when_one_of_them_changes_it():
    w, heard = VARWidget(metrics(), **AXES), []
    w.observe(lambda _: w.update(selected=iter([9])), "x")
    w.observe(lambda change: heard.append(change.new.tolist()), "selected")
    w.update(x="loss", selected=[1])
    assert heard == [[9]]


def test_an_assigned_hidden_model_survives_a_replaced_column_and_an_upload():
    w = VARWidget(metrics(), **AXES, max_models=5, selected=[1, 99])
    w.models.add_column("mine", range(400))
    w.color = "mine"
    w.models.add_column("mine", range(400, 800))
    wire, content = Wire(w), b"a,b\n1,2\n3,4\n"
    assert not wire.upload(content)["error"]
    wire.ask("restore")
    assert w.selected.tolist() == [1, 99]

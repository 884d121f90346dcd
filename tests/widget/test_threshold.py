import numpy as np
import pandas as pd
import pytest
from pytest import approx

from tests.browser.wire import Wire
from tests.kinds import weighted_case
from var_widget import VARWidget


@pytest.fixture
def case():
    return weighted_case("cart")


def tab(w, name, **params):
    assert Wire(w).ask("tab", name=name, params=params)["error"] is None
    assert w._tab["error"] is None
    return w._tab["data"]


def drawn(marks):
    return {name: marks[name] for name in ("x", "y", "count", "mean", "extent")}


def test_the_models_and_the_plots_follow_the_threshold_and_undo_brings_them_back(case):
    rs, (X, y, weight) = case.open(), case.test
    w = VARWidget(rs, pinned=[{"x": "train_acc"}])
    before = drawn(w._marks)
    w.threshold = 0.25
    said = rs[7].predict_proba(X)[:, 1] >= 0.25
    assert (w.models[7].predict(X) == "yes").tolist() == said.tolist() and rs.threshold is None
    assert w.models.column(w.x)[7] == approx(np.average(said == (y == "yes"), weights=weight))
    opened = VARWidget(rs.with_threshold(0.25), pinned=[{"x": "train_acc"}])
    assert opened.threshold == 0.25 and drawn(w._marks) == drawn(opened._marks) != before
    assert drawn(w._pins[0]["marks"]) == drawn(opened._pins[0]["marks"])
    Wire(w).ask("history", back=True)
    assert w.threshold is w.models.threshold is None and drawn(w._marks) == before


def test_the_users_work_survives_a_new_threshold(case):
    w = VARWidget(case.open(), selected=range(40), filters={"test_recall_all": (0.6, None)})
    w.selected, wire = w.models.index[w.models.column("test_recall_all") >= 0.6], Wire(w)
    chosen = w.selected.tolist()
    wire.ask("act", tab="models", action="star", args={"model": 3, "starred": True})
    wire.ask("act", tab="models", action="note", args={"model": 3, "text": "simple"})
    w.threshold = 0.9
    assert len(w.selected) < len(chosen) and w.shortlist["note"].to_dict() == {3: "simple"}
    w.threshold = None
    assert w.selected.tolist() == chosen


@pytest.mark.parametrize("kind", ["cart", "mixed"])
def test_no_tab_remembers_an_earlier_threshold(kind):
    rs = weighted_case(kind).open(groups="g")
    moved, opened = VARWidget(rs), VARWidget(rs, threshold=0.2)
    names = [each["name"] for each in moved._source["tabs"]]
    for name in names:
        tab(moved, name)
    revision, moved.threshold = moved._revision, 0.2
    assert moved._revision != revision
    for name in names:
        one, two = tab(moved, name), tab(opened, name)
        if name == "compare":  # its last metric is a timing
            del one["view"]["metrics"][-1], two["view"]["metrics"][-1]
        assert one == two, name


def test_a_plot_that_no_threshold_changes_is_not_drawn_again(case):
    w = VARWidget(case.open(), x="test_auc_all", y="n_leaves", color="depth")
    key, w.threshold = w._marks["key"], 0.3
    assert w._marks["key"] == key and w.models.threshold == 0.3


def test_compare_applies_a_models_best_threshold_and_stays_on_its_pair(case):
    w, payoff = VARWidget(case.open()), {"tp": 9, "fp": -1, "fn": 0, "tn": 0}
    before = tab(w, "compare", payoff=payoff)["view"]["models"]
    assert Wire(w).ask("act", tab="compare", action="apply_threshold", args={"side": "b"})["error"] is None
    after = tab(w, "compare")["view"]["models"]
    assert w.threshold == before[1]["best"]["threshold"]
    assert after[1]["best"]["as_predicted"] == approx(before[1]["best"]["profit"])
    assert [each["index"] for each in after] == [each["index"] for each in before]


def test_compare_offers_added_data(case):
    w = VARWidget(case.open())
    w.models.add_data("later", *case.later)
    data = tab(w, "compare", data="later")
    assert data["choices"][data["chosen"]]["label"] == "Later rows" and data["view"]["rows"] == 90


def test_a_threshold_needs_two_classes_and_a_number_from_0_to_1(case):
    three, table = VARWidget(weighted_case("cart", 3).open()), VARWidget(pd.DataFrame({"acc": [0.1, 0.2]}))
    for w, value, reason in [
        (three, 0.5, "two classes"),
        (table, 0.5, "needs the models"),
        (VARWidget(case.open()), 50, "from 0 to 1"),
    ]:
        assert w._source["takesThreshold"] == (value == 50)
        with pytest.raises(ValueError, match=reason):
            w.threshold = value
        assert w.threshold is None

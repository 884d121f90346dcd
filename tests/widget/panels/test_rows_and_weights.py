"""Each tab describes the rows that were chosen, with their weights and at the present threshold."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import accuracy_score, confusion_matrix, recall_score

from tests.kinds import weighted_case
from tests.widget.panels.test_choosing_tabs import Tab, assert_spread

DATA = ["train", "test", "later"]


def opened(name, kind="classifiers"):
    case = weighted_case(kind)
    rs = case.open()
    rs.add_data("later", *case.later)
    return Tab(name, rs), case


def predictions(tab, X):
    return np.array([tab.w.models[i].predict(X.drop(columns="g")) for i in tab.w.models.index])


def accuracies(tab, X, y, w):
    return np.array([accuracy_score(y, each, sample_weight=w) for each in predictions(tab, X)])


def test_confusion_tables_hold_the_weights_of_every_dataset():
    tab, case = opened("models")
    tables = {each["data"]: each for each in tab.data(model=2)["details"]["confusion"]}
    assert list(tables) == ["test", "train", "later"]
    for data, found in tables.items():
        X, y, w = getattr(case, data)
        assert found["weighted"]
        assert_allclose(found["counts"], confusion_matrix(y, predictions(tab, X)[2], sample_weight=w))


@pytest.mark.parametrize("data", DATA)
def test_groups_are_those_of_the_chosen_rows(data):
    tab, case = opened("groups")
    X, y, w = getattr(case, data)
    tab.data(data=data)
    found = tab.act("add", column="g")
    assert [found["about"][each] for each in ("data", "rows", "weighted")] == [data, len(y), True]
    for value, group in enumerate(found["comparing"]["groups"]):
        own = (X["g"] == value).to_numpy()
        said = predictions(tab, X[own])
        recalls = [recall_score(y[own], each, pos_label="yes", sample_weight=w[own]) for each in said]
        assert group["rows"] == own.sum()
        assert_spread(group["rates"]["recall"]["spread"], recalls)
        assert_allclose(tab.w.models.column(group["rates"]["recall"]["column"]), recalls)
    gap = found["comparing"]["gaps"][0]
    tab.act("trade_off", column=gap["column"])
    assert_spread(gap["spread"], tab.w.models.column(tab.w.x))
    assert_allclose(tab.w.models.column(tab.w.y), accuracies(tab, X, y, w))


def test_the_suggested_grouping_is_for_the_chosen_rows():
    tab, case = opened("groups")
    exec(tab.data(data="later")["code"], {"w": tab.w, "values": case.later[0]["g"]})
    assert (tab.data()["grouping"], tab.data(data="test")["grouping"]) == ("sex", None)


@pytest.mark.parametrize("data", DATA)
def test_the_summary_of_votes_and_a_card_are_weighted(data):
    tab, case = opened("disagreement")
    X, y, w = getattr(case, data)
    found, scores = tab.data(data=data, model="1"), accuracies(tab, X, y, w)
    summary, said = found["found"]["summary"], predictions(tab, X)
    assert_allclose([summary["together"]["best"], summary["together"]["mean"]], [scores.max(), scores.mean()])
    differs = said != said[int(summary["reference"])]
    assert summary["ambiguity"] == pytest.approx(np.average(differs.any(axis=0), weights=w))
    assert summary["contested"] == differs.any(axis=0).sum()
    on_card = {each["data"]: each["value"] for each in found["card"]["accuracy"]}
    assert on_card[data] == pytest.approx(scores[1])


def test_rows_of_two_datasets_colour_the_plot_under_two_names():
    tab, case = opened("disagreement")
    for data, name in (("test", "prediction[row 3]"), ("later", "prediction[later row 3]")):
        tab.data(data=data, row=3)
        tab.act("color")
        assert tab.w.color == name
        assert list(tab.w.models.column(name)) == list(predictions(tab, getattr(case, data)[0])[:, 3])


@pytest.mark.parametrize("data", DATA)
def test_the_bound_on_loss_is_weighted(data):
    tab, case = opened("importance", "cart")
    X, y, w = getattr(case, data)
    found, loss = tab.data(data=data), 1 - accuracies(tab, X, y, w)
    assert_allclose(np.divide(found["errors"], found["total"]), [loss.min(), loss.max()])
    epsilon, other = 0.031, int(np.argsort(loss)[len(loss) // 3])
    found = tab.act("narrow", errors=found["errors"][0] + epsilon * w.sum())
    assert found["about"]["count"] == (loss <= loss.min() + epsilon).sum()
    found = tab.act("refer", index=str(other))
    assert found["bound"] == pytest.approx(loss[other] + epsilon)
    assert tab.data(data="test" if data == "train" else "train")["otherBound"]["data"] == data


def test_a_bound_at_the_lowest_weighted_loss_keeps_that_model():
    tab, _ = opened("importance", "cart")
    for data in DATA:
        assert tab.act("narrow", errors=tab.data(data=data)["errors"][0])["about"]["count"] > 0
        tab.act("narrow", errors=None)


@pytest.mark.parametrize("data", DATA)
def test_effects_weigh_the_chosen_rows(data):
    tab, case = opened("effects", "cart")
    found = tab.data(data=data, detail=["a"])
    assert (found["about"]["rows"], found["about"]["weighted"]) == (len(getattr(case, data)[1]), True)
    lowest = predictions(tab, getattr(case, data)[0].assign(a=0.0)) == "yes"
    expected = np.average(lowest, axis=1, weights=getattr(case, data)[2]).mean()
    assert found["body"]["plot"]["all"]["band"]["mean"][0] == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("name", ["importance", "missing", "groups", "disagreement", "effects", "structure"])
def test_a_tab_forgets_old_predictions_and_old_rows(name):
    (used, case), (fresh, _) = opened(name, "cart"), opened(name, "cart")
    params = {} if name == "structure" else {"data": "later"}
    for tab in (used, fresh):
        tab.w.models.add_groups("g")
    before = used.data(**params)
    used.w.threshold = fresh.w.threshold = 0.8
    assert before != used.data(**params) == fresh.data(**params)
    fresh, _ = opened(name, "cart")
    fresh.w.models.add_groups("g")
    fresh.w.threshold = 0.8
    for tab in (used, fresh):
        tab.w.models.add_data("later", *case.test)
    assert used.data(**params) == fresh.data(**params)


def test_stars_and_notes_outlive_a_new_threshold_and_new_rows():
    tab, case = opened("models")
    tab.act("note", model=1, text="Short")
    tab.w.threshold = 0.3
    tab.w.models.add_data("later", *case.test)
    assert (tab.data()["stars"], tab.data()["notes"]) == ([1], {"1": "Short"})

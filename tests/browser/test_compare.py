import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from sklearn import metrics as sk

from tests.oracle import random_case
from var_widget import Comparison, RashomonSet, VARWidget

ALONE = "js/panels/compare/alone.tsx"
DAYS = pd.Timestamp("2013-01-01") + pd.to_timedelta(np.arange(50) % 4 * 31, "D")


def open_set(seed=0):
    case = random_case(seed)
    return case, RashomonSet(case.rset, test=(case.X_test.assign(day=DAYS), case.y_test))


def cells(within, table, row):
    heading = within.page.get_by_role("rowheader", name=row, exact=True)
    found = within.get_by_role("table", name=table).get_by_role("row").filter(has=heading)
    return found.get_by_role("cell").all_inner_texts()


def numbers(within, table, row):
    return [float(text.replace("−", "-").replace(",", "")) for text in cells(within, table, row)[:2]]


def enter(screen, within, label, value):
    within.get_by_label(label, exact=True).fill(str(value))
    within.get_by_label(label, exact=True).blur()
    screen.settle()


def choose(screen, within, label, option):
    within.get_by_role("combobox", name=label, exact=True).select_option(label=option)
    screen.settle()


def accuracy(rs, models, X, y):
    return pytest.approx([sk.accuracy_score(y, rs[i].predict(X)) for i in models], abs=5e-5)


def test_a_brush_leads_to_a_comparison_and_on_to_an_exported_model(show):
    case, rs = open_set()
    w = VARWidget(rs)
    screen = show(w)
    points = rs.metrics([w.x, w.y])
    screen.brush(points.median().to_numpy(), points.max().to_numpy() + 0.002)
    assert 1 < len(w.selected) < len(rs)

    screen.click("Compare…")
    expect(screen.root.get_by_role("tab", name="Compare")).to_have_attribute("aria-selected", "true")
    tab = screen.panel
    a, b = (int(tab.get_by_label(f"Model {letter}").input_value()) for letter in "AB")
    assert a != b and {a, b} <= set(w.selected)
    said = case.predictions(case.X_test)[[a, b]]
    right = (said == case.y_test.to_numpy()).mean(axis=1)
    assert numbers(tab, "Metrics", "Accuracy") == pytest.approx(right, abs=5e-5)

    screen.choose("Copy B as", "SQL")
    with closing(sqlite3.connect(":memory:")) as database:
        case.X_test.to_sql("people", database)
        found = database.execute(f"SELECT {screen.clipboard()} FROM people").fetchall()
    assert np.ravel(found).tolist() == said[1].tolist()


def test_any_two_models_can_be_compared_on_any_rows(show):
    case, rs = open_set()
    rs.add_subset("<i>first</i>", np.arange(50) < 20)
    screen = show(VARWidget(rs))
    tab, last = screen.open_tab("Compare"), len(rs) - 1
    best = tab.get_by_label("Model A").input_value()
    enter(screen, tab, "Model A", 1)
    enter(screen, tab, "Model B", last)
    assert numbers(tab, "Metrics", "Accuracy") == accuracy(rs, [1, last], case.X_test, case.y_test)
    screen.click("Swap")
    choose(screen, tab, "Rows", "Training rows")
    assert numbers(tab, "Metrics", "Accuracy") == accuracy(rs, [last, 1], case.X_train, case.y_train)
    choose(screen, tab, "Rows", "Test rows: <i>first</i>")
    assert numbers(tab, "Metrics", "Accuracy") == accuracy(rs, [last, 1], case.X_test[:20], case.y_test[:20])

    screen.click("Differences")
    rules = rs.compare(last, 1, subset="<i>first</i>").rules
    shown = tab.get_by_role("table", name="Where they disagree").get_by_role("rowheader")
    assert shown.all_inner_texts() == [f"{at}. {text}" for at, text in rules["conditions"].items()] != []

    shown.first.hover()
    for diagram in tab.get_by_role("figure").all():
        expect(diagram.locator("[data-marked]")).to_have_count(1)

    enter(screen, tab, "Model A", len(rs))
    expect(tab.get_by_role("alert")).to_contain_text("is not in the set")
    screen.click("Use the best two shown")
    expect(tab.get_by_role("alert")).to_have_count(0)
    expect(tab.get_by_label("Model A")).to_have_value(best)


def test_the_curves_follow_their_controls(show):
    case, rs = open_set(3)
    w = VARWidget(rs)
    screen = show(w)
    tab = screen.open_tab("Compare")
    models = [int(tab.get_by_label(f"Model {letter}").input_value()) for letter in "AB"]
    actual = case.y_test == 10

    screen.click("ROC")
    choose(screen, tab, "Class", "10")
    tab.get_by_role("slider", name="Threshold").fill("30")
    screen.settle()
    expected = [sk.f1_score(actual, rs[i].predict_proba(case.X_test)[:, 1] >= 0.3) for i in models]
    assert numbers(tab, "At the threshold", "F1") == pytest.approx(expected, abs=5e-5)

    screen.click("Lift")
    tab.get_by_role("slider", name="Bins").fill("2")
    screen.settle()
    tab.get_by_role("img", name="Dual lift", exact=True).hover(position={"x": 60, "y": 60})
    expect(tab).to_contain_text(f"\n{rs.compare(*models, label=10).dual_lift(2)['rows'].iloc[0]} rows\n")

    screen.click("Profit")
    payoff = {"true positive": 7, "false positive": -2, "false negative": -3, "true negative": 0.5}
    for outcome, value in payoff.items():
        enter(screen, tab, f"Payoff of a {outcome}", value)
    counts = [sk.confusion_matrix(actual, rs[i].predict(case.X_test) == 10) for i in models]
    earned = [(each * [[0.5, -2], [-3, 7]]).sum() for each in counts]
    assert numbers(tab, "Best threshold", "Payoff of its own predictions") == earned
    enter(screen, tab, "Name of the payoff column", "gain")
    screen.click("Add as column")
    assert w.color == "gain" and rs.column("gain")[models].tolist() == earned

    screen.click("Over time")
    chart = tab.get_by_role("img", name="Predicted and actual over time: rows")
    expect(chart).to_contain_text("2013-04")
    choose(screen, tab, "Time", "a")
    expect(chart).not_to_contain_text("2013-04")
    expect(tab).to_contain_text(f"{case.X_test['a'].isna().sum()} rows with no time")


@pytest.mark.parametrize("live", [True, False])
def test_a_comparison_alone_shows_the_same_views_with_or_without_python(show, live):
    case, rs = open_set()
    both = rs.compare(0, 7, time=np.arange(50) // 25 + 1999)
    screen = show(Comparison.viewer(both), entry=ALONE, live=live)
    root = screen.root = screen.page.get_by_role("region", name="Comparison")
    assert numbers(root, "Metrics", "Accuracy") == accuracy(rs, [0, 7], case.X_test, case.y_test)
    screen.click("Over time")
    expect(root).to_contain_text("1999")
    screen.click("Profit")
    expect(root.get_by_label("Payoff of a true positive")).to_be_enabled(enabled=live)
    if live:
        enter(screen, root, "Payoff of a true positive", 9)
        assert (
            numbers(root, "Best threshold", "Payoff there")
            == both.best_threshold({"tp": 9, "fp": -1})["profit"].tolist()
        )


def test_a_handful_of_rows_names_no_best_pair(show):
    case = random_case(0)
    screen = show(VARWidget(case.rset, test=(case.X_test[:12], case.y_test[:12])))
    expect(screen.open_tab("Compare")).to_contain_text("on too few rows to name a best")

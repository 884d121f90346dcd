"""Each line that a tab suggests runs for the set on show, and is suggested only where it can be typed."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.harness import Screen
from tests.browser.people import fitted_set, named_set, people
from tests.oracle import random_case
from var_widget import Comparison, RashomonSet, VARWidget
from var_widget.app.options import parse
from var_widget.app.widget import AppWidget

X, Y = people()
TIMES = pd.Series(pd.date_range("2024-01-01", periods=len(X)), X.index)


def suggestions(screen):
    """The code in each tab that has some."""
    found = {"Groups": screen.open_tab("Groups").locator("code").all_inner_texts()}
    screen.open_tab("Compare")
    for view in ("Differences", "Over time"):
        screen.click(view)
        found[view] = screen.panel.locator("code").all_inner_texts()
    return found


@pytest.mark.parametrize("test_size", [0.2, 0])
def test_after_fit_each_line_runs_on_series_over_the_whole_table(show, test_size):
    w = VARWidget(fitted_set(test_size=test_size))
    rows, names = w.models._table.rows.table, {"w": w, "times": TIMES, "values": X.sex}
    results = {where: eval(line, names) for where, (line,) in suggestions(show(w)).items()}
    assert set(results["Differences"].index) <= set(rows.index)
    months = TIMES[rows.index].dt.to_period("M").value_counts().sort_index()
    assert results["Over time"].over_time()["rows"].tolist() == months.tolist()
    np.testing.assert_array_equal(w.models._table.dataset().subsets["sex=Male"].mask, rows.sex == "Male")


def test_a_comparison_alone_suggests_lines_that_run(show):
    rs = fitted_set()
    screen = show(Comparison.viewer(rs.compare(0, len(rs) - 1)), entry="js/panels/compare/alone.tsx")
    screen.page.get_by_role("button", name="Over time").click()
    timed = eval(screen.page.locator("code").inner_text(), {"rs": rs, "times": TIMES})
    assert timed.over_time()["rows"].sum() == len(rs._table.rows)


def test_the_line_that_adds_training_rows_keeps_the_test_rows(show):
    source = {name: model.estimator for name, model in zip("ab", named_set(), strict=False)}
    names = {"source": source, "X_train": X[:250], "y_train": Y[:250], "X_test": X[250:], "y_test": Y[250:]}
    screen = show(VARWidget(source, test=(X[250:], Y[250:])))
    opened = eval(screen.open_tab("Effects").locator("code").inner_text(), names | {"VARWidget": VARWidget})
    assert {name: len(rows) for name, rows in opened.models._table.splits.items()} == {
        "train": 250,
        "test": 150,
    }


def test_the_line_for_a_hidden_model_gives_that_model(show):
    w = VARWidget(fitted_set())
    screen = show(w)
    screen.open_tab("Disagreement")
    screen.click("Reference: model 0")
    w.filters = {"n_leaves": (w.models[0].n_leaves + 1, None)}
    assert eval(screen.panel.locator("code").inner_text(), {"w": w}).to_json() == w.models[0].to_json()


def test_the_app_suggests_options_that_it_takes(show):
    screen = show(AppWidget(RashomonSet(random_case(0).rset)))
    found = suggestions(screen)
    assert found.pop("Differences") == []
    found["Missing data"] = screen.open_tab("Missing data").locator("code").all_inner_texts()
    typed = [word for (line,) in found.values() for word in line.split()]
    options = parse(["people.csv", "--target", "y", *typed])
    assert (options.groups, options.exclude, options.missing_values) == (["COLUMN"], ["COLUMN"], ["-9"])


def test_a_shared_page_suggests_no_code(browser, tmp_path):
    VARWidget(RashomonSet(random_case(0).rset)).to_html(tmp_path / "page.html")
    with browser.new_context() as context:
        screen = Screen(context.new_page())
        screen.page.goto((tmp_path / "page.html").as_uri())
        assert not any(suggestions(screen).values())
        expect(screen.panel).to_contain_text("None was chosen when this page was saved")
        expect(screen.open_tab("Missing data")).to_contain_text("None of these rows misses a feature")
        expect(screen.panel.locator("code")).to_have_count(0)

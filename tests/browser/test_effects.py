"""Every control of the Effects tab, against predictions on altered rows."""

import json
import re
from contextlib import contextmanager

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier

from tests.browser.wire import Wire
from tests.oracle import FEATURES, random_case
from var_widget import RashomonSet, VARWidget
from var_widget.widget.panels import effects


@pytest.fixture(scope="module")
def given():
    """For each feature, [value from 0 to 5, model, row] whether the model predicts 1."""
    case = random_case(0)
    return {
        name: np.array([case.predictions(case.X_train.assign(**{name: value})) for value in range(6)])
        for name in FEATURES
    }


def opened(show, widget=None, **looks):
    screen = show(widget or VARWidget(random_case(0).rset), **looks)
    screen.open_tab("Effects")
    return screen.widget, screen


def pick(screen, name, option):
    screen.panel.get_by_role("combobox", name=name, exact=True).select_option(label=option)
    screen.settle()


@contextmanager
def options(screen):
    screen.click("Options")
    yield
    screen.click("Options")


def cards(screen):
    return [each.get_attribute("aria-label") for each in screen.panel.get_by_role("region").all()]


def scores(screen):
    texts = (
        each.locator("span[title]").first.inner_text() for each in screen.panel.get_by_role("region").all()
    )
    return dict(
        zip(cards(screen), (float(text.split()[-1].replace("−", "-")) for text in texts), strict=True)
    )


def surface(screen, feature):
    return screen.panel.get_by_role("img", name=f"Effect of {feature}:").locator("[data-domain]")


def domain(screen, feature):
    return json.loads(surface(screen, feature).get_attribute("data-domain"))


def brush(screen, feature, x, y):
    """Drag, and give the heights of the whole pixels at which the box's edges fell."""
    surface(screen, feature).scroll_into_view_if_needed()
    box, ends = surface(screen, feature).bounding_box(), domain(screen, feature)
    pixels = [box["y"] + box["height"], box["y"]]
    xs, ys = box["x"] + box["width"] * np.array(x), np.interp(y, ends, pixels).round()
    screen.page.mouse.move(xs[0], ys[0])
    screen.page.mouse.down()
    screen.page.mouse.move(xs[1], ys[1])
    screen.page.mouse.up()
    screen.settle()
    return np.interp(ys, pixels[::-1], ends[::-1])


def assert_sorted(screen, expected):
    assert scores(screen) == pytest.approx(expected, abs=0.0051 if " × " in cards(screen)[0] else 0.00051)
    assert cards(screen) == sorted(expected, key=lambda name: -expected[name])


def shapes(given, feature, axis):
    """[row, line]: each line at the row's own value, less the line's mean."""
    lines = given[feature].mean(axis=axis)[random_case(0).X_train[feature].astype(int)]
    return lines - lines.mean(axis=0)


def test_a_brush_selects_every_model_through_it_and_clearing_restores_the_selection(show, given, monkeypatch):
    monkeypatch.setattr(effects, "MOST_LINES", 20)
    w, screen = opened(show)
    lines = given["a"].mean(axis=2)
    expect(screen.panel).to_contain_text(
        f"A sample of 20 is drawn; range, mean and brush use all {lines.shape[1]:,}"
    )
    assert_sorted(screen, {name: shapes(given, name, 2).std() for name in FEATURES})
    pick(screen, "Sort by", "Disagreement")
    assert_sorted(screen, {name: shapes(given, name, 2).var(axis=1).mean() ** 0.5 for name in FEATURES})

    low, high = brush(screen, "a", (0.55, 0.7), (0.3, 0.7))  # within the interval from 1.5 to 3.5
    through = np.flatnonzero((lines[2] >= low) & (lines[2] <= high))
    assert 20 < len(through) < lines.shape[1]
    np.testing.assert_array_equal(w.selected, through)
    expect(screen.panel).to_contain_text(f"use all {lines.shape[1]:,}")
    pick(screen, "Sort by", "Highlighted-line similarity")
    every = {name: shapes(given, name, 2) for name in FEATURES}
    assert_sorted(
        screen,
        {
            name: (s[:, through].mean(axis=1) - s.mean(axis=1)).std()
            - s[:, through].var(axis=1).mean() ** 0.5
            for name, s in every.items()
        },
    )

    w.selected = before = np.arange(0, lines.shape[1], 3)
    screen.settle()
    expect(screen.button("Clear the highlight")).to_have_count(0)
    with options(screen):
        screen.click("Centred")
    low, high = brush(screen, "a", (0.8, 0.95), (0.2, 0.6))
    rise = (lines[5] - lines[0])[before]
    np.testing.assert_array_equal(w.selected, before[(rise >= low) & (rise <= high)])
    assert 0 < len(w.selected) < len(before)
    screen.click("Clear the highlight")
    np.testing.assert_array_equal(w.selected, before)
    brush(screen, "a", (0.05, 0.15), (0.3, 0.5))
    expect(screen.panel.get_by_role("status")).to_have_text("No line passes through there.")
    np.testing.assert_array_equal(w.selected, before)


def test_row_lines_highlight_rows_and_the_detail_describes_clusters_and_adds_a_requirement(show, given):
    w, screen = opened(show, theme="dark", width=500)
    X, votes = random_case(0).X_train, given["a"].mean(axis=1)
    screen.click("Row lines")
    assert_sorted(screen, {name: shapes(given, name, 1).std() for name in FEATURES})
    low, high = brush(screen, "a", (0.55, 0.7), (0.5, 1))
    rows = (votes[2] >= low) & (votes[2] <= high)
    expect(screen.button("Clear the highlight")).to_have_text(f"{rows.sum()} rows highlighted ×")
    expect(screen.panel.get_by_role("img", name="with the highlighted rows")).to_have_count(3)
    assert not len(w.selected)
    pick(screen, "Sort by", "Highlighted-histogram difference")
    assert scores(screen)["b"] == pytest.approx(
        abs((X["b"][rows] <= 2.5).mean() - (X["b"] <= 2.5).mean()), abs=6e-4
    )
    with options(screen):
        screen.click("Clustered")
        assert domain(screen, "a") == domain(screen, "b")
        screen.click("Local scale")
    expect(screen.button("Options")).to_have_text("Options: Clustered, Local scale")
    assert domain(screen, "a") != domain(screen, "b")
    pick(screen, "Sort by", "Cluster difference")
    assert 0 < scores(screen)["a"] <= shapes(given, "a", 1).var(axis=1).mean() ** 0.5 + 6e-4

    screen.click("Open b in detail")
    screen.choose("Feature", "a")
    expect(screen.panel.get_by_role("img", name="Training rows by a and label")).to_be_visible()
    expect(screen.panel.get_by_role("region", name="Cluster 1")).to_contain_text(re.compile(r"b [≤>] 2\.5"))
    screen.click("Model lines")
    screen.click("Highlight cluster 2")
    expect(screen.panel.get_by_role("region", name="Cluster 2")).to_contain_text(
        f"{len(w.selected):,} models"
    )
    with options(screen):
        screen.click("Standard")
    pick(screen, "Value to highlight at", "> 3.5")
    screen.panel.get_by_label("Least height").fill("0.5")
    screen.panel.get_by_label("Greatest height").fill("0.9")
    screen.button("Highlight").press("Enter")
    screen.settle()
    top = given["a"][5].mean(axis=1)
    np.testing.assert_array_equal(w.selected, np.flatnonzero((top >= 0.5) & (top <= 0.9)))

    screen.choose("Require…", "Never falls for any row")
    altered = pd.concat([X.assign(a=value) for value in range(6)])
    risks = np.array([tree.predict_proba(altered)[:, 1].reshape(6, -1) for tree in w.models])
    holds = (np.diff(risks, axis=1) >= -1e-12).all(axis=(1, 2))
    assert dict(w.filters) == {"a_increasing": (1, 1)}
    expect(screen.panel.get_by_role("status")).to_contain_text(
        f"{holds.sum():,} of {len(holds):,} models shown"
    )
    screen.choose("Require…", "Never rises on average")
    assert "a_decreasing_on_average" in w.models.columns
    screen.click("Back to the grid")
    assert sorted(cards(screen)) == FEATURES


def test_pairs_are_sorted_coloured_and_opened(show):
    case = random_case(0)
    _, screen = opened(show)
    screen.click("Two-way")
    X, h, deviation = case.X_train, {}, {}

    def dependence(*features):
        table = screen.widget.models.partial_dependence(features)["mean"]
        values = np.array(
            [table.loc[row if len(row) > 1 else row[0]] for row in map(tuple, X[list(features)].values)]
        )
        return values - values.mean()

    for a, b in (("a", "b"), ("a", "c"), ("b", "c")):
        both = dependence(a, b)
        h[f"{a} × {b}"], deviation[f"{a} × {b}"] = (
            (both - dependence(a) - dependence(b)).std() / both.std(),
            both.std(),
        )
    assert_sorted(screen, h)
    pick(screen, "Sort by", "Variance")
    assert_sorted(screen, deviation)
    keys = screen.panel.get_by_role("img", name="Colours from")
    expect(keys).to_have_accessible_name(re.compile("from −"))
    screen.click("Prediction")
    with options(screen):
        screen.click("Local scale")
    ends = screen.widget.models.partial_dependence(tuple(cards(screen)[0].split(" × ")))["mean"]
    expect(keys.first).to_have_accessible_name(f"Colours from {ends.min():.3f} to {ends.max():.3f}")
    screen.click("Interaction")
    with options(screen):
        screen.click("Shared scale")
    expect(keys).to_have_count(1)

    screen.click("Open a × b in detail")
    screen.choose("Feature up", "c")
    screen.choose("Feature across", "b")
    expect(screen.panel.get_by_role("img", name="One-way effect of")).to_have_count(2)
    heatmap = screen.panel.get_by_role("img", name=f"Joint effect of b and c, with H {h['b × c']:.2f}")
    heatmap.hover(position={"x": 100, "y": 30})
    expect(screen.panel).to_contain_text("≤ 2.5 × ≥ 3")
    screen.click("Back to the grid")
    screen.click("One-way")
    assert sorted(cards(screen)) == FEATURES


class Counting(LogisticRegression):
    rows = 0

    def predict(self, X):
        Counting.rows += len(X)
        return super().predict(X)


def test_other_classifiers_wait_to_be_asked_and_features_are_filtered_and_paged(show):
    rng = np.random.default_rng(0)
    names = ["up", "<b>down</b>", *(f"noise{i}" for i in range(11)), "hot1", "hot2"]
    X = pd.DataFrame(rng.integers(0, 3, (150, 15)), columns=names).assign(hot1=np.arange(150) % 2, hot2=0)
    y = pd.cut(X["up"] - X["<b>down</b>"], [-3, -1, 0, 3], labels=["low", "mid", "top"]).astype(str)
    models = [Counting().fit(X, y), DecisionTreeClassifier().fit(X, y)]
    w = VARWidget(RashomonSet(models, train=(X, y), features={"hot": ["hot1", "hot2"]}))
    Counting.rows = 0
    _, screen = opened(show, w)
    expect(screen.panel).to_contain_text(f"{2 * 150 * (13 * 3 + 2):,} predictions")
    assert Counting.rows == 0
    screen.click("Compute effects")
    w.selected = [0]
    screen.settle()
    assert Counting.rows == 150 * (13 * 3 + 2)

    assert set(cards(screen)[:2]) == {"up", "<b>down</b>"} and len(cards(screen)) == 12
    screen.click("Next page")
    assert len(cards(screen)) == 2
    screen.click("Previous page")
    for shape, feature in (("Increasing", "up"), ("Decreasing", "<b>down</b>")):
        with options(screen):
            pick(screen, "Shape", shape)
        assert cards(screen) == [feature]
    pick(screen, "Class", "mid")
    screen.click("Compute effects")
    with options(screen):
        pick(screen, "Shape", "Any shape")
        pick(screen, "Type", "Nominal")
        assert cards(screen) == ["hot"]
        pick(screen, "Type", "Ordered")
    screen.panel.get_by_label("Filter by name").press_sequentially("UP")
    screen.settle()
    assert cards(screen) == ["up"]
    pick(screen, "Response", "Mean score for")
    screen.click("Compute effects")
    means = [models[0].predict_proba(X.assign(up=value))[:, 1].mean() for value in range(3)]
    expect(screen.panel.get_by_role("img", name="Effect of up")).to_have_accessible_name(
        re.compile(f"between {min(means):.3f} and {max(means):.3f}")
    )

    screen.click("Two-way")
    screen.click("Compute effects")
    screen.click("Other pair…")
    pick(screen, "Up", "hot")
    pick(screen, "Across", "up")
    screen.click("Show pair")
    screen.click("Compute effects")
    screen.click("Back to the grid")
    assert "up × hot" in cards(screen)


def test_long_names_of_categories_are_whole_and_inside_their_plot(show):
    names = {
        "housing": ["Lives with parents", "Owns with a mortgage", "Rents privately"],
        "purpose": [f"Credit card refinancing {letter}" for letter in "ABCDEFGH"],
    }
    X = pd.DataFrame({name: np.resize(values, 48) for name, values in names.items()})
    y = np.arange(48) % 2
    model = make_pipeline(OneHotEncoder(), LogisticRegression()).fit(X, y)
    _, screen = opened(show, VARWidget(RashomonSet([model], train=(X, y))), width=500)
    screen.click("Compute effects")
    for feature, values in names.items():
        chart = screen.panel.get_by_role("img", name=f"Effect of {feature}:")
        outer = chart.bounding_box()
        for value in values:
            box = chart.locator("text", has_text=re.compile(value.replace(" ", " ?"))).bounding_box()
            assert box["x"] >= outer["x"] - 1
            assert box["y"] + box["height"] <= outer["y"] + outer["height"] + 1


def test_with_no_python_the_plots_stay_and_the_controls_are_off(show):
    w = VARWidget(random_case(0).rset)
    Wire(w).ask("tab", name="effects", params={})
    screen = show(w, live=False)
    expect(screen.panel.get_by_role("img", name="Effect of")).to_have_count(3)
    expect(screen.button("Row lines")).to_be_disabled()
    expect(screen.panel.locator(":enabled:not(option)")).to_have_count(0)
    expect(surface(screen, "a")).to_have_count(0)

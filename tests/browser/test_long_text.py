"""Long names and numbers stay inside their pictures, and take the room that there is."""

from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import expect
from sklearn.tree import DecisionTreeClassifier

from tests.browser.figures import in_both_browsers
from var_widget import RashomonSet, VARWidget

KINDS = ["RandomForestRegressor", "W" * 40]
TABLE = pd.DataFrame({"acc": [0.7, 0.8], "f1": [0.5, 0.6], "kind": KINDS})
OVERHANG = """svg =>
    Math.max(...[...svg.querySelectorAll("text")].map((text) => text.getBoundingClientRect().right))
    - svg.getBoundingClientRect().right"""


def test_a_legend_ends_inside_the_picture(show):
    screen = show(VARWidget(TABLE, x="acc", y="f1", color="kind", resolution=50))
    screen.page.set_content(Path(screen.saved("Export", "Plot as SVG")).read_text(encoding="utf-8"))
    assert screen.page.locator("svg").first.evaluate(OVERHANG) <= 0


@in_both_browsers
def test_a_column_of_text_takes_the_room_that_the_numbers_leave(show):
    screen = show(VARWidget(TABLE, x="acc", y="f1", color="kind", resolution=50))
    text = screen.panel.get_by_role("table", name="Models").get_by_text(KINDS[0])
    expect(text).to_be_visible()
    assert text.evaluate("(it) => it.scrollHeight <= it.clientHeight && it.scrollWidth <= it.clientWidth")


def test_a_tick_at_the_end_of_an_axis_is_whole(show):
    X = pd.DataFrame({"loan": np.linspace(1000, 40_000, 200)})
    trees = [DecisionTreeClassifier(max_depth=depth).fit(X, X["loan"] > 9000) for depth in (1, 2)]
    screen = show(VARWidget(RashomonSet(trees, train=(X, X["loan"] > 9000)), resolution=50))
    chart = screen.open_tab("Effects").get_by_role("img").filter(has_text="40000").first
    assert chart.evaluate(OVERHANG) <= 0

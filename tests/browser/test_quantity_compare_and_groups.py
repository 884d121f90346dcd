import re

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import mean_absolute_error

from tests.browser.test_compare import numbers
from tests.quantities import quantity_case
from var_widget import VARWidget

OF_LABELS = re.compile(
    r"\b(accura\w*|class\w*|labels?|positive|negative|probabilit\w*|thresholds?|AUC|ROC|profit|odds|parity|"
    r"rates?|right|wrong|risk|nan|null|undefined)\b",
    re.I,
)
VIEWS = ["Summary", "Differences", "Lift", "Residuals", "Over time"]


def words_of_labels(panel):
    """In all the text that is shown, or read out."""
    spoken = panel.locator("[aria-label], [title]").evaluate_all(
        "all => all.map(e => `${e.ariaLabel ?? ''} ${e.title ?? ''}`)"
    )
    return OF_LABELS.findall(" ".join([panel.inner_text(), *spoken]))


def test_compare_and_groups_speak_of_a_quantity_in_its_own_units(show):
    case = quantity_case("cart")
    X, y, _ = case.test
    days = pd.Timestamp("2020-01-01") + pd.to_timedelta(np.arange(len(X)) % 4 * 31, "D")
    rs = case.open(test=(X.assign(day=days), y), groups="g")
    screen = show(VARWidget(rs))
    screen.open_tab("Compare")
    tab = screen.panel
    pair = [int(tab.get_by_label(f"Model {letter}").input_value()) for letter in "AB"]
    errors = [mean_absolute_error(y, rs[index].predict(X)) for index in pair]
    assert numbers(tab, "Metrics", "MAE") == pytest.approx(errors, rel=2e-3)
    views = tab.get_by_label("View of the comparison")
    assert views.inner_text().split() == " ".join(VIEWS).split()
    for view in VIEWS:
        views.get_by_text(view, exact=True).click()
        assert tab.locator("svg, table").count() and not words_of_labels(tab)

    screen.open_tab("Groups")
    assert "Mean residual gap" in screen.panel.inner_text() and not words_of_labels(screen.panel)
    screen.click("start from the recommended model")
    screen.click("Search")
    assert not words_of_labels(screen.panel)
    shown = screen.panel.locator("[data-name=measured]").all_inner_texts()
    wanted = rs.group_gaps(rs.recommend())["value"].tolist()
    assert [float(each.replace(",", "")) for each in shown] == pytest.approx(wanted, rel=1e-3)

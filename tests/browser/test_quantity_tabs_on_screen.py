"""The tabs speak of a quantity in its own units, and in no word of classification."""

import re

from playwright.sync_api import expect

from tests.browser.wire import Wire
from tests.quantities import quantity_case
from var_widget import VARWidget

OF_LABELS = re.compile(
    r"accura|label|\bclass|positive|probabilit|risk|\bvot|\bright\b|\bnan\b|undefined", re.I
)
VIEWS = [
    ("missing", {"without": ["b"], "model": "3"}),
    ("disagreement", {"values": True, "row": 2}),
    ("effects", {}),
    ("effects", {"detail": ["a"], "lines": "rows"}),
    ("effects", {"detail": ["a", "c"], "color": "prediction"}),
    ("structure", {}),
    ("models", {"model": 5}),
]
# What the tab shows, with its tooltips and what a screen reader says.
READ = """(panel) => [panel.innerText, ...[...panel.querySelectorAll("[title], [aria-label]")]
    .flatMap((each) => [each.title, each.ariaLabel])].join("\\n")"""


def test_no_tab_shows_a_word_of_classification(show):
    w = VARWidget(quantity_case("mixed").open(), resolution=50)
    for name, params in VIEWS:
        wire = Wire(w)
        wire.ask("tab", name=name, params=params)
        while name == "effects" and wire.ask("act", tab=name, action="predict", args={})["result"]["value"]:
            pass
        screen = show(w)
        screen.settle()
        text = screen.panel.evaluate(READ)
        assert re.search(r"\d,\d{3}", text), name  # prices are in the thousands
        assert not OF_LABELS.findall(text), name
    panel = screen.panel
    for view in ("Predicted against actual", "Residuals"):
        panel.get_by_text(view, exact=True).click()
        expect(panel.get_by_role("img", name=re.compile(f"^{view}.* on test rows"))).to_be_visible()
        assert not OF_LABELS.findall(panel.evaluate(READ)), view

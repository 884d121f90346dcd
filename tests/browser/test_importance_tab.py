"""The Importance tab's details, its offer of a group, and its resamples."""

from playwright.sync_api import expect

from tests.kinds import made_up_rows
from var_widget import RashomonSet, VARWidget
from var_widget.widget.panels import importance_findings


def test_a_group_is_judged_and_resamples_stop_and_go_on(show, monkeypatch):
    X, y, _ = made_up_rows(300, 2, False, 0)
    cuts = {"a": [2.5], "b": [2.5], "twin": [2.5]}
    settings = {"depth_budget": 3, "regularization": 0.01, "rashomon_bound_adder": 0.02, "test_size": 0}
    rs = RashomonSet.fit(X.assign(twin=X["b"])[list(cuts)], y, thresholds=cuts, **settings)
    screen = show(VARWidget(rs), width=800)
    panel = screen.open_tab("Importance")
    panel.get_by_role("button", name="b + twin", exact=True).click()
    panel.get_by_role("row", name="b + twin").get_by_role("button", name="needed by all").click()
    expect(panel).to_contain_text("A new search agrees")

    monkeypatch.setattr(importance_findings, "RESAMPLES", 10**6)
    panel.get_by_role("button", name="Over resamples").click()
    expect(panel.get_by_role("table", name="Importance over resamples")).to_be_visible(timeout=30_000)
    panel.get_by_role("button", name="Stop").click()
    screen.settle()
    done = int(panel.get_by_role("progressbar").get_attribute("value"))
    monkeypatch.setattr(importance_findings, "RESAMPLES", done + 1)
    panel.get_by_role("button", name="Continue").click()
    expect(panel).to_contain_text(f"Good trees of {done + 1} resamples")
    expect(panel.get_by_role("progressbar")).to_have_count(0)

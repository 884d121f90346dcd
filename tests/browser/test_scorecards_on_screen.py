from playwright.sync_api import expect

from tests.kinds import weighted_case
from var_widget import Scorecard, VARWidget


def test_a_condition_leads_to_its_scorecards_and_their_exports(show):
    w = VARWidget(weighted_case("mixed_cards").open(), resolution=50)
    screen = show(w)
    shared = screen.open_tab("Structure").get_by_role("region", name="Conditions of the scorecards")
    shared.get_by_role("button", name="a ≤ 2.5:").click()
    screen.settle()
    assert len(w.selected) > 1
    assert all("a ≤ 2.5" in set(w.models[index].points["condition"]) for index in w.selected)

    w.selected = w.selected[:1]
    card = w.models[w.selected[0]]
    lines = screen.open_tab("Models").get_by_role("figure", name="Scorecard of").get_by_role("listitem")
    written = card.points[["condition", "points"]].to_numpy()
    expect(lines).to_have_text([f"{text} {points:+d}".replace("-", "−") for text, points in written])
    assert Scorecard.from_json(screen.saved("Download", "JSON").read_bytes()).rules() == card.rules()

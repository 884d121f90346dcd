"""What the tabs send about scorecards, against the cards themselves."""

from collections import Counter

import pytest

from tests.browser.wire import Wire
from tests.kinds import weighted_case
from var_widget import Scorecard, VARWidget


@pytest.fixture(params=["scorecards", "mixed_cards"])
def shown(request):
    w = VARWidget(weighted_case(request.param).open(), resolution=50)
    cards = {i: w.models[i] for i in w.models.index.tolist()}
    return w, Wire(w), {i: card for i, card in cards.items() if isinstance(card, Scorecard)}


def test_structure_counts_the_conditions_in_scope_and_selects_by_them(shown):
    w, wire, cards = shown
    w.selected = scope = sorted({0, *list(cards)[::2]})
    cards = {i: cards[i].points for i in scope if i in cards}
    wire.ask("tab", name="structure", params={})
    shared = w._tab["data"]["scorecards"]
    conditions = [each for feature in shared["features"] for each in feature["conditions"]]
    assert shared["models"] == len(cards)
    assert {each["exact"]: each["models"] for each in conditions} == Counter(
        text for lines in cards.values() for text in lines["condition"]
    )
    assert {each["name"]: each["models"] for each in shared["features"]} == Counter(
        name for lines in cards.values() for name in set(lines["feature"])
    )

    wire.ask("act", tab="structure", action="select_condition", args={"cut": conditions[0]["cut"]})
    assert w.selected.tolist() == [i for i in cards if conditions[0]["exact"] in set(cards[i]["condition"])]
    rarest = shared["features"][-1]
    assert rarest["models"] < len(cards)
    for used in (True, False):
        wire.ask("act", tab="structure", action="undo", args={})
        wire.ask(
            "act", tab="structure", action="select_feature", args={"feature": rarest["feature"], "used": used}
        )
        assert w.selected.tolist() == [
            i for i in cards if (rarest["name"] in set(cards[i]["feature"])) == used
        ]


def test_the_models_tab_draws_a_card_and_sends_its_exports(shown):
    w, wire, cards = shown
    index, card = cards.popitem()
    wire.ask("tab", name="models", params={"model": index})
    details = w._tab["data"]["details"]
    lines = [[line["exact"], line["points"]] for line in details["scorecard"]["lines"]]
    assert lines == card.points[["condition", "points"]].to_numpy().tolist()
    assert (details["exports"]["json"], details["exports"]["sql"]) == (card.to_json(), card.to_sql())

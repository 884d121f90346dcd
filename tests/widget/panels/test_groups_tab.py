"""The Groups tab: its terms, the causes of its gaps, one model, and references."""

import numpy as np
import pytest

from tests.analysis.test_gaps import GROUP, by_hand
from tests.fairness.known import USUAL, Reads, known_set
from tests.kinds import weighted_case
from tests.widget.panels.test_choosing_tabs import Tab, assert_spread
from var_widget import RashomonSet
from var_widget.analysis.gaps import Rate
from var_widget.analysis.group_survey import survey
from var_widget.core.subset import ModelSubset
from var_widget.rashomon import table_of


def test_the_terms_set_in_the_tab_are_those_of_the_columns_on_every_dataset():
    case = weighted_case("cart")
    rs, wanted = case.open(groups="g", min_group_size=60), case.open()
    wanted.add_groups("g", min_group_size=3, reference=1)
    tab = Tab("groups", rs, x="g_odds_gap")
    assert [gap["spread"] for gap in tab.data()["comparing"]["gaps"]] == [None] * 6
    found = tab.act("set_terms", grouping="g", minSize=3, referenceGroup="1")["comparing"]
    assert (found["minSize"], found["referenceGroup"]) == (3, "1")
    assert_spread(found["gaps"][1]["spread"], wanted.column("g_odds_gap"))
    for each in (rs, wanted):
        each.add_data("march", *case.later)
    columns = ["g_odds_gap", "train_g_odds_gap", "march_g_odds_gap", "expected_g_odds_gap"]
    assert rs.metrics(columns).equals(wanted.metrics(columns)) and rs.columns == wanted.columns


def test_above_two_classes_the_rates_shown_make_the_gap():
    case = weighted_case("cart", 3)
    rs, (X, y, w) = case.open(groups={"g": GROUP}, min_group_size=5), case.test
    tab = Tab("groups", rs)
    for index in (1, 4, 9):
        found = tab.data(model=str(index))["comparing"]
        odds, groups = found["gaps"][1], {group["label"]: group["rates"] for group in found["groups"]}
        higher, lower = (groups[odds["behind"][end]][odds["behind"]["rate"]] for end in ("higher", "lower"))
        assert higher["own"]["value"] - lower["own"]["value"] == pytest.approx(rs.column("g_odds_gap")[index])
        assert not groups["tiny"]["acc"]["counted"]
    first = tab.data(model=None, label="zzz")["comparing"]["groups"][0]
    rates = [by_hand(each.predict(X) == "zzz", (y == "zzz").to_numpy(), w, 1, "fpr")["a"] for each in rs]
    assert_spread(first["rates"]["fpr"]["spread"], rates)


def test_a_reference_has_a_row_and_can_be_asked_about():
    rs = known_set([USUAL, (0.18, 0.0)], 5000, 0, 100)
    rs.add_reference("in use", Reads("m0"))
    tab = Tab("groups", rs)
    found = tab.data(reference="in use", searching=True)["comparing"]
    (row,) = found["references"]
    assert row["gaps"] == pytest.approx([rs.column(gap["column"])[0] for gap in found["gaps"]])
    assert (found["focus"], found["found"]["answer"], found["found"]["model"]) == ("in use", "yes", "1")
    tab.w.filters = {"test_acc_all": (None, rs.column("test_acc_all")[0])}
    assert tab.data()["comparing"]["found"]["answer"] == "none"


def test_the_survey_of_more_models_than_confusions_is_that_of_the_columns():
    case = weighted_case("enumerated", weighted=False)
    X, y, _ = case.test
    rs = RashomonSet(
        case.enumerated(), test=(X[:24], y[:24]), groups={"h": np.arange(24) % 3}, min_group_size=1
    )
    table = table_of(rs)
    groups = table.dataset().groupings["h"]
    assert len(rs) > 25
    found = survey(groups, ModelSubset(table.family, None))
    for name in ("acc", "positive_rate", "recall", "fpr"):
        spreads = found.rates[Rate(name, None if name == "acc" else table.positive)]
        for value, group in enumerate(groups):
            column = rs.column(f"test_{name}[h={value}]")
            assert_spread(vars(spreads[group]), column)
            assert spreads[group].mean == pytest.approx(column.mean())


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("step", [1, 2])
def test_models_that_predict_alike_are_surveyed_once_and_all_count(weighted, step, monkeypatch):
    monkeypatch.setattr("var_widget.analysis.group_survey.MANY", 0)
    case = weighted_case("enumerated", weighted=False)
    X, y, _ = case.test
    test = (X[:8], y[:8], np.arange(1, 9) / 4)[: 2 + weighted]
    rs = RashomonSet(case.enumerated(), test=test, groups={"h": np.arange(8) % 2}, min_group_size=1)
    table, positions = table_of(rs), np.arange(0, len(rs), step)
    assert len({tuple(rs[i].predict(X[:8])) for i in positions}) < 0.8 * len(positions)
    groups = table.dataset().groupings["h"]
    found = survey(groups, ModelSubset.of(table.family, positions))
    spreads = {f"h_{name}": each for name, each in found.measures.items()}
    spreads |= {f"test_acc[h={value}]": found.rates[Rate("acc")][group] for value, group in enumerate(groups)}
    assert {"h_parity_gap", "h_impact_ratio"} <= set(spreads)
    for name, spread in spreads.items():
        column = np.asarray(rs.column(name))[positions]
        assert_spread(vars(spread), column[~np.isnan(column)])
        assert spread.mean == pytest.approx(np.nanmean(column))


def test_new_terms_leave_the_tab_on_its_grouping():
    tab = Tab("groups", weighted_case("cart").open(groups={"first": GROUP, "second": GROUP[::-1]}))
    found = tab.act("set_terms", grouping="first", minSize=3, referenceGroup=None)["comparing"]
    assert found["minSize"] == 3

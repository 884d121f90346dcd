"""The controls of the Groups tab."""

import numpy as np
from playwright.sync_api import expect

from tests.fairness.known import USUAL, Reads, known_set
from var_widget import VARWidget


def test_the_terms_reach_the_set_and_a_search_finds_the_fairer_model(show):
    rs = known_set([USUAL, (0.17, 0.0)], 3000, 0, 50)
    rs.add_groups("g", np.where(np.arange(3000) < 5, "tiny", rs.test.table["g"].astype(str)))
    rs.add_reference("in use", Reads("m0"))
    screen = show(VARWidget(rs, resolution=50))
    panel = screen.open_tab("Groups")
    expect(panel).to_contain_text("A rate needs 20 rows, so the gaps leave out tiny.")
    screen.click("Show the reference in use")
    screen.click("Search")
    expect(panel.get_by_role("status")).to_contain_text("Yes. Model 1 is fairer")
    panel.get_by_label("Reference group").select_option(label="0")
    screen.settle()
    assert "between 0 and the other groups" in rs.info("g_odds_gap").description
    panel.get_by_label("Least rows for a group to enter a gap").fill("5000")
    panel.get_by_label("Least rows for a group to enter a gap").press("Enter")
    expect(panel).to_contain_text("Too few rows to tell")
    assert np.isnan(rs.column("g_odds_gap")).all()


def test_a_group_that_lacks_one_rate_is_left_out_of_that_rate_alone(show):
    rs = known_set([USUAL, (0.17, 0.0)], 600, 0, 50)
    few_positives = (rs.test.y == 0) & (np.arange(600) < 100)
    rs.add_groups("g", np.where(few_positives, "few", rs.test.table["g"].astype(str)))
    panel = show(VARWidget(rs, resolution=50)).open_tab("Groups")
    expect(panel).to_contain_text("so the gaps leave out the true positive rate in few.")

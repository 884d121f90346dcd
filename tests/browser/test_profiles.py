"""The Disagreement tab predicts, selects and colours for the profile on the screen, and for no other."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.people import named_set
from tests.browser.wire import Wire
from var_widget import VARWidget


@pytest.fixture
def screen(show):
    screen = show(VARWidget(named_set()))
    screen.open_tab("Disagreement")
    screen.click("Type a profile")
    return screen


def field(screen, name):
    return screen.panel.get_by_label(name, exact=True)


def enter(screen, age, income, sex):
    field(screen, "age").fill(str(age))
    field(screen, "income").fill(str(income))
    field(screen, "income").blur()
    field(screen, "sex").select_option(label=sex)
    screen.settle()


def says(screen, age, income, sex):
    row = pd.DataFrame({"age": [age], "income": [float(income)], "sex": [sex]})
    return np.array([model.predict(row)[0] for model in screen.widget.models])


def test_text_is_chosen_among_the_known_values(screen):
    expect(field(screen, "sex").locator("option")).to_have_text(["Female", "Male", "(missing)"])
    votes, table = set(), screen.panel.get_by_role("table", name="Predictions")
    age = next(
        n for n in range(20, 70, 5) if says(screen, n, 50, "Male").sum() > says(screen, n, 50, "Female").sum()
    )
    for sex in ("Female", "Male"):
        enter(screen, age, 50, sex)
        votes.add(count := says(screen, age, 50, sex).sum())
        expect(table.get_by_role("row").last.get_by_role("cell").first).to_have_text(f"{count}")
    assert len(votes) == 2


def test_an_unknown_value_is_refused_with_the_known_ones():
    w = VARWidget(named_set())
    Wire(w).ask("tab", name="disagreement", params={"profile": {"age": "30", "sex": "M"}})
    assert w._tab["error"].startswith("sex must be one of")
    assert all(text in w._tab["error"] for text in ("'Female'", "'Male'", "not 'M'"))


@pytest.mark.parametrize("button", ["Select the models that predict 1", "Colour by this prediction"])
def test_a_typo_and_a_quick_click_change_nothing_and_the_typo_stays_to_be_corrected(screen, button):
    w, color = screen.widget, screen.widget.color
    screen.paused = True
    field(screen, "age").fill("3o")
    screen.button(button).click()
    screen.paused = False
    screen.settle()
    assert (w.selected.tolist(), w.color) == ([], color)
    expect(screen.panel.get_by_role("alert")).to_contain_text("age must be a number")
    expect(field(screen, "age")).to_have_value("3o")
    expect(screen.button(button)).to_have_count(0)
    enter(screen, 60, 50, "Male")
    screen.click("Select the models that predict 1")
    assert w.selected.tolist() == np.flatnonzero(says(screen, 60, 50, "Male")).tolist()


def test_the_tab_says_which_profile_colours_the_plot(screen):
    w, status = screen.widget, screen.panel.get_by_text("The plot is coloured")
    enter(screen, 60, 50, "Male")
    screen.click("Colour by this prediction")
    expect(screen.panel.get_by_role("region", name="One case")).to_contain_text("Profile 1")
    enter(screen, 20, 50, "Male")
    expect(status).to_contain_text("coloured by profile 1, not this one. There, age is 60.")
    screen.click("Show that profile")
    expect(field(screen, "age")).to_have_value("60")
    expect(status).to_have_count(0)
    screen.click("Close the profile")
    expect(status).to_contain_text("coloured by profile 1.")
    w.color = "n_leaves"
    expect(status).to_have_count(0)

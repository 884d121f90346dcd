"""Stars and notes stay with the model that they were meant for."""

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.tables import AXES, metrics
from var_widget import VARWidget

TABLE = metrics()
ORDER = TABLE[AXES["x"]].sort_values(ascending=False, kind="stable").index.tolist()


@pytest.fixture
def screen(show):
    return show(VARWidget(TABLE, **AXES))


def note_box(screen):
    return screen.panel.get_by_role("textbox", name="Note")


def notes(screen):
    return screen.widget.shortlist["note"].to_dict()


def test_a_note_survives_a_click_on_its_star_and_a_later_click_unstars(screen):
    star = screen.button(f"Star model {ORDER[0]}")
    note_box(screen).fill("simple")
    star.hover()
    screen.page.mouse.down()
    expect(star).to_have_attribute("aria-pressed", "true")  # the note is saved before the click ends
    screen.page.mouse.up()
    screen.settle()
    assert notes(screen) == {ORDER[0]: "simple"}
    star.press("Enter")
    screen.settle()
    assert notes(screen) == {}
    star.dblclick()
    screen.settle()
    assert notes(screen) == {ORDER[0]: "simple"}


def test_a_note_goes_to_the_row_just_starred_even_if_python_is_slow(screen):
    screen.paused = True
    screen.button(f"Star model {ORDER[8]}").click()
    note_box(screen).fill("ninth")
    note_box(screen).press("Enter")
    screen.paused = False
    screen.settle()
    assert notes(screen) == {ORDER[8]: "ninth"}
    expect(screen.panel.get_by_role("region", name="Chosen model")).to_contain_text(f"Model {ORDER[8]}")


def test_a_note_being_typed_is_kept_when_another_model_opens(screen):
    note_box(screen).fill("half a thou")
    screen.widget.selected = [ORDER[20]]
    expect(screen.panel).to_contain_text("1 model selected")
    screen.settle()
    assert notes(screen) == {ORDER[0]: "half a thou"}


def test_the_shortlist_and_its_csv_have_the_notes_in_the_tables_order(screen):
    written = {ORDER[1]: "=SUM(A1)", ORDER[4]: "", ORDER[7]: "fair, too"}
    for model, text in written.items():
        screen.click(f"Star model {model}")
        note_box(screen).fill(text)
    screen.click("Shortlist")
    screen.click("Sort by f1")
    order = TABLE["f1"][sorted(written)].sort_values(ascending=False, kind="stable").index.tolist()
    assert order != sorted(order)
    table = screen.panel.get_by_role("table", name="Models")
    expect(table.get_by_role("columnheader").last).to_have_text("Note")
    assert table.locator("tbody td:last-child").all_inner_texts() == [written[model] for model in order]
    with screen.page.expect_download() as saved:
        screen.choose("CSV", "These columns")
    found = pd.read_csv(saved.value.path(), index_col="model", keep_default_na=False)["note"]
    assert found.index.tolist() == order
    assert found.to_dict() == written | {ORDER[1]: "'=SUM(A1)"}


def go_to(screen, model):
    screen.panel.get_by_label("Go to model").fill(str(model))
    screen.page.keyboard.press("Enter")
    screen.settle()


def test_going_to_a_model_opens_it_on_its_page_or_says_why_not(screen):
    go_to(screen, ORDER[137])
    expect(screen.panel.get_by_label("Page", exact=True)).to_have_value("14")
    expect(screen.panel.locator("tr[aria-current] th")).to_have_text(str(ORDER[137]))
    screen.widget.selected = ORDER[:3]
    screen.settle()
    go_to(screen, ORDER[50])
    chosen = screen.panel.get_by_role("region", name="Chosen model")
    expect(chosen).to_contain_text(f"Model {ORDER[50]} · not selected")
    go_to(screen, 99_999)
    expect(screen.panel.get_by_role("alert")).to_contain_text("99999 is not in the set")


def test_the_stars_reach_the_plot_on_its_present_axes_and_only_while_shown(screen):
    w, model = screen.widget, ORDER[2]
    screen.click(f"Star model {model}")
    w.y = "leaves"
    (star,) = w._stars
    assert (star["model"], star["x"], star["y"]) == (model, TABLE[w.x][model], TABLE.leaves[model])
    w.filters = {"leaves": (99, None)}
    assert w._stars == []

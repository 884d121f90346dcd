"""Looking around, a stray key or a second upload loses none of the user's work."""

import pytest
from playwright.sync_api import expect

from tests.browser.tables import AXES, in_box, metrics
from tests.oracle import random_case
from var_widget import VARWidget

TABLE = metrics()
BOX = [(0.625, 0.525), (0.675, 0.575)]
BRUSHED = in_box(TABLE, BOX)
REQUIREMENT = {"feature": "a", "direction": "increasing", "on": "rows"}


@pytest.fixture
def screen(show):
    screen = show(VARWidget(TABLE, **AXES, resolution=50))
    screen.brush(*BOX)
    return screen


def press(screen, *keys):
    for key in keys:
        screen.page.keyboard.press(key)
    screen.settle()
    return screen.widget.selected.tolist()


def drag_slider(screen, name, *shares):
    box, mouse = screen.root.get_by_role("slider", name=name).bounding_box(), screen.page.mouse
    for step, share in enumerate(shares):
        mouse.move(box["x"] + 4 + share * (box["width"] - 8), box["y"] + box["height"] / 2)
        if not step:
            mouse.down()
        screen.settle()
    mouse.up()
    screen.settle()


def test_a_slider_hides_selected_models_for_a_while_and_each_drag_is_one_step(screen):
    w = screen.widget
    drag_slider(screen, "Models", 1, 0.8, 0.1, 0.6)
    most = w.max_models
    assert w.selected.tolist() == in_box(TABLE.head(most), BOX) != BRUSHED
    expect(screen.root.locator("header")).to_contain_text(f"+{len(BRUSHED) - len(w.selected)} hidden")
    drag_slider(screen, "Models", 0.6, 0.8, 1)
    assert (w.max_models, w.selected.tolist()) == (None, BRUSHED)
    for button, expected in [("Undo", most), ("Undo", None), ("Redo", most), ("Undo", None)]:
        screen.click(button)
        assert w.max_models == expected
    assert press(screen, "Control+z") == []
    expect(screen.button("Undo")).to_be_disabled()
    assert press(screen, "Control+Shift+Z") == BRUSHED


def test_opening_a_filtered_pin_and_going_back_keeps_the_selection(screen):
    screen.widget.pinned.extend([{}, {"filters": {"kind": ["tree"]}}])
    screen.settle()
    screen.click("Open pinned view 2")
    assert screen.widget.selected.tolist() == in_box(TABLE[TABLE.kind == "tree"], BOX)
    screen.click("Open pinned view 1")
    assert screen.widget.selected.tolist() == BRUSHED


def test_a_selected_model_that_fails_a_requirement_is_back_when_the_filter_goes(show):
    screen = show(w := VARWidget(random_case(0).rset, resolution=50))
    column = w.models.add_monotonicity("a", "increasing")
    w.selected = failing = w.models.metrics().query(f"{column} == 0").index[:1].tolist()
    screen.wire.ask("act", tab="effects", action="require", args=REQUIREMENT)
    expect(screen.root.locator("header").first).to_contain_text("+1 hidden")
    assert not len(w.selected)
    screen.click(f"Remove the filter on {column}")
    assert w.selected.tolist() == failing


def test_the_undo_key_works_after_a_click_that_removes_its_button_and_leaves_typing_alone(screen):
    screen.root.get_by_title("Clear the selection").click()
    screen.settle()
    assert press(screen, "Control+z") == BRUSHED
    screen.root.get_by_label("Colour range to").click()
    assert press(screen, "5", "Control+z") == BRUSHED
    expect(screen.root.get_by_label("Colour range to")).to_have_value("")


def test_a_mouse_users_keys_do_no_harm_and_the_arrows_bring_the_plots_keys_back(screen):
    screen.hover((0.61, 0.51))
    assert press(screen, "Escape", "Enter", "Space", "Alt+Enter", "Shift+Enter") == BRUSHED
    expect(screen.root).to_contain_text("To run a cell, click it first")
    screen.click("Pin view")
    press(screen, "Shift+Enter", "Control+Enter")
    assert len(screen.widget.pinned) == 1
    screen.plot.focus()
    assert press(screen, "Home", "Shift+Enter") == sorted(BRUSHED + in_box(TABLE, [(0.6, 0.5)]))
    assert press(screen, "Escape") == []


def test_text_is_filtered_by_ticking_any_of_its_values(screen):
    w = screen.widget
    screen.choose("Add requirement", "kind")
    for value in ("<b>linear</b>", "tree"):
        screen.root.get_by_role("checkbox", name=value).check()
    screen.settle()
    assert sorted(w.filters["kind"]) == ["<b>linear</b>", "tree"]
    expect(screen.root).to_contain_text(f"{(TABLE.kind != 'forest').sum()} shown")
    screen.click("Invert the filter on kind")
    assert w.filters == {"kind": ["forest"]}
    w.filters["kind"].append("tree")
    expect(screen.root.get_by_role("checkbox", name="tree")).to_be_checked()
    screen.click("Keep every kind")
    assert w.selected.tolist() == BRUSHED


def test_updated_data_keeps_the_work_or_asks(screen, tmp_path):
    def upload(table):
        table.to_csv(path := tmp_path / f"{len(table)}.csv", index=False)
        screen.upload(path)

    w, longer = screen.widget, TABLE.reindex(range(410)).ffill()
    screen.choose("X", "loss")
    screen.wire.ask("act", tab="models", action="star", args={"model": 7, "starred": True})
    for table in (longer[:405], longer):
        upload(table)
        expect(screen.root).to_contain_text(f"{len(table)} models")
        assert (w.x, w.selected.tolist(), w.shortlist.index.tolist()) == ("loss", BRUSHED, [7])
    for answer, size in (("Keep this set", 410), ("Go ahead", 3)):
        upload(TABLE[:3])
        expect(screen.root.get_by_role("alertdialog")).to_contain_text("would lose 1 starred model")
        screen.click(answer)
        assert len(w.models) == size

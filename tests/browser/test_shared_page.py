import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.harness import Screen
from tests.browser.tables import AXES, in_box, metrics, scattered
from tests.browser.wire import Wire
from tests.oracle import random_case
from var_widget import RashomonSet, VARWidget

TABLE = metrics()
BOX = [(0.625, 0.525), (0.675, 0.575)]


@pytest.fixture
def share(browser, tmp_path):
    """Opens a widget's file with no network. Any other request, or an error in the page, fails the test."""
    context = browser.new_context(viewport={"width": 1240, "height": 1600}, offline=True)
    context.set_default_timeout(20_000)
    path, problems = tmp_path / "page.html", []

    def open_page(w, **options):
        w.to_html(path, **options)
        page = context.new_page()
        page.on("request", lambda each: each.url == path.as_uri() or problems.append(each.url))
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", lambda message: message.type == "error" and problems.append(message.text))
        page.goto(path.as_uri())
        screen = Screen(page)
        screen.plot.wait_for()
        return screen

    yield open_page
    context.close()
    assert not problems


def chip(screen):
    return screen.root.get_by_role("status", name="Selection")


def test_hover_zoom_colours_and_theme_work_and_what_needs_python_is_off(share):
    screen = share(VARWidget(TABLE, **AXES, mode="dots"))
    expect(screen.root.get_by_role("note")).to_contain_text("greyed out need Python")
    expect(screen.root).to_contain_text("The author starred no model")
    for name in ("X", "Kernel", "Update data…"):
        expect(screen.button(name)).to_be_disabled()
    screen.hover((0.65, 0.55))
    here = len(in_box(TABLE, [(0.649, 0.549), (0.651, 0.551)]))
    expect(screen.root.get_by_role("tooltip")).to_contain_text(f"{here} models here")
    frame = screen.plot.get_attribute("data-frame")
    screen.plot.press("+")
    expect(screen.plot).not_to_have_attribute("data-frame", frame)
    before = screen.export("Plot as PNG")
    screen.root.get_by_label("Colour range to").fill("50")
    screen.page.keyboard.press("Enter")
    screen.settle()
    assert screen.export("Plot as PNG") != before
    screen.button("Export").click()
    expect(screen.root.get_by_role("menuitem", name="Page as HTML")).to_be_disabled()
    screen.page.emulate_media(color_scheme="dark")
    expect(screen.root).to_have_attribute("data-vw-theme", "dark")


def test_every_tab_is_drawn_and_says_so_when_the_selection_is_another(share):
    case = random_case(0)
    rs = RashomonSet(case.rset, train=(case.X_train, case.y_train), test=(case.X_test, case.y_test))
    w = VARWidget(rs, selected=range(30))
    screen = share(w, max_listed=4)
    expect(screen.panel).to_contain_text("holds the first 4 models")
    titles = [tab["title"] for tab in w._source["tabs"]]
    for title in titles:
        expect(screen.open_tab(title).get_by_role("alert")).to_have_count(0)
        expect(screen.panel).not_to_contain_text("This tab")
    screen.click("Dots")
    chip(screen).get_by_role("button").click()
    for title in titles:
        expect(screen.open_tab(title)).to_contain_text("still for the saved selection of 30 models")
    screen.click("Undo my selection")
    expect(chip(screen)).to_have_text("30 selected ×")
    expect(screen.panel).not_to_contain_text("This tab")
    expect(screen.button("Dots")).to_have_attribute("aria-pressed", "true")


def test_a_count_is_exact_on_positions_and_marked_as_approximate_on_cells(share):
    screen = share(VARWidget(TABLE, **AXES))
    screen.brush(*BOX)
    expect(chip(screen)).to_have_text(f"{len(in_box(TABLE, BOX))} selected ×")
    many = scattered(60_000)
    screen = share(VARWidget(many, **AXES))
    corners = screen.brush((0.2, 0.2), (0.7, 0.6))
    sign, count = chip(screen).inner_text().split()[:2]
    assert sign == "≈"
    np.testing.assert_allclose(int(count.replace(",", "")), len(in_box(many, corners)), rtol=0.04)


def test_a_pinned_view_is_kept_and_a_brush_on_it_is_counted(share):
    w = VARWidget(TABLE, **AXES, selected=[1, 2, 3], pinned=[AXES | {"x": "leaves"}])
    screen = share(w)
    screen.plot = screen.root.get_by_role("application").nth(1)
    corners = screen.brush((2.5, 0.525), (4.5, 0.575))
    expect(chip(screen)).to_have_text(f"{len(in_box(TABLE, corners, x='leaves'))} selected ×")


def test_it_holds_and_opens_on_the_starred_models_and_shows_their_notes_whole_on_a_phone(share):
    wire, note = (
        Wire(w := VARWidget(TABLE, **AXES, selected=range(50))),
        "<b>Why</b> this one. " * 60 + "End.",
    )
    wire.ask("act", tab="models", action="note", args={"model": 399, "text": note})  # not selected
    wire.ask("act", tab="models", action="star", args={"model": 398, "starred": True})
    screen = share(w, max_listed=5)
    screen.page.set_viewport_size({"width": 360, "height": 700})
    starred = screen.root.get_by_role("region", name="Starred models")
    expect(starred).to_be_in_viewport()
    expect(starred.get_by_role("listitem")).to_have_count(2)
    expect(screen.panel).to_contain_text("2 models starred")

    screen.click("See model 399 in full")
    chosen = screen.panel.get_by_role("region", name="Chosen model")
    expect(chosen).to_be_in_viewport()
    expect(chosen).to_contain_text("Model 399 ★")
    for written in (starred.get_by_text(note), chosen.get_by_text(note)):
        assert written.evaluate("(p) => p.scrollHeight <= p.clientHeight && p.scrollWidth <= p.clientWidth")
    assert screen.page.evaluate("document.documentElement.scrollWidth") == 360

    screen.click("Shortlist")
    expect(screen.panel).to_contain_text("50 models selected")
    expect(screen.panel).to_contain_text("holds the first 5 models")


def test_markup_in_names_and_values_stays_text(share):
    text = "</script><!--<script>'\"&amp; {x} <img src=x> 模型"
    screen = share(VARWidget(TABLE.assign(**{text: text}), **AXES | {"color": text}))
    expect(screen.button("Colour")).to_have_text(text)
    expect(screen.panel.get_by_role("cell", name=text).first).to_be_visible()
    expect(screen.page.locator("img")).to_have_count(0)

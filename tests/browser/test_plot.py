import io
import json

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from tests.browser.figures import in_both_browsers
from tests.browser.tables import AXES, in_box, metrics, scattered
from var_widget.widget import VARWidget

TABLE = metrics()
BOX = [(0.615, 0.515), (0.655, 0.565)]
pytestmark = in_both_browsers


def extent(screen):
    return json.loads(screen.plot.get_attribute("data-frame"))[4:]


def test_a_box_counts_while_dragged_and_shift_alt_a_click_and_the_chip_change_it(show):
    w = VARWidget(TABLE, **AXES)
    screen, expected = show(w), set(in_box(TABLE, BOX))
    chip = screen.root.get_by_role("status", name="Selection")
    screen.drag(*BOX, release=False)
    expect(chip).to_contain_text(f"{len(expected)} selected")
    assert not len(w.selected)
    screen.page.mouse.up()
    screen.settle()
    assert set(w.selected) == expected
    assert w._touched  # which is what marimo reacts to

    expected |= set(in_box(TABLE, screen.brush((0.675, 0.575), (0.705, 0.605), key="Shift")))
    expected -= set(in_box(TABLE, screen.brush((0.635, 0.495), (0.685, 0.585), key="Alt")))
    assert set(w.selected) == expected
    screen.click_at((0.61, 0.59))
    assert w.selected.tolist() == in_box(TABLE, [(0.61, 0.59)])
    chip.get_by_role("button").click()
    screen.settle()
    assert not len(w.selected)
    expect(chip).to_be_empty()


def test_a_lasso_takes_the_models_inside_it_in_every_view(show):
    w = VARWidget(TABLE, **AXES)
    screen = show(w, views=2, width=500)
    screen.click("Lasso")
    screen.brush((0.595, 0.495), (0.66, 0.495), (0.595, 0.56))
    assert w.selected.tolist() == TABLE.index[TABLE.acc + TABLE.f1 < 1.155].tolist()
    expect(screen.page.get_by_text(f"{len(w.selected)} selected")).to_have_count(2)
    screen.page.evaluate("removeViews[0]()")
    w.selected = [1]
    expect(screen.page.get_by_text("1 selected")).to_have_count(1)


def test_a_tooltip_gives_the_count_the_range_and_text_as_text(show):
    table = TABLE.assign(kind="<b>linear</b>")
    screen = show(VARWidget(table, **AXES))
    here = table.loc[in_box(table, [(0.65, 0.55)])]
    screen.hover((0.65, 0.55))
    tip = screen.root.get_by_role("tooltip")
    for text in (f"{len(here)} models here", f"{here.leaves.min()} – {here.leaves.max()}", "<b>linear</b>"):
        expect(tip).to_contain_text(text)


def test_the_keyboard_selects_and_no_key_reaches_the_page(show):
    w = VARWidget(TABLE, **AXES)
    screen = show(w)
    screen.page.evaluate("window.keys = []; document.addEventListener('keydown', (e) => keys.push(e.key))")
    for key in ("ArrowRight", "Enter", "b"):
        screen.plot.press(key)
    screen.settle()
    assert len(w.selected) == TABLE.groupby(["acc", "f1"]).size().max()
    assert screen.page.evaluate("keys") == []


def test_zooming_refines_cells_into_models_and_leaves_the_plain_wheel_alone(show):
    table = scattered(40_000)
    w = VARWidget(table, **AXES, smoothing=1)
    screen = show(w)
    whole = extent(screen)
    screen.hover((0.5, 0.5))
    screen.page.mouse.wheel(0, -100)
    screen.settle()
    assert extent(screen) == whole
    for _ in range(5):
        screen.button("Zoom in").click()
    screen.click("Pan")
    screen.drag((0.5, 0.5), (0.48, 0.5))
    np.testing.assert_allclose(np.mean(extent(screen)[:2]), 0.52, atol=1e-3)
    screen.page.wait_for_timeout(300)
    screen.settle()
    model = in_box(table, [(0.51, 0.49), (0.53, 0.51)])[0]
    screen.click_at(table.loc[model, ["acc", "f1"]].to_numpy())
    assert w.selected.tolist() == [model]
    screen.click("Reset zoom")
    assert extent(screen) == whole


def test_the_png_is_sharp_themed_and_in_the_models_own_colours(show):
    table = TABLE.assign(leaves=TABLE.acc > 0.65).astype({"leaves": int})
    w = VARWidget(table, **AXES, mode="dots", colormap=["#00ff00", "#ff00ff"])
    screen = show(w, scale=2)
    screen.set_theme("dark")
    image = Image.open(io.BytesIO(screen.export("Plot as PNG"))).convert("RGB")
    box = screen.plot.bounding_box()
    assert image.size == (2 * box["width"], 2 * box["height"])
    assert max(image.getpixel((1, 1))) < 50
    spots = 2 * (screen.to_pixels([(0.61, 0.59), (0.69, 0.55)]) - (box["x"], box["y"]))
    assert [image.getpixel(tuple(spot)) for spot in spots] == [(0, 255, 0), (255, 0, 255)]


def test_with_no_python_the_view_still_brushes_and_says_that_it_is_not_live(show):
    screen = show(VARWidget(TABLE, **AXES), live=False)
    expect(screen.root.get_by_role("note")).to_contain_text("Not live")
    expect(screen.button("X")).to_be_disabled()
    screen.brush(*BOX)
    screen.click("Dots")
    expect(screen.root).to_contain_text(f"{len(in_box(TABLE, BOX))} selected")
    expect(screen.button("Dots")).to_have_attribute("aria-pressed", "true")


def test_a_tooltip_names_a_category_that_the_legend_has_no_room_for(show):
    table = scattered(150).assign(kind=[f"kind {i % 75:02}" for i in range(150)])
    screen = show(VARWidget(table, x="acc", y="f1", color="kind"))
    screen.hover(table.loc[74, ["acc", "f1"]].to_numpy(float))
    expect(screen.root.get_by_role("tooltip")).to_contain_text("kind 74")

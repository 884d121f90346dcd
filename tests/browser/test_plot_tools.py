"""The Pareto front, guides, previews, pinned views, figures and the keyboard."""

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from tests.browser.figures import SVG, in_both_browsers, small_plot, svg_of, texts
from tests.browser.tables import AXES, in_box, metrics, pareto
from var_widget import VARWidget

TABLE = metrics()
pytestmark = in_both_browsers


def test_the_front_asks_for_a_direction_and_one_click_selects_it(show):
    table = TABLE.assign(zed=TABLE.loss.round(2))
    w = VARWidget(table, x="acc", y="zed", color="leaves")
    screen = show(w)
    screen.root.get_by_role("checkbox", name="Pareto front").check()
    screen.settle()
    expect(screen.button("Select the Pareto front")).to_have_count(0)
    for way in ("Higher", "Lower"):
        screen.click(way)
        expected = pareto(table, {"acc": "higher", "zed": way.lower()})
        expect(screen.button("Select the Pareto front")).to_contain_text(f" {len(expected)} model")
        screen.click("Select the Pareto front")
        assert w.selected.tolist() == expected


def test_the_svg_has_every_dot_and_each_guide_in_its_place_and_text_stays_text(show):
    name, label = '<script>a</script>&"', "</text><b>ε</b>"
    guides = [{"column": name, "low": 0.62, "high": 0.68, "label": label}, {"column": "loss", "label": "off"}]
    w = VARWidget(TABLE.rename(columns={"acc": name}), x=name, y="f1", color="leaves", guides=guides)
    screen = show(w)
    svg = svg_of(screen)
    assert {name, label} <= set(texts(svg)) and "off" not in texts(svg)
    assert not list(svg.iter(f"{SVG}script"))
    box = screen.plot.bounding_box()
    expected = screen.to_pixels(TABLE[["acc", "f1"]].drop_duplicates().to_numpy()) - (box["x"], box["y"])
    dots = np.array([(each.get("cx"), each.get("cy")) for each in svg.findall(".//*[@class='dot']")], float)
    assert len(dots) == len(expected)
    assert np.abs(dots[:, None] - expected).max(axis=2).min(axis=0).max() < 1
    (band,) = (each for each in svg.iter(f"{SVG}rect") if "0.07" in each.attrib.values())
    ends = screen.to_pixels([(0.62, 0.5), (0.68, 0.5)])[:, 0] - box["x"]
    np.testing.assert_allclose(np.cumsum([float(band.get("x")), float(band.get("width"))]), ends, atol=1)
    screen.click(f"Dismiss the guide {label}")
    assert [each["label"] for each in w.guides] == ["off"]
    assert label not in texts(svg_of(screen))


def test_a_click_on_a_preview_picks_its_kernel_smoothing_or_scale(show):
    w = VARWidget(TABLE, x="acc", y="f1", color="loss")
    screen = show(w)
    pictures = "(all) => new Set(all.map((each) => each.toDataURL())).size"
    thumbnails = screen.root.get_by_role("dialog").locator("canvas")
    screen.click("All kernels")
    expect(thumbnails).to_have_count(24)
    expect(screen.root.get_by_role("option", name="Thin plate")).to_contain_text("r² ln rerror 0.0")
    assert thumbnails.evaluate_all(pictures) > 16
    screen.root.get_by_role("option", name="Thin plate").click()
    screen.settle()
    screen.choose("All kernels", "0.1")
    screen.click("Colour scale")
    assert thumbnails.evaluate_all(pictures) == 8
    screen.root.get_by_role("option", name="Viridis").click()
    screen.settle()
    assert (w.kernel, w.smoothing, w.colormap) == ("thin_plate", 0.1, "viridis")


def test_pinned_views_are_brushed_compared_saved_opened_and_removed(show):
    w = VARWidget(TABLE, **AXES, filters={"leaves": (None, 5)})
    screen = show(w)
    screen.click("Pin view")
    w.update(color="loss", filters={})
    screen.settle()
    screen.click("Pin view")
    w.x = "loss"
    screen.settle()
    first, few = small_plot(screen, "Pinned view 1"), TABLE[TABLE.leaves <= 5]
    corners = first.brush((0.615, 0.515), (0.665, 0.565))
    assert w.selected.tolist() == in_box(few, corners)
    second = small_plot(screen, "Pinned view 2")
    second.hover(TABLE.loc[w.selected[0], ["acc", "f1"]].to_numpy(float))
    expect(screen.root.get_by_role("tooltip")).to_contain_text("selected")
    second.click_at((0.7, 0.6))
    assert w.selected.tolist() == in_box(TABLE, [(0.7, 0.6)])

    apart = texts(svg_of(screen, "Save figure", "Pinned views as SVG"))
    screen.root.get_by_role("checkbox", name="Share a colour range").check()
    shared = texts(svg_of(screen, "Save figure", "Pinned views as SVG"))
    assert (apart.count("4"), shared.count("4")) == (1, 2)  # a tick of the leaves, on each colour bar
    screen.choose("Difference", "View 2 \N{MINUS SIGN} view 1")
    assert w.pinned_difference == (1, 0)
    width = small_plot(screen, "Difference of two views").plot.bounding_box()["width"]
    assert Image.open(screen.saved("Save figure", "Pinned views as PNG")).width == 2 * 3 * width

    screen.click("Open pinned view 1")
    assert (w.x, w.color, w.filters) == ("acc", "leaves", {"leaves": (None, 5)})
    screen.click("Remove the difference")
    screen.click("Remove pinned view 1")
    assert ([each["color"] for each in w.pinned], w.pinned_difference) == (["loss"], None)


def test_pinned_views_are_drawn_and_brushed_with_no_python(show):
    screen = show(VARWidget(TABLE, x="loss", y="f1", pinned=[AXES]), live=False, width=500)
    corners = small_plot(screen, "Pinned view 1").brush((0.615, 0.515), (0.665, 0.565))
    expect(screen.root.get_by_role("status", name="Selection")).to_contain_text(
        f"{len(in_box(TABLE, corners))} selected"
    )
    expect(screen.button("Pin view")).to_be_disabled()


def test_keys_reach_every_dot_and_stretch_a_box_and_each_is_announced(show):
    table = TABLE[(TABLE.acc < 0.625) & (TABLE.f1 < 0.525)].reset_index(drop=True)
    w = VARWidget(table, **AXES)
    screen = show(w)
    said = screen.root.locator("[aria-live=polite]").get_by_role("tooltip")
    for acc, f1 in sorted(set(zip(table.acc, table.f1, strict=True))):
        screen.plot.press("PageDown")
        expect(said).to_contain_text(f"acc{acc:.4f}f1{f1:.4f}")
        screen.plot.press("Shift+Enter")
    screen.settle()
    assert len(w.selected) == len(table)
    expect(said).to_contain_text("selected")
    for key in ("Home", "Shift+ArrowRight", "Shift+ArrowUp", "Enter"):
        screen.plot.press(key)
    screen.settle()
    assert w.selected.tolist() == in_box(table, [(0.6, 0.5), (0.61, 0.51)])
    for key in ("Home", "+", "+", "+", "+", *["ArrowRight"] * 12, "Enter"):  # past the edge of the view
        screen.plot.press(key)
    screen.settle()
    assert set(table.acc[w.selected]) == {0.62}

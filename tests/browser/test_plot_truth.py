"""What a plot shows agrees with its legend and its models, and it says where it could mislead."""

import io

import numpy as np
import pandas as pd
from PIL import Image, ImageColor
from playwright.sync_api import expect

from tests.browser.figures import SVG, in_both_browsers, small_plot, svg_of, texts
from tests.browser.tables import AXES, in_box, metrics, scattered
from var_widget import VARWidget

pytestmark = in_both_browsers

TABLE = metrics()
LINE = pd.DataFrame({"acc": [0.1, 0.5, 0.9], "f1": [0.1, 0.5, 0.9], "leaves": [3, 6, 9]})
GREYS = ["#404040", "#c0c0c0"]


def cautions(screen, plot="Plot of models"):
    return screen.root.get_by_role("status", name=f"Cautions on: {plot}")


def picture(screen):
    return Image.open(io.BytesIO(screen.plot.screenshot())).convert("RGB")


def place(screen, point):
    box = screen.plot.bounding_box()
    return screen.to_pixels([point])[0] - (box["x"], box["y"])


def stars_in(svg):
    """The centre of each star's outline."""
    lines = {each.get("points") for each in svg.iter(f"{SVG}polyline")}
    corners = [np.array([point.split(",") for point in line.split()], float) for line in lines]
    return [each[:10].mean(axis=0) for each in corners if len(each) == 11]


def test_a_dot_on_the_surface_has_the_legends_colour_inside_a_darker_rim(show):
    w = VARWidget(LINE, **AXES, colormap=["#ff0000", "#00ff00", "#0000ff"], marker_size=12)
    screen = show(w)
    for selected in ([], [1]):
        w.selected = selected
        screen.settle()
        exported = Image.open(screen.saved("Export", "Plot as PNG")).convert("RGB")
        middle = place(screen, (0.5, 0.5))
        for color in (picture(screen).getpixel(tuple(middle)), exported.getpixel(tuple(2 * middle))):
            np.testing.assert_allclose(color, (0, 255, 0), atol=40)
            assert color[1] > 250
    w.update(selected=[], colormap=GREYS, pinned=[{}])
    screen.settle()
    for svg in (svg_of(screen), svg_of(screen, "Save figure", "Pinned views as SVG")):
        dots = sorted(svg.findall(".//*[@class='dot']"), key=lambda dot: float(dot.get("cx")))
        fills, rims = ([ImageColor.getrgb(dot.get(part))[0] for dot in dots] for part in ("fill", "stroke"))
        assert (fills[0], fills[2]) == (0x40, 0xC0)
        assert all(rim < 0.6 * fill for fill, rim in zip(fills, rims, strict=True))


def test_a_narrowed_bar_marks_the_ends_that_models_lie_beyond(show):
    w = VARWidget(TABLE, **AXES)  # 2 to 7 leaves
    screen = show(w)
    for color_range, expected in [
        (None, []),
        ((3, 6.5), ["≤ 3", "≥ 6.5"]),
        ((0, 4), ["≥ 4"]),
        ((4, 4), ["< 4", "> 4"]),
    ]:
        w.color_range = color_range
        screen.settle()
        assert [text for text in texts(svg_of(screen)) if text[0] in "≤≥<>"] == expected
        expect(cautions(screen)).to_be_empty()


def test_models_that_are_all_outside_the_colour_range_have_the_colour_of_that_end_of_the_bar(show):
    w = VARWidget(TABLE, **AXES, colormap=GREYS, filters={"leaves": (3, 5)})
    screen = show(w)
    for color_range, word, mark, end in [((6, None), "below", "≤ 6", -1), ((None, 2), "above", "≥ 2", 0)]:
        w.color_range = color_range
        screen.settle()
        expect(cautions(screen)).to_contain_text(f"Every model shown is {word} the colour range.")
        svg = svg_of(screen)
        bar = list(svg.iter(f"{SVG}image"))[-1]
        left, top, height = (float(bar.get(name)) for name in ("x", "y", "height"))
        greys = [picture(screen).getpixel((left + 6, y))[0] for y in (top + 2, top + height - 2)]
        np.testing.assert_allclose(greys, [0xC0, 0x40], atol=3)
        assert {dot.get("fill") for dot in svg.findall(".//*[@class='dot']")} == {GREYS[::-1][end]}
        assert mark in texts(svg)
    screen.click("Reset the range")
    assert w.color_range is None
    expect(cautions(screen)).to_be_empty()


def test_a_surface_that_strays_from_its_models_says_so_wherever_it_is_drawn(show):
    w = VARWidget(TABLE, **AXES, kernel="wave", smoothing=0, pinned=[{}])
    screen, words = show(w), "of this surface is far in colour"
    for plot in ("Plot of models", "Pinned view 1"):
        expect(cautions(screen, plot)).to_contain_text(words)
    for svg in (svg_of(screen), svg_of(screen, "Save figure", "Pinned views as SVG")):
        assert words in " ".join(texts(svg))
    screen.click("All kernels")
    expect(screen.root.get_by_role("option", name="Wave")).to_contain_text("far from the models")
    expect(screen.root.get_by_role("option", name="Linear")).not_to_contain_text("far from the models")
    screen.page.keyboard.press("Escape")
    screen.click("Use the default surface")
    screen.click("Use the default")
    assert (w.kernel, w.smoothing, w.pinned[0]["kernel"]) == ("paper", "auto", "paper")
    expect(screen.root).not_to_contain_text(words)


def test_with_no_python_the_way_out_of_a_stray_surface_is_to_show_dots(show):
    screen = show(VARWidget(TABLE, **AXES, kernel="wave", smoothing=0), live=False)
    screen.click("Show dots only")
    expect(cautions(screen)).to_be_empty()


def test_a_zoomed_view_counts_the_models_outside_it_and_points_to_them_when_it_has_none(show):
    table = scattered(300)
    w = VARWidget(table, **AXES)
    screen = show(w)
    for _ in range(2):
        screen.click("Zoom in")
    inside = in_box(table, screen._frame()[1].T)
    expect(screen.root).to_contain_text(f"{len(table) - len(inside)} out of view")
    expect(cautions(screen)).to_be_empty()
    w.filters = {"acc": (0.9, None), "f1": (None, 0.1)}
    shown = in_box(table, [(0.9, 0), (1, 0.1)])
    expect(cautions(screen)).to_contain_text(f"All {len(shown)} models shown are outside this view ↘")
    screen.click("Zoom to fit")
    assert set(shown) <= set(in_box(table, screen._frame()[1].T))
    expect(screen.root).not_to_contain_text("of view")


def test_pins_are_captioned_with_a_text_filters_values_and_their_difference_with_what_differs(show):
    pinned = [{"filters": {"kind": ["forest"]}}, {}]
    screen = show(VARWidget(TABLE, **AXES, pinned=pinned, pinned_difference=(0, 1)))
    expect(screen.root).to_contain_text("1. kind = forest")
    expect(screen.root).to_contain_text("View 1 − view 2: (kind = forest) − (all models)")
    forest = TABLE[TABLE.kind == "forest"]
    small_plot(screen, "Difference of two views").hover(forest[["acc", "f1"]].to_numpy()[0])
    expect(screen.root.get_by_role("tooltip")).to_contain_text("difference in fitted leaves")


def test_a_few_named_models_are_labelled_and_described_by_name(show):
    table = pd.concat([LINE, LINE[:1]]).set_axis(["stump", "forest", "boosting", "twin"])
    screen = show(VARWidget(table, **AXES))
    assert {"stump +1", "forest", "boosting"} <= set(texts(svg_of(screen)))
    expect(screen.root.get_by_role("checkbox", name="model names")).to_be_checked()
    screen.hover((0.5, 0.5))
    expect(screen.root.get_by_role("tooltip").locator("strong")).to_have_text("forest")
    screen.hover((0.1, 0.1))
    expect(screen.root.get_by_role("tooltip")).to_contain_text("stump and 1 more")


def test_a_starred_model_is_marked_on_each_plot_that_shows_it(show):
    w = VARWidget(LINE, **AXES, pinned=[{"x": "leaves"}, {"filters": {"leaves": (7, None)}}])
    screen = show(w)
    before = picture(screen)
    screen.open_tab("Models")
    screen.click("Star model 1")
    svg = svg_of(screen)
    np.testing.assert_allclose(stars_in(svg), [place(screen, (0.5, 0.5))], atol=1.5)
    assert "Model 1" in texts(svg)
    tip = tuple(place(screen, (0.5, 0.5)) - (0, 9))
    assert sum(picture(screen).getpixel(tip)) < sum(before.getpixel(tip)) - 200
    in_pins = stars_in(svg_of(screen, "Save figure", "Pinned views as SVG"))
    np.testing.assert_allclose(in_pins, [place(small_plot(screen, "Pinned view 1"), (6, 0.5))], atol=1.5)
    w.filters = {"leaves": (7, None)}
    screen.settle()
    assert not stars_in(svg_of(screen))

import base64
import io
import os
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from tests.browser.degenerate import BROKEN_TEXT, CASES
from tests.browser.harness import Screen
from tests.browser.wire import Wire
from var_widget.widget import still

IN_BROWSER = ["axis without values", "vast", "markup in columns", "everything hidden", "markup in features"]


def check_tabs(screen, titles):
    for title in titles:
        assert len(screen.open_tab(title).inner_text()) > 20, title
        assert not BROKEN_TEXT.search(screen.root.evaluate("(root) => root.outerHTML")), title
        assert not screen.root.get_by_role("alert").all_inner_texts(), title


def with_pins(name):
    w = CASES[name]()
    w.update(show_labels=True, show_pareto=True, resolution=50, filters={w.color: None, **w.filters})
    w.pinned = [{}, {"kernel": "cubic"}]
    if w.models.info(w.color).categories is None:
        w.pinned_difference = (0, 1)
    return w


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("name", CASES)
def test_python_serves_every_tab_and_picture(name, monkeypatch):
    w, written = with_pins(name), []
    wire = Wire(w)
    wire.opening()
    for tab in w._source["tabs"]:
        wire.ask("tab", name=tab["name"], params={})
        assert (w._tab["error"], w._tab["needs"]) == (None, None)
    for trait in ("kernel", "smoothing"):
        assert bool(wire.ask("gallery", trait=trait)["error"]) == (w._surface is None)
    draw = still.ImageDraw.ImageDraw.text
    monkeypatch.setattr(
        still.ImageDraw.ImageDraw,
        "text",
        lambda *given, **more: written.append(given[2]) or draw(*given, **more),
    )
    assert Image.open(io.BytesIO(base64.b64decode(w._repr_mimebundle_()[0]["image/png"]))).width
    assert not [text for text in written if re.match(r"[-+]?\d.*\.\.\.|nan|-?inf", text)]


@pytest.mark.parametrize("name", CASES if "VAR_WIDGET_SEEDS" in os.environ else IN_BROWSER)
def test_the_plot_tabs_gallery_exports_and_shared_page_are_drawn(show, name, tmp_path):
    w = with_pins(name)
    screen, titles = show(w), [tab["title"] for tab in w._source["tabs"]]
    screen.plot.press("Home")
    screen.plot.press("Enter")
    screen.settle()
    assert bool(len(w.selected)) == bool(w._counts["positions"])
    check_tabs(screen, titles)
    if w._surface:
        screen.click("All kernels")
        assert not BROKEN_TEXT.search(screen.root.get_by_role("dialog").inner_text())
        screen.page.keyboard.press("Escape")
    svg = screen.export("Plot as SVG")
    assert len(list(ElementTree.fromstring(svg).itertext())) > 3
    assert not BROKEN_TEXT.search(re.sub(r"base64,[^\"]*", "", svg.decode()))
    assert np.ptp(Image.open(io.BytesIO(screen.export("Plot as PNG"))).convert("L")) > 100

    w.to_html(path := tmp_path / "page.html", max_listed=10)
    screen.page.goto(path.as_uri())
    check_tabs(Screen(screen.page), titles)


@pytest.mark.parametrize("name", ["tiny", "vast", "long columns"])
def test_tooltips_ticks_and_labels_tell_close_values_and_long_names_apart(show, name):
    w = CASES[name]()
    w.show_labels = True
    screen, tips = show(w), []
    for key in ["Home", *["PageDown"] * 7]:
        screen.plot.press(key)
        screen.settle()
        tip = screen.root.get_by_role("tooltip")
        names = tip.locator("dt").all_inner_texts()
        assert len(set(names)) == len(names)
        tips.append(tip.locator("dd").all_inner_texts()[:3])
    if name != "long columns":
        assert min(len(set(column)) for column in zip(*tips, strict=True)) > 5
    texts = [text for text in ElementTree.fromstring(screen.export("Plot as SVG")).itertext() if text.strip()]
    assert len(set(texts)) > 0.6 * len(texts)

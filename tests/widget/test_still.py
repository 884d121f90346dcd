import base64
import io
import json
import subprocess

import numpy as np
import pandas as pd
import pytest
from PIL import Image, ImageColor

from tests.browser.harness import ROOT
from tests.browser.tables import AXES, metrics, scattered
from tests.browser.wire import Wire
from var_widget import VARWidget
from var_widget.widget.settings import COLORMAPS
from var_widget.widget.still import BOTTOM, LEFT, RIGHT, TOP, Words
from var_widget.widget.still_colors import CATEGORIES, ramp, rgb


def png(w):
    return base64.b64decode(w._repr_mimebundle_()[0]["image/png"])


def color_at(w, x, y):
    x0, x1, y0, y1 = w._marks["extent"]
    at = np.interp(x, (x0, x1), (LEFT, RIGHT)), np.interp(y, (y0, y1), (BOTTOM, TOP))
    return Image.open(io.BytesIO(png(w))).convert("RGB").getpixel(tuple(map(round, at)))


def test_models_are_drawn_in_their_places_and_colours_and_nothing_is_where_there_are_none():
    table = pd.DataFrame({"acc": [0, 0.1, 0.9, 1], "f1": [0, 0.1, 0.9, 1], "leaves": [2, 2, 9, 9]})
    w = VARWidget(table, **AXES, colormap=["lime", "#f0f"])
    assert (color_at(w, 0, 0), color_at(w, 1, 1), color_at(w, 0, 1)) == (
        (0, 255, 0),
        (255, 0, 255),
        (255,) * 3,
    )
    assert color_at(w, 0.05, 0.05)[1] > 200 > color_at(w, 0.95, 0.95)[1]  # the surface
    w.update(mode="dots", color_range=(9, 20))
    assert (color_at(w, 0.05, 0.05), color_at(w, 1, 1)) == ((255,) * 3, (0, 255, 0))


def test_the_picture_has_the_plots_names_stars_marked_ends_and_caution(monkeypatch):
    def words(w):
        written = []
        monkeypatch.setattr(Words, "write", lambda _, at, text, *more, **keywords: written.append(text))
        png(w)
        return written

    table = pd.DataFrame({"acc": [0, 0.5, 1], "f1": [0, 0.5, 1], "leaves": [2, 5, 9]}, ["a", "b", "c"])
    w = VARWidget(table, **AXES, color_range=(3, 8))
    assert {"a", "b", "c", "<= 3", ">= 8"} <= set(words(w))
    w.update(show_labels=False, color_range=(10, None), colormap=["lime", "#f0f"])
    assert not {"a", "b", "c"} & set(words(w)) and "<= 10" in words(w)
    bar = Image.open(io.BytesIO(png(w))).convert("RGB").getpixel((RIGHT + 20, BOTTOM - 1))
    assert bar == color_at(w, 1, 1) == (0, 255, 0)
    Wire(w).ask("act", tab="models", action="star", args={"model": 1, "starred": True})
    assert {"a", "b", "c"} & set(words(w)) == {"b"}
    for kernel, strays in (("wave", True), ("linear", False)):
        w = VARWidget(metrics(), **AXES, kernel=kernel, smoothing=0)
        assert ("far in colour" in " ".join(words(w))) == strays


@pytest.mark.parametrize(
    "values",
    [
        [1.0],
        [2, 2, 2],
        [np.nan] * 3,
        [np.inf, 0, -np.inf],
        [1e-12, 2e-12],
        [1e12, 1e12 + 1],
        ["a\nb", "模型" * 99],
    ],
)
@pytest.mark.parametrize("trait", ["x", "y", "color"])
@pytest.mark.filterwarnings("error")
def test_degenerate_columns_still_give_a_picture(values, trait):
    table = metrics(len(values)).assign(odd=values)
    w = VARWidget(table, **AXES | {trait: "odd"})
    assert Image.open(io.BytesIO(png(w))).getbbox()
    w.filters = {"acc": (2, 3)}
    assert Image.open(io.BytesIO(png(w))).getbbox()


def test_the_picture_stays_small_at_the_most_marks_and_an_empty_widget_has_none():
    assert len(png(VARWidget(scattered(100_000), **AXES))) < 30_000
    assert "image/png" not in VARWidget()._repr_mimebundle_()[0]


def test_the_colour_scales_are_those_of_the_browser():
    script = """import { CATEGORY_COLORS, COLORMAPS } from "./js/colors";
    const ramps = Object.entries(COLORMAPS).map(([name, { ramp }]) =>
      [name, Array.from({ length: 24 }, (_, i) => ramp(i / 23))]);
    console.log(JSON.stringify([Object.fromEntries(ramps), CATEGORY_COLORS]));"""
    for command in ([ROOT / "node_modules/.bin/esbuild", "--bundle"], ["node"]):
        script = subprocess.check_output(command, input=script, cwd=ROOT, text=True)
    ramps, categories = json.loads(script)
    for name in COLORMAPS:
        np.testing.assert_allclose(ramp(name, 24), [ImageColor.getrgb(each) for each in ramps[name]], atol=24)
    assert rgb(CATEGORIES).tolist() == [list(ImageColor.getrgb(each)) for each in categories]

import json
import zlib

import numpy as np
import pytest

from tests.browser.tables import AXES, in_box, metrics, scattered
from tests.browser.wire import Wire, size
from var_widget import KERNELS, VARWidget, fit_surface
from var_widget.widget.gallery import SIDE

TABLE = metrics()


def unpack(packed):
    return packed["offset"] + packed["scale"] * np.frombuffer(packed["data"], packed["dtype"]).astype(float)


def grid(levels, low, step, side):
    return low + step * np.frombuffer(zlib.decompress(levels), np.int16).reshape(side, side).cumsum(axis=0)


def test_a_pin_keeps_its_view_and_is_brushed_through_its_own_filters():
    w = VARWidget(TABLE, **AXES, pinned=[{"filters": {"leaves": (5, None)}}])
    pin = w._pins[0]
    w.update(x="loss", color="f1", kernel="linear", filters={"leaves": (None, 3)})
    assert w._pins[0] is pin
    assert [w.pinned[0][name] for name in ("x", "color", "kernel")] == ["acc", "leaves", "paper"]
    corners = [[0.62, 0.5], [0.66, 0.55]]
    Wire(w).ask("pin_brush", key=pin["marks"]["key"], shape="box", points=corners, combine="replace")
    assert w.selected.tolist() == in_box(TABLE[TABLE.leaves >= 5], corners)
    w.selected = TABLE.index[::2]
    assert unpack(w._counts["perMark"][str(pin["marks"]["key"])]).sum() == (TABLE.leaves[::2] >= 5).sum()


def test_a_difference_is_that_of_the_models_and_of_the_two_surfaces():
    w = VARWidget(TABLE, **AXES, pinned=[{"x": "loss"}, {}, {"color": "loss"}], pinned_difference=(1, 2))
    marks, surface = w._pins[-1]["marks"], w._pins[-1]["surface"]
    expected = (TABLE.leaves - TABLE.loss).groupby([TABLE.acc, TABLE.f1]).mean()
    places = list(zip(unpack(marks["x"]), unpack(marks["y"]), strict=True))
    np.testing.assert_allclose(unpack(marks["mean"]), expected[places])
    side = surface["resolution"]
    a, b = (
        fit_surface(TABLE.acc, TABLE.f1, TABLE[name]).grid(side, extent=marks["extent"])
        for name in ("leaves", "loss")
    )
    np.testing.assert_allclose(
        grid(surface["levels"], surface["low"], surface["step"], side), a - b, atol=0.01
    )
    w.pinned = w.pinned[1:]
    assert w.pinned_difference == (0, 1)
    w.pinned = w.pinned[1:]
    assert (w.pinned_difference, len(w._pins)) == (None, 1)


@pytest.mark.parametrize(
    ("views", "caption", "name"),
    [
        (
            [{"filters": {"leaves": (None, 3)}}, {}],
            "(leaves ≤ 3) − (all models)",
            "difference in fitted leaves",
        ),
        ([{"smoothing": 0}, {}], "(smoothing 0) − (smoothing auto)", "difference in fitted leaves"),
        (
            [{"max_models": 99}, {"color": "f1"}],
            "(leaves · best 99) − (f1 · all models)",
            "fitted leaves − f1",
        ),
    ],
)
def test_where_models_have_no_difference_of_their_own_the_dots_are_the_surfaces(views, caption, name):
    w = VARWidget(TABLE, **AXES, pinned=views, pinned_difference=(0, 1))
    marks = w._pins[-1]["marks"]
    assert (w._pins[-1]["caption"], marks["colorAxis"]["name"]) == (caption, name)

    def fitted(view):
        shown = TABLE[TABLE.leaves <= 3] if view["filters"] else TABLE[: view["max_models"]]
        surface = fit_surface(shown.acc, shown.f1, shown[view["color"]], smoothing=view["smoothing"])
        return surface(unpack(marks["x"]), unpack(marks["y"]))

    expected = fitted(w.pinned[0]) - fitted(w.pinned[1])
    assert np.abs(expected).max() > 1
    np.testing.assert_allclose(unpack(marks["mean"]), expected, atol=0.2)


def test_a_pin_follows_a_replaced_column():
    w = VARWidget(TABLE, **AXES)
    w.models.add_column("mine", np.ones(len(TABLE)))
    w.pinned = [{"color": "mine"}]
    w.models.add_column("mine", np.full(len(TABLE), 7))
    assert set(unpack(w._pins[0]["marks"]["mean"])) == {7}


def test_the_most_pins_of_the_most_marks_hold_every_model_within_half_a_megabyte():
    w = VARWidget(scattered(60_000), **AXES, smoothing=0.001)
    wire = Wire(w)
    w.update(pinned=[{"max_models": 60_000 - i} for i in range(6)], pinned_difference=(0, 5))
    assert size(wire.take()) < 500_000
    assert [unpack(pin["marks"]["count"]).sum() for pin in w._pins[:6]] == [60_000 - i for i in range(6)]


@pytest.mark.parametrize(
    ("traits", "message"),
    [
        ({"pinned": {"x": "acc"}}, "list of dicts"),
        ({"pinned": [{"colour": "acc"}]}, "Did you mean 'color'"),
        ({"pinned": [{}] * 7}, "At most 6"),
        ({"pinned_difference": (0, 1)}, "same x and y"),
        ({"pinned_difference": (0, 2)}, "'kind' is text"),
        ({"pinned_difference": (0, 3)}, "from 0 to 2"),
    ],
)
def test_a_bad_pin_changes_nothing(traits, message):
    w = VARWidget(TABLE, **AXES, pinned=[{}, {"x": "loss"}, {"color": "kind"}])
    before = w.pinned, w._pins
    with pytest.raises((TypeError, ValueError), match=message):
        w.update(**traits)
    assert (w.pinned, w._pins) == before


@pytest.mark.parametrize("trait", ["kernel", "smoothing"])
def test_each_preview_is_the_surface_that_picking_it_gives(trait):
    w = VARWidget(TABLE, **AXES, filters={"loss": (None, 0.37)})
    wire, shown = Wire(w), TABLE[TABLE.loss <= 0.37]
    wire.ask("gallery", trait=trait)
    text, (_, *images) = wire.take()[-1]
    previews = json.loads(text)["content"]["result"]["value"]["previews"]
    assert len(previews) == (len(KERNELS) if trait == "kernel" else 8)
    for each, levels in zip(previews, images, strict=True):
        fitted = fit_surface(shown.acc, shown.f1, shown.leaves, **{trait: each["value"]})
        assert each["error"] == pytest.approx(fitted.loo_error, rel=1e-3)
        expected = fitted.grid(SIDE, extent=w._marks["extent"])
        np.testing.assert_allclose(grid(levels, each["low"], each["step"], SIDE), expected, atol=0.02)

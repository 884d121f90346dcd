from playwright.sync_api import expect

from tests.browser.tables import AXES, metrics
from var_widget.widget import VARWidget, scene
from var_widget.widget.upload import MOST_UPLOAD_BYTES

TABLE = metrics()


def test_each_control_is_tied_both_ways_to_its_trait(show):
    w = VARWidget(TABLE, **AXES)
    screen = show(w)
    root = screen.root
    screen.button("X").click()
    screen.page.keyboard.type("los\n")
    screen.choose("Kernel", "Cubic")
    for name, value in {"Smoothing": "4", "Resolution": "100", "Size": "9", "Models": "6"}.items():
        root.get_by_role("slider", name=name).fill(value)
    root.get_by_role("checkbox", name="model indices").check()
    screen.choose("Colour scale", "Viridis")
    root.get_by_label("Colour range to").fill("5")
    screen.click("Dots")
    assert (w.x, w.kernel, w.smoothing, w.resolution, w.marker_size) == ("loss", "cubic", 10, 100, 9)
    assert (w.max_models, w.show_labels, w.colormap, w.mode) == (10, True, "viridis", "dots")
    assert w.color_range == (None, 5)
    screen.button("Colour scale").click()
    root.get_by_label("End colour").fill("#102030")
    screen.settle()
    assert w.colormap == ["#440154", "#102030"]

    w.update(y="leaves", mode="heatmap", resolution=300, show_labels=False, max_models=None, height=400)
    screen.settle()
    expect(screen.button("Y")).to_have_text("leaves")
    expect(root.get_by_role("slider", name="Resolution")).to_have_value("300")
    expect(root.get_by_role("slider", name="Models")).to_have_attribute("aria-valuetext", "all")
    expect(root.get_by_role("checkbox", name="model indices")).not_to_be_checked()
    assert screen.root.locator(".vw-stage").bounding_box()["height"] == 400
    screen.click("Smooth automatically")
    assert w.smoothing == "auto"


def test_a_filter_is_added_dragged_typed_and_removed(show):
    w = VARWidget(TABLE, **AXES)
    screen = show(w)
    screen.choose("Add requirement", "leaves")
    bars = screen.root.get_by_role("img", name="Histogram of leaves")
    bars.drag_to(bars, source_position={"x": 5, "y": 9}, target_position={"x": 135, "y": 9})
    screen.settle()
    assert w.filters == {"leaves": (None, 5)}
    expect(screen.root).to_contain_text(f"{(TABLE.leaves <= 5).sum()} shown")
    screen.root.get_by_label("leaves from").fill("99")
    screen.page.keyboard.press("Enter")
    expect(screen.root).to_contain_text("No model meets the requirements")
    screen.click("Remove the filter on leaves")
    assert w.filters == {}


def test_changes_made_while_python_is_busy_merge_into_one_request(show):
    w = VARWidget(TABLE, **AXES)
    screen = show(w)
    screen.paused = True
    for value in range(100, 200, 10):
        screen.root.get_by_role("slider", name="Resolution").fill(str(value))
    expect(screen.root.get_by_text("Working…").first).to_be_visible()
    screen.paused = False
    screen.settle()
    assert [each["traits"]["resolution"] for each in screen.requests if each["type"] == "set"] == [100, 190]
    assert w.resolution == 190


def test_an_error_shows_and_the_control_goes_back(show, monkeypatch):
    def fail(*arguments, **keywords):
        raise MemoryError("no room")

    screen = show(VARWidget(TABLE, **AXES))
    monkeypatch.setattr(scene, "fit_surface", fail)
    screen.choose("X", "loss")
    expect(screen.root.get_by_role("alert")).to_contain_text("MemoryError: no room")
    expect(screen.button("X")).to_have_text("acc")


def test_with_no_source_it_asks_for_a_file_and_a_bad_one_changes_nothing(show, tmp_path):
    w = VARWidget()
    screen = show(w)
    TABLE.to_csv(tmp_path / "good.csv", index=False)
    (tmp_path / "empty.csv").touch()
    with (tmp_path / "huge.csv").open("wb") as huge:
        huge.truncate(MOST_UPLOAD_BYTES + 1)
    with screen.page.expect_file_chooser() as chooser:
        screen.button("Choose a file…").click()
    chooser.value.set_files(tmp_path / "good.csv")
    screen.open_as_metrics()
    expect(screen.root).to_contain_text("400 models")
    for name in ("empty.csv", "huge.csv"):
        screen.upload(tmp_path / name)
        expect(screen.root.get_by_role("alert").first).to_contain_text(name)
    assert len(w.models) == 400
    assert "huge.csv" not in [each.get("name") for each in screen.requests]

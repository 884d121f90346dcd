from playwright.sync_api import expect

from tests.kinds import weighted_case
from var_widget import VARWidget


def test_one_click_adds_references_to_the_plot_its_pictures_and_compare(show):
    screen = show(w := VARWidget(weighted_case("cart").open(), filters={"n_tests": (None, 3)}))
    expect(screen.root.get_by_role("group", name="Requirements controls")).to_contain_text("At most 3 tests")
    screen.click("Add references")
    expect(screen.root.get_by_role("group", name="About the set")).to_contain_text("boosting")
    picture = screen.export("Plot as SVG").decode()
    assert picture.count("<polygon") == 3 and ">boosting" in picture
    screen.open_tab("Compare")
    screen.panel.get_by_label("Reference as B").select_option(label="◆ boosting")
    screen.settle()
    assert w._tab["data"]["view"]["models"][1]["name"] == "boosting"


def test_the_threshold_is_set_by_its_slider_and_by_compare(show):
    screen = show(w := VARWidget(weighted_case("cart").open()))
    screen.root.get_by_role("slider", name="Decision threshold").fill("5")
    screen.settle()
    assert w.models.threshold == 0.05
    field = screen.root.get_by_label("Exact threshold")
    for typed, threshold in (("0.0196", 0.0196), ("", None)):
        field.fill(typed)
        field.press("Enter")
        screen.settle()
        assert w.threshold == threshold
    screen.open_tab("Compare")
    screen.click("Profit")
    screen.click("Apply A’s threshold")
    assert w.threshold == w._tab["data"]["view"]["models"][0]["best"]["threshold"]

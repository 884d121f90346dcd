"""What a tab draws and says is true of the models in front of the user."""

import numpy as np
import pytest
from playwright.sync_api import expect
from sklearn.metrics import accuracy_score

from tests.browser.people import NAMES, fitted_set, named_set, people
from tests.browser.wire import Wire
from tests.oracle import random_case
from var_widget import RashomonSet, VARWidget

# The parts of each box plot, in pixels from its left end, and its width.
BOXES = """(bars) => bars.map((bar) => {
  const { left, width } = bar.getBoundingClientRect();
  return [width, ...[...bar.children].map((part) => part.getBoundingClientRect())
    .flatMap((box) => [box.left - left, box.right - left])];
})"""
# The texts that reach beyond their chart.
CUT_OFF = """(texts) => texts.filter((text) => {
  const [inner, outer] = [text, text.ownerSVGElement].map((each) => each.getBoundingClientRect());
  return text.textContent && inner.bottom > outer.bottom + 0.5;
}).map((text) => text.textContent)"""


@pytest.fixture(scope="module")
def trees():
    return fitted_set(groups="sex")


def type_in(screen, label, text):
    screen.panel.get_by_label(label, exact=True).fill(text)
    screen.page.keyboard.press("Enter")
    screen.settle()


def test_the_box_plots_of_one_model_have_no_width(show, trees):
    w = VARWidget(trees)
    screen = show(w)
    panel = screen.open_tab("Missing data")
    for model in (0, 3, len(trees) - 1):
        for selected in ([], [model]):
            w.selected = selected
            screen.settle()
        width, *ends = np.array(panel.locator(".vw-spread").evaluate_all(BOXES)).T
        assert len(width) > 2
        assert np.ptp(ends, axis=0).max() <= 2.1  # the median's own two pixels
        assert (np.max(ends, axis=0) <= width + 1.1).all()


def test_regrouping_from_the_second_page_shows_the_new_groups(show):
    rs = named_set()
    rs.add_groups("band", np.arange(150) % 12)
    screen = show(VARWidget(rs))
    groups = screen.open_tab("Groups").get_by_role("table", name="Rates by group").get_by_role("rowheader")
    screen.click("Next page")
    rs.add_groups("band", np.arange(150) % 3)
    expect(groups).to_have_text(["0", "1", "2"])


def test_named_models_go_by_their_names_in_every_tab(show):
    rs = named_set()
    rs.add_groups("sex")
    screen = show(VARWidget(rs))
    fairest = NAMES[rs.recommend("sex_parity_gap")]
    screen.open_tab("Groups")
    screen.click("Fairest model by expected sex_parity_gap")
    expect(screen.panel).to_contain_text(f"Is there a less discriminatory model than {fairest}?")
    expect(screen.panel.get_by_role("region").last.locator("strong").first).to_have_text(fairest)
    best = NAMES[rs.recommend("test_acc[missing=income]")]
    screen.open_tab("Missing data")
    expect(screen.button(f"Best when missing income: {best}")).to_have_text(best)
    reference = NAMES[rs.column("train_acc").argmax()]
    expect(screen.open_tab("Disagreement")).to_contain_text(f"differs from {reference}, the one")
    screen.open_tab("Importance")
    screen.click("Estimate reliance")
    most = NAMES[rs.reliance("age", data="test").argmax()]
    expect(screen.button(f"Most reliance on age: {most}")).to_contain_text(most)


def test_each_named_line_has_its_own_colour_and_its_own_heights(show):
    rs = named_set()
    screen = show(VARWidget(rs))
    panel = screen.open_tab("Effects")
    if screen.button("Compute effects").count():
        screen.click("Compute effects")
    chart = panel.get_by_role("img", name="Effect of sex")
    keys = [panel.get_by_role("listitem").filter(has=screen.page.get_by_text(n, exact=True)) for n in NAMES]
    colors = [key.locator("span").evaluate("(key) => getComputedStyle(key).color") for key in keys]
    lines = [chart.get_by_label(name, exact=True) for name in NAMES]
    assert [line.evaluate("(line) => getComputedStyle(line).stroke") for line in lines] == colors
    assert len(set(colors)) == len(NAMES)
    chart.hover(position={"x": 60, "y": 40})
    women = people()[0][:250].assign(sex="Female")
    for name, model in zip(NAMES, rs, strict=True):
        expect(panel.locator(".vw-chart-tip")).to_contain_text(f"{name}  {model.predict(women).mean():.3f}")


def test_over_time_gives_each_periods_accuracy(show):
    rs = named_set()
    X, y = rs._table.rows.table, people()[1][250:]
    expected = {
        f"{side}_acc": [accuracy_score(y[rows.index], rs[i].predict(rows)) for _, rows in X.groupby("month")]
        for side, i in (("a", 0), ("b", 5))
    }
    table = rs.compare(0, 5, time="month").over_time()
    assert table["rows"].tolist() == [30] * 5
    np.testing.assert_allclose(table[list(expected)].T, list(expected.values()))

    screen = show(VARWidget(rs))
    panel = screen.open_tab("Compare")
    type_in(screen, "Model A", "0")
    type_in(screen, "Model B", "5")
    screen.click("Over time")
    expect(panel).to_contain_text("Accuracy in each period")
    expect(panel).to_contain_text("Mean score for class 1")
    panel.get_by_role("img", name="Accuracy over time", exact=True).hover(position={"x": 70, "y": 50})
    first = f"30 rows A {expected['a_acc'][0]:.3f} B {expected['b_acc'][0]:.3f}"
    expect(panel.locator(".vw-chart-tip")).to_contain_text(first)


def test_a_label_at_the_very_bottom_of_a_lift_chart_is_whole(show):
    w = VARWidget(named_set())
    Wire(w).ask("tab", name="compare", params={"a": 0, "b": 3, "bins": 3})  # the axis starts at -0.001
    screen = show(w)
    screen.open_tab("Compare")
    screen.click("Lift")
    expect(screen.panel.get_by_role("img", name="Dual lift", exact=True).get_by_text("0.0")).to_be_visible()
    assert screen.panel.locator("svg text").evaluate_all(CUT_OFF) == []


def test_one_selected_model_is_called_one(show):
    rs = named_set()
    w = VARWidget(rs, selected=[0])
    screen = show(w)
    expect(screen.open_tab("Compare")).to_contain_text("The selected model and the best other shown.")
    panel, X = screen.open_tab("Disagreement"), rs._table.rows.table
    differs = np.mean(rs[0].predict(X) != rs[5].predict(X))
    expect(panel).to_contain_text(f"none to disagree with.On {differs:.1%} of rows it differs from deepest")
    expect(panel.get_by_role("group", name="Ambiguity")).to_have_count(0)
    w.selected = [0, 1]
    expect(panel.get_by_role("group", name="Ambiguity")).to_contain_text("which is not selected")
    expect(screen.open_tab("Compare")).to_contain_text("The best two selected.")


def test_a_requirement_counts_the_selection_and_its_notice_goes_with_its_filter(show):
    rs = RashomonSet(random_case(0).rset)
    holds = rs.column(column := rs.add_monotonicity("a")) == 1
    w = VARWidget(rs, selected=[*np.flatnonzero(holds)[:2], np.flatnonzero(~holds)[0]])
    screen = show(w)
    status = screen.open_tab("Effects").get_by_text("holds for")
    screen.click("Open a in detail")
    screen.choose("Require…", "Never falls for any row")
    expect(status).to_contain_text(
        f"{column} holds for 2 of 3 models selected, "
        f"and {holds.sum()} of {len(rs)} models shown. It is now a filter."
    )
    w.filters = {}
    expect(status).to_have_count(0)


def test_a_double_click_on_a_shared_rule_selects_by_that_rule_alone(show, trees):
    w = VARWidget(trees)
    screen = show(w)
    rule = (
        screen.open_tab("Structure")
        .get_by_role("list", name="Most shared rules")
        .get_by_role("button")
        .nth(5)
    )
    rule.hover()
    for click in (1, 2):
        screen.page.mouse.down(click_count=click)
        screen.page.mouse.up(click_count=click)
        screen.settle()  # the list moves between the two clicks
    assert [each["action"] for each in screen.requests if each["type"] == "act"] == ["select_rule"]
    assert 0 < len(w.selected) < len(trees)


def test_the_bound_keeps_its_meaning_and_tells_of_a_bound_on_the_other_rows(show, trees):
    w = VARWidget(trees)
    screen = show(w, width=700)
    panel = screen.open_tab("Importance")
    expect(panel.get_by_role("row", name="age").get_by_role("cell").first).to_be_visible()
    expect(panel.get_by_role("row", name="age").get_by_role("cell").first).to_have_text("needed by all")
    panel.get_by_label("Bound", exact=True).select_option(label="Loss at most")
    bound = np.sort(trees.column("train_loss"))[len(trees) // 2]
    type_in(screen, "Greatest loss, typed", str(bound))
    screen.open_tab("Models")
    screen.open_tab("Importance")
    box = panel.get_by_label("Greatest loss, typed")
    assert float(box.input_value()) == pytest.approx(bound, abs=1e-4)
    panel.get_by_label("Rows to describe").select_option(label="test")
    screen.settle()
    expect(box).not_to_have_attribute("placeholder", "no bound")
    expect(panel).to_contain_text("The training loss is still bounded")
    screen.click("Lift that bound")
    assert w.filters == {}
    expect(box).to_have_attribute("placeholder", "no bound")


def test_the_users_guides_survive_the_importance_figure_whatever_their_labels(show, trees):
    mine = [
        {"column": "train_loss", "low": 0.1, "high": 0.2, "label": f"{start} from our audit"}
        for start in ("MCR", "ε band")
    ]
    w = VARWidget(trees, guides=mine)
    screen = show(w)
    screen.open_tab("Importance")
    for feature in ("age", "income"):
        screen.choose(f"Plot {feature}_reliance", "Against the loss")
        type_in(screen, "ε, typed", "0.02" if feature == "age" else "0.01")
        assert w.guides[:2] == mine
        assert [each["column"] for each in w.guides[2:]] == ["train_loss", f"{feature}_reliance"]


def test_a_copy_takes_the_clipboard_within_the_click(show, trees):
    screen = show(VARWidget(trees))
    model = int(screen.open_tab("Compare").get_by_label("Model A", exact=True).input_value())
    screen.page.evaluate("""() => {
      const { clipboard } = navigator;
      const write = clipboard.write.bind(clipboard);
      clipboard.write = (items) => { window.writtenDuring = window.event?.type; return write(items); };
    }""")
    screen.choose("Copy A as", "Python")
    expect(screen.root.get_by_text("Copied")).to_be_visible()
    assert screen.page.evaluate("window.writtenDuring") == "click"
    assert screen.clipboard() == trees[model].to_python()


def test_a_tab_whose_settings_no_longer_hold_says_so_and_resets_them_only_when_asked(show):
    rs = named_set()
    rs.add_groups("band", np.arange(150) % 3)
    w = VARWidget(rs)
    Wire(w).ask("tab", name="compare", params={"subset": "band=2", "bins": 5})
    screen = show(w)
    screen.open_tab("Compare")
    rs.add_groups("band", np.arange(150) % 2)
    expect(screen.panel.get_by_role("alert")).to_contain_text("There is no subset 'band=2'")
    assert w._tab["params"]["subset"] == "band=2"
    screen.click("Reset this tab’s settings")
    expect(screen.panel.get_by_role("alert")).to_have_count(0)
    expect(screen.panel).to_contain_text("150 test rows")

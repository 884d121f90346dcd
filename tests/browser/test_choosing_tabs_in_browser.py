"""The Importance, Missing data, Groups and Disagreement tabs, driven on the real tables."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from playwright.sync_api import expect

from tests.browser.wire import Wire
from var_widget import RashomonSet, VARWidget

SETTINGS = {"depth_budget": 3, "regularization": 0.01, "rashomon_bound_adder": 0.03}


@pytest.fixture(scope="module")
def fitted(data_dir):
    fico, compas = pd.read_csv(data_dir / "fico.csv", sep=";"), pd.read_csv(data_dir / "compas_groups.csv")
    return {
        "fico": RashomonSet.fit(fico.iloc[:, :-1], fico.iloc[:, -1], missing_values=[-7, -8, -9], **SETTINGS),
        "compas": RashomonSet.fit(compas.iloc[:, :-2], compas.iloc[:, -1], exclude=["race"], **SETTINGS),
    }


@pytest.fixture(params=["fico", "compas"])
def w(request, fitted):
    return VARWidget(pickle.loads(pickle.dumps(fitted[request.param])))


def test_the_four_tabs_set_the_plot_and_the_selection(w, show):
    screen = show(w)
    for drive in (importance, missing_data, groups, disagreement):
        drive(w, screen)
        expect(screen.root.get_by_role("alert")).to_have_count(0)
        w.update(selected=[], filters={})
        screen.settle()


def importance(w, screen):
    panel, rs = screen.open_tab("Importance"), w.models
    name, other = rs._table.family.features[:2]
    screen.choose(f"Plot {name}_reliance", "Against the loss")
    assert (w.x, w.y) == (f"{name}_reliance", "train_loss")
    panel.get_by_label("ε, typed").fill("0.01")
    panel.get_by_label("ε, typed").press("Enter")
    screen.settle()
    loss, ends = rs.column("train_loss"), rs.mcr(epsilon=0.01).loc[name]
    expect(panel).to_contain_text(f"{(loss <= loss.min() + 0.01).sum():,} model")
    assert (w.guides[1]["low"], w.guides[1]["high"]) == (ends.lower, ends.upper)
    screen.click(f"Most reliance on {name}: model {ends.upper_model:.0f}")
    screen.click("Select it")
    assert w.selected.tolist() == [ends.upper_model]
    panel.get_by_role("slider", name="ε").press("Home")
    screen.settle()
    assert w.filters == {"train_loss": (None, loss.min())}
    panel.get_by_label("Bound", exact=True).select_option(label="ε above model…")
    worst = rs.index[loss.argmax()]
    panel.get_by_label("Reference model").fill(str(worst))
    panel.get_by_label("Reference model").press("Enter")
    screen.settle()
    assert w.filters == {"train_loss": (None, loss.max())}
    panel.get_by_label("Rows to describe").select_option(label="test")
    screen.settle()
    screen.click("Difference")
    screen.click("Add a set of features")
    for each in (name, other):
        screen.root.get_by_role("dialog").get_by_label(each, exact=True).check()
    screen.click("Add")
    screen.choose(f"Plot {name}+{other}_importance[test]", "As the colour")
    assert_array_equal(rs.column(w.color), rs.reliance([name, other], data="test", kind="difference"))


def missing_data(w, screen):
    panel, rs = screen.open_tab("Missing data"), w.models
    patterns = rs.missing_patterns()
    if len(patterns) == 1:
        expect(panel).to_contain_text("rows misses a feature")
    else:
        first, second = patterns.index[1:3]
        screen.choose(f"Plot test_acc[{first}]", "On the x axis")
        screen.choose(f"Plot test_coverage[{second}]", "On the y axis")
        assert (w.x, w.y) == (f"test_acc[{first}]", f"test_coverage[{second}]")
        screen.click("At least these")
        screen.click(f"Missing {patterns.features.iloc[1][0]}")
        rows = rs.missing_patterns(at_least=True).rows.iloc[1]
        expect(panel.get_by_role("row").nth(1).get_by_role("cell").first).to_have_text(f"{rows:,}")
    name = min(rs._table.family.features, key=lambda each: abs(rs.column(f"{each}_used").mean() - 0.5))
    panel.get_by_role("checkbox", name=name, exact=True).check()
    screen.settle()
    expect(panel.get_by_role("table", name="Decisions that flip")).to_be_visible()
    screen.click("Select the models that change no decision")
    assert set(rs.index[rs.column(f"{name}_used") == 0]) <= set(w.selected) < set(rs.index)
    assert_array_equal(*rs.metrics(["test_acc_all", f"test_acc[without={name}]"], w.selected).to_numpy().T)


def groups(w, screen):
    panel, table = screen.open_tab("Groups"), w.models._table.rows.table
    expect(panel).to_contain_text("add_groups")
    name = "race" if "race" in table else "MaxDelqEver"
    screen.click(f"Group by {name}")
    expect(panel.get_by_role("table", name="Rates by group")).to_contain_text(
        f"{table[name].value_counts().max():,}"
    )
    screen.click(f"Plot accuracy against {name}_odds_gap, with the Pareto front")
    screen.click("Select the Pareto front")
    assert w.selection[f"{name}_odds_gap"].min() == w.models.column(f"{name}_odds_gap").min()


def disagreement(w, screen):
    panel, rs = screen.open_tab("Disagreement"), w.models
    expect(panel.get_by_role("group", name="Ambiguity")).to_contain_text(f"{rs.multiplicity().ambiguity:.1%}")
    row = int(rs.votes().max(axis=1).to_numpy().argmin())
    screen.click(f"Pick row {row}")
    screen.click("Colour by this prediction")
    assert w.color == f"prediction[row {row}]"
    screen.click("Edit as a profile")
    name, profile = rs._table.family.features[0], rs._table.rows.table.iloc[[row]]
    panel.get_by_role("textbox", name=name, exact=True).fill("")
    panel.get_by_role("textbox", name=name, exact=True).press("Enter")
    screen.settle()
    says = np.array([model.predict(profile.assign(**{name: np.nan}))[0] for model in rs])
    screen.click(f"Select the models that predict {says[0]}")
    assert_array_equal(w.selected, rs.index[says == says[0]])
    panel.get_by_label("Keep only the simplest").click()
    screen.settle()
    assert_array_equal(w.selected, rs.index[(says == says[0]) & (rs.column("simplest") == 1)])


def test_with_no_python_a_tab_stays_readable_and_its_controls_are_off(fitted, show):
    w = VARWidget(fitted["fico"])
    Wire(w).ask("tab", name="missing", params={})
    panel = show(w, live=False).panel
    expect(panel.get_by_role("table", name="Missing patterns")).to_be_visible()
    expect(panel.locator("button:enabled, input:enabled")).to_have_count(0)

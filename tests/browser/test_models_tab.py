import sqlite3
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from sklearn.tree import DecisionTreeClassifier

from var_widget import RashomonSet, Tree, VARWidget
from var_widget.widget.encode import plain
from var_widget.widget.panels.models import PANEL, offline_data

MARKUP = '<img src=x alt="it\'s">'


@pytest.fixture(scope="module")
def rows():
    rng = np.random.default_rng(0)
    names = [MARKUP, "months_since_the_most_recent_inquiry_excluding_the_last_week", "NumSatisfactoryTrades"]
    X = pd.DataFrame(rng.random((1200, 3)), columns=names)
    return X, (X @ [3, 2, 1] + rng.normal(0, 0.7, 1200) > 3).astype(int)


@pytest.fixture(scope="module")
def rs(rows):
    """Model i has i + 2 leaves."""
    X, y = rows
    trees = [
        DecisionTreeClassifier(max_leaf_nodes=n, random_state=0).fit(X[:800], y[:800]) for n in range(2, 26)
    ]
    return RashomonSet(trees, train=(X[:800], y[:800]), test=(X[800:], y[800:]))


def listed(screen):
    table = screen.panel.get_by_role("table", name="Models")
    return [int(text) for text in table.get_by_role("rowheader").all_inner_texts()]


def test_a_brush_leads_to_a_comparison_and_to_an_exported_model(show, rs, rows):
    w = VARWidget(rs, x="n_leaves", y="train_acc")
    screen = show(w)
    accuracy = rs.column("train_acc")
    screen.brush((4.5, accuracy.min()), (9.5, accuracy.max()))
    assert listed(screen)[0] == rs.recommend(models=w.selected)
    assert listed(screen) == [5, 3]
    screen.click("List the models that predict as model 5 does")
    alike = [i for i in w.selected if (rs[i].predict(rows[0]) == rs[5].predict(rows[0])).all()]
    assert listed(screen) == alike and len(alike) > 1
    screen.click("Back to all")
    screen.click("Sort by n_leaves")
    assert listed(screen) == [3, 4, 5, 6, 7]
    screen.click("Star model 4")
    screen.click("Show model 6")
    screen.click("Compare…")
    assert (w._tab["name"], w._tab["params"]["a"], w._tab["params"]["b"]) == ("compare", 6, 4)

    screen.open_tab("Models")
    screen.choose("Copy as", "SQL")
    X, database = rows[0], sqlite3.connect(":memory:")
    X.to_sql("t", database)
    assert [row[0] for row in database.execute(f"SELECT {screen.clipboard()} FROM t")] == rs[6].predict(
        X
    ).tolist()
    database.close()
    for name, dialect in (("MySQL or MariaDB", "mysql"), ("SQL Server", "tsql")):
        screen.choose("Copy as", f"SQL for {name}")
        assert screen.clipboard() == rs[6].to_sql(dialect=dialect)
    with screen.page.expect_download() as saved:
        screen.choose("Download", "JSON")
    assert saved.value.suggested_filename == "model_6.json"
    assert (Tree.from_json(saved.value.path().read_text()).predict(X) == rs[6].predict(X)).all()
    with screen.page.expect_download() as saved:
        screen.choose("CSV", "These columns")
    assert pd.read_csv(saved.value.path())["n_leaves"].tolist() == [5, 6, 7, 8, 9]
    screen.click("Shortlist")
    assert screen.export("Selection as CSV") == saved.value.path().read_bytes()


def test_the_table_sorts_pages_takes_columns_and_keeps_notes(show, rs):
    w = VARWidget(rs)
    screen = show(w)
    screen.click("Sort by n_leaves")
    screen.click("Next page")
    assert listed(screen) == list(range(10, 20))
    screen.click("Sort by n_leaves")
    assert listed(screen) == list(range(23, 13, -1))
    screen.click("Columns")
    screen.click("Remove column test_f1_all")
    screen.click("Add a column")
    screen.root.get_by_role("option", name="depth", exact=True).click()
    screen.settle()
    screen.page.keyboard.press("Escape")
    cells = screen.panel.get_by_role("row").nth(1).get_by_role("cell").all_inner_texts()
    scores = [f"{rs.column(name)[23]:.4f}" for name in ("expected_acc", "test_acc_all")]
    assert cells[1:] == [*scores, "25", str(rs.column("depth")[23])]

    screen.panel.get_by_role("textbox", name="Note").fill(MARKUP)
    screen.button("Show model 20").press("Enter")
    screen.settle()
    assert w.shortlist["note"].to_dict() == {23: MARKUP}
    expect(screen.panel.get_by_role("textbox", name="Note")).to_have_value("")
    screen.click("Shortlist")
    assert listed(screen) == [23]
    for view in ("Tree", "Rules"):
        screen.click(view)
        expect(screen.panel).to_contain_text(MARKUP)
        assert screen.panel.locator("img").count() == 0


def test_hovering_a_row_marks_its_dot_and_clicking_a_dot_lists_its_models(show, rs):
    screen = show(VARWidget(rs, x="n_leaves", y="train_acc"))
    dot, rings = (7, rs.column("train_acc")[5]), screen.plot.locator("circle")
    screen.button("Show model 5").hover()
    expect(rings).not_to_have_count(0)
    box = rings.first.bounding_box()
    centre = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    np.testing.assert_allclose(centre, screen.to_pixels([dot])[0], atol=2)
    screen.button("CSV").hover()
    expect(rings).to_have_count(0)
    screen.click_at(dot)
    assert listed(screen) == [5]


@pytest.mark.parametrize("width", [500, 2000])
def test_no_node_of_a_tree_is_clipped_shrunk_or_on_another(show, rs, width):
    w = VARWidget(rs)
    screen = show(w, width=width)
    for model in (3, 7, 18):
        w.selected = [model]
        screen.settle()
        figure = screen.panel.get_by_role("figure")
        boxes = figure.locator(".vw-tree-split, .vw-tree-leaf").evaluate_all(
            "(nodes) => nodes.map((node) => node.getBoundingClientRect().toJSON())"
        )
        frame = figure.bounding_box()
        assert len(boxes) == 2 * (model + 2) - 1
        assert all(frame["x"] <= box["left"] and box["right"] <= frame["x"] + frame["width"] for box in boxes)
        assert min(box["height"] for box in boxes) > 20
        for a, b in combinations(boxes, 2):
            apart = (
                a["right"] - b["left"],
                b["right"] - a["left"],
                a["bottom"] - b["top"],
                b["bottom"] - a["top"],
            )
            assert min(apart) <= 0


def test_with_no_python_the_held_models_can_be_sorted_paged_picked_and_copied(show, rs):
    w = VARWidget(rs, x="n_leaves")
    w._show_tab("models", {"sort": "column:n_leaves", "descending": False})
    context = w._own_tabs.context(PANEL, w._state)
    w._tab = w._tab | {"data": plain(offline_data(context, most=15))}
    screen = show(w, live=False)
    expect(screen.panel).to_contain_text("holds the first 15 models")
    screen.click("Sort by test_f1_all")
    expected = (
        rs.metrics("test_f1_all", range(15))["test_f1_all"].sort_values(ascending=False, kind="stable").index
    )
    assert listed(screen) == expected[:10].tolist()
    screen.click("Next page")
    assert listed(screen) == expected[10:].tolist()
    screen.click(f"Show model {expected[12]}")
    screen.choose("Copy as", "Python")
    assert screen.clipboard() == rs[expected[12]].to_python()
    for name in ("CSV", "Columns", "Compare…", f"Star model {expected[12]}"):
        expect(screen.button(name)).to_be_disabled()

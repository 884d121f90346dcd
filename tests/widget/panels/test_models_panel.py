import csv
import io
import json

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_wine
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from tests.browser.wire import Wire
from var_widget import RashomonSet, VARWidget
from var_widget.widget.panels import models_details, models_table


class Tab:
    def __init__(self, widget):
        self.widget, self.wire = widget, Wire(widget)

    def show(self, **params):
        self.wire.ask("tab", name="models", params=params)
        assert self.widget._tab["error"] is None
        return self.widget._tab["data"]

    def listed(self, **params):
        return [row["model"] for row in self.show(**params)["rows"]]

    def act(self, action, **args):
        return self.wire.ask("act", tab="models", action=action, args=args)

    def download(self, action, **args):
        assert self.act(action, **args)["error"] is None
        return self.wire.sent[-1][1][0].decode()


@pytest.fixture
def tab():
    rng = np.random.default_rng(0)
    rs = RashomonSet(pd.DataFrame({"a": rng.integers(5, size=95) / 4, "b": -rng.random(95)}))
    rs.add_column("gaps", rng.choice([1, np.nan, np.inf, -np.inf], 95))
    rs.add_column("=kind", rng.choice(["=1+1", "@x", "-5", "-x", ' +a,"b"\nc', "<b>"], 95))
    return Tab(VARWidget(rs, x="a", y="b", color="a"))


@pytest.fixture(scope="module")
def wine():
    X, y = load_wine(return_X_y=True, as_frame=True)
    X.iloc[1:12:2, 0] = np.nan
    train, test = (X[::2], y[::2]), (X[1::2], y[1::2])
    models = {
        "tree": DecisionTreeClassifier(max_depth=2, random_state=0).fit(*train),
        "linear": make_pipeline(StandardScaler(), LogisticRegression(C=0.25)).fit(*train),
    }
    return RashomonSet(models, train=train, test=test), models, train, test


@pytest.mark.parametrize("column", ["a", "gaps", "=kind"])
@pytest.mark.parametrize("descending", [False, True])
def test_the_pages_list_the_selection_in_a_stable_order(tab, column, descending):
    tab.widget.select_box(y=(-0.5, 0))
    tab.show(columns=[column], sort=f"column:{column}", descending=descending)
    expected = tab.widget.selection[column].sort_values(ascending=not descending, kind="stable").index
    pages = [tab.listed(page=page) for page in range(-(-len(expected) // models_table.PAGE_ROWS))]
    assert np.concatenate(pages).tolist() == expected.tolist()
    assert tab.listed(page=10**9) == pages[-1]


def test_without_a_selection_the_table_lists_the_models_shown(tab):
    tab.widget.filters = {"a": (1, None)}
    shown = np.flatnonzero(tab.widget.models.column("a") >= 1)
    assert tab.show()["total"] == len(shown)
    assert tab.listed(sort="index", descending=True) == shown[::-1][:10].tolist()
    tab.widget.filters = {"a": (2, None)}
    assert (tab.listed(), tab.show()["details"]) == ([], None)


def test_a_new_selection_starts_at_its_first_page_and_model(tab):
    assert tab.show(page=3, model=7)["details"]["model"] == 7
    tab.widget.selected = range(40, 95)
    data = tab.show()
    assert data["page"] == 0
    assert data["details"]["model"] == data["rows"][0]["model"] >= 40


def test_an_infinity_is_not_shown_as_undefined(tab):
    assert tab.show(columns=["gaps"], sort="column:gaps")["rows"][0]["values"] == ["Infinity"]


def test_the_shortlist_has_the_starred_models_and_a_note_outlives_its_star(tab):
    w = tab.widget
    assert w.shortlist.empty
    tab.act("star", model=9, starred=True)
    tab.act("note", model=3, text="=simple")
    assert w.shortlist["note"].to_dict() == {3: "=simple", 9: ""}
    pd.testing.assert_frame_equal(w.shortlist.drop(columns="note"), w.models.metrics(models=[3, 9]))
    tab.act("star", model=3, starred=False)
    assert tab.listed(starred=True) == w.shortlist.index.tolist() == [9]
    tab.act("star", model=3, starred=True)
    assert w.shortlist["note"][3] == "=simple"
    assert "not in the set" in tab.act("star", model=95, starred=True)["error"]


def test_the_csv_has_exact_numbers_and_no_formula(tab):
    tab.widget.selected = range(10, 90)
    header, *rows = csv.reader(io.StringIO(tab.download("csv", every=True)), quoting=csv.QUOTE_NONNUMERIC)
    assert header == ["model", "a", "b", "gaps", "'=kind"]
    best_first = tab.widget.selection.sort_values("a", ascending=False, kind="stable")
    assert [row[2] for row in rows] == best_first["b"].tolist()
    assert {row[4] for row in rows} == {"'=1+1", "'@x", "-5", "'-x", '\' +a,"b"\nc', "<b>"}


@pytest.mark.parametrize("traits", [{}, {"selected": range(50)}, {"filters": {"a": (0.5, 1)}}])
def test_a_csv_too_large_names_a_call_that_saves_the_same_models(tab, traits, monkeypatch, tmp_path):
    tab.widget.update(**traits)
    expected = pd.read_csv(io.StringIO(tab.download("csv")))
    monkeypatch.setattr(models_table, "MOST_DOWNLOAD_BYTES", 100)
    monkeypatch.chdir(tmp_path)
    exec(tab.act("csv")["error"].splitlines()[-1], {"w": tab.widget})
    pd.testing.assert_frame_equal(pd.read_csv("models.csv"), expected)


def test_a_tree_has_scikit_learns_confusion_matrices(wine):
    rs, models, train, test = wine
    found = Tab(VARWidget(rs)).show(model=0)["details"]["confusion"]
    expected = [confusion_matrix(y, models["tree"].predict(X)).tolist() for X, y in (test, train)]
    assert [each["counts"] for each in found] == expected


def test_another_classifier_has_its_type_its_parameters_and_the_rows_it_refuses(wine):
    tab = Tab(VARWidget(wine[0]))
    found = tab.show(model=1)["details"]
    assert (found["kind"], found["name"], found["tree"]) == ("LogisticRegression", "linear", None)
    assert dict(found["facts"])["logisticregression__C"] == "0.25"
    assert sum(row[3] for row in found["confusion"][0]["counts"]) == 6
    assert tab.listed(sort="name", descending=False) == [1, 0]
    assert pd.read_csv(io.StringIO(tab.download("csv")))["name"].tolist() == ["linear", "tree"]
    assert "Only a tree" in tab.act("export", model=1, format="sql")["error"]


def test_a_large_tree_keeps_the_tab_small_and_is_exported_on_request(monkeypatch):
    rng = np.random.default_rng(0)
    X, y = rng.random((3000, 3)), rng.integers(2, size=3000)
    tab = Tab(VARWidget([DecisionTreeClassifier(random_state=0).fit(X, y)], train=(X, y)))
    data, tree = tab.show(), tab.widget.models[0]
    assert data["details"]["exports"] is None
    assert f"{tree.n_leaves - 200:,} more rules" in data["details"]["rules"]
    assert len(json.dumps(data)) < 200_000
    assert tab.download("export", model=0, format="sql") == tree.to_sql()
    assert tab.download("export", model=0, format="sql", dialect="mysql") == tree.to_sql(dialect="mysql")
    assert "no dialect 3" in tab.act("export", model=0, format="sql", dialect=3)["error"]
    assert tab.act("export", model=0, format="py", copy=True)["result"] == {"copy": tree.to_python()}
    monkeypatch.setattr(models_details, "MOST_DOWNLOAD_BYTES", 100)
    assert "w.models[0].to_json()" in tab.act("export", model=0, format="json")["error"]
    assert "to_sql(dialect='tsql')" in tab.act("export", model=0, format="sql", dialect="tsql")["error"]

import csv
import io
import json
import pickle
import sqlite3
import subprocess
import sys
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

from tests.trees.cases import LABELS, ODD, random_tree, schema_of, stump, table
from var_widget import RashomonSet
from var_widget.data.cuts import parse_cut
from var_widget.data.rows import Rows
from var_widget.data.schema import Schema
from var_widget.trees import routing
from var_widget.trees.describe import tree_data
from var_widget.trees.graph import LEAF
from var_widget.trees.tree import Tree


@pytest.fixture(scope="module")
def X():
    return table(np.random.default_rng(0))


@pytest.fixture(scope="module")
def by_export(X):
    """Gives each export's labels for X."""
    lite, duck = sqlite3.connect(":memory:"), duckdb.connect()
    X.to_sql("t", lite, index=False)
    duck.register("frame", X.astype(dict.fromkeys(("typed", "city", "children", "answer"), object)))
    duck.execute("CREATE TABLE t AS SELECT * FROM frame")
    duck.execute("CREATE TABLE nans AS SELECT * REPLACE (COALESCE(age, 'NaN'::DOUBLE) AS age) FROM t")
    records = X.to_dict("records")
    native = [dict(zip(X, row, strict=True)) for row in zip(*(X[name].array for name in X), strict=True)]
    text = list(csv.DictReader(io.StringIO(X.astype({"single": float}).to_csv(index=False))))

    def labels(tree):
        scope = {}
        exec(tree.to_python(), scope)
        return {
            "sqlite": [row[0] for row in lite.execute(f"SELECT {tree.to_sql()} FROM t")],
            "duckdb": [row[0] for row in duck.execute(f"SELECT {tree.to_sql()} FROM t").fetchall()],
            "duckdb NaN": [row[0] for row in duck.execute(f"SELECT {tree.to_sql()} FROM nans").fetchall()],
            "python": [scope["predict"](row) for row in records],
            "python on NumPy's values": [scope["predict"](row) for row in native],
            "python on a CSV file": [scope["predict"](row) for row in text],
            "json": Tree.from_json(tree.to_json()).predict(X).tolist(),
            "pickle": pickle.loads(pickle.dumps(tree)).predict(X).tolist(),
        }

    yield labels
    lite.close()
    duck.close()


def differing(by_export, tree, X):
    expected = tree.predict(X).tolist()
    return [name for name, labels in by_export(tree).items() if labels != expected]


@pytest.mark.parametrize("codes_fail", [True, False])
def test_every_kind_of_test_means_the_same_in_every_export(by_export, X, codes_fail):
    schema = schema_of(codes_fail)
    wrong = {(cut.name, at): differing(by_export, stump(schema, at), X) for at, cut in enumerate(schema.cuts)}
    assert {name: exports for name, exports in wrong.items() if exports} == {}


@pytest.mark.parametrize("labels", LABELS)
@pytest.mark.parametrize(("leaves", "chain"), [(1, False), (12, False), (150, False), (300, True)])
def test_exports_agree_with_predict_on_random_trees(by_export, X, labels, leaves, chain):
    tree = random_tree(np.random.default_rng(leaves + len(labels)), schema_of(), labels, leaves, chain)
    assert differing(by_export, tree, X) == []


def test_trees_fitted_to_a_raw_table_export_as_they_predict(by_export, X):
    y = np.where(
        (X["city"] == "Oslo") | X["age"].between(20, 30) & X["flag"] | X["maybe"].fillna(False), "a", "b"
    )
    raw = X[["age", "count", "city", "kind", "flag", "maybe"]].replace([np.inf, -np.inf], np.nan)
    rs = RashomonSet.fit(raw, y, models="trees", missing_values=[-7, -9, "?"])
    for index in rs.index[:: max(1, len(rs) // 4)]:
        assert differing(by_export, rs[index], X) == []
        assert Tree.from_json(rs[index].to_json()).schema.cuts == rs[index].schema.cuts


def test_a_deep_tree_from_scikit_learn_exports_scikit_learns_own_predictions(by_export, X):
    numbers = X[["count", "single", "smoker", "flag", ODD]].astype(float)
    y = np.random.default_rng(0).integers(3, size=len(X))
    theirs = DecisionTreeClassifier(random_state=0).fit(numbers, y)
    ours = RashomonSet([theirs], train=(numbers, y), missing_values=[-7])[0]
    assert ours.n_leaves > 100
    assert ours.predict(X).tolist() == theirs.predict(numbers).tolist()
    assert differing(by_export, ours, X) == []


def test_a_missing_value_or_code_takes_the_no_branch():
    rows = pd.DataFrame({"age": [18, 30, -7, np.nan]})
    assert stump(schema_of(), 0).predict(rows).tolist() == [1, 0, 0, 0]
    assert stump(schema_of(codes_fail=False), 0).predict(rows).tolist() == [1, 0, 1, 0]


@pytest.mark.parametrize("seed", range(6))
def test_walking_a_large_tree_reaches_the_leaves_of_a_row_by_row_descent(seed):
    rng = np.random.default_rng(seed)
    rows = Rows.unlabelled(table(rng, 2 * routing.WALKED_ROWS + 5)).hiding(["count"] * (seed % 2))
    tree = random_tree(rng, schema_of(seed % 3 > 0), [0, 1], [40, 400][seed > 0])
    passes = np.array([passed for passed, _ in tree.schema.outcomes(rows)])
    reached = tree.route(rows)
    for row in [*range(0, len(rows), 23), len(rows) - 1]:
        node = 0
        while tree.cut[node] != LEAF:
            node = tree.yes[node] if passes[tree.cut[node], row] else tree.no[node]
        assert reached[row] == node


def test_exports_read_a_binary_column_that_the_table_has():
    tree, rows = stump(Schema((parse_cut("sex=female"),)), 0), pd.DataFrame({"sex=female": [1, 0, None]})
    scope = {}
    exec(tree.to_python(rows.columns), scope)
    assert [scope["predict"](row) for row in rows.to_dict("records")] == [1, 0, 0]
    assert duckdb.sql(f"SELECT {tree.to_sql(rows.columns)} FROM rows").fetchall() == [(1,), (0,), (0,)]


def test_numbers_mixed_with_text_labels_are_text_only_in_sql(by_export, X):
    tree = random_tree(np.random.default_rng(1), schema_of(), [1, "two"], 8)
    expected, found = tree.predict(X).tolist(), by_export(tree)
    assert found["python"] == found["json"] == expected
    assert found["sqlite"] == found["duckdb"] == [str(label) for label in expected]


@pytest.mark.parametrize(
    ("name", "passing", "failing"),
    [
        ("a=True", [True, np.True_, "True"], ["1", 1, False, "", None]),
        ("a='01'", ["01", 1, 1.0], [True, "02", " "]),
        ("a='12345678901234567890'", ["12345678901234567890"], ["12345678901234567891"]),
        ("a!=x", ["y", 0], ["x", "", " ", None, pd.NA]),
        ("a>0.5", ["1", " 2 ", "True", "inf"], ["", " ", "nan", "False"]),
    ],
)
def test_the_python_export_tells_text_from_booleans_and_blanks(name, passing, failing):
    scope = {}
    exec(stump(Schema((parse_cut(name),)), 0).to_python(), scope)
    found = [scope["predict"]({"a": value}) for value in passing + failing]
    assert found == [1] * len(passing) + [0] * len(failing)


@pytest.mark.parametrize(("name", "value"), [("age<=30", "old"), ("age", 2)])
def test_the_python_export_names_a_value_that_it_cannot_read(name, value):
    scope = {}
    exec(stump(Schema((parse_cut(name),)), 0).to_python(), scope)
    with pytest.raises(ValueError, match=f"Column 'age' holds {value!r}"):
        scope["predict"]({"age": value})


def test_the_python_export_needs_no_import(X):
    source = random_tree(np.random.default_rng(0), schema_of(), [0, 1], 30).to_python()
    assert source.startswith("def predict(row):")
    assert "import" not in source


VERSION_1 = Path(__file__).with_name("tree_version_1.json")


def test_a_version_1_file_still_loads():
    tree = Tree.from_json(VERSION_1.read_text())
    rows = pd.DataFrame({"age": [20, 30, -9, 30], "city": ["Oslo", "Oslo", "Oslo", None]})
    assert tree.predict(rows).tolist() == ["high", "low", "low", "high"]
    assert tree.predict_proba(rows)[0].tolist() == [0.75, 0.25]
    assert json.loads(tree.to_json()) == json.loads(VERSION_1.read_text())


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 4', "version 4.*Upgrade"),
        ('"version": 1', '"version": "1"', "no format version '1'"),
        ('"format"', "format", "not JSON"),
        ("var-widget tree", "other", "not a tree"),
        ('"nodes"', '"knots"', '"nodes" is missing'),
        ('"yes": 3', '"yes": 0', "comes after"),
        ('"yes": 3', '"yes": 4', "one tree"),
        ('"yes": 3', '"yes": 99', "one tree"),
        ('"test": 1', '"test": 7', "test that is not there"),
        ('"class": 1', '"class": 2', "class that is not there"),
        ("[30, 10]", "[30]", "one count for each class"),
        ('"<="', '"=<"', "no operator"),
        ("22.5}", "NaN}", "NaN"),
        ("22.5}", "[]}", "wrong type"),
    ],
)
def test_bad_or_newer_json_is_refused_with_its_cause(old, new, message):
    assert old in VERSION_1.read_text()
    with pytest.raises(ValueError, match=message):
        Tree.from_json(VERSION_1.read_text().replace(old, new))


def test_drawing_data_has_readable_tests_and_leaf_accuracy():
    data = tree_data(Tree.from_json(VERSION_1.read_text()))
    assert [data["nodes"][node]["test"] for node in (0, 2)] == ["age ≤ 22.5", 'city = "Oslo"']
    assert data["nodes"][0]["rows"] == 100
    assert data["nodes"][1] == {"label": "high", "klass": 0, "rows": 40, "right": 0.75, "spread": None}
    assert data["missing"] == "Missing values (blank, -9) take “no”."


def test_a_large_tree_is_folded_with_every_leaf_counted():
    nodes = tree_data(random_tree(np.random.default_rng(0), schema_of(), [0, 1], 500), 20)["nodes"]
    ends = [node for node in nodes.values() if "test" not in node]
    assert len(ends) == 20
    assert sum(node.get("leaves", 1) for node in ends) == 500


def test_loading_and_predicting_do_not_import_scikit_learn():
    code = (
        "import sys; from var_widget import Tree; tree = Tree.from_json(sys.stdin.read());"
        "tree.predict([{'age': 3, 'city': 'x'}]); repr(tree); sys.exit('sklearn' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], input=VERSION_1.read_bytes()).returncode == 0

"""`SAVED` has trees that version 0.1.0 pickled, and what they gave then. Never make them again."""

import copy
import json
import pickle
import pickletools
from dataclasses import fields
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tests.trees.cases import random_tree, schema_of, table
from var_widget import Tree

SAVED = Path(__file__).with_name("pickles_0.1.0")


@pytest.mark.parametrize("source", ["fit", "treefarms", "scikit_learn"])
def test_a_tree_pickled_by_the_first_release_loads_whole(source):
    tree = pickle.loads((SAVED / f"{source}.pickle").read_bytes())
    then = json.loads((SAVED / "expected.json").read_text())[source]
    rows = pd.DataFrame(**then["rows"])
    assert type(tree) is Tree
    for part in (tree, tree.schema, tree.schema.missing, *tree.schema.cuts):
        assert [each.name for each in fields(part) if not hasattr(part, each.name)] == []
    for each in (tree, pickle.loads(pickle.dumps(tree)), Tree.from_json(json.dumps(then["tree"]))):
        assert each.predict(rows).tolist() == then["labels"]
        assert each.predict_proba(rows).tolist() == then["scores"]
        assert json.loads(each.to_json()) == then["tree"]
        assert each.rules().startswith("IF") and each.to_sql().startswith("CASE")
    scope = {}
    exec(tree.to_python(), scope)
    assert [scope["predict"](row) for row in rows.to_dict("records")] == then["labels"]


def test_a_pickle_holds_the_json_and_names_no_module_inside_the_package():
    tree = random_tree(np.random.default_rng(0), schema_of(), ["no", "yes"], 5)
    texts = {value for _, value, _ in pickletools.genops(pickle.dumps(tree)) if isinstance(value, str)}
    assert {text for text in texts if text.startswith("var_widget")} == {"var_widget"}
    assert {tree.to_json(), "_unpickle_tree"} <= texts


@pytest.mark.parametrize(
    "labels", [np.int8([0, 1]), pd.to_datetime(["2020-01-01", "2021-01-01"]), [1, "two"], [0.5, np.inf]]
)
def test_pickles_and_copies_keep_labels_that_json_cannot_spell(labels):
    rng = np.random.default_rng(0)
    tree, X = random_tree(rng, schema_of(), labels, 9), table(rng, 50)
    for again in (pickle.loads(pickle.dumps(tree)), copy.copy(tree), copy.deepcopy(tree)):
        np.testing.assert_array_equal(again.predict(X), tree.predict(X), strict=True)

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from tests.trees.cases import schema_of, stump, table
from var_widget import Tree
from var_widget.data.cuts import parse_cut
from var_widget.data.rows import Rows
from var_widget.data.schema import Schema
from var_widget.trees.describe import conditions, tree_data
from var_widget.trees.forest import ALWAYS, Leaves
from var_widget.trees.graph import LEAF
from var_widget.trees.shared_rules import rule_of_leaves


def passing(name):
    return parse_cut(name).sending_missing(True)


def test_the_side_changes_the_outcome_of_the_missing_rows_and_no_others():
    schema, rows = schema_of(), Rows.unlabelled(table(np.random.default_rng(0)))
    outcomes = dict(zip(schema.cuts, schema.outcomes(rows), strict=True))
    for cut in (each for each in schema.cuts if each.missing_passes):
        (passes, lacks), (plain, plain_lacks) = outcomes[cut], outcomes[cut.sending_missing(False)]
        assert np.array_equal(lacks, plain_lacks)
        assert np.array_equal(passes, plain | lacks)


def test_a_hidden_feature_goes_the_way_of_a_missing_value():
    tree = stump(Schema((passing("age<=30"),)), 0)
    rows = Rows.unlabelled(pd.DataFrame({"age": [20, 40, np.nan]}))
    assert tree.classify(rows).tolist() == [1, 0, 1]
    assert tree.classify(rows.hiding(["age"])).tolist() == [1, 1, 1]


@pytest.mark.parametrize(("side", "version"), [(False, 1), (True, 2)])
def test_only_a_tree_that_the_first_release_would_misread_is_version_2(side, version):
    tree = stump(Schema((parse_cut("age<=30").sending_missing(side),)), 0)
    assert json.loads(tree.to_json())["version"] == version
    assert Tree.from_json(tree.to_json()).predict(pd.DataFrame({"age": [np.nan]})).tolist() == [side]


def test_rules_put_missing_values_on_their_own_side():
    low, high = passing("a<=1"), parse_cut("a<=5")
    assert conditions([(low, True)]) == ["(a ≤ 1 or missing)"]
    assert conditions([(low, False)]) == ["a > 1"]
    assert conditions([(low, True), (high, False)]) == ["a is missing"]


def test_the_drawing_says_where_missing_values_go():
    cuts = (passing("a<=1"), passing("b<=2"), parse_cut("c<=3"))
    nodes = [0, 1, 2, *[LEAF] * 4], [1, 3, 5, 0, 1, 0, 1], [2, 4, 6, *[LEAF] * 4]
    data = tree_data(replace(Tree.grown(Schema(cuts), np.array([0, 1]), *nodes), complete=frozenset("b")))
    assert [data["nodes"][node]["test"] for node in range(3)] == ["a ≤ 1 or missing", "b ≤ 2", "c ≤ 3"]
    assert data["missing"] == (
        "Missing values take “yes” at each test that says “or missing”, b ≤ 2, and “no” elsewhere."
    )


def test_leaves_are_one_rule_only_if_they_treat_missing_values_alike():
    schema = Schema((passing("a<=1"), parse_cut("a<=1"), parse_cut("a>1"), parse_cut("a<=5")))
    literals = np.array([[1, ALWAYS], [3, ALWAYS], [4, ALWAYS], [1, 7]])
    assert rule_of_leaves(Leaves(literals, np.zeros(4, int)), schema).tolist() == [0, 1, 0, 1]

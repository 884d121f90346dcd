import re

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from tests.trees.cases import CUTS, LABELS, random_tree, stump
from var_widget import RashomonSet, Tree
from var_widget.data.cuts import Cut, parse_cut
from var_widget.data.rows import Rows
from var_widget.data.schema import Schema
from var_widget.data.tables import MissingCodes
from var_widget.trees.describe import conditions


def meets(when, row):
    """Read a rule with no rule of precedence: its brackets alone say what "or missing" belongs to."""
    depth, parts = 0, [""]
    for piece in when.split(" AND "):
        parts[-1] += piece
        depth += piece.count("(") - piece.count(")")
        parts[-1:] = [parts[-1] + " AND "] if depth else [parts[-1], ""]
    for part in parts[:-1]:
        if part.endswith(" is missing"):
            if not (np.isnan(row[part[0]]) or row[part[0]] == -7):
                return False
            continue
        test = part[1 : -len(" or missing)")] if part.endswith(" or missing)") else part
        assert " AND " not in test or test.startswith("(")
        code = test.replace("≤", "<=").replace("≥", ">=").replace("≠", "!=").replace(" = ", " == ").lower()
        value = row["a" if "a" in test else "b"]
        if not (test != part if np.isnan(value) or value == -7 else eval(code, row.copy())):
            return False
    return True


@pytest.mark.parametrize("gaps", ["", "a", "ab"])
def test_each_row_meets_exactly_one_rule_and_it_gives_the_prediction(gaps):
    rng = np.random.default_rng(3)
    names = "a<=1 a<3 a>2 a>=4 a=2 a!=3 1<a<=3 b<=2 b>0 b=1 b!=4 b:2-3"
    cuts = tuple(parse_cut(name).sending_missing(side) for name in names.split() for side in (False, True))
    schema = Schema(cuts, MissingCodes.read([-7]))
    grids = [[0, 1, 1.5, 2, 3, 4, 5] + [-7, np.nan] * (name in gaps) for name in "ab"]
    rows = pd.MultiIndex.from_product(grids, names=list("ab")).to_frame(index=False)
    for _ in range(25):
        tree = random_tree(rng, schema, [0, 1, 2], 9).worded_for([Rows.unlabelled(rows)])
        rules = [line[3:].split(" THEN predict ") for line in tree.rules().splitlines()[:9]]
        assert gaps or "missing" not in tree.rules()
        for row, label in zip(rows.to_dict("records"), tree.predict(rows), strict=True):
            assert [int(then) for when, then in rules if meets(when, row)] == [label]


def test_or_missing_follows_a_bracket_around_several_comparisons():
    path = [(parse_cut("a=x"), False), (parse_cut("a=y"), False)]
    assert conditions(path) == ['((a ≠ "x" AND a ≠ "y") or missing)']
    assert conditions(path, complete={"a"}) == ['a ≠ "x" AND a ≠ "y"']


@pytest.mark.parametrize("source", ["fit", "scikit-learn"])
@pytest.mark.parametrize("gap_in", [None, "train", "test"])
def test_a_sets_rules_say_or_missing_only_if_its_rows_have_gaps(source, gap_in):
    X = pd.DataFrame({"age": np.arange(100.0)})
    y, with_gap = (X["age"] > 40).astype(int), X.mask(X == 99)
    train, test = ((with_gap if gap_in == name else X, y) for name in ("train", "test"))
    if source == "fit":
        rs = RashomonSet.fit(*train, test=test, models="trees", best=1)
    else:
        rs = RashomonSet(
            [DecisionTreeClassifier(max_depth=d).fit(*train) for d in (1, 2)], train=train, test=test
        )
    assert ("or missing" in rs[0].rules()) == (gap_in is not None)
    assert Tree.from_json(rs[0].to_json()).rules() == rs[0].rules()


def test_compared_trees_say_or_missing_only_if_the_compared_rows_have_gaps():
    X = pd.DataFrame(np.random.default_rng(0).integers(9, size=(200, 2)).astype(float), columns=["a", "b"])
    y = (X["a"] + X["b"] > 8).astype(int)
    trees = [DecisionTreeClassifier(max_depth=depth, random_state=0).fit(X, y) for depth in (1, 3)]
    for test, said in ((X, False), (X.mask(X == 4), True)):
        rules = RashomonSet(trees, train=(X, y), test=(test, y)).compare(0, 1).rules["conditions"]
        assert len(rules) and rules.str.contains("or missing").any() == said


def test_blank_text_is_a_gap():
    tree = stump(Schema((parse_cut("city=Oslo"),)), 0)
    for other, said in (("Bergen", False), (" ", True)):
        rows = Rows.unlabelled(pd.DataFrame({"city": ["Oslo", other]}))
        assert ("or missing" in tree.worded_for([rows]).rules()) == said


def test_binary_columns_may_hide_missing_codes():
    rows = [Rows.unlabelled(pd.DataFrame({"age<=30": [0, 1]}))]
    for codes, said in (([], False), ([-9], True)):
        tree = stump(Schema((parse_cut("age<=30"),), MissingCodes.read(codes)), 0)
        assert ("or missing" in tree.worded_for(rows).rules()) == said
        assert "or missing" in tree.worded_for([]).rules()


def test_a_rule_stays_on_one_line_whatever_the_names():
    schema = Schema(CUTS[-2:])
    assert len(random_tree(np.random.default_rng(0), schema, LABELS[-1], 6).rules().splitlines()) == 6


def test_a_test_of_presence_reads_as_one():
    tree = stump(Schema((Cut("x is present", "x", "x", (("<=", np.inf),)),)), 0)
    assert tree.rules() == "IF x is present THEN predict 1\nIF x is missing THEN predict 0"


def test_a_predicted_quantity_is_rounded_but_tells_the_leaves_apart():
    X, y = pd.DataFrame({"x": [0.0, 1, 2, 3]}), [47858.753968, 90000.1234, 90000.2345, 250000.987]
    rules = RashomonSet([DecisionTreeRegressor().fit(X, y)], train=(X, y))[0].rules()
    assert set(re.findall(r"predict (\S+)", rules)) == {"47,859", "90,000.123", "90,000.235", "250,001"}

"""Awkward columns, every kind of cut on them, and random trees of those cuts."""

from dataclasses import replace

import numpy as np
import pandas as pd

from var_widget.data.cuts import Cut, parse_cut
from var_widget.data.schema import Schema
from var_widget.data.tables import MissingCodes
from var_widget.trees.graph import LEAF
from var_widget.trees.tree import Tree

ODD = '=1+"it\'s"\n<b>\\ --; """'
THIRD = float(np.float32(1 / 3))
VALUES = {
    "age": [18, 22.5, 23, 40, -7, -9, np.nan, np.inf, -np.inf],
    "count": [0, 1, 2, 3, -7, -9],
    "single": np.float32([0.1, 1 / 3, 0.7, np.nan]),
    "nullable": pd.array([1, 5, -7, None], "Int64"),
    "typed": ["9", "10", "100", "2.5", "?", "-7", None],
    "city": ["Oslo", "oslo", ODD, "?", "-7", "", None],
    "kind": pd.Categorical(["a", "b", "?", None]),
    "children": ["0", "1", "3", "3+", "?", None],
    "flag": [True, False],
    "maybe": pd.array([True, False, None], "boolean"),
    "smoker": [0, 1, np.nan],
    "answer": ["no", "yes", None],
    ODD: [1.0, 2.0, np.nan],
}
NAMES = """age<=22.5 age<23 age>22.5 age>=-8 age<=inf age<inf age>-inf age=23 age!=23 age!=22.5 20<age<=30
count:1-2 count<=1 count=0 count!=-7 count=-9 count='3' single<=0.1 single>0.7 nullable<=1 nullable!=5
typed<=9.5 typed>20 city=Oslo city!=Oslo city=? kind=a kind!=b kind=z children=0 children=3 children!=0
children=3+ flag=True flag!=True flag<=0.5 flag=1 flag maybe=False maybe!=False maybe>0.5 maybe!=0 smoker"""
CUTS = (
    *(replace(cut, spellings=("oslo",) * (cut.column == "city")) for cut in map(parse_cut, NAMES.split())),
    parse_cut(f"single<={THIRD!r}"),
    parse_cut(f"single={THIRD!r}"),
    parse_cut("answer", ("no", "yes")),
    Cut("odd text", "city", "city", (("==", ODD),)),
    Cut("odd name", ODD, ODD, (("<=", 1.5),)),
)
LABELS = [[0, 1], [-1, 1, 10], [0.1, 2.0], [False, True], ["no", ODD, ""]]


def schema_of(codes_fail=True):
    """Each of the cuts twice: with missing values failing it, and then passing it."""
    # Text in a column of numbers is an error unless it fails as a code.
    cuts = tuple(cut for cut in CUTS if codes_fail or cut.column != "typed")
    cuts += tuple(cut.sending_missing(True) for cut in cuts if not cut.tests_presence)
    return Schema(cuts, MissingCodes.read([-7, -9, "?"]), codes_fail=codes_fail)


def table(rng, rows=300):
    return pd.DataFrame(
        {
            name: pd.Series(each).sample(rows, replace=True, random_state=rng).array
            for name, each in VALUES.items()
        }
    )


def random_tree(rng, schema, labels, leaves, chain=False):
    cut, yes, no, open_ = [LEAF], [0], [LEAF], [0]
    for _ in range(leaves - 1):
        node = open_.pop(-2 if chain and len(open_) > 1 else rng.integers(len(open_)))
        cut[node], yes[node], no[node] = rng.integers(len(schema.cuts)), len(cut), len(cut) + 1
        open_ += [len(cut), len(cut) + 1]
        cut, yes, no = [*cut, LEAF, LEAF], [*yes, *rng.integers(len(labels), size=2)], [*no, LEAF, LEAF]
    return Tree.grown(schema, pd.Series(labels).to_numpy(), cut, yes, no)


def stump(schema, position):
    return Tree.grown(schema, np.array([0, 1]), [position, LEAF, LEAF], [1, 1, 0], [2, LEAF, LEAF])

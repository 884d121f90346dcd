from collections import Counter, defaultdict
from itertools import product

import numpy as np
import pandas as pd
import pytest

from tests.oracle import CUTS, SEEDS, random_case
from var_widget import RashomonSet
from var_widget.data.cuts import parse_cut
from var_widget.data.rows import Rows
from var_widget.data.schema import Schema
from var_widget.trees.forest import ALWAYS, Leaves
from var_widget.trees.paths import Paths
from var_widget.trees.shared_rules import rule_of_leaves


def nodes(case, tree):
    return walk(tree, list(CUTS), sorted(case.classes, key=str))


def walk(tree, names, labels, way=()):
    """Each node of one of treefarms' own trees: the way to it, and its column's name or its label."""
    if "prediction" in tree:
        yield way, ("leaf", labels[tree["prediction"]])
        return
    name = names[tree["feature"]]
    yield way, ("test", name)
    for side, passed in (("true", 1), ("false", 0)):
        yield from walk(tree[side], names, labels, (*way, (name, passed)))


def named(paths, path, item):
    way, label = tuple((paths.tests[turn // 2].name, turn % 2) for turn in path), item - len(paths.tests)
    return way, ("test", paths.tests[item].name) if label < 0 else ("leaf", paths.trees.classes[label])


def every_item(fork):
    for item, count in zip(fork.items.tolist(), fork.counts.tolist(), strict=True):
        yield fork.path, item, count
        for turn in (2 * item, 2 * item + 1) if item < len(fork.paths.tests) else ():
            yield from every_item(fork.then(turn))


@pytest.mark.parametrize("sample", [None, 40, 1])
@pytest.mark.parametrize("seed", SEEDS[:4])
def test_paths_have_the_trees_that_a_walk_over_each_finds(seed, sample):
    case = random_case(seed)
    rs = RashomonSet(case.rset, sample=sample)
    paths, chosen = Paths(rs._table.family.trees()), np.random.default_rng(seed).random(len(rs)) < 0.6
    chosen[0] = True
    having, testing = (
        defaultdict(lambda: np.zeros(len(rs), bool)),
        defaultdict(lambda: np.zeros(len(rs), bool)),
    )
    for position, index in enumerate(rs.index):
        for way, (kind, what) in nodes(case, case.trees[index]):
            having[way, (kind, what)][position] = True
            if kind == "test":
                testing[len(way), CUTS[what][0]][position] = True

    found = list(every_item(paths.root(chosen)))
    expected = {node: mask[chosen].sum() for node, mask in having.items() if mask[chosen].any()}
    assert {named(paths, path, item): count for path, item, count in found} == expected
    for path, item, _ in found:
        assert np.array_equal(paths.containing(path, item, item), having[named(paths, path, item)])
    for depth in range(paths.depth):
        masks = [testing[depth, name] for name in paths.features]
        assert np.array_equal([paths.testing(depth, j) for j in range(len(masks))], masks)
        assert paths.count_testing(depth, chosen).tolist() == [mask[chosen].sum() for mask in masks]


def test_a_selection_of_a_large_set_has_the_paths_of_treefarms_own_trees(standard_set):
    rset, (X, _), *_ = standard_set("compas_large")
    paths = Paths(RashomonSet(rset)._table.family.trees())
    chosen = np.random.default_rng(0).random(paths.steps[0].size) < 0.001
    trees = map(rset.model_set.get_tree_at_idx_raw, np.flatnonzero(chosen).tolist())
    expected = Counter(node for tree in trees for node in walk(tree, X.columns, [0, 1]))
    found = list(every_item(paths.root(chosen)))
    assert {named(paths, path, item): count for path, item, count in found} == expected
    assert all(paths.containing(path, item, item)[chosen].sum() == n for path, item, n in found[::20])


def test_tests_are_in_order_of_feature_and_then_threshold():
    paths = Paths(RashomonSet(random_case(0).rset)._table.family.trees())
    order = [(paths.features.index(CUTS[cut.name][0]), CUTS[cut.name][1]) for cut in paths.tests]
    assert order == sorted(order)


def test_leaves_are_one_rule_when_they_take_the_same_rows():
    names = ["a<=1", "a<3", "a>5", "a>=7", "a=10", "b=x", "b=y", "b!=z", "c<=1"]
    schema = Schema(tuple(map(parse_cut, names)))
    values = product([np.nan, *np.arange(0, 12, 0.5)], [None, *"wxyz"], [np.nan, 0, 2])
    rows = Rows.unlabelled(pd.DataFrame(values, columns=list("abc")))
    meets = np.array([side for passes, _ in schema.outcomes(rows) for side in (~passes, passes)])
    meets = np.vstack([meets, np.ones(len(rows), bool)])

    rng = np.random.default_rng(0)
    literals = 2 * rng.random((3000, len(names))).argsort()[:, :3] + rng.integers(0, 2, (3000, 3))
    literals[rng.random(literals.shape) < 0.2] = ALWAYS
    reach = meets[literals].all(axis=1)
    # A leaf that only missing values reach has no range to compare.
    real = reach[:, rows.table.notna().all(axis=1)].any(axis=1)
    leaves = Leaves(literals[real], rng.integers(0, 2, real.sum()))
    same_rows = [(each.tobytes(), label) for each, label in zip(reach[real], leaves.label, strict=True)]
    assert np.array_equal(rule_of_leaves(leaves, schema), pd.factorize(pd.Series(same_rows))[0])

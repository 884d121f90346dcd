"""Sums of residuals over the leaves of a forest, against a walk over each tree's rows."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from var_widget.analysis.catalog import METRICS
from var_widget.analysis.metrics import Scorer
from var_widget.analysis.reliance import reliance
from var_widget.data.cuts import parse_cut
from var_widget.data.quantity import QUANTITY
from var_widget.data.rows import read_rows
from var_widget.data.schema import Schema
from var_widget.families.trees import TreeFamily
from var_widget.trees.forest import open_graph
from var_widget.trees.graph import LEAF, Graph

SCHEMA = Schema(tuple(parse_cut(f"{name}<={at}") for name in "abc" for at in (0.5, 1.5, 2.5, 3.5)))
TARGETS = {
    "plain": lambda y: y,
    "huge": lambda y: y * 1e12,
    "tiny": lambda y: y * 1e-12,
    "offset": lambda y: y + 1e9,
    "heavy tail": lambda y: np.exp(3 * y),
}


def every_tree_of_two_levels():
    cuts, zeros = np.arange(len(SCHEMA.cuts)), np.zeros(len(SCHEMA.cuts), int)
    children = np.concatenate([[0], zeros + 1, [0], zeros + 2, [0]])
    return open_graph(
        Graph(
            np.array([0, 13, 26, 27]),
            np.concatenate([[LEAF], cuts, [LEAF], cuts, [LEAF]]),
            children,
            children,
            np.array([0]),
        )
    )


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("target", TARGETS)
def test_errors_and_reliance_equal_those_of_each_trees_predictions(target, weighted):
    rng = np.random.default_rng(0)

    def rows(n):
        X = pd.DataFrame(rng.integers(0, 5, (n, 3)), columns=list("abc"))
        y = TARGETS[target](X["a"] - X["b"] + rng.normal(size=n))
        return read_rows((X, y, rng.lognormal(size=n) if weighted else None), "data", QUANTITY)

    train, test = rows(300), rows(60)
    family, w = TreeFamily(every_tree_of_two_levels(), SCHEMA, QUANTITY, train), test.weights()
    found = {name: METRICS[name].compute(Scorer(test, None), family) for name in ("mae", "rmse", "r2")}
    ratios = reliance(family, test, ["a"], "ratio")
    receiver, donor = np.nonzero(~np.eye(len(test), dtype=bool))
    pairs = test.table.iloc[receiver].assign(a=test.table["a"].to_numpy()[donor])
    for index in range(0, len(family), 97):
        tree = family.model(index)
        leaves, overall = tree.route(train), np.average(train.target, weights=train.weights())
        means = {
            leaf: np.average(train.target[leaves == leaf], weights=train.weights()[leaves == leaf])
            for leaf in set(leaves)
        }
        predicted, switched = (
            np.array([means.get(leaf, overall) for leaf in tree.route(test.unlabelled(X))])
            for X in (test.table, pairs)
        )
        theirs = metrics.mean_absolute_error, metrics.root_mean_squared_error, metrics.r2_score
        expected = [score(test.target, predicted, sample_weight=w) for score in theirs]
        mae, rmse, r2 = (values[index] for values in found.values())
        assert [mae, rmse, 1 - r2] == pytest.approx([*expected[:2], 1 - expected[2]], rel=1e-6, abs=0)
        loss = w[receiver] * w[donor] / (w.sum() - w[receiver]) @ (test.target[receiver] - switched) ** 2
        assert ratios[index] == pytest.approx(loss / (w @ (test.target - predicted) ** 2), rel=1e-6)

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import is_classifier
from sklearn.calibration import CalibratedClassifierCV
from sklearn.frozen import FrozenEstimator
from sklearn.inspection import partial_dependence, permutation_importance
from sklearn.metrics import get_scorer
from sklearn.model_selection import FixedThresholdClassifier, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

from tests.trees.cases import stump
from var_widget.data.cuts import parse_cut
from var_widget.data.rows import Rows
from var_widget.data.schema import Schema
from var_widget.trees.graph import LEAF
from var_widget.trees.tree import Tree


def twins(leaves, rows=3000):
    """scikit-learn's tree, ours with the same nodes, and their rows."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.integers(30, size=(rows, 4)).astype(float), columns=list("abcd"))
    y = np.where(X.a + X.b + rng.normal(0, 9, rows) > 30, "yes", "no")
    theirs = DecisionTreeClassifier(max_leaf_nodes=leaves, random_state=0).fit(X, y)
    nodes = theirs.tree_
    split = nodes.children_left >= 0
    cuts = tuple(
        parse_cut(f"{X.columns[f]}<={t}") for f, t in zip(nodes.feature, nodes.threshold, strict=True)
    )
    ours = Tree.grown(
        Schema(cuts, inputs=tuple(X)),
        theirs.classes_,
        np.where(split, np.arange(len(split)), LEAF),
        np.where(split, nodes.children_left, nodes.value[:, 0].argmax(axis=1)),
        nodes.children_right,
        Rows(X, (y == "yes").astype(int)),
    )
    return ours, theirs, X, y


@pytest.mark.parametrize("leaves", [2, 12, 13, 65, None])
def test_predictions_equal_scikit_learns_for_every_form_of_table(leaves):
    ours, theirs, X, _ = twins(leaves)
    array = np.ascontiguousarray(X)
    for rows in (X, X[list("dcba")], array, array.astype(np.int8), np.asfortranarray(array), array.tolist()):
        assert (ours.predict(rows) == theirs.predict(X)).all()
        np.testing.assert_allclose(ours.predict_proba(rows), theirs.predict_proba(X))
    assert ours.predict(X[:0]).shape == ours.predict(array[:0]).shape == (0,)
    assert (ours.n_leaves, ours.depth) == (theirs.get_n_leaves(), theirs.get_depth())


@pytest.mark.parametrize("name", ["accuracy", "roc_auc", "neg_log_loss", "f1_macro", "balanced_accuracy"])
def test_scorers_give_what_they_give_for_scikit_learns_tree(name):
    ours, theirs, X, y = twins(6)
    assert get_scorer(name)(ours, X, y) == pytest.approx(get_scorer(name)(theirs, X, y))


def test_inspection_tools_give_what_they_give_for_scikit_learns_tree():
    ours, theirs, X, y = twins(6, rows=500)
    assert is_classifier(ours)
    np.testing.assert_allclose(
        *(
            permutation_importance(each, X, y, n_repeats=2, random_state=0).importances
            for each in (ours, theirs)
        )
    )
    np.testing.assert_allclose(*(partial_dependence(each, X, ["a"]).average for each in (ours, theirs)))


def test_meta_estimators_use_the_tree_as_it_is():
    ours, theirs, X, y = twins(6, rows=500)
    assert cross_val_score(ours, X, y, cv=2).mean() == pytest.approx(theirs.score(X, y))
    assert (make_pipeline(ours).fit(X[:9], y[:9]).predict(X) == theirs.predict(X)).all()
    strict = FixedThresholdClassifier(ours, threshold=0.8).fit(X, y)
    assert ((strict.predict(X) == "yes") == (theirs.predict_proba(X)[:, 1] >= 0.8)).all()
    assert CalibratedClassifierCV(ours, cv=2).fit(X, y).predict_proba(X).shape == (500, 2)


def test_a_pickled_tree_is_small_and_its_repr_says_what_it_is():
    ours, _, X, _ = twins(4)
    ours.predict(X)
    assert len(pickle.dumps(ours)) < 2500
    assert repr(ours) in ("<Tree: 4 leaves, depth 2, on a, b>", "<Tree: 4 leaves, depth 2, on b, a>")


@pytest.mark.parametrize("leaves", [6, None])
def test_a_wrong_table_is_refused_with_its_cause(leaves):
    ours, _, X, _ = twins(leaves)
    with pytest.raises(ValueError, match="no column 'a'"):
        ours.predict(X.drop(columns="a"))
    with pytest.raises(ValueError, match="array of 3 columns"):
        ours.predict(np.zeros((5, 3)))
    with pytest.raises(ValueError, match=r"holds 'old'.*needs numbers"):
        ours.predict(X.assign(a="old"))


@pytest.mark.parametrize("positive", ["yes", "no"])
def test_a_threshold_relabels_leaves_as_scikit_learns_fixed_threshold_does(positive):
    ours, theirs, X, y = twins(12, rows=500)
    scores = theirs.predict_proba(X)
    for threshold in (0, 0.2, 0.9, 1, *scores[0]):
        fixed = FixedThresholdClassifier(FrozenEstimator(theirs), threshold=threshold, pos_label=positive)
        moved = ours.with_threshold(threshold, positive)
        for tree in (moved, Tree.from_json(moved.to_json()), pickle.loads(pickle.dumps(moved))):
            assert (tree.predict(X) == fixed.fit(X, y).predict(X)).all()
            assert (tree.predict_proba(X) == scores).all()
    assert ours.with_threshold(0, positive).rules().count(f"predict {positive}") == 12
    assert (ours.predict(X) == theirs.predict(X)).all()


def test_a_threshold_keeps_the_probabilities_of_a_leaf_with_no_rows():
    tree, rows = stump(Schema((parse_cut("a<=1"),)), 0), pd.DataFrame({"a": [0, 2]})
    moved = Tree.from_json(tree.with_threshold(0, 1).to_json())
    assert moved.predict(rows).tolist() == [1, 1]
    assert moved.predict_proba(rows).tolist() == [[0, 1], [1, 0]]


@pytest.mark.parametrize(
    ("threshold", "positive", "message"),
    [
        (1.5, "yes", "from 0 to 1"),
        (np.nan, "yes", "from 0 to 1"),
        ("0.5", "yes", "from 0 to 1"),
        (0.5, 1, "labels are"),
    ],
)
def test_a_bad_threshold_or_label_is_refused(threshold, positive, message):
    with pytest.raises(ValueError, match=message):
        twins(2, rows=50)[0].with_threshold(threshold, positive)


def test_a_threshold_is_refused_above_two_classes():
    with pytest.raises(ValueError, match="two classes"):
        Tree.grown(Schema(()), np.arange(3), [LEAF], [0], [LEAF]).with_threshold(0.5, 1)


def test_row_weights_give_the_probabilities_while_rows_are_still_counted():
    rng = np.random.default_rng(0)
    X, y, weight = pd.DataFrame({"a": np.arange(100) % 2}), rng.integers(2, size=100), rng.random(100)
    nodes = [0, LEAF, LEAF], [1, 0, 1], [2, LEAF, LEAF]
    ours = Tree.grown(Schema((parse_cut("a<=0.5"),)), np.arange(2), *nodes, Rows(X, y, weight=weight))
    theirs = DecisionTreeClassifier().fit(X, y, sample_weight=weight)
    for tree in (ours, Tree.from_json(ours.to_json())):
        np.testing.assert_allclose(tree.predict_proba(X), theirs.predict_proba(X))
        assert tree.rules().count("[50 rows,") == 2

"""`Family` is the whole interface: a new family, and any mix, passes through every method and tab."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import LogisticRegression

from tests.browser.wire import Wire
from tests.kinds import some_models, weighted_case
from tests.oracle import binarise, random_case
from tests.quantities import KINDS, quantity_case
from tests.widget.walk import tab_moves
from var_widget import RashomonSet, VARWidget

NEW = ["trees", "checklists", "mixed", "mixed_trees", "scorecards", "mixed_cards"]


@pytest.mark.parametrize(
    ("kind", "of_quantity"), [(kind, False) for kind in NEW] + [(kind, True) for kind in KINDS]
)
def test_every_tab_and_action_serves_the_family(kind, of_quantity):
    case = quantity_case(kind, weighted=True) if of_quantity else weighted_case(kind)
    w = VARWidget(case.open(groups="g"), resolution=50)
    wire, tabs = Wire(w), [tab["name"] for tab in w._source["tabs"]]
    moves = tab_moves(w.models, lambda choices: next(iter(choices)))
    assert set(moves) - set(tabs) == ({"structure"} if kind == "checklists" else set())
    for selected in ([], some_models(w.models)):
        for name in tabs:
            w.update(selected=selected, filters={})
            params, actions = moves[name]
            for asked in ({}, params):
                assert wire.ask("tab", name=name, params=asked)["error"] is None
                assert w._tab["error"] is None, name
            for action, args in actions.items():
                w.update(selected=selected, filters={})
                wire.ask("tab", name=name, params=params)
                error = wire.ask("act", tab=name, action=action, args=args)["error"]
                # An action may refuse in a sentence. Only a fault is reported under its exception's name.
                assert "Error" not in str(error), (name, action)


@pytest.mark.parametrize("response", ["label", "proba"])
@pytest.mark.parametrize("threshold", [None, 0.3])
@pytest.mark.parametrize("kind", NEW)
def test_effects_equal_predictions_on_altered_rows(kind, threshold, response):
    case = weighted_case(kind)
    rs, X = case.open().with_threshold(threshold), case.train[0]
    models = some_models(rs)
    found = rs.partial_dependence("c", models=models, response=response)

    def respond(model, rows):
        return model.predict_proba(rows)[:, 1] if response == "proba" else model.predict(rows) == "yes"

    lines = np.array([[respond(rs[i], X.assign(c=value)) for value in found.index] for i in models], float)
    means = np.average(lines, axis=2, weights=case.train[2])
    assert_allclose(
        found, np.column_stack([means.mean(axis=0), means.min(axis=0), means.max(axis=0)]), atol=1e-12
    )
    each_row = rs.partial_dependence("c", models=models, response=response, kind="individual")
    assert_allclose(each_row, lines.mean(axis=0).T, atol=1e-12)


@pytest.mark.parametrize("kind", NEW)
def test_monotonicity_votes_and_comparisons_follow_the_models(kind):
    case = weighted_case(kind)
    rs, X = case.open(), case.train[0]
    models, column = some_models(rs), rs.column(rs.add_monotonicity("b", "decreasing"))
    for index in models:
        steps = np.diff([rs[index].predict_proba(X.assign(b=float(b)))[:, 1] for b in range(6)], axis=0)
        assert column[index] == (steps <= 1e-12).all()
    said = np.array([rs[index].predict(case.test[0]) for index in models])
    assert_allclose(rs.votes(models=models)["yes"], (said == "yes").mean(axis=0))
    assert len(rs.compare(models[0], models[-1]).disagreeing_rows()) == (said[0] != said[-1]).sum()


def test_a_mix_keeps_the_order_of_its_list_and_each_model_keeps_its_numbers():
    case = weighted_case("mixed")
    rs, entries = case.open(), case.mixed()
    alone = [RashomonSet([entry], train=case.train, test=case.test) for entry in entries]
    names = ["test_auc_all", "train_f1", "a_reliance", "n_features", "test_coverage", "model_type"]
    expected = pd.concat([each.metrics(names[:2] + names[3:5]) for each in alone], ignore_index=True)
    assert_allclose(rs.metrics(list(expected)), expected)
    kinds = rs.column("model_type")
    assert [kinds[0], kinds[1], kinds[2], kinds[-3], kinds[-1]] == [
        "LogisticRegression",
        "tree",
        "tree",
        "Checklist",
        "RandomForestClassifier",
    ]
    sampled = case.open(sample=len(rs) - 3)
    pd.testing.assert_frame_equal(sampled.metrics(names), rs.metrics(names, sampled.index))
    pd.testing.assert_frame_equal(pickle.loads(pickle.dumps(rs)).metrics(names), rs.metrics(names))


def test_our_own_tree_in_a_list_keeps_its_features():
    case = weighted_case("classifiers")
    tree = min(case.trees(), key=lambda each: abs(len(each.schema.features) - 2))
    rs = RashomonSet({"mine": tree, "linear": case.classifiers()[0]}, test=case.test)
    assert rs.column("n_features").tolist() == [2, 3]
    assert rs.column("n_leaves")[0] == tree.n_leaves
    assert rs[0].rules() == tree.rules()


def test_a_classifier_of_binary_columns_shares_the_features_of_an_enumerated_set():
    case = random_case(0)
    X = binarise(case.X_train)
    linear, own = LogisticRegression().fit(X, case.y_train), RashomonSet(case.rset)
    rs = RashomonSet({"trees": case.rset, "linear": linear})
    assert list(rs.mcr().index) == list(own.mcr().index)
    assert_array_equal(rs.column("train_acc"), [*own.column("train_acc"), linear.score(X, case.y_train)])
    assert rs.column("name")[[3, -1]].tolist() == ["trees[3]", "linear"]


def test_the_structure_of_a_mix_counts_the_trees_of_every_family():
    case = weighted_case("mixed")
    rs = case.open()
    w = VARWidget(rs, resolution=50)
    wire = Wire(w)
    wire.ask("tab", name="structure", params={})
    trees = [i for i in rs.index if hasattr(rs[i], "rules")]
    assert w._tab["data"]["trees"] == len(trees) == len(rs) - 9
    wire.ask("tab", name="structure", params={"filters": [[1, "b"]]})
    wire.ask("act", tab="structure", action="select_filtered", args={})
    assert w.selected.tolist() == [
        i for i in trees if rs[i].n_leaves > 1 and rs[i].schema.cuts[rs[i].cut[0]].feature == "b"
    ]


def test_models_of_other_labels_are_refused_by_name():
    two, three = weighted_case("trees"), weighted_case("trees", 3)
    with pytest.raises(ValueError, match=r"model 'a' has 'no', 'yes' and model 'b' has 'no', 'yes', 'zzz'"):
        RashomonSet({"a": two.trees()[0], "b": three.trees()[0]}, test=two.test)

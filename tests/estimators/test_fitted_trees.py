import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor, ExtraTreeClassifier

from var_widget import RashomonSet
from var_widget.estimators import trees
from var_widget.families.trees import TreeFamily
from var_widget.trees.tree import Tree


def awkward(seed):
    """Trees of every setting, and rows on, just beside and without each of their thresholds."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.normal(size=(120, 3)) * [1, 1e-3, 1e7], columns=["a", "b<=1", "c"])
    X["d"] = rng.choice([-9, 0, 1, 2], 120)
    y = rng.choice(["x", "y", "z"], 120)
    X = X.mask(rng.random(X.shape) < [0.2 * (seed % 2), 0.1, 0, 0])
    models = [
        DecisionTreeClassifier(random_state=0).fit(X, y),
        DecisionTreeClassifier(max_depth=3, class_weight={"x": 5, "y": 1, "z": 0.3}).fit(X[["d", "a"]], y),
        DecisionTreeClassifier(max_leaf_nodes=7).fit(X[y != "x"], y[y != "x"]),
        ExtraTreeClassifier(max_depth=4, random_state=0).fit(X, y, sample_weight=rng.random(120)),
        DecisionTreeClassifier(min_samples_split=500).fit(X, y),
    ]
    probes = {}
    for name in X:
        parts = [
            (m.tree_, list(m.feature_names_in_).index(name)) for m in models if name in m.feature_names_in_
        ]
        at = np.concatenate([[0.0], *(tree.threshold[tree.feature == j] for tree, j in parts)])
        at = at[np.isfinite(at)]
        low = at.astype(np.float32)
        middles = [(low.astype(float) + np.nextafter(low, np.float32(to))) / 2 for to in (-np.inf, np.inf)]
        near = [np.nextafter(each, to) for each in (at, *middles) for to in (-np.inf, np.inf)]
        probes[name] = rng.choice(np.concatenate([at, *middles, *near, at * np.nan, [-9]]), 3000)
    return models, (X, y), (pd.DataFrame(probes), rng.choice(["x", "y", "z"], 3000))


@pytest.mark.parametrize("seed", range(4))
def test_our_trees_predict_as_scikit_learns_on_every_row(seed):
    models, train, (X, y) = awkward(seed)
    rs = pickle.loads(pickle.dumps(RashomonSet(models, train=train, test=(X, y), missing_values=[-9])))
    assert isinstance(rs._table.family, TreeFamily)
    for i, model in enumerate(models):
        own = X[model.feature_names_in_]
        assert isinstance(rs[i], Tree)
        assert (rs[i].predict(X) == model.predict(own)).all()
        seen = np.isin(rs[i].classes_, model.classes_)
        np.testing.assert_allclose(rs[i].predict_proba(X)[:, seen], model.predict_proba(own), atol=1e-12)
        assert rs.column("test_acc_all")[i] == model.score(own, y)
        assert rs.column("n_leaves")[i] == model.get_n_leaves()


@pytest.mark.parametrize("seed", range(2))
def test_trees_have_the_same_numbers_among_other_kinds(seed, monkeypatch):
    models, (X, y), test = awkward(seed)
    given = {"train": (X, y), "test": test, "missing_values": [-9]}
    alone = RashomonSet(models, **given)
    monkeypatch.setattr(trees, "MAX_SPLITS", models[0].get_n_leaves())  # so that they go in several batches
    mixed = RashomonSet([*models, GaussianNB().fit(X[["c"]], y)], **given)
    assert isinstance(mixed[0], Tree)
    names = [name for name in alone.columns if not name.startswith(("model_type", "expected_"))]
    names += ["test_acc[without=a]"]
    pd.testing.assert_frame_equal(mixed.metrics(names)[:-1], alone.metrics(names), check_dtype=False)
    assert mixed.metrics(["n_leaves", "depth", "min_leaf_rows"]).iloc[-1].isna().all()


def test_a_trees_reliance_is_over_all_pairs_of_rows(splits):
    (X, y), n = splits[0], len(splits[0][0])
    tree = DecisionTreeClassifier(max_depth=3, random_state=0).fit(X, y)
    rs = RashomonSet([LogisticRegression().fit(X, y), tree], train=(X, y))
    donor, receiver = np.nonzero(~np.eye(n, dtype=bool))
    switched = 1 - tree.score(X.iloc[receiver].assign(age=X["age"].to_numpy()[donor]), y.iloc[receiver])
    assert rs.column("age_importance")[1] == pytest.approx(switched - (1 - tree.score(X, y)), abs=1e-12)


def test_a_column_that_no_tree_tests_is_a_feature_of_no_importance(splits):
    rs = RashomonSet([DecisionTreeClassifier(max_depth=1).fit(*splits[0])], train=splits[0])
    assert rs.column("noise_importance").tolist() == rs.column("noise_used").tolist() == [0]
    assert "estimate" not in rs.info("age_importance").description


def test_a_tree_too_large_for_the_exact_path_is_labelled_an_estimate(splits, monkeypatch):
    monkeypatch.setattr(trees, "MAX_SPLITS", 2)
    rs = RashomonSet([DecisionTreeClassifier(max_depth=3).fit(*splits[0])], train=splits[0])
    assert "estimate" in rs.info("age_importance").description
    assert rs.column("age_importance")[0] > 0.1


@pytest.mark.parametrize("kind", [np.float32, np.float64, np.int16, np.uint8])
def test_a_deep_tree_predicts_a_long_row_major_array_as_scikit_learn_does(kind):
    rng = np.random.default_rng(0)
    X = (rng.random((20_000, 5)) * 200).astype(kind)
    if X.dtype.kind == "f":
        X[rng.random(X.shape) < 0.1] = np.nan
    few, y = X[:500], rng.integers(3, size=500)
    own = DecisionTreeClassifier(random_state=0).fit(few, y)
    tree = RashomonSet([own], train=(few, y))[0]
    for rows in (X, X[::-3], X[:1]):
        np.testing.assert_array_equal(tree.predict(rows), own.predict(rows))


def leaf_notes(model, X, y):
    """What the rules should say of each leaf, from the rows themselves."""
    right = pd.Series(model.predict(X) == y).groupby(model.apply(X))
    return sorted(f"{len(each)} row{'s' * (len(each) > 1)}, {each.mean():.0%} right]" for _, each in right)


def notes_in(tree):
    return sorted(line.partition("  [")[2] for line in tree.rules().splitlines())


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("settings", "row_weights", "split"),
    [
        ({}, None, "test"),
        ({"class_weight": "balanced"}, None, "test"),
        ({"class_weight": {0: 1, 1: 7.5, 2: 2}}, None, "test"),
        ({"class_weight": "balanced", "min_samples_split": 500}, None, "train"),
        ({"class_weight": "balanced"}, lambda rng: rng.random(200), "train"),
        ({}, lambda rng: rng.integers(4, size=200), "train"),
    ],
)
def test_a_weighted_trees_leaves_count_rows_and_keep_its_probabilities(seed, settings, row_weights, split):
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(200, 3)), rng.choice(3, 200, p=[0.8, 0.15, 0.05])
    model = DecisionTreeClassifier(max_depth=3, random_state=0, **settings)
    model.fit(X, y, sample_weight=row_weights and row_weights(rng))
    tree = RashomonSet([model], **{split: (X, y) if split == "train" else (X[:50], y[:50])})[0]
    for each in (tree, Tree.from_json(tree.to_json()), pickle.loads(pickle.dumps(tree))):
        assert notes_in(each) == leaf_notes(model, X, y)
        np.testing.assert_allclose(each.predict_proba(X), model.predict_proba(X), atol=1e-12)


def test_leaves_claim_no_counts_where_row_weights_hide_them(splits):
    (X, y), test = splits
    model = DecisionTreeClassifier(max_depth=2).fit(X, y, sample_weight=np.linspace(1, 9, len(X)))
    tree = RashomonSet([model], test=test)[0]
    assert notes_in(tree) == [""] * 4
    np.testing.assert_allclose(tree.predict_proba(X), model.predict_proba(X))


@pytest.mark.parametrize("is_quantity", [False, True])
def test_a_tree_beside_a_model_of_text_relies_on_its_own_columns_as_it_does_alone(is_quantity, tmp_path):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"state": rng.choice(["CA", "NY"], 100), "income": rng.normal(size=100)})
    y = X["income"] + (X["state"] == "CA")
    y, kind = (y, DecisionTreeRegressor) if is_quantity else (y > 0.5, DecisionTreeClassifier)
    tree = kind(max_depth=2).fit(X[["income"]], y)
    pipe = make_pipeline(make_column_transformer((OneHotEncoder(), ["state"])), kind()).fit(X, y)
    rs, alone = (RashomonSet(models, train=(X, y), test=(X, y)) for models in ([tree, pipe], [tree]))
    assert rs.reliance("income")[0] == pytest.approx(alone.reliance("income")[0])
    assert rs.mcr().loc["state", "lower"] == 1 < rs.mcr().loc["state", "upper"]
    rs.save(tmp_path / "both.varset")

import pickle
import weakref

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import metrics as sk

from tests.oracle import CUTS, FEATURES, SEEDS, binarise, paths, random_case
from var_widget import RashomonSet, cache

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:sklearn")


def opened(case, **keywords):
    return RashomonSet(case.rset, test=(case.X_test, case.y_test), **keywords)


def sklearn_scores(y, predicted, classes, positive):
    binary = len(classes) == 2
    how = {"labels": [positive] if binary else None, "average": "macro", "zero_division": 0}
    y, predicted = (
        np.array([classes.index(label) for label in labels.tolist()]) for labels in (y, predicted)
    )
    precision, recall, f1, _ = sk.precision_recall_fscore_support(y, predicted, **how)
    tn, fp = sk.multilabel_confusion_matrix(y, predicted, labels=how["labels"])[:, 0].T
    return {
        "acc": sk.accuracy_score(y, predicted),
        "loss": sk.zero_one_loss(y, predicted),
        "f1": f1,
        "precision": precision,
        "recall": recall,
        "fpr": np.mean(fp / np.maximum(fp + tn, 1)),
        "balanced_acc": sk.balanced_accuracy_score(y, predicted),
    }


def some(rs, count=8):
    return np.random.default_rng(0).choice(len(rs), min(count, len(rs)), replace=False)


@pytest.mark.parametrize("seed", SEEDS)
def test_scores_equal_scikit_learns_whatever_the_labels(seed):
    case = random_case(seed)
    rs = opened(case)
    assert len(rs) == len(case.trees) > 10
    for X, y, name in ((case.X_train, case.y_train, "train_{}"), (case.X_test, case.y_test, "test_{}_all")):
        predictions = case.predictions(X)
        assert_allclose(rs.column(name.format("acc")), (predictions == y.to_numpy()).mean(axis=1))
        for i in some(rs):
            assert_array_equal(rs[i].predict(X), predictions[i])
            for score, expected in sklearn_scores(y, predictions[i], case.classes, 1).items():
                assert rs.column(name.format(score))[i] == pytest.approx(expected), score


@pytest.mark.parametrize("seed", [2, 3])
def test_a_test_split_with_one_class_is_scored_as_scikit_learn_does(seed):
    case = random_case(seed)
    X, y = case.X_test[case.y_test == case.classes[0]], case.y_test[case.y_test == case.classes[0]]
    rs, predictions = RashomonSet(case.rset, test=(X, y)), case.predictions(X)
    for i in some(rs):
        for score, expected in sklearn_scores(y, predictions[i], case.classes, 1).items():
            assert rs.column(f"test_{score}_all")[i] == pytest.approx(expected), score


def test_positive_picks_the_class_that_f1_is_about():
    case = random_case(2)
    rs = opened(case, positive="no")
    expected = [sk.f1_score(case.y_test, each, pos_label="no") for each in case.predictions(case.X_test)[:5]]
    assert_allclose(rs.column("test_f1_all")[:5], expected)


@pytest.mark.parametrize("seed", SEEDS)
def test_sizes_equal_those_of_each_tree(seed):
    case = random_case(seed)
    rs, binary, features = opened(case), binarise(case.X_train).to_numpy(), [f for f, _ in CUTS.values()]
    table = rs.metrics()
    for tree, (_, row) in zip(case.trees, table.iterrows(), strict=True):
        leaves = paths(tree)
        used = {features[column] for leaf in leaves for column, _ in leaf}
        rows = [
            np.all([binary[:, j] == side for j, side in leaf], axis=0).sum() if leaf else 80
            for leaf in leaves
        ]
        assert (row.n_leaves, row.depth, row.n_features) == (len(leaves), max(map(len, leaves)), len(used))
        assert row.min_leaf_rows == min(rows)
        assert [row[f"{feature}_used"] for feature in FEATURES] == [feature in used for feature in FEATURES]
    assert_allclose(table.objective, table.train_loss + 0.0125 * table.n_leaves, atol=1e-11)


@pytest.mark.parametrize("seed", SEEDS)
def test_coverage_leaves_out_rows_that_meet_a_missing_value(seed):
    case = random_case(seed)
    rs, covered = opened(case), case.covered(case.X_test)
    right = case.predictions(case.X_test) == case.y_test.to_numpy()
    assert_allclose(rs.column("test_coverage"), covered.mean(axis=1))
    assert_allclose(rs.column("test_acc_strict"), (covered & right).mean(axis=1))
    assert_allclose(rs.column("test_acc_covered"), (covered & right).sum(axis=1) / covered.sum(axis=1))
    assert_allclose(rs.column("test_acc_complete"), right[:, case.X_test.notna().all(axis=1)].mean(axis=1))


@pytest.mark.parametrize("seed", SEEDS)
def test_reliance_is_the_literal_switch_of_every_pair_of_rows(seed):
    case = random_case(seed)
    rs = opened(case)
    loss = (case.predictions(case.X_train) != case.y_train.to_numpy()).mean(axis=1)
    for feature in FEATURES:
        switched = case.switched(case.X_train, case.y_train, [feature])
        assert_allclose(rs.column(f"{feature}_importance"), switched - loss, atol=1e-12)
        assert_allclose(rs.column(f"{feature}_reliance"), switched / loss)
        assert (rs.column(f"{feature}_reliance")[rs.column(f"{feature}_used") == 0] == 1).all()
    loss = (case.predictions(case.X_test) != case.y_test.to_numpy()).mean(axis=1)
    expected = case.switched(case.X_test, case.y_test, ["a", "c"]) / loss
    assert_allclose(rs.reliance(["a", "c"], data="test"), expected)


@pytest.mark.parametrize("name", ["compas_large", "fico_large", "compas_huge"])
def test_real_sets_agree_with_treefarms_own_trees(standard_set, name):
    rset, _, (X, y), _ = standard_set(name)
    rs = RashomonSet(rset, test=(X, y))
    assert len(rs) == rset.get_tree_count()
    picks = [0, *some(rs, 10).tolist(), len(rs) - 1]
    predictions = np.array([rset[i].predict(X) for i in picks])
    assert_allclose(rs.column("test_f1_all")[picks], [sk.f1_score(y, each) for each in predictions])
    assert_allclose(rs.votes(models=picks)[1], predictions.mean(axis=0))
    half = rs.index[::2]
    accuracy_of_votes = np.where(y == 1, *rs.votes(models=half)[[1, 0]].to_numpy().T).mean()
    assert accuracy_of_votes == pytest.approx(rs.column("test_acc_all")[half].mean())


@pytest.mark.parametrize("seed", SEEDS)
def test_a_few_models_score_alone_as_they_do_in_the_whole_set(seed):
    case = random_case(seed)
    whole = opened(case).metrics()
    for picks in ([len(whole) - 1], [5, 2, 5], []):
        pd.testing.assert_frame_equal(opened(case).metrics(models=picks), whole.loc[picks])
    own = [name for name in whole if not name.startswith(("n_equivalent", "simplest", "expected_"))]
    sample, best = opened(case, sample=9, seed=seed), opened(case, best=9)
    pd.testing.assert_frame_equal(sample.metrics(own), whole.loc[sample.index, own])
    assert_array_equal(best.index, np.sort(np.argsort(whole.objective.to_numpy(), kind="stable")[:9]))
    assert (sample.summary, best.summary) == (f"9 sampled of {len(whole):,}", f"9 best of {len(whole):,}")


def test_a_sample_is_seeded_and_uniform():
    case = random_case(0)
    draws = np.array([opened(case, sample=10, seed=seed).index for seed in range(40)])
    assert_array_equal(draws[3], opened(case, sample=10, seed=3).index)
    assert (np.diff(draws) > 0).all()
    assert draws.mean() / len(case.trees) == pytest.approx(0.5, abs=0.05)


def test_a_set_beyond_the_limit_is_refused_and_its_sample_has_true_indices(standard_set):
    rset, _, (X, y), _ = standard_set("compas_beyond")
    with pytest.raises(ValueError, match=r"327,698,664,501 models.*best=.*sample="):
        RashomonSet(rset)
    rs = RashomonSet(rset, test=(X, y), sample=1000)
    assert rs.summary == "1,000 sampled of 327,698,664,501"
    for index, accuracy in rs.metrics("test_acc_all")["test_acc_all"].iloc[::100].items():
        assert accuracy == sk.accuracy_score(y, rset[index].predict(X))
    age = rs.mcr().loc[["age"]]
    assert (
        age.lower.item()
        <= rs.column("age_reliance").min()
        < rs.column("age_reliance").max()
        <= age.upper.item()
    )


def test_a_set_pickles_with_its_added_columns():
    rs = opened(random_case(3), groups={"g": np.arange(50) % 2})
    rs.add_column("mine", np.arange(len(rs)) / 2)
    pd.testing.assert_frame_equal(pickle.loads(pickle.dumps(rs)).metrics(), rs.metrics())


def test_columns_are_read_only_and_the_cache_keeps_to_its_budget(monkeypatch):
    monkeypatch.setattr(cache, "BUDGET", 0)
    monkeypatch.setattr(cache._ledger, "reserves", weakref.WeakKeyDictionary())
    rs = opened(random_case(0))
    first = rs.column("train_acc")
    assert rs.column("train_acc") is first
    with pytest.raises(ValueError, match="read-only"):
        first[0] = 1
    rs.metrics()
    assert rs.column("train_acc") is not first
    assert_array_equal(rs.column("train_acc"), first)


def test_an_added_series_is_matched_by_model_index():
    rs = opened(random_case(0), sample=5)
    rs.add_column("twice", pd.Series(2 * rs.index, rs.index).iloc[::-1])
    rs.add_column("text", ["x", None, "<b>", "x", "y"])
    assert_array_equal(rs.column("twice"), 2 * rs.index)
    assert rs.column("text").tolist() == ["x", None, "<b>", "x", "y"]


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda rs: rs.column("test_acc_al"), "Did you mean 'test_acc_all'"),
        (lambda rs: rs.column("acc"), "Did you mean 'test_acc_all'"),
        (lambda rs: rs.column("accuracy"), "Did you mean 'test_acc_all'"),
        (lambda rs: rs.column("trian_acc"), "Did you mean 'train_acc'"),
        (lambda rs: rs[10**9], "Model 1000000000 is not in the set"),
        (lambda rs: rs[-1], "Model -1 is not in the set"),
        (lambda rs: rs.metrics(models=[0.5]), "must be integers"),
        (lambda rs: rs.metrics(models=rs.column("depth") > 1), r"rs.index\[mask\]"),
        (lambda rs: rs.add_column("x", [1, 2]), "has 2 values"),
        (lambda rs: rs.add_column("depth", rs.index), "set's own columns"),
        (lambda rs: rs.reliance("aa"), "no feature 'aa'. Did you mean 'a'"),
        (lambda rs: rs.reliance("a", kind="ration"), "Did you mean 'ratio'"),
        (lambda rs: rs.mcr(max_loss=0.001), "No model has a loss of at most 0.001"),
        (lambda rs: rs.mcr(epsilon=-1), "at least 0"),
        (lambda rs: rs.votes(models=[]), "is empty"),
        (lambda rs: rs.add_subset("s", [True]), "has 1 values, but the test data has 50 rows"),
        (lambda rs: rs.add_subset("s", np.zeros(50, bool)), "has no rows"),
        (lambda rs: rs.add_subset("s", np.arange(50)), "True or False"),
        (lambda rs: rs.add_groups("g", ["x"] * 49), "has 49 values"),
        (lambda rs: rs.add_groups("sex"), "no column 'sex'"),
        (lambda rs: rs.column("test_acc[missing=zzz]"), "no feature 'zzz'"),
    ],
)
def test_a_bad_request_names_its_cause_and_changes_nothing(act, message):
    rs = opened(random_case(0))
    before = rs.columns
    with pytest.raises(ValueError, match=message):
        act(rs)
    assert rs.columns == before

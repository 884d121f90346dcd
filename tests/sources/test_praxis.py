import pickle

import numpy as np
import pandas as pd
import pytest

from var_widget import RashomonSet
from var_widget.sources import source

PRAXIS = pytest.importorskip("praxis").PRAXIS

NAMES = ["age<=1.5", "age<=3.5", "debt<=2.5", "years<=2.5", "unused"]


def table(seed, n_classes=2):
    rng = np.random.default_rng(seed)
    raw = pd.DataFrame(rng.integers(0, 6, (200, 3)), columns=["age", "debt", "years"])
    score = raw["age"] - raw["debt"] + raw["years"] / 2 + rng.normal(0, 1.5, len(raw))
    binary = np.column_stack(
        [raw["age"] <= 1.5, raw["age"] <= 3.5, raw[["debt", "years"]] <= 2.5, score > 99]
    )
    return raw, pd.DataFrame(binary.astype(int), columns=NAMES), pd.qcut(score, n_classes, labels=False)


def fitted(X, y, **settings):
    model = PRAXIS()
    model.fit(X, y, **{"lambda_reg": 0.01, "depth_budget": 3, "rashomon_mult": 0.25} | settings)
    return model


@pytest.fixture
def arborenum():
    return pytest.importorskip("arborenum").ArborEnum()


def assert_same_trees(rs, model, X, theirs):
    assert rs.total == model.count_trees() > 20
    for index in rs.index[:: max(1, len(rs) // 60)]:
        assert np.array_equal(rs[index].predict(X), theirs(index))
        row = rs.metrics(["n_leaves", "objective"], [index]).iloc[0]
        assert row["n_leaves"] == len(model.get_tree_paths(index)[0])
        assert row["objective"] == pytest.approx(model.get_tree_objective(index)[1])


@pytest.mark.parametrize("seed", range(4))
def test_tree_i_is_the_tree_i_of_praxis(seed):
    raw, X, y = table(seed, 2 + seed % 2)
    model = fitted(X, y, majority_leaf_only=seed < 2)
    rs = RashomonSet(model, train=(X, y), test=(raw.assign(unused=0), y))
    assert_same_trees(rs, model, X, lambda index: model.get_predictions(index, X))
    accuracy = (model.get_all_predictions(X, stack=True) == y.to_numpy()).mean(axis=1)
    assert rs.column("test_acc_all") == pytest.approx(accuracy)
    assert rs._table.family.features == ("age", "debt", "years", "unused")
    assert rs.notes == ()


def test_best_and_sample_keep_their_indices_and_the_set_pickles():
    _, X, y = table(0)
    model = fitted(X, y)
    assert RashomonSet(model, train=(X, y), best=30).index.tolist() == list(range(30))
    sampled = pickle.loads(pickle.dumps(RashomonSet(model, train=(X, y), sample=30)))
    assert_same_trees(sampled, model, X, lambda index: model.get_predictions(index, X))


def test_too_many_trees_are_refused_with_the_way_out(monkeypatch):
    _, X, y = table(0)
    monkeypatch.setattr(source, "MAX_MODELS", 10)
    with pytest.raises(ValueError, match=r"best=.*sample="):
        RashomonSet(fitted(X, y), train=(X, y))


def test_without_rows_the_trees_take_arrays_of_the_fitted_width():
    _, X, y = table(1)
    model = fitted(X, y)
    assert_same_trees(RashomonSet(model), model, X.to_numpy(), lambda index: model.get_predictions(index, X))


def test_labels_that_were_numbered_for_praxis_come_back():
    _, X, y = table(2)
    model, words = fitted(X, y), np.array(["bad", "good"])
    rs = RashomonSet(model, train=(X, words[y]))
    assert_same_trees(rs, model, X, lambda index: words[model.get_predictions(index, X)])


def test_names_that_cannot_be_checked_are_noted_and_wrong_ones_refused():
    raw, X, y = table(3)
    model = fitted(X, y)
    assert "in order" in RashomonSet(model, test=(X, y)).notes[0]
    with pytest.raises(ValueError, match="same order"):
        RashomonSet(model, train=(X[NAMES[::-1]], y))
    with pytest.raises(ValueError, match="3 columns, but the PRAXIS was fitted to 5"):
        RashomonSet(model, train=(raw, y))


def test_unfitted_and_deferring_sets_are_refused():
    _, X, y = table(0)
    with pytest.raises(ValueError, match="Call its fit"):
        RashomonSet(PRAXIS())
    with pytest.raises(ValueError, match="use_deferral=False"):
        RashomonSet(fitted(X, y, use_deferral=True, bb_pred=y, eta_defer=0.1), train=(X, y))


@pytest.mark.parametrize("as_array", [False, True])
def test_arborenum_keeps_its_thresholds_indices_and_names(arborenum, as_array):
    raw, _, y = table(4)
    raw = raw.assign(debt=raw["debt"] + np.linspace(0, 1, len(raw)), years=raw["years"] // 3, fixed=1)
    y = y + as_array
    settings = {"depth_budget": 2, "rashomon_mult": 0.2, "proxy_features_n_estimators": 5}
    arborenum.fit(raw.to_numpy() if as_array else raw, y, **settings)
    rs, new = RashomonSet(arborenum, train=(raw, y)), raw * 0.93
    assert_same_trees(rs, arborenum, new.iloc[:, ::-1], lambda index: arborenum.get_predictions(index, new))
    assert rs._table.family.features == ("age", "debt", "years")


def test_arborenum_fitted_to_binary_columns_is_read_like_praxis(arborenum):
    _, X, y = table(5)
    arborenum.fit_binarized(X, y, depth_budget=3, rashomon_mult=0.25)

    def walked(index):
        labels = np.full(len(X), -1)
        for path, label in zip(*arborenum.get_tree_paths(index), strict=True):
            labels[np.all([X.iloc[:, abs(step) - 1] == (step > 0) for step in path], axis=0)] = label
        return labels

    assert_same_trees(RashomonSet(arborenum, train=(X, y)), arborenum, X, walked)

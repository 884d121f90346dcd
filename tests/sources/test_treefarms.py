"""A user's own TREEFARMS is read rightly or refused with its cause, whatever it was fitted to."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from benchmarks.sets import fit_treefarms
from tests.oracle import SEEDS, random_case
from var_widget import RashomonSet

treefarms = pytest.importorskip("treefarms")

RNG = np.random.default_rng(0)
X = pd.DataFrame(RNG.integers(0, 2, (200, 3)), columns=["a", "b", "c"])
Y = (X.sum(axis=1) + RNG.normal(0, 0.6, len(X)) > 1.5).astype(int)
GAPS = RNG.random(len(X)) < 0.2
SETTINGS = {
    "regularization": 0.01,
    "depth_budget": 4,
    "rashomon_bound": 0,
    "rashomon_bound_multiplier": 0,
    "rashomon_bound_adder": 0.1,
    "rashomon_ignore_trivial_extensions": True,
    "model_limit": 10**9,
    "time_limit": 0,
    "balance": False,
}


def fitted(X=X, y=Y, **settings):
    return treefarms.TREEFARMS(SETTINGS | settings).fit(X, y)


def spelt(codes, values):
    return pd.Series([values[code] for code in codes])


def assert_read_rightly(X, y):
    """Each tree's predictions must earn the objective that treefarms stored for it."""
    rset = fitted(X, y)
    rs = RashomonSet(rset)
    assert len(rs) == rset.get_tree_count()
    assert rs.notes == ()
    for index, (loss, n_leaves) in enumerate(rs.metrics(["train_loss", "n_leaves"]).to_numpy()):
        stored = rset.model_set.get_tree_metric_at_idx(index)["objective"]
        assert loss + 0.01 * n_leaves == pytest.approx(stored, abs=1e-6)
        if index % 10 == 0:
            assert (rs[index].predict(X.iloc[:, ::-1]) != y.to_numpy()).mean() == pytest.approx(loss)


@pytest.mark.parametrize(
    "values",
    [(False, True), ("yes", "no"), (2.5, 10.5), (2, 10), (-1, 1), ("a b", "a"), ("a", 'b"c'), (None, True)],
    ids=str,
)
def test_a_column_of_any_two_values_is_read(values):
    assert_read_rightly(X.assign(a=spelt(X["a"], values)), Y)


@pytest.mark.parametrize("values", [(0, 1), (2, 10), (2.5, 10.5)], ids=str)
def test_gaps_in_a_column_of_two_numbers_fail_its_test(values):
    assert_read_rightly(X.assign(a=spelt(X["a"], values).mask(GAPS)), Y)


@pytest.mark.parametrize("value", [0, 1, 7, "x", np.nan])
def test_a_constant_column_shifts_no_other(value):
    assert_read_rightly(X.assign(fixed=value)[["a", "fixed", "b", "c"]], Y)


@pytest.mark.parametrize(
    "labels",
    [(-1, 1), (1, 2), (2, 10), (True, False), ("a b", "a"), ("a", "b,c"), ('b"c', "a"), (3, 3)],
    ids=str,
)
def test_trees_predict_the_users_labels(labels):
    assert_read_rightly(X, spelt(Y, labels))


def test_more_than_ten_classes_keep_their_labels():
    assert_read_rightly(X, X @ [4, 2, 1] + 5 * ~GAPS)


@pytest.mark.parametrize("y", [Y & ~GAPS, Y + (GAPS & X["a"])])
def test_a_balanced_set_keeps_its_objectives_and_gets_plain_losses(y):
    rset = fitted(y=y, balance=True)
    fitted()  # so that the setting does not leak into other tests
    rs, stored = RashomonSet(rset), rset.model_set.get_tree_metric_at_idx
    assert rs.column("objective") == pytest.approx([stored(i)["objective"] for i in rs.index], abs=1e-6)
    assert rs.column("train_loss") == pytest.approx([(rset[i].predict(X) != y).mean() for i in rs.index])


def test_leaves_are_counted_right_where_objectives_tie():
    def n_leaves(tree):
        return 1 if "prediction" in tree else n_leaves(tree["true"]) + n_leaves(tree["false"])

    rset = fitted()
    counted = [n_leaves(rset.model_set.get_tree_at_idx_raw(i)) for i in range(rset.get_tree_count())]
    assert counted != [rset.model_set.get_tree_metric_at_idx_raw(i)[2] for i in range(len(counted))]
    assert RashomonSet(rset).column("n_leaves").tolist() == counted


@pytest.mark.parametrize(
    ("table", "y", "settings", "message"),
    [
        (X.assign(a=X["a"] + X["b"]), Y, {}, "'a' has 3 values"),
        (X.assign(a=spelt(X["a"], ("no", "yes")).mask(GAPS)), Y, {}, "'a' has missing values besides"),
        (X.assign(a=spelt(X["a"], (-1, 1)).mask(GAPS)), Y, {}, "'a' has missing values besides"),
        (X.assign(a=spelt(X["a"], ("a,b", "c"))), Y, {}, "misread"),
        (X.set_axis(pd.MultiIndex.from_product([["m"], X.columns]), axis=1), Y, {}, "MultiIndex"),
        (X, Y.mask(GAPS), {}, "missing labels"),
        (X, spelt(Y, ("NA", "b")), {}, "misread"),
        (X, Y, {"rashomon_bound": 0.001}, "no trees"),
    ],
)
def test_a_corrupt_or_empty_set_is_refused_with_its_cause(table, y, settings, message):
    with pytest.raises(ValueError, match=message):
        RashomonSet(fitted(table, y, **settings))


def test_an_unfitted_set_and_an_index_out_of_range_are_refused():
    with pytest.raises(ValueError, match="not fitted"):
        RashomonSet(treefarms.TREEFARMS({}))
    rs = RashomonSet(fitted())
    assert len(list(rs)) == len(rs)
    with pytest.raises(IndexError, match="not in the set"):
        rs[len(rs)]


def test_a_count_that_wrapped_is_refused():
    leaf = {"terminal": True, "prediction": 0, "mapping": {}}
    splits = [{"terminal": False, "mapping": {"0": [[below, below]] * 2}} for below in range(7)]
    rset = fitted()
    rset.model_set = SimpleNamespace(
        storage=[leaf, *splits],
        available_metrics={"metric_pointers": [7], "metric_values": [[0.5, 0, 0]]},
        model_count=5,
    )
    with pytest.raises(ValueError, match="too many to number"):
        RashomonSet(rset, sample=3)


def test_a_set_cut_short_by_model_limit_says_so():
    whole = fitted()
    n_objectives = len(whole.model_set.available_metrics["metric_pointers"])
    for limit in range(n_objectives - 3, n_objectives + 2):
        rs = RashomonSet(
            fitted(rashomon_bound=RashomonSet(whole).column("objective").max() + 1e-4, model_limit=limit)
        )
        if len(rs) < whole.get_tree_count():
            assert f"model_limit={limit}" in rs.notes[0]
        assert bool(rs.notes) == (limit < n_objectives)


@pytest.mark.parametrize("limit", [11, 12, 10**9])  # far lower limits can crash treefarms
def test_a_model_limit_left_over_from_an_earlier_fit_is_found_out(limit):
    whole = fitted().get_tree_count()
    fitted(model_limit=limit)
    rs = RashomonSet(treefarms.TREEFARMS({k: v for k, v in SETTINGS.items() if k != "model_limit"}).fit(X, Y))
    assert (len(rs) < whole) == (limit < 10**9) == ("Trees are missing" in repr(rs))


def test_a_set_that_ran_past_time_limit_says_so():
    rset = fitted(time_limit=1000)
    fitted()
    assert RashomonSet(rset).notes == ()
    rset.time = 1000.5
    assert "time_limit=1000" in RashomonSet(rset).notes[0]


@pytest.mark.parametrize("name", ["compas_paper", "fico_paper"])
def test_whole_sets_carry_no_note(standard_set, name):
    assert RashomonSet(standard_set(name).rset, test=standard_set(name).test).notes == ()


def test_a_category_spelt_otherwise_in_raw_rows_does_not_fail_in_silence():
    rset = fitted(X.rename(columns={"a": "sex=female"}))

    def opened(*spellings):
        return RashomonSet(rset, test=(X[["b", "c"]].assign(sex=spelt(X["a"], spellings)), Y))

    right = opened("male", "female")
    assert right.notes == ()
    assert np.array_equal(right.column("test_acc_all"), right.column("train_acc"))
    with pytest.raises(ValueError, match="holds 'Female', but 'sex=female' spells it 'female'"):
        opened("Male", "Female")
    with pytest.raises(ValueError, match="holds 'F', but 'sex=female' spells it 'female'"):
        opened("M", "F")
    with pytest.raises(ValueError, match=r"has 'female' in 0 of 200 rows, against 5\d% in training"):
        opened("Herr", "Frau")
    men = X[["b", "c"]].assign(sex=["male"] * 197 + ["other"] * 3)
    assert np.array_equal(right[0].predict(men), right[0].predict(X[["b", "c"]].assign(**{"sex=female": 0})))


@pytest.mark.parametrize("seed", SEEDS)
def test_treefarms_own_small_sets_are_read_rightly_and_lie_within_the_exhaustive_ones(seed):
    own, exhaustive = random_case(seed, fit=fit_treefarms), random_case(seed)
    rs = RashomonSet(own.rset)
    assert [tree.predict(own.X_train).tolist() for tree in rs] == own.predictions(own.X_train).tolist()

    def shape(tree):
        return (
            tree["prediction"]
            if "prediction" in tree
            else (tree["feature"], shape(tree["true"]), shape(tree["false"]))
        )

    # treefarms leaves out a few trees that the search keeps.
    assert set(map(shape, own.trees)) <= set(map(shape, exhaustive.trees))
    assert len(own.trees) > 0.8 * len(exhaustive.trees)

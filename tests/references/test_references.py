import pickle

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn import metrics as sk
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier, RandomForestRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.pipeline import make_pipeline

from tests.kinds import weighted_case
from tests.oracle import random_case
from var_widget import RashomonSet
from var_widget.rashomon import table_of
from var_widget.references import References, add_standard_references

QUICK = {"depth_budget": 2, "regularization": 0.01, "rashomon_bound_adder": 0.01}


def model_of(rs, name):
    return References(table_of(rs)).entrant(name).family.model(0)


def messy_rows(n_classes, n_rows=900):
    """The label follows a text column and a missing code, and `leak` gives it away."""
    rng = np.random.default_rng(0)
    town, amount = rng.choice(["Ely", "Ware", "Diss", None], n_rows), rng.normal(size=n_rows)
    coded = rng.random(n_rows) < 0.3
    y = pd.qcut(2 * (town == "Ware") + 2 * coded + rng.normal(0, 0.4, n_rows), n_classes, labels=False)
    X = pd.DataFrame({"town": town, "amount": np.where(coded, -0.125, amount), "leak": y, "empty": np.nan})
    X.loc[0, "amount"] = np.inf
    return X.assign(day=pd.Timestamp("2024-01-01"), row_id=[f"r{i}" for i in range(n_rows)]), y


@pytest.mark.filterwarnings("ignore:.*identifier")
@pytest.mark.parametrize("n_classes", [2, 4])
def test_fit_adds_three_references_that_read_text_and_codes_but_no_excluded_column(n_classes):
    X, y = messy_rows(n_classes)
    rs = RashomonSet.fit(X, y, exclude="leak", missing_values=[-0.125], **QUICK)
    auc = pickle.loads(pickle.dumps(rs)).references["test_auc_all"]
    assert list(auc.index) == ["constant", "linear", "boosting"]
    assert auc["constant"] == 0.5 and (auc.iloc[1:] > 0.78).all()
    read = X[["town", "amount"]].replace("Ely", "a new town")
    assert model_of(rs, "boosting").predict_proba(read).shape == (len(X), n_classes)


def test_the_standard_references_learn_from_the_weights():
    X, rng = pd.DataFrame({"u": np.arange(600) % 2}), np.random.default_rng(0)
    y = rng.random(600) < np.where(X["u"], 0.7, 0.3)
    weight = np.where(y, 4000.0, 1000.0)
    rs = RashomonSet.fit(X, y, sample_weight=weight, test_size=0, **QUICK)
    for name in rs.references.index:
        mean = np.average(model_of(rs, name).predict_proba(X)[:, 1], weights=weight)
        assert mean == approx(np.average(y, weights=weight), abs=0.03)


def test_references_follow_the_threshold_and_every_dataset_and_group():
    case = weighted_case("cart")
    rs, (X, y, w) = case.open(), case.later
    rs.add_reference("mine", case.classifiers()[0])
    add_standard_references(table_of(rs))
    rs.add_data("later", X, y, w)
    rs.add_groups("g")
    moved, group = rs.with_threshold(0.3), (X["g"] == 1).to_numpy()
    assert len(moved) == len(case.open())
    for name, found in moved.references.iterrows():
        score = model_of(rs, name).predict_proba(X)[:, 1]
        right = (score >= 0.3) == (y == "yes")
        assert found["later_acc"] == approx(np.average(right, weights=w))
        assert found["later_acc[g=1]"] == approx(np.average(right[group], weights=w[group]))
        assert found["later_auc"] == approx(sk.roc_auc_score(y, score, sample_weight=w))
        assert moved.compare(0, name, data="later").metrics.loc["acc", "b"] == approx(found["later_acc"])
    together = table_of(rs).dataset().whole.accuracy(References(table_of(moved)).family)
    assert together == approx(moved.references["test_acc_all"].to_numpy())


def test_references_of_trees_on_binary_columns_score_raw_rows():
    case = random_case(0)
    rs = RashomonSet(case.rset, test=(case.X_test, case.y_test))
    assert rs.references.empty
    add_standard_references(table_of(rs))
    said = model_of(rs, "linear").predict(case.X_test)
    assert rs.references.loc["linear", "test_acc_all"] == approx(sk.accuracy_score(case.y_test, said))
    assert rs.references.loc["linear", "train_acc"] > rs.references.loc["constant", "train_acc"]
    assert "boosting (B)" in repr(rs.compare(0, "boosting"))


def test_a_reference_without_probabilities_keeps_its_own_rule():
    case = weighted_case("cart")
    rs = case.open()
    rs.add_reference("ridge", make_pipeline(SimpleImputer(), RidgeClassifier()).fit(*case.train[:2]))
    pd.testing.assert_frame_equal(rs.with_threshold(0.1).references, rs.references)


def test_a_bad_reference_is_refused_with_its_cause():
    case = weighted_case("cart")
    rs = case.open()
    with pytest.raises(TypeError, match="must be a fitted model, not list"):
        RashomonSet.fit(*case.train[:2], reference=case.classifiers())
    with pytest.raises(ValueError, match="not fitted"):
        rs.add_reference("new", RidgeClassifier())
    with pytest.raises(ValueError, match="Fit it on the same y"):
        rs.add_reference("three", weighted_case("classifiers", 3).classifiers()[0])
    with pytest.raises(ValueError, match="no reference 'boosting'"):
        rs.compare(0, "boosting")


def noisy_rows(n_rows, seed, quantity=False):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.normal(size=(n_rows, 4)), columns=list("abcd"))
    y = X["a"] + X["b"] * X["c"] + rng.normal(size=n_rows)
    return X, y if quantity else y > 0


SMALL = {"models": "trees", "loss": "squared", "depth_budget": 2, "thresholds": ["a <= 0"]}


@pytest.mark.parametrize("quantity", [False, True])
def test_a_reference_that_saw_the_test_rows_is_scored_as_on_new_ones(quantity):
    (X, y), (fresh, truth) = noisy_rows(1000, 0, quantity), noisy_rows(3000, 1, quantity)
    mine = (RandomForestRegressor if quantity else RandomForestClassifier)(15, random_state=0).fit(X, y)
    with pytest.warns(UserWarning, match="'mine' .* must have been fitted to them"):
        rs = RashomonSet.fit(X, y, reference={"mine": mine}, **SMALL)
    assert mine.score(X, y) > mine.score(fresh, truth) + 0.2 and "'mine'" in rs.notes[0]
    shown = rs.references.loc["mine", "test_r2_all" if quantity else "test_acc_all"]
    assert shown == approx(mine.score(fresh, truth), abs=0.08)


def test_a_reference_that_learnt_from_other_rows_is_kept_even_if_it_is_far_better():
    X, y = noisy_rows(500, 0)
    rs = RashomonSet.fit(X, y, **SMALL)
    for model in (GradientBoostingClassifier(n_estimators=60, max_depth=5), LogisticRegression()):
        rs.add_reference("mine", model.fit(*noisy_rows(3000, 1)))
        assert np.array_equal(model_of(rs, "mine").estimator.predict_proba(X), model.predict_proba(X))
    assert not any("mine" in note for note in rs.notes)


class Frozen(RandomForestClassifier):
    def __sklearn_clone__(self):
        raise TypeError("It cannot be fitted again.")


def test_a_reference_that_may_have_seen_the_test_rows_but_cannot_be_refitted_is_doubted():
    X, y = noisy_rows(600, 0)
    with pytest.warns(UserWarning, match="If it was fitted to X, that means nothing"):
        rs = RashomonSet.fit(X, y, reference=Frozen(15, random_state=0).fit(X, y), **SMALL)
    assert "test=" in rs.notes[0]

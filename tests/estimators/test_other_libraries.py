"""Every model gets the columns that it was fitted on, and scores as its own library says."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import StackingClassifier, VotingClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier, GridSearchCV, TunedThresholdClassifierCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from var_widget import RashomonSet

catboost, lightgbm, xgboost, glassbox, reductions, sm, smf = (
    pytest.importorskip(name)
    for name in (
        *("catboost", "lightgbm", "xgboost", "interpret.glassbox", "fairlearn.reductions"),
        *("statsmodels.api", "statsmodels.formula.api"),
    )
)

ORDER = ["net income", "debt", "age", "noise"]
QUIET_CAT = {"iterations": 4, "depth": 2, "verbose": 0, "allow_writing_files": False, "thread_count": 1}
QUIET_LIGHT = {"verbose": -1, "num_threads": 1, "min_data_in_leaf": 5}

BASES = {
    "catboost": lambda: catboost.CatBoostClassifier(**QUIET_CAT),
    "lightgbm": lambda: lightgbm.LGBMClassifier(n_estimators=4, verbose=-1, n_jobs=1),
    "logistic": LogisticRegression,
}
WRAPPERS = {
    "bare": lambda base, X, y: base.fit(X, y),
    "passthrough": lambda base, X, y: make_pipeline("passthrough", base).fit(X, y),
    "search": lambda base, X, y: GridSearchCV(make_pipeline(base), {}, cv=2).fit(X, y),
    "frozen": lambda base, X, y: FrozenEstimator(base.fit(X, y)),
    "calibrated": lambda base, X, y: CalibratedClassifierCV(base, cv=2).fit(X, y),
    "calibrated later": lambda base, X, y: CalibratedClassifierCV(FrozenEstimator(base.fit(X, y))).fit(X, y),
    "prefit threshold": lambda base, X, y: FixedThresholdClassifier(base.fit(X, y), threshold=0.45),
    "tuned threshold": lambda base, X, y: TunedThresholdClassifierCV(base, cv=2, thresholds=9).fit(X, y),
    "one against the rest": lambda base, X, y: OneVsRestClassifier(base).fit(X, y),
    "voting": lambda base, X, y: VotingClassifier([("only", base)], voting="soft").fit(X, y),
    "stacking": lambda base, X, y: StackingClassifier([("only", base)], cv=2).fit(X, y),
}


def assert_scores(model, X, y, labels, probabilities=None):
    """Alone in a set, also once that is pickled, the model gives these answers."""
    opened = RashomonSet(model if not hasattr(model, "cv_results_") else [model], test=(X, y))
    for rs in (opened, pickle.loads(pickle.dumps(opened))):
        assert rs.column("test_acc_all").tolist() == [pytest.approx(np.mean(labels == y))]
        np.testing.assert_array_equal(rs[0].predict(X), labels)
        assert hasattr(rs[0], "predict_proba") == (probabilities is not None)
        if probabilities is not None:
            np.testing.assert_allclose(rs[0].predict_proba(X), probabilities, atol=1e-6)


def both(second):
    return np.column_stack([1 - second, second])


@pytest.mark.filterwarnings("ignore:X does not have valid feature names")
@pytest.mark.parametrize("wrapper", WRAPPERS)
@pytest.mark.parametrize("base", BASES)
def test_columns_reach_a_pickled_and_wrapped_model_as_it_was_fitted(splits, base, wrapper):
    (X, y), (X_test, y_test) = splits
    for own in (lambda X: X[ORDER], lambda X: X[["debt", "age"]], pd.DataFrame.to_numpy):
        model = pickle.loads(pickle.dumps(WRAPPERS[wrapper](BASES[base](), own(X), y)))
        assert_scores(model, X_test, y_test, model.predict(own(X_test)), model.predict_proba(own(X_test)))


def test_catboost_reads_text_columns_and_labels_after_loading_from_its_own_file(splits, tmp_path):
    X = splits[0][0].assign(city=np.resize(["a", "b", "c"], 160))
    y, own = np.where(X["age"] > 0, X["city"], "none"), X[["city", "age"]]
    catboost.CatBoostClassifier(cat_features=["city"], **QUIET_CAT).fit(own, y).save_model(tmp_path / "model")
    model = catboost.CatBoostClassifier().load_model(tmp_path / "model")
    for each in (model, catboost.CatBoost().load_model(tmp_path / "model")):
        assert_scores(each, X, y, model.predict(own).ravel(), model.predict_proba(own))


@pytest.mark.filterwarnings("ignore")
def test_an_ebm_fitted_on_an_array_goes_by_position(splits):
    (X, y), (X_test, y_test) = splits
    model = glassbox.ExplainableBoostingClassifier(outer_bags=1, interactions=0, max_rounds=20, n_jobs=1)
    model.fit(X.to_numpy(), y)
    rows = X_test.to_numpy()
    assert_scores(model, X_test, y_test, model.predict(rows), model.predict_proba(rows))


class HandsOn:
    def __init__(self, model):
        self.model = model

    def predict(self, X):
        return self.model.predict(X)


class Picks(HandsOn):
    def predict(self, X):
        return self.model.predict(X[ORDER])


def test_a_wrapper_of_ones_own_gets_the_right_columns_or_is_refused(splits):
    X, y = splits[0]
    strict, lax = (BASES[name]().fit(X[ORDER], y) for name in ("logistic", "lightgbm"))
    assert_scores(HandsOn(strict), X, y, strict.predict(X[ORDER]))
    assert_scores(Picks(lax), X, y, lax.predict(X[ORDER]))
    wrapper = HandsOn(lax)
    with pytest.raises(ValueError, match=r"Cannot tell which columns.*feature_names_in_"):
        RashomonSet(wrapper, test=(X, y))
    assert_scores(wrapper, X[ORDER], y, lax.predict(X[ORDER]))
    wrapper.feature_names_in_ = ORDER
    assert_scores(wrapper, X, y, lax.predict(X[ORDER]))


def test_names_that_could_mean_two_things_are_refused(splits):
    X, y = splits[0]
    with pytest.raises(ValueError, match="'net income', 'net_income'"):
        RashomonSet(BASES["lightgbm"]().fit(X, y), test=(X.assign(net_income=0.0), y))
    numbered = X.set_axis([2, 0, 1, 3], axis=1)
    with pytest.raises(ValueError, match="on an array or on columns named"):
        RashomonSet(BASES["catboost"]().fit(numbered.to_numpy(), y), test=(numbered, y))
    model = BASES["catboost"]().fit(numbered[[0, 1]], y)
    assert_scores(model, numbered, y, model.predict(numbered[[0, 1]]), model.predict_proba(numbered[[0, 1]]))


@pytest.mark.filterwarnings("ignore:X does not have valid feature names")
@pytest.mark.parametrize("own", [lambda X: X[ORDER[:3]], pd.DataFrame.to_numpy])
@pytest.mark.parametrize(
    "objective", ["binary:logistic", "multi:softprob", "multi:softmax", "binary", "multiclass"]
)
def test_a_native_booster_scores_as_its_scikit_learn_form(splits, objective, own):
    X, y = splits[0]
    y = y + (X["debt"] > 1) * ("multi" in objective)
    kind = xgboost.XGBClassifier if ":" in objective else lightgbm.LGBMClassifier
    model = kind(objective=objective, n_estimators=4, n_jobs=1, verbosity=0 if ":" in objective else -1)
    model.fit(own(X), y)
    booster = model.get_booster() if ":" in objective else model.booster_
    assert_scores(booster, X, y, model.predict(own(X)), model.predict_proba(own(X)))


def test_a_booster_has_probabilities_only_if_its_objective_gives_them(splits):
    X, y = splits[0]
    rows = xgboost.DMatrix(X, y)
    hinge, raw = (xgboost.train({"objective": f"binary:{name}"}, rows, 3) for name in ("hinge", "logitraw"))
    assert_scores(hinge, X, y, hinge.predict(rows))
    assert_scores(raw, X, y, raw.predict(rows) > 0, both(1 / (1 + np.exp(-raw.predict(rows)))))


def test_a_lightgbm_booster_keeps_its_best_iteration(splits):
    X, y = splits[0]
    settings = {"objective": "binary", **QUIET_LIGHT}
    booster = lightgbm.train(settings, lightgbm.Dataset(X, y), 9, keep_training_booster=True)
    booster.best_iteration = 2
    assert_scores(booster, X, y, booster.predict(X) > 0.5, both(booster.predict(X, num_iteration=2)))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (
            lambda X, y: xgboost.train({"objective": "rank:pairwise"}, xgboost.DMatrix(X, y), 1),
            "neither labels nor a quantity.*rank:pairwise",
        ),
        (lambda X, y: catboost.CatBoostClassifier(), "no trained model"),
        (lambda X, y: catboost.CatBoost(), "not fitted"),
        (lambda X, y: sm.Logit(y, X), "not fitted"),
        (lambda X, y: sm.Logit(y, X[["age"]], offset=X["debt"]).fit(disp=0), "offset"),
        (lambda X, y: sm.Logit(y, X.to_numpy()[:, :2]).fit(disp=0), "fitted on 2 columns"),
        (lambda X, y: reductions.GridSearch(LinearSVC(), reductions.DemographicParity()), "not fitted"),
        (lambda X, y: GridSearchCV(LinearSVC(), {}, refit=False).fit(X, y), "refit=True"),
    ],
)
def test_a_model_that_cannot_be_scored_is_named_with_the_cause(splits, make, message):
    with pytest.raises((TypeError, ValueError), match=f"'bad'.*{message}"):
        RashomonSet({"bad": make(*splits[0])}, test=splits[1])


@pytest.mark.parametrize("kind", [sm.Logit, sm.Probit, lambda y, X: sm.GLM(y, X, sm.families.Binomial())])
@pytest.mark.parametrize("own", [lambda X: X[ORDER[:3]], pd.DataFrame.to_numpy])
def test_statsmodels_results_get_their_columns_and_their_constant(splits, kind, own):
    (X, y), (X_test, y_test) = splits
    for design in (own, lambda X: sm.add_constant(own(X))):
        results = kind(y, design(X)).fit(disp=0)
        chance = np.asarray(results.predict(design(X_test)))
        assert_scores(results, X_test, y_test, chance > 0.5, both(chance))
    assert_scores(results, sm.add_constant(X_test), y_test == 1, chance > 0.5, both(chance))
    results.remove_data()
    assert_scores(results, X_test, y_test, chance > 0.5, both(chance))


@pytest.mark.parametrize("labels", [[0, 1], [False, True], ["no", "yes"], ["stays", "leaves"]])
def test_a_formula_predicts_the_right_label_whatever_the_type_of_its_target(splits, labels):
    X, y = splits[0]
    X, target = X.assign(city=np.resize(["a", "b", "c"], len(X))), np.array(labels)[y]
    formula = "target ~ age + Q('net income'):debt + C(city)"
    chance = smf.logit(formula, X.assign(target=y)).fit(disp=0).predict(X).to_numpy()
    results = smf.glm(formula, X.assign(target=target), family=sm.families.Binomial()).fit()
    expected = np.array(labels)[(chance > 0.5) * 1], both(chance)[:, np.argsort(labels)]
    assert_scores(results, X.drop(columns="noise"), target, *expected)
    rs = RashomonSet(results, test=(X.assign(age=X["age"].mask(X.index < 40)), target))
    assert rs.column("test_coverage").tolist() == [0.75]


@pytest.mark.parametrize("labels", [["low", "mid", "high"], [10, 2, 3.0]])
def test_statsmodels_results_of_several_classes_keep_their_labels(splits, labels):
    from statsmodels.miscmodels.ordinal_model import OrderedModel

    X, y = splits[0]
    level = y + (X["noise"] > 0.5)
    target = pd.Series(np.array(labels)[level])
    results = sm.MNLogit(target, sm.add_constant(X)).fit(disp=0)
    chances = results.predict(sm.add_constant(X)).to_numpy()
    assert_scores(results, X, target, np.sort(labels)[chances.argmax(axis=1)], chances)
    ordered = target.astype(pd.CategoricalDtype(labels, ordered=True))
    results = OrderedModel(ordered, X[["noise", "age"]]).fit(method="bfgs", disp=0)
    chances = results.predict(X[["noise", "age"]]).to_numpy()
    assert_scores(
        results, X, target, np.array(labels)[chances.argmax(axis=1)], chances[:, np.argsort(labels)]
    )


@pytest.mark.parametrize("base", [LogisticRegression(), LinearSVC()])
def test_fairlearns_grid_is_one_model_in_a_list_and_all_of_its_models_alone(splits, base):
    (X, y), (X_test, y_test) = splits
    grid = reductions.GridSearch(base, reductions.DemographicParity(), grid_size=4)
    grid.fit(X[ORDER], y, sensitive_features=X["age"] > 0)
    rs = RashomonSet([grid], test=(X_test, y_test))
    assert rs.column("test_acc_all").tolist() == [np.mean(grid.predict(X_test[ORDER]) == y_test)]
    assert hasattr(rs[0], "predict_proba") == hasattr(base, "predict_proba")
    rs = RashomonSet(grid, test=(X_test, y_test))
    assert rs.column("test_acc_all").tolist() == [
        each.score(X_test[ORDER], y_test) for each in grid.predictors_
    ]
    assert f"chose model {grid.best_idx_}" in rs.notes[0]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_randomized_model_gives_the_draw_of_the_sets_seed(splits):
    (X, y), (X_test, y_test) = splits
    base = DecisionTreeClassifier(max_depth=1)
    model = reductions.ExponentiatedGradient(base, reductions.DemographicParity(), max_iter=5)
    model.fit(X[ORDER].assign(noise=0.0), y, sensitive_features=X["age"] > 0)
    draws = [model.predict(X_test[ORDER], random_state=seed) for seed in (0, 1)]
    assert (draws[0] != draws[1]).any()
    assert_scores(model, X_test, y_test, draws[0])
    assert_scores(make_pipeline("passthrough", model), X_test, y_test, draws[0])
    rs = RashomonSet(model, train=(X_test, y_test), seed=1)
    np.testing.assert_array_equal(rs[0].predict(X_test), draws[1])
    assert "seed=1" in rs.notes[0]
    assert rs.column("noise_importance").tolist() == [0]


def test_a_search_alone_is_its_best_model_with_rows_and_its_results_without(splits):
    search = GridSearchCV(LogisticRegression(), {"C": [0.001, 0.1, 10]}, cv=2).fit(*splits[0])
    rs = RashomonSet(search, test=splits[1])
    assert rs.column("test_acc_all").tolist() == [search.score(*splits[1])]
    assert "tried 3 settings" in rs.notes[0]
    np.testing.assert_allclose(
        RashomonSet(search).column("mean_test_score"), search.cv_results_["mean_test_score"]
    )

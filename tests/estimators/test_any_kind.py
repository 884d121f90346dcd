import pickle

import joblib
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import metrics
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.inspection import partial_dependence, permutation_importance
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from var_widget import RashomonSet


class Counting(GaussianNB):
    calls = 0

    def predict(self, X):
        self.calls += 1
        return super().predict(X)


class Broken(GaussianNB):
    def predict(self, X):
        raise RuntimeError("out of order")


@pytest.fixture(scope="module")
def zoo(splits):
    """Each model, and how its user would call it."""
    xgboost, lightgbm = pytest.importorskip("xgboost"), pytest.importorskip("lightgbm")
    X, y = splits[0]
    some = make_column_transformer((StandardScaler(), ["age", "debt"]))
    boost = {"n_estimators": 5, "n_jobs": 1}
    whole, array = pd.DataFrame.copy, pd.DataFrame.to_numpy
    unfitted = {
        "in place": (
            make_pipeline(StandardScaler(copy=False), LogisticRegression()),
            lambda X: X.to_numpy(copy=True),
        ),
        "logistic": (LogisticRegression(), whole),
        "reordered": (LogisticRegression(), lambda X: X[["debt", "age"]]),
        "array": (GaussianNB(), array),
        "pipeline": (make_pipeline(some, LinearSVC()), whole),
        "forest": (RandomForestClassifier(5, random_state=0), whole),
        "search": (GridSearchCV(DecisionTreeClassifier(), {"max_depth": [2]}, cv=2), whole),
        "tree": (DecisionTreeClassifier(max_depth=3), array),
        "xgboost": (xgboost.XGBClassifier(**boost), whole),
        "xgboost array": (xgboost.XGBClassifier(**boost), array),
        "lightgbm": (lightgbm.LGBMClassifier(verbose=-1, **boost), whole),
        "lightgbm array": (lightgbm.LGBMClassifier(verbose=-1, **boost), array),
    }
    return {name: (model.fit(give(X), y), give) for name, (model, give) in unfitted.items()}


@pytest.fixture(scope="module")
def mixed(zoo, splits):
    train, (X, y) = splits
    return RashomonSet(
        {name: model for name, (model, _) in zoo.items()}, train=train, test=(X.iloc[:, ::-1], y)
    )


@pytest.mark.filterwarnings("ignore:X does not have valid feature names")
def test_mixed_kinds_score_as_in_scikit_learn_and_after_pickling(zoo, mixed, splits):
    X, y = splits[1]
    rs = pickle.loads(pickle.dumps(mixed))
    predicted = np.array([model.predict(give(X)) for model, give in zoo.values()])
    for name, score in {"acc": metrics.accuracy_score, "f1": metrics.f1_score}.items():
        np.testing.assert_allclose(rs.column(f"test_{name}_all"), [score(y, each) for each in predicted])
    np.testing.assert_allclose(rs.votes()[1], predicted.mean(axis=0))
    assert rs._table.names.tolist() == rs.column("name").tolist() == list(zoo)
    assert rs._table.default_view() == ("test_acc_all", "test_f1_all", "model_type")
    for i, (model, give) in enumerate(zoo.values()):
        assert (rs[i].predict(rs.test.table) == predicted[i]).all()
        assert hasattr(rs[i], "predict_proba") == hasattr(model, "predict_proba")
        if hasattr(model, "predict_proba"):
            np.testing.assert_allclose(rs[i].predict_proba(rs.test.table), model.predict_proba(give(X)))


def test_a_model_works_in_scorers_and_inspection_tools(zoo, mixed, splits):
    X, y = splits[1]
    auc = metrics.get_scorer("roc_auc")
    for name in ("logistic", "pipeline", "xgboost"):
        ours, theirs = mixed[list(zoo).index(name)], zoo[name][0]
        assert auc(ours, X, y) == auc(theirs, X, y)
    ours, theirs = mixed[1], zoo["logistic"][0]
    curves = [partial_dependence(model, X, ["age"], grid_resolution=3).average for model in (ours, theirs)]
    np.testing.assert_allclose(*curves)
    drops = [permutation_importance(m, X, y, n_repeats=1, random_state=0) for m in (ours, theirs)]
    np.testing.assert_allclose(*(drop.importances for drop in drops))
    assert (mixed[4].kind, mixed[4].parameters()["linearsvc__C"]) == ("LinearSVC", "1.0")


def test_each_model_predicts_once_a_split(splits):
    models = [Counting().fit(*splits[0]) for _ in range(20)]
    rs = RashomonSet(models, train=splits[0], test=splits[1])
    names = [name for name in rs.columns if rs.info(name).group not in ("Importance", "Reliance")]
    rs.metrics(names, models=[3])
    rs.metrics(names)
    rs.add_groups("older", splits[1][0]["age"] > 0)
    rs.column("older_parity_gap")
    rs.votes()
    assert {rs[i].estimator.calls for i in range(20)} == {2}
    rs.metrics(["age_importance", "age_reliance"])
    assert {rs[i].estimator.calls for i in range(20)} == {3}


def test_reliance_is_a_seeded_estimate_near_the_mean_over_all_pairs(splits):
    (X, y), n = splits[0], len(splits[0][0])
    model = GaussianNB().fit(X, y)
    donor, receiver = np.nonzero(~np.eye(n, dtype=bool))
    switched = 1 - model.score(X.iloc[receiver].assign(age=X["age"].to_numpy()[donor]), y.iloc[receiver])
    sets = [RashomonSet([model], train=(X, y), seed=seed) for seed in (1, 1, 2)]
    first, again, other = (rs.column("age_importance")[0] for rs in sets)
    assert first == again != other
    assert first == pytest.approx(switched - (1 - model.score(X, y)), abs=0.02)
    assert "estimate" in sets[0].info("age_importance").description


def test_a_feature_that_a_model_ignores_changes_nothing(zoo, mixed, splits):
    table = mixed.metrics(["noise_importance", "noise_reliance", "noise_used"]).set_axis(list(zoo))
    assert table.loc[["reordered", "pipeline"]].to_numpy().tolist() == [[0, 1, 0]] * 2

    class Opaque:
        def predict(self, X):
            return (X["age"] > 0).astype(int)

    assert RashomonSet([Opaque()], train=splits[0]).column("noise_reliance").tolist() == [1]


def test_a_model_that_refuses_missing_values_is_not_valid_for_those_rows(splits):
    train, (X, y) = splits
    X = X.assign(debt=X["debt"].mask(np.arange(len(X)) < 30))
    strict, easy = LogisticRegression().fit(*train), HistGradientBoostingClassifier(max_iter=3).fit(*train)
    without = LogisticRegression().fit(train[0][["age"]], train[1])
    rs = RashomonSet([strict, easy, without], test=(X, y))
    right = (strict.predict(X[30:]) == y[30:]).sum()
    assert rs.column("test_coverage").tolist() == [0.7, 0.7, 1]
    assert rs.column("test_acc_all")[:2].tolist() == [right / 100, easy.score(X, y)]
    assert rs.column("test_acc_covered")[0] == right / 70
    assert rs.column("test_acc[without=age]")[0] == 0
    assert np.isnan(rs[0].predict_proba(X)).all(axis=1).tolist() == [True] * 30 + [False] * 70
    assert "model 0 (LogisticRegression)" in rs.notes[0]


def test_text_columns_and_labels_reach_a_pipeline_and_grouped_columns_switch_together():
    X = pd.DataFrame({"city": ["a", "b", "c"] * 4, "size": np.arange(12.0)})
    y = np.array(["low", "mid", "high"] * 4)
    encoder = make_column_transformer((OneHotEncoder(), ["city"]), remainder="passthrough")
    model = make_pipeline(encoder, LogisticRegression(C=100)).fit(X, y)
    rs = RashomonSet([("only", model)], train=(X, y), features={"both": ["city", "size"]})
    assert rs.metrics(["train_acc", "both_importance"]).to_numpy().tolist() == [[1, 8 / 11]]


def test_arrays_go_by_position_and_sparse_rows_stay_sparse(splits):
    xgboost = pytest.importorskip("xgboost")
    X, y = splits[0]
    named = GaussianNB().fit(X, y)
    assert RashomonSet([named], train=(X.to_numpy(), y)).column("train_acc")[0] == named.score(X, y)
    thin = sparse.csr_matrix(X.clip(lower=0).to_numpy())
    model = xgboost.XGBClassifier(n_estimators=5, n_jobs=1).fit(thin, 1 - y)
    assert RashomonSet([model], train=(thin, 1 - y)).column("train_acc")[0] == model.score(thin, 1 - y)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda X, y: Broken().fit(X, y), r"'bad' \(Broken\).*out of order"),
        (lambda X, y: GaussianNB(), "'bad'.*not fitted"),
        (lambda X, y: DecisionTreeClassifier(), "'bad'.*not fitted"),
        (lambda X, y: LinearRegression().fit(X, y), "labels and model 'bad'.*a quantity"),
        (lambda X, y: None, "'bad'.*not a fitted model"),
        (lambda X, y: GaussianNB().fit(X, y + 1), "'bad'.*predicts 1, 2"),
        (
            lambda X, y: GaussianNB().fit(X.rename(columns={"age": "aged"}), y),
            "'aged'.*'bad'.*closest column is 'age'",
        ),
        (lambda X, y: GaussianNB().fit(X.to_numpy()[:, :2], y), "'bad'.*fitted on 2"),
        (lambda X, y: DecisionTreeClassifier().fit(X, np.c_[y, y]), "'bad'.*several labels"),
    ],
)
def test_one_failing_model_is_named_even_among_missing_values(splits, make, message):
    train, (X, y) = splits
    with pytest.raises((ValueError, TypeError), match=message):
        RashomonSet({"good": GaussianNB().fit(*train), "bad": make(*train)}, test=(X.mask(X > 2), y))


def test_models_need_rows(splits):
    with pytest.raises(ValueError, match="Pass test="):
        RashomonSet([GaussianNB().fit(*splits[0])])


def test_only_long_work_shows_progress(splits, capsys, monkeypatch):
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    models = [GaussianNB().fit(*splits[0])]
    RashomonSet(models, test=splits[1])
    assert capsys.readouterr() == ("", "")
    monkeypatch.setattr("var_widget.core.batches.QUIET_SECONDS", 0)
    RashomonSet(models, test=splits[1])
    assert "Predicting the test data" in capsys.readouterr().err


def test_a_dask_cluster_does_the_predicting(splits):
    distributed = pytest.importorskip("distributed")

    class OnWorker(GaussianNB):
        def predict(self, X):
            distributed.get_worker()  # raises anywhere else
            return super().predict(X)

    settings = 10.0 ** np.arange(-3, 3)
    here, there = (
        [kind(var_smoothing=s).fit(*splits[0]) for s in settings] for kind in (GaussianNB, OnWorker)
    )
    names = ["train_acc", "age_importance"]
    with (
        distributed.LocalCluster(
            n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        distributed.Client(cluster),
        joblib.parallel_config(backend="dask"),
    ):
        found = RashomonSet(there, train=splits[0]).metrics(names)
    pd.testing.assert_frame_equal(found, RashomonSet(here, train=splits[0]).metrics(names))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kinds", [float, "Float64", {"age": "float32", "debt": int}, {"noise": bool}])
def test_sparing_a_model_the_check_of_a_frame_changes_neither_it_nor_its_answers(splits, kinds):
    (X, y), _ = splits
    X = X.astype(kinds)
    by_name = FunctionTransformer(lambda rows: rows[["debt", "age"]])
    models = [
        LogisticRegression(),
        RandomForestClassifier(3, random_state=0),
        make_pipeline(StandardScaler(), GaussianNB()),
        make_pipeline(StandardScaler().set_output(transform="pandas"), by_name, GaussianNB()),
    ]
    rs = RashomonSet([model.fit(X, y) for model in models], train=(X, y))
    for i, model in enumerate(models):
        np.testing.assert_allclose(rs[i].predict_proba(X[X.columns[::-1]]), model.predict_proba(X))
        assert rs.column("train_acc")[i] == pytest.approx(model.score(X, y))
        assert list(model.feature_names_in_) == list(X)

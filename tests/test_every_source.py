"""Every column and analysis against slow answers, on messy tables and after a pickle round trip."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from tests.audit import Audit, gaps, walk_json
from var_widget import RashomonSet
from var_widget.data.tables import MissingCodes

LABELS = [[0, 1], ["no", "yes"], [2, 10, 33], [False, True], [-1, 1], ["b", "a", "C", "<d>"]]
QUICK = {"engine": "praxis", "missing_values": [-9], "n_estimators": 15, "rashomon_bound_adder": 0.04}


def messy(seed, n=120):
    rng, labels = np.random.default_rng(seed), LABELS[seed % len(LABELS)]
    age, tiny, huge = rng.integers(0, [[9], [6], [5]], (3, n))
    city, flag = rng.choice(["<b>", "Roma", "北京"], n), rng.random(n) < 0.5
    score = age / 3 + tiny / 2 + huge / 2 + 2 * (city == "Roma") + 1.5 * flag + rng.normal(0, 0.7, n)
    columns = {
        "age": rng.choice([0, -9, np.nan, np.inf], n, p=[0.82, 0.1, 0.05, 0.03]),
        "train": tiny * 1e-12,
        "huge" * 60: huge + 1e12,
        "città": pd.Series(city).mask(rng.random(n) < 0.1),
        "flag": pd.Series(flag, dtype="boolean").mask(rng.random(n) < 0.1),
        "constant": 1,
        "empty": np.nan,
    }
    columns["age"] = np.where(columns["age"] == 0, age, columns["age"])
    X = pd.DataFrame(columns).set_axis(rng.permutation(n) + 5)
    return X, pd.Series(np.array(labels)[pd.qcut(score, len(labels), labels=False)], X.index)


@pytest.mark.parametrize("seed", range(len(LABELS)))
def test_a_fitted_set_agrees_with_a_walk_of_each_tree(seed):
    X, y = messy(seed)
    train, test = (X[:90], y[:90]), (X[90:], y[90:])
    rs = RashomonSet.fit(*train, test=test, **QUICK, **{["best", "sample"][seed % 2]: 6})
    trees, moved = {i: rs[i] for i in rs.index}, pickle.loads(pickle.dumps(rs))
    Audit(moved, lambda i, rows: walk_json(trees[i], rows, [-9]), train, test, [-9]).run()


def classifiers(seed, with_forest):
    X, y = messy(seed)
    X = X.drop(columns="città").astype(float).replace(np.inf, 99)
    models = [DecisionTreeClassifier(max_depth=3, max_features=3, random_state=i) for i in range(4)]
    models += [RandomForestClassifier(2, max_depth=2, random_state=0)] * with_forest
    return [model.fit(X[:90], y[:90]) for model in models], (X[:90], y[:90]), (X[90:], y[90:])


@pytest.mark.parametrize("with_forest", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_classifiers_agree_with_their_own_predictions_on_either_split_or_both(seed, with_forest):
    models, first, second = classifiers(seed, with_forest)

    def answer(i, X):
        model, lacks = models[i], gaps(X, [-9]).to_numpy()
        tested = np.concatenate([each.tree_.feature for each in getattr(model, "estimators_", [model])])
        visited = True if hasattr(model, "estimators_") else model.decision_path(X).toarray() > 0
        return model.predict(X).astype(object), ~(visited & (tested >= 0) & lacks[:, tested]).any(axis=1)

    train, test = [(first, second), (None, second), (second, None)][seed]
    rs = pickle.loads(pickle.dumps(RashomonSet(models, train=train, test=test, missing_values=[-9])))
    Audit(rs, answer, train, test, [-9], exact=not with_forest).run()


def test_classifiers_have_the_same_numbers_in_another_process():
    models, train, test = classifiers(0, with_forest=True)
    rs = RashomonSet(models, train=train, test=test, groups="flag")
    script = (
        "import pickle, sys; rs = pickle.load(sys.stdin.buffer); pickle.dump(rs.metrics(), sys.stdout.buffer)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], input=pickle.dumps(rs), capture_output=True, check=True
    )
    pd.testing.assert_frame_equal(pickle.loads(done.stdout), rs.metrics())


def test_arrow_columns_give_the_same_set():
    X, y = messy(1)
    backed = RashomonSet.fit(X.convert_dtypes(dtype_backend="pyarrow"), y, groups="città", **QUICK)
    pd.testing.assert_frame_equal(backed.metrics(), RashomonSet.fit(X, y, groups="città", **QUICK).metrics())


@pytest.mark.parametrize("dtype", ["float32", "Float32", "float[pyarrow]", "object", "str", "category"])
def test_a_missing_code_is_found_in_a_column_of_any_type(dtype):
    column = pd.Series([1.5, -999.9, -9.0, 9.0]).astype(dtype)
    assert MissingCodes.read([-999.9, -9, 1e300, "?"]).mask(column).tolist() == [False, True, True, False]


@pytest.mark.parametrize("code", [-999.9, -99999999])
def test_a_code_in_a_float32_column_is_missing_to_the_tree_and_its_export(code):
    X = pd.DataFrame({"heat": np.float32([1, 9, code] * 10)})
    y, scope = X["heat"] == 1, {}
    tree = RashomonSet.fit(X, y, **QUICK | {"missing_values": [code]})[0]
    exec(tree.to_python(), scope)
    assert tree.n_leaves == 2
    assert tree.predict(X).tolist() == [scope["predict"](row) for row in X.to_dict("records")] == y.tolist()


def test_raw_columns_can_be_grouped_and_one_that_no_tree_tests_has_no_importance():
    X, y = messy(0)
    plain = RashomonSet.fit(X, y, **QUICK)
    grouped = RashomonSet.fit(X, y, features={"both": ["age", "città", "empty"]}, **QUICK)
    assert grouped.column("both_used").any()
    np.testing.assert_array_equal(grouped.reliance("both"), plain.reliance(["age", "città", "empty"]))
    assert "constant_used" not in plain.columns
    idle = plain.metrics(["constant_used", "constant_importance", "constant_reliance"])
    assert idle.drop_duplicates().to_numpy().tolist() == [[0, 0, 1]]
    with pytest.raises(ValueError, match="No model of the set reads 'constant'"):
        plain.partial_dependence("constant")

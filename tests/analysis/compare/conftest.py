import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeClassifier

from tests.oracle import random_case
from var_widget import RashomonSet


class Duel:
    """Two models of a set, with their answers worked out apart from the package."""

    def __init__(self, open_set, X, y, a, b, classes, predicted, proba):
        self.open_set, self.X, self.y, self.a, self.b = open_set, X, y.to_numpy(), a, b
        self.classes, self.predicted, self.proba = np.array(classes), predicted, proba
        self.rs = open_set((X, y))
        self.both = self.rs.compare(a, b)


def tree_shares(case, tree, raw):
    """A leaf's class shares in training, by walking treefarms' own tree."""

    def leaves(node, rows, name=""):
        if "prediction" in node:
            return np.full(len(rows), name, object)
        passes = case.walk([{**node, "true": {"prediction": 0}, "false": {"prediction": 1}}], rows)[0][0]
        passes = passes == min(case.classes, key=str)
        return np.where(
            passes, leaves(node["true"], rows, name + "y"), leaves(node["false"], rows, name + "n")
        )

    shares = pd.crosstab(leaves(tree, case.X_train), case.y_train.to_numpy(), normalize="index")
    return shares.loc[leaves(tree, raw)].to_numpy()


def tree_duel(seed):
    case = random_case(seed)
    said = case.predictions(case.X_test)
    a = len(said) // 2
    b = int((said != said[a]).sum(axis=1).argmax())
    proba = [tree_shares(case, case.trees[i], case.X_test) for i in (a, b)]
    open_set = lambda test: RashomonSet(case.rset, test=test)  # noqa: E731
    return Duel(open_set, case.X_test, case.y_test, a, b, case.classes, said[[a, b]], proba)


def fitted_models(n_classes):
    rng = np.random.default_rng(n_classes)
    X = pd.DataFrame(rng.normal(size=(900, 3)).round(2), columns=["u", "v", "w"])
    signal = X["u"] + X["v"] * X["w"] + rng.normal(0, 0.6, len(X))
    y = pd.Series(np.array(["low", "mid", "top"])[pd.qcut(signal, n_classes, labels=False)])
    models = {
        "logit": LogisticRegression(),
        "tree": DecisionTreeClassifier(max_depth=4, min_samples_leaf=15, random_state=0),
        "ridge": RidgeClassifier(),
        "bayes": GaussianNB(),
    }
    return {name: model.fit(X[:500], y[:500]) for name, model in models.items()}, X[500:], y[500:]


def mixed_duel(n_classes):
    models, X, y = fitted_models(n_classes)
    two = [models["logit"], models["tree"]]
    answers = [m.predict(X) for m in two], [m.predict_proba(X) for m in two]
    positive = "mid" if n_classes == 2 else None
    open_set = lambda test: RashomonSet(models, test=test, positive=positive)  # noqa: E731
    return Duel(open_set, X, y, 0, 1, two[0].classes_, *answers)


@pytest.fixture(scope="session", params=["trees-0", "trees-2", "trees-3", "trees-4", "mixed-2", "mixed-3"])
def duel(request):
    kind, number = request.param.split("-")
    return (tree_duel if kind == "trees" else mixed_duel)(int(number))


@pytest.fixture(scope="session")
def binary_models():
    return fitted_models(2)


@pytest.fixture
def binary_set(binary_models):
    models, X, y = binary_models
    return RashomonSet(models, train=(X[:150], y[:150]), test=(X, y), positive="mid")

"""A small table of people, and six named models of it."""

import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier

from var_widget import RashomonSet

NAMES = ["stump", "shallow", "medium", "deep", "deeper", "deepest"]


def people(size=400):
    """`income` has gaps."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame(
        {
            "age": rng.integers(18, 70, size),
            "income": rng.integers(10, 90, size).astype(float),
            "sex": rng.choice(["Female", "Male"], size),
        }
    )
    risk = (X.age - 44) / 15 + (X.income - 50) / 40 + (X.sex == "Male") - 0.5
    y = (risk + rng.normal(0, 0.7, size) > 0).astype(int)
    return X.assign(income=X.income.mask(rng.random(size) < 0.2)), y


def named_set():
    """The test rows also have a `month`, which no model reads."""
    X, y = people()
    models = {}
    for depth, name in enumerate(NAMES, 1):
        encoder = make_column_transformer((OneHotEncoder(), ["sex"]), ("passthrough", ["age", "income"]))
        tree = DecisionTreeClassifier(max_depth=depth, random_state=0)
        models[name] = make_pipeline(encoder, tree).fit(X[:250], y[:250])
    month = pd.date_range("2024-01-01", periods=5, freq="MS").repeat(30)
    return RashomonSet(models, train=(X[:250], y[:250]), test=(X[250:].assign(month=month), y[250:]))


def fitted_set(**keywords):
    """Trees from `fit`, which holds out test rows of its own choice."""
    settings = {"depth_budget": 3, "regularization": 0.01, "rashomon_bound_adder": 0.06, "progress": False}
    return RashomonSet.fit(*people(), **settings, **keywords)

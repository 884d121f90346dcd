"""One small problem, with weights and gaps, and a source of each kind of model for it."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

from var_widget import RashomonSet

KINDS = ["enumerated", "cart", "classifiers"]


def made_up_rows(n_rows, n_classes, weighted, seed):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.integers(0, 6, (n_rows, 3)).astype(float), columns=["a", "b", "c"])
    score = X["a"] - X["b"] + X["c"] / 2 + rng.normal(0, 1.5, n_rows)
    y = pd.Series(np.array(["no", "yes", "zzz"])[pd.qcut(score, n_classes, labels=False)])
    X = X.mask(rng.random(X.shape) < 0.1).assign(g=rng.integers(0, 2, n_rows))
    return X, y, rng.lognormal(0, 1, n_rows) * (rng.random(n_rows) > 0.05) if weighted else None


@dataclass
class Case:
    kind: str
    train: tuple
    test: tuple
    later: tuple

    def open(self, **keywords):
        keywords = {"test": self.test} | keywords
        if self.kind == "enumerated":
            return self.enumerated(**keywords)
        return RashomonSet(getattr(self, self.kind)(), train=self.train, **keywords)

    def enumerated(self, **keywords):
        (X, y, w), cuts = self.train, {"a": [1.5, 3.5], "b": [1.5, 2.5], "c": [2.5]}
        settings = {"depth_budget": 4, "regularization": 0.01, "rashomon_bound_adder": 0.06}
        return RashomonSet.fit(X, y, sample_weight=w, thresholds=cuts, exclude="g", **settings, **keywords)

    def cart(self):
        X, y, w = self.train
        trees = (
            DecisionTreeClassifier(max_depth=1 + seed % 5, max_features=2, random_state=seed)
            for seed in range(40)
        )
        return [tree.fit(X.drop(columns="g"), y, w if seed % 2 else None) for seed, tree in enumerate(trees)]

    def classifiers(self):
        X, y = self.train[0].drop(columns="g"), self.train[1]
        models = [
            make_pipeline(SimpleImputer(), LogisticRegression()),
            DecisionTreeClassifier(max_depth=2, class_weight="balanced", random_state=0),
            RandomForestClassifier(5, max_depth=3, random_state=0),
        ]
        return [model.fit(X, y) for model in models]


@cache
def weighted_case(kind, n_classes=2, weighted=True):
    return Case(kind, *(made_up_rows(n, n_classes, weighted, seed) for seed, n in enumerate((200, 80, 90))))
